#include "core/lab/values.hpp"

#include "core/base/random.hpp"
#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <functional>

namespace voxelscope {
namespace {

using Role = KernelArgument::Role;
using Fill = KernelArgument::Fill;

/// Calls `use` with a zero of the scalar's own type.
template <class Use>
auto withType(LabScalar scalar, const Use& use) {
  switch (scalar) {
    case LabScalar::Byte: return use(std::uint8_t{});
    case LabScalar::Int: return use(std::int32_t{});
    case LabScalar::Unsigned: return use(std::uint32_t{});
    case LabScalar::Long: return use(std::int64_t{});
    case LabScalar::UnsignedLong: return use(std::uint64_t{});
    case LabScalar::Float: return use(float{});
    default: return use(double{});
  }
}

template <class T>
T scalarAt(const Buffer<std::uint8_t>& bytes, std::size_t index) {
  T value;
  std::memcpy(&value, &bytes[index * sizeof(T)], sizeof(T));
  return value;
}

template <class ValueAt>
void fillWith(Buffer<std::uint8_t>& bytes, LabScalar scalar, const ValueAt& valueAt) {
  withType(scalar, [&]<class T>(T) {
    for (std::size_t i = 0; i < bytes.size() / sizeof(T); ++i) {
      const double value = valueAt(i);
      const T typed = std::is_integral_v<T> ? static_cast<T>(static_cast<std::int64_t>(std::floor(value)))
                                            : static_cast<T>(value);
      std::memcpy(&bytes[i * sizeof(T)], &typed, sizeof(T));
    }
  });
}

/// From 0 to 1: a sun over hills, in which a flip or a shift shows. It has flat areas and both extremes.
double sceneAt(double x, double y, std::size_t channel) {
  if (std::hypot(x - 0.27, (y - 0.3) * 0.7) < 0.12) return std::array{1.0, 0.85, 0.0}.at(channel % 3);
  if (x > 0.62 && x < 0.82 && y > 0.45 && y < 0.8) return std::array{0.8, 0.15, 0.12}.at(channel % 3);
  if (y > 0.68 + 0.08 * std::sin(7 * x))
    return std::array{0.15 + 0.3 * x, 0.95 - 0.55 * y, 0.15}.at(channel % 3);
  return std::array{0.15 + 0.6 * y, 0.35 + 0.6 * y, 0.9}.at(channel % 3);
}

void fillInput(Buffer<std::uint8_t>& bytes, const KernelArgument& argument, const ProblemSize& size,
               Random random) {
  const double low = size.valueOf(argument.low);
  const double high = size.valueOf(argument.high);
  const std::size_t components = argument.type.components;
  const auto elements = static_cast<double>(argument.elements(size));
  const double width =
      argument.shape.size() > 1 ? size.valueOf(argument.shape.back()) : std::ceil(std::sqrt(elements));
  const auto pictureAt = [&](std::size_t i) {
    const std::size_t element = i / components;
    const double row = std::floor(static_cast<double>(element) / width);
    const double level =
        sceneAt(static_cast<double>(element) / width - row, row * width / elements, i % components);
    return low + (high - low) * std::clamp(level + random.between(-0.04F, 0.04F), 0.0, 0.9999);
  };
  // Some runs come out long, and some empty.
  const auto endAt = [&, last = low](std::size_t i) mutable {
    const double share = (static_cast<double>(i) + 1 + random.between(-1.5F, 1.5F)) / elements;
    last = std::clamp(low + (high - low) * share, last, high);
    return static_cast<double>(i + 1) >= elements ? high : last;
  };
  if (argument.fill == Fill::Picture) return fillWith(bytes, argument.type.scalar, pictureAt);
  if (argument.fill == Fill::Ends)
    return fillWith(bytes, argument.type.scalar, std::function<double(std::size_t)>(endAt));
  fillWith(bytes, argument.type.scalar, [&](std::size_t) { return low + (high - low) * random.unit(); });
}

/// Random floats never equal a threshold, so > and >= would give the same answer.
void plantThresholds(Buffer<std::uint8_t>& bytes, const KernelArgument& input, const Exercise& exercise,
                     const ProblemSize& size) {
  if (input.type.scalar != LabScalar::Float || input.fill == Fill::Ends) return;
  std::size_t place = bytes.size() / sizeof(float) / 2;
  for (const KernelArgument& number : exercise.arguments) {
    if (number.role != Role::Number || number.type.scalar != LabScalar::Float) continue;
    const auto value = static_cast<float>(size.valueOf(number.value));
    if (place > 0 && value >= size.valueOf(input.low) && value < size.valueOf(input.high))
      std::memcpy(&bytes[place-- * sizeof(float)], &value, sizeof(float));
  }
}

std::string wrongElementText(const KernelArgument& argument, const ValueView& got, const ValueView& expected,
                             std::size_t element) {
  const auto shown = [&](const ValueView& view) {
    return argument.type.components > 1 ? "(" + view.text(element, ", ") + ")" : view.text(element, "");
  };
  const bool unwritten = argument.fill == Fill::Garbage && got.isGarbage(element);
  return fmt::format("{}[{}] {}, and should be {}", argument.name, element,
                     unwritten ? "was never written" : "is " + shown(got), shown(expected));
}

const LineCounts& worstLine(const Trial& trial, std::uint64_t (*cost)(const LineCounts&)) {
  return *std::ranges::max_element(trial.lines, {}, cost);
}

}  // namespace

KernelValues makeValues(const Exercise& exercise, const ProblemSize& size) {
  KernelValues values;
  for (const KernelArgument& argument : exercise.arguments) {
    const std::size_t elements = argument.elements(size);
    Buffer<std::uint8_t>& bytes = values.emplace_back(elements * argument.type.bytes());
    if (argument.role == Role::Number) {
      fillWith(bytes, argument.type.scalar, [&](std::size_t) { return size.valueOf(argument.value); });
    } else if (argument.role == Role::Output) {
      std::ranges::fill(bytes, argument.fill == Fill::Zeros ? 0 : kGarbageByte);
    } else {
      fillInput(bytes, argument, size, Random(elements, values.size()));
      plantThresholds(bytes, argument, exercise, size);
    }
  }
  return values;
}

double ValueView::at(std::size_t element, std::size_t component) const {
  return withType(type.scalar, [&]<class T>(T) {
    return static_cast<double>(scalarAt<T>(bytes, element * type.components + component));
  });
}

std::string ValueView::text(std::size_t element, std::string_view separator) const {
  std::vector<std::string> parts;
  for (std::size_t i = element * type.components; parts.size() < type.components; ++i) {
    parts.push_back(withType(type.scalar, [&]<class T>(T) {
      if constexpr (std::is_integral_v<T>) {
        return std::to_string(scalarAt<T>(bytes, i));
      } else {
        return fmt::format("{:.7g}", scalarAt<T>(bytes, i));
      }
    }));
  }
  return joined(parts, separator);
}

bool ValueView::isGarbage(std::size_t element) const {
  const std::uint8_t* first = &bytes[element * type.bytes()];
  return std::all_of(first, first + type.bytes(), [](std::uint8_t byte) { return byte == kGarbageByte; });
}

bool ValueView::agreesAt(std::size_t element, const ValueView& expected, double tolerance) const {
  const std::size_t first = element * type.bytes();
  if (std::memcmp(&bytes[first], &expected.bytes[first], type.bytes()) == 0) return true;
  for (std::size_t i = 0; i < type.components; ++i) {
    const double wanted = expected.at(element, i);
    const bool near = std::abs(at(element, i) - wanted) <= tolerance * std::max(1.0, std::abs(wanted));
    if (!type.isReal() || !near) return false;
  }
  return true;
}

std::optional<Finding> findWrongValues(const Exercise& exercise, const Trial& trial) {
  for (std::size_t i = 0; i < exercise.arguments.size(); ++i) {
    const KernelArgument& argument = exercise.arguments[i];
    if (argument.role != Role::Output) continue;
    const ValueView got{argument.type, trial.values[i]};
    const ValueView expected{argument.type, trial.expected[i]};
    Finding finding{Finding::Kind::WrongValue, 0, {}};
    std::size_t wrong = 0;
    for (std::size_t element = 0; element < got.elements(); ++element) {
      if (got.agreesAt(element, expected, exercise.tolerance)) continue;
      const ElementWriter writer = trial.writers.empty() ? ElementWriter() : trial.writers[i][element];
      const bool known = writer.thread != ElementWriter::kNobody;
      if (known && finding.threads.size() < Finding::kMostThreads) finding.threads.push_back(writer.thread);
      if (wrong++ > 0) continue;
      finding.line = writer.line;
      finding.message =
          wrongElementText(argument, got, expected, element) + "." +
          (known ? " It was last written by " + trial.launch.threadName(writer.thread) + "." : "");
    }
    if (wrong > 1)
      finding.message +=
          fmt::format(" {} of {} are wrong.", formatCount(wrong), formatCount(got.elements(), "value"));
    if (wrong > 0) return finding;
  }
  return std::nullopt;
}

Findings findMissedGoals(const Exercise& exercise, const Trial& trial) {
  if (trial.lines.empty()) return {};
  const LineCounts all = trial.totals();
  const LabGoals& goals = exercise.goals;
  std::size_t inputBytes = 0;
  for (std::size_t i = 0; i < exercise.arguments.size(); ++i)
    inputBytes += exercise.arguments[i].role == Role::Input ? trial.values[i].size() : 0;
  const double reads =
      static_cast<double>(all.loadedBytes) / static_cast<double>(std::max<std::size_t>(inputBytes, 1));

  Findings missed;
  const auto miss = [&](std::uint64_t (*cost)(const LineCounts&), const std::string& message) {
    missed.push_back(
        {Finding::Kind::Slow, worstLine(trial, cost).line, "The answer is right, but " + message});
  };
  if (goals.sectorUse && all.sectorUse() < *goals.sectorUse)
    miss([](const LineCounts& line) { return kSectorBytes * line.sectors() - line.askedBytes; },
         fmt::format("warps use {} of the bytes in the sectors that they move. The goal is {}.",
                     formatShare(all.sectorUse()), formatShare(*goals.sectorUse)));
  if (goals.bankConflicts && static_cast<double>(all.bankConflicts) > *goals.bankConflicts)
    miss([](const LineCounts& line) { return line.bankConflicts; },
         fmt::format("shared memory has {}. The goal is at most {}.",
                     formatCount(all.bankConflicts, "bank conflict"), *goals.bankConflicts));
  if (goals.readsPerValue && reads > *goals.readsPerValue)
    miss([](const LineCounts& line) { return line.loadedBytes; },
         fmt::format("each input value is loaded {:.3g} times. The goal is at most {}.", reads,
                     *goals.readsPerValue));
  return missed;
}

}  // namespace voxelscope
