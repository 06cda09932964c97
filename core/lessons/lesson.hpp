#pragma once

#include "core/lessons/claims.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace voxelscope {

/// A line of a setup block: the name of a control, and what to set it to.
struct LessonSetting {
  std::string name;
  std::string value;
  std::size_t line = 0;
};

struct LessonStep {
  std::string title;
  /// Markdown, with figures' names in braces.
  std::string text = {};
  std::string workspace = {};
  /// A sample's name or a path, and a study to show in its place where there is no GPU.
  std::string input = {};
  std::string recording = {};
  /// In order, starting with those that the whole lesson shares.
  std::vector<LessonSetting> settings = {};
  std::vector<Claim> claims = {};
};

struct Lesson {
  std::string path;
  std::string title = {};
  std::string summary = {};
  std::vector<LessonStep> steps = {};
};

/// The paths in it count from `path`'s folder. Throws Error naming the file, the line and the cause.
Lesson parseLesson(std::string_view markdown, const std::string& path);
Lesson readLesson(const std::string& path);

struct LessonShelf {
  std::vector<Lesson> lessons;
  /// Why each of the other files could not be read.
  std::vector<std::string> refusals;
};

/// The .md files of each folder in turn, by name. A folder that does not exist holds none.
LessonShelf readLessons(const std::vector<std::filesystem::path>& folders);

}  // namespace voxelscope
