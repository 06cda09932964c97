#include "core/base/text.hpp"

#include <boost/locale/utf.hpp>
#include <fast_float/fast_float.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace voxelscope {

std::string formatCount(std::uint64_t count) {
  std::string text = std::to_string(count);
  for (std::size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string formatCount(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatNumber(double value, int digits) {
  const double magnitude = std::abs(value);
  if (magnitude == 0) return "0";
  if (!(magnitude >= 1e-9 && magnitude < 1e12)) return fmt::format("{:.{}g}", value, digits);
  const int decimals = std::max(0, digits - 1 - static_cast<int>(std::floor(std::log10(magnitude))));
  std::string text = fmt::format("{:.{}f}", value, decimals);
  if (decimals > 0) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text;
}

std::string formatDuration(double milliseconds) {
  if (milliseconds < 0.9995) return formatNumber(milliseconds * 1000, milliseconds < 0.01 ? 2 : 3) + " µs";
  if (milliseconds < 999.5) return formatNumber(milliseconds) + " ms";
  return formatNumber(milliseconds / 1000) + " s";
}

std::string formatBytes(std::size_t bytes) {
  if (bytes < 999'500) return formatNumber(static_cast<double>(bytes) / 1e3) + " kB";
  return formatNumber(static_cast<double>(bytes) / 1e6, 4) + " MB";
}

std::string formatDegrees(double degrees) {
  if (degrees > 0 && degrees < 0.00095) {
    const std::string text = fmt::format("{:.1e}", degrees);
    const std::size_t e = text.find('e');
    return fmt::format("{}e{}°", text.substr(0, text[e - 1] == '0' ? 1 : e), std::stoi(text.substr(e + 1)));
  }
  return formatNumber(degrees, degrees < 1 ? 2 : 3) + "°";
}

std::string lowerCase(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

bool hasExtension(std::string_view path, std::string_view extension) {
  return lowerCase(path).ends_with(extension);
}

std::string formatShare(double share) {
  return formatNumber(100 * share, 2) + "%";
}

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && static_cast<unsigned char>(text.front()) <= ' ') text.remove_prefix(1);
  while (!text.empty() && static_cast<unsigned char>(text.back()) <= ' ') text.remove_suffix(1);
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = 0; (end = text.find(separator)) != std::string_view::npos;
       text.remove_prefix(end + 1))
    parts.push_back(text.substr(0, end));
  parts.push_back(text);
  return parts;
}

std::string joined(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string listed(std::vector<std::string> parts, const std::string& conjunction) {
  if (parts.size() < 2) return joined(parts, "");
  const std::string last = std::move(parts.back());
  parts.pop_back();
  return joined(parts, ", ") + " " + conjunction + " " + last;
}

std::string printable(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string result;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    const char* first = at;
    const utf::code_point code = utf::utf_traits<char>::decode(at, end);
    const bool invalid = code == utf::illegal || code == utf::incomplete;
    if (invalid) at = first + 1;
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    result += invalid || control ? std::string_view("?") : std::string_view(first, at);
  }
  return result;
}

std::string printableLines(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(printable(line));
  return joined(lines, "\n");
}

std::string onOneLine(std::string_view output) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(output, '\n')) {
    if (!trimmed(line).empty()) lines.push_back(printable(trimmed(line)));
  }
  return joined(lines, " | ");
}

std::string inQuotes(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  return "\"" + printable(text.substr(0, kLongest)) + (text.size() > kLongest ? "...\"" : "\"");
}

std::optional<double> parseNumber(std::string_view text) {
  if (text.size() > 1 && text[0] == '+' && text[1] != '-') text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto parsed = fast_float::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return value;
}

std::optional<std::uint64_t> parseCount(std::string_view text) {
  std::uint64_t value = 0;
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
  return value;
}

std::string nameOfFiles(const std::vector<std::string>& paths) {
  if (paths.empty()) return {};
  const std::string first = paths[0].substr(paths[0].rfind('/') + 1);
  return paths.size() == 1 ? first : first + " and " + formatCount(paths.size() - 1, "more file");
}

}  // namespace voxelscope
