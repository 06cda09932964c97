#pragma once

#include "core/lab/exercise.hpp"

#include <filesystem>

namespace voxelscope {

struct Course {
  std::vector<ExercisePtr> exercises;
  /// Why each of the other folders could not be read.
  std::vector<std::string> refusals;
};

/// Where a teacher's own exercises go, a folder for each.
std::filesystem::path ownExerciseFolder();

/// The built-in exercises and then those under `folder`, by name. One with a built-in's name takes its place.
Course readCourse(const std::filesystem::path& folder = ownExerciseFolder());

bool isExerciseFolder(const std::string& path);

/// One of the course by its name, or any by its folder. Throws UsageError for an unknown name, and Error
/// naming the file and the cause.
ExercisePtr findExercise(const std::string& nameOrFolder);

/// The first of the course whose kernel the source defines. Null if there is none.
ExercisePtr exerciseFor(std::string_view source, const Course& course);

/// The text of a kernel's file. Throws Error naming the file and the cause.
std::string readKernelSource(const std::string& path);

/// The starter, under its task as a comment.
std::string starterWithTask(const Exercise& exercise);

/// `lab list`, and what `lab start` and `lab export` print with --json.
std::string courseJson(const Course& course);
std::string sourceJson(const Exercise& exercise, const std::string& source);

}  // namespace voxelscope
