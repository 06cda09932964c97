#include "core/io/decompress.hpp"

#include "core/base/memory.hpp"

#include <bzlib.h>
#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>
#include <climits>
#include <memory>
#include <span>

namespace voxelscope {
namespace {

struct Step {
  std::size_t taken;
  std::size_t given;
  bool ended;
  bool failed = false;
};

template <class Advance>
Unpacked drain(std::string_view packed, std::size_t most, const Advance& advance) {
  // The spare byte tells a stream that fills `most` exactly from one that goes on.
  const std::size_t limit = most + 1;
  Unpacked result;
  std::size_t size = 0;
  while (size < limit) {
    if (size == result.bytes.size()) {
      const std::size_t room = std::min(limit, std::max(2 * size, 4 * packed.size() + 4096));
      requireMemory(2.0 * static_cast<double>(room), "unpacking it");
      result.bytes.resize(room);
    }
    const Step step = advance(packed, std::span(result.bytes).subspan(size));
    if (step.failed) break;
    packed.remove_prefix(step.taken);
    size += step.given;
    result.whole = step.ended && packed.empty() && size < limit;
    if (result.whole || step.taken + step.given == 0) break;
  }
  result.bytes.resize(std::min(size, most));
  return result;
}

Unpacked fromBz2(std::string_view packed, std::size_t most) {
  bz_stream stream{};
  if (BZ2_bzDecompressInit(&stream, 0, 0) != BZ_OK) throw std::bad_alloc();
  const std::unique_ptr<bz_stream, decltype(&BZ2_bzDecompressEnd)> owner(&stream, BZ2_bzDecompressEnd);
  return drain(packed, most, [&](std::string_view from, std::span<char> to) {
    const auto offered = static_cast<unsigned>(std::min<std::size_t>(from.size(), UINT_MAX));
    const auto room = static_cast<unsigned>(std::min<std::size_t>(to.size(), UINT_MAX));
    stream.next_in = const_cast<char*>(from.data());
    stream.avail_in = offered;
    stream.next_out = to.data();
    stream.avail_out = room;
    const int status = BZ2_bzDecompress(&stream);
    return Step{offered - stream.avail_in, room - stream.avail_out, status == BZ_STREAM_END, status < 0};
  });
}

Unpacked fromLz4(std::string_view packed, std::size_t most) {
  LZ4F_dctx* context = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) throw std::bad_alloc();
  const std::unique_ptr<LZ4F_dctx, decltype(&LZ4F_freeDecompressionContext)> owner(
      context, LZ4F_freeDecompressionContext);
  return drain(packed, most, [&](std::string_view from, std::span<char> to) {
    std::size_t taken = from.size();
    std::size_t given = to.size();
    const std::size_t status = LZ4F_decompress(context, to.data(), &given, from.data(), &taken, nullptr);
    return Step{taken, given, status == 0, LZ4F_isError(status) != 0};
  });
}

Unpacked fromZstd(std::string_view packed, std::size_t most) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
  if (!context) throw std::bad_alloc();
  return drain(packed, most, [&](std::string_view from, std::span<char> to) {
    ZSTD_inBuffer in{from.data(), from.size(), 0};
    ZSTD_outBuffer out{to.data(), to.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context.get(), &out, &in);
    return Step{in.pos, out.pos, status == 0, ZSTD_isError(status) != 0};
  });
}

}  // namespace

Unpacked decompress(Codec codec, std::string_view packed, std::size_t most) {
  if (codec == Codec::Bz2) return fromBz2(packed, most);
  if (codec == Codec::Lz4) return fromLz4(packed, most);
  if (codec == Codec::Zstd) return fromZstd(packed, most);
  return {std::string(packed.substr(0, most)), packed.size() <= most};
}

}  // namespace voxelscope
