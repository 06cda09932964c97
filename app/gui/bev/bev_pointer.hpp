#pragma once

#include "app/gui/bev/bev_pictures.hpp"
#include "core/bev/probe.hpp"

namespace voxelscope {

/// Probes whatever the pointer is on, or else the pinned cell, off the UI thread.
class BevPointer : public QObject {
  Q_OBJECT
public:
  BevPointer(const BevPictures& pictures, const BevDisplay& display, RedrawWatch& redraws);

  void pointAtCell(std::optional<Vec3d> place);
  void pointAtPixel(std::optional<ImagePlace> place);

  /// Null if there is nothing to probe.
  const BevProbePtr& probe() const { return m_probe; }
  const JobQueue& jobs() const { return m_jobs; }

signals:
  void changed();

private:
  void ask();
  void take(const BevProbePtr& probe);

  const BevPictures& m_pictures;
  const BevDisplay& m_display;
  RedrawWatch& m_redraws;
  std::optional<Vec3d> m_cell;
  std::optional<ImagePlace> m_pixel;
  BevProbePtr m_probe;
  /// Of the present map. The job's thread alone fills and uses it.
  std::shared_ptr<std::optional<BevProber>> m_prober;
  JobQueue m_jobs;
};

}  // namespace voxelscope
