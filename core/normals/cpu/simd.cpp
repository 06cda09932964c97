#include "core/normals/cpu/simd.hpp"

// Highway includes this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/normals/cpu/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kSimdPadding>;
using Ints = hn::RebindToSigned<Floats>;

std::size_t quantiseOneByOne(const Vec3f* points, std::size_t count, const Lattice& lattice,
                             QuantisedBlock& block, std::size_t kept) {
  for (std::size_t i = 0; i < count; ++i) {
    const Vec3f point = lattice.toFrame(points[i]);
    const Vec3f index = lattice.indexOf(point);
    if (!Lattice::inRange(index)) continue;
    const Cell cell = cellFromIndex(index);
    const auto offset = lattice.offsetInCell(point, index);
    block.cellX[kept] = cell.x;
    block.cellY[kept] = cell.y;
    block.cellZ[kept] = cell.z;
    block.offsetX[kept] = offset.x;
    block.offsetY[kept] = offset.y;
    block.offsetZ[kept++] = offset.z;
  }
  return kept;
}

/// False if a lane is far away or not finite; what was stored is then of no use.
HWY_INLINE bool quantiseAxis(hn::Vec<Floats> values, float phase, const Lattice& lattice, std::int32_t* cells,
                             std::int32_t* offsets) {
  const Floats f;
  const auto position = hn::Add(values, hn::Set(f, phase));
  const auto index = hn::Floor(hn::Mul(position, hn::Set(f, lattice.inverse())));
  if (!hn::AllTrue(f, hn::Lt(hn::Abs(index), hn::Set(f, Lattice::kNearCells)))) return false;
  const auto fromCorner = hn::Sub(position, hn::Mul(index, hn::Set(f, lattice.voxel())));
  hn::StoreU(hn::ConvertTo(Ints(), index), Ints(), cells);
  hn::StoreU(hn::NearestInt(hn::Mul(fromCorner, hn::Set(f, lattice.nearScale()))), Ints(), offsets);
  return true;
}

std::size_t quantiseBlock(const Vec3f* points, std::size_t count, const Lattice& rule,
                          QuantisedBlock& block) {
  const Lattice lattice = rule;  // A copy cannot alias the stores, so it stays in registers.
  const Floats f;
  const std::size_t lanes = hn::Lanes(f);
  std::size_t kept = 0;
  std::size_t i = 0;
  for (; i + lanes <= count; i += lanes) {
    hn::Vec<Floats> x;
    hn::Vec<Floats> y;
    hn::Vec<Floats> z;
    hn::LoadInterleaved3(f, &points[i].x, x, y, z);
    const bool near = quantiseAxis(x, lattice.phase().x, lattice, &block.cellX[kept], &block.offsetX[kept]) &&
                      quantiseAxis(y, lattice.phase().y, lattice, &block.cellY[kept], &block.offsetY[kept]) &&
                      quantiseAxis(z, lattice.phase().z, lattice, &block.cellZ[kept], &block.offsetZ[kept]);
    kept = near ? kept + lanes : quantiseOneByOne(points + i, lanes, rule, block, kept);
  }
  return quantiseOneByOne(points + i, count - i, rule, block, kept);
}

std::uint64_t testPoints(const Vec3f* points, std::size_t count, const Lattice& lattice, Vec3f low,
                         Vec3f high) {
  const Floats f;
  const auto within = [&](hn::Vec<Floats> values, int axis) HWY_ATTR {
    const auto at =
        hn::Mul(hn::Add(values, hn::Set(f, lattice.phase()[axis])), hn::Set(f, lattice.inverse()));
    return hn::And(hn::Ge(at, hn::Set(f, low[axis])), hn::Lt(at, hn::Set(f, high[axis])));
  };
  std::uint64_t bits = 0;
  std::size_t i = 0;
  for (; i + hn::Lanes(f) <= count; i += hn::Lanes(f)) {
    hn::Vec<Floats> x;
    hn::Vec<Floats> y;
    hn::Vec<Floats> z;
    hn::LoadInterleaved3(f, &points[i].x, x, y, z);
    std::array<std::uint8_t, 8> lanes{};
    hn::StoreMaskBits(f, hn::And(within(x, 0), hn::And(within(y, 1), within(z, 2))), lanes.data());
    bits |= (std::uint64_t{lanes[0]} | std::uint64_t{lanes[1]} << 8U) << i;
  }
  for (; i < count; ++i) {
    const Vec3f at = lattice.toFrame(points[i]) * lattice.inverse();
    bool inside = true;
    for (int axis = 0; axis < 3; ++axis) inside = inside && low[axis] <= at[axis] && at[axis] < high[axis];
    bits |= std::uint64_t{inside ? 1U : 0U} << i;
  }
  return bits;
}

