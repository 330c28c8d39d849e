#pragma once

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/files/csv.h"
#include "lib/base/files/line_reader.h"
#include "lib/formats/import/collection.h"

namespace tilecalc {

/// The alternative names of one column, which differ between tools and their versions.
using ColumnNames = std::initializer_list<std::string_view>;

/// A column's index, or nullopt if the table lacks the column.
using ColumnIndex = std::optional<size_t>;

/// The header of a CSV file. Names are compared by their letters and digits only, ignoring letter case.
class Header {
 public:
  Header(const Cells& cells, char separator);

  /// Finds the first of `names` that the header has. Fails if two columns have that name.
  ColumnIndex find(ColumnNames names) const;
  bool has(ColumnNames names) const;
  size_t require(ColumnNames names) const;

  size_t size() const { return names_.size(); }
  char separator() const { return separator_; }

 private:
  std::vector<std::string> names_;
  char separator_;
};

/// Returns a cell, or an empty view if the table or the row has no such column.
std::string_view cell_at(const Cells& cells, ColumnIndex column);

/// Tells how to recognise one kind of CSV file, and how to read its rows.
struct TableKind {
  using RowReader = std::function<void(const Cells&, const Place&)>;

  std::string_view description;  // describes the header in error messages
  bool (*is_header)(const Header&);
  RowReader (*reader_for)(const Header&, const std::string& origin, Collection&);
};

/// Returns whether one of the first lines of `text` is a header of this kind.
bool has_header(std::string_view text, const TableKind& kind);

/// Streams the rows into `collection`. Title lines may precede the header, which may recur. Blank rows are skipped.
void read_table(LineReader& lines, const std::string& origin, const TableKind& kind, Collection& collection);

}  // namespace tilecalc
