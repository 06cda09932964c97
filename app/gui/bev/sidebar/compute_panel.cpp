#include "app/gui/bev/sidebar/compute_panel.hpp"

#include "app/gui/shell/source_choice.hpp"
#include "core/base/text.hpp"
#include "core/bev/parameters.hpp"
#include "core/bev/report/text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/parameter_slider.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QFileInfo>
#include <QLineEdit>

namespace voxelscope {
namespace {

constexpr Parameter kDepthCount{"depths",
                                "--depths",
                                "Depth samples",
                                "",
                                1,
                                kMostDepths,
                                "Samples along each ray, shared among the segments as they are now.",
                                Parameter::Steps::Whole};
constexpr Parameter kPlane{"plane",
                           "--heights",
                           "Plane z",
                           "m",
                           -1e6,
                           1e6,
                           "Each cell takes the pixel that sees the plane at this z, which is negative below "
                           "the LiDAR. It starts at the ground."};
const QString kMapFilter = "BEV maps (*.npy *.npz)";

BevMethod methodOf(const BevReport& report) {
  return report.request.settings.method;
}

bool hasInput(const BevReport& report) {
  return !report.input.empty();
}
bool usesCameras(const BevReport& report) {
  return report.computed() && methodOf(report) != BevMethod::Lidar;
}
bool lifts(const BevReport& report) {
  return report.computed() && report.request.settings.lifts();
}
bool looksUp(const BevReport& report) {
  return report.computed() && methodOf(report) == BevMethod::FastBev;
}

}  // namespace

ComputePanel::ComputePanel(BevState& state) : RequestPanel(state) {
  addInput();
  addMethod();
  addFeatures();
  addGrid();
  addDepths();
  addHeights();
  // These are in the Model tab.
  forEachParameter(std::tuple_cat(std::tuple(kConventionParameter), kMapLayoutParameters, kBevRuleParameters),
                   [this](const Parameter& parameter) { hasOwnControl(parameter); });
  addOtherParameters(kBevParameters, &BevReport::computed);
  addRule();
  addSide(0);
  addSide(1);
  addFusion();
}

void ComputePanel::addInput() {
  auto* name = new ElidedLabel(Qt::ElideMiddle, "title");
  addRow({}, name, always, [name](const BevReport& report) {
    name->setFullText(QFileInfo(toQt(report.input.rig->name)).fileName());
  });
  QLabel* facts = makeParagraph("facts", 1, "muted");
  addRow({}, facts, always, [facts](const BevReport& report) {
    facts->setText(toQt(hasInput(report) ? rigText(*report.input.rig)
                                         : "A finished map. Its file has no scale, so set the range that it "
                                           "spans or, if it is not square, its cell size."));
  });
  addRule();
}

void ComputePanel::addMethod() {
  hasOwnControl(kBevMethodParameter);
  SourceChoice* choice = makeList(kBevMethodParameter);
  connect(choice, &SourceChoice::chosen, this, [this](int method) {
    m_state.edit([&](BevRequest& request) {
      request = withMethod(request, *m_state.report()->input.rig, static_cast<BevMethod>(method));
    });
  });
  addRow("Method", choice, &BevReport::computed, [choice](const BevReport& report) {
    const Rig& rig = *report.input.rig;
    for (int method = 0; method < choice->count(); ++method) {
      const bool lidar = static_cast<BevMethod>(method) == BevMethod::Lidar;
      choice->setUnavailable(method,
                             lidar ? rig.sweepFailure : (rig.cameras.empty() ? "there are no cameras" : ""));
    }
    choice->setSource(static_cast<int>(methodOf(report)));
  });
}

void ComputePanel::addFeatures() {
  enum Source { kColour, kFilterBank, kFile, kBackbone };
  auto* choice = new SourceChoice(
      "features", "What each pixel carries into the map",
      {{"Colour", "Red, green and blue."},
       {"Filter bank", "Colour and fixed OpenCV filters, 64 channels."},
       {"A .npy file…", "Your own [cameras, C, h, w], spanning the images or the Model tab's crop.",
        "Features (*.npy *.npz)"},
       {"An ONNX backbone…", "Your own network from [1, 3, rows, columns] to [1, C, h, w].",
        "Networks (*.onnx)"}});
  connect(choice, &SourceChoice::chosen, this, [this](int source, const std::string& path) {
    m_state.edit([&](BevRequest& request) {
      FrameSources& sources = request.sources;
      sources = {.features = source == kFile ? path : "",
                 .backbone = source == kBackbone ? path : "",
                 .weights = sources.weights,
                 .colourAlone = source == kColour,
                 .head = sources.head,
                 .headInput = sources.headInput,
                 .headOutputs = sources.headOutputs,
                 .provider = sources.provider};
    });
  });
  addRow("Features", choice, usesCameras, [choice](const BevReport& report) {
    const FrameSources& sources = report.request.sources;
    choice->setSource(sources.colourAlone ? kColour : kFilterBank, sources.features + sources.backbone);
  });

  QLineEdit* output =
      makeBox("backboneOutput", "Which output holds the features, if the backbone has several",
              [](BevRequest& request, const std::string& text) { request.sources.output = trimmed(text); });
  output->setPlaceholderText("the only one");
  addRow(
      "Output", output,
      [](const BevReport& report) { return usesCameras(report) && !report.request.sources.backbone.empty(); },
      [output](const BevReport& report) { showText(*output, report.request.sources.output); });

  QLineEdit* size = makeBox(
      "size",
      "Rows x columns of the built-in features, or of a backbone's input. Leave it empty for the default",
      [](BevRequest& request, const std::string& text) {
        request.sources.size = text.empty() ? std::nullopt : std::optional(parsePixelSize(text));
      });
  addRow(
      "Size", size,
      [](const BevReport& report) { return usesCameras(report) && report.request.sources.features.empty(); },
      [size](const BevReport& report) {
        const auto& given = report.request.sources.size;
        showText(*size, given ? pixelSizeText(*given) : "");
        size->setPlaceholderText(toQt(
            pixelSizeText(defaultSize(*report.frame.job.rig, methodOf(report), report.request.sources))));
      });

  auto* weights = new SourceChoice(
      "weights", "How much of a pixel goes to each depth",
      {{"From the LiDAR", "A pixel's nearest return shares a weight of 1 between the two samples around it."},
       {"A .npy file…", "Your own float32 [cameras, depths, h, w].", "Depth weights (*.npy *.npz)"}});
  connect(weights, &SourceChoice::chosen, this, [this](int, const std::string& path) {
    m_state.edit([&](BevRequest& request) {
      std::tie(request.sources.weights, request.sources.depthOutput) = std::pair(path, "");
    });
  });
  addRow(
      "Weights", weights,
      [](const BevReport& report) { return lifts(report) && methodOf(report) == BevMethod::LiftSum; },
      [weights](const BevReport& report) {
        const FrameSources& sources = report.request.sources;
        weights->setSource(0, sources.depthOutput.empty() ? sources.weights : sources.backbone);
      });
}

void ComputePanel::addGrid() {
  for (const BevParameter<>& parameter : kBevGridParameters) {
    const auto member = parameter.member;
    const bool isHeight = parameter.min < 0;
    ParameterSlider* slider = addParameter(parameter, [isHeight, member](const BevReport& report) {
      if (member == &BevSettings::range) return report.request.settings.extent.empty();
      return !isHeight || (report.computed() && !(looksUp(report) && report.request.fuseWith != kFuseLidar));
    });
    connect(&m_state, &BevState::inputChanged, slider, [this, slider, member, isHeight](bool isNextFrame) {
      if (isNextFrame) return;
      const BevSettings& settings = m_state.report()->request.settings;
      const double reach = std::max({10.0, -settings.zMin, settings.zMax});
      const bool usual = !m_state.report()->input.rig->cameras.empty();
      if (isHeight) return slider->spanEvenly(-reach, reach, reach / 100);
      slider->centreOn((usual ? BevSettings() : settings).*member);
    });
  }
}

void ComputePanel::addDepths() {
  ParameterSlider* count = makeSlider(kDepthCount, [](BevRequest& request, double samples) {
    request.settings.depths = withSampleCount(request.settings.depths, static_cast<std::size_t>(samples));
  });
  count->spanEvenly(1, 250, 1);
  addRow({}, count, lifts, [count](const BevReport& report) {
    count->setValue(static_cast<double>(report.request.settings.depthSamples().size()));
  });
  addParameter(kDepthsParameter, lifts, "segments");
}

void ComputePanel::addHeights() {
  ParameterSlider* plane = makeSlider(kPlane, [](BevRequest& request, double z) {
    BevSettings& settings = request.settings;
    // Raising the ground's own plane must not tilt it.
    settings.alongGround = settings.alongGround || settings.heights.empty();
    settings.heights = {z};
  });
  plane->spanEvenly(-4, 1, 0.02);
  addRow(
      {}, plane,
      [](const BevReport& report) {
        const std::size_t levels = report.request.settings.heights.size();
        // With no height to show, the box of levels is the way to give one.
        return looksUp(report) && (levels == 1 || (levels == 0 && report.inputRefusal.empty()));
      },
      [plane](const BevReport& report) {
        // The frame has the ground's height once it has run.
        if (const std::vector<double>& heights = report.frame.job.settings.heights; !heights.empty())
          plane->setValue(std::round(heights[0] * 1000) / 1000);
      });
  hasOwnControl(kHeightsParameter);
  QLineEdit* levels =
      makeBox("levels", "The z of several planes, with commas between. Their maps are stacked as channels",
              [](BevRequest& request, const std::string& text) {
                request.settings.heights = parseNumbers(text);
                request.settings.alongGround = false;
              });
  levels->setPlaceholderText("the ground");
  addRow("Levels", levels, looksUp, [levels](const BevReport& report) {
    showText(*levels, numbersText(report.request.settings.heights));
  });
  // The ground's own plane is always tilted.
  addParameter(kAlongGroundParameter, [](const BevReport& report) {
    return looksUp(report) && !report.request.settings.heights.empty();
  });
}

void ComputePanel::addSide(std::size_t side) {
  const BevBackends& backends = m_state.backends();
  std::vector<SourceChoice::Entry> entries;
  entries.push_back(
      {"A finished map…",
       "Your own network's, with the Model tab's extent and axes. Run reads it again if it has changed.",
       kMapFilter});
  if (side == 1) entries.push_back({"None", "Compare with nothing."});
  SourceChoice* choice = makeSideChoice(side, entries);
  connect(choice, &SourceChoice::chosen, this, [this, side, &backends](int entry, const std::string& path) {
    m_state.edit([&](BevRequest& request) {
      request.sides.at(side) = entry < std::ssize(backends) ? backends[entry].name : path;
    });
  });
  addRow(
      toQt("Side " + sideLetter(side)), choice, always, [choice, side, &backends](const BevReport& report) {
        const std::string& name = report.request.sides.at(side);
        for (int i = 0; i < std::ssize(backends); ++i) {
          const std::string lacks = backends[i].has(methodOf(report)) ? "" : "it does not have this method";
          choice->setUnavailable(i, !hasInput(report)
                                        ? "it needs a rig or a point cloud"
                                        : (backends[i].available() ? lacks : backends[i].unavailable()));
        }
        choice->setSource(choice->findText(name.empty() ? "None" : toQt(name)), isMapFile(name) ? name : "");
      });
}

void ComputePanel::addFusion() {
  enum Source { kNothing, kLidar };
  auto* choice =
      new SourceChoice("fuse", "Stack another map's channels after side A's",
                       {{"Nothing", "Side A's map alone."},
                        {"The LiDAR's pillars", "The four channels of the lidar method, on this grid."},
                        {"A finished map…", "A [C, y, x] with the same grid.", kMapFilter}});
  connect(choice, &SourceChoice::chosen, this, [this](int source, const std::string& path) {
    m_state.edit([&](BevRequest& request) { request.fuseWith = source == kLidar ? kFuseLidar : path; });
  });
  addRow("Fuse with", choice, always, [choice](const BevReport& report) {
    const std::string& other = report.request.fuseWith;
    choice->setUnavailable(kLidar, report.input.rig->sweepFailure);
    choice->setSource(other.empty() ? kNothing : kLidar, isMapFile(other) ? other : "");
  });
}

}  // namespace voxelscope
