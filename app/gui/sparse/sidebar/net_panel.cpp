#include "app/gui/shell/request_panel.hpp"
#include "app/gui/shell/source_choice.hpp"
#include "app/gui/sparse/sidebar/sidebar_panels.hpp"
#include "core/base/text.hpp"
#include "widgets/controls/table_list.hpp"

#include <QBoxLayout>
#include <QMenu>
#include <QPushButton>
#include <numeric>

namespace voxelscope {
namespace {

/// In the order of LayerType.
const std::vector<SourceChoice::Entry> kTypes{
    {"Submanifold", "A convolution that keeps its input's sites."},
    {"Sparse conv", "A convolution that activates every site whose window covers an input."},
    {"Max pool", "The same sites as a sparse convolution, and the maximum of 0 and its inputs."},
    {"ReLU", "Sets negative features to 0."}};

constexpr std::size_t kAdded = kMostLayers;

/// The two convolutions take the same weights, so those and their kernel carry over.
NetLayer withType(NetLayer layer, LayerType type) {
  if (type == layer.type) return layer;
  const KernelWindow usual = usualLayer(type).window;
  if (!hasWeights(type) || !hasWeights(layer.type)) return usualLayer(type, layer.outChannels);
  layer.window = {layer.window.kernel, usual.stride, usual.padding, layer.window.dilation};
  layer.type = type;
  return layer;
}

class NetPanel : public RequestPanel<SparseState, SparseReport> {
public:
  NetPanel(SparseState& state, SparseDisplay& display) : RequestPanel(state), m_display(display) {
    addPresets();
    addList();
    addButtons();
    addRule();
    addType();
    addSize("Kernel", &KernelWindow::kernel, "Taps along each axis",
            [](LayerType type) { return type != LayerType::Relu; });
    addSize("Stride", &KernelWindow::stride, "Input cells from one output to the next", changesSites);
    addSize("Padding", &KernelWindow::padding, "Empty cells around the input", changesSites);
    addSize("Dilation", &KernelWindow::dilation, "Input cells from one tap to the next",
            [](LayerType type) { return type != LayerType::Relu; });
    addChannels();
    addFile("Weights", &NetLayer::weights, {"Seeded", "Random, and the same on every run."},
            "[Cout, kz, ky, kx, Cin], as in spconv 2.");
    addFile("Bias", &NetLayer::bias, {"None", "No bias."}, "[Cout].");
    connect(&display, &SparseDisplay::changed, this, [this] { showReport(); });
  }

private:
  std::size_t indexIn(const SparseRequest& request) const {
    return std::min(m_display.choices().layer, request.net.layers.size() - 1);
  }
  NetLayer& layerOf(SparseRequest& request) const { return request.net.layers[indexIn(request)]; }
  const NetLayer& layerOf(const SparseReport& report) const {
    return report.request.net.layers[indexIn(report.request)];
  }

  Applies forType(bool (*holds)(LayerType)) const {
    return [this, holds](const SparseReport& report) { return holds(layerOf(report).type); };
  }

  void addPresets() {
    std::vector<SourceChoice::Entry> entries;
    for (const NetPreset& preset : netPresets())
      entries.push_back(
          {toQt(preset.title), formatCount(preset.net.layers.size(), "layer") + " with seeded weights."});
    entries.push_back({"A net file…", "Layers as JSON, with their weights beside it.", "Nets (*.json)"});
    auto* choice = new SourceChoice("preset", "A net to start from", entries);
    choice->setPlaceholderText("Your own");
    connect(choice, &SourceChoice::chosen, this, [this](int entry, const std::string& path) {
      path.empty()
          ? m_state.edit([entry](SparseRequest& request) { request.net = netPresets().at(entry).net; })
          : m_state.open({path});
    });
    addRow({}, choice, always, [choice](const SparseReport& report) {
      const auto preset = std::ranges::find(netPresets(), report.request.net, &NetPreset::net);
      choice->setSource(preset == netPresets().end() ? -1 : static_cast<int>(preset - netPresets().begin()));
    });
  }

  void addList() {
    auto* list = new TableList("layerList");
    list->setFixedHeight(270);
    list->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    list->setToolTip("The layer on show, and the one that is edited below");
    connect(list, &QTreeWidget::currentItemChanged, this, [this, list] {
      if (list->row() >= 0) m_display.choose(&SparseChoices::layer, list->row());
    });
    addRow({}, list, always, [this, list](const SparseReport& report) {
      Table table{{"layers"}};
      for (const NetLayer& layer : report.request.net.layers)
        table.push_back({std::to_string(table.size()) + "   " + layerText(layer)});
      list->setTable(table);
      list->setHeaderHidden(true);
      list->setRow(static_cast<int>(indexIn(report.request)));
    });
  }

  /// `change` rearranges the layers' numbers, with kAdded for a new one, and returns the place to choose.
  void editList(const std::function<std::size_t(std::vector<std::size_t>&, std::size_t)>& change,
                LayerType added = {}) {
    std::size_t next = m_display.choices().layer;
    m_state.edit([&](SparseRequest& request) {
      const std::vector<NetLayer> before = request.net.layers;
      std::vector<std::size_t> order(before.size());
      std::iota(order.begin(), order.end(), 0);
      next = change(order, indexIn(request));
      request.net.layers.clear();
      for (const std::size_t index : order)
        request.net.layers.push_back(index == kAdded ? usualLayer(added) : before[index]);
      // A saved output stays with its layer, and goes with it.
      const auto saved = std::ranges::find(order, request.saved.layer.value_or(before.size() - 1));
      request.saved.layer = saved - order.begin();
      if (saved == order.end() && request.sides[1] == kFileSide) request.sides[1].clear();
    });
    m_display.choose(&SparseChoices::layer, std::min(next, m_state.report()->layers() - 1));
  }

