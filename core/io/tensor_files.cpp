#include "core/io/tensor_files.hpp"

#include "core/base/text.hpp"
#include "core/io/npy.hpp"
#include "core/io/npz.hpp"

#include <algorithm>
#include <filesystem>

namespace voxelscope {
namespace {

std::string stampOfFile(const std::filesystem::path& path) {
  std::error_code unreadable;
  return std::to_string(std::filesystem::file_size(path, unreadable)) + " " +
         std::to_string(std::filesystem::last_write_time(path, unreadable).time_since_epoch().count());
}

}  // namespace

std::string stampOf(const std::string& name) {
  const std::string path = splitArrayName(name).first;
  std::string stamp = stampOfFile(path);
  // A folder's own time stays the same when a file in it is written again.
  std::error_code noFolder;
  for (const auto& entry : std::filesystem::directory_iterator(path, noFolder))
    stamp += " " + stampOfFile(entry);
  return stamp;
}

Tensor TensorFiles::readTensor(const std::string& path, std::vector<std::string>& warnings,
                               std::initializer_list<std::string_view> usualNames) const {
  const auto given = inMemory.find(path);
  if (given != inMemory.end()) return given->second();
  return hasExtension(splitArrayName(path).first, ".npz") ? readNpzTensor(path, usualNames, warnings)
                                                          : readNpy(path, warnings);
}

TensorPtr TensorFiles::get(const std::string& path, const std::string& recipe, const Read& read,
                           std::vector<std::string>& warnings) {
  // An archive may hold tensors for several purposes.
  const bool shared = hasExtension(path, ".npz");
  auto entry = std::ranges::find_if(
      entries, [&](const Entry& each) { return each.path == path && (!shared || each.recipe == recipe); });
  const bool known = entry != entries.end() && entry->recipe == recipe;
  if (known && fileIsGone(path) && !inMemory.contains(path)) {
    warnings.push_back("The file " + path + " is not there, so what it gave before is used.");
  } else if (!known || entry->stamp != stampOf(path)) {
    Entry fresh{path, recipe, stampOf(path), {}, {}};
    fresh.tensor = std::make_shared<const Tensor>(read(fresh.warnings));
    if (entry == entries.end()) entry = entries.emplace(entry);
    *entry = std::move(fresh);
  }
  warnings.insert(warnings.end(), entry->warnings.begin(), entry->warnings.end());
  return entry->tensor;
}

void TensorFiles::keepOnly(const std::vector<std::string>& paths) {
  std::erase_if(entries, [&](const Entry& entry) { return std::ranges::count(paths, entry.path) == 0; });
}

bool fileIsGone(const std::string& path) {
  std::error_code unreadable;
  return !path.empty() && !std::filesystem::exists(splitArrayName(path).first, unreadable);
}

}  // namespace voxelscope
