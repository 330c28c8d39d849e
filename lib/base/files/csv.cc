#include "lib/base/files/csv.h"

#include "lib/base/files/line_reader.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

/// Moves the text up to the closing quote from `line` to `cell`. Returns false if the line ends first.
bool take_quoted(std::string_view& line, std::string& cell) {
  for (size_t quote = line.find('"'); quote != std::string_view::npos; quote = line.find('"')) {
    cell.append(line.substr(0, quote));
    line.remove_prefix(quote + 1);
    if (!drop_prefix(line, "\"")) return true;
    cell += '"';
  }
  cell.append(line).push_back('\n');
  return false;
}

}  // namespace

CsvParser::State CsvParser::feed(std::string_view line) {
  if (state_ != State::kInQuotes) {
    cells_.clear();
    row_size_ = 0;
  }
  row_size_ += line.size() + 1;
  state_ = row_size_ > kMaxTextSize ? State::kBroken : read_cells(line, state_ == State::kInQuotes);
  return state_;
}

CsvParser::State CsvParser::read_cells(std::string_view line, bool in_quotes) {
  for (;; in_quotes = false) {
    std::string& cell = in_quotes ? cells_.back() : cells_.emplace_back();
    if (!in_quotes && trim(line.substr(0, line.find(separator_))).starts_with('"')) {
      line.remove_prefix(line.find('"') + 1);
      in_quotes = true;
    }
    if (in_quotes && !take_quoted(line, cell)) return State::kInQuotes;
    const size_t end = line.find(separator_);
    const std::string_view rest = trim(line.substr(0, end));
    if (in_quotes ? !rest.empty() : rest.find('"') != std::string_view::npos) return State::kBroken;
    cell = std::string(in_quotes ? trim(cell) : rest);
    if (end == std::string_view::npos) return State::kRowEnded;
    line.remove_prefix(end + 1);
  }
}

}  // namespace tilecalc
