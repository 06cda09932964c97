#include "app/gui/shell/file_dialogs.hpp"
#include "app/gui/shell/request_panel.hpp"
#include "app/gui/shell/source_choice.hpp"
#include "app/gui/sparse/sidebar/sidebar_panels.hpp"
#include "core/base/text.hpp"
#include "core/sparse/parameters.hpp"
#include "core/sparse/report/text.hpp"
#include "widgets/controls/labels.hpp"

#include <QPushButton>

namespace voxelscope {
namespace {

constexpr std::array kVoxelParameters{
    Parameter{"voxel_x", "--voxel", "Voxel x", "m", 1e-6, 1e6,
              "A voxel's size along x. If Voxel y is equal, it changes too."},
    Parameter{"voxel_y", "--voxel", "Voxel y", "m", 1e-6, 1e6, "A voxel's size along y."},
    Parameter{"voxel_z", "--voxel", "Voxel z", "m", 1e-6, 1e6, "A voxel's size along z."}};

bool hasClouds(const SparseReport& report) {
  return !report.input->given();
}

bool hasBackendB(const SparseReport& report) {
  return report.sides[1].side.isBackend();
}

class GridPanel : public RequestPanel<SparseState, SparseReport> {
public:
  GridPanel(SparseState& state, SparseDisplay& display) : RequestPanel(state), m_display(display) {
    addInput();
    addRule();
    for (int axis = 0; axis < 3; ++axis) addVoxel(axis);
    for (int axis = 0; axis < 3; ++axis) addRange(axis);
    addExtent();
    for (const auto& cap : kVoxelCapParameters) addCount(cap, toQt(cap.key), "all", hasClouds);
    addParameter(kFieldsParameter, hasClouds)->setPlaceholderText("x,y,z,intensity");
    addRule();
    addSide(0);
    addSide(1);
    addSavedLayer();
    addNumber(kToleranceParameter, [](const SparseReport& report) { return report.has(1); });
    addParameter(kPlantParameter, hasBackendB);
    addCount(kPlantLayerParameter, "plant_layer", "the middle one", hasBackendB);
    addCount(kSiteBudgetParameter, "budget", "none", always);
    addRule();
    addBackward();
    addOtherParameters(kSparseParameters);
  }

private:
  void addInput() {
    auto* name = new ElidedLabel(Qt::ElideMiddle, "title");
    addRow({}, name, always,
           [name](const SparseReport& report) { name->setFullText(toQt(report.input->name())); });
    QLabel* facts = makeParagraph("facts", 3, "muted");
    addRow({}, facts, always, [this, facts](const SparseReport& report) {
      if (!report.voxels.tensor && m_state.answering()) return;
      facts->setText(toQt((hasClouds(report) ? inputText(*report.input) : "From indices and features") +
                          (report.voxels.tensor ? "\n" + voxelsText(report) : ""))
                         .replace("; ", "\n") +
                     (effectiveRangeText(report).empty() ? "" : "\n" + toQt(effectiveRangeText(report))));
    });
  }

  void addVoxel(int axis) {
    ParameterSlider* slider =
        makeSlider(kVoxelParameters.at(axis), [axis](SparseRequest& request, double size) {
          Vec3d& voxel = request.grid.voxel;
          if (axis == 0 && voxel.y == voxel.x) voxel.y = size;
          voxel[axis] = size;
        });
    connect(&m_state, &SparseState::inputChanged, slider, [this, slider, axis](bool isNextFrame) {
      if (!isNextFrame) slider->centreOn(m_state.report()->request.grid.voxel[axis]);
    });
    addRow({}, slider, always, [slider, axis](const SparseReport& report) {
      slider->setLengthUnit(report.input->unit());
      slider->setValue(report.request.grid.voxel[axis]);
    });
  }

  void addRange(int axis) {
    const QString letter = QChar("xyz"[axis]);
    QLineEdit* box = makeBox(
        "range_" + letter, "From and to, in the voxel's unit. Points outside are counted and left out",
        [axis](SparseRequest& request, const std::string& text) {
          const std::vector<std::string_view> words = split(text, ',');
          const auto low = parseNumber(trimmed(words.front()));
          const auto high = parseNumber(trimmed(words.back()));
          if (words.size() != 2 || !low || !high)
            throw UsageError("a range is two numbers with a comma between, and not " + inQuotes(text));
          std::tie(request.grid.range.min[axis], request.grid.range.max[axis]) = std::pair(*low, *high);
        });
    addRow("Range " + letter, box, hasClouds, [box, axis](const SparseReport& report) {
      const Box<double>& range = report.request.grid.range;
      showText(*box, formatNumber(range.min[axis], 12) + ", " + formatNumber(range.max[axis], 12));
    });
  }

  void addExtent() {
    QPushButton* fit = makeButton("Fit the range to the points", "fitRange",
                                  "Whole voxels around every point but far outliers");
    connect(fit, &QPushButton::clicked, this, [this] {
      m_state.edit([this](SparseRequest& request) {
        request.grid.range = suggestRange(m_state.report()->input->frames, request.grid.voxel);
      });
    });
    addRow({}, fit, hasClouds, [](const SparseReport&) {});
    QLineEdit* shape =
        makeBox("shape", "Z,Y,X of the grid that the indices lie in. It starts as the least that holds them",
                [](SparseRequest& request, const std::string& text) { request.shape = parseShape(text); });
    addRow("Shape", shape, std::not_fn(hasClouds),
           [shape](const SparseReport& report) { showText(*shape, zyxText(report.request.shape, ",")); });
  }

