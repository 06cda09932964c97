#pragma once

#include "app/gui/normals/normals_state.hpp"

#include <QFrame>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;

namespace voxelscope {

class ElidedLabel;
class SettingsEditor;

/// Facts about the input, and where each side's normals come from.
class SidesPanel : public QFrame {
  Q_OBJECT
public:
  explicit SidesPanel(NormalsState& state);

  /// Still finding out which backends can run.
  bool busy() const { return m_probing.busy(); }

signals:
  void rejected(const QString& reason);

private:
  void addSource(std::size_t side, const QString& tooltip);
  SettingsEditor* addSettings(std::size_t side);
  void takeSource(std::size_t side, int index);

  void showInput();
  void showRequest();
  void showSource(std::size_t side);

  NormalsState& m_state;
  QFormLayout* m_form;
  ElidedLabel* m_name;
  QLabel* m_facts;
  std::array<QComboBox*, 2> m_sources{};
  QCheckBox* m_ownSettings;
  QCheckBox* m_sameCentroids;
  QPushButton* m_againstPcl;
  SettingsEditor* m_settingsOfB = nullptr;
  /// Why each backend cannot run, once that is known.
  std::vector<std::string> m_unavailable;
  JobQueue m_probing;
};

}  // namespace voxelscope
