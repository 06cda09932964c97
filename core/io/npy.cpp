#include "core/io/npy.hpp"

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/npy_header.hpp"
#include "core/io/read_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <atomic>
#include <cmath>
namespace voxelscope {
namespace {

constexpr std::string_view kSignature = "\x93NUMPY";

/// Where value `index` lies in a file whose first axis runs fastest.
std::size_t reversedPlace(std::size_t index, const std::vector<std::size_t>& shape) {
  std::size_t place = 0;
  for (auto extent = shape.rbegin(); extent != shape.rend(); index /= *extent++)
    place = place * *extent + index % *extent;
  return place;
}

/// Returns the values as float32, and whether that rounded any.
std::pair<Tensor, bool> readValues(const NpyHeader& header) {
  const NpyType type = NpyType::named(header.type);
  const std::size_t size = sizeOf(type.scalar);
  header.requireData(size);
  Tensor tensor = Tensor::ofShape(header.shape);
  std::atomic<bool> rounded = false;
  parallelForItems(tensor.values.size(), [&](std::size_t i) {
    const double value =
        type.load(&header.data[size * (header.firstAxisFastest ? reversedPlace(i, header.shape) : i)]);
    tensor.values[i] = static_cast<float>(value);
    if (tensor.values[i] != value && !std::isnan(value) && !rounded.load(std::memory_order_relaxed))
      rounded = true;
  });
  return {std::move(tensor), rounded};
}

Tensor named(const std::string& name, std::vector<std::string>& warnings,
             const std::function<std::pair<Tensor, bool>()>& read) {
  std::pair<Tensor, bool> values;
  namingInput(name, [&] { values = read(); });
  if (values.second) warnings.push_back(name + ": its values were rounded to float32.");
  return std::move(values.first);
}

}  // namespace

Tensor readNpy(const std::string& path, std::vector<std::string>& warnings) {
  return named(path, warnings, [&] {
    return MappedFile(path).read([](std::string_view bytes) { return readValues(NpyHeader(bytes)); });
  });
}

Tensor parseNpy(std::string_view bytes, const std::string& name, std::vector<std::string>& warnings) {
  return named(name, warnings, [bytes] { return readValues(NpyHeader(bytes)); });
}

std::vector<std::size_t> peekNpyShape(const std::string& path) {
  try {
    return NpyHeader(MappedFile(path).bytes()).shape;
  } catch (const Error&) {
    return {};  // Reading the file gives the reason.
  }
}

namespace {

std::string headerOf(std::string_view type, const std::vector<std::size_t>& shape) {
  static_assert(std::endian::native == std::endian::little, "values are written as they lie in memory");
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kBeforeDictionary = 10;
  std::string dictionary = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                       fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  dictionary.append(kAlignment - 1 - (kBeforeDictionary + dictionary.size()) % kAlignment, ' ')
      .push_back('\n');
  return std::string(kSignature) +
         std::string{1, 0, static_cast<char>(dictionary.size() & 255U),
                     static_cast<char>(dictionary.size() >> 8U)} +
         dictionary;
}

void writeArray(std::string_view type, const std::vector<std::size_t>& shape,
                std::span<const std::byte> values, AtomicFile& file) {
  file.write(headerOf(type, shape));
  file.write({reinterpret_cast<const char*>(values.data()), values.size()});
}

}  // namespace

std::string npyBytes(std::string_view type, const std::vector<std::size_t>& shape,
                     std::span<const std::byte> values) {
  return headerOf(type, shape).append(reinterpret_cast<const char*>(values.data()), values.size());
}

std::string npyBytes(const Tensor& tensor) {
  return npyBytes("<f4", tensor.shape, std::as_bytes(std::span(tensor.values)));
}

void writeNpy(const Tensor& tensor, AtomicFile& file) {
  writeArray("<f4", tensor.shape, std::as_bytes(std::span(tensor.values)), file);
}

void saveNpy(const Tensor& tensor, const std::string& path) {
  saveNpy("<f4", tensor.shape, std::as_bytes(std::span(tensor.values)), path);
}

void saveNpy(std::string_view type, const std::vector<std::size_t>& shape, std::span<const std::byte> values,
             const std::string& path) {
  AtomicFile file(path);
  writeArray(type, shape, values, file);
  file.commit();
}

void checkNpyPath(const std::string& path) {
  if (!lowerCase(path).ends_with(".npy")) throw UsageError(path + ": a tensor is saved as .npy");
  const AtomicFile trial(path);
}

}  // namespace voxelscope
