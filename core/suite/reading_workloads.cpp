#include "core/base/descriptor.hpp"
#include "core/base/parallel.hpp"
#include "core/base/run_program.hpp"
#include "core/base/temporary_folder.hpp"
#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/open_cloud.hpp"
#include "core/suite/workload.hpp"

#include <fcntl.h>
#include <fmt/core.h>

namespace voxelscope {
namespace {

constexpr const char* kSample = "sample:city?points=5000000";

std::string pcdOf(const Cloud& cloud, bool ascii) {
  std::string text = fmt::format(
      "VERSION 0.7\nFIELDS x y z intensity\nSIZE 4 4 4 4\nTYPE F F F F\nCOUNT 1 1 1 1\nWIDTH {0}\nHEIGHT 1\n"
      "VIEWPOINT 0 0 0 1 0 0 0\nPOINTS {0}\nDATA {1}\n",
      cloud.points.size(), ascii ? "ascii" : "binary");
  for (std::size_t i = 0; i < cloud.points.size(); ++i) {
    const Vec3f point = cloud.points[i];
    const std::array row{point.x, point.y, point.z, static_cast<float>(cloud.colours.at(i).g)};
    if (ascii) fmt::format_to(std::back_inserter(text), "{} {} {} {}\n", row[0], row[1], row[2], row[3]);
    if (!ascii) text.append(reinterpret_cast<const char*>(row.data()), sizeof row);
  }
  return text;
}

/// Into new memory of the kind that a cloud gets.
Lap plainRead(const std::string& path, std::size_t size) {
  const Stopwatch watch;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  Buffer<char> bytes(size);
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = read(file.get(), &bytes[done], size - done);
    if (count <= 0) throw Error("cannot read " + path + ": " + systemReason());
    done += static_cast<std::size_t>(count);
  }
  return {watch.ms(), {}};
}

/// By the tool's own clock, which leaves out its start and its saving.
Lap pclRead(const std::string& path, const std::string& output) {
  const auto end = runToEnd({"pcl_pcd2ply", path, output}, {});
  if (!end) throw Declined("pcl_pcd2ply is not on the PATH");
  // "> Loading a.pcd [done, 812.5 ms : 5000000 points]"
  const std::string_view before = std::string_view(end->output).substr(0, end->output.find(" ms : "));
  const auto ms = parseNumber(before.substr(before.rfind(' ') + 1));
  if (!end->succeeded || !ms) throw Error("pcl_pcd2ply gave no time, but " + inQuotes(end->output));
  return {*ms, {}};
}

void measureReading(bool ascii, const SuiteContext& context, WorkloadResult& result) {
  const TemporaryFolder folder;
  const std::string path = folder / "cloud.pcd";
  const CloudPtr cloud = openCloud({kSample});
  saveText(path, pcdOf(*cloud, ascii));
  const std::size_t size = std::filesystem::file_size(path);
  result.description =
      fmt::format("{} as x, y, z and intensity, {} in the page cache", kSample, formatBytes(size));
  const auto time = [&](const char* subject, const Repetition& repetition, const std::function<Lap()>& run) {
    attempt(result, subject, "", [&] { result.add(subject, "read", repeat(run, repetition, "", {}).ms); });
  };
  time("plain read", context.repetition, [&] { return plainRead(path, size); });
  ThreadLimit limit(context.threads);
  time("voxelscope", context.repetition, [&] {
    const Stopwatch watch;
    CloudPtr read;
    limit.run([&] { read = openCloud({path}); });
    const double ms = watch.ms();
    if (read->points != cloud->points && result.faults.empty())
      result.faults.emplace_back("The points that were read are not those that were saved.");
    return Lap{ms, {}};
  });
  // Its saving takes seconds that no budget sees, so the count is fixed.
  if (context.wants("pcl"))
    time("pcl",
         {.warmup = context.repetition.warmup.value_or(0),
          .iterations = context.repetition.iterations.value_or(Repetition::kFewestIterations)},
         [&] { return pclRead(path, folder / "cloud.ply"); });
}

}  // namespace

std::vector<Workload> readingWorkloads() {
  return {{"reading/binary-pcd", std::bind_front(measureReading, false)},
          {"reading/ascii-pcd", std::bind_front(measureReading, true)}};
}

}  // namespace voxelscope
