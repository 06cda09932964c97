#include "app/gui/lab/lab_pictures.hpp"

#include "core/base/text.hpp"
#include "core/lab/values.hpp"

#include <bit>

namespace voxelscope {
namespace {

constexpr Colour kNothing = opaque(0x101216);
constexpr Colour kQuiet = opaque(0x23262d);
constexpr Colour kBusy = opaque(0x566070);
constexpr Colour kUnwritten = opaque(0xc040c0);
constexpr Colour kFirst = opaque(0xf0a020);
constexpr Colour kSecond = opaque(0x56b4e9);

ImagePicturePtr paint(int width, int height, Legend legend, const std::function<Colour(Pixel)>& colourAt,
                      std::function<std::string(Pixel)> valueAt) {
  Image image = Image::ofSize(width, height);
  for (int i = 0; i < width * height; ++i) {
    const Colour colour = colourAt({i % width, i / width});
    std::ranges::copy(std::array{colour.r, colour.g, colour.b}, &image.pixels[std::size_t{3} * i]);
  }
  ImagePicture picture = *pictureOf(std::make_shared<const Image>(std::move(image)));
  picture.legend = std::move(legend);
  picture.valueAt = std::move(valueAt);
  return std::make_shared<const ImagePicture>(std::move(picture));
}

/// Bytes are shown as they are, and anything else from its least value to its greatest.
std::pair<double, double> rangeOf(const ValueView& view) {
  if (view.type.scalar == LabScalar::Byte) return {0, 255};
  std::pair<double, double> range(INFINITY, -INFINITY);
  for (std::size_t i = 0; i < view.elements() * view.type.components; ++i) {
    const double value = view.at(i / view.type.components, i % view.type.components);
    if (std::isfinite(value)) range = {std::min(range.first, value), std::max(range.second, value)};
  }
  return range;
}

Colour shadeOf(const ValueView& view, std::size_t element, std::pair<double, double> range) {
  const auto level = [&](std::size_t component) {
    const double value = view.at(element, view.type.components >= 3 ? component : 0);
    const double share = value == range.second ? 1 : (value - range.first) / (range.second - range.first);
    return static_cast<std::uint8_t>(share > 0 ? std::lround(255 * std::min(share, 1.0)) : 0);
  };
  return {level(0), level(1), level(2), 255};
}

int rowsFor(std::size_t items, int width) {
  return static_cast<int>((items + width - 1) / width);
}

}  // namespace

int ShownTrial::widthOf(std::size_t argument) const {
  const KernelArgument& array = exercise->arguments[argument];
  if (array.shape.size() > 1) return static_cast<int>(exercise->sizes[size].valueOf(array.shape.back()));
  return static_cast<int>(
      std::bit_ceil(static_cast<std::size_t>(std::sqrt(array.elements(exercise->sizes[size])))));
}

Pixel ShownTrial::pixelOf(std::size_t argument, std::size_t element) const {
  return {static_cast<int>(element % widthOf(argument)), static_cast<int>(element / widthOf(argument))};
}

std::optional<std::size_t> ShownTrial::elementAt(std::size_t argument, Pixel pixel) const {
  const std::size_t element = static_cast<std::size_t>(pixel.y) * widthOf(argument) + pixel.x;
  if (element * exercise->arguments[argument].type.bytes() >= trial->values[argument].size())
    return std::nullopt;
  return element;
}

std::optional<ElementWriter> ShownTrial::writerOf(std::size_t argument, std::size_t element) const {
  if (argument >= trial->writers.size() || element >= trial->writers[argument].size()) return std::nullopt;
  const ElementWriter writer = trial->writers[argument][element];
  return writer.thread < trial->launch.threads() ? std::optional(writer) : std::nullopt;
}

std::optional<std::size_t> ShownTrial::elementWrittenBy(std::size_t argument, std::uint32_t thread) const {
  if (argument >= trial->writers.size()) return std::nullopt;
  const Buffer<ElementWriter>& writers = trial->writers[argument];
  const auto found = std::ranges::find(writers, thread, &ElementWriter::thread);
  return found != writers.end() ? std::optional<std::size_t>(found - writers.begin()) : std::nullopt;
}

ImagePicturePtr ShownTrial::arrayPicture(std::size_t argument, bool expected) const {
  const KernelArgument& array = exercise->arguments[argument];
  const bool isOutput = array.role == KernelArgument::Role::Output;
  const ValueView view{array.type, (expected ? trial->expected : trial->values)[argument]};
  const ValueView truth{array.type, (isOutput ? trial->expected : trial->values)[argument]};
  const std::pair range = rangeOf(truth);
  const auto isUnwritten = [&](std::size_t element) {
    return view.isGarbage(element) && !truth.isGarbage(element) && !writerOf(argument, element);
  };
  Legend legend{array.name + ", from " + formatNumber(range.first) + " to " + formatNumber(range.second)};
  if (isOutput && !expected) legend.swatches = {{kUnwritten, "never written"}};
  const auto colourAt = [&](Pixel pixel) {
    const std::optional<std::size_t> element = elementAt(argument, pixel);
    if (!element) return kNothing;
    return isUnwritten(*element) ? kUnwritten : shadeOf(view, *element, range);
  };
  return paint(widthOf(argument), rowsFor(view.elements(), widthOf(argument)), legend, colourAt,
               [*this, argument, view](Pixel pixel) {
                 const std::optional<std::size_t> element = elementAt(argument, pixel);
                 return element ? view.text(*element, "\n") : "";
               });
}

ImagePicturePtr ShownTrial::differencePicture(std::size_t argument) const {
  const ValueView got{exercise->arguments[argument].type, trial->values[argument]};
  const ValueView wanted{got.type, trial->expected[argument]};
  const auto differenceAt = [*this, argument, got, wanted](Pixel pixel) {
    const std::optional<std::size_t> element = elementAt(argument, pixel);
    double largest = 0;
    for (std::size_t c = 0;
         element && c < got.type.components && !got.agreesAt(*element, wanted, exercise->tolerance); ++c) {
      const double difference = got.at(*element, c) - wanted.at(*element, c);
      if (!(std::abs(difference) <= std::abs(largest))) largest = difference;
    }
    return largest;
  };
  const auto colourAt = [&](Pixel pixel) {
    const std::optional<std::size_t> element = elementAt(argument, pixel);
    if (!element) return kNothing;
    if (got.agreesAt(*element, wanted, exercise->tolerance)) return kQuiet;
    return differenceAt(pixel) < 0 ? kSecond : kFirst;
  };
  return paint(
      widthOf(argument), rowsFor(got.elements(), widthOf(argument)),
      {"Yours, against the reference", {}, {{kSecond, "low"}, {kQuiet, "correct"}, {kFirst, "high"}}},
      colourAt, [differenceAt](Pixel pixel) { return formatNumber(differenceAt(pixel)); });
}

std::size_t ShownTrial::wrongElements(std::size_t argument) const {
  const ValueView got{exercise->arguments[argument].type, trial->values[argument]};
  const ValueView wanted{got.type, trial->expected[argument]};
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < got.elements(); ++i)
    wrong += got.agreesAt(i, wanted, exercise->tolerance) ? 0 : 1;
  return wrong;
}

