#include "core/suite/workload.hpp"

#include "core/base/text.hpp"

#include <filesystem>

namespace voxelscope {

bool SuiteContext::wants(const std::string& backend) const {
  return backends.empty() || std::ranges::count(backends, backend) > 0;
}

std::string SuiteContext::realFile(const std::string& name) const {
  if (data.empty()) throw Declined("it needs " + name + " under the folder that --data names");
  const std::filesystem::path path = std::filesystem::path(data) / name;
  if (std::error_code unreadable; !std::filesystem::exists(path, unreadable))
    throw Declined("there is no " + path.string());
  return path;
}

Repetition SuiteContext::repetitionAfter(double firstCallMs) const {
  constexpr double kSlowMs = 4000;
  Repetition chosen = repetition;
  if (firstCallMs < kSlowMs) return chosen;
  chosen.warmup = chosen.warmup.value_or(0);
  chosen.fewest = 1;
  return chosen;
}

std::vector<Workload> allWorkloads() {
  std::vector<Workload> all;
  for (const auto list :
       {normalsWorkloads, frameWorkloads, readingWorkloads, tensorWorkloads, windowWorkloads})
    std::ranges::move(list(), std::back_inserter(all));
  return all;
}

std::vector<Workload> chooseWorkloads(const std::vector<std::string>& names) {
  std::vector<Workload> workloads = allWorkloads();
  const auto picks = [](const std::string& name, const Workload& workload) {
    return workload.name == name || (!workload.onRequest && workload.name.starts_with(name + "/"));
  };
  for (const std::string& name : names) {
    if (std::ranges::none_of(workloads, [&](const Workload& workload) { return picks(name, workload); }))
      throw UsageError("there is no workload " + inQuotes(name) + "; --list names them");
  }
  std::erase_if(workloads, [&](const Workload& workload) {
    return names.empty()
               ? workload.onRequest
               : std::ranges::none_of(names, [&](const std::string& name) { return picks(name, workload); });
  });
  return workloads;
}

WorkloadResult runWorkload(const Workload& workload, const SuiteContext& context) {
  WorkloadResult result{workload.name};
  attempt(result, "", "", [&] { workload.measure(context, result); });
  return result;
}

void attempt(WorkloadResult& result, const std::string& subject, const std::string& unavailable,
             const std::function<void()>& work) {
  const auto checked = [&] {
    try {
      work();
    } catch (const Declined& declined) {
      result.omissions.push_back({subject, declined.what()});
    } catch (const Mismatch& mismatch) {
      result.faults.push_back(subject + ": " + mismatch.what() + ".");
    }
  };
  if (!unavailable.empty()) return result.omissions.push_back({subject, unavailable});
  if (const std::string failure = refusalOf(checked); !failure.empty())
    result.omissions.push_back({subject, failure, true});
}

void addTimings(WorkloadResult& result, const std::string& subject, const Timings& timings) {
  result.add(subject, "total", timings.total);
  if (!timings.gpu) return;
  result.add(subject, "device", timings.gpu->device);
  result.add(subject, "copies", timings.gpu->copies);
  result.add(subject, "pageable total", timings.gpu->pageable);
}

void addDeviceCopy(WorkloadResult& result, const std::string& subject, GpuPasses* gpu, std::size_t bytes) {
  if (gpu != nullptr && gpu->ceilings().device > 0)
    result.add(subject, "device copy",
               summarise({static_cast<double>(bytes) / gpu->ceilings().device / 1e6}));
}

}  // namespace voxelscope
