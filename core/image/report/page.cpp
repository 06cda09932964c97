#include "core/image/report/page.hpp"

#include "core/image/parameters.hpp"
#include "core/report/command_line.hpp"
#include "core/report/common_text.hpp"
#include "core/timing/bandwidth.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

using std::to_string;

Table ratesTable(const ImageReport& report) {
  Table table{{"side", "source", "step", "bytes", "gb_per_s", "ceiling_gb_per_s"}};
  for (std::size_t side = 0; side < 2; ++side) {
    if (report.timings(side) == nullptr) continue;
    for (const Bandwidth& row : report.timings(side)->bandwidths)
      table.push_back({sideLetter(side), report.label(side), row.what,
                       to_string(static_cast<std::size_t>(row.bytes)), plainNumber(row.achieved()),
                       plainNumber(row.ceiling > 0 ? row.ceiling : NAN)});
  }
  return table;
}

}  // namespace

std::string commandFor(const ImageReport& report) {
  const ImageSettings& settings = report.job.settings;

  CommandLine command("image");
  command.add("--input", report.name);
  command.addImport(report.import);
  command.add(kOpParameter.flag, kOpParameter.textIn(settings));
  command.addChanged(kImageParameters, settings, {settings.op});
  command.add("--backend", report.request.sides[0]);
  if (!report.request.sides[1].empty()) command.add("--against", report.request.sides[1]);
  return command.text();
}

Page pageOf(const ImageReport& report) {
  Table context{{"what", "value"},
                {"input", report.name},
                {"work", imageSummary(report)},
                {"settings", settingsText(report.job.settings, report.ranOnGpu())}};
  addProvenance(context, report.machine, report.warnings());
  Page page{
      std::string(kImageOps.at(static_cast<std::size_t>(report.job.settings.op)).label) + ": " + report.name,
      {imageSummary(report) + "."},
      "The input, the output and the difference between the two sides",
      {{"Input", std::move(context)}},
      {commandFor(report)}};
  Table times;
  addTimes(times, report);
  if (!times.empty())
    page.tables.insert(page.tables.end(), {{"Times", std::move(times)}, {"Bandwidth", ratesTable(report)}});
  if (const auto& d = report.difference) {
    page.findings.push_back(differenceText(*d, report.job.settings.op));
    page.tables.push_back({"A against B",
                           {{"pixels", "differing_pixels", "max_abs", "mean_signed"},
                            {to_string(d->pixels), to_string(d->differingPixels), to_string(d->largest),
                             plainNumber(d->mean)}}});
  }
  if (const ImageRun* a = report.run(0); a != nullptr && a->result->isHistogram()) {
    Table counts{{"level", "pixels"}};
    for (const std::uint32_t count : a->result->counts())
      counts.push_back({to_string(counts.size() - 1), to_string(count)});
    page.tables.push_back({"Histogram", std::move(counts)});
  }
  addSpeedups(page, report);
  for (const std::string& sentence : verdictOf(report.timedRuns())) page.findings.push_back(sentence);
  return page;
}

}  // namespace voxelscope
