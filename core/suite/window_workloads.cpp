// The window measures itself, in a process of its own.

#include "core/base/resources.hpp"
#include "core/base/run_program.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/io/json_file.hpp"
#include "core/io/mapped_file.hpp"
#include "core/suite/workload.hpp"

#include <map>

namespace voxelscope {
namespace {

void measureWindow(const std::string& input, int launches, const SuiteContext& context,
                   WorkloadResult& result) {
  if (!context.backends.empty())
    throw Declined("the window chooses its own backends, so it takes no --backend");
  const TemporaryFolder folder;
  std::vector<std::string> command{programFolder() / "voxelscope", "--size", "1366x740", "--measure",
                                   folder / "times.json"};
  if (!input.empty()) command.push_back(input);
  std::map<std::string, std::vector<double>> samples;
  for (int launch = 0; launch < (launches > 1 ? context.repetition.iterations.value_or(launches) : 1);
       ++launch) {
    const std::chrono::duration<double, std::milli> start =
        std::chrono::steady_clock::now().time_since_epoch();
    const auto end = runToEnd(command, {});
    if (!end) throw Declined("there is no " + command[0]);
    if (end->output.find("there is no display") != std::string::npos)
      throw Declined("it needs a display; xvfb-run gives a virtual one");
    if (!end->succeeded) throw Error(onOneLine(end->output));
    const auto json = parseUsersJson(MappedFile(command[4]).bytes());
    result.description = json.at("description");
    if (input.empty())
      samples["launch to first result"].push_back(json.at("first_result_at_ms").get<double>() -
                                                  start.count());
    for (const auto& [measure, times] : json.at("ms").items())
      samples[measure] = times.get<std::vector<double>>();
  }
  for (const auto& [measure, times] : samples) result.add("window", measure, summarise(times));
}

}  // namespace

std::vector<Workload> windowWorkloads() {
  return {{"window/launch", std::bind_front(measureWindow, "", 5)},
          {"window/city-2m", std::bind_front(measureWindow, "sample:city?points=2000000", 1)},
          {"window/city-20m", std::bind_front(measureWindow, "sample:city?points=20000000", 1)}};
}

}  // namespace voxelscope
