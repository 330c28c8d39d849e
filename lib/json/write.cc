#include "lib/json/write.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <iterator>

#include "lib/base/text.h"

namespace tilecalc::json {
namespace {

class Writer {
 public:
  Writer(std::string& out, Spacing spacing) : out_(out), spacing_(spacing) {}

  void operator()(std::monostate /*null*/) { out_ += "null"; }
  void operator()(bool value) { out_ += value ? "true" : "false"; }
  void operator()(std::integral auto value) { out_ += std::to_string(value); }

  void operator()(std::floating_point auto value) {
    if (std::isnan(value)) {
      out_ += "\"nan\"";
    } else if (std::isinf(value)) {
      out_ += value > 0 ? "\"inf\"" : "\"-inf\"";
    } else {
      const size_t start = out_.size();
      fmt::format_to(std::back_inserter(out_), "{}", value);
      if (out_.find_first_of(".e", start) == std::string::npos) out_ += ".0";
    }
  }

  void operator()(const std::string& value) {
    const auto is_plain = [](char letter) { return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\'; };
    out_ += '"';
    std::string_view rest = value;
    while (!rest.empty()) {
      const size_t plain = std::ranges::find_if_not(rest, is_plain) - rest.begin();
      out_ += rest.substr(0, plain);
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
      out_.append("\\").push_back(text.front());
    } else if (length == 1) {
      fmt::format_to(std::back_inserter(out_), "\\u{:04x}", byte);
    } else {
      out_ += text.substr(0, length);
    }
    return std::max<size_t>(length, 1);
  }

  std::string& out_;
  Spacing spacing_;
};

}  // namespace

std::string to_line(const Value& value, Spacing spacing) {
  std::string line;
  std::visit(Writer(line, spacing), value.content());
  return line;
}

std::string to_bare_text(const Value& value) {
  if (value.is_null()) return {};
  if (const auto* text = value.get_if<std::string>()) return printable(*text);
  const std::string line = to_line(value);
  return line.starts_with('"') ? line.substr(1, line.size() - 2) : line;
}

}  // namespace tilecalc::json
