// fitPlane with every branch turned into a choice between lanes. Each operation must stay as it is there.

#include "core/normals/cpu/fit_batch.hpp"

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/normals/cpu/fit_batch.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

// The compiler's own vectors, since Highway's cannot be members of a struct on every processor.
#if HWY_ARCH_X86
constexpr std::size_t kLaneBytes = HWY_MAX_BYTES;
#else
constexpr std::size_t kLaneBytes = 16;
#endif
constexpr std::size_t kLanes = kLaneBytes / sizeof(float);
using Lanes [[gnu::vector_size(kLaneBytes)]] = float;
using LaneMask [[gnu::vector_size(kLaneBytes)]] = std::int32_t;

struct Triple {
  Lanes x, y, z;
};

HWY_INLINE Lanes rootOf(Lanes a) {
  for (std::size_t i = 0; i < kLanes; ++i) a[i] = __builtin_sqrtf(a[i]);
  return a;
}

HWY_INLINE Lanes magnitudeOf(Lanes a) {
  return reinterpret_cast<Lanes>(reinterpret_cast<LaneMask>(a) & 0x7fffffff);
}

HWY_INLINE Triple operator*(const Triple& a, Lanes s) {
  return {a.x * s, a.y * s, a.z * s};
}

HWY_INLINE Triple operator-(const Triple& a, const Triple& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

HWY_INLINE Triple choose(LaneMask first, const Triple& a, const Triple& b) {
  return {first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z};
}

HWY_INLINE Lanes dot(const Triple& a, const Triple& b) {
  return (a.x * b.x + a.y * b.y) + a.z * b.z;
}

HWY_INLINE Triple cross(const Triple& a, const Triple& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

HWY_INLINE Triple normalized(const Triple& a) {
  return a * (1.0F / rootOf(dot(a, a)));
}

HWY_INLINE Triple longer(const Triple& a, const Triple& b) {
  return choose(dot(b, b) > dot(a, a), b, a);
}

struct Matrix {
  Triple diagonal;
  /// xy, xz and yz.
  Triple mixed;

  HWY_INLINE Triple row0() const { return {diagonal.x, mixed.x, mixed.y}; }
  HWY_INLINE Triple row1() const { return {mixed.x, diagonal.y, mixed.z}; }
  HWY_INLINE Triple row2() const { return {mixed.y, mixed.z, diagonal.z}; }
  HWY_INLINE Triple times(const Triple& v) const { return {dot(row0(), v), dot(row1(), v), dot(row2(), v)}; }
};

struct Fits {
  Triple normal;
  Triple values;
};

HWY_INLINE Fits fitLanes(const Matrix& c) {
  const Lanes zero{};
  const Lanes mean = ((c.diagonal.x + c.diagonal.y) + c.diagonal.z) * (1.0F / 3);
  const Triple diagonal = c.diagonal - Triple{mean, mean, mean};
  const Lanes variance = (dot(diagonal, diagonal) + 2.0F * dot(c.mixed, c.mixed)) * (1.0F / 6);

  const Lanes scale = 1.0F / rootOf(variance);
  Matrix m{diagonal * scale, c.mixed * scale};
  const Lanes determinant = dot(m.row0(), cross(m.row1(), m.row2()));
  const LaneMask flat = determinant < zero;
  const Lanes d = 2.0F < magnitudeOf(determinant) ? zero + 2.0F : magnitudeOf(determinant);
  const Lanes guess = 1.7320508F + d * (0.16666667F + d * (-0.022318F + d * 0.002986F));
  const Lanes root = guess - (guess * (guess * guess - 3.0F) - d) / (3.0F * (guess * guess - 1.0F));
  const Lanes shift = flat ? -root : root;
  m.diagonal = m.diagonal - Triple{shift, shift, shift};
  const Triple apart = normalized(
      longer(longer(cross(m.row0(), m.row1()), cross(m.row0(), m.row2())), cross(m.row1(), m.row2())));
  const Lanes apartValue = dot(apart, c.times(apart));

  const Triple u = normalized(choose(magnitudeOf(apart.x) > magnitudeOf(apart.y), {-apart.z, zero, apart.x},
                                     {zero, apart.z, -apart.y}));
  const Triple w = cross(apart, u);
  const Triple cw = c.times(w);
  const Lanes uu = dot(u, c.times(u));
  const Lanes uw = dot(u, cw);
  const Lanes ww = dot(w, cw);
  const Lanes middle = (uu + ww) * 0.5F;
  const Lanes half = (uu - ww) * 0.5F;
  const Lanes gap = rootOf(half * half + uw * uw);
  const Triple across =
      normalized(choose(half >= zero, w * (half + gap) - u * uw, u * (gap - half) - w * uw));

  const LaneMask round = gap < 1e-15F;
  const LaneMask ball = variance < 1e-12F;
  const Triple ofLine = choose(round, {middle, middle, apartValue}, {middle - gap, middle + gap, apartValue});
  return {choose(ball, {zero, zero, zero + 1.0F}, choose(flat, apart, choose(round, u, across))),
          choose(ball, {mean, mean, mean}, choose(flat, {apartValue, middle - gap, middle + gap}, ofLine))};
}

HWY_INLINE Triple load(const float* x, const float* y, const float* z) {
  Triple a;
  __builtin_memcpy(&a.x, x, kLaneBytes);
  __builtin_memcpy(&a.y, y, kLaneBytes);
  __builtin_memcpy(&a.z, z, kLaneBytes);
  return a;
}

HWY_INLINE void store(const Triple& a, float* x, float* y, float* z) {
  __builtin_memcpy(x, &a.x, kLaneBytes);
  __builtin_memcpy(y, &a.y, kLaneBytes);
  __builtin_memcpy(z, &a.z, kLaneBytes);
}

/// Replaces covariances with their fits.
void fitColumns(FitBatch::Columns& columns, std::size_t count) {
  for (std::size_t first = 0; first < count; first += kLanes) {
    const auto at = [&](std::size_t column) { return &columns[column][first]; };
    const Fits fits = fitLanes({load(at(0), at(3), at(5)), load(at(1), at(2), at(4))});
    store(fits.normal, at(0), at(1), at(2));
    store(fits.values, at(3), at(4), at(5));
  }
}

}  // namespace voxelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxelscope {

HWY_EXPORT(fitColumns);

void FitBatch::add(Voxel& voxel, const NarrowMoments& moments) {
  if (moments.count < kFewestNeighbours) return voxel.setNoNormal(moments.count);
  const double n = moments.count;
  const Vec3d s = moments.first.as<double>();
  const auto centred = [n](std::int64_t sum, double a, double b) {
    return n * static_cast<double>(sum) - a * b;
  };
  const Symmetric3<std::int64_t>& sums = moments.second;
  const std::array c{centred(sums.xx, s.x, s.x), centred(sums.xy, s.x, s.y), centred(sums.xz, s.x, s.z),
                     centred(sums.yy, s.y, s.y), centred(sums.yz, s.y, s.z), centred(sums.zz, s.z, s.z)};
  const double trace = (c[0] + c[3]) + c[5];
  const double inverseTrace = trace > 0 ? 1 / trace : 0;
  for (std::size_t i = 0; i < c.size(); ++i) m_columns[i][m_count] = static_cast<float>(c[i] * inverseTrace);
  __builtin_prefetch(&voxel, 1);  // Voxels come in the order of their bricks, not their own.
  m_voxels[m_count] = &voxel;
  m_neighbours[m_count] = moments.count;
  if (++m_count == kSize) finish();
}

void FitBatch::finish() {
  HWY_DYNAMIC_DISPATCH(fitColumns)(m_columns, m_count);
  const Columns& c = m_columns;
  for (std::size_t i = 0; i < m_count; ++i)
    applyFit(*m_voxels[i], {{c[0][i], c[1][i], c[2][i]}, c[3][i], c[4][i], c[5][i]}, m_neighbours[i],
             m_facing);
  m_count = 0;
}

}  // namespace voxelscope
#endif
