#include "core/lessons/lesson.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/io/mapped_file.hpp"
#include "core/io/text/utf8_text.hpp"
#include "core/samples/samples.hpp"

#include <algorithm>

namespace voxelscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kLongestLesson = 1'000'000;

class Parser {
public:
  explicit Parser(const std::string& path) : m_lesson{path} {}

  void take(std::string_view line) {
    ++m_line;
    const std::string_view bare = trimmed(line);
    if (m_fence == Fence::Setup || m_fence == Fence::Claims) return takeFenced(bare);
    if (m_fence == Fence::None && (bare == "```setup" || bare == "```claims")) {
      m_fence = bare == "```setup" ? Fence::Setup : Fence::Claims;
      return;
    }
    if (bare.starts_with("```")) m_fence = m_fence == Fence::None ? Fence::Other : Fence::None;
    if (m_fence == Fence::None && bare.starts_with("## ")) {
      m_lesson.steps.push_back(m_shared);
      step().title = trimmed(bare.substr(3));
      step().text.clear();
    } else if (m_fence == Fence::None && bare.starts_with("# ") && m_lesson.title.empty()) {
      m_lesson.title = trimmed(bare.substr(2));
    } else {
      step().text.append(line).append("\n");
    }
  }

  Lesson finish() {
    if (m_fence != Fence::None) fail("a block that opens with ``` is never closed");
    if (m_lesson.title.empty()) fail("there is no title, which is a line that starts with \"# \"");
    if (m_lesson.steps.empty()) fail("there is no step; each starts with \"## \"");
    for (const LessonStep& each : m_lesson.steps) {
      if (each.workspace.empty() || each.input.empty())
        throw Error(m_lesson.path + ": the step " + inQuotes(each.title) +
                    " needs a workspace and something to open");
    }
    m_lesson.summary = trimmed(m_shared.text);
    return m_lesson;
  }

private:
  enum class Fence { None, Setup, Claims, Other };

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(m_lesson.path + ", line " + std::to_string(m_line) + ": " + cause);
  }

  LessonStep& step() { return m_lesson.steps.empty() ? m_shared : m_lesson.steps.back(); }

  std::string placed(const std::string& name) const {
    return name.empty() || isSampleName(name) ? name
                                              : (fs::path(m_lesson.path).parent_path() / name).string();
  }

  void takeFenced(std::string_view line) {
    if (line == "```") m_fence = Fence::None;
    if (line.empty() || m_fence == Fence::None) return;
    if (m_fence == Fence::Setup) return takeSetting(line);
    const std::string refusal = refusalOf([&] { step().claims.push_back(parseClaim(line)); });
    if (!refusal.empty()) fail(refusal);
  }

  void takeSetting(std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos || colon == 0)
      fail(inQuotes(line) + " is not of the form name: value");
    const LessonSetting setting{std::string(trimmed(line.substr(0, colon))),
                                std::string(trimmed(line.substr(colon + 1))), m_line};
    std::vector<LessonSetting>& settings = step().settings;
    const auto earlier = std::ranges::find(settings, setting.name, &LessonSetting::name);
    if (setting.name == "workspace") {
      step().workspace = setting.value;
    } else if (setting.name == "open") {
      step().input = placed(setting.value);
    } else if (setting.name == "recording") {
      step().recording = placed(setting.value);
    } else if (earlier == settings.end() || setting.name == "press") {
      settings.push_back(setting);
    } else {
      *earlier = setting;
    }
  }

  Lesson m_lesson;
  LessonStep m_shared;
  Fence m_fence = Fence::None;
  std::size_t m_line = 0;
};

}  // namespace

Lesson readLesson(const std::string& path) {
  std::string text;
  const std::string failure = refusalOf([&] {
    const MappedFile file(path);
    if (file.bytes().size() > kLongestLesson)
      throw Error("a lesson is at most " + formatBytes(kLongestLesson));
    text = Utf8Text(file.bytes()).view();
  });
  if (!failure.empty()) throw Error(path + ": " + failure);
  return parseLesson(text, path);
}

Lesson parseLesson(std::string_view markdown, const std::string& path) {
  const Utf8Text decoded(markdown);
  Parser parser(path);
  for (std::string_view line : split(decoded.view(), '\n')) parser.take(line.substr(0, line.find('\r')));
  return parser.finish();
}

LessonShelf readLessons(const std::vector<fs::path>& folders) {
  LessonShelf shelf;
  for (const fs::path& folder : folders) {
    std::vector<std::string> paths;
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(folder, missing)) {
      if (hasExtension(entry.path().string(), ".md")) paths.push_back(entry.path().string());
    }
    std::ranges::sort(paths);
    for (const std::string& path : paths) {
      const std::string refusal = refusalOf([&] { shelf.lessons.push_back(readLesson(path)); });
      if (!refusal.empty()) shelf.refusals.push_back(refusal);
    }
  }
  return shelf;
}

}  // namespace voxelscope
