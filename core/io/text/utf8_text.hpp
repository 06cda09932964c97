#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace voxelscope {

/// Recognises UTF-16 and UTF-32 by a byte-order mark, or by the zeros between the first letters.
bool isWideText(std::string_view bytes);

/// A text file as UTF-8, with no byte-order mark and a line feed ending each line. It refers to `bytes`
/// unless they need converting, as UTF-16 and UTF-32 do.
class Utf8Text {
public:
  /// Throws Error for wide text that is cut short or damaged.
  explicit Utf8Text(std::string_view bytes);

  std::string_view view() const { return m_converted ? *m_converted : m_given; }

private:
  std::string_view m_given;
  std::optional<std::string> m_converted;
};

}  // namespace voxelscope
