#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/study/archive_file.hpp"

namespace voxelscope {

bool isStudyName(const std::string& path) {
  return lowerCase(path).ends_with(kStudyExtension);
}

void checkStudyPath(const std::string& path) {
  if (!isStudyName(path)) throw UsageError(path + ": a study is saved as " + std::string(kStudyExtension));
  const AtomicFile trial(path);
}

std::string workspaceOfStudy(const std::string& path) {
  try {
    return archive::workspaceIn(archive::Node::from_cbor(checkedIndex(peekIndex(MappedFile(path).bytes()))));
  } catch (const std::exception&) {
    return {};  // The file is unreadable or its index is damaged. Loading the study says which.
  }
}

}  // namespace voxelscope
