#pragma once

#include "app/gui/shell/source_choice.hpp"
#include "core/report/common_text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/labels.hpp"
#include "widgets/controls/parameter_slider.hpp"
#include "widgets/theme/theme.hpp"

#include <QCheckBox>
#include <QLineEdit>
#include <set>

namespace voxelscope {

/// A form whose rows show a workspace's report and edit its request.
template <class State, class Report>
class RequestPanel : public QWidget {
protected:
  using Request = decltype(Report::request);
  using Applies = std::function<bool(const Report&)>;

  explicit RequestPanel(State& state) : m_state(state), m_form(makeForm(this, {12, 4, 10, 8})) {
    setProperty("role", "side");
    connect(&state, &State::requestChanged, this, &RequestPanel::showReport);
    connect(&state, &State::stateChanged, this, &RequestPanel::showReport);
  }

  static bool always(const Report&) { return true; }

  /// What is being typed is left alone.
  static void showText(QLineEdit& box, const std::string& text) {
    if (!box.isModified() && box.text() != toQt(text)) box.setText(toQt(text));
  }

  /// The row is on show where it applies, and `show` then brings it up to date.
  void addRow(const QString& label, QWidget* control, Applies applies,
              std::function<void(const Report&)> show) {
    if (label.isEmpty()) {
      m_form->addRow(control);
    } else {
      m_form->addRow(label, control);
    }
    m_form->setRowVisible(control, false);
    m_rows.emplace_back(
        [this, control, applies = std::move(applies), show = std::move(show)](const Report& report) {
          if (applies(report) == control->isHidden()) m_form->setRowVisible(control, applies(report));
          if (applies(report)) show(report);
        });
  }

  void addRule() {
    addRow({}, makeRule(), always, [](const Report&) {});
  }

  ParameterSlider* makeSlider(const Parameter& parameter, std::function<void(Request&, double)> change) {
    auto* slider = new ParameterSlider(parameter);
    connect(slider, &ParameterSlider::rejected, &m_state, &State::rejected);
    connect(slider, &ParameterSlider::edited, this, [this, change = std::move(change)](double value) {
      m_state.edit([&](Request& request) { change(request, value); });
    });
    return slider;
  }

  QLineEdit* makeBox(const QString& name, const QString& tooltip,
                     std::function<void(Request&, const std::string&)> change) {
    auto* box = new QLineEdit;
    box->setObjectName(name);
    box->setToolTip(tooltip);
    connect(box, &QLineEdit::editingFinished, this, [this, box, change = std::move(change)] {
      if (!box->isModified()) return;
      box->setModified(false);
      m_state.edit([&](Request& request) { change(request, box->text().trimmed().toStdString()); });
    });
    return box;
  }

  /// The part of a request that holds these settings.
  template <class Settings, class SomeRequest>
  static auto& settingsIn(SomeRequest& request) {
    if constexpr (std::is_same_v<Settings, Request>) {
      return request;
    } else {
      return request.settings;
    }
  }

