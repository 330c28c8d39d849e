#include "lib/json/write.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <concepts>

#include "lib/base/text.h"

namespace tilecalc::json {
namespace {

/// Text with room made ahead, so that appending is a plain copy. `std::string` would call out for each piece.
class Text {
 public:
  /// Where the next `count` characters may go. `end_at` then says how many did.
  char* room(size_t count) {
    if (size_ + count > letters_.size()) letters_.resize(std::max(2 * (size_ + count), kLeastRoom));
    return &letters_[size_];
  }
  void end_at(const char* end) { size_ = end - letters_.data(); }

  void operator+=(char letter) {
    *room(1) = letter;
    ++size_;
  }
  void operator+=(std::string_view piece) { size_ += piece.copy(room(piece.size()), piece.size()); }

  std::string take() {
    letters_.resize(size_);
    return std::move(letters_);
  }

 private:
  static constexpr size_t kLeastRoom = 1000;

  std::string letters_;
  size_t size_ = 0;
};

class Writer {
 public:
  Writer(Text& out, Spacing spacing) : out_(out), spacing_(spacing) {}

  void operator()(std::monostate /*null*/) { out_ += "null"; }
  void operator()(bool value) { out_ += value ? "true" : "false"; }

  void operator()(std::integral auto value) {
    char* first = out_.room(kLongestNumber);
    out_.end_at(std::to_chars(first, first + kLongestNumber, value).ptr);
  }

  void operator()(std::floating_point auto value) {
    if (std::isnan(value)) {
      out_ += "\"nan\"";
    } else if (std::isinf(value)) {
      out_ += value > 0 ? "\"inf\"" : "\"-inf\"";
    } else {
      const std::string digits = fmt::format("{}", value);
      out_ += digits;
      if (digits.find_first_of(".e") == std::string::npos) out_ += ".0";
    }
  }

  void operator()(const std::string& value) {
    out_ += '"';
    std::string_view rest = value;
    while (!rest.empty()) {
      char* target = out_.room(rest.size());
      size_t plain = 0;
      for (; plain < rest.size() && kIsPlain[static_cast<unsigned char>(rest[plain])]; ++plain) {
        target[plain] = rest[plain];
      }
      out_.end_at(target + plain);
      rest.remove_prefix(plain);
      if (!rest.empty()) rest.remove_prefix(write_special(rest));
    }
    out_ += '"';
  }

  void operator()(const Array& array) {
    out_ += '[';
    for (const Value& item : array) {
      if (&item != array.data()) separate(',');
      std::visit(*this, item.content());
    }
    out_ += ']';
  }

  void operator()(const Object& object) {
    out_ += '{';
    for (const Member& member : object) {
      if (&member != object.data()) separate(',');
      (*this)(member.key);
      separate(':');
      std::visit(*this, member.value.content());
    }
    out_ += '}';
  }

 private:
  static constexpr size_t kLongestNumber = 24;
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> plain{};
    for (size_t letter = ' '; letter <= '~'; ++letter) plain[letter] = letter != '"' && letter != '\\';
    return plain;
  }();

  void separate(char mark) {
    out_ += mark;
    if (spacing_ == Spacing::kWide) out_ += ' ';
  }

  /// Writes the first character of `text`, and returns its length.
  size_t write_special(std::string_view text) {
    const auto byte = static_cast<unsigned char>(text.front());
    const size_t length = utf8_length(text);
    if (length == 0) {
      out_ += "\\ufffd";  // a file name need not be UTF-8, and JSON must be
    } else if (byte == '"' || byte == '\\') {
      out_ += '\\';
      out_ += text.front();
    } else if (length == 1) {
      out_ += fmt::format("\\u{:04x}", byte);
    } else {
      out_ += text.substr(0, length);
    }
    return std::max<size_t>(length, 1);
  }

  Text& out_;
  Spacing spacing_;
};

}  // namespace

std::string to_line(const Value& value, Spacing spacing) {
  Text line;
  std::visit(Writer(line, spacing), value.content());
  return line.take();
}

std::string to_bare_text(const Value& value) {
  if (value.is_null()) return {};
  if (const auto* text = value.get_if<std::string>()) return printable(*text);
  const std::string line = to_line(value);
  return line.starts_with('"') ? line.substr(1, line.size() - 2) : line;
}

}  // namespace tilecalc::json
