#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tilecalc {

using Cells = std::vector<std::string>;

/// Cuts lines into the cells of RFC 4180, without the blanks around them.
class CsvParser {
 public:
  enum class State : uint8_t { kRowEnded, kInQuotes, kBroken };

  explicit CsvParser(char separator) : separator_(separator) {}

  /// Takes a line without its ending. Unless the one before ended in quotes, it starts a row.
  State feed(std::string_view line);
  const Cells& cells() const { return cells_; }

 private:
  State read_cells(std::string_view line, bool in_quotes);

  char separator_;
  State state_ = State::kRowEnded;
  size_t row_size_ = 0;
  Cells cells_;
};

}  // namespace tilecalc
