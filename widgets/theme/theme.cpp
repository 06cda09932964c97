#include "widgets/theme/theme.hpp"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <QPalette>
#include <QStyleFactory>

namespace voxelscope {
namespace {

const Theme kDark{true,     0x14161a, 0x1d2026, 0x2a2e36, 0x363b45, 0xe3e6eb,
                  0x9aa2af, 0x5aa2ff, 0x4a3c1a, 0x572629, 0x101216};
const Theme kLight{false,    0xe9ebef, 0xfbfbfc, 0xedeff3, 0xcfd4dc, 0x1d2229,
                   0x5c6572, 0x1f6fdb, 0xfdf0c8, 0xfcdcdc, 0xf1f3f6};
const Theme* current = &kDark;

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
    font.setPixelSize(12);
    QApplication::setFont(font);
  }
  QApplication::setPalette(paletteFor(theme()));
  qApp->setStyleSheet(styleSheetFor(theme()));
}

QFont smallFont() {
  QFont font = QApplication::font();
  font.setPixelSize(11);
  return font;
}

QString plainTooltip(const QString& text) {
  return "<p style='white-space:pre-wrap'>" + text.toHtmlEscaped() + "</p>";
}

}  // namespace voxelscope
