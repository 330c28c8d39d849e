#include "lib/base/json/write.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <concepts>

#include "lib/base/text.h"

namespace tilecalc::json {
namespace {

/// Appends to this buffer are inlined, unlike those to `std::string`, and most results fit without an allocation.
using Buffer = fmt::basic_memory_buffer<char, 2048>;

class Writer {
 public:
  Writer(Buffer& out, Spacing spacing) : out_(out), spacing_(spacing) {}

  void operator()(std::monostate /*null*/) { write("null"); }
  void operator()(bool value) { write(value ? "true" : "false"); }

  void operator()(std::integral auto value) {
    const fmt::format_int digits(value);
    write({digits.data(), digits.size()});
  }

  void operator()(std::floating_point auto value) {
    if (std::isnan(value)) {
      write("\"nan\"");
    } else if (std::isinf(value)) {
      write(value > 0 ? "\"inf\"" : "\"-inf\"");
    } else {
      const std::string digits = fmt::format("{}", value);
      write(digits);
      if (digits.find_first_of(".e") == std::string::npos) write(".0");
    }
  }

  void operator()(const std::string& value) {
    out_.push_back('"');
    std::string_view rest = value;
    while (!rest.empty()) {
      const size_t plain =
          std::ranges::find_if_not(rest, [](unsigned char letter) { return kIsPlain[letter]; }) - rest.begin();
      write(rest.substr(0, plain));
      rest.remove_prefix(plain);
      if (!rest.empty()) rest.remove_prefix(write_special(rest));
    }
    out_.push_back('"');
  }

  void operator()(const Array& array) {
    out_.push_back('[');
    for (const Value& item : array) {
      if (&item != array.data()) separate(',');
      std::visit(*this, item.content());
    }
    out_.push_back(']');
  }

  void operator()(const LongArrayPointer& array) { (*this)(items_of(*array)); }

  void operator()(const Object& object) {
    out_.push_back('{');
    for (const Member& member : object) {
      if (&member != object.data()) separate(',');
      (*this)(member.key);
      separate(':');
      std::visit(*this, member.value.content());
    }
    out_.push_back('}');
  }

 private:
  static constexpr auto kIsPlain = [] {
    std::array<bool, 256> plain{};
    for (size_t letter = ' '; letter <= '~'; ++letter) plain[letter] = letter != '"' && letter != '\\';
    return plain;
  }();

  void write(std::string_view piece) { out_.append(piece); }

  void separate(char mark) {
    out_.push_back(mark);
    if (spacing_ == Spacing::kWide) out_.push_back(' ');
  }

  /// Writes the first UTF-8 character of `text`, escaped if need be, and returns how many bytes it consumed.
  size_t write_special(std::string_view text) {
    const auto byte = static_cast<unsigned char>(text.front());
    const size_t length = utf8_length(text);
    if (length == 0) {
      write("\\ufffd");  // a file name need not be UTF-8, and JSON must be
    } else if (byte == '"' || byte == '\\') {
      out_.push_back('\\');
      out_.push_back(text.front());
    } else if (length == 1) {
      write(fmt::format("\\u{:04x}", byte));
    } else {
      write(text.substr(0, length));
    }
    return std::max<size_t>(length, 1);
  }

  Buffer& out_;
  Spacing spacing_;
};

}  // namespace

std::string to_line(const Value& value, Spacing spacing) {
  Buffer line;
  std::visit(Writer(line, spacing), value.content());
  return fmt::to_string(line);
}

std::string to_bare_text(const Value& value) {
  if (value.is_null()) return {};
  if (const auto* text = value.get_if<std::string>()) return printable(*text);
  const std::string line = to_line(value);
  return line.starts_with('"') ? line.substr(1, line.size() - 2) : line;
}

}  // namespace tilecalc::json
