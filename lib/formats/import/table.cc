#include "lib/formats/import/table.h"

#include <algorithm>

#include "lib/base/characters.h"

namespace tilecalc {
namespace {

/// The header must be within this many lines of the top.
constexpr int64_t kMostTitleLines = 100;

std::optional<Header> header_in(std::string_view line, const TableKind& kind) {
  for (const char separator : {',', ';', '\t', '|'}) {
    CsvParser parser(separator);
    if (parser.feed(line) != CsvParser::State::kRowEnded) continue;
    if (Header header(parser.cells(), separator); kind.is_header(header)) return header;
  }
  return std::nullopt;
}

Header find_header(LineReader& lines, const TableKind& kind) {
  while (const auto line = lines.line_number() < kMostTitleLines ? lines.next() : std::nullopt) {
    if (auto header = header_in(*line, kind)) return *std::move(header);
  }
  fail("{}: none of the first {} lines is {}", lines.name(), kMostTitleLines, kind.description);
}

/// Counts a row's cells, without the empty ones at its end.
size_t filled_size(const Cells& cells) {
  size_t size = cells.size();
  while (size > 0 && cells[size - 1].empty()) --size;
  return size;
}

/// Rules out nearly every data row cheaply, because no column's name starts with a digit or a bracket.
bool may_be_header(const Cells& cells) {
  return std::ranges::none_of(
      cells, [](std::string_view cell) { return cell.substr(0, 1).find_first_of("0123456789([") == 0; });
}

class TableReader {
 public:
  TableReader(LineReader& lines, const std::string& origin, const TableKind& kind, Collection& collection)
      : lines_(lines), origin_(origin), kind_(kind), collection_(collection), header_(find_header(lines, kind)) {}

  void read() {
    start_table();
    CsvParser parser(header_.separator());
    Place place{.file = lines_.name()};
    auto state = CsvParser::State::kRowEnded;
    while (const auto line = lines_.next()) {
      if (state != CsvParser::State::kInQuotes) place.line = lines_.line_number();
      if (!is_utf8(*line)) collection_.set_foreign_encoding(true);
      state = parser.feed(*line);
      if (state == CsvParser::State::kRowEnded) take_row(parser.cells(), place);
      if (state == CsvParser::State::kBroken) refuse_quotes(place);
    }
    if (state == CsvParser::State::kInQuotes) refuse_quotes(place);
  }

 private:
  void start_table() {
    try {
      read_row_ = kind_.reader_for(header_, origin_, collection_);
    } catch (const NoCase& error) {
      throw NoCase(fmt::format("{}:{}: {}", lines_.name(), lines_.line_number(), error.what()));
    } catch (const Error& error) {
      fail("{}:{}: {}", lines_.name(), lines_.line_number(), error.what());
    }
  }

  void take_row(const Cells& cells, const Place& place) {
    const size_t size = filled_size(cells);
    if (size == 0 || (size == 1 && cells.front().starts_with("```"))) return;  // a blank row, or a Markdown fence
    if (may_be_header(cells) && kind_.is_header({cells, header_.separator()})) {
      header_ = {cells, header_.separator()};
      start_table();
    } else if (size > header_.size()) {
      refuse(place, fmt::format("the row has more cells than the header's {}; a cell that holds {} needs quotes",
                                header_.size(), in_quotes(std::string(1, header_.separator()))));
    } else if (size == 1 && cells.front().starts_with('#')) {
      collection_.take_record(place, "", [] { throw NoCase("the line is a comment"); });
    } else {
      read_row_(cells, place);
    }
  }

  void refuse_quotes(const Place& place) {
    const int64_t last = lines_.line_number();
    refuse(place, last == place.line
                      ? "a double quote is out of place or not closed"
                      : fmt::format("a double quote is not closed, which spoils the lines up to {}", last));
  }

  void refuse(const Place& place, const std::string& cause) {
    collection_.take_record(place, "", [&] { throw Error(cause); });
  }

  LineReader& lines_;
  const std::string& origin_;
  const TableKind& kind_;
  Collection& collection_;
  Header header_;
  TableKind::RowReader read_row_;
};

}  // namespace

Header::Header(const Cells& cells, char separator) : separator_(separator) {
  std::ranges::transform(cells, std::back_inserter(names_), letters_and_digits);
}

ColumnIndex Header::find(ColumnNames names) const {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(names_, letters_and_digits(name));
    if (found == names_.end()) continue;
    if (std::find(found + 1, names_.end(), *found) != names_.end()) fail("the header has the column '{}' twice", name);
    return found - names_.begin();
  }
  return std::nullopt;
}

bool Header::has(ColumnNames names) const {
  return std::ranges::any_of(
      names, [&](std::string_view name) { return std::ranges::count(names_, letters_and_digits(name)) > 0; });
}

size_t Header::require(ColumnNames names) const {
  const ColumnIndex column = find(names);
  if (!column) fail("the header has no column '{}'", join(names, "' or '"));
  return *column;
}

std::string_view cell_at(const Cells& cells, ColumnIndex column) {
  return column && *column < cells.size() ? cells[*column] : std::string_view();
}

bool has_header(std::string_view text, const TableKind& kind) {
  drop_prefix(text, kByteOrderMark);
  Names lines = split_words(text, "\r\n");
  lines.resize(std::min<size_t>(lines.size(), kMostTitleLines));
  return std::ranges::any_of(lines, [&](std::string_view line) { return header_in(line, kind).has_value(); });
}

void read_table(LineReader& lines, const std::string& origin, const TableKind& kind, Collection& collection) {
  // Short names in GBK can be valid UTF-8 by chance, so the later lines have a say from the start.
  const std::string head = lines.head();
  collection.set_foreign_encoding(!is_utf8(std::string_view(head).substr(0, head.rfind('\n') + 1)));
  try {
    TableReader(lines, origin, kind, collection).read();
  } catch (...) {
    collection.set_foreign_encoding(false);
    throw;
  }
  collection.set_foreign_encoding(false);
}

}  // namespace tilecalc
