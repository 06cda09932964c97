#include "app/gui/lab/drafts.hpp"

#include "core/base/resources.hpp"
#include "core/io/atomic_file.hpp"
#include "core/lab/course.hpp"
#include "widgets/theme/theme.hpp"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QSettings>
#include <QUrl>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

/// A study may call its exercise anything, a path included, and two folders may have one name.
std::string safeName(const Exercise& exercise) {
  QByteArray name = QUrl::toPercentEncoding(toQt(exercise.name), {}, ".");
  if (!exercise.folder.empty()) {
    const QByteArray folder = QFileInfo(toQt(exercise.folder)).canonicalFilePath().toUtf8();
    name += "@" + QCryptographicHash::hash(folder, QCryptographicHash::Sha256).toHex().left(8);
  }
  return name.toStdString();
}

QString progressKey(const Exercise& exercise) {
  return "progress/exercises/" + toQt(safeName(exercise));
}

}  // namespace

std::string draftPath(const Exercise& exercise) {
  return userDataFolder() / "drafts" / (safeName(exercise) + ".cu");
}

std::optional<std::string> loadDraft(const Exercise& exercise) {
  if (!fs::exists(draftPath(exercise)) || fs::is_empty(draftPath(exercise))) return std::nullopt;
  return readKernelSource(draftPath(exercise));
}

void saveDraft(const Exercise& exercise, const std::string& source) {
  fs::create_directories(fs::path(draftPath(exercise)).parent_path());
  saveText(draftPath(exercise), source);
}

std::string setDraftAside(const Exercise& exercise) {
  if (!fs::exists(draftPath(exercise))) return {};
  for (int number = 1;; ++number) {
    const fs::path aside = fs::path(draftPath(exercise)).replace_extension(std::to_string(number) + ".cu");
    if (fs::exists(aside)) continue;
    fs::rename(draftPath(exercise), aside);
    return aside;
  }
}

bool hasPassed(const Exercise& exercise) {
  return QSettings().value(progressKey(exercise)).toBool();
}

void notePassed(const Exercise& exercise) {
  QSettings().setValue(progressKey(exercise), true);
}

}  // namespace voxelscope
