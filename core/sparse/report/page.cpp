#include "core/sparse/report/page.hpp"

#include "core/report/command_line.hpp"
#include "core/sparse/net_file.hpp"
#include "core/sparse/parameters.hpp"
#include "core/sparse/report/text.hpp"
#include "core/sparse/report/training_text.hpp"

namespace voxelscope {
namespace {

using std::to_string;

Table contextTable(const SparseReport& report) {
  Table table{{"what", "value"}, {"input", report.input->name()}, {"holds", inputText(*report.input)}};
  if (report.voxels.tensor) table.push_back({"sites", voxelsText(report)});
  if (!report.input->given())
    table.insert(table.end(), {{"voxel", voxelText(report.request.grid.voxel)},
                               {"range", rangeText(report.request.grid.range)}});
  if (!report.inputRefusal.empty()) table.push_back({"not done", report.inputRefusal});
  addProvenance(table, report.machine, report.warnings());
  return table;
}

Table layersTable(const SparseReport& report) {
  Table table{{"layer", "what", "z", "y", "x", "channels", "sites", "new sites", "occupancy", "pairs",
               "multiply-adds", "dense multiply-adds", "memory_bytes", "flags"}};
  for (std::size_t i = 0; i < report.layers(); ++i) {
    const SparseStep& step = report.job.steps[i];
    const LayerFacts& facts = report.facts->at(i);
    table.push_back({to_string(i + 1), layerText(report.request.net.layers[i]), to_string(step.out.shape.z),
                     to_string(step.out.shape.y), to_string(step.out.shape.x), to_string(step.outChannels),
                     to_string(facts.sites), to_string(facts.newSites), plainNumber(facts.occupancy),
                     to_string(facts.pairs), plainNumber(facts.multiplyAdds),
                     plainNumber(step.denseMultiplyAdds()), to_string(facts.bytes), flagsOf(report, i)});
  }
  return table;
}

Table timesTable(const SparseReport& report) {
  Table table;
  addTimes(table, report);
  for (std::size_t side = 0; side < report.sides.size(); ++side) {
    const SparseRun* run = report.run(side);
    if (run == nullptr || !run->timings) continue;
    NamedStatistics figures;
    for (std::size_t i = 0; i < run->layerTimes.size(); ++i) {
      const auto& [book, compute] = run->layerTimes[i];
      if (book) figures.emplace_back("layer " + to_string(i + 1) + " rule book", *book);
      if (compute.count > 0) figures.emplace_back("layer " + to_string(i + 1), compute);
    }
    addTimes(table, sideLetter(side), run->backend, figures);
  }
  return table;
}

Table comparisonTable(const SparseReport& report) {
  Table table{{"layer", "matched", "only in A", "only in B", "not finite on one side", "max_abs", "mean_abs",
               "relative"}};
  for (std::size_t i = 0; i < report.layers(); ++i) {
    if (const SparseDifference* d = report.difference(i))
      table.push_back({to_string(i + 1), to_string(d->matched), to_string(d->onlyInA), to_string(d->onlyInB),
                       to_string(d->nonFiniteMismatches), plainNumber(d->largest), plainNumber(d->mean),
                       plainNumber(d->relative)});
  }
  return table;
}

void addSweep(Page& page, const OccupancySweep& sweep) {
  page.findings.push_back(sweep.verdict() + " " + sweep.method());
  Table table{{"occupancy", "rule_book_ms", "sparse_ms", "dense_ms"}};
  for (const OccupancySweep::Point& p : sweep.points)
    table.push_back(
        {plainNumber(p.occupancy), plainNumber(p.book), plainNumber(p.sparse), plainNumber(p.dense)});
  page.tables.push_back({"Sparse against dense", std::move(table)});
}

}  // namespace

std::string commandFor(const SparseReport& report) {
  const SparseInput& input = *report.input;
  const SparseRequest& request = report.request;
  CommandLine command("sparse");
  if (input.given()) {
    command.add("--indices", input.indicesPath);
    command.add("--features", input.features.path);
    command.add("--shape", zyxText(request.shape, ","));
  } else {
    command.add("--input");
    for (const CloudPtr& frame : input.frames) {
      for (const CloudSource& source : frame->sources) command.addPath(source.name);
    }
    command.addImport(input.frames.at(0)->sources[0].import);
  }
  if (!input.given() || request.grid != VoxelGrid()) {
    command.add("--voxel", voxelText(request.grid.voxel));
    command.add("--range", rangeText(request.grid.range));
  }
  command.add("--net", netArgument(request.net));
  if (!request.net.checkpoint.empty()) command.add("--checkpoint", request.net.checkpoint);
  if (request.net.prefix) command.add("--checkpoint-prefix", *request.net.prefix);
  if (request.net.layout != WeightLayout::Inferred)
    command.add("--layout", std::string(choiceOf(request.net.layout).key));
  command.addChanged(kSparseParameters, request);
  command.add("--backend", request.sides[0]);
  if (request.sides[1] == kFileSide) {
    command.add("--against", request.saved.features);
    if (!request.saved.indices.empty()) command.add("--against-indices", request.saved.indices);
    if (request.saved.layer && !request.saved.hasManyLayers())
      command.add("--against-layer", to_string(*request.saved.layer + 1));
  } else if (!request.sides[1].empty()) {
    command.add("--against", request.sides[1]);
  }
  if (report.sweep) command.add("--crossover", to_string(report.sweep->channels));
  return command.text();
}

Page pageOf(const SparseReport& report) {
  Page page{"Sparse convolution of " + report.input->name(),
            diagnosisSentences(report),
            "A layer's input and output, and the last layer from above",
            {{"Input", contextTable(report)}},
            {commandFor(report)}};
  if (report.facts) {
    page.findings.push_back("A, " + report.label(0) + ": " + netSummary(report) + ".");
    page.tables.push_back({"Layers", layersTable(report)});
  }
  if (Table times = timesTable(report); !times.empty()) page.tables.push_back({"Times", std::move(times)});
  if (report.comparedLayer()) {
    page.findings.push_back(differenceText(report));
    page.tables.push_back({"A against B", comparisonTable(report)});
  }
  addSpeedups(page, report);
  if (report.backward(0) != nullptr) {
    std::ranges::copy(backwardSentences(report), std::back_inserter(page.findings));
    page.tables.push_back({"Backward", backwardTable(report)});
  }
  if (report.sweep) addSweep(page, *report.sweep);
  return page;
}

}  // namespace voxelscope
