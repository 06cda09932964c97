#include "app/gui/normals/side_watcher.hpp"

#include "widgets/theme/theme.hpp"

#include <QFileInfo>
#include <QStandardPaths>

namespace voxelscope {
namespace {

constexpr int kPollMs = 250;

/// The program and its scripts. Any other file that the command names may be one that it writes.
QStringList filesOfCommand(const std::string& side) {
  static const QStringList kScripts{"py", "sh", "m", "jl", "r", "js", "jar"};
  std::vector<std::string> words;
  if (!refusalOf([&] { words = programWords(side); }).empty()) return {};
  const QString program = toQt(words[0]);
  QStringList files{program.contains('/') ? program : QStandardPaths::findExecutable(program)};
  for (const std::string& word : words) {
    const QFileInfo file(toQt(word));
    if (file.isFile() && (file.isExecutable() || kScripts.contains(file.suffix().toLower())))
      files << file.filePath();
  }
  return files;
}

std::pair<qint64, QDateTime> stampOf(const QString& path) {
  const QFileInfo file(path);
  // A linker sets the permissions last, and that changes this time alone.
  return {file.size(), file.metadataChangeTime()};
}

}  // namespace

SideWatcher::SideWatcher(NormalsState& state) : m_state(state) {
  connect(&state, &NormalsState::requestChanged, this, &SideWatcher::followRequest);
  connect(&m_timer, &QTimer::timeout, this, &SideWatcher::look);
}

void SideWatcher::followRequest() {
  QStringList files;
  for (const NormalsSide& side : m_state.request().sides) {
    if (side.isProgram() && side.allowedSeconds) files << filesOfCommand(side.name);
    if (side.isFile() && !side.isProgram()) files << toQt(side.name);
  }
  m_answered.clear();
  for (const QString& file : files) m_answered[file] = stampOf(file);
  m_lastSeen = m_answered;
  if (files.isEmpty()) return m_timer.stop();
  m_timer.start(kPollMs);
}

void SideWatcher::look() {
  bool steady = true;
  bool changed = false;
  for (auto& [file, stamp] : m_lastSeen) {
    const auto now = stampOf(file);
    steady = std::exchange(stamp, now) == now && steady;
    changed = changed || (now.second.isValid() && now != m_answered[file]);
  }
  if (!steady || !changed || m_state.loading()) return;
  m_answered = m_lastSeen;
  m_state.run();
}

}  // namespace voxelscope
