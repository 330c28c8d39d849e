#include "lib/files/csv.h"

#include <csv.h>

#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "lib/files/line_reader.h"

namespace tilecalc {
namespace {

void destroy(csv_parser* parser) {
  csv_free(parser);
  delete parser;
}

}  // namespace

CsvParser::CsvParser(char separator) : separator_(separator), parser_(new csv_parser{}, destroy) { restart(); }

void CsvParser::restart() {
  csv_free(parser_.get());
  csv_init(parser_.get(), CSV_STRICT | CSV_REPALL_NL);
  csv_set_delim(parser_.get(), separator_);
  csv_set_blk_size(parser_.get(), 64 * kKiB);  // the step by which its buffer grows
}

CsvParser::State CsvParser::feed(std::string_view line) {
  if (state_ != State::kInQuotes) {
    cells_.clear();
    row_size_ = 0;
  }
  state_ = State::kInQuotes;
  row_size_ += line.size() + 1;
  const auto end_cell = [](void* text, size_t length, void* self) {
    static_cast<CsvParser*>(self)->cells_.emplace_back(trim({static_cast<const char*>(text), length}));
  };
  const auto end_row = [](int /*ending*/, void* self) { static_cast<CsvParser*>(self)->state_ = State::kRowEnded; };
  const auto parse = [&](std::string_view text) {
    return csv_parse(parser_.get(), text.data(), text.size(), end_cell, end_row, this) == text.size();
  };
  if (row_size_ > kMaxTextSize || !parse(line) || !parse("\n")) {
    state_ = State::kBroken;
    restart();
  }
  return state_;
}

}  // namespace tilecalc
