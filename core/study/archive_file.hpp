#pragma once

#include "core/base/text.hpp"
#include "core/io/mapped_file.hpp"
#include "core/study/archive.hpp"
#include "core/study/container.hpp"
#include "core/study/index_check.hpp"
#include "core/study/study_file.hpp"

// The index is CBOR, since unlike JSON it keeps NaNs, and file names that are not UTF-8.
namespace voxelscope::archive {

inline std::string workspaceIn(const Node& index) {
  return index.value("workspace", std::string(kNormalsWorkspace));
}

/// On failure an existing file stays as it was.
template <class T>
void save(const T& study, std::string_view workspace, const std::string& path, const Task& task) {
  checkStudyPath(path);
  Writer writer;
  Node tree = writer.write(study);
  tree["workspace"] = workspace;
  std::string index;
  Node::to_cbor(tree, index);
  writeContainer(path, index, writer.arrays(), task);
}

/// Throws Error naming the file and the cause.
template <class T>
T load(std::string_view workspace, const std::string& path, const Task& task) {
  T study;
  const std::string failure = refusalOf([&] {
    const MappedFile file(path);
    const Container container = readContainer(file.bytes(), task);
    try {
      const Node index = Node::from_cbor(checkedIndex(container.index));
      if (workspaceIn(index) != workspace)
        throw Error("it is a study of the workspace " + inQuotes(workspaceIn(index)) + ", not of " +
                    inQuotes(workspace));
      Reader(container.arrays).read(index, study);
    } catch (const Node::exception& reason) {
      throw Error(std::string("the study is damaged: ") + reason.what());
    }
  });
  if (!failure.empty()) throw Error(path + ": " + failure);
  return study;
}

}  // namespace voxelscope::archive
