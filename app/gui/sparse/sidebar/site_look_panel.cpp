#include "app/gui/sparse/sidebar/sidebar_panels.hpp"
#include "widgets/controls/forms.hpp"
#include "widgets/scene/view_controls.hpp"

#include <QCheckBox>
#include <QSpinBox>

namespace voxelscope {
namespace {

QSpinBox* makeNumber(const QString& name, const QString& tooltip) {
  auto* box = new QSpinBox;
  box->setObjectName(name);
  box->setToolTip(tooltip);
  box->setKeyboardTracking(false);
  return box;
}

}  // namespace

QWidget* makeSiteLookPanel(const SparseState& state, SparseDisplay& display, ViewState& view) {
  auto* panel = new QWidget;
  panel->setProperty("role", "side");
  QFormLayout* form = makeForm(panel, {12, 6, 10, 8});
  QSpinBox* channel =
      makeNumber("channel", "Colour the cubes by this channel. A layer with fewer shows its last");
  QSpinBox* frame = makeNumber("frame", "The frame of the batch that is on show, from 0");
  form->addRow("Channel", channel);
  form->addRow("Frame", frame);
  form->addRow(display.bind(
      makeCheck(
          "Mark new sites", "marksNew",
          "<p>Sites whose own block of input cells is empty, which only the kernel's reach made active.</p>"),
      &SparseChoices::marksNew));
  form->addRow(display.bind(makeCheck("The raw cloud, faint", "rawCloud", "Draw the points under the cubes"),
                            &SparseChoices::rawCloud));
  addViewControls(*form, view);

  QObject::connect(channel, &QSpinBox::valueChanged, &display, [&display](int index) {
    display.edit([index](SparseChoices& choices) {
      std::tie(choices.colouring, choices.channel) = std::pair(SiteColouring::Channel, index);
    });
  });
  QObject::connect(frame, &QSpinBox::valueChanged, &display,
                   [&display](int index) { display.choose(&SparseChoices::frame, index); });
  const auto show = [&state, &display, channel, frame] {
    if (!state.report() || !state.report()->facts) return;
    const SparseJob& job = state.report()->job;
    const QSignalBlocker quietChannel(channel);
    const QSignalBlocker quietFrame(frame);
    const std::size_t most = std::max(job.input->channels(),
                                      std::ranges::max(job.steps, {}, &SparseStep::outChannels).outChannels);
    channel->setMaximum(static_cast<int>(most) - 1);
    channel->setValue(static_cast<int>(display.choices().channel));
    frame->setMaximum(job.input->space.batches - 1);
    frame->setEnabled(frame->maximum() > 0);
    frame->setValue(display.choices().frame);
  };
  QObject::connect(&state, &SparseState::stateChanged, panel, show);
  QObject::connect(&display, &SparseDisplay::changed, panel, show);
  return panel;
}

}  // namespace voxelscope
