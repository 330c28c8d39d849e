#pragma once

#include <iconv.h>

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace tilecalc {

/// Returns whether `bytes` start with a byte-order mark of UTF-16.
inline bool starts_as_utf16(std::string_view bytes) {
  return bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
}

/// Converts a stream of UTF-16 that starts with a byte-order mark to UTF-8.
class Utf16Decoder {
 public:
  Utf16Decoder();

  /// Converts the next bytes, which may end inside a character. Gives nullopt if they cannot be converted.
  std::optional<std::string> convert(std::string_view bytes);
  bool is_inside_character() const { return !unconverted_.empty(); }

 private:
  std::unique_ptr<std::remove_pointer_t<iconv_t>, int (*)(iconv_t)> converter_{nullptr, iconv_close};
  std::string unconverted_;
};

}  // namespace tilecalc
