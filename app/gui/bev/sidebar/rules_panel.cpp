#include "app/gui/bev/sidebar/rules_panel.hpp"

#include "core/base/text.hpp"
#include "core/bev/parameters.hpp"

namespace voxelscope {
namespace {

bool hasBackbone(const BevReport& report) {
  return report.computed() && report.request.settings.method != BevMethod::Lidar &&
         !report.request.sources.backbone.empty();
}

bool hasHead(const BevReport& report) {
  return !report.request.sources.head.empty();
}

}  // namespace

RulesPanel::RulesPanel(BevState& state, BevDisplay& display) : RequestPanel(state) {
  addConvention();
  addOtherParameters(kMapLayoutParameters);
  addOtherParameters(kBevRuleParameters, &BevReport::computed);
  for (const auto& [name, usual] : {std::pair("grid", "the range"), {"resize", "1"}, {"crop", "none"}})
    findChild<QLineEdit*>(name)->setPlaceholderText(usual);
  addRule();
  addName("Images in", "backboneInput", "Which of the backbone's inputs takes the images", "the only one",
          &FrameSources::input, hasBackbone);
  addName("Depth out", "backboneWeights", "For lift-sum, the backbone's output that holds the depth weights",
          "none", &FrameSources::depthOutput, hasBackbone);
  addHead(display);
  SourceChoice* provider = makeList(kProviderParameter);
  connect(provider, &SourceChoice::chosen, this, [this](int entry) {
    m_state.edit([entry](BevRequest& request) { request.sources.provider = kProviders.at(entry).value; });
  });
  addRow(
      "Run on", provider, [](const BevReport& report) { return hasBackbone(report) || hasHead(report); },
      [provider](const BevReport& report) {
        provider->setSource(static_cast<int>(report.request.sources.provider));
      });
}

void RulesPanel::addConvention() {
  SourceChoice* choice = makeList(kConventionParameter);
  connect(choice, &SourceChoice::chosen, this, [this](int entry) {
    m_state.edit([&](BevRequest& request) {
      request = withConvention(request, *m_state.report()->input.rig, kConventions.at(entry).value);
    });
  });
  addRow(
      "Rules", choice,
      [](const BevReport& report) { return report.input.empty() || !report.input.rig->cameras.empty(); },
      [choice](const BevReport& report) {
        choice->setSource(static_cast<int>(report.request.settings.convention));
      });
}

void RulesPanel::addName(const QString& label, const char* name, const QString& tooltip, const QString& usual,
                         std::string FrameSources::*member, const Applies& applies) {
  QLineEdit* box = makeBox(name, tooltip, [member](BevRequest& request, const std::string& text) {
    request.sources.*member = text;
  });
  box->setPlaceholderText(usual);
  addRow(label, box, applies,
         [box, member](const BevReport& report) { showText(*box, report.request.sources.*member); });
}

void RulesPanel::addHead(BevDisplay& display) {
  auto* head = new SourceChoice(
      "head", "A network that takes side A's map",
      {{"None", "Stop at the map."},
       {"An ONNX head…", "Your own network, from [1, C, rows, columns].", "Networks (*.onnx)"}});
  connect(head, &SourceChoice::chosen, this, [this](int, const std::string& path) {
    m_state.edit([&](BevRequest& request) {
      std::tie(request.sources.head, request.sources.headInput, request.sources.headOutputs) =
          std::tuple(path, "", "");
    });
  });
  addRow("Head", head, always,
         [head](const BevReport& report) { head->setSource(0, report.request.sources.head); });
  addName("Map in", "headInput", "Which of the head's inputs takes the map", "the only one",
          &FrameSources::headInput, hasHead);
  addName("Outputs", "headOutputs", "The outputs to compute, with commas between", "all",
          &FrameSources::headOutputs, hasHead);

  QComboBox* plane = makeChoice("headPlane", "The head's output that is drawn over the map");
  connect(plane, &QComboBox::activated, &display, [&display](int entry) {
    display.edit([entry](BevChoices& choices) {
      std::tie(choices.headOnMap, choices.headPlane) = std::pair(entry > 0, std::max(entry - 1, 0));
    });
  });
  addRow("Drawn", plane, hasHead, [plane, &display](const BevReport& report) {
    if (!report.head) return;
    plane->clear();
    plane->addItem("Nothing");
    for (const HeadPlane& each : planesOf(*report.head)) plane->addItem(toQt(printable(each.name)));
    const BevChoices& choices = display.choices();
    plane->setCurrentIndex(
        choices.headOnMap ? static_cast<int>(std::min<std::size_t>(choices.headPlane + 1, plane->count() - 1))
                          : 0);
  });
}

}  // namespace voxelscope
