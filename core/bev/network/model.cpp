#include "core/bev/network/model.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/read_input.hpp"
#include "core/io/tensor_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <list>
#include <mutex>

namespace voxelscope {
namespace {

std::size_t placeOf(const std::string& wanted, const std::vector<std::string>& names, const char* kind,
                    std::string_view flag) {
  const auto found = std::ranges::find(names, wanted);
  if (wanted.empty() && names.size() == 1) return 0;
  if (found != names.end()) return found - names.begin();
  throw Error(fmt::format("it has {}{}: {}. Name one with {}", formatCount(names.size(), kind),
                          wanted.empty() ? "" : ", and none is " + inQuotes(wanted), joined(names, ", "),
                          flag));
}

std::unique_ptr<Model> load(const std::string& path, Provider provider) {
  if (fileIsGone(path)) throw Error("there is no such file");
  const std::string& absent = provider == Provider::OpenCv ? "" : whyNoOnnxRuntime();
  if (absent.empty() && provider != Provider::OpenCv) return loadByOnnxRuntime(path, provider);
  if (provider != Provider::Best && provider != Provider::OpenCv) throw Error(absent);
  std::unique_ptr<Model> model;
  const std::string failure = refusalOf([&] { model = loadByOpenCv(path); });
  if (!model)
    throw Error(failure + (absent.empty() ? "" : ". ONNX Runtime loads more models, but " + absent));
  return model;
}

}  // namespace

const Model::Input& Model::inputCalled(const std::string& name, std::string_view flag) const {
  if (inputs.size() == 1 && inputs[0].name.empty()) return inputs[0];
  std::vector<std::string> names;
  std::ranges::transform(inputs, std::back_inserter(names), &Input::name);
  return inputs[placeOf(name, names, "input", flag)];
}

std::string Model::outputCalled(const std::string& name, std::string_view flag) const {
  return outputs[placeOf(name, outputs, "output", flag)];
}

void withModel(const std::string& path, Provider provider, const std::function<void(Model&)>& work) {
  // A backbone and a head. Loading can take far longer than a frame does. They are never freed at exit, when
  // their library may have gone.
  constexpr std::size_t kKept = 2;
  static auto& kept = *new std::list<std::pair<std::string, std::unique_ptr<Model>>>;
  static std::mutex turn;
  const std::scoped_lock mine(turn);
  const std::string key = fmt::format("{} {} {}", static_cast<int>(provider), stampOf(path), path);
  namingInput(path, [&] {
    auto found = std::ranges::find(kept, key, [](const auto& entry) { return entry.first; });
    if (found == kept.end()) found = kept.emplace(kept.end(), key, load(path, provider));
    kept.splice(kept.begin(), kept, found);
    kept.resize(std::min(kept.size(), kKept));
    work(*kept.front().second);
  });
}

}  // namespace voxelscope
