#include "app/gui/shell/layout_memory.hpp"

#include "app/gui/shell/workspace.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/theme/theme.hpp"

#include <QSettings>
#include <QSplitter>

namespace voxelscope {
namespace {

constexpr int kWhole = 10'000;
constexpr int kLargestPoint = 10;
constexpr std::array kSwitches{std::pair("eye_dome", &ViewOptions::eyeDome),
                               std::pair("axes", &ViewOptions::axes),
                               std::pair("scale_bar", &ViewOptions::scaleBar)};

void rememberDivider(QSplitter& splitter, const QString& setting) {
  if (const int share = QSettings().value(setting).toInt(); share > 0 && share < kWhole)
    placeDivider(splitter, {share, kWhole - share});
  QObject::connect(&splitter, &QSplitter::splitterMoved, &splitter, [&splitter, setting] {
    const QList<int> sizes = splitter.sizes();
    QSettings().setValue(setting, kWhole * sizes[0] / std::max(1, sizes[0] + sizes[1]));
  });
}

void rememberOptions(ViewState& view, const QString& group) {
  const QSettings saved;
  ViewOptions options = view.options();
  options.pointSize =
      std::clamp(saved.value(group + "point_size", options.pointSize).toInt(), 1, kLargestPoint);
  for (const auto& [name, member] : kSwitches)
    options.*member = saved.value(group + name, options.*member).toBool();
  view.setOptions(options);
  QObject::connect(&view, &ViewState::optionEdited, &view, [&view, group] {
    QSettings settings;
    settings.setValue(group + "point_size", view.options().pointSize);
    for (const auto& [name, member] : kSwitches) settings.setValue(group + name, view.options().*member);
  });
}

}  // namespace

void rememberLayoutOf(Workspace& workspace, std::string_view key) {
  const QString group = "layout/" + toQt(std::string(key)) + "/";
  int number = 0;
  for (QSplitter* splitter : workspace.findChildren<QSplitter*>()) {
    if (splitter->count() == 2) rememberDivider(*splitter, group + QString("divider_%1").arg(++number));
  }
  rememberOptions(workspace.view(), group);
}

void resetLayoutOf(Workspace& workspace, const ViewOptions& usual) {
  for (QSplitter* splitter : workspace.findChildren<QSplitter*>()) resetSplitter(*splitter);
  workspace.view().setOptions(usual);
}

void forgetLayouts() {
  QSettings().remove("layout");
}

}  // namespace voxelscope
