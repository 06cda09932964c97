#include "core/report/sequence_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace voxelscope {
namespace {

/// A drive's frames mostly have the same things to say, but for their numbers. Each is said once, with a
/// count.
class WarningTally {
public:
  void add(std::size_t frame, const std::string& name, const std::string& path, const std::string& warning) {
    std::string pattern = warning.starts_with(path) ? warning.substr(path.size()) : warning;
    std::erase_if(pattern, [](char c) { return c == ',' || c == '.' || (c >= '0' && c <= '9'); });
    const auto [known, isNew] = m_byPattern.try_emplace(pattern, m_entries.size());
    if (isNew)
      m_entries.push_back({warning.starts_with(path) ? warning : name + ": " + warning, warning, frame});
    Entry& entry = m_entries[known->second];
    if (frame > entry.lastFrame && (warning != entry.warning || !warning.starts_with(path))) ++entry.more;
    entry.lastFrame = std::max(entry.lastFrame, frame);
  }

  std::vector<std::string> sentences() const {
    std::vector<std::string> all;
    all.reserve(m_entries.size());
    for (const Entry& entry : m_entries)
      all.push_back(
          entry.sentence +
          (entry.more > 0 ? " The like goes for " + formatCount(entry.more, "more frame") + "." : ""));
    return all;
  }

private:
  struct Entry {
    std::string sentence;
    std::string warning;
    std::size_t lastFrame;
    std::size_t more = 0;
  };

  std::vector<Entry> m_entries;
  std::map<std::string, std::size_t> m_byPattern;
};

Table framesTable(const Sequence& sequence) {
  std::vector<FrameSeries> shown = sequence.series;
  std::erase_if(shown, [](const FrameSeries& series) { return series.figure.repeats; });
  shown.push_back(sequence.times(0));
  Table table{{"frame"}};
  for (std::size_t i = 0; i < sequence.frames.size(); ++i) {
    const std::string& name = sequence.frames[i].name;
    const std::string number = std::to_string(sequence.numberOf(i));
    table.push_back(
        {name.ends_with(", frame " + number) ? number : number + "  " + printable(nameOfFiles({name}))});
  }
  for (const FrameSeries& series : shown) {
    table[0].push_back(series.figure.label.substr(0, series.figure.label.find(',')));
    for (std::size_t i = 0; i < series.values.size(); ++i)
      table[i + 1].push_back(series.figure.text(series.values[i]));
  }
  return table;
}

NamedStatistics timedFigures(const SequenceReport& report) {
  NamedStatistics figures{{"a new frame, host to host", summarise(report.frameMs)}};
  if (report.fitMs != report.frameMs) figures.emplace_back("fit, without orienting", summarise(report.fitMs));
  figures.emplace_back("reading a frame, not counted above", summarise(report.loadMs));
  return figures;
}

Json valueJson(const FrameFigure& figure, double value) {
  return figure.unit == FrameFigure::Unit::Count && !std::isnan(value)
             ? Json(static_cast<std::uint64_t>(value))
             : Json(value);
}

}  // namespace

bool SequenceReport::complete() const {
  return !lostGpu && std::ranges::all_of(sequence.frames, &std::string::empty, &Sequence::Frame::refusal);
}

SequenceReport runFrames(Machine machine, const Drive& drive, const std::string& backend, FrameWorker& worker,
                         const Repetition& repetition) {
  SequenceReport report{std::move(machine), Sequence::of(drive)};
  Sequence& sequence = report.sequence;
  report.msByFrame.resize(sequence.frames.size());
  WarningTally warnings;
  const auto run = [&](std::size_t i) {
    const auto warn = [&](const FrameWorker::Outcome& outcome) {
      for (const std::string& warning : outcome.warnings)
        warnings.add(i, sequence.frames[i].name, drive.pathOf(sequence.numberOf(i)), warning);
    };
    const Stopwatch loading;
    worker.load(sequence.numberOf(i));
    const double loadMs = loading.ms();
    if (report.frameMs.empty()) {
      const Stopwatch first;
      warn(worker.compute());
      report.firstCallMs = first.ms();
      for (int left = repetition.warmup.value_or(0); left > 0; --left) warn(worker.compute());
    }
    const FrameWorker::Outcome outcome = worker.compute();
    report.msByFrame[i].push_back(outcome.ms);
    report.frameMs.push_back(outcome.ms);
    report.fitMs.push_back(outcome.fitMs);
    report.loadMs.push_back(loadMs);
    sequence.frames[i].totalMs[0] = summarise(report.msByFrame[i]).median;
    sequence.note(i, outcome.values);
    sequence.note(i, worker.judge());
    warn(outcome);
    if (!outcome.gateFailures || report.msByFrame[i].size() > 1) return;
    std::vector<std::string>& failures =
        report.gateFailures ? *report.gateFailures : report.gateFailures.emplace();
    if (!outcome.gateFailures->empty())
      failures.push_back(
          fmt::format("Frame {}: {}", sequence.numberOf(i), joined(*outcome.gateFailures, " ")));
  };
  for (int round = 0; round < repetition.iterations.value_or(1); ++round) {
    for (std::size_t i = 0; i < sequence.frames.size(); ++i) {
      const std::string& path = drive.pathOf(sequence.numberOf(i));
      std::string& refusal = sequence.frames[i].refusal = refusalOf([&] { run(i); });
      if (!refusal.empty() && !refusal.starts_with(path)) refusal.insert(0, sequence.frames[i].name + ": ");
      if (!refusal.empty()) warnings.add(i, sequence.frames[i].name, path, refusal + ".");
    }
  }
  if (report.frameMs.empty()) throw Error(sequence.frames.at(0).refusal);
  report.facts = worker.facts();
  // If the GPU was lost on the way, the times are of both.
  report.lostGpu = report.facts.backend != backend;
  if (report.lostGpu) report.facts.backend.insert(0, backend + ", then ");
  report.warnings = warnings.sentences();
  return report;
}

