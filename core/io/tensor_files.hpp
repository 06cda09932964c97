#pragma once

#include "core/base/tensor.hpp"

#include <functional>
#include <map>

namespace voxelscope {

/// What the user's files gave when they were last read. A file is read again only once it has changed, and
/// one that has gone is stood in for, so that a study works on a machine without its files.
struct TensorFiles {
  struct Entry {
    std::string path;
    /// Whatever besides the file decides the tensor.
    std::string recipe;
    /// The file's size and time.
    std::string stamp;
    TensorPtr tensor;
    std::vector<std::string> warnings;
  };
  using Read = std::function<Tensor(std::vector<std::string>& warnings)>;

  std::vector<Entry> entries;
  /// Arrays of a caller in this process, under names that stand where paths would.
  std::map<std::string, std::function<Tensor()>> inMemory = {};

  /// One of those, a .npy file, or an array of an .npz: see readNpzTensor(). It keeps nothing.
  Tensor readTensor(const std::string& path, std::vector<std::string>& warnings,
                    std::initializer_list<std::string_view> usualNames = {}) const;

  /// Calls `read` unless the file is unchanged or gone. What `read` throws passes through, and then nothing
  /// changes.
  TensorPtr get(const std::string& path, const std::string& recipe, const Read& read,
                std::vector<std::string>& warnings);
  /// A folder's files go too, so that a drive's do not pile up.
  void keepOnly(const std::vector<std::string>& paths);
};

bool fileIsGone(const std::string& path);
/// The file's size and time, as text.
std::string stampOf(const std::string& name);

}  // namespace voxelscope
