#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "lib/base/files/line_reader.h"

namespace tilecalc {

/// The text of one case, or of one array of cases.
struct Record {
  std::string text;
  int64_t line = 0;
  bool is_shorthand = false;
};

enum class Framing : uint8_t {
  kLines,          // a record is a line
  kDocuments,      // a record runs until its brackets close
  kStandardInput,  // either, as the first record shows; a line that starts with a letter is shorthand
};

/// Splits a stream into records without parsing them, so that a broken record does not spoil the next. It skips
/// comments and blank lines between records.
class RecordReader {
 public:
  RecordReader(LineReader& lines, Framing framing) : lines_(lines), framing_(framing) {}

  std::optional<Record> next();

 private:
  /// Follows brackets, strings and comments from line to line.
  struct Scanner {
    std::string open;  // the brackets that are not closed yet
    char last = '\0';  // the last non-blank outside comments; NUL if there was none yet
    bool in_comment = false;

    void scan(std::string_view line);
    void follow_brackets(char letter);
    bool is_at_start() const { return last == '\0' && !in_comment; }

    /// Is true inside an object where no value can come next. If a case starts there, the previous one was cut short.
    bool cannot_take_value() const;
  };

  /// Makes a record of the line that was read last.
  Record start_record();

  bool starts_case(std::string_view line) const;
  bool goes_by_lines() const;
  bool ends_record(const Scanner& scanner) const;

  LineReader& lines_;
  Framing framing_;
  std::optional<std::string_view> held_line_;  // read already, and the start of the next record
  std::optional<bool> first_record_is_multiline_;
};

}  // namespace tilecalc
