#pragma once

#include "core/io/import_preview.hpp"

#include <QObject>
#include <functional>

class QFormLayout;
class QLineEdit;

namespace voxelscope {

/// What the import dialog is about.
struct ImportSource {
  /// A file or a recording. For a folder, its first file.
  std::string path;
  /// The folder or the recording; empty for a single file.
  std::string frames = {};
  FrameKind kind = FrameKind::Clouds;
};

/// Of the first of these that has anything to choose.
std::optional<ImportSource> importSourceOf(const std::vector<std::string>& names, FrameKind kind);

/// The dialog's rows for a topic, a depth image's camera, a mesh's points and a drive's poses: those that
/// suit.
class SourceRows : public QObject {
  Q_OBJECT
public:
  SourceRows(QFormLayout& form, const ImportSource& source, const ImportChoices& given,
             const ImportPreview& preview, QWidget* dialog);

  /// Throws Error for something that is mistyped.
  void applyTo(ImportChoices& choices) const;

signals:
  void changed();

private:
  void addParts(const ImportPreview& preview);
  void addCamera(const ImportChoices& given, const std::string& beside);
  void addSurface(const ImportChoices& given);
  void addFrames(const ImportChoices& given, FrameKind kind);
  /// With a title, it has a button that asks for a file.
  QLineEdit* addText(const QString& label, const QString& name, const QString& text, const QString& hint,
                     const QString& title = {});

  QFormLayout& m_form;
  QWidget* m_dialog;
  std::vector<std::function<void(ImportChoices&)>> m_readers;
};

}  // namespace voxelscope
