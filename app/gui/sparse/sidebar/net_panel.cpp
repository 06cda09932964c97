#include "app/gui/shell/request_panel.hpp"
#include "app/gui/shell/source_choice.hpp"
#include "app/gui/sparse/sidebar/sidebar_panels.hpp"
#include "core/base/text.hpp"
#include "core/sparse/net_file.hpp"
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
    {"ReLU", "Sets negative features to 0."},
    {"Batch norm", "Scales and shifts each channel, by its running statistics."},
    {"Add", "Adds another layer's output, on the same sites."},
    {"Concatenate", "Puts another layer's channels after its input's."},
    {"Inverse conv", "Runs a strided layer's rule book backwards, onto that layer's input sites."},
    {"Linear", "Multiplies each site's features by a matrix."},
    {"Reduce", "Sums neighbouring channels into fewer."}};

constexpr std::size_t kAdded = kMostLayers;

/// One that will run at this place, where that can be told from the net alone.
NetLayer layerFor(LayerType type, const SparseNet& net, std::size_t place, int channels = 0) {
  NetLayer layer = usualLayer(type, type == LayerType::Reduce ? 1 : channels);
  if (joinsTwo(type)) layer.other = place == 0 ? std::string(kNetInput) : net.labelOf(place - 1);
  for (std::size_t i = 0; type == LayerType::Inverse && i < place; ++i) {
    if (changesSites(net.layers[i].type)) layer.other = net.labelOf(i);
  }
  return layer;
}

/// The two convolutions take the same weights, so those and their kernel carry over.
NetLayer withType(const SparseNet& net, std::size_t index, LayerType type) {
  NetLayer layer = net.layers[index];
  if (type == layer.type) return layer;
  NetLayer fresh = layerFor(type, net, index, layer.outChannels);
  std::tie(fresh.name, fresh.from) = std::pair(layer.name, layer.from);
  if (!(hasWeights(type) && hasKernel(type) && hasWeights(layer.type) && hasKernel(layer.type))) return fresh;
  layer.window = {layer.window.kernel, fresh.window.stride, fresh.window.padding, layer.window.dilation};
  layer.type = type;
  return layer;
}

/// Keeps each layer reading the ones that it did. `now` gives the new place of one of `before`'s layers.
void followRenaming(SparseNet& net, const SparseNet& before,
                    const std::function<std::size_t(std::size_t old)>& now) {
  for (NetLayer& layer : net.layers) {
    for (std::string* source : {&layer.from, &layer.other}) {
      std::size_t old = 0;
      while (old < before.layers.size() && before.labelOf(old) != *source) ++old;
      if (old == before.layers.size()) continue;
      if (now(old) >= net.layers.size())
        throw UsageError(layerName(old, before.layers[old]) + " is read by another layer");
      *source = net.labelOf(now(old));
    }
  }
}

