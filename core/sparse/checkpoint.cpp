#include "core/sparse/checkpoint.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/read_input.hpp"
#include "core/io/tensor_archive.hpp"
#include "core/io/tensor_files.hpp"

namespace voxelscope {
namespace {

/// Each key that the net could use, and whether it must be there.
using Wanted = std::map<std::string, bool>;

Wanted wantedBy(const SparseNet& net) {
  Wanted wanted;
  for (std::size_t i = 0; i < net.layers.size(); ++i) {
    const NetLayer& layer = net.layers[i];
    for (const LayerFile& file : filesOf(layer.type)) {
      const std::optional<bool> needed = file.path == &NetLayer::bias ? layer.takesBias : true;
      if ((layer.*file.path).empty() && needed.value_or(true))
        wanted[net.labelOf(i) + "." + file.inCheckpoint] = needed.has_value();
    }
  }
  return wanted;
}

/// The one under which most of the wanted keys are found.
std::string inferPrefix(const TensorArchive& archive, const Wanted& wanted) {
  std::map<std::string, std::size_t> counts;
  for (const auto& [key, read] : archive) {
    // A key's end may start at its beginning, or after any dot.
    for (std::size_t start = 0, dot = 0; dot != std::string::npos;
         dot = key.find('.', start), start = dot + 1) {
      if (wanted.contains(key.substr(start))) ++counts[key.substr(0, start)];
    }
  }
  std::size_t most = 0;
  for (const auto& [prefix, count] : counts) most = std::max(most, count);
  std::erase_if(counts, [most](const auto& entry) { return entry.second < most; });
  if (counts.empty() || counts.contains("")) return "";
  if (counts.size() == 1) return counts.begin()->first;
  std::vector<std::string> prefixes;
  std::ranges::transform(counts, std::back_inserter(prefixes), [](const auto& entry) { return entry.first; });
  throw Error("it has the net's keys under several prefixes: " + someKeys(prefixes) +
              ". Name one in Prefix (--checkpoint-prefix)");
}

void take(Checkpoint& taken, TensorArchive archive, const Wanted& wanted) {
  std::vector<std::string> missing;
  for (const auto& [key, needed] : wanted) {
    if (const auto node = archive.extract(taken.prefix + key)) {
      taken.entries.push_back({key, std::make_shared<const Tensor>(node.mapped()())});
    } else if (needed) {
      missing.push_back(taken.prefix + key);
    }
  }
  for (const auto& [key, read] : archive) {
    if (!key.ends_with("num_batches_tracked")) taken.unused.push_back(key);
  }
  if (!missing.empty())
    throw Error("it lacks " + formatCount(missing.size(), "key") +
                " that the net needs: " + someKeys(missing) +
                (taken.unused.empty() ? "" : ". These are unused: " + someKeys(taken.unused)));
}

}  // namespace

std::string someKeys(std::vector<std::string> keys) {
  constexpr std::size_t kMost = 12;
  const std::size_t all = keys.size();
  keys.resize(std::min(all, kMost));
  return printable(joined(keys, ", ")) + (all > kMost ? " and " + formatCount(all - kMost) + " more" : "");
}

TensorPtr Checkpoint::find(const std::string& key) const {
  const auto entry = std::ranges::find(entries, key, &Entry::key);
  return entry != entries.end() ? entry->tensor : nullptr;
}

std::string Checkpoint::warning(const std::string& path) const {
  if (unused.empty()) return {};
  std::vector<std::string> keys = unused;
  const auto others = std::stable_partition(
      keys.begin(), keys.end(), [this](const std::string& key) { return key.starts_with(prefix); });
  const auto own = static_cast<std::size_t>(others - keys.begin());
  return path + ": the net does not use " + formatCount(keys.size(), "key") +
         (own < keys.size() ? ", " + (own == 0 ? "none" : formatCount(own)) + " of them under " +
                                  printable(prefix.substr(0, prefix.size() - 1))
                            : "") +
         ": " + someKeys(keys) + ".";
}

CheckpointPtr loadCheckpoint(const SparseNet& net, const CheckpointPtr& earlier, const Task& task) {
  if (net.checkpoint.empty()) return nullptr;
  const Wanted wanted = wantedBy(net);
  Checkpoint taken{net.checkpoint + "\n" + net.prefix.value_or("?"), stampOf(net.checkpoint)};
  for (const auto& [key, needed] : wanted) taken.recipe += (needed ? "\n" : "\n?") + key;
  if (earlier && earlier->recipe == taken.recipe &&
      (earlier->stamp == taken.stamp || fileIsGone(net.checkpoint)))
    return earlier;
  task.report("Reading the checkpoint", 0);
  namingInput(net.checkpoint, [&] {
    TensorArchive archive = openTensorArchive(net.checkpoint, task);
    taken.prefix = net.prefix ? *net.prefix : inferPrefix(archive, wanted);
    if (!taken.prefix.empty() && !taken.prefix.ends_with('.')) taken.prefix += '.';
    take(taken, std::move(archive), wanted);
  });
  return std::make_shared<const Checkpoint>(std::move(taken));
}

}  // namespace voxelscope