#if HWY_TARGET == HWY_SCALAR

NarrowMoments sumCandidates(Vec3f centre, const Candidates& candidates, const Sphere& sphere) {
  return sumOneByOne<NarrowMoments>(centre, candidates, sphere);
}

WindowSums sumWeighted(Vec3f centre, const Candidates& candidates, const FitWindow& window) {
  WindowSums sums;
  for (std::size_t i = 0; i < candidates.count; ++i) sums.addIfWithin(candidates[i] - centre, window);
  return sums;
}

#else

using Longs = hn::RepartitionToWide<Ints>;

/// MulEven multiplies every other lane to 64 bits, so the odd lanes are moved down and go second.
HWY_INLINE hn::Vec<Longs> addProducts(hn::Vec<Longs> sum, hn::Vec<Ints> a, hn::Vec<Ints> b) {
  return hn::Add(sum, hn::Add(hn::MulEven(a, b), hn::MulEven(hn::DupOdd(a), hn::DupOdd(b))));
}

template <class Tag>
HWY_INLINE std::int64_t total(Tag tag, hn::Vec<Tag> lanes) {
  return hn::GetLane(hn::SumOfLanes(tag, lanes));
}

NarrowMoments sumCandidates(Vec3f centre, const Candidates& candidates, const Sphere& sphere) {
  constexpr std::size_t kBatch = 256;  // So many 22-bit offsets fit a 32-bit sum.
  const Floats f;
  const Ints ints;
  const Longs longs;
  const auto scale = hn::Set(f, sphere.scale);
  const auto limit = hn::Set(f, sphere.radiusSquared);
  const auto magic = hn::Set(f, 0x1.8p23F);

  NarrowMoments moments;
  auto xx = hn::Zero(longs);
  auto xy = xx;
  auto xz = xx;
  auto yy = xx;
  auto yz = xx;
  auto zz = xx;
  for (std::size_t batch = 0; batch < candidates.count; batch += kBatch) {
    auto sumX = hn::Zero(ints);
    auto sumY = sumX;
    auto sumZ = sumX;
    for (std::size_t i = batch; i < std::min(candidates.count, batch + kBatch); i += hn::Lanes(f)) {
      const auto dx = hn::Sub(hn::LoadU(f, candidates.x + i), hn::Set(f, centre.x));
      const auto dy = hn::Sub(hn::LoadU(f, candidates.y + i), hn::Set(f, centre.y));
      const auto dz = hn::Sub(hn::LoadU(f, candidates.z + i), hn::Set(f, centre.z));
      const auto inside = hn::Lt(hn::Add(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Mul(dz, dz)), limit);
      const auto toInteger = [&](hn::Vec<Floats> offset) HWY_ATTR {
        const auto shifted = hn::Add(hn::Mul(hn::IfThenElseZero(inside, offset), scale), magic);
        return hn::Sub(hn::BitCast(ints, shifted), hn::BitCast(ints, magic));
      };
      const auto x = toInteger(dx);
      const auto y = toInteger(dy);
      const auto z = toInteger(dz);
      moments.count += static_cast<std::uint32_t>(hn::CountTrue(f, inside));
      sumX = hn::Add(sumX, x);
      sumY = hn::Add(sumY, y);
      sumZ = hn::Add(sumZ, z);
      xx = addProducts(xx, x, x);
      xy = addProducts(xy, x, y);
      xz = addProducts(xz, x, z);
      yy = addProducts(yy, y, y);
      yz = addProducts(yz, y, z);
      zz = addProducts(zz, z, z);
    }
    moments.first =
        moments.first + Vec3<std::int64_t>{total(ints, sumX), total(ints, sumY), total(ints, sumZ)};
  }
  moments.second = {total(longs, xx), total(longs, xy), total(longs, xz),
                    total(longs, yy), total(longs, yz), total(longs, zz)};
  return moments;
}

