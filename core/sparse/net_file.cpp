#include "core/sparse/net_file.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/json_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/npy.hpp"
#include "core/io/text/utf8_text.hpp"
#include "core/sparse/weights.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <deque>
#include <filesystem>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::array<std::pair<const char*, Vec3i KernelWindow::*>, 4> kSizes{
    {{"kernel", &KernelWindow::kernel},
     {"stride", &KernelWindow::stride},
     {"padding", &KernelWindow::padding},
     {"dilation", &KernelWindow::dilation}}};

constexpr std::array kNetKeys{"layers", "seed", "extra_z", "layout", "checkpoint", "checkpoint_prefix"};

std::string textOf(const Json& json, int indent = -1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

/// NaN if it is none, in quotes or not.
double numberIn(const Json& json) {
  if (json.is_string()) return parseNumber(json.get<std::string>()).value_or(NAN);
  return json.is_number() ? json.get<double>() : NAN;
}

int wholeNumber(const Json& json, const std::string& key) {
  const double value = numberIn(json);
  if (!(value == std::floor(value) && std::abs(value) < 1e9))
    throw Error(key + " must be a whole number, and not " + inQuotes(textOf(json)));
  return static_cast<int>(value);
}

Vec3i sizeOf(const Json& json, const std::string& key) {
  if (json.is_array() && json.size() != 3) throw Error(key + " must be one number, or three as [z, y, x]");
  const auto along = [&](std::size_t i) { return wholeNumber(json.is_array() ? json[i] : json, key); };
  return {along(2), along(1), along(0)};
}

std::string pathOf(const Json& json, const std::string& key, const fs::path& folder) {
  if (json == false) return {};
  if (!json.is_string()) throw Error(key + " must be the name of a .npy file");
  const auto name = json.get<std::string>();
  return name.empty() ? "" : (folder / name).string();
}

LayerType typeOf(const Json& json) {
  const std::string type =
      json.contains("type") && json["type"].is_string() ? json["type"].get<std::string>() : "";
  const auto* known = std::ranges::find(kLayerTypeKeys, lowerCase(type));
  if (known == kLayerTypeKeys.end())
    throw Error("its type is " + inQuotes(type) + ", and must be " +
                listed({kLayerTypeKeys.begin(), kLayerTypeKeys.end()}, "or"));
  return static_cast<LayerType>(known - kLayerTypeKeys.begin());
}

std::string nameIn(const Json& json, const std::string& key) {
  if (json.is_number()) return std::to_string(wholeNumber(json, key));
  if (!json.is_string()) throw Error(key + " must be text, and not " + inQuotes(textOf(json)));
  return json.get<std::string>();
}

/// The keys that hold a name, for a layer of this type.
std::vector<std::pair<std::string, LayerText>> namesOf(LayerType type) {
  std::vector<std::pair<std::string, LayerText>> names{{"name", &NetLayer::name}, {"from", &NetLayer::from}};
  if (namesOther(type)) names.emplace_back(joinsTwo(type) ? "with" : "of", &NetLayer::other);
  return names;
}

/// Returns the keys that have no effect.
std::vector<std::string> readLayer(const Json& json, const fs::path& folder, NetLayer& layer) {
  const auto names = namesOf(layer.type);
  const std::span<const LayerFile> files = filesOf(layer.type);
  std::vector<std::string> unused;
  bool strided = false;
  layer.window = {usualLayer(layer.type).window.kernel};
  for (const auto& item : json.items()) {
    const std::string key = lowerCase(item.key());
    const Json& value = item.value();
    if (key == "type" || value.is_null()) continue;
    const auto* size = std::ranges::find(kSizes, key, [](const auto& entry) { return entry.first; });
    const auto name = std::ranges::find(names, key, [](const auto& entry) { return entry.first; });
    const auto file = std::ranges::find(files, key, &LayerFile::key);
    strided = strided || key == "stride";
    if (size != kSizes.end() &&
        (hasKernel(layer.type) || (layer.type == LayerType::Inverse && key == "kernel"))) {
      layer.window.*size->second = sizeOf(value, key);
    } else if (key == "out_channels" && setsChannels(layer.type)) {
      layer.outChannels = wholeNumber(value, key);
      if (layer.outChannels < 1) throw Error("out_channels must be at least 1");
    } else if (file != files.end() && key == "bias" && value.is_boolean()) {
      layer.takesBias = value.get<bool>();
    } else if (file != files.end()) {
      layer.*file->path = pathOf(value, key, folder);
    } else if (name != names.end()) {
      layer.*name->second = nameIn(value, key);
    } else if (key == "eps" && layer.type == LayerType::BatchNorm) {
      layer.eps = numberIn(value);
    } else {
      unused.push_back(inQuotes(key));
    }
  }
  if (layer.type == LayerType::MaxPool && !strided) layer.window.stride = layer.window.kernel;
  if (layer.type == LayerType::Submanifold && layer.window.stride != Vec3i{1, 1, 1})
    unused.push_back(inQuotes("stride"));
  return unused;
}

SparseNet parseNet(std::string_view text, const fs::path& folder, std::vector<std::string>& warnings) {
  Json json = parseUsersJson(text, &warnings);
  if (!json.contains("layers") || !json["layers"].is_array()) throw Error("it has no list of layers");
  SparseNet net;
  if (json.contains("seed")) net.seed = wholeNumber(json["seed"], "seed");
  if (json.contains("extra_z")) net.extraZ = wholeNumber(json["extra_z"], "extra_z");
  if (json.contains("layout")) net.layout = parseLayout(nameIn(json["layout"], "layout"));
  if (json.contains("checkpoint")) net.checkpoint = folder / nameIn(json["checkpoint"], "checkpoint");
  if (json.contains("checkpoint_prefix")) net.prefix = nameIn(json["checkpoint_prefix"], "checkpoint_prefix");
  for (const auto& item : json.items()) {
    if (std::ranges::count(kNetKeys, item.key()) == 0)
      warnings.push_back("The net does not use " + inQuotes(item.key()) + ".");
  }
  for (const Json& entry : json["layers"]) {
    std::string name = fmt::format("layer {}", net.layers.size() + 1);
    const std::string failure = refusalOf([&] {
      NetLayer layer{typeOf(entry)};
      name = layerName(net.layers.size(), layer.type,
                       entry.contains("name") ? nameIn(entry["name"], "name") : "");
      if (const auto unused = readLayer(entry, folder, layer); !unused.empty())
        warnings.push_back("The net's " + name + " does not use " + joined(unused, ", ") + ".");
      net.layers.push_back(layer);
    });
    if (!failure.empty()) throw Error(fmt::format("{}: {}", name, failure));
  }
  validate(net);
  return net;
}

Json toJson(const SparseNet& net) {
  Json json{{"layers", Json::array()}, {"seed", static_cast<std::int64_t>(net.seed)}};
  if (net.extraZ > 0) json["extra_z"] = net.extraZ;
  if (net.layout != WeightLayout::Inferred) json["layout"] = choiceOf(net.layout).key;

  for (const NetLayer& layer : net.layers) {
    Json& entry = json["layers"].emplace_back(Json{{"type", keyOf(layer.type)}});
    for (const auto& [key, member] : namesOf(layer.type)) {
      if (!(layer.*member).empty()) entry[key] = layer.*member;
    }
    for (const auto& [key, member] : std::span(kSizes).first(hasKernel(layer.type) ? kSizes.size() : 0)) {
      const Vec3i size = layer.effectiveWindow().*member;
      entry[key] = size.x == size.y && size.y == size.z ? Json(size.x) : Json{size.z, size.y, size.x};
    }
    if (setsChannels(layer.type) && layer.outChannels > 0) entry["out_channels"] = layer.outChannels;
    if (layer.type == LayerType::BatchNorm) entry["eps"] = layer.eps;
    for (const LayerFile& file : filesOf(layer.type)) {
      if (!(layer.*file.path).empty()) entry[file.key] = layer.*file.path;
    }
  }
  return json;
}

/// In the order of filesOf().
std::vector<TensorPtr> tensorsOf(const SparseStep& step, WeightLayout layout) {
  if (step.norm) return {step.norm->gamma, step.norm->beta, step.norm->mean, step.norm->variance};
  if (!step.weights) return {};
  return {std::make_shared<const Tensor>(inLayout(*step.weights, step, layout)), step.bias};
}

fs::path fileBeside(const std::string& net, std::size_t layer, const char* kind) {
  return fs::path(net).replace_filename(
      fmt::format("{}-{}-{}.npy", fs::path(net).stem().string(), layer + 1, kind));
}

bool samePlace(const fs::path& first, const fs::path& second) {
  std::error_code unreadable;
  return !first.empty() && fs::weakly_canonical(fs::absolute(first), unreadable) ==
                               fs::weakly_canonical(fs::absolute(second), unreadable);
}

SparseNet presetNamed(std::string_view key) {
  std::vector<std::string> keys;
  for (const NetPreset& preset : netPresets()) {
    if (preset.key == key) return preset.net;
    keys.push_back(preset.key);
  }
  throw UsageError("there is no preset " + inQuotes(key) + "; choose from " + joined(keys, ", "));
}

}  // namespace