  void addButtons() {
    QPushButton* add = makeButton("Add", "addLayer", "Put a layer after the chosen one");
    add->setMenu(new QMenu(add));
    for (std::size_t type = 0; type < kTypes.size(); ++type) {
      add->menu()->addAction(kTypes[type].text, this, [this, type] {
        const auto insert = [](std::vector<std::size_t>& layers, std::size_t at) {
          layers.insert(layers.begin() + static_cast<std::ptrdiff_t>(at) + 1, kAdded);
          return at + 1;
        };
        editList(insert, static_cast<LayerType>(type));
      });
    }
    QPushButton* remove = makeButton("Remove", "removeLayer", "Take the chosen layer out");
    connect(remove, &QPushButton::clicked, this, [this] {
      editList([](std::vector<std::size_t>& layers, std::size_t at) {
        layers.erase(layers.begin() + static_cast<std::ptrdiff_t>(at));
        return at;
      });
    });
    const std::array moves{makeButton("↑", "layerUp", "Move the chosen layer earlier"),
                           makeButton("↓", "layerDown", "Move the chosen layer later")};
    auto* buttons = new QWidget;
    auto* row = new QHBoxLayout(buttons);
    row->setContentsMargins({});
    row->setSpacing(4);
    buttons->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    for (QPushButton* button : {add, remove, moves[0], moves[1]}) {
      button->setFixedWidth(button->text().size() > 1 ? 70 : 30);
      row->addWidget(button);
    }
    for (QPushButton* move : moves) {
      connect(move, &QPushButton::clicked, this, [this, up = move == moves[0]] {
        editList([up](std::vector<std::size_t>& layers, std::size_t at) {
          const std::size_t to = up ? at - 1 : at + 1;
          std::swap(layers.at(at), layers.at(to));
          return to;
        });
      });
    }
    addRow({}, buttons, always, [this, remove, moves](const SparseReport& report) {
      remove->setEnabled(report.layers() > 1);
      moves[0]->setEnabled(indexIn(report.request) > 0);
      moves[1]->setEnabled(indexIn(report.request) + 1 < report.layers());
    });
  }

  void addType() {
    auto* choice = new SourceChoice("layerType", "What the chosen layer does", kTypes);
    connect(choice, &SourceChoice::chosen, this, [this](int entry) {
      m_state.edit([&](SparseRequest& request) {
        layerOf(request) = withType(layerOf(request), static_cast<LayerType>(entry));
      });
    });
    addRow("Type", choice, always, [this, choice](const SparseReport& report) {
      choice->setSource(static_cast<int>(layerOf(report).type));
    });
  }

  void addSize(const QString& label, Vec3i KernelWindow::*size, const QString& help,
               bool (*applies)(LayerType)) {
    QLineEdit* box = makeBox(label.toLower(), help + ": one number, or three as Z,Y,X",
                             [this, label, size](SparseRequest& request, const std::string& text) {
                               layerOf(request).window.*size =
                                   parseZyx(text, "the " + label.toLower().toStdString());
                             });
    addRow(label, box, forType(applies), [this, box, size](const SparseReport& report) {
      showText(*box, shortZyxText(layerOf(report).window.*size));
    });
  }

  void addChannels() {
    QLineEdit* box =
        makeBox("channels", "Of its output. Leave it empty for as many as its weights or its input have",
                [this](SparseRequest& request, const std::string& text) {
                  const std::uint64_t count = parseCount(text).value_or(0);
                  if (!text.empty() && (count < 1 || count > kMostChannels))
                    throw UsageError("a layer has from 1 to " + formatCount(kMostChannels, "channel"));
                  layerOf(request).outChannels = static_cast<int>(count);
                });
    addRow("Channels", box, forType(hasWeights), [this, box](const SparseReport& report) {
      const NetLayer& layer = layerOf(report);
      showText(*box, layer.outChannels > 0 ? std::to_string(layer.outChannels) : "");
      box->setPlaceholderText(layer.weights.empty() ? "as its input" : "as its weights");
    });
  }

  void addFile(const QString& label, std::string NetLayer::*file, const SourceChoice::Entry& otherwise,
               const std::string& shape) {
    auto* choice = new SourceChoice(label.toLower(), label + " of the chosen layer",
                                    {otherwise, {"A .npy file…", "Your own " + shape, "Tensors (*.npy)"}});
    connect(choice, &SourceChoice::chosen, this, [this, file](int, const std::string& path) {
      m_state.edit([&](SparseRequest& request) {
        layerOf(request).*file = path;
        if (file == &NetLayer::weights && !path.empty()) layerOf(request).outChannels = 0;
      });
    });
    addRow(label, choice, forType(hasWeights),
           [this, choice, file](const SparseReport& report) { choice->setSource(0, layerOf(report).*file); });
  }

  SparseDisplay& m_display;
};

}  // namespace

QWidget* makeNetPanel(SparseState& state, SparseDisplay& display) {
  return new NetPanel(state, display);
}

}  // namespace voxelscope
