#include "core/suite/diagnostics.hpp"

#include "core/base/memory.hpp"
#include "core/base/run_program.hpp"
#include "core/base/text.hpp"
#include "core/normals/open3d/python.hpp"
#include "core/report/json_parts.hpp"

#include <fmt/core.h>
#include <opencv2/core/utility.hpp>
#include <tbb/version.h>

#include <cmath>
#include <fstream>

namespace voxelscope {
namespace {

std::string nvidiaDriver() {
  std::string version;
  return std::getline(std::ifstream("/sys/module/nvidia/version"), version) ? version : "not found";
}

std::string pdalVersion(const Task& task) {
  const auto end = runToEnd({"pdal", "--version"}, task, {std::chrono::seconds(5)});
  if (!end) return "not on the PATH; LAZ needs it";
  for (const std::string_view line : split(end->output, '\n')) {
    if (line.starts_with("pdal ")) return std::string(line.substr(5, line.find(" (") - 5));
  }
  return "it is on the PATH, but gives no version";
}

}  // namespace

std::vector<Fact> diagnose(const Machine& machine, const Task& task) {
  const GpuInfo& gpu = machine.gpu;
  const Python& python = open3dPython();
  const double memory = physicalMemory();
  std::vector<Fact> facts{
      {"Voxelscope", machine.version + ", built by " + machine.compiler},
      {"System", machine.system},
      {"CPU", machine.cpuSummary()},
      {"Memory", std::isfinite(memory) ? formatBytes(static_cast<std::size_t>(memory)) : "unknown"},
      {"GPU", gpu.usable() ? fmt::format("{}, compute capability {}, {}", gpu.name, gpu.computeCapability,
                                         formatBytes(gpu.memoryBytes))
                           : "none in use: " + gpu.unavailable},
      {"NVIDIA driver", nvidiaDriver()},
      {"CUDA driver", gpu.driver},
      {"CUDA runtime", gpu.runtime},
      {"PCL", machine.pcl},
      {"OpenCV", cv::getVersionString()},
      {"oneTBB", TBB_runtime_version()},
      {"Open3D", python.unavailable.empty() ? "in " + python.program : python.unavailable},
      {"PDAL", pdalVersion(task)}};
  std::erase_if(facts, [](const Fact& fact) { return fact.value.empty(); });
  return facts;
}

std::string factsText(const std::vector<Fact>& facts) {
  std::string text;
  for (const Fact& fact : facts) text += fmt::format("{:15}{}\n", fact.name + ":", printable(fact.value));
  return text;
}

std::vector<Fact> factsIn(std::string_view text, const std::vector<std::string>& names) {
  std::vector<Fact> facts;
  for (const std::string_view line : split(text, '\n')) {
    for (const std::string& name : names) {
      if (line.starts_with(name + ":"))
        facts.push_back({name, std::string(trimmed(line.substr(name.size() + 1)))});
    }
  }
  return facts;
}

std::string factsJson(const Machine& machine, const std::vector<Fact>& facts) {
  Json json = headJson(machine, {});
  for (const Fact& fact : facts) json["diagnostics"][fact.name] = fact.value;
  return jsonText(json);
}

}  // namespace voxelscope