SparseNet openNet(const std::string& name, std::vector<std::string>& warnings) {
  if (name.starts_with(kPresetPrefix)) return presetNamed(name.substr(kPresetPrefix.size()));
  const bool isText = trimmed(name).starts_with('{');
  SparseNet net;
  const std::string failure = refusalOf([&] {
    net = isText ? parseNet(name, {}, warnings)
                 : parseNet(MappedFile(name).bytes(), fs::path(name).parent_path(), warnings);
  });
  if (!failure.empty()) throw Error((isText ? "the net" : name) + ": " + failure);
  return net;
}

const NetPreset* presetOf(const SparseNet& net) {
  const auto preset = std::ranges::find_if(netPresets(), [&](const NetPreset& each) {
    return each.net.layers == net.layers && each.net.seed == net.seed && each.net.extraZ == net.extraZ;
  });
  return preset != netPresets().end() ? &*preset : nullptr;
}

std::string netArgument(SparseNet net) {
  net.layout = WeightLayout::Inferred;
  return presetOf(net) != nullptr ? std::string(kPresetPrefix) + presetOf(net)->key : textOf(toJson(net));
}

bool isNetFile(const std::string& path) {
  if (!lowerCase(path).ends_with(".json")) return false;
  try {
    return Utf8Text(MappedFile(path).bytes()).view().find("\"layers\"") != std::string_view::npos;
  } catch (const Error&) {
    return false;  // Whichever workspace gets the file will say why it cannot be read.
  }
}

