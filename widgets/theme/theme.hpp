#pragma once

#include "core/cloud/cloud.hpp"

#include <QColor>
#include <QFont>

namespace voxelscope {

struct Theme {
  bool dark;
  QColor window;
  QColor panel;
  QColor control;
  QColor border;
  QColor text;
  QColor muted;
  QColor accent;
  QColor warning;
  QColor error;
  /// Behind the 3D views.
  QColor scene;
};

const Theme& theme();

/// Restyles the whole application. Every widget then gets a style change event.
void applyTheme(bool dark);

/// While it lives, theme() is the light one on this colour. No widget is restyled, so it is for painting a
/// figure without returning to the event loop.
class PaperTheme {
public:
  explicit PaperTheme(const QColor& paper);
  PaperTheme(const PaperTheme&) = delete;
  PaperTheme& operator=(const PaperTheme&) = delete;
  ~PaperTheme();

private:
  Theme m_theme;
  const Theme* m_before;
};

/// Text to read, such as a lesson or code, grows by `reading`. Controls grow by `controls`, with their fixed
/// sizes.
void applyTextScale(double reading, double controls);
/// The font, at the size for text to read.
QFont forReading(QFont font);

/// For axis labels and other fine print.
QFont smallFont();

inline QColor toQt(Colour colour) {
  return {colour.r, colour.g, colour.b};
}
inline QString toQt(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// Tooltips guess whether their text is HTML, so anything that a user could have written goes through this.
QString plainTooltip(const QString& text);

}  // namespace voxelscope
