#include "app/gui/lab/drafts.hpp"

#include "core/base/resources.hpp"
#include "core/io/atomic_file.hpp"
#include "core/lab/course.hpp"
#include "widgets/theme/theme.hpp"

#include <QSettings>
#include <QUrl>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

/// A study may call its exercise anything, a path included.
std::string safeName(const std::string& exercise) {
  return QUrl::toPercentEncoding(toQt(exercise), {}, ".").toStdString();
}

QString progressKey(const std::string& exercise) {
  return "progress/exercises/" + toQt(safeName(exercise));
}

}  // namespace

std::string draftPath(const std::string& exercise) {
  return userDataFolder() / "drafts" / (safeName(exercise) + ".cu");
}

std::optional<std::string> loadDraft(const std::string& exercise) {
  if (!fs::exists(draftPath(exercise)) || fs::is_empty(draftPath(exercise))) return std::nullopt;
  return readKernelSource(draftPath(exercise));
}

void saveDraft(const std::string& exercise, const std::string& source) {
  fs::create_directories(fs::path(draftPath(exercise)).parent_path());
  saveText(draftPath(exercise), source);
}

std::string setDraftAside(const std::string& exercise) {
  if (!fs::exists(draftPath(exercise))) return {};
  for (int number = 1;; ++number) {
    const fs::path aside = fs::path(draftPath(exercise)).replace_extension(std::to_string(number) + ".cu");
    if (fs::exists(aside)) continue;
    fs::rename(draftPath(exercise), aside);
    return aside;
  }
}

bool hasPassed(const std::string& exercise) {
  return QSettings().value(progressKey(exercise)).toBool();
}

void notePassed(const std::string& exercise) {
  QSettings().setValue(progressKey(exercise), true);
}

}  // namespace voxelscope
