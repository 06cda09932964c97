#pragma once

#include "app/gui/normals/normals_state.hpp"
#include "core/normals/display/picking.hpp"
#include "core/normals/inspect/inspection.hpp"

namespace voxelscope {

class ViewState;

/// The one selected voxel. It stays at its place in the cloud when the results change.
class Selection : public QObject {
  Q_OBJECT
public:
  Selection(const NormalsState& state, ViewState& view);

  /// A click on nothing clears it.
  void pick(ScreenPoint at, Viewport viewport);
  void selectNear(Vec3d position);
  /// Down the list of the largest angles, or with no side B of the largest estimates, or with -1 back up, and
  /// flies there.
  void stepWorst(int by);
  void flyThere();
  void clear();
  /// Later selections are measured from this place.
  void measureFrom(std::optional<Vec3d> place);
  const std::optional<Vec3d>& measuringFrom() const { return m_measuringFrom; }

  /// Null if nothing is selected.
  const Inspection* inspection() const { return m_inspection.get(); }
  /// 1 for the worst; 0 if it was not reached by stepping.
  std::size_t rank() const { return m_rank; }
  const JobQueue& jobs() const { return m_jobs; }

signals:
  void changed();

private:
  void select(std::function<std::optional<std::uint32_t>(const NormalsReport&)> find, bool flies);
  void show(std::shared_ptr<const Inspection> inspection);
  void follow();

  const NormalsState& m_state;
  ViewState& m_view;
  std::shared_ptr<const Inspection> m_inspection;
  std::size_t m_rank = 0;
  /// Where the user chose. Following centroids instead would let it drift as the voxel size changes.
  std::optional<Vec3d> m_anchor;
  std::optional<Vec3d> m_measuringFrom;
  /// What the selection was last looked up in.
  NormalsResultPtr m_result;
  std::shared_ptr<const Comparison> m_comparison;
  bool m_diagnosed = false;
  JobQueue m_jobs;
};

/// How many voxels Selection::stepWorst() can reach.
std::size_t rankable(const NormalsReport& report);

/// The state must have an input.
PickRequest pickRequest(const NormalsState& state, const ViewState& view, ScreenPoint at, Viewport viewport);

}  // namespace voxelscope
