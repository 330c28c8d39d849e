#include "lib/formats/cases/record_reader.h"

#include <cctype>
#include <utility>

#include "lib/base/json/parse.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

bool starts_with_letter(std::string_view line) {
  line = trim(line);
  return !line.empty() && std::isalpha(static_cast<unsigned char>(line.front())) != 0;
}

}  // namespace

void RecordReader::Scanner::scan(std::string_view line) {
  for (size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    const std::string_view pair = letter == '/' || letter == '*' ? line.substr(at, 2) : "";
    if (in_comment) {
      in_comment = pair != "*/";
      at += in_comment ? 0 : 1;
    } else if (pair == "//") {
      return;
    } else if (pair == "/*") {
      in_comment = true;
      ++at;
    } else if (letter != ' ' && letter != '\t') {
      last = letter == '\0' ? '?' : letter;
      if (letter == '"') at = json::string_end(line, at);
      follow_brackets(letter);
    }
  }
}

void RecordReader::Scanner::follow_brackets(char letter) {
  if (letter == '{' || letter == '[') open += letter;
  if ((letter == '}' || letter == ']') && !open.empty()) open.pop_back();
}

bool RecordReader::Scanner::cannot_take_value() const {
  if (in_comment || !open.starts_with('{')) return false;
  const bool value_may_follow = last == ':' || (open.back() == '[' && (last == '[' || last == ','));
  return !value_may_follow;
}

bool RecordReader::starts_case(std::string_view line) const {
  return line.starts_with('{') || (framing_ == Framing::kStandardInput && starts_with_letter(line.substr(0, 1)));
}

bool RecordReader::goes_by_lines() const {
  return framing_ == Framing::kLines || (framing_ == Framing::kStandardInput && first_record_is_multiline_ == false);
}

bool RecordReader::ends_record(const Scanner& scanner) const {
  return scanner.last != '\0' && !scanner.in_comment && (goes_by_lines() || scanner.open.empty());
}

Record RecordReader::start_record() {
  Record record{.text = lines_.take_line(), .line = lines_.line_number()};
  // A bracket on a line of its own starts indented JSON, whatever the file's name says.
  const std::string_view text = trim(record.text);
  if (framing_ == Framing::kLines && record.line == 1 && (text == "[" || text == "{")) framing_ = Framing::kDocuments;
  record.is_shorthand = framing_ == Framing::kStandardInput && starts_with_letter(text);
  return record;
}

std::optional<Record> RecordReader::next() {
  Record record;
  Scanner scanner;
  while (auto line = held_line_ ? std::exchange(held_line_, std::nullopt) : lines_.next()) {
    if (starts_case(*line) && scanner.cannot_take_value()) {
      held_line_ = line;
      return record;
    }
    if (scanner.is_at_start()) {
      record = start_record();
      line = record.text;
      if (record.is_shorthand) {
        first_record_is_multiline_ = first_record_is_multiline_.value_or(false);
        return record;
      }
    } else if (record.text.size() + line->size() < kMaxTextSize) {
      record.text.append("\n").append(*line);
    } else {
      fail("{}:{}: the document is larger than the limit of {}", lines_.name(), record.line, size_text(kMaxTextSize));
    }
    // A line of JSON Lines without a slash opens no comment, so it is a whole record and needs no scan.
    if (scanner.is_at_start() && goes_by_lines() && line->starts_with('{') &&
        line->find('/') == std::string_view::npos) {
      return record;
    }
    scanner.scan(*line);
    if (ends_record(scanner)) {
      if (!first_record_is_multiline_) first_record_is_multiline_ = lines_.line_number() > record.line;
      return record;
    }
  }
  if (scanner.is_at_start()) return std::nullopt;
  return record;
}

}  // namespace tilecalc
