#include "core/normals/sequence.hpp"

#include "core/io/open_cloud.hpp"
#include "core/io/sequence.hpp"
#include "core/normals/estimator.hpp"
#include "core/normals/parameters.hpp"
#include "core/report/common_text.hpp"
#include "core/report/json_parts.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace voxelscope {
namespace {

void warnOnce(SequenceReport& report, const std::string& frame, const std::vector<std::string>& warnings,
              std::vector<std::string>& said) {
  for (const std::string& warning : warnings) {
    if (std::ranges::count(said, warning) > 0) continue;
    said.push_back(warning);
    report.warnings.push_back(warning.starts_with(frame) ? warning : fmt::format("{}: {}", frame, warning));
  }
}

std::vector<std::string> allWarnings(const SequenceReport& report) {
  std::vector<std::string> all = report.warnings;
  for (const SequenceReport::Frame& frame : report.frames) {
    if (!frame.refusal.empty()) all.push_back(frame.refusal + ".");
  }
  return all;
}

}  // namespace

bool SequenceReport::complete() const {
  return !lostGpu && std::ranges::all_of(frames, &std::string::empty, &Frame::refusal);
}

std::vector<std::string> framesOf(const std::vector<std::string>& inputs) {
  std::vector<std::string> frames;
  for (const std::string& input : inputs) {
    std::error_code unreadable;
    const bool folder = std::filesystem::is_directory(input, unreadable);
    std::ranges::copy(folder ? listSequence(input) : std::vector{input}, std::back_inserter(frames));
  }
  return frames;
}

void runSequence(SequenceReport& report, const std::vector<std::string>& frames, const ReadOptions& reading,
                 const NormalsBackend& backend, int threads, const Repetition& repetition) {
  NormalsEstimator estimator(backend, threads);
  std::vector<std::string> said;
  const auto compute = [&](SequenceReport::Frame& frame) {
    const Stopwatch loading;
    const CloudPtr cloud = openCloud({frame.name}, reading);
    const double loadMs = loading.ms();
    if (report.frameMs.empty()) {
      const Stopwatch first;
      NormalsResultPtr untimed = estimator.compute(cloud, report.settings);
      report.firstCallMs = first.ms();
      warnOnce(report, frame.name, untimed->notes, said);
      for (int i = 0; i < repetition.warmup.value_or(0); ++i) {
        untimed.reset();
        untimed = estimator.compute(cloud, report.settings);
        warnOnce(report, frame.name, untimed->notes, said);
      }
    }
    const Stopwatch watch;
    const NormalsResultPtr result = estimator.compute(cloud, report.settings);
    const double ms = watch.ms();
    frame.points = cloud->points.size();
    frame.voxels = result->voxels.size();
    frame.validNormals = result->counts.validNormals;
    frame.ms.push_back(ms);
    report.frameMs.push_back(ms);
    report.fitMs.push_back(ms - estimator.orientMs());
    report.loadMs.push_back(loadMs);
    warnOnce(report, frame.name, cloud->warnings, said);
    warnOnce(report, frame.name, resultWarnings(*result), said);
  };
  for (const std::string& name : frames) report.frames.push_back({name});
  for (int round = 0; round < repetition.iterations.value_or(1); ++round) {
    for (SequenceReport::Frame& frame : report.frames) {
      frame.refusal = refusalOf([&] { compute(frame); });
      if (!frame.refusal.empty() && !frame.refusal.starts_with(frame.name))
        frame.refusal.insert(0, frame.name + ": ");
    }
  }
  // If the GPU was lost on the way, the times are of both.
  const NormalsBackend& last = estimator.backend();
  report.lostGpu = last.name != backend.name;
  report.backend = report.lostGpu ? backend.name + ", then " + last.name : last.name;
  report.threads = threadsUsed(last.processor, threads);
  report.warnings = allWarnings(report);
  if (report.frameMs.empty()) throw Error(report.frames.at(0).refusal);
}

std::string sequenceText(const SequenceReport& report) {
  Table frames{{"frame", "points", "voxels", "with a normal", "time"}};
  for (const SequenceReport::Frame& frame : report.frames) {
    if (!frame.refusal.empty()) {
      frames.push_back({frame.name, "–", "–", "–", "–"});
      continue;
    }
    frames.push_back({frame.name, formatCount(frame.points), formatCount(frame.voxels),
                      formatCount(frame.validNormals), formatDuration(summarise(frame.ms).median)});
  }
  NamedStatistics figures{{"a new frame, host to host", summarise(report.frameMs)}};
  if (report.fitMs != report.frameMs) figures.emplace_back("fit, without orienting", summarise(report.fitMs));
  figures.emplace_back("reading a file, not counted above", summarise(report.loadMs));
  return labelledLine("Frames", formatCount(report.frames.size())) +
         labelledLine("Backend", report.backend + " (" + processorText(report.threads) + ")") +
         labelledLine("Settings", joined(settingPhrases(report.settings, report.unit), ", ")) +
         machineLines(report.machine) + "\n" + plainText(frames) + "\n" + plainText(figuresTable(figures)) +
         "  The first call, not counted above, took " + formatDuration(report.firstCallMs) + ".\n" +
         (report.fitMs != report.frameMs
              ? "  Orienting runs on the CPU. --orient viewpoint needs none of it.\n"
              : "");
}

std::string sequenceJson(const SequenceReport& report) {
  Json json = headJson(report.machine, report.warnings);
  json["parameters"] = parametersJson(kAllNormalsParameters, report.settings);
  json["sequence"] = {{"backend", report.backend},
                      {"frames", report.frames.size()},
                      {"frame_ms", timesJson(summarise(report.frameMs))},
                      {"fit_ms", timesJson(summarise(report.fitMs))},
                      {"load_ms", timesJson(summarise(report.loadMs))},
                      {"first_call_ms", onceJson(report.firstCallMs)}};
  if (report.threads > 0) json["sequence"]["threads"] = report.threads;
  for (const SequenceReport::Frame& frame : report.frames) {
    Json& entry = json["frames"].emplace_back(Json{{"name", frame.name}});
    if (!frame.refusal.empty()) {
      entry["error"] = frame.refusal;
      continue;
    }
    entry.update({{"points", frame.points},
                  {"voxels", frame.voxels},
                  {"valid_normals", frame.validNormals},
                  {"frame_ms", timesJson(summarise(frame.ms))}});
  }
  return jsonText(json);
}

}  // namespace voxelscope