  /// Adds the control for a parameter's kind, under its key unless it is given a name, and returns it.
  template <class Settings, class Value>
  auto* addParameter(const BoundParameter<Settings, Value>& parameter, const Applies& applies = always,
                     const QString& name = {}) {
    const auto get = [parameter](const Report& report) {
      return settingsIn<Settings>(report.request).*parameter.member;
    };
    const auto set = [parameter](Request& request, Value value) {
      settingsIn<Settings>(request).*parameter.member = std::move(value);
    };
    const Applies shown = [parameter, applies](const Report& report) {
      return applies(report) && parameter.appliesTo(settingsIn<Settings>(report.request));
    };
    const QString key = name.isEmpty() ? toQt(parameter.key) : name;
    const QString help = plainTooltip(toQt(parameter.help));
    hasOwnControl(parameter);
    if constexpr (std::is_same_v<Value, bool>) {
      QCheckBox* check = makeCheck(toQt(parameter.label), key, help);
      connect(check, &QCheckBox::clicked, this,
              [this, set](bool on) { m_state.edit([&](Request& request) { set(request, on); }); });
      addRow({}, check, shown, [check, get](const Report& report) { check->setChecked(get(report)); });
      return check;
    } else if constexpr (std::is_arithmetic_v<Value>) {
      ParameterSlider* slider = makeSlider(
          parameter, [set](Request& request, double value) { set(request, static_cast<Value>(value)); });
      slider->centreOn(static_cast<double>(Settings().*parameter.member));
      addRow({}, slider, shown,
             [slider, get](const Report& report) { slider->setValue(static_cast<double>(get(report))); });
      return slider;
    } else if constexpr (std::is_enum_v<Value>) {
      SourceChoice* list = makeList(parameter);
      connect(list, &SourceChoice::chosen, this, [this, set, parameter](int entry) {
        m_state.edit([&](Request& request) { set(request, parameter.choices[entry].value); });
      });
      addRow(
          toQt(parameter.label), list, shown, [list, get, choices = parameter.choices](const Report& report) {
            list->setSource(static_cast<int>(std::ranges::find(choices, get(report), &Choice<Value>::value) -
                                             choices.begin()));
          });
      return list;
    } else {
      QLineEdit* box = makeBox(key, plainTooltip(toQt(parameter.form) + ". " + toQt(parameter.help)),
                               [set, parameter](Request& request, const std::string& text) {
                                 set(request, parameter.fromText(text));
                               });
      addRow(toQt(parameter.label), box, shown, [box, parameter](const Report& report) {
        showText(*box, parameter.textIn(settingsIn<Settings>(report.request)));
      });
      return box;
    }
  }

  /// Says that the panel has made a control of its own for this parameter.
  void hasOwnControl(const Parameter& parameter) { m_placed.insert(parameter.key); }

  /// Adds a control for each parameter that has none yet, so that a new one needs no line here.
  template <class Table>
  void addOtherParameters(const Table& table, const Applies& applies = always) {
    forEachParameter(table, [&](const auto& parameter) {
      if (!m_placed.contains(parameter.key)) addParameter(parameter, applies);
    });
  }

  template <class Settings, class Value>
  static SourceChoice* makeList(const BoundParameter<Settings, Value>& parameter) {
    std::vector<SourceChoice::Entry> entries;
    for (const Choice<Value>& choice : parameter.choices)
      entries.push_back({toQt(choice.label), std::string(choice.help)});
    return new SourceChoice(toQt(parameter.key), toQt(parameter.help), entries);
  }

  /// The backends, greyed out where they cannot run, and then `extras`.
  SourceChoice* makeSideChoice(std::size_t side, const std::vector<SourceChoice::Entry>& extras) {
    const auto& backends = m_state.backends();
    std::vector<SourceChoice::Entry> entries;
    entries.reserve(backends.size() + extras.size());
    for (const auto& backend : backends) entries.push_back({toQt(backend.name), backend.description});
    entries.insert(entries.end(), extras.begin(), extras.end());
    auto* choice = new SourceChoice(
        toQt("backend" + sideLetter(side)),
        side == 0 ? "The result that is shown and saved" : "What A is compared with", entries);
    // The GPU can be lost at any time.
    const auto greyOut = [choice, &backends] {
      for (int i = 0; i < std::ssize(backends); ++i) {
        if (!backends[i].available()) choice->setUnavailable(i, backends[i].unavailable());
      }
    };
    greyOut();
    connect(&m_state, &State::stateChanged, choice, greyOut);
    return choice;
  }

  void showReport() {
    if (!m_state.report()) return;
    for (const auto& show : m_rows) show(*m_state.report());
  }

  State& m_state;

private:
  QFormLayout* m_form;
  std::set<std::string_view> m_placed;
  std::vector<std::function<void(const Report&)>> m_rows;
};

}  // namespace voxelscope
