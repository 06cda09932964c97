#include "core/study/container.hpp"

#include "core/io/atomic_file.hpp"
#include "core/io/scalar_type.hpp"
#include "core/study/study_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace voxelscope {
namespace {

static_assert(std::endian::native == std::endian::little, "arrays are written as they lie in memory");

constexpr std::string_view kSignature = "Voxelscope study";
constexpr std::size_t kHeaderBytes = kSignature.size() + sizeof(std::uint32_t) + sizeof(std::uint64_t);
constexpr std::size_t kPieceBytes = 1U << 24U;

template <class T>
std::string bytesOf(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::uint32_t checksum(std::uint32_t soFar, std::string_view piece) {
  return static_cast<std::uint32_t>(
      crc32_z(soFar, reinterpret_cast<const Bytef*>(piece.data()), piece.size()));
}

}  // namespace

void writeContainer(const std::string& path, std::string_view index,
                    const std::vector<std::string_view>& arrays, const Task& task) {
  const std::string header =
      std::string(kSignature) + bytesOf(kStudyFormat) + bytesOf<std::uint64_t>(index.size());
  std::vector<std::string_view> parts{header, index};
  parts.insert(parts.end(), arrays.begin(), arrays.end());
  double total = 0;
  for (const std::string_view part : parts) total += static_cast<double>(part.size());

  AtomicFile file(path);
  std::uint32_t sum = 0;
  double written = 0;
  for (const std::string_view part : parts) {
    for (std::size_t start = 0; start < part.size(); start += kPieceBytes) {
      task.report("Saving", written / total);
      const std::string_view piece = part.substr(start, kPieceBytes);
      file.write(piece);
      sum = checksum(sum, piece);
      written += static_cast<double>(piece.size());
    }
  }
  file.write(bytesOf(sum));
  file.commit();
}

std::string_view peekIndex(std::string_view bytes) {
  if (!bytes.starts_with(kSignature) || bytes.size() < kHeaderBytes) return {};
  return bytes.substr(kHeaderBytes, loadScalar<std::uint64_t>(&bytes[kHeaderBytes - sizeof(std::uint64_t)],
                                                              std::endian::little));
}

Container readContainer(std::string_view bytes, const Task& task) {
  if (!bytes.starts_with(kSignature)) throw Error("it is not a Voxelscope study");
  if (bytes.size() < kHeaderBytes + sizeof(std::uint32_t)) throw Error("the study is truncated");
  const auto format = loadScalar<std::uint32_t>(&bytes[kSignature.size()], std::endian::little);
  if (format > kStudyFormat)
    throw Error(fmt::format(
        "it is a study of format {}, and this version of Voxelscope reads up to {}; upgrade to open it",
        format, kStudyFormat));

  const std::string_view covered = bytes.substr(0, bytes.size() - sizeof(std::uint32_t));
  std::uint32_t sum = 0;
  for (std::size_t start = 0; start < covered.size(); start += kPieceBytes) {
    task.report("Reading", static_cast<double>(start) / static_cast<double>(covered.size()));
    sum = checksum(sum, covered.substr(start, kPieceBytes));
  }
  const auto indexBytes =
      loadScalar<std::uint64_t>(&bytes[kHeaderBytes - sizeof(std::uint64_t)], std::endian::little);
  if (sum != loadScalar<std::uint32_t>(&bytes[covered.size()], std::endian::little) ||
      indexBytes > covered.size() - kHeaderBytes)
    throw Error("the study is truncated or damaged: its checksum does not match");
  return {covered.substr(kHeaderBytes, indexBytes), covered.substr(kHeaderBytes + indexBytes)};
}

}  // namespace voxelscope