void checkNetPath(const SparseNet& net, const std::string& path, std::vector<std::string> others) {
  if (!lowerCase(path).ends_with(".json")) throw UsageError(path + ": a net is saved as .json");
  const AtomicFile trial(path);
  std::ranges::copy(net.files(), std::back_inserter(others));
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    for (const LayerFile& file : filesOf(net.layers[i].type)) {
      const fs::path target = fileBeside(path, i, file.key);
      if (!samePlace(net.layers[i].*file.path, target) &&
          std::ranges::any_of(others, [&](const std::string& other) { return samePlace(other, target); }))
        throw UsageError(path + ": saving it would overwrite " + target.string() +
                         ", which is in use. Choose another name");
    }
  }
}

void saveNet(SparseNet net, const SparseJob& job, const std::string& path) {
  checkNetPath(net, path);
  AtomicFile file(path);
  // None replaces its old self until all are written, so a full disk cannot mix two nets' weights.
  std::deque<AtomicFile> tensors;
  net.layout = job.layout;
  for (std::size_t i = 0; i < job.steps.size(); ++i) {
    const std::vector<TensorPtr> own = tensorsOf(job.steps[i], net.layout);
    for (std::size_t part = 0; part < own.size(); ++part) {
      const LayerFile& kind = filesOf(job.steps[i].type)[part];
      if (!own[part]) continue;
      writeNpy(*own[part], tensors.emplace_back(fileBeside(path, i, kind.key)));
      net.layers.at(i).*kind.path = fileBeside(path, i, kind.key).filename();
    }
  }
  file.write(textOf(toJson(net), 2) + "\n");
  for (AtomicFile& tensor : tensors) tensor.commit();
  file.commit();
}

}  // namespace voxelscope
