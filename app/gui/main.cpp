#include "app/gui/learn/step_player.hpp"
#include "app/gui/normals/normals_workspace.hpp"
#include "app/gui/normals/window_meter.hpp"
#include "app/gui/shell/export_menu.hpp"
#include "app/gui/shell/help_menu.hpp"
#include "app/gui/shell/main_window.hpp"
#include "app/gui/shell/workspace_list.hpp"
#include "core/base/leftovers.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/guarded_mapping.hpp"
#include "core/normals/pcl/pcl_worker.hpp"
#include "kernels/gpu.hpp"
#include "kernels/lab_backends.hpp"
#include "widgets/scene/graphics.hpp"

#include <QApplication>
#include <QCommandLineParser>
#include <QRegularExpression>
#include <QSettings>
#include <csignal>
#include <iostream>
#include <thread>

namespace voxelscope {
namespace {

constexpr const char* kUsage =
    "Usage: voxelscope [FILE...] [options]\n\n"
    "  FILE...               point clouds to merge, a folder, a recording, a study, sample:NAME,\n"
    "                        a rig (.json), a KITTI calibration (.txt), a BEV map (.npy),\n"
    "                        a sparse net (.json), indices and features (.npy), an image,\n"
    "                        a kernel (.cu), or an exercise's folder\n"
    "  --workspace NAME      normals, bev, sparse, image or lab; by default the one FILE needs\n"
    "  --against SIDE        side B of Normals: a backend, a result file, a mesh or run:COMMAND\n"
    "  --setup LESSON#STEP   in place of FILE, set the window up as a step of a lesson does\n"
    "  --screenshot OUT.png  wait for the results, save the window as a picture and exit\n"
    "  --measure OUT.json    time the launch, and with clouds their loading, a slider and an orbit; "
    "then exit\n"
    "  --size WIDTHxHEIGHT   the window's size\n"
    "  --gpu N               the card to use, from 0 as nvidia-smi lists them\n"
    "  --gpu-memory MB       the most for buffers on the GPU; normals then go in tiles if they must\n"
    "  --graphics            print the versions of Qt, VTK and OpenGL, and exit\n"
    "  --version\n";

struct Arguments {
  QStringList inputs;
  QString screenshot;
  QSize size;
  std::size_t workspace = 0;
  QString measure = {};
  bool describesGraphics = false;
  /// The lesson of --setup, with that step alone.
  std::optional<Lesson> setup = {};
  std::optional<NormalsSide> against = {};
};

Lesson stepNamed(const std::string& name) {
  const std::size_t mark = name.rfind('#');
  if (mark == std::string::npos)
    throw UsageError("--setup takes a lesson and a step's title, as in mine.md#Edges");
  Lesson lesson = readLesson(name.substr(0, mark));
  const std::string title = name.substr(mark + 1);
  std::erase_if(lesson.steps, [&](const LessonStep& step) { return step.title != title; });
  if (lesson.steps.empty()) throw Error(lesson.path + ": it has no step called " + inQuotes(title));
  return lesson;
}

void applyGpuOptions(const QCommandLineParser& parser) {
  if (parser.isSet("gpu")) {
    bool whole = false;
    const int number = parser.value("gpu").toInt(&whole);
    if (!whole || number < 0) throw UsageError("--gpu takes a card's number, from 0");
    chooseGpu(number);
  }
  if (parser.isSet("gpu-memory")) {
    const int megabytes = parser.value("gpu-memory").toInt();
    if (megabytes < 1) throw UsageError("--gpu-memory takes a whole number of megabytes, as in 2000");
    limitGpuMemory(std::size_t{1'000'000} * megabytes);
  }
}

/// Before there is a QApplication, so that help and mistakes need no display. Nothing if there is no more to
/// do.
std::optional<Arguments> parseArguments(const QStringList& words) {
  QCommandLineParser parser;
  for (const char* name :
       {"workspace", "screenshot", "measure", "size", "gpu", "gpu-memory", "setup", "against"})
    parser.addOption(QCommandLineOption(name, QString(), "value"));
  parser.addOption(QCommandLineOption(QStringList{"h", "help"}));
  for (const char* name : {"graphics", "version"}) parser.addOption(QCommandLineOption(name));
  if (!parser.parse(words)) throw UsageError(parser.errorText().toStdString());
  if (parser.isSet("help")) {
    std::cout << kUsage;
    return std::nullopt;
  }
  if (parser.isSet("version")) {
    std::cout << "Voxelscope " << voxelscopeVersion() << '\n';
    return std::nullopt;
  }

  applyGpuOptions(parser);
  Arguments arguments{parser.positionalArguments(), parser.value("screenshot"), {}};
  arguments.describesGraphics = parser.isSet("graphics");
  std::vector<std::string> names;
  for (const QString& input : arguments.inputs) names.push_back(input.toStdString());
  if (parser.isSet("workspace"))
    arguments.workspace = workspaceIndex(parser.value("workspace").toStdString());
  arguments.workspace = workspaceFor(names, arguments.workspace);
  if (parser.isSet("screenshot") && arguments.screenshot.isEmpty())
    throw UsageError("--screenshot needs a file name");
  arguments.measure = parser.value("measure");
  if (parser.isSet("measure") &&
      (arguments.measure.isEmpty() || arguments.workspace != 0 || parser.isSet("screenshot")))
    throw UsageError("--measure needs a file name, is for the Normals workspace, and takes no --screenshot");
  if (parser.isSet("setup")) {
    if (!names.empty() || parser.isSet("workspace") || parser.isSet("measure"))
      throw UsageError("--setup takes no FILE, --workspace or --measure");
    arguments.setup = stepNamed(parser.value("setup").toStdString());
  }
  if (parser.isSet("against")) {
    if (arguments.workspace != 0 || arguments.setup || parser.isSet("measure"))
      throw UsageError("--against is for the Normals workspace, and takes no --setup or --measure");
    arguments.against = parseSide(parser.value("against").toStdString(), normalsBackends());
  }
  if (parser.isSet("size")) {
    const auto match = QRegularExpression("^(\\d{3,4})x(\\d{3,4})$").match(parser.value("size"));
    if (!match.hasMatch()) throw UsageError("--size takes a width and a height, as in 1366x768");
    arguments.size = {match.captured(1).toInt(), match.captured(2).toInt()};
  }
  return arguments;
}

void setUp(MainWindow& window, const Lesson& lesson) {
  StepPlayer player(std::bind_front(&MainWindow::workspaceCalled, &window), gpuInfo().usable());
  player.play(lesson.path, lesson.steps.front());
  while (player.playing() && window.isVisible()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  if (!player.failure().isEmpty()) throw Error(player.failure().toStdString());
}

void saveScreenshot(MainWindow& window, const QString& path) {
  while (!window.settled()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
  if (!window.error().isEmpty()) throw Error(window.error().toStdString());
  QApplication::processEvents();  // The last results still have to be laid out.
  saveImage(window.grab().toImage(), path.toStdString());
}

/// Closing cancels all work, but a kernel or a large allocation cannot be interrupted. By now no file is
/// being saved, and worker processes die with this one.
void leaveWithin(std::chrono::seconds patience, int status) {
  QSettings().sync();
  std::thread([patience, status] {
    std::this_thread::sleep_for(patience);
    clearLeftovers();
    std::_Exit(status);
  }).detach();
}

bool hasDisplay() {
  return !std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                              qEnvironmentVariableIsEmpty);
}

int describeGraphics(int argc, char** argv) {
  prepareGraphics();
  std::optional<QApplication> application;
  if (hasDisplay()) application.emplace(argc, argv);
  std::cout << factsText(graphicsFacts());
  return 0;
}

int run(int argc, char** argv) {
  const auto arguments = parseArguments(QStringList(argv, argv + argc));
  if (!arguments) return 0;
  if (arguments->describesGraphics) return describeGraphics(argc, argv);
  if (!hasDisplay()) {
    throw Error(
        "there is no display. Use voxelscope-cli, or save a picture with: xvfb-run voxelscope --screenshot "
        "OUT.png");
  }

  const bool measures = !arguments->measure.isEmpty();
  prepareGraphics();
  if (measures) drawWithoutWaitingForTheScreen();
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("voxelscope");
  QApplication::setApplicationName("voxelscope");
  MainWindow window(arguments->workspace);
  // A picture or a measurement should not depend on how the window was last left.
  if (!measures && arguments->screenshot.isEmpty()) window.rememberLayout();
  if (arguments->size.isValid()) window.resize(arguments->size);
  if (const auto& side = arguments->against)
    dynamic_cast<NormalsWorkspace&>(window.workspace()).compareNextWith(*side);
  if (!arguments->setup) window.open(measures ? QStringList() : arguments->inputs);
  window.show();
  if (arguments->setup) setUp(window, *arguments->setup);
  if (measures) {
    saveText(arguments->measure.toStdString(), measureWindow(window, arguments->inputs));
    return 0;
  }
  if (arguments->screenshot.isEmpty()) {
    const int status = window.isVisible() ? QApplication::exec() : 0;
    leaveWithin(std::chrono::seconds(1), status);
    return status;
  }
  saveScreenshot(window, arguments->screenshot);
  return 0;
}

}  // namespace
}  // namespace voxelscope

int main(int argc, char** argv) {
  voxelscope::enablePclWorkers(argc, argv);
  voxelscope::enableLabWorkers(argc, argv);
  std::signal(SIGXFSZ, SIG_IGN);  // A quota then fails the write, which says so.
  voxelscope::clearLeftoversOnSignals();
  voxelscope::enableFileMapping();
  try {
    return voxelscope::run(argc, argv);
  } catch (const std::exception& failure) {
    std::cerr << "voxelscope: " << voxelscope::printable(voxelscope::explain(failure)) << '\n';
    return dynamic_cast<const voxelscope::UsageError*>(&failure) != nullptr ? 2 : 1;
  }
}