std::vector<WarpAccess> ShownTrial::accessesOf(std::uint32_t thread) const {
  const std::size_t blockThreads = trial->launch.block.count();
  const std::size_t place = thread % blockThreads;
  const std::size_t warp = thread / blockThreads * rowsFor(blockThreads, kWarpLanes) + place / kWarpLanes;
  std::vector<WarpAccess> accesses;
  for (const WarpRequest& request : trial->requests) {
    if (request.warp != warp) continue;
    const std::string name = "line " + std::to_string(request.line) +
                             (request.stores != 0 ? ", store " : ", load ") +
                             exercise->arguments[request.argument].name;
    WarpAccess& access = accesses.emplace_back(WarpAccess{name, request.stores != 0, request.bytes});
    for (std::size_t lane = 0; lane < kWarpLanes; ++lane) {
      if (request.offsets.at(lane) >= 0) access.add(request.offsets.at(lane), lane == place % kWarpLanes);
    }
  }
  return accesses;
}

ThreadMap::ThreadMap(const Launch& launch) : m_launch(launch) {
  const bool flatBlock = launch.block.count() == launch.block.x;
  const bool flatGrid = launch.grid.count() == launch.grid.x;
  const auto across =
      static_cast<int>(flatBlock && flatGrid ? std::min(launch.block.x, kWarpLanes) : launch.block.x);
  m_tiles = {1, 1, across, rowsFor(launch.block.count(), across)};
  const double square =
      std::ceil(std::sqrt(static_cast<double>(launch.grid.x) * m_tiles.threadsDown / across));
  m_blocksAcross =
      static_cast<int>(flatGrid && flatBlock ? std::min<double>(square, launch.grid.x) : launch.grid.x);
}

