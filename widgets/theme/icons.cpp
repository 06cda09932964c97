#include "widgets/theme/icons.hpp"

#include "widgets/theme/theme.hpp"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace voxelscope {
namespace {

class ThemedIcon final : public QIconEngine {
public:
  explicit ThemedIcon(QString name) : m_name(std::move(name)) {}

  QIconEngine* clone() const override { return new ThemedIcon(m_name); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override {
    constexpr double kDrawnSize = 24;
    QFile file(":/icons.svg");
    if (!file.open(QIODevice::ReadOnly)) return;
    QSvgRenderer renderer(file.readAll().replace("#000001", theme().text.name().toLatin1()));
    painter->save();
    if (mode == QIcon::Disabled) painter->setOpacity(0.3);
    painter->translate(rect.topLeft());
    painter->scale(rect.width() / kDrawnSize, rect.height() / kDrawnSize);
    renderer.render(painter, m_name, renderer.boundsOnElement(m_name));
    painter->restore();
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    // Reading the drawing again for each repaint would take longer than all the rest of a button.
    const QString key = QString("icon %1 %2x%3 %4 %5")
                            .arg(m_name)
                            .arg(size.width())
                            .arg(size.height())
                            .arg(mode)
                            .arg(theme().text.name());
    QPixmap result;
    if (QPixmapCache::find(key, &result)) return result;
    result = QPixmap(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    painter.end();
    QPixmapCache::insert(key, result);
    return result;
  }

private:
  QString m_name;
};

}  // namespace

QIcon icon(const QString& name) {
  return QIcon(new ThemedIcon(name));
}

}  // namespace voxelscope
