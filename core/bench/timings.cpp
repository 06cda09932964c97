#include "core/bench/timings.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

Speedup speedup(const NamedTimings& a, double msA, const NamedTimings& b, double msB, std::string kind,
                std::string boundary) {
  const double ratio = msB / msA;
  const std::string factor = formatNumber(std::max(ratio, 1 / ratio));
  return {ratio, std::move(kind), std::move(boundary),
          factor == "1" ? fmt::format("{} is as fast as {}", a.backend, b.backend)
                        : fmt::format("{} is {}× {} than {}", a.backend, factor,
                                      ratio >= 1 ? "faster" : "slower", b.backend)};
}

}  // namespace

std::string_view transferName(Transfer transfer) {
  if (transfer == Transfer::Mapped) return "mapped pinned memory";
  return transfer == Transfer::PinnedCopies ? "pinned copies" : "pageable copies";
}

int threadsUsed(Processor processor, int threads) {
  if (processor == Processor::Gpu) return 0;
  return processor == Processor::OneThread ? 1 : threads;
}

std::vector<Speedup> speedupsBetween(const NamedTimings& a, const NamedTimings& b) {
  const Timings& ta = a.timings;
  const Timings& tb = b.timings;
  if (!(ta.total.median > 0 && tb.total.median > 0)) return {};
  std::vector<Speedup> result{
      speedup(a, ta.total.median, b, tb.total.median, "total", "host input to host result")};
  const double deviceA = ta.gpu ? ta.gpu->device.median : ta.total.median;
  const double deviceB = tb.gpu ? tb.gpu->device.median : tb.total.median;
  if ((ta.gpu || tb.gpu) && deviceA > 0 && deviceB > 0) {
    result.push_back(
        speedup(a, deviceA, b, deviceB, "device",
                ta.gpu && tb.gpu ? "GPU work alone, no transfers" : "GPU without transfers, CPU in full"));
  }
  return result;
}

}  // namespace voxelscope
