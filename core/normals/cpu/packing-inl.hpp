// Included once for each instruction set, so it has no guard of the usual kind.

#include <hwy/highway.h>

#include <array>
#include <bit>

HWY_BEFORE_NAMESPACE();
namespace voxelscope::HWY_NAMESPACE {

/// For each set of eight lanes, their numbers in order.
inline constexpr auto kLanesOfMask = [] {
  std::array<std::array<std::int32_t, 8>, 256> table{};
  for (unsigned mask = 0; mask < table.size(); ++mask) {
    for (unsigned rest = mask, place = 0; rest != 0; rest &= rest - 1)
      table[mask][place++] = std::countr_zero(rest);
  }
  return table;
}();

using PackedFloats = hwy::HWY_NAMESPACE::CappedTag<float, 8>;

/// Stores the lanes of a mask next to each other. Highway's own CompressStore is several times slower with
/// GCC, which copies its table at every call.
class Packer {
public:
  HWY_INLINE explicit Packer(hwy::HWY_NAMESPACE::Mask<PackedFloats> mask) {
    hwy::HWY_NAMESPACE::StoreMaskBits(PackedFloats(), mask, m_bits.data());
  }

  HWY_INLINE std::size_t count() const { return std::popcount(m_bits[0]); }

  /// It writes a whole vector.
  template <class Tag>
  HWY_INLINE void store(hwy::HWY_NAMESPACE::Vec<Tag> values, Tag tag,
                        hwy::HWY_NAMESPACE::TFromD<Tag>* to) const {
    namespace hn = hwy::HWY_NAMESPACE;
    hn::StoreU(hn::TableLookupLanes(values, hn::SetTableIndices(tag, kLanesOfMask[m_bits[0]].data())), tag,
               to);
  }

private:
  std::array<std::uint8_t, 8> m_bits{};
};

}  // namespace voxelscope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
