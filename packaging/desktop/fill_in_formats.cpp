// Fills in a desktop file's template from the table of formats. It runs during the build, and is not
// installed.

#include "core/base/text.hpp"
#include "core/io/atomic_file.hpp"
#include "core/io/format_table.hpp"
#include "core/io/mapped_file.hpp"

#include <fmt/core.h>

#include <iostream>

namespace voxelscope {
namespace {

std::string xmlText(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool markup = c == '&' || c == '<' || c == '"';
    escaped += markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string mimeElement(const CloudFormat& format) {
  const MimeType& mime = format.mime;
  std::string xml = fmt::format("  <mime-type type=\"{}\">\n", mime.name);
  xml += fmt::format("    <comment>{}</comment>\n", xmlText(mime.description));
  for (const std::string& extension : format.extensions)
    xml += fmt::format("    <glob pattern=\"*{}\"/>\n", extension);
  if (!mime.magic.empty())
    xml += fmt::format("    <magic><match type=\"string\" offset=\"0:256\" value=\"{}\"/></magic>\n",
                       xmlText(mime.magic));
  return xml + "  </mime-type>";
}

void replace(std::string& text, std::string_view placeholder, const std::string& value) {
  if (const std::size_t at = text.find(placeholder); at != std::string::npos)
    text.replace(at, placeholder.size(), value);
}

std::string filledIn(std::string text) {
  std::string names;
  std::vector<std::string> elements;
  for (const CloudFormat& format : cloudFormats()) {
    if (format.mime.name.empty()) continue;
    names += format.mime.name + ";";
    elements.push_back(mimeElement(format));
  }
  replace(text, "@CLOUD_MIME_NAMES@", names);
  replace(text, "@CLOUD_MIME_TYPES@", joined(elements, "\n"));
  return text;
}

}  // namespace
}  // namespace voxelscope

int main(int argc, char** argv) {
  using namespace voxelscope;
  try {
    if (argc != 3) throw UsageError("give a template and the file to write");
    saveText(argv[2], filledIn(std::string(MappedFile(argv[1]).bytes())));
  } catch (const std::exception& failure) {
    std::cerr << "fill-in-formats: " << explain(failure) << '\n';
    return 1;
  }
}
