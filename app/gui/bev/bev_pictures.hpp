#pragma once

#include "app/gui/bev/bev_display.hpp"
#include "app/gui/bev/bev_state.hpp"
#include "core/bev/display/camera_pictures.hpp"
#include "core/bev/display/rig_marks.hpp"
#include "core/display/map_picture.hpp"

namespace voxelscope {

/// Turns the report and the choices into what the panes draw, off the UI thread. Each picture is made again
/// only when what it shows has changed, and is null when there is nothing to show.
class BevPictures : public QObject {
  Q_OBJECT
public:
  BevPictures(const BevState& state, BevDisplay& display, RedrawWatch& redraws);

  bool busy() const;
  /// The last report that had a map for the side on show. It may be null.
  const BevReportPtr& mapped() const { return m_mapped; }
  std::size_t side() const { return m_display.choices().showsB ? 1 : 0; }

signals:
  void mappedChanged();
  void mapReady(const voxelscope::MapPicturePtr& picture);
  void differenceReady(const voxelscope::MapPicturePtr& picture);
  void marksReady(const voxelscope::MapMarksPtr& marks);
  void camerasReady(const voxelscope::CameraPicturesPtr& pictures);
  void sceneReady(const voxelscope::LayerPtr& layer);
  void failed(const QString& reason);

private:
  enum Picture : std::size_t { kMap, kDifference, kRig, kScene, kPictures };

  void submit(Picture picture, JobQueue::Work work);
  void clear();
  void takeReport();
  void takeMap(const BevReportPtr& report);
  void takeChoices();
  void drawMap();
  void drawRig();
  void drawScene();

  const BevState& m_state;
  BevDisplay& m_display;
  RedrawWatch& m_redraws;
  BevReportPtr m_mapped;
  std::shared_ptr<const BevDifference> m_difference;
  /// What the marks and the cameras were drawn for.
  BevReportPtr m_rigDrawn;
  std::optional<MapLook> m_suggested;
  MapPicturePtr m_carpet;
  std::array<JobQueue, kPictures> m_jobs;
};

}  // namespace voxelscope
