#include "app/cli/stills_html.hpp"

#include "core/io/data_uri.hpp"
#include "core/io/image.hpp"
#include "core/report/table.hpp"

#include <fmt/core.h>

namespace voxelscope::cli {
namespace {

constexpr std::string_view kStyle =
    ".stills{display:flex;gap:1em}figure{flex:1;margin:0;min-width:0;max-width:540px;font-size:13px}"
    "figure img{display:block;width:100%;border:1px solid #d9dde3}.scale{height:9px}"
    ".ends{display:flex;justify-content:space-between}.key{white-space:nowrap;margin-right:.4em}";

std::string cssOf(Colour colour) {
  return fmt::format("#{:02x}{:02x}{:02x}", colour.r, colour.g, colour.b);
}

std::string pngOf(const Raster& raster) {
  std::vector<std::uint8_t> bytes;
  for (const Colour pixel : raster.pixels) {
    const Colour shown = pixel.a == 0 ? opaque(0xffffff) : pixel;
    bytes.insert(bytes.end(), {shown.r, shown.g, shown.b});
  }
  return encodePng(raster.columns, raster.rows, bytes);
}

std::string legendHtml(const Legend& legend) {
  std::string html = escapeHtml(legend.title);
  if (legend.scale) {
    std::string stops;
    for (int stop = 0; stop <= 8; ++stop) stops += "," + cssOf(colourAt(legend.scale->map, stop / 8.0));
    // A scale over one value has a single tick.
    const std::vector<Tick> ticks = legend.scale->ticks();
    html += fmt::format(
        R"html(<div class="scale" style="background:linear-gradient(to right{})"></div><div class="ends"><span>{}</span><span>{}</span></div>)html",
        stops, escapeHtml(ticks.at(0).label), ticks.size() > 1 ? escapeHtml(ticks[1].label) : "");
  }
  for (const Swatch& swatch : legend.swatches) {
    // Rings are not drawn here.
    if (swatch.ring) continue;
    html += fmt::format(R"( <span class="key"><span style="color:{}">{}</span> {}</span>)",
                        swatch.colour.a == 0 ? "inherit" : cssOf(swatch.colour),
                        swatch.colour.a == 0 ? "○" : "●", escapeHtml(swatch.label));
  }
  return html;
}

}  // namespace

std::string stillsHtml(const std::vector<Still>& stills) {
  std::string html = fmt::format("<style>{}</style>\n<div class=\"stills\">\n", kStyle);
  for (const Still& still : stills)
    html +=
        fmt::format("<figure><b>{0}</b><img alt=\"{0}\" src=\"{1}\"><figcaption>{2}</figcaption></figure>\n",
                    escapeHtml(still.title), pngDataUri(pngOf(still.raster)), legendHtml(still.legend));
  return html + "</div>\n";
}

}  // namespace voxelscope::cli