WindowSums sumWeighted(Vec3f centre, const Candidates& candidates, const FitWindow& window) {
  const Floats f;
  const Ints ints;
  const Longs longs;
  const auto one = hn::Set(f, 1);
  const auto magic = hn::Set(f, 0x1.8p23F);
  WindowSums sums;
  auto weight = hn::Zero(longs);
  auto sumX = weight, sumY = weight, sumZ = weight;
  auto xx = weight, xy = weight, xz = weight, yy = weight, yz = weight, zz = weight;
  for (std::size_t i = 0; i < candidates.count; i += hn::Lanes(f)) {
    const auto dx = hn::Sub(hn::LoadU(f, candidates.x + i), hn::Set(f, centre.x));
    const auto dy = hn::Sub(hn::LoadU(f, candidates.y + i), hn::Set(f, centre.y));
    const auto dz = hn::Sub(hn::LoadU(f, candidates.z + i), hn::Set(f, centre.z));
    const auto squared = hn::Add(hn::Add(hn::Mul(dx, dx), hn::Mul(dy, dy)), hn::Mul(dz, dz));
    const auto inBall = hn::Lt(squared, hn::Set(f, window.radiusSquared));
    // The list is shared by windows of all sizes, so most of it lies outside a small one.
    if (hn::AllFalse(f, inBall)) continue;
    const auto height =
        hn::Add(hn::Add(hn::Mul(dx, hn::Set(f, window.across.x)), hn::Mul(dy, hn::Set(f, window.across.y))),
                hn::Mul(dz, hn::Set(f, window.across.z)));
    const auto inside = hn::And(inBall, hn::Lt(hn::Mul(height, height), one));
    const auto nearness = hn::Mul(hn::Sub(one, hn::Mul(squared, hn::Set(f, window.inverseSquared))),
                                  hn::Sub(one, hn::Mul(height, height)));
    const auto toInteger = [&](hn::Vec<Floats> value, float scale) HWY_ATTR {
      const auto shifted = hn::Add(hn::Mul(hn::IfThenElseZero(inside, value), hn::Set(f, scale)), magic);
      return hn::Sub(hn::BitCast(ints, shifted), hn::BitCast(ints, magic));
    };
    const auto w = toInteger(hn::Mul(nearness, nearness), FitWindow::kFullWeight);
    const auto x = toInteger(dx, window.scale);
    const auto y = toInteger(dy, window.scale);
    const auto z = toInteger(dz, window.scale);
    sums.count += static_cast<std::uint32_t>(hn::CountTrue(f, inside));
    weight = addProducts(weight, w, hn::Set(ints, 1));
    sumX = addProducts(sumX, w, x);
    sumY = addProducts(sumY, w, y);
    sumZ = addProducts(sumZ, w, z);
    const auto wx = hn::Mul(w, x);
    const auto wy = hn::Mul(w, y);
    xx = addProducts(xx, wx, x);
    xy = addProducts(xy, wx, y);
    xz = addProducts(xz, wx, z);
    yy = addProducts(yy, wy, y);
    yz = addProducts(yz, wy, z);
    zz = addProducts(zz, hn::Mul(w, z), z);
  }
  sums.weight = total(longs, weight);
  sums.first = {total(longs, sumX), total(longs, sumY), total(longs, sumZ)};
  sums.second = {total(longs, xx), total(longs, xy), total(longs, xz),
                 total(longs, yy), total(longs, yz), total(longs, zz)};
  return sums;
}

#endif

}  // namespace voxelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace voxelscope {

HWY_EXPORT(quantiseBlock);
HWY_EXPORT(testPoints);
HWY_EXPORT(sumCandidates);
HWY_EXPORT(sumWeighted);

std::size_t quantise(const Vec3f* points, std::size_t count, const Lattice& lattice, QuantisedBlock& block) {
  return HWY_DYNAMIC_DISPATCH(quantiseBlock)(points, count, lattice, block);
}

std::uint64_t whichAreWithin(const Vec3f* points, std::size_t count, const Lattice& lattice, Vec3f low,
                             Vec3f high) {
  return HWY_DYNAMIC_DISPATCH(testPoints)(points, count, lattice, low, high);
}

NarrowMoments sumNeighbours(Vec3f centre, const Candidates& candidates, const Sphere& sphere) {
  return HWY_DYNAMIC_DISPATCH(sumCandidates)(centre, candidates, sphere);
}

WindowSums sumWindow(Vec3f centre, const Candidates& candidates, const FitWindow& window) {
  return HWY_DYNAMIC_DISPATCH(sumWeighted)(centre, candidates, window);
}

}  // namespace voxelscope
#endif