  void askForSaved() {
    askForFiles(window(), "Choose the chosen layer's indices and features, or its dense output",
                "Tensors (*.npy)", [this](const QStringList& picked) {
                  std::vector<std::string> paths;
                  for (const QString& path : picked) paths.push_back(path.toStdString());
                  m_state.edit([&](SparseRequest& request) {
                    request.saved = sortSavedOutput(paths);
                    request.saved.layer = m_display.choices().layer;
                    request.sides[1] = kFileSide;
                  });
                });
  }

  void takeLayers(const QString& path) {
    m_state.edit([&](SparseRequest& request) {
      std::tie(request.saved, request.sides[1]) = std::pair(SavedOutput{path.toStdString()}, kFileSide);
    });
  }

  void addSide(std::size_t side) {
    const SparseBackends& backends = m_state.backends();
    const int count = static_cast<int>(backends.size());
    std::vector<SourceChoice::Entry> entries;
    if (side == 1)
      entries.insert(
          entries.end(),
          {{"None", "Compare with nothing."},
           {"A saved output…",
            "The chosen layer's output from your own framework: indices and "
            "features as two .npy files, or one dense [B, C, z, y, x]."},
           {"Every layer's output…", "An archive with NAME.features and NAME.indices for each layer.",
            "Archives (*.npz *.safetensors *.pth)"},
           {"A folder of outputs…", "The same as .npy files, or an archive for each frame of a drive."}});
    SourceChoice* choice = makeSideChoice(side, entries);
    connect(choice, &SourceChoice::chosen, this,
            [this, side, count, &backends](int entry, const std::string& path) {
              if (entry <= count)
                return m_state.edit([&](SparseRequest& request) {
                  request.sides.at(side) = entry < count ? backends[entry].name : "";
                });
              if (!path.empty()) return takeLayers(toQt(path));
              showReport();
              if (entry == count + 1) return askForSaved();
              askForFolder(window(), "Choose the folder of outputs",
                           [this](const QString& folder) { takeLayers(folder); });
            });
    addRow(toQt("Side " + sideLetter(side)), choice, always, [choice, side](const SparseReport& report) {
      const SparseOutcome& outcome = report.sides[side];
      choice->setSource(choice->findText(outcome.side.name.empty() ? "None" : toQt(outcome.side.name)),
                        outcome.side.isFile() ? report.request.saved.features : "");
    });
  }

  void addSavedLayer() {
    QLineEdit* box = makeBox("savedLayer", "The layer whose output the file holds",
                             [](SparseRequest& request, const std::string& text) {
                               const std::uint64_t layer = parseCount(text).value_or(0);
                               if (layer < 1 || layer > request.net.layers.size())
                                 throw UsageError("the net has no layer " + inQuotes(text));
                               request.saved.layer = layer - 1;
                             });
    addRow(
        "Of layer", box,
        [](const SparseReport& report) {
          return report.sides[1].side.isFile() && !report.request.saved.hasManyLayers();
        },
        [box](const SparseReport& report) {
          showText(*box, std::to_string(report.request.saved.layer.value_or(report.layers() - 1) + 1));
        });
  }

  /// With 0 its box is empty.
  void addCount(const SparseParameter<std::size_t>& parameter, const QString& name, const QString& ofZero,
                const Applies& applies) {
    hasOwnControl(parameter);
    QLineEdit* box =
        makeBox(name, toQt(parameter.help), [parameter](SparseRequest& request, std::string text) {
          std::erase(text, ',');
          const auto count = text.empty() ? std::optional<std::uint64_t>(0) : parseCount(text);
          if (!count)
            throw UsageError(std::string(parameter.label) + " takes a whole number, and not " +
                             inQuotes(text));
          parameter.validate(static_cast<double>(*count));
          request.*parameter.member = *count;
        });
    box->setPlaceholderText(ofZero);
    addRow(
        toQt(parameter.label), box,
        [=](const SparseReport& report) { return applies(report) && parameter.appliesTo(report.request); },
        [box, member = parameter.member](const SparseReport& report) {
          showText(*box, report.request.*member > 0 ? formatCount(report.request.*member) : "");
        });
  }

  void addNumber(const SparseParameter<>& parameter, const Applies& applies) {
    hasOwnControl(parameter);
    QLineEdit* box =
        makeBox(toQt(parameter.key), toQt(parameter.help),
                [parameter](SparseRequest& request, const std::string& text) {
                  parameter.validate(request.*parameter.member = parseNumber(text).value_or(NAN));
                });
    addRow(
        toQt(parameter.label) + (parameter.unit.empty() ? "" : ", " + toQt(parameter.unit)), box, applies,
        [box, parameter](const SparseReport& report) { showText(*box, parameter.textIn(report.request)); });
  }

  void addBackward() {
    const auto& [backward, gradient, lossScale, card] = kBackwardParameters;
    const Applies wanted = [](const SparseReport& report) { return report.request.backward; };
    addParameter(backward);
    hasOwnControl(gradient);
    auto* choice = new SourceChoice("gradient", toQt(gradient.help),
                                    {{"All ones", "The gradient of the output's sum."},
                                     {"A .npy file…", "Your own [sites, C].", "Tensors (*.npy)"}});
    connect(choice, &SourceChoice::chosen, this, [this](int, const std::string& path) {
      m_state.edit([&](SparseRequest& request) { request.gradient = path; });
    });
    addRow("Gradient", choice, wanted,
           [choice](const SparseReport& report) { choice->setSource(0, report.request.gradient); });
    addNumber(lossScale, wanted);
    addNumber(card, wanted);
  }

  SparseDisplay& m_display;
};

}  // namespace

QWidget* makeGridPanel(SparseState& state, SparseDisplay& display) {
  return new GridPanel(state, display);
}

}  // namespace voxelscope
