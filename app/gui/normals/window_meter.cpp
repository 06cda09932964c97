#include "app/gui/normals/window_meter.hpp"

#include "app/gui/normals/normals_workspace.hpp"
#include "app/gui/shell/main_window.hpp"
#include "core/base/text.hpp"
#include "widgets/scene/graphics.hpp"
#include "widgets/scene/pane.hpp"

#include <QApplication>
#include <QEventLoop>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QSlider>

namespace voxelscope {
namespace {

class Meter : public QObject {
public:
  explicit Meter(MainWindow& window)
      : m_window(window),
        m_workspace(dynamic_cast<NormalsWorkspace&>(window.workspace())),
        m_voxels(*m_workspace.findChild<Pane*>("voxelPane")) {
    if (!graphics().unavailable.isEmpty()) throw Error(graphics().unavailable.toStdString());
    connect(&m_voxels, &Pane::presented, this, [this](const LayerPtr& layer) {
      ++m_frames;
      m_shown = layer;
    });
    m_heartbeat.setTimerType(Qt::PreciseTimer);
    connect(&m_heartbeat, &QTimer::timeout, this,
            [this] { m_longestStall = std::max(m_longestStall, std::exchange(m_sinceBeat, {}).ms()); });
    m_heartbeat.start(2);
  }

  /// By the system's steady clock, which the process that launched this one reads too.
  double firstResultAtMs() {
    waitFor([this] { return m_shown != nullptr; });
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
        .count();
  }

  /// Side B becomes the fastest backend too, so that the third pane is a comparison.
  double longestStallWhileOpening(const QStringList& inputs) {
    NormalsState& state = m_workspace.state();
    state.setSource(1, state.request().sides[0]);
    settle();
    m_longestStall = 0;
    m_window.open(inputs);
    settle();
    return m_longestStall;
  }

  QJsonArray sliderToPicture() {
    QSlider& slider = *m_workspace.findChild<QWidget*>("voxel")->findChild<QSlider*>();
    QJsonArray times;
    for (int move = 0; move < 10; ++move) {
      const NormalsSettings before = m_workspace.state().settings();
      const Stopwatch watch;
      slider.triggerAction(move % 2 == 0 ? QSlider::SliderSingleStepAdd : QSlider::SliderSingleStepSub);
      const auto voxel = static_cast<float>(m_workspace.state().settings().voxel);
      if (voxel == static_cast<float>(before.voxel)) throw Error("the slider did not move");
      waitFor([&] { return m_shown && m_shown->voxel == voxel; });
      times.append(watch.ms());
    }
    settle();
    return times;
  }

  QJsonArray orbitFrames() {
    return timeFrames(
        [this] { m_workspace.view().moveCamera([](OrbitCamera& camera) { camera.orbit(6, 0); }); });
  }

  /// The floor of any frame: the window is put on the screen again, and no 3D view is redrawn.
  QJsonArray bareFrames() {
    return timeFrames([this] { m_window.update(0, 0, 1, 1); });
  }

  double restToFullDetail() {
    const Stopwatch watch;
    settle();
    return watch.ms();
  }

  QString description() const {
    const NormalsState& state = m_workspace.state();
    return QString("%1, %2 on %3, %4 x %5 on %6")
        .arg(QString::fromStdString(formatCount(state.input().cloud->points.size(), "point")),
             QString::fromStdString(joined(settingPhrases(state.settings(), state.input().unit()), ", ")),
             QString::fromStdString(state.request().sides[0].name), QString::number(m_window.width()),
             QString::number(m_window.height()), graphics().renderer);
  }

private:
  QJsonArray timeFrames(const std::function<void()>& askForFrame) {
    constexpr int kUntimed = 3;
    QJsonArray times;
    for (int frame = 0; frame < kUntimed + 60; ++frame) {
      const Stopwatch watch;
      askForFrame();
      waitFor([this, before = m_frames] { return m_frames > before; });
      if (frame >= kUntimed) times.append(watch.ms());
    }
    return times;
  }

  void waitFor(const std::function<bool()>& done) {
    while (!done()) {
      if (!m_window.error().isEmpty()) throw Error(m_window.error().toStdString());
      if (!m_window.isVisible()) throw Error("the window was closed");
      for (const NormalsOutcome& side : m_workspace.state().report()->sides) {
        if (!side.refusal.empty()) throw Error(side.refusalSentence());
      }
      QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
  }

  void settle() {
    waitFor(
        [this] { return m_window.settled() && !m_workspace.view().moving() && m_shown == m_voxels.layer(); });
    if (!m_window.error().isEmpty()) throw Error(m_window.error().toStdString());
  }

  MainWindow& m_window;
  NormalsWorkspace& m_workspace;
  Pane& m_voxels;
  LayerPtr m_shown;
  int m_frames = 0;
  QTimer m_heartbeat;
  Stopwatch m_sinceBeat;
  double m_longestStall = 0;
};

}  // namespace

std::string measureWindow(MainWindow& window, const QStringList& inputs) {
  Meter meter(window);
  QJsonObject report{{"first_result_at_ms", meter.firstResultAtMs()}};
  QJsonObject times;
  if (!inputs.isEmpty()) {
    times["longest stall"] = QJsonArray{meter.longestStallWhileOpening(inputs)};
    times["slider to picture"] = meter.sliderToPicture();
    times["orbit frame"] = meter.orbitFrames();
    times["rest to full detail"] = QJsonArray{meter.restToFullDetail()};
    times["frame with no 3D drawing"] = meter.bareFrames();
  }
  report["description"] = meter.description();
  report["ms"] = times;
  return QJsonDocument(report).toJson().toStdString();
}

}  // namespace voxelscope
