#include "core/io/npy.hpp"

#include "core/base/error.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/scalar_type.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cmath>
#include <map>

namespace voxelscope {
namespace {

constexpr std::string_view kSignature = "\x93NUMPY";

struct Header {
  std::string type;
  bool firstAxisFastest = false;
  std::vector<std::size_t> shape;
  std::string_view data;
};

/// The text after a key of the header, which is a Python dictionary.
std::string_view valueOf(std::string_view dictionary, std::string_view key) {
  const std::size_t colon = dictionary.find(':', dictionary.find(key));
  if (colon == std::string_view::npos) throw Error("its header has no " + std::string(key));
  return trimmed(dictionary.substr(colon + 1));
}

Header readHeader(std::string_view bytes) {
  if (bytes.starts_with("PK"))
    throw Error("it is a zip archive, as from numpy.savez or torch.save; save one array with numpy.save");
  if (!bytes.starts_with(kSignature) || bytes.size() < 12) throw Error("it is not a NumPy .npy file");
  const std::size_t start = bytes[kSignature.size()] == 1 ? 10 : 12;
  const std::size_t size = start == 10 ? loadScalar<std::uint16_t>(&bytes[8], std::endian::little)
                                       : loadScalar<std::uint32_t>(&bytes[8], std::endian::little);
  if (size > bytes.size() - start) throw Error("the file is truncated within its header");
  const std::string_view dictionary = bytes.substr(start, size);

  const std::string_view type = valueOf(dictionary, "descr");
  Header header{std::string(type.substr(0, type.find_first_of(",}"))),
                valueOf(dictionary, "fortran_order").starts_with("True"),
                {},
                bytes.substr(start + size)};
  std::erase_if(header.type, [](char c) { return c == '\'' || c == '"'; });
  const std::string_view shape = valueOf(dictionary, "shape");
  if (!shape.starts_with('(')) throw Error("its shape is not valid");
  for (const std::string_view word : split(shape.substr(1, shape.find(')') - 1), ',')) {
    if (trimmed(word).empty()) continue;
    const auto extent = parseCount(trimmed(word));
    if (!extent) throw Error("its shape is not valid");
    header.shape.push_back(*extent);
  }
  return header;
}

double fromFloat16(std::uint16_t bits) {
  const int exponent = bits >> 10U & 31;
  const int fraction = bits & 1023;
  const double magnitude = exponent == 31
                               ? (fraction == 0 ? INFINITY : NAN)
                               : std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  return bits >> 15U != 0 ? -magnitude : magnitude;
}

/// Where value `index` lies in a file whose first axis runs fastest.
std::size_t reversedPlace(std::size_t index, const std::vector<std::size_t>& shape) {
  std::size_t place = 0;
  for (auto extent = shape.rbegin(); extent != shape.rend(); index /= *extent++)
    place = place * *extent + index % *extent;
  return place;
}

/// Also says whether any value was rounded.
std::pair<Tensor, bool> readValues(const Header& header) {
  using enum ScalarType;
  static const std::map<std::string, ScalarType> kTypes{
      {"f2", UInt16}, {"f4", Float32}, {"f8", Float64}, {"b1", UInt8}, {"u1", UInt8},  {"i1", Int8},
      {"u2", UInt16}, {"i2", Int16},   {"u4", UInt32},  {"i4", Int32}, {"u8", UInt64}, {"i8", Int64}};
  const auto known = kTypes.find(header.type.substr(std::min<std::size_t>(1, header.type.size())));
  if (known == kTypes.end())
    throw Error("its type is " + inQuotes(header.type) + ", which is not a plain number; save it as float32");
  const std::size_t size = sizeOf(known->second);
  double bytes = static_cast<double>(size);
  for (const std::size_t extent : header.shape) bytes *= static_cast<double>(extent);
  if (bytes > static_cast<double>(header.data.size()))
    throw Error(fmt::format("the file is truncated: shape {} needs {:.0f} bytes, and it holds {}",
                            shapeText(header.shape), bytes, header.data.size()));

  Tensor tensor = Tensor::ofShape(header.shape);
  const std::endian order = header.type[0] == '>' ? std::endian::big : std::endian::little;
  const bool half = known->first == "f2";
  std::atomic<bool> rounded = false;
  withScalarType(known->second, [&](auto zero) {
    parallelForItems(tensor.values.size(), [&](std::size_t i) {
      const auto stored = loadScalar<decltype(zero)>(
          &header.data[size * (header.firstAxisFastest ? reversedPlace(i, header.shape) : i)], order);
      const double value =
          half ? fromFloat16(static_cast<std::uint16_t>(stored)) : static_cast<double>(stored);
      tensor.values[i] = static_cast<float>(value);
      if (tensor.values[i] != value && !std::isnan(value) && !rounded.load(std::memory_order_relaxed))
        rounded = true;
    });
  });
  return {std::move(tensor), rounded};
}

}  // namespace

Tensor readNpy(const std::string& path, std::vector<std::string>& warnings) {
  std::pair<Tensor, bool> read;
  const std::string failure = refusalOf([&] { read = readValues(readHeader(MappedFile(path).bytes())); });
  if (!failure.empty()) throw Error(path + ": " + failure);
  if (read.second) warnings.push_back(path + ": its values were rounded to float32.");
  return std::move(read.first);
}

std::vector<std::size_t> peekNpyShape(const std::string& path) {
  std::vector<std::size_t> shape;
  refusalOf([&] { shape = readHeader(MappedFile(path).bytes()).shape; });
  return shape;
}

void saveNpy(const Tensor& tensor, const std::string& path) {
  saveNpy("<f4", tensor.shape, std::as_bytes(std::span(tensor.values)), path);
}

void saveNpy(std::string_view type, const std::vector<std::size_t>& shape, std::span<const std::byte> values,
             const std::string& path) {
  static_assert(std::endian::native == std::endian::little, "values are written as they lie in memory");
  constexpr std::size_t kAlignment = 64;
  constexpr std::size_t kBeforeDictionary = 10;
  std::string dictionary = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", type,
                                       fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  dictionary.append(kAlignment - 1 - (kBeforeDictionary + dictionary.size()) % kAlignment, ' ')
      .push_back('\n');
  AtomicFile file(path);
  file.write(std::string(kSignature) +
             std::string{1, 0, static_cast<char>(dictionary.size() & 255U),
                         static_cast<char>(dictionary.size() >> 8U)} +
             dictionary);
  file.write({reinterpret_cast<const char*>(values.data()), values.size()});
  file.commit();
}

void checkNpyPath(const std::string& path) {
  if (!lowerCase(path).ends_with(".npy")) throw UsageError(path + ": a tensor is saved as .npy");
  const AtomicFile trial(path);
}

}  // namespace voxelscope
