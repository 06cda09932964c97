#include "app/gui/normals/selection.hpp"

#include "core/normals/display/annotate.hpp"
#include "core/normals/inspect/uncertainty.hpp"
#include "widgets/scene/view_state.hpp"

namespace voxelscope {

PickRequest pickRequest(const NormalsState& state, const ViewState& view, ScreenPoint at, Viewport viewport) {
  return {view.camera(), viewport, at, state.input().cloud->origin, view.choices().hidden()};
}

std::size_t rankable(const NormalsReport& report) {
  if (report.comparison) return report.comparison->all.count;
  return !report.has(1) && report.run(0) != nullptr ? report.run(0)->result->counts.validNormals : 0;
}

Selection::Selection(const NormalsState& state, ViewState& view) : m_state(state), m_view(view) {
  connect(&state, &NormalsState::inputChanged, this, &Selection::clear);
  connect(&state, &NormalsState::stateChanged, this, &Selection::follow);
}

void Selection::pick(ScreenPoint at, Viewport viewport) {
  if (m_state.report()->run(0) == nullptr) return;
  m_rank = 0;
  m_anchor.reset();
  select([request = pickRequest(m_state, m_view, at, viewport)](
             const NormalsReport& report) { return pickVoxel(*report.run(0)->result, request); },
         false);
}

void Selection::selectNear(Vec3d position) {
  m_rank = 0;
  m_anchor = position;
  select([position](const NormalsReport& report) { return voxelNear(*report.run(0)->result, position); },
         false);
}

void Selection::stepWorst(int by) {
  const std::size_t ranks = rankable(*m_state.report());
  if (ranks == 0) return;
  m_rank = std::clamp<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(m_rank) + by, 1,
                                      static_cast<std::ptrdiff_t>(ranks));
  m_anchor.reset();
  select(
      [rank = m_rank](const NormalsReport& report) {
        return report.comparison ? worstVoxels(*report.comparison, rank).back()
                                 : leastCertain(*report.run(0)->result, rank);
      },
      true);
}

void Selection::flyThere() {
  if (const Annotation* drawn = m_view.annotation())
    m_view.flyTo(m_view.camera().poseFraming(drawn->centre, drawn->extent));
}

void Selection::clear() {
  m_jobs.cancel();
  m_measuringFrom.reset();
  m_rank = 0;
  m_anchor.reset();
  show(nullptr);
}

void Selection::measureFrom(std::optional<Vec3d> place) {
  m_measuringFrom = place;
  show(m_inspection);
}

void Selection::follow() {
  const NormalsReport& report = *m_state.report();
  if (report.run(0) == nullptr) return;
  const bool sameAnswer = report.run(0)->result == m_result && report.comparison == m_comparison;
  if (sameAnswer && report.diagnosis.has_value() == m_diagnosed) return;
  const std::size_t rank = sameAnswer ? m_rank : 0;
  if (m_anchor) selectNear(*m_anchor);
  m_rank = rank;
}

void Selection::select(std::function<std::optional<std::uint32_t>(const NormalsReport&)> find, bool flies) {
  const ReportPtr& report = m_state.report();
  if (report->run(0) == nullptr) return;
  m_result = report->run(0)->result;
  m_comparison = report->comparison;
  m_diagnosed = report->diagnosis.has_value();
  m_jobs.submit([this, report, flies, up = m_view.camera().upAxis(), find = std::move(find)](const Job& job) {
    const RedrawWatch::Busy busy(m_view.redraws());
    const auto voxel = find(*report);
    job.deliver([this, flies,
                 found = voxel ? std::make_shared<const Inspection>(inspect(*report, *voxel, job.task, up))
                               : nullptr] {
      if (found && !m_anchor) m_anchor = found->a.position;
      show(found);
      if (flies) flyThere();
      follow();
    });
  });
}

void Selection::show(std::shared_ptr<const Inspection> inspection) {
  m_inspection = std::move(inspection);
  if (!m_inspection && !m_anchor && m_view.camera().pose().focusRadius > 0)
    m_view.editCamera(&OrbitCamera::dropFocus);
  std::shared_ptr<Annotation> drawing;
  if (m_inspection)
    drawing = std::make_shared<Annotation>(annotate(*m_inspection, m_state.input().cloud->origin));
  if (drawing && m_measuringFrom) addRuler(*drawing, *m_measuringFrom, m_state.input().cloud->origin);
  m_view.setAnnotation(drawing);
  emit changed();
}

}  // namespace voxelscope