Pixel ThreadMap::pixelOf(std::uint32_t thread) const {
  const auto block = static_cast<int>(thread / m_launch.block.count());
  const auto place = static_cast<int>(thread % m_launch.block.count());
  return {block % m_blocksAcross * m_tiles.threadsAcross + place % m_tiles.threadsAcross,
          block / m_blocksAcross * m_tiles.threadsDown + place / m_tiles.threadsAcross};
}

std::optional<std::uint32_t> ThreadMap::threadAt(Pixel pixel) const {
  const std::uint32_t block =
      pixel.y / m_tiles.threadsDown * m_blocksAcross + pixel.x / m_tiles.threadsAcross;
  const std::uint32_t place =
      pixel.y % m_tiles.threadsDown * m_tiles.threadsAcross + pixel.x % m_tiles.threadsAcross;
  if (block >= m_launch.grid.count() || place >= m_launch.block.count()) return std::nullopt;
  return block * m_launch.block.count() + place;
}

ImagePicturePtr ThreadMap::picture(const Trial& trial, const Finding* finding) const {
  if (!fits()) return nullptr;
  std::vector<Colour> colours(m_launch.threads(), kQuiet);
  const auto mark = [&](std::uint32_t thread, Colour colour) {
    if (thread < colours.size()) colours[thread] = colour;
  };
  for (const Buffer<ElementWriter>& writers : trial.writers) {
    for (const ElementWriter& writer : writers) mark(writer.thread, kBusy);
  }
  Legend legend{m_launch.text()};
  if (!trial.writers.empty()) legend.swatches = {{kBusy, "last to write a value"}};
  if (finding != nullptr && !finding->threads.empty()) {
    for (const std::uint32_t thread : finding->otherThreads) mark(thread, kSecond);
    for (const std::uint32_t thread : finding->threads) mark(thread, kFirst);
    legend.swatches = {{kFirst, "line " + std::to_string(finding->line)}};
    std::string others = finding->otherLine > 0 ? "line " + std::to_string(finding->otherLine) : "returned";
    if (finding->otherLine == finding->line) others = "clashed with";
    if (!finding->otherThreads.empty()) legend.swatches.push_back({kSecond, others});
  }
  return paint(
      m_blocksAcross * m_tiles.threadsAcross,
      rowsFor(m_launch.grid.count(), m_blocksAcross) * m_tiles.threadsDown, legend,
      [&](Pixel pixel) {
        const std::optional<std::uint32_t> thread = threadAt(pixel);
        return thread ? colours[*thread] : kNothing;
      },
      [map = *this](Pixel pixel) {
        const std::optional<std::uint32_t> thread = map.threadAt(pixel);
        return thread ? std::to_string(*thread % map.m_launch.block.count()) : "";
      });
}

}  // namespace voxelscope
