#include "app/gui/bev/bev_pointer.hpp"

namespace voxelscope {

BevPointer::BevPointer(const BevPictures& pictures, const BevDisplay& display, RedrawWatch& redraws)
    : m_pictures(pictures), m_display(display), m_redraws(redraws) {
  connect(&pictures, &BevPictures::mappedChanged, this, [this] {
    m_prober = std::make_shared<std::optional<BevProber>>();
    if (!m_pictures.mapped()) m_pixel.reset();  // The next rig may lack that camera.
    ask();
  });
  connect(&display, &BevDisplay::changed, this, [this] {
    if (m_display.differs(&BevChoices::pinned)) ask();
  });
}

void BevPointer::pointAtCell(std::optional<Vec3d> place) {
  m_cell = place;
  m_pixel.reset();
  ask();
}

void BevPointer::pointAtPixel(std::optional<ImagePlace> place) {
  m_pixel = place;
  m_cell.reset();
  ask();
}

void BevPointer::ask() {
  const BevReportPtr& report = m_pictures.mapped();
  const std::optional<Vec3d> pinned = m_display.choices().pinned;
  if (!report || !(m_cell || m_pixel || pinned)) {
    m_jobs.cancel();
    return take(nullptr);
  }
  m_jobs.submit([this, report, side = m_pictures.side(), kept = m_prober, cell = m_cell, pixel = m_pixel,
                 pinned](const Job& job) {
    const RedrawWatch::Busy busy(m_redraws);
    const BevProber& prober = *kept ? **kept : kept->emplace(report, side);
    BevProbePtr probe = pixel ? prober.pixelAt(*pixel) : nullptr;
    for (const auto& place : {cell, pinned}) {
      if (!probe && place) probe = prober.cellAt(*place);
    }
    if (!probe && pinned)
      probe = std::make_shared<const BevProbe>(
          BevProbe{"The pinned place is outside the map", "Raise Range to take it in."});
    job.deliver([this, probe] { take(probe); });
  });
}

void BevPointer::take(const BevProbePtr& probe) {
  if (probe != std::exchange(m_probe, probe)) emit changed();
}

}  // namespace voxelscope
