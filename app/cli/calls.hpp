#pragma once

#include "core/io/tensor_files.hpp"
#include "core/normals/sides/program.hpp"

#include <map>

namespace CLI {
class App;
}

// The commands as calls, for a program in this process. They take the same flags, and print nothing.
namespace voxelscope::cli {

using Words = std::vector<std::string>;

/// What the caller has in memory. It stands in for the files that its flags name.
struct Given {
  Task task = {};
  /// For --input.
  std::vector<CloudPtr> clouds = {};
  /// Side B of `normals`.
  CloudPtr rows = {};
  /// The backend of `sweep`.
  RowSource function = {};
  TensorFiles tensors = {};
};

/// Values that `owner` keeps alive, with the last axis running fastest.
struct ReplyArray {
  std::shared_ptr<const void> owner;
  const void* values;
  std::vector<std::size_t> shape;
  /// They are int32, and otherwise float32.
  bool whole = false;

  static ReplyArray of(const TensorPtr& tensor) { return {tensor, tensor->values.data(), tensor->shape}; }
};

struct Reply {
  /// What the command would print with --json, and without.
  std::string json;
  std::string text;
  std::map<std::string, ReplyArray> arrays = {};
};

/// A flag that the command does not have.
class UnknownFlag : public UsageError {
public:
  using UsageError::UsageError;
};

/// By the flags that `define` declares. Throws UnknownFlag or another UsageError.
void parseWords(Words words, const std::function<void(CLI::App&)>& define);

/// A side that gives no answer is an Error here.
Reply callNormals(const Words& words, const Given& given);
Reply callSweep(const Words& words, const Given& given);
Reply callBev(const Words& words, const Given& given);
Reply callSparse(const Words& words, const Given& given);

}  // namespace voxelscope::cli
