// A length, a JSON header that gives each tensor's type, shape and place, and then their values.

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/npy_header.hpp"
#include "core/io/tensor_archive.hpp"

#include <nlohmann/json.hpp>

#include <cstring>

namespace voxelscope {
namespace {

using Json = nlohmann::json;

std::vector<std::size_t> countsIn(const Json& entry, const std::string& key) {
  if (!entry.contains(key) || !entry[key].is_array() ||
      !std::all_of(entry[key].begin(), entry[key].end(), std::mem_fn(&Json::is_number_unsigned)))
    throw Error("its " + key + " is damaged");
  return entry[key].get<std::vector<std::size_t>>();
}

std::string_view bytesOf(const Json& entry, std::string_view data) {
  const std::vector<std::size_t> ends = countsIn(entry, "data_offsets");
  if (ends.size() != 2 || ends[0] > ends[1]) throw Error("its data_offsets is damaged");
  if (ends[1] > data.size()) throw Error("its values lie past the end, so the file is truncated");
  return data.substr(ends[0], ends[1] - ends[0]);
}

Tensor tensorOf(const std::string& dtype, const std::vector<std::size_t>& shape, std::string_view bytes) {
  static const std::map<std::string, std::string> kTypes{{"F64", "<f8"},  {"F32", "<f4"}, {"F16", "<f2"},
                                                         {"BF16", "<u2"}, {"I64", "<i8"}, {"I32", "<i4"},
                                                         {"I16", "<i2"}};
  const auto known = kTypes.find(dtype);
  if (known == kTypes.end()) throw Error("its type is " + inQuotes(dtype) + ", which is not read");
  const NpyType type = NpyType::named(known->second);
  const std::size_t size = sizeOf(type.scalar);
  auto needed = static_cast<double>(size);
  for (const std::size_t extent : shape) needed *= static_cast<double>(extent);
  if (needed != static_cast<double>(bytes.size()))
    throw Error("its shape is " + shapeText(shape) + ", and it has " + formatCount(bytes.size(), "byte"));
  Tensor tensor = Tensor::ofShape(shape);
  const bool upperHalves = dtype == "BF16";
  for (std::size_t i = 0; i < tensor.values.size(); ++i) {
    const double value = type.load(&bytes[i * size]);
    tensor.values[i] = upperHalves ? std::bit_cast<float>(static_cast<std::uint32_t>(value) << 16U)
                                   : static_cast<float>(value);
  }
  return tensor;
}

}  // namespace

TensorArchive parseSafetensors(std::string_view bytes) {
  constexpr std::uint64_t kLongestHeader = 100'000'000;
  std::uint64_t length = UINT64_MAX;
  if (bytes.size() >= sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
  if (length > kLongestHeader || length > bytes.size() - sizeof length)
    throw Error("it is truncated, or is no safetensors file");
  const std::string_view data = bytes.substr(sizeof length + length);
  const auto shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < 5; };
  const Json header = Json::parse(bytes.substr(sizeof length, length), shallow, false);
  if (!header.is_object()) throw Error("its header is damaged");
  TensorArchive archive;
  for (const auto& item : header.items()) {
    if (item.key() == "__metadata__") continue;
    const std::string failure = refusalOf([&] {
      const Json& entry = item.value();
      if (!entry.contains("dtype") || !entry["dtype"].is_string()) throw Error("it has no dtype");
      archive[item.key()] = [dtype = entry["dtype"].get<std::string>(), shape = countsIn(entry, "shape"),
                             own = bytesOf(entry, data)] { return tensorOf(dtype, shape, own); };
    });
    if (!failure.empty()) throw Error("key " + printable(item.key()) + ": " + failure);
  }
  return archive;
}

}  // namespace voxelscope
