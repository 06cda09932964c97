#pragma once

#include "core/timing/repeat.hpp"

#include <QPixmap>
#include <QWidget>

namespace voxelscope {

/// A widget with a picture that is slow to draw, under marks that follow the pointer.
class CachedView : public QWidget {
public:
  /// Both, at any size.
  void paintAll(QPainter& painter, const QRect& area) const;

protected:
  explicit CachedView(RedrawWatch& redraws);

  virtual void paintPicture(QPainter& painter, QSizeF size) const = 0;
  virtual void paintMarks(QPainter& painter, QSizeF size) const = 0;
  void pictureChanged();

  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;

private:
  RedrawWatch& m_redraws;
  QPixmap m_picture;
};

}  // namespace voxelscope
