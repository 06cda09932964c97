#include "core/io/npy_header.hpp"

#include "core/base/error.hpp"
#include "core/base/tensor.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <cmath>
#include <map>

namespace voxelscope {
namespace {

constexpr std::string_view kSignature = "\x93NUMPY";
constexpr std::size_t kMostAxes = 64;

/// The text after a key of the header, which is a Python dictionary.
std::string_view valueOf(std::string_view dictionary, std::string_view key) {
  for (std::size_t at = 0; (at = dictionary.find(key, at)) != std::string_view::npos; ++at) {
    // A field can have a key's name, but no colon follows it.
    const std::string_view after =
        trimmed(dictionary.substr(std::min(at + key.size() + 1, dictionary.size())));
    if (after.starts_with(':')) return trimmed(after.substr(1));
  }
  throw Error("its header has no " + std::string(key));
}

double fromFloat16(std::uint16_t bits) {
  const int exponent = bits >> 10U & 31;
  const int fraction = bits & 1023;
  const double magnitude = exponent == 31
                               ? (fraction == 0 ? INFINITY : NAN)
                               : std::ldexp(exponent == 0 ? 2 * fraction : 1024 + fraction, exponent - 25);
  return bits >> 15U != 0 ? -magnitude : magnitude;
}

}  // namespace

NpyType NpyType::named(const std::string& name) {
  using enum ScalarType;
  static const std::map<std::string, ScalarType> kTypes{
      {"f2", UInt16}, {"f4", Float32}, {"f8", Float64}, {"b1", UInt8}, {"u1", UInt8},  {"i1", Int8},
      {"u2", UInt16}, {"i2", Int16},   {"u4", UInt32},  {"i4", Int32}, {"u8", UInt64}, {"i8", Int64}};
  const auto known = kTypes.find(name.substr(std::min<std::size_t>(1, name.size())));
  if (known == kTypes.end())
    throw Error("its type is " + inQuotes(name) + ", which is not a plain number; save it as float32");
  return {known->second, name[0] == '>' ? std::endian::big : std::endian::little, known->first == "f2"};
}

double NpyType::load(const char* bytes) const {
  return half ? fromFloat16(loadScalar<std::uint16_t>(bytes, order)) : loadScalar(bytes, scalar, order);
}

NpyHeader::NpyHeader(std::string_view bytes) {
  if (bytes.starts_with("PK"))
    throw Error("it is a zip archive, as from numpy.savez or torch.save; save one array with numpy.save");
  if (!bytes.starts_with(kSignature) || bytes.size() < 12) throw Error("it is not a NumPy .npy file");
  const std::size_t start = bytes[kSignature.size()] == 1 ? 10 : 12;
  const std::size_t size = start == 10 ? loadScalar<std::uint16_t>(&bytes[8], std::endian::little)
                                       : loadScalar<std::uint32_t>(&bytes[8], std::endian::little);
  if (size > bytes.size() - start) throw Error("the file is truncated within its header");
  const std::string_view dictionary = bytes.substr(start, size);

  const std::string_view descr = valueOf(dictionary, "descr");
  type = descr.substr(0, descr.starts_with('[') ? descr.rfind(']') : descr.find_first_of(",}"));
  if (!structured()) std::erase_if(type, [](char c) { return c == '\'' || c == '"'; });
  firstAxisFastest = valueOf(dictionary, "fortran_order").starts_with("True");
  shape = parseNpyShape(valueOf(dictionary, "shape"));
  data = bytes.substr(start + size);
}

void NpyHeader::requireData(std::size_t itemBytes) const {
  auto bytes = static_cast<double>(itemBytes);
  for (const std::size_t extent : shape) bytes *= static_cast<double>(extent);
  if (!(bytes <= static_cast<double>(data.size())))
    throw Error(fmt::format("the file is truncated: shape {} needs {:.0f} bytes, and it holds {}",
                            shapeText(shape), bytes, data.size()));
}

std::vector<std::size_t> parseNpyShape(std::string_view text) {
  if (!text.starts_with('(')) throw Error("its shape is not valid");
  std::vector<std::size_t> shape;
  for (std::string_view word : split(text.substr(1, text.find(')') - 1), ',')) {
    word = trimmed(word);
    if (word.empty()) continue;
    const auto extent =
        parseCount(word.substr(0, word.size() - (word.ends_with('L') ? 1 : 0)));  // Python 2's.
    if (!extent || shape.size() == kMostAxes) throw Error("its shape is not valid");
    shape.push_back(*extent);
  }
  return shape;
}

}  // namespace voxelscope
