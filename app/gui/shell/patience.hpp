#pragma once

#include <QTimer>
#include <string>

namespace voxelscope {

/// Leaves a picture that is out of date clear for a moment, so that a slider does not make it flicker.
class Patience : public QTimer {
public:
  /// Whether a wait for a new picture has only just begun. timeout() says when to ask again.
  bool covers(bool waiting) {
    constexpr int kMs = 400;
    setSingleShot(true);
    if (waiting && !m_waiting) start(kMs);
    m_waiting = waiting;
    return waiting && isActive();
  }

private:
  bool m_waiting = false;
};

/// For a pane that lacks the picture which `awaited` is to give.
inline QString waitingMessage(bool showsEarlier, bool answering, const std::string& awaited) {
  return QString::fromStdString((showsEarlier ? "Out of date. " : "") +
                                (answering ? "Waiting for " + awaited + "…" : "Press Run to compute."));
}

/// For a panel of A against B that has nothing to show, in a workspace with a RequestState.
template <class State>
QString noComparisonMessage(const State& state) {
  return state.report() && state.answering() && state.report()->has(1)
             ? "Waiting for both sides…"
             : "No comparison. Side B is chosen under Compute.";
}

}  // namespace voxelscope
