#include "app/gui/import/import_memory.hpp"

#include "core/io/cloud_format.hpp"
#include "core/io/drive/drive.hpp"
#include "widgets/theme/theme.hpp"

#include <QCryptographicHash>
#include <QDateTime>
#include <QFileInfo>
#include <QSettings>

namespace voxelscope {
namespace {

QFileInfo fileOf(const std::vector<std::string>& names) {
  const auto cloud = std::ranges::find_if(
      names, [](const std::string& name) { return hasFrames(name) || isCloudFile(name); });
  return QFileInfo(names.empty() ? QString() : toQt(cloud != names.end() ? *cloud : names[0]));
}

QString keyOf(const QFileInfo& file, FrameKind kind) {
  return (kind == FrameKind::Clouds ? "imports/" : "pictureImports/") +
         QCryptographicHash::hash(file.canonicalFilePath().toUtf8(), QCryptographicHash::Sha1).toHex();
}

QString versionOf(const QFileInfo& file) {
  return file.isDir() ? "folder"
                      : QString("%1 %2").arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch());
}

}  // namespace

ImportChoices rememberedImport(const std::vector<std::string>& names, FrameKind kind) {
  const QFileInfo file = fileOf(names);
  QSettings saved;
  saved.beginGroup(keyOf(file, kind));
  if (!file.exists() || saved.value("version") != versionOf(file)) return {};
  ImportChoices choices{{},
                        static_cast<char>(saved.value("separator").toInt()),
                        static_cast<char>(saved.value("decimal").toInt()),
                        saved.value("skip").toULongLong(),
                        saved.value("type").toString().toStdString(),
                        saved.value("fromDegrees").toBool(),
                        saved.value("unit").toString().toStdString(),
                        saved.value("topic").toByteArray().toStdString(),
                        saved.value("intrinsics").toString().toStdString(),
                        saved.value("depthScale").toDouble(),
                        saved.value("surfacePoints").toULongLong()};
  choices.poses = saved.value("poses").toString().toStdString();
  choices.accumulate = saved.value("accumulate").toBool();
  std::ignore =
      refusalOf([&] { choices.frames = parseFrameRange(saved.value("frames").toString().toStdString()); });
  for (const QString& name : saved.value("columns").toStringList())
    choices.columns.push_back(name.toStdString());
  return choices;
}

void rememberImport(const std::vector<std::string>& names, const ImportChoices& choices, FrameKind kind) {
  const QFileInfo file = fileOf(names);
  QSettings saved;
  saved.beginGroup(keyOf(file, kind));
  QStringList columns;
  for (const std::string& name : choices.columns) columns << toQt(name);
  saved.setValue("version", versionOf(file));
  saved.setValue("columns", columns);
  saved.setValue("separator", static_cast<int>(choices.separator));
  saved.setValue("decimal", static_cast<int>(choices.decimal));
  saved.setValue("skip", static_cast<qulonglong>(choices.skip));
  saved.setValue("type", toQt(choices.type));
  saved.setValue("fromDegrees", choices.fromDegrees);
  saved.setValue("unit", toQt(choices.unit));
  saved.setValue("topic", QByteArray::fromStdString(choices.topic));
  saved.setValue("intrinsics", QString::fromStdString(choices.intrinsics));
  saved.setValue("depthScale", choices.depthScale);
  saved.setValue("surfacePoints", static_cast<qulonglong>(choices.surfacePoints));
  saved.setValue("poses", QString::fromStdString(choices.poses));
  saved.setValue("accumulate", choices.accumulate);
  saved.setValue("frames", toQt(frameRangeText(choices.frames)));
}

}  // namespace voxelscope
