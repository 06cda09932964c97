#include "core/lab/course.hpp"

#include "core/base/error.hpp"
#include "core/base/resources.hpp"
#include "core/base/text.hpp"
#include "core/io/folder.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/text/utf8_text.hpp"
#include "core/lab/built_in_files.hpp"
#include "core/lab/kernel_text.hpp"
#include "core/report/json_parts.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

/// "03-mirror" is called "mirror": the number only gives its place.
std::string nameOfFolder(const std::string& folder) {
  const std::size_t dash = folder.find_first_not_of("0123456789");
  const bool numbered =
      dash > 0 && dash + 1 < folder.size() && dash != std::string::npos && folder[dash] == '-';
  return numbered ? folder.substr(dash + 1) : folder;
}

/// By their names in lower case.
std::map<std::string, fs::path> pathsIn(const fs::path& folder) {
  std::map<std::string, fs::path> paths;
  std::error_code missing;
  for (const auto& entry : fs::directory_iterator(folder, missing)) {
    const std::string name = lowerCase(entry.path().filename().string());
    paths[name == "exercise.yml" ? "exercise.yaml" : name] = entry.path();
  }
  return paths;
}

ExercisePtr readExercise(const fs::path& folder) {
  ExerciseFiles files;
  for (const auto& [name, path] : pathsIn(folder)) {
    if (std::ranges::count(kExerciseFiles, name) > 0) files[name] = readKernelSource(path.string());
  }
  ExercisePtr exercise;
  const std::string refusal = refusalOf([&] {
    const std::string name = nameOfFolder(fs::canonical(folder).filename().string());
    Exercise read = parseExercise(name, std::move(files));
    read.folder = folder.string();
    exercise = std::make_shared<const Exercise>(std::move(read));
  });
  if (!refusal.empty()) throw Error(folder.string() + ": " + refusal);
  return exercise;
}

std::vector<ExercisePtr> builtInExercises() {
  std::map<std::string, ExerciseFiles> folders;
  for (const auto& [path, text] : builtInLabFiles()) {
    const fs::path file(path);
    if (path.starts_with("resources/exercises/"))
      folders[file.parent_path().filename().string()][file.filename().string()] = text;
  }
  std::vector<ExercisePtr> exercises;
  exercises.reserve(folders.size());
  for (auto& [folder, files] : folders)
    exercises.push_back(
        std::make_shared<const Exercise>(parseExercise(nameOfFolder(folder), std::move(files))));
  return exercises;
}

/// Breaks a paragraph between words, so that it fits an editor.
std::string commented(std::string_view paragraph) {
  constexpr std::size_t kWidth = 80;
  std::string text = "//";
  std::size_t lineStart = 0;
  for (const std::string_view word : split(paragraph, ' ')) {
    if (text.size() - lineStart + word.size() >= kWidth) {
      lineStart = text.size() + 1;
      text += "\n//";
    }
    text.append(" ").append(word);
  }
  // A backslash at the end of a comment would swallow the next line.
  std::erase(text, '\\');
  return std::string(trimmed(text)) + "\n";
}

}  // namespace

fs::path ownExerciseFolder() {
  return userDataFolder() / "exercises";
}

Course readCourse(const fs::path& folder) {
  Course course{builtInExercises(), {}};
  const auto named = pathsIn(folder);
  std::vector<std::pair<std::string, fs::path>> entries(named.begin(), named.end());
  std::ranges::sort(entries, inNaturalOrder, [](const auto& entry) { return entry.first; });
  for (const auto& entry : entries) {
    if (!fs::is_directory(entry.second) || entry.first.starts_with('.')) continue;
    const std::string refusal = refusalOf([&] {
      const ExercisePtr own = readExercise(entry.second);
      const auto place = std::ranges::find(course.exercises, own->name, &Exercise::name);
      if (place == course.exercises.end()) {
        course.exercises.push_back(own);
      } else {
        *place = own;
      }
    });
    if (!refusal.empty()) course.refusals.push_back(refusal);
  }
  return course;
}

bool isExerciseFolder(const std::string& path) {
  return pathsIn(path).contains("exercise.yaml");
}

ExercisePtr findExercise(const std::string& nameOrFolder) {
  if (nameOrFolder.find_first_of("/.") != std::string::npos && fs::is_directory(nameOrFolder))
    return readExercise(nameOrFolder);
  // Read apart, so that a mistake in it is reported and no built-in exercise stands in for it.
  for (const auto& [name, path] : pathsIn(ownExerciseFolder())) {
    if (nameOfFolder(name) == lowerCase(nameOrFolder) && fs::is_directory(path)) return readExercise(path);
  }
  std::vector<std::string> names;
  for (const ExercisePtr& exercise : readCourse().exercises) {
    if (exercise->name == lowerCase(nameOrFolder)) return exercise;
    names.push_back(exercise->name);
  }
  if (isExerciseFolder(nameOrFolder)) return readExercise(nameOrFolder);
  throw UsageError("there is no exercise " + inQuotes(nameOrFolder) + "; choose from " + joined(names, ", ") +
                   ", or give an exercise's folder");
}

ExercisePtr exerciseFor(std::string_view source, const Course& course) {
  const auto found = std::ranges::find_if(course.exercises, [&](const ExercisePtr& exercise) {
    return lineOfKernel(source, exercise->kernel) > 0;
  });
  return found != course.exercises.end() ? *found : nullptr;
}

std::string readKernelSource(const std::string& path) {
  std::string text;
  const std::string refusal = refusalOf([&] {
    const MappedFile file(path);
    if (file.bytes().size() > kLongestKernelSource)
      throw Error("it is over the lab's limit of " + formatBytes(kLongestKernelSource));
    text = Utf8Text(file.bytes()).view();
    if (text.find('\0') != std::string::npos) throw Error("it is not text");
  });
  if (!refusal.empty()) throw Error(path + ": " + refusal);
  std::erase(text, '\r');
  return text;
}

std::string starterWithTask(const Exercise& exercise) {
  std::string text = commented(exercise.title) + "//\n";
  for (const std::string_view line : split(trimmed(exercise.task), '\n')) {
    if (!line.starts_with("```")) text += commented(line);
  }
  return text + "\n" + exercise.starter();
}

std::string courseJson(const Course& course) {
  Json json{{"format", kReportFormat}, {"warnings", course.refusals}};
  for (const ExercisePtr& exercise : course.exercises)
    json["exercises"].push_back({{"name", exercise->name},
                                 {"title", exercise->title},
                                 {"signature", exercise->signature()},
                                 {"sizes", exercise->sizes.size()},
                                 {"task", trimmed(exercise->task)},
                                 {"hints", exercise->hints}});
  return jsonText(json);
}

std::string sourceJson(const Exercise& exercise, const std::string& source) {
  return jsonText({{"format", kReportFormat}, {"lab", {{"exercise", exercise.name}, {"source", source}}}});
}

}  // namespace voxelscope
