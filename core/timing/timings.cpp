#include "core/timing/timings.hpp"

#include "core/base/text.hpp"

#include <fmt/core.h>

namespace voxelscope {
namespace {

Speedup speedup(const NamedTimings& a, const Statistics& timeA, const NamedTimings& b,
                const Statistics& timeB, std::string kind, std::string boundary) {
  const bool namesakes = a.backend == b.backend;
  const std::string nameA = namesakes ? "A" : a.backend;
  const std::string nameB = namesakes ? "B" : b.backend;
  const double ratio = timeB.median / timeA.median;
  const double factor = std::max(ratio, 1 / ratio);
  if (formatNumber(factor) == "1")
    return {ratio, std::move(kind), std::move(boundary), fmt::format("{} is as fast as {}", nameA, nameB)};
  // The middle halves of the two sides' runs overlap.
  const bool withinSpread = timeA.p25 < timeB.p75 && timeB.p25 < timeA.p75;
  return {ratio, std::move(kind), std::move(boundary),
          fmt::format("{} is {}× {} than {}{}", nameA, formatNumber(factor), ratio >= 1 ? "faster" : "slower",
                      nameB, withinSpread ? ", which is within the runs' spread" : "")};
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
  std::vector<Speedup> result{speedup(a, ta.total, b, tb.total, "total", "host input to host result")};
  if (ta.fit || tb.fit)
    result.push_back(speedup(a, ta.own(), b, tb.own(), "fit",
                             "the same without orienting, which is our code on both sides"));
  const Statistics& deviceA = ta.gpu ? ta.gpu->device : ta.own();
  const Statistics& deviceB = tb.gpu ? tb.gpu->device : tb.own();
  if ((ta.gpu || tb.gpu) && deviceA.median > 0 && deviceB.median > 0) {
    result.push_back(speedup(a, deviceA, b, deviceB, "device",
                             ta.gpu && tb.gpu ? "GPU work alone, no transfers"
                                              : (ta.fit || tb.fit ? "GPU without transfers, CPU's fit in full"
                                                                  : "GPU without transfers, CPU in full")));
  }
  return result;
}

}  // namespace voxelscope
