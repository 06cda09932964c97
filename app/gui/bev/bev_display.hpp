#pragma once

#include "core/display/bev/choices.hpp"

#include <QObject>

namespace voxelscope {

/// The choices that the BEV workspace's panes and sidebar share.
class BevDisplay : public QObject {
  Q_OBJECT
public:
  const BevChoices& choices() const { return m_choices; }

  void edit(const std::function<void(BevChoices&)>& change);

  template <class T>
  void choose(T BevChoices::*choice, std::type_identity_t<T> value) {
    edit([&](BevChoices& choices) { choices.*choice = std::move(value); });
  }

  /// Whether any of these is not as it was.
  template <class... Choice>
  bool differs(const BevChoices& before, Choice... choice) const {
    return ((before.*choice != m_choices.*choice) || ...);
  }

signals:
  void changed(const voxelscope::BevChoices& before);

private:
  BevChoices m_choices;
};

}  // namespace voxelscope
