#include "core/sparse/saved_layers.hpp"

#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/npy.hpp"
#include "core/io/npz.hpp"
#include "core/io/read_input.hpp"
#include "core/io/tensor_archive.hpp"

#include <fmt/core.h>

#include <set>

namespace voxelscope {
namespace {

/// A folder with no arrays of its own has an archive for each frame.
std::string archiveFor(const SparseReport& report) {
  const std::string& path = report.request.saved.features;
  const std::vector<CloudPtr>& frames = report.input->frames;
  if (!isFolder(path) || frames.size() != 1 ||
      std::ranges::any_of(filesIn(path), [](const std::string& file) { return hasExtension(file, ".npy"); }))
    return path;
  return entryForFrame(path, frames[0]->sources.at(0).name, frames[0]->sources[0].place);
}

class Reader {
public:
  Reader(const SparseReport& report, TensorArchive archive)
      : m_report(report), m_job(report.job), m_archive(std::move(archive)) {}

  /// Null if the archive does not have that value.
  SparseTensorPtr tensorOf(std::size_t value) {
    const std::string key = keyFor(value, {"features", "feats", ""});
    if (key.empty()) return nullptr;
    const NamedTensor features = take(key);
    if (features.tensor->shape.size() > 2) return sparsify(features, *m_report.tensorAfter(value));
    const auto [source, sites] = sitesFor(value, features.path);
    // Sites beyond our grid are a finding, and no reason to refuse.
    SiteSpace space = m_job.spaceOf(value);
    space = {std::max(space.batches, spaceAround(*sites).batches),
             highest(space.shape, spaceAround(*sites).shape)};
    SparseTensorPtr tensor = joinTensor(space, sites, source, features);
    if (tensor->channels() != m_job.channelsOf(value))
      throw Error(fmt::format("{}: it has {}, and {} has {}", features.path,
                              formatCount(tensor->channels(), "channel"), m_job.nameOf(value),
                              m_job.channelsOf(value)));
    return tensor;
  }

  std::vector<std::string> unused() const {
    std::vector<std::string> keys;
    for (const auto& [key, read] : m_archive) {
      if (!m_used.contains(key)) keys.push_back(key);
    }
    return keys;
  }

private:
  /// Under the layer's name, or for one with none its number.
  std::string keyFor(std::size_t value, std::initializer_list<std::string> kinds) const {
    const std::string label = value == 0 ? std::string(kNetInput) : m_report.request.net.labelOf(value - 1);
    for (const std::string& kind : kinds) {
      for (const char* between : {".", "_", "-", "/"}) {
        if (std::string key = kind.empty() ? label : label + between += kind; m_archive.contains(key))
          return key;
      }
    }
    return {};
  }

  NamedTensor take(const std::string& key) {
    m_used.insert(key);
    return {"key " + printable(key), std::make_shared<const Tensor>(m_archive.at(key)())};
  }

  /// Its own, or those of a layer on the same sites: the nearest before it, or else after it.
  std::pair<std::string, SitesPtr> sitesFor(std::size_t value, const std::string& features) {
    for (std::size_t turn = 0; turn <= m_job.steps.size(); ++turn) {
      const std::size_t other = turn <= value ? value - turn : turn;
      const std::string key =
          m_job.levelOf(other) == m_job.levelOf(value) ? keyFor(other, {"indices", "coords"}) : "";
      if (key.empty()) continue;
      SitesPtr& sites = m_sites[key];
      if (!sites) sites = sitesOf(take(key));
      return {"key " + printable(key), sites};
    }
    if (m_job.levelOf(value) > 0 || !m_report.input->given())
      throw Error(features + ": its rows could be in any order, so its indices are needed too");
    return {m_report.input->indicesPath, m_report.input->sites};
  }

  const SparseReport& m_report;
  const SparseJob& m_job;
  TensorArchive m_archive;
  std::set<std::string> m_used;
  std::map<std::string, SitesPtr> m_sites;
};

}  // namespace

SparseRun readSavedLayers(SparseReport& report, const Task& task) {
  const std::string path = archiveFor(report);
  SparseRun run{{std::string(kFileSide)}};
  namingInput(path, [&] {
    Reader reader(report, openTensorArchive(path, task));
    run.input = reader.tensorOf(0);
    for (std::size_t value = 1; value <= report.layers(); ++value) {
      task.throwIfCancelled();
      run.outputs.push_back(reader.tensorOf(value));
    }
    const std::vector<std::string> unused = reader.unused();
    if (std::ranges::count(run.outputs, nullptr) == std::ssize(run.outputs))
      throw Error("it has no layer's output, such as " + printable(report.request.net.labelOf(0)) +
                  ".features" + (unused.empty() ? "" : "; it has " + someKeys(unused)));
    if (!unused.empty())
      report.fileWarnings.push_back(
          path + ": these are of no layer, and were not compared: " + someKeys(unused) + ".");
  });
  return run;
}

void saveLayers(const SparseReport& report, const std::string& path) {
  checkNpzPath(path);
  std::vector<std::pair<std::string, std::string>> members;
  for (std::size_t value = 0; value <= report.layers(); ++value) {
    const SparseTensor& tensor = *report.tensorAfter(value);
    const std::string label = value == 0 ? std::string(kNetInput) : report.request.net.labelOf(value - 1);
    members.emplace_back(label + ".features", npyBytes(*tensor.features));
    members.emplace_back(label + ".indices",
                         npyBytes("<i4", {tensor.size(), 4}, std::as_bytes(std::span(*tensor.sites))));
  }
  saveNpz(members, path);
}

void saveGradients(const SparseReport& report, const std::string& path) {
  const BackwardRun* run = report.backward(0);
  if (run == nullptr) throw Error(path + ": side A has not run backward");
  checkNpzPath(path);
  saveNpz(namedGradients(*run, report.job, report.request.net), path);
}

}  // namespace voxelscope
