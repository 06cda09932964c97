#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Number formats here ignore the locale, so that files and reports read the same everywhere.
namespace voxelscope {

/// 191976 becomes "191,976".
std::string formatCount(std::uint64_t count);

/// "1 point", "2,000 points".
std::string formatCount(std::uint64_t count, std::string_view noun);

/// Rounds to `digits` significant digits, keeping every digit before the point, with no exponent above 1e-9.
std::string formatNumber(double value, int digits = 3);

/// Formats a duration in microseconds, milliseconds or seconds, whichever reads best.
std::string formatDuration(double milliseconds);

/// Formats a size in megabytes of a million bytes.
std::string formatBytes(std::size_t bytes);

std::string formatDegrees(double degrees);

std::string lowerCase(std::string_view text);

/// Whether the path ends in `extension`, in any case. Give the extension in lower case, with its dot.
bool hasExtension(std::string_view path, std::string_view extension);

/// 0.163 becomes "16%", and 0.0016 "0.16%".
std::string formatShare(double share);

/// The text without the spaces and control characters at its ends.
std::string_view trimmed(std::string_view text);

/// Cuts the text at each separator, and keeps empty parts.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// Lists the parts as a sentence does: "a, b or c", where "or" is the conjunction.
std::string listed(std::vector<std::string> parts, const std::string& conjunction);

/// Text from a file, shortened and with unprintable bytes replaced, in quotes: safe inside a message.
std::string inQuotes(std::string_view text);

/// Replaces control characters, which a terminal would obey, and bytes that are not UTF-8.
std::string printable(std::string_view text);
/// Does what printable() does, but keeps line breaks.
std::string printableLines(std::string_view text);
/// A program's output, with bars for its line breaks.
std::string onOneLine(std::string_view output);

/// The whole of `text` as a number, or nothing.
std::optional<double> parseNumber(std::string_view text);
std::optional<std::uint64_t> parseCount(std::string_view text);

/// Names the first file without its folders, and says how many more there are.
std::string nameOfFiles(const std::vector<std::string>& paths);

}  // namespace voxelscope