std::string sequenceText(const SequenceReport& report) {
  const FrameWorker::Facts& facts = report.facts;
  return labelledLine("Input",
                      printable(report.sequence.inputs.size() == 1 ? report.sequence.inputs[0]
                                                                   : nameOfFiles(report.sequence.inputs))) +
         labelledLine("Frames", formatCount(report.sequence.frames.size())) +
         labelledLine("Backend", facts.backend + " (" + processorText(facts.threads) + ")") +
         labelledLine("Settings", facts.settings) + machineLines(report.machine) + "\n" +
         plainText(framesTable(report.sequence)) + "\n" + plainText(sequenceSummary(report.sequence)) + "\n" +
         plainText(figuresTable(timedFigures(report))) + "  The first call, not counted above, took " +
         formatDuration(report.firstCallMs) + ".\n" + linesOf(facts.notes, "  ");
}

std::string sequenceJson(const SequenceReport& report) {
  const Sequence& sequence = report.sequence;
  Json json = headJson(report.machine, report.warnings);
  json["parameters"] = report.facts.parameters;
  Json whole{{"backend", report.facts.backend},
             {"frames", sequence.frames.size()},
             {"frame_ms", timesJson(summarise(report.frameMs))},
             {"fit_ms", timesJson(summarise(report.fitMs))},
             {"load_ms", timesJson(summarise(report.loadMs))},
             {"first_call_ms", onceJson(report.firstCallMs)},
             {"slowest_frame", sequence.numberOf(sequence.times(0).worst().value_or(0))},
             {"notes", report.facts.notes}};
  if (report.facts.threads > 0) whole["threads"] = report.facts.threads;
  Json frames = Json::array();
  for (std::size_t i = 0; i < sequence.frames.size(); ++i) {
    const Sequence::Frame& frame = sequence.frames[i];
    Json& entry = frames.emplace_back(Json{{"name", frame.name}, {"frame", sequence.numberOf(i)}});
    if (!frame.refusal.empty()) {
      entry["error"] = frame.refusal;
      continue;
    }
    for (const FrameSeries& series : sequence.series)
      entry[Json::json_pointer("/" + series.figure.key)] = valueJson(series.figure, series.values[i]);
    entry["frame_ms"] = timesJson(summarise(report.msByFrame[i]));
  }
  for (const FrameSeries& series : sequence.series) {
    const Statistics over = series.statistics();
    const std::optional<std::size_t> worst = series.worst();
    whole[Json::json_pointer("/" + series.figure.key)] = {
        {"min", valueJson(series.figure, over.min)},
        {"median", over.median},
        {"p95", over.p95},
        {"max", valueJson(series.figure, over.max)},
        {"worst_frame", worst ? Json(sequence.numberOf(*worst)) : Json()}};
  }
  json.update({{"sequence", whole}, {"frames", frames}});
  json.update(report.more);
  if (const auto& failures = report.gateFailures)
    json["gate"] = {{"passed", failures->empty() && report.complete()}, {"failures", *failures}};
  return jsonText(json);
}

Page pageOf(const SequenceReport& report) {
  const Sequence& sequence = report.sequence;
  const FrameSeries times = sequence.times(0);
  Page page{
      formatCount(sequence.frames.size(), "frame") + " of " + sequence.inputs.at(0),
      {fmt::format("On {}, a new frame takes {} at the median, and {} for the slowest, frame {}.",
                   report.facts.backend, formatDuration(times.statistics().median),
                   formatDuration(times.statistics().max), sequence.numberOf(times.worst().value_or(0)))},
      {},
      sequenceTables(sequence),
      {}};
  std::ranges::copy(report.facts.notes, std::back_inserter(page.findings));
  std::ranges::copy(report.gateFailures.value_or(std::vector<std::string>()),
                    std::back_inserter(page.findings));
  Table context{{"what", "value"}, {"settings", report.facts.settings}};
  addProvenance(context, report.machine, report.warnings);
  Table timed;
  addTimes(timed, "A", report.facts.backend, timedFigures(report));
  page.tables.insert(page.tables.end(), {{"Times", timed}, {"Settings and machine", context}});
  return page;
}

}  // namespace voxelscope
