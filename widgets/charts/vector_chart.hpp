#pragma once

#include "core/display/map_picture.hpp"

#include <QWidget>

namespace voxelscope {

/// A feature vector: a bar for each of side A's channels and a dash for B's, or the numbers if they are few.
class VectorChart : public QWidget {
public:
  using Vectors = std::array<std::vector<float>, 2>;

  VectorChart();

  /// `channels` may be shorter than the vectors.
  void setVectors(Vectors vectors, std::vector<MapChannel> channels);
  const Vectors& vectors() const { return m_vectors; }

protected:
  void paintEvent(QPaintEvent* event) override;
  bool event(QEvent* event) override;

private:
  std::size_t length() const { return std::max(m_vectors[0].size(), m_vectors[1].size()); }
  QRectF plotArea() const;
  QString valuesOf(std::size_t channel, int digits) const;
  void drawNumbers(QPainter& painter) const;
  void drawBars(QPainter& painter) const;

  Vectors m_vectors;
  std::vector<MapChannel> m_channels;
};

}  // namespace voxelscope
