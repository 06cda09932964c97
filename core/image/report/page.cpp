#include "core/image/report/page.hpp"

#include "core/report/command_line.hpp"
#include "core/report/common_text.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

using std::to_string;

Table timesTable(const ImageReport& report) {
  Table table;
  const auto add = [&](const std::string& side, const ImageRun& run) {
    if (!run.timed()) return;
    NamedStatistics figures = timedFigures(run.timings);
    std::ranges::copy(furtherFigures(run), std::back_inserter(figures));
    addTimes(table, side, run.backend, figures);
  };
  for (std::size_t side = 0; side < report.runs.size(); ++side) add(sideLetter(side), report.runs[side]);
  for (const ImageRun& run : report.others) add({}, run);
  return table;
}

Table ratesTable(const ImageReport& report) {
  Table table{{"side", "source", "step", "bytes", "gb_per_s", "ceiling_gb_per_s"}};
  for (std::size_t side = 0; side < report.runs.size(); ++side) {
    for (const Bandwidth& row : report.runs[side].timings.bandwidths)
      table.push_back({sideLetter(side), report.runs[side].backend, row.what,
                       to_string(static_cast<std::size_t>(row.bytes)), plainNumber(row.achieved()),
                       plainNumber(row.ceiling > 0 ? row.ceiling : NAN)});
  }
  return table;
}

}  // namespace

std::string commandFor(const ImageReport& report) {
  const ImageSettings& settings = report.job.settings;
  const ImageSettings usual;
  CommandLine command("image");
  command.add("--input", report.name);
  command.add("--op", std::string(keyOf(settings.op)));
  for (const ImageParameter& parameter : kImageParameters) {
    if (settings.*parameter.member != usual.*parameter.member)
      command.add(parameter.flag, to_string(settings.*parameter.member));
  }
  if (!settings.pinned) command.add("--pageable");
  command.add("--backend", report.request.sides[0]);
  if (!report.request.sides[1].empty()) command.add("--against", report.request.sides[1]);
  return command.text();
}

Page pageOf(const ImageReport& report) {
  Table context{{"what", "value"},
                {"input", report.name},
                {"work", imageSummary(report)},
                {"settings", settingsText(report.job.settings,
                                          std::ranges::count(report.runs, 0, &ImageRun::threads) > 0)}};
  const std::string& note = report.job.image->note;
  addProvenance(context, report.machine, note.empty() ? std::vector<std::string>() : std::vector{note},
                report.refusals);
  Page page{"Colour conversion of " + report.name,
            {imageSummary(report) + "."},
            "The input, the output and the difference between the two sides",
            {{"Input", std::move(context)}},
            {commandFor(report)}};
  if (Table times = timesTable(report); !times.empty())
    page.tables.insert(page.tables.end(), {{"Times", std::move(times)}, {"Bandwidth", ratesTable(report)}});
  if (const auto& d = report.difference) {
    page.findings.push_back(differenceText(*d));
    page.tables.push_back({"A against B",
                           {{"pixels", "differing_pixels", "max_abs", "mean_signed"},
                            {to_string(d->pixels), to_string(d->differingPixels), to_string(d->largest),
                             plainNumber(d->mean)}}});
  }
  for (const Speedup& speedup : report.speedups()) page.findings.push_back(speedup.sentence());
  for (const std::string& sentence : report.verdict()) page.findings.push_back(sentence);
  return page;
}

}  // namespace voxelscope
