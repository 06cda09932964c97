#include "core/lab/grades.hpp"

#include "core/lab/json.hpp"

#include <filesystem>

namespace voxelscope {

std::vector<std::string> kernelFilesUnder(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> paths;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != fs::end(entry); ++entry) {
    const std::string name = entry->path().filename().string();
    // Editors, version control and archives from a Mac leave hidden copies.
    if (name.starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (hasExtension(name, ".cu") && !entry->is_directory()) {
      paths.push_back(entry->path().string());
    }
  }
  if (paths.empty()) throw Error(folder + ": it holds no .cu file");
  std::ranges::sort(paths);
  return paths;
}

Table gradesTable(const std::vector<Grade>& grades) {
  Table table{{"file", "passed", "findings", "kinds", "line", "message"}};
  for (const Grade& grade : grades) {
    std::vector<std::string> kinds;
    for (const Finding& finding : grade.findings) {
      if (kinds.empty() || kinds.back() != finding.kindName()) kinds.emplace_back(finding.kindName());
    }
    const bool any = !grade.findings.empty();
    table.push_back({grade.file, grade.passed() ? "yes" : "no", std::to_string(grade.findings.size()),
                     joined(kinds, " "), any ? std::to_string(grade.findings[0].line) : "",
                     any ? grade.findings[0].message : grade.refusal});
  }
  return table;
}

std::string gradesJson(const Exercise& exercise, const std::vector<Grade>& grades, const Machine& machine,
                       const std::vector<std::string>& warnings) {
  Json json = headJson(machine, warnings);
  json["lab"] = {{"exercise", exercise.name}, {"passed", std::ranges::all_of(grades, &Grade::passed)}};
  for (const Grade& grade : grades) {
    Json& entry = json["lab"]["files"].emplace_back(
        Json{{"file", grade.file}, {"passed", grade.passed()}, {"findings", findingsJson(grade.findings)}});
    if (!grade.refusal.empty()) entry["error"] = grade.refusal;
  }
  return jsonText(json);
}

}  // namespace voxelscope
