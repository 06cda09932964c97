#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QLabel>
#include <QPalette>
#include <QStyleFactory>
#include <utility>

namespace voxelscope {
namespace {

const Theme kDark{true,     0x14161a, 0x1d2026, 0x2a2e36, 0x363b45, 0xe3e6eb,
                  0x9aa2af, 0x5aa2ff, 0x4a3c1a, 0x572629, 0x101216};
const Theme kLight{false,    0xe9ebef, 0xfbfbfc, 0xedeff3, 0xcfd4dc, 0x1d2229,
                   0x5c6572, 0x1f6fdb, 0xfdf0c8, 0xfcdcdc, 0xf1f3f6};
const Theme* current = &kDark;
constexpr int kUsualPixels = 12;
double readingScale = 1;
double controlScale = 1;

/// Keeps each fixed width and height in step with the text, also for widgets that are made later.
class FixedSizeScaler : public QObject {
public:
  using QObject::QObject;

  static void rescale(QWidget& widget) {
    constexpr const char* kUsual = "usualFixedSize";
    if (!widget.property(kUsual).isValid()) {
      const auto fixed = [](int least, int most) { return least == most && least > 0 ? least : 0; };
      const QSize size(fixed(widget.minimumWidth(), widget.maximumWidth()),
                       fixed(widget.minimumHeight(), widget.maximumHeight()));
      if (size.isNull() || widget.property("sizesItself").toBool()) return;
      widget.setProperty(kUsual, size);
    }
    const QSize size = widget.property(kUsual).toSize() * controlScale;
    if (size.width() > 0) widget.setFixedWidth(size.width());
    if (size.height() > 0) widget.setFixedHeight(size.height());
  }

  bool eventFilter(QObject* object, QEvent* event) override {
    if (event->type() == QEvent::Polish && object->isWidgetType()) rescale(*qobject_cast<QWidget*>(object));
    return false;
  }
};

QPalette paletteFor(const Theme& t) {
  QPalette palette(t.control, t.panel);
  for (const auto role :
       {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, t.text);
    palette.setColor(QPalette::Disabled, role, t.dark ? t.muted.darker(140) : t.muted.lighter(150));
  }
  palette.setColor(QPalette::Base, t.dark ? t.border : QColor(Qt::white));
  palette.setColor(QPalette::AlternateBase, t.panel);
  palette.setColor(QPalette::Highlight, t.accent);
  palette.setColor(QPalette::HighlightedText, t.dark ? t.window : QColor(Qt::white));
  palette.setColor(QPalette::PlaceholderText, t.muted);
  return palette;
}

QString styleSheetFor(const Theme& t) {
  QFile file(":/theme.qss");
  QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
  for (const auto& [name, colour] : {std::pair("@window", t.window),
                                     {"@panel", t.panel},
                                     {"@control", t.control},
                                     {"@border", t.border},
                                     {"@text", t.text},
                                     {"@muted", t.muted},
                                     {"@accent", t.accent},
                                     {"@warning", t.warning},
                                     {"@error", t.error}}) {
    sheet.replace(name, colour.name());
  }
  return sheet;
}

}  // namespace

const Theme& theme() {
  return *current;
}

void applyTheme(bool dark) {
  current = dark ? &kDark : &kLight;
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle(QStyleFactory::create("Fusion"));
    QFont font = QApplication::font();
    // Inter comes from Debian, and Ubuntu with conda-forge's Qt, whose default font has no bold.
    for (const char* family : {"Ubuntu", "Inter"}) {
      if (QFontDatabase::hasFamily(family)) font = QFont(family);
    }
    font.setPixelSize(kUsualPixels);
    QApplication::setFont(font);
  }
  QApplication::setPalette(paletteFor(theme()));
  qApp->setStyleSheet(styleSheetFor(theme()));
}

PaperTheme::PaperTheme(const QColor& paper) : m_theme(kLight), m_before(std::exchange(current, &m_theme)) {
  m_theme.window = m_theme.panel = m_theme.scene = paper;
}

PaperTheme::~PaperTheme() {
  current = m_before;
}

void applyTextScale(double reading, double controls) {
  if (reading == readingScale && controls == controlScale) return;
  static auto* const kScaler = new FixedSizeScaler(qApp);
  qApp->installEventFilter(kScaler);
  const QFont small = smallFont();
  readingScale = reading;
  controlScale = controls;
  QFont font = QApplication::font();
  font.setPixelSize(qRound(kUsualPixels * controls));
  const QWidgetList widgets = QApplication::allWidgets();
  for (QWidget* widget : widgets) {
    FixedSizeScaler::rescale(*widget);
    if (qobject_cast<QLabel*>(widget) != nullptr && widget->font() == small) widget->setFont(smallFont());
  }
  QApplication::setFont(font);
  applyTheme(theme().dark);
}

QFont forReading(QFont font) {
  font.setPixelSize(qRound(kUsualPixels * readingScale));
  return font;
}

QFont smallFont() {
  QFont font = QApplication::font();
  font.setPixelSize(qRound((kUsualPixels - 1) * controlScale));
  return font;
}

QString plainTooltip(const QString& text) {
  return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

}  // namespace voxelscope
