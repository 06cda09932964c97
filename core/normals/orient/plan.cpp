#include "core/normals/orient/plan.hpp"

#include "core/base/text.hpp"
#include "core/normals/orient/scene_shape.hpp"
#include "core/normals/orient/sensor_check.hpp"

namespace voxelscope {
namespace {

OrientationPlan planAutomatically(const Cloud& cloud, const Task& task) {
  std::vector<Scan> scans = cloud.scansOf(cloud.points.size());
  std::erase_if(scans, [](const Scan& scan) { return scan.count == 0; });
  std::vector<Scan> seen;
  std::string why;
  for (const Scan& scan : scans) {
    task.throwIfCancelled();
    const auto sensor = findSensor(cloud, scan);
    if (!sensor) continue;
    seen.emplace_back(scan).sensor = sensor->position;
    if (why.empty()) why = sensor->reason;
  }
  if (scans.size() > 1 && !seen.empty())
    why = "each of " + formatCount(seen.size(), "scan") + " faces its own sensor, since " + why;
  if (!seen.empty() && seen.size() == scans.size()) return {{FacingRule::Sensor, why}, seen};

  OrientationPlan plan = planByShape(cloud, surveyCloud(cloud), task);
  if (seen.empty()) {
    plan.applied.reason.insert(0, "no sensor's position is known, and ");
    return plan;
  }
  plan.applied = {FacingRule::Sensor,
                  why + "; the rest face " + std::string(infoOf(plan.applied.rule).phrase)};
  plan.scans = seen;
  return plan;
}

}  // namespace

std::optional<OrientationPlan> planOrientation(const Cloud& cloud, const Orientation& wanted,
                                               const Task& task) {
  using Kind = Orientation::Kind;
  if (wanted.kind == Kind::Auto) return planAutomatically(cloud, task);
  if (wanted.kind == Kind::Consistent) return planByShape(cloud, surveyCloud(cloud), task);
  if (wanted.kind == Kind::Up && verticalOf(cloud, surveyCloud(cloud)).earthCentred)
    return OrientationPlan{{FacingRule::Vertical, "up was asked for, and the coordinates are earth-centred"}};
  if (wanted.kind != Kind::Outward && wanted.kind != Kind::Inward) return std::nullopt;

  const FacingRule rule = wanted.kind == Kind::Outward ? FacingRule::Outward : FacingRule::Inward;
  OrientationPlan plan = planByShape(cloud, surveyCloud(cloud), task);
  if (plan.shape != rule) plan.openSide.reset();
  plan.shape = rule;
  plan.applied = {rule, std::string(kAskedFor)};
  return plan;
}

}  // namespace voxelscope
