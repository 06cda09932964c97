#pragma once

#include "core/cloud/survey.hpp"

#include <initializer_list>
#include <optional>
#include <span>

namespace voxelscope {

/// A position in pixels, from the top left.
struct ScreenPoint {
  double x = 0;
  double y = 0;
};

struct Viewport {
  double width = 1;
  double height = 1;
};

enum class StandardView { Top, Bottom, Front, Back, Left, Right };

struct CameraPose {
  UpAxis up = UpAxis::PlusZ;
  Vec3d pivot{};
  double distance = 5;
  double yaw = 0;
  double pitch = 0;
  /// While the camera is near this ball, what lies in front of it is cut away. A radius of 0 is no ball.
  Vec3d focus{};
  double focusRadius = 0;

  /// The pose that lies `share` of the way to `target`. The distance changes by a steady factor.
  CameraPose towards(const CameraPose& target, double share) const;
};

/// A turntable camera. Its field of view spans a viewport's shorter side, so panes of any shape show the same
/// things.
class OrbitCamera {
public:
  /// Frames the bulk, from the sensor's side if the sensor stood outside it.
  void reset(const CloudSurvey& survey, Vec3d sensor);
  /// Frames the bulk again from the present direction.
  void fit();
  void setUp(UpAxis up);
  void setView(StandardView view);
  /// `direction` runs from the pivot to the eye.
  void lookAlong(Vec3d direction);
  void setOrthographic(bool on) { m_orthographic = on; }
  bool orthographic() const { return m_orthographic; }

  void orbit(double rightPixels, double downPixels);
  void pan(double rightPixels, double downPixels, Viewport viewport);
  /// A factor above 1 moves closer. What lies at `towards`, at the pivot's depth, stays there.
  void zoom(double factor, ScreenPoint towards, Viewport viewport);
  /// Turns to `pivot` without moving the eye.
  void setPivot(Vec3d pivot);

  CameraPose pose() const { return {m_up, m_pivot, m_distance, m_yaw, m_pitch, m_focus, m_focusRadius}; }
  void setPose(const CameraPose& pose);
  /// A pose that looks from the present direction, with a ball of this radius in focus and filling most of
  /// the view.
  CameraPose poseFraming(Vec3d centre, double radius) const;

  void dropFocus() { m_focusRadius = 0; }
  bool cutsAway() const;

  UpAxis upAxis() const { return m_up; }
  Vec3d pivot() const { return m_pivot; }
  Vec3d eye() const { return m_pivot + m_backward * m_distance; }
  Vec3d right() const { return m_right; }
  Vec3d up() const { return cross(m_backward, m_right); }
  Vec3d backward() const { return m_backward; }
  double nearClip() const;
  double farClip() const;
  static double focalPixels(Viewport viewport);
  static double verticalDegrees(Viewport viewport);
  /// The size of a pixel at the pivot's depth.
  double metresPerPixel(Viewport viewport) const;

  double pixelsPerMetre(double depth, Viewport viewport) const {
    return focalPixels(viewport) / (m_orthographic ? m_distance : depth);
  }
  /// Returns nothing for a point behind the eye.
  std::optional<ScreenPoint> project(Vec3d point, Viewport viewport) const;
  /// The nearest to the eye of the points drawn within `pixels` of `at`.
  std::optional<Vec3d> pick(std::initializer_list<std::span<const Vec3f>> pointSets, ScreenPoint at,
                            double pixels, Viewport viewport) const;

  friend bool operator==(const OrbitCamera&, const OrbitCamera&) = default;

private:
  void turnTo(double yaw, double pitch);
  void lookFrom(Vec3d direction);
  double sceneRadius() const;

  UpAxis m_up = UpAxis::PlusZ;
  Vec3d m_bulkCentre{};
  Vec3d m_bulkSize{2, 2, 2};
  std::vector<Vec3f> m_landmarks;
  Vec3d m_pivot{};
  double m_distance = 5;
  double m_yaw = 0;
  double m_pitch = 0;
  Vec3d m_focus{};
  double m_focusRadius = 0;
  Vec3d m_right{1, 0, 0};
  Vec3d m_backward{0, -1, 0};
  bool m_orthographic = false;
};

/// The largest of 1, 2 and 5 times a power of ten that is at most `length`.
double roundLengthBelow(double length);

}  // namespace voxelscope
