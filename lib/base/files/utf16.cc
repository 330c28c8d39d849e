#include "lib/base/files/utf16.h"

#include <cerrno>
#include <cstdint>

namespace tilecalc {

Utf16Decoder::Utf16Decoder() {
  if (iconv_t opened = iconv_open("UTF-8", "UTF-16"); reinterpret_cast<intptr_t>(opened) != -1) {
    converter_.reset(opened);
  }
}

std::optional<std::string> Utf16Decoder::convert(std::string_view bytes) {
  if (!converter_) return std::nullopt;
  unconverted_ += bytes;
  std::string text(2 * unconverted_.size(), '\0');
  char* source = unconverted_.data();
  char* target = text.data();
  size_t unread = unconverted_.size();
  size_t room = text.size();
  if (iconv(converter_.get(), &source, &unread, &target, &room) == SIZE_MAX && errno != EINVAL) return std::nullopt;
  unconverted_.erase(0, unconverted_.size() - unread);
  text.resize(text.size() - room);
  return text;
}

}  // namespace tilecalc
