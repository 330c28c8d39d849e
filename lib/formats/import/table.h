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

/// The names that one column has had.
using ColumnNames = std::initializer_list<std::string_view>;

/// A column's place, or none if the table lacks it.
using Column = std::optional<size_t>;

/// The header of a CSV file. Names are compared by their letters and digits, in any case.
class Header {
 public:
  Header(const Cells& cells, char separator);

  /// Fails if two columns have the name.
  Column find(ColumnNames names) const;
  bool has(ColumnNames names) const;
  size_t require(ColumnNames names) const;

  size_t size() const { return names_.size(); }
  char separator() const { return separator_; }

 private:
  std::vector<std::string> names_;
  char separator_;
};

/// Empty if the table or the row has no such column.
std::string_view cell_at(const Cells& cells, Column column);

/// One kind of CSV file.
struct TableKind {
  using RowReader = std::function<void(const Cells&, const Place&)>;

  std::string_view description;  // of its header
  bool (*is_header)(const Header&);
  RowReader (*reader_for)(const Header&, const std::string& origin, Collection&);
};

/// Whether one of the first lines of `text` is a header of this kind.
bool has_header(std::string_view text, const TableKind& kind);

/// Streams the rows below the header, which may have a title above it and may come again. Blank rows do not count.
void read_table(LineReader& lines, const std::string& origin, const TableKind& kind, Collection& collection);

}  // namespace tilecalc
