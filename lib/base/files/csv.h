#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tilecalc {

using Cells = std::vector<std::string>;

/// Splits CSV lines into cells as RFC 4180 does, and trims the blanks around each cell.
class CsvParser {
 public:
  enum class State : uint8_t { kRowEnded, kInQuotes, kBroken };

  explicit CsvParser(char separator) : separator_(separator) {}

  /// Parses a line without its ending. The line starts a new row, unless the previous line ended inside quotes.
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