class NetPanel : public RequestPanel<SparseState, SparseReport> {
public:
  NetPanel(SparseState& state, SparseDisplay& display) : RequestPanel(state), m_display(display) {
    addPresets();
    addCheckpoint();
    addList();
    addButtons();
    addRule();
    addType();
    addName("Name", &NetLayer::name, "By which other layers, a checkpoint and side B's files know it",
            "its number", [](LayerType) { return true; });
    addName("Reads", &NetLayer::from, "The name of the layer that it reads, or input", "the one before",
            [](LayerType) { return true; });
    addName("With", &NetLayer::other, "The name of its second input", "", joinsTwo);
    addName("Undoes", &NetLayer::other, "The name of a strided layer", "",
            [](LayerType type) { return type == LayerType::Inverse; });
    addSize("Kernel", &KernelWindow::kernel, "Taps along each axis", hasKernel);
    addSize("Stride", &KernelWindow::stride, "Input cells from one output to the next", changesSites);
    addSize("Padding", &KernelWindow::padding, "Empty cells around the input", changesSites);
    addSize("Dilation", &KernelWindow::dilation, "Input cells from one tap to the next", hasKernel);
    addChannels();
    addFile("Weights", &NetLayer::weights, {"Seeded", "Random, and the same on every run."},
            "weights, in the layout above.");
    addFile("Bias", &NetLayer::bias, {"None", "No bias."}, "[Cout].");
    for (const auto& [label, file, usual] : {std::tuple("Gamma", &NetLayer::gamma, "Ones"),
                                             {"Beta", &NetLayer::beta, "Zeros"},
                                             {"Mean", &NetLayer::mean, "Zeros"},
                                             {"Variance", &NetLayer::variance, "Ones"}})
      addFile(label, file, {usual, "It changes nothing."}, "[C].");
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
      const NetPreset* preset = presetOf(report.request.net);
      choice->setSource(preset == nullptr ? -1 : static_cast<int>(preset - netPresets().data()));
    });
  }

  void addCheckpoint() {
    auto* file = new SourceChoice("checkpoint", "Trained weights for all layers, by their names",
                                  {{"None", "Each layer's own files, or seeded weights."},
                                   {"A checkpoint…", "A .pth file is read by your PyTorch, and never run.",
                                    "Checkpoints (*.safetensors *.npz *.pth *.pt *.ckpt)"}});
    connect(file, &SourceChoice::chosen, this, [this](int, const std::string& path) {
      m_state.edit([&](SparseRequest& request) {
        std::tie(request.net.checkpoint, request.net.prefix) = std::pair(path, std::nullopt);
      });
    });
    addRow("Trained", file, always,
           [file](const SparseReport& report) { file->setSource(0, report.request.net.checkpoint); });
    QLineEdit* prefix = makeBox("prefix", "What the checkpoint's keys have before the layers' names",
                                [](SparseRequest& request, const std::string& text) {
                                  request.net.prefix = text.empty() ? std::nullopt : std::optional(text);
                                });
    addRow(
        "Prefix", prefix, [](const SparseReport& report) { return !report.request.net.checkpoint.empty(); },
        [prefix](const SparseReport& report) {
          showText(*prefix, report.request.net.prefix.value_or(""));
          prefix->setPlaceholderText(report.checkpoint ? toQt(report.checkpoint->prefix) : "");
        });
    SourceChoice* layout = makeList(BoundParameter<SparseNet, WeightLayout>{
        {.key = "layout", .flag = {}, .label = {}, .help = "How the convolutions' weights are stored"},
        &SparseNet::layout,
        nullptr,
        kWeightLayouts});
    connect(layout, &SourceChoice::chosen, this, [this](int entry) {
      m_state.edit([entry](SparseRequest& request) { request.net.layout = kWeightLayouts.at(entry).value; });
    });
    addRow(
        "Layout", layout, [](const SparseReport& report) { return !report.request.net.files().empty(); },
        [layout](const SparseReport& report) {
          layout->setSource(static_cast<int>(report.request.net.layout));
        });
  }

  void addName(const QString& label, std::string NetLayer::*member, const QString& help, const QString& usual,
               bool (*applies)(LayerType)) {
    QLineEdit* box =
        makeBox("layer" + label, help, [this, member](SparseRequest& request, const std::string& text) {
          const SparseNet before = request.net;
          layerOf(request).*member = text;
          followRenaming(request.net, before, std::identity());
        });
    box->setPlaceholderText(usual);
    addRow(label, box, forType(applies),
           [this, box, member](const SparseReport& report) { showText(*box, layerOf(report).*member); });
  }

  void addList() {
    auto* list = new TableList("layerList");
    list->setFixedHeight(220);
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
      const SparseNet before = request.net;
      std::vector<std::size_t> order(before.layers.size());
      std::iota(order.begin(), order.end(), 0);
      next = change(order, indexIn(request));
      request.net.layers.clear();
      for (const std::size_t index : order)
        request.net.layers.push_back(index == kAdded ? layerFor(added, before, request.net.layers.size())
                                                     : before.layers[index]);
      followRenaming(request.net, before, [&](std::size_t old) {
        return static_cast<std::size_t>(std::ranges::find(order, old) - order.begin());
      });
      if (request.saved.hasManyLayers()) return;
      // A saved output stays with its layer, and goes with it.
      const auto saved = std::ranges::find(order, request.saved.layer.value_or(before.layers.size() - 1));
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
        layerOf(request) = withType(request.net, indexIn(request), static_cast<LayerType>(entry));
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
    addRow("Channels", box, forType(setsChannels), [this, box](const SparseReport& report) {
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
    addRow(
        label, choice,
        [this, file](const SparseReport& report) {
          // A checkpoint fills them, unless the net's file says otherwise.
          return std::ranges::count(filesOf(layerOf(report).type), file, &LayerFile::path) > 0 &&
                 (report.request.net.checkpoint.empty() || !(layerOf(report).*file).empty());
        },
        [this, choice, file](const SparseReport& report) { choice->setSource(0, layerOf(report).*file); });
  }

  SparseDisplay& m_display;
};

}  // namespace

QWidget* makeNetPanel(SparseState& state, SparseDisplay& display) {
  return new NetPanel(state, display);
}

}  // namespace voxelscope
