#include "app/cli/outputs.hpp"

#include "app/cli/stills_html.hpp"
#include "core/base/text.hpp"
#include "core/normals/display/stills.hpp"
#include "core/normals/report/document.hpp"
#include "core/normals/writer.hpp"
#include "core/report/sequence_report.hpp"
#include "kernels/gpu.hpp"

#include <filesystem>
#include <iostream>
#include <set>

namespace voxelscope::cli {

void OutputOptions::addTo(CLI::App& command, bool withNormals) {
  const auto add = [&](const char* flag, std::optional<std::string>& path, const std::string& help) {
    command.add_option(flag, path, help)->type_name("FILE")->group("Output");
  };
  if (withNormals) add("--save-normals", m_normals, "Save side A's result as " + normalsExtensionsText());
  add("--save-study", m_study,
      "Save the input, results and timings as .vxs, which the window opens on any machine");
  command
      .add_flag("--recorded", m_recorded,
                "Label the study's figures as recorded wherever it is opened, for a lesson")
      ->needs("--save-study")
      ->group("Output");
  add("--save-report", m_document, "Save a report as .html, or its tables as .md or .csv");
}

Machine OutputOptions::machine() const {
  Machine machine = describeMachine(gpuInfo());
  machine.recorded = m_recorded;
  return machine;
}

void OutputOptions::check(const std::vector<std::string>& inputs) const {
  if (m_normals) checkNormalsPath(*m_normals);
  if (m_study) checkStudyPath(*m_study);
  if (m_document) checkDocumentPath(*m_document);
  checkOutputs(paths(), inputs);
}

std::string OutputOptions::checkFormat(const Cloud& cloud, double voxel) const {
  return m_normals ? checkNormalsFormat(*m_normals, cloud, voxel) : "";
}

void checkOutputs(const std::vector<std::optional<std::string>>& outputs,
                  const std::vector<std::string>& inputs) {
  std::set<std::filesystem::path> taken;
  for (const auto& output : outputs) {
    if (!output) continue;
    std::error_code unknown;
    const auto path = std::filesystem::weakly_canonical(std::filesystem::absolute(*output, unknown), unknown);
    if (!unknown && !taken.insert(path).second) throw UsageError(*output + ": two outputs have this name");
    refuseToOverwrite(output, inputs);
  }
}

void checkOutput(const std::optional<std::string>& path, std::string_view extension,
                 const std::vector<std::string>& inputs) {
  if (!path) return;
  if (!hasExtension(*path, extension)) throw UsageError(*path + ": it is saved as " + std::string(extension));
  refuseToOverwrite(path, inputs);
  const AtomicFile trial(*path);
}

void protectFolders(const std::vector<std::optional<std::string>>& outputs,
                    const std::vector<std::string>& inputs) {
  namespace fs = std::filesystem;
  for (const auto& output : outputs) {
    std::error_code missing;
    // A frame's tensors may have a folder of their own within it.
    const fs::path parent = fs::canonical(output.value_or(""), missing).parent_path();
    for (const std::string& input : inputs) {
      if (fs::equivalent(input, parent, missing) || fs::equivalent(input, parent.parent_path(), missing))
        throw UsageError(output.value_or("") + ": an output would overwrite this file, in the input " +
                         input);
    }
  }
}

ExitCode conclude(const std::string& output, bool json, const std::vector<std::string>& warnings,
                  bool complete, const GateFailures& gateFailures) {
  const bool passed = gateFailures && gateFailures->empty();
  print(output + (passed && !json ? "The gate passed.\n" : ""));
  printWarnings(warnings);
  if (!gateFailures || passed) return complete ? kSuccess : kFailure;
  std::cerr << "voxelscope-cli: the gate failed. " << printable(joined(*gateFailures, " ")) << '\n';
  return kGateFailed;
}

void OutputOptions::save(const std::function<void(const std::string&)>& saveStudy, Page page,
                         const std::function<std::vector<Still>()>& drawStills,
                         const GateFailures& gate) const {
  if (gate) {
    // Its sentences may repeat the diagnosis.
    std::erase_if(page.findings,
                  [&](const std::string& finding) { return std::ranges::count(*gate, finding) > 0; });
    page.findings.insert(page.findings.begin(),
                         gate->empty() ? "The gate passed." : "The gate failed. " + joined(*gate, " "));
  }
  if (m_study) saveStudy(*m_study);
  if (m_document && drawStills && hasExtension(*m_document, ".html"))
    page.detailsHtml.insert(0, stillsHtml(drawStills()));
  if (m_document) savePage(page, *m_document);
}

void OutputOptions::save(const Study& study) const {
  if (m_normals) saveNormals(*study.report->run(0)->result, *m_normals);
  save([&](const std::string& path) { saveStudy(study, path); }, m_document ? pageOf(study) : Page(),
       [&] { return stillsOf(*study.report); }, study.report->gateFailures);
}

void OutputOptions::checkSequence(const Drive& drive) const {
  if (m_normals || m_study)
    throw UsageError(
        "--sequence saves only a report. Choose one frame with --frame, or make a map of them with "
        "--accumulate");
  check(drive.files());
}

ExitCode OutputOptions::conclude(const SequenceReport& report, bool json) const {
  if (m_document) savePage(pageOf(report), *m_document);
  return cli::conclude(
      json ? sequenceJson(report) : sequenceText(report), json, report.warnings, report.complete(),
      report.complete() || (report.gateFailures && !report.gateFailures->empty()) ? report.gateFailures
                                                                                  : std::nullopt);
}

}  // namespace voxelscope::cli
