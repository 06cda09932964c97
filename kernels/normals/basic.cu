// The textbook GPU method, kept plain on purpose: it is the baseline and the lesson.
//   1. Give each point the key of its cell.
//   2. Sort the points by key, so that the points of a voxel lie together.
//   3. Add up each run of equal keys, and divide.
//   4. With a thread for each voxel, look up every cell nearby by binary search and fit a plane.

#include "kernels/normals/pipeline.hpp"
#include "kernels/runtime/launch.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

namespace voxelscope::gpu {
namespace {

constexpr double kSearchesPerBatch = 4e9;

using Key = std::uint64_t;

constexpr int kBitsPerAxis = 21;
constexpr int kBias = 1 << (kBitsPerAxis - 1);
constexpr int kMostRings = 32;
constexpr int kFarthestKeyedCell = kBias - 1 - kMostRings;
/// Sorts after every cell, so that unusable points end up in one last run.
constexpr Key kNoCell = ~Key{0};
constexpr int kJacobiSweeps = 4;

/// Written by kernels straight to pinned memory.
struct Report {
  std::uint32_t voxels;
  std::uint32_t keyOverflow;
};

__device__ Key keyOf(Cell cell) {
  return Key(cell.z + kBias) << (2 * kBitsPerAxis) | Key(cell.y + kBias) << kBitsPerAxis |
         Key(cell.x + kBias);
}

__device__ Cell cellOf(Key key) {
  constexpr Key kMask = (Key{1} << kBitsPerAxis) - 1;
  return {int(key & kMask) - kBias, int(key >> kBitsPerAxis & kMask) - kBias,
          int(key >> (2 * kBitsPerAxis)) - kBias};
}

__global__ void makeKeys(const Vec3f* points, std::uint32_t count, Lattice lattice, Key* keys, float4* sums,
                         Report* report) {
  const std::uint32_t i = threadIndex();
  if (i >= count) return;
  const Vec3f point = lattice.toFrame(points[i]);
  const Vec3f index = lattice.indexOf(point);
  const bool usable = Lattice::inRange(index);
  const bool fits = fmaxf(fmaxf(fabsf(index.x), fabsf(index.y)), fabsf(index.z)) <= kFarthestKeyedCell;
  if (usable && !fits) report->keyOverflow = 1;
  keys[i] = usable && fits ? keyOf(index.as<int>()) : kNoCell;
  sums[i] = make_float4(point.x, point.y, point.z, __uint_as_float(1));  // w holds an integer count.
}

struct AddSums {
  __device__ float4 operator()(const float4& a, const float4& b) const {
    return make_float4(a.x + b.x, a.y + b.y, a.z + b.z,
                       __uint_as_float(__float_as_uint(a.w) + __float_as_uint(b.w)));
  }
};

__device__ std::uint32_t voxelCount(const Key* keys, std::uint32_t runs) {
  return keys[runs - 1] == kNoCell ? runs - 1 : runs;
}

__global__ void divideSums(const Key* keys, float4* sums, const std::uint32_t* runs, Report* report) {
  const std::uint32_t i = threadIndex();
  const std::uint32_t voxels = voxelCount(keys, *runs);
  if (i == 0) report->voxels = voxels;
  if (i >= voxels) return;
  const float4 sum = sums[i];
  const auto points = static_cast<float>(__float_as_uint(sum.w));
  sums[i] = make_float4(sum.x / points, sum.y / points, sum.z / points, sum.w);
}

/// The index of `key`, or `count` if its cell is empty.
__device__ std::uint32_t find(const Key* keys, std::uint32_t count, Key key) {
  std::uint32_t low = 0;
  std::uint32_t high = count;
  while (low < high) {
    const std::uint32_t middle = (low + high) / 2;
    if (keys[middle] < key) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low < count && keys[low] == key ? low : count;
}

/// Turns the axes p and q so that a[p][q] becomes zero, and turns the eigenvectors with them.
template <int p, int q>
__device__ void rotate(float (&a)[3][3], Vec3f (&vectors)[3]) {
  if (a[p][q] == 0) return;
  constexpr int r = 3 - p - q;
  const float theta = (a[q][q] - a[p][p]) / (2 * a[p][q]);
  const float t = copysignf(1, theta) / (fabsf(theta) + sqrtf(theta * theta + 1));
  const float c = rsqrtf(t * t + 1);
  const float s = t * c;
  const float rp = a[r][p];
  const float rq = a[r][q];
  a[p][p] -= t * a[p][q];
  a[q][q] += t * a[p][q];
  a[p][q] = a[q][p] = 0;
  a[r][p] = a[p][r] = c * rp - s * rq;
  a[r][q] = a[q][r] = s * rp + c * rq;
  const Vec3f vp = vectors[p];
  vectors[p] = vp * c - vectors[q] * s;
  vectors[q] = vp * s + vectors[q] * c;
}

__device__ PlaneFit jacobi(float (&a)[3][3]) {
  Vec3f vectors[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  for (int sweep = 0; sweep < kJacobiSweeps; ++sweep) {
    rotate<0, 1>(a, vectors);
    rotate<0, 2>(a, vectors);
    rotate<1, 2>(a, vectors);
  }
  const float x = a[0][0], y = a[1][1], z = a[2][2];
  const float l0 = fminf(x, fminf(y, z));
  const Vec3f normal = l0 == x ? vectors[0] : (l0 == y ? vectors[1] : vectors[2]);
  return {normalized(normal), l0, fmaxf(fminf(x, y), fminf(fmaxf(x, y), z)), fmaxf(x, fmaxf(y, z))};
}

__global__ void fitNormals(const Key* keys, const float4* centroids, const std::uint32_t* runs,
                           Neighbourhood neighbourhood, int rings, std::uint32_t first, Voxel* out) {
  const std::uint32_t i = first + threadIndex();
  const std::uint32_t voxels = voxelCount(keys, *runs);
  if (i >= voxels) return;
  Voxel voxel{};
  voxel.cell = cellOf(keys[i]);
  voxel.centroid = {centroids[i].x, centroids[i].y, centroids[i].z};
  voxel.points = __float_as_uint(centroids[i].w);

  // Offsets from the voxel's own centroid keep float32 sums accurate far from the origin.
  std::uint32_t count = 0;
  Vec3f sum{};
  float products[3][3] = {};
  for (int dz = -rings; dz <= rings; ++dz) {
    for (int dy = -rings; dy <= rings; ++dy) {
      for (int dx = -rings; dx <= rings; ++dx) {
        const std::uint32_t j = find(keys, voxels, keyOf(voxel.cell + Cell{dx, dy, dz}));
        if (j == voxels) continue;
        const Vec3f offset = Vec3f{centroids[j].x, centroids[j].y, centroids[j].z} - voxel.centroid;
        if (!neighbourhood.contains(offset)) continue;
        ++count;
        sum = sum + offset;
        for (int k = 0; k < 9; ++k) products[k / 3][k % 3] += offset[k / 3] * offset[k % 3];
      }
    }
  }

  if (count < kFewestNeighbours) {
    voxel.setNoNormal(count);
  } else {
    for (int k = 0; k < 9; ++k) products[k / 3][k % 3] -= sum[k / 3] * sum[k % 3] / static_cast<float>(count);
    applyFit(voxel, jacobi(products), count, neighbourhood.facing);
  }
  out[i] = voxel;
}

class BasicPipeline final : public Pipeline {
public:
  bool usesMappedMemory() const override { return false; }

  PipelineOutcome run(const PipelineJob& job) override {
    if (job.settings.method != Method::Radius || job.settings.keepsPoints)
      throw Declined(
          "the textbook method forms its own voxels and searches one fixed radius. Use the cuda backend");
    if (searchRings(job.settings) > kMostRings) {
      throw Declined(
          "the textbook method searches every cell nearby, and stops at a radius of 32 voxels. Use the cuda "
          "backend");
    }
    const std::uint32_t count = job.pointCount;
    const cudaStream_t stream = job.timeline.stream();
    Key* keys = m_keys.reserve(count);
    Key* sortedKeys = m_sortedKeys.reserve(count);
    float4* sums = m_sums.reserve(count);
    float4* sortedSums = m_sortedSums.reserve(count);
    std::uint32_t* runs = m_runs.reserve(1);
    Voxel* voxels = job.reserveVoxels(count);
    Report* report = m_report.reserve(1);
    *report = {};

    job.timeline.beginStage("keys");
    launch(makeKeys, count, stream, job.points, count, job.rules.lattice, keys, sums, report);
    job.timeline.endStage();

    job.timeline.beginStage("sort");
    withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, sortedKeys, sums, sortedSums, count, 0, 64,
                                             stream);
    });
    job.timeline.endStage();

    // The unsorted arrays are free again, and now get one entry for each voxel.
    job.timeline.beginStage("sum");
    withStorage(m_storage, [&](void* storage, std::size_t& bytes) {
      return cub::DeviceReduce::ReduceByKey(storage, bytes, sortedKeys, keys, sortedSums, sums, runs,
                                            AddSums(), count, stream);
    });
    job.timeline.endStage();

    job.timeline.beginStage("centroids");
    launch(divideSums, count, stream, keys, sums, runs, report);
    job.timeline.endStage();

    job.timeline.beginStage("normals");
    const auto rings = static_cast<int>(searchRings(job.settings));
    // A running kernel cannot be cancelled, and a long one trips a display's watchdog.
    const auto batch = static_cast<std::uint32_t>(
        std::clamp(kSearchesPerBatch / std::pow(2 * rings + 1, 3), 1.0 * kLaunchBlock, 1e9));
    for (std::uint32_t first = 0; first < count; first += batch) {
      if (first > 0) {
        CUDA_CALL(cudaStreamSynchronize(stream));
        job.task.throwIfCancelled();
        if (first >= report->voxels) break;
      }
      launch(fitNormals, std::min(batch, count - first), stream, keys, sums, runs, job.rules.neighbourhood,
             rings, first, voxels);
    }
    job.timeline.endStage();

    job.timeline.wait();
    if (report->keyOverflow != 0) {
      throw Declined(
          "the textbook method's 64-bit keys reach about a million cells from the origin, and this cloud "
          "goes farther. Use the cuda backend");
    }
    return {report->voxels, "sort, then a search for each cell"};
  }

private:
  Array<Key> m_keys;
  Array<Key> m_sortedKeys;
  Array<float4> m_sums;
  Array<float4> m_sortedSums;
  Array<std::uint32_t> m_runs;
  Array<char> m_storage;
  PinnedArray<Report> m_report;
};

}  // namespace

std::unique_ptr<Pipeline> makeBasicPipeline() {
  return std::make_unique<BasicPipeline>();
}

}  // namespace voxelscope::gpu
