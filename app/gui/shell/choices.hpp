#pragma once

#include <QObject>
#include <functional>
#include <optional>

namespace voxelscope {

/// A template can have no signal of its own.
class ChoicesSignal : public QObject {
  Q_OBJECT
signals:
  void changed();
};

/// The choices that a workspace's panes and sidebar share.
template <class Choices>
class SharedChoices : public ChoicesSignal {
public:
  const Choices& choices() const { return m_choices; }

  void edit(const std::function<void(Choices&)>& change) {
    const Choices before = m_choices;
    change(m_choices);
    if (m_choices == before) return;
    const Choices outer = std::exchange(m_before, before);  // A listener may edit in its turn.
    emit changed();
    m_before = outer;
  }

  template <class T>
  void choose(T Choices::*choice, std::type_identity_t<T> value) {
    edit([&](Choices& choices) { choices.*choice = std::move(value); });
  }

  /// Sets it if it is unset, and otherwise unsets it.
  template <class T>
  void toggle(std::optional<T> Choices::*choice, T value) {
    choose(choice, m_choices.*choice ? std::nullopt : std::optional(value));
  }

  /// For a listener: whether any of these is not as it was.
  template <class... Choice>
  bool differs(Choice... choice) const {
    return ((m_before.*choice != m_choices.*choice) || ...);
  }

  /// Keeps a check box and a choice the same. Returns the box.
  template <class Check>
  Check* bind(Check* check, bool Choices::*choice) {
    check->setChecked(m_choices.*choice);
    connect(check, &Check::clicked, this, [this, choice](bool on) { choose(choice, on); });
    connect(this, &ChoicesSignal::changed, check,
            [this, choice, check] { check->setChecked(m_choices.*choice); });
    return check;
  }

private:
  Choices m_choices;
  Choices m_before;
};

}  // namespace voxelscope
