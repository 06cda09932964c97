#pragma once

#include "app/gui/shell/source_choice.hpp"
#include "core/report/common_text.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/controls/parameter_slider.hpp"
#include "widgets/theme/theme.hpp"

#include <QLineEdit>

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
    label.isEmpty() ? m_form->addRow(control) : m_form->addRow(label, control);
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
    for (int i = 0; i < std::ssize(backends); ++i) choice->setUnavailable(i, backends[i].unavailable);
    return choice;
  }

  void showReport() {
    if (!m_state.report()) return;
    for (const auto& show : m_rows) show(*m_state.report());
  }

  State& m_state;

private:
  QFormLayout* m_form;
  std::vector<std::function<void(const Report&)>> m_rows;
};

}  // namespace voxelscope
