#include <algorithm>
#include <array>
#include <cmath>

#include "lib/formats/import/source.h"

namespace tilecalc {
namespace {

bool is_uncollected(std::string_view cell) {
  const std::string lower = lower_case(cell);
  return lower == "n/a" || lower == "#n/a" || lower == "na";
}

/// Splits a cell into one item for each tensor. The profiler quotes shapes twice, and CSV removes only one pair.
Names items_of(std::string_view cell) {
  while (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"')) cell = cell.substr(1, cell.size() - 2);
  return split(cell, ";");
}

/// The shape, type and format columns of the inputs, or of the outputs.
struct TensorColumns {
  TensorColumns(const Header& header, std::string_view name)
      : side(name),
        shapes(header.require({fmt::format("{} Shapes", name)})),
        dtypes(header.require({fmt::format("{} Data Types", name)})),
        formats(header.require({fmt::format("{} Formats", name)})) {}

  /// Returns no tensors if the profiler did not collect them.
  RecordedTensors read(const Cells& cells) const {
    const Names shape_items = items_of(cells[shapes]);
    const Names dtype_items = items_of(cells[dtypes]);
    const Names format_items = items_of(cells[formats]);
    if (is_uncollected(shape_items.front()) || cells[dtypes].empty() || is_uncollected(cells[dtypes])) return {};
    RecordedTensors tensors(std::max(shape_items.size(), dtype_items.size()));
    for (size_t index = 0; index < tensors.size(); ++index) {
      const auto item = [&](const Names& items) { return trim(name_at(items, static_cast<int64_t>(index))); };
      if (item(shape_items).empty() && (item(dtype_items).empty() || means_absent(item(dtype_items)))) continue;
      if (index >= std::min({shape_items.size(), dtype_items.size(), format_items.size()})) {
        fail("the {} columns list different numbers of tensors", side);
      }
      if (means_absent(item(dtype_items))) continue;
      tensors[index] = recorded_tensor(item(shape_items), item(dtype_items), item(format_items));
    }
    return tensors;
  }

  /// Shows the tensors of a row that may not be readable as a call.
  std::string shapes_text(const Cells& cells) const {
    const Names dtype_items = items_of(cells[dtypes]);
    std::vector<std::string> tensors;
    int64_t index = 0;
    for (const std::string_view shape : items_of(cells[shapes])) {
      const std::string_view type = trim(name_at(dtype_items, index++));
      if (trim(shape).empty() || is_uncollected(shape)) continue;
      const std::optional<Dtype> dtype = parse_dtype(type);
      tensors.push_back(fmt::format("{}:{}", join(split(shape, ","), "x", trim), dtype ? to_text(*dtype) : type));
    }
    return join(tensors, " ");
  }

  std::string_view side;
  size_t shapes;
  size_t dtypes;
  size_t formats;
};

/// A spreadsheet that separates cells by semicolons writes decimal commas.
std::optional<double> read_duration(std::string_view cell, char separator) {
  if (cell.empty() || is_uncollected(cell)) return std::nullopt;
  std::string number(cell);
  const size_t comma = number.rfind(',');
  const size_t point = number.rfind('.');
  if (comma != std::string::npos) {
    const bool may_group = number.size() - comma == 4 && comma <= 3 && !number.starts_with('0');
    if (point == std::string::npos && separator != ';' && may_group) {
      fail("the duration {} may have a decimal comma or a thousands separator; write it with a point", in_quotes(cell));
    }
    std::erase(number, point != std::string::npos && point > comma ? ',' : '.');
    std::ranges::replace(number, ',', '.');
  }
  const auto microseconds = parse_real(number);
  if (!microseconds || !std::isfinite(*microseconds) || *microseconds < 0) {
    fail("the duration {} is not a time", in_quotes(cell));
  }
  return microseconds;
}

std::optional<int64_t> read_block_dim(std::string_view cell) {
  if (cell.empty() || is_uncollected(cell)) return std::nullopt;
  const double count = parse_real(cell).value_or(-1);
  if (count < 0 || count > INT32_MAX || count != std::floor(count)) {
    fail("the block dim {} is not a count", in_quotes(cell));
  }
  return count == 0 ? std::nullopt : std::optional(static_cast<int64_t>(count));
}

class LaunchReader {
 public:
  LaunchReader(const Header& header, Collection& collection)
      : collection_(&collection),
        separator_(header.separator()),
        name_(header.find({"Op Name", "Name"})),
        type_(header.require({"OP Type", "Type"})),
        core_(header.find({"Task Type", "Accelerator Core"})),
        block_dim_(header.find({"Block Dim", "Block Num"})),
        duration_(header.find({"Task Duration(us)", "Duration(us)"})),
        inputs_(header, "Input"),
        outputs_(header, "Output"),
        width_(1 + std::max({name_.value_or(0), type_, core_.value_or(0), block_dim_.value_or(0), duration_.value_or(0),
                             inputs_.shapes, inputs_.dtypes, inputs_.formats, outputs_.shapes, outputs_.dtypes,
                             outputs_.formats})) {}

  void operator()(const Cells& cells, const Place& place) const {
    collection_->take_record(place, cell_at(cells, type_), [&] { read(cells); }, [&] { return describe(cells); });
  }

 private:
  void require_whole(const Cells& cells) const {
    if (cells.size() < width_) fail("the row ends after {}", count_of(std::ssize(cells), "cell"));
  }

  std::string text_of(const Cells& cells, std::optional<int64_t> block_dim) const {
    std::string text = fmt::format("{}\n{}", cells[type_], block_dim.value_or(0));
    for (const TensorColumns& side : {inputs_, outputs_}) {
      for (const size_t column : {side.shapes, side.dtypes, side.formats}) text.append("\n").append(cells[column]);
    }
    return text;
  }

  Collection::Launch describe(const Cells& cells) const {
    require_whole(cells);
    const std::optional<int64_t> block_dim = read_block_dim(cell_at(cells, block_dim_));
    return {.text = text_of(cells, block_dim),
            .name = std::string(cell_at(cells, name_)),
            .shapes = inputs_.shapes_text(cells),
            .block_dim = block_dim,
            .microseconds = read_duration(cell_at(cells, duration_), separator_)};
  }

  void read(const Cells& cells) const {
    require_whole(cells);
    require_ai_core(cell_at(cells, core_));
    const std::string& kernel = cells[type_];
    collection_->require_known(kernel);
    const std::optional<int64_t> block_dim = read_block_dim(cell_at(cells, block_dim_));
    collection_->add_launch(text_of(cells, block_dim), read_duration(cell_at(cells, duration_), separator_), [&] {
      RecordedTensors inputs = inputs_.read(cells);
      if (inputs.empty()) throw NoCase("its shapes were not collected, as they are from profiling level l1 on");
      return RecordedCall{.name = std::string(cell_at(cells, name_)),
                          .kernel = kernel,
                          .inputs = std::move(inputs),
                          .outputs = outputs_.read(cells),
                          .tiling = {.block_dim = block_dim}};
    });
  }

  static void require_ai_core(std::string_view core) {
    constexpr auto kTiled = std::to_array<std::string_view>({"", "aicore", "aivectorcore", "mixaic", "mixaiv"});
    if (std::ranges::count(kTiled, fold_name(core)) > 0 || is_uncollected(core)) return;
    throw NoCase(fmt::format("it ran as {}, and not on AI cores", in_quotes(core)));
  }

  Collection* collection_;
  char separator_;
  ColumnIndex name_;
  size_t type_;
  ColumnIndex core_;
  ColumnIndex block_dim_;
  ColumnIndex duration_;
  TensorColumns inputs_;
  TensorColumns outputs_;
  size_t width_;  // how many cells a row needs
};

}  // namespace

constinit const TableKind kMsprofTable{
    .description = "a profiler's header, with OP Type or Type, and Input Shapes",
    .is_header =
        [](const Header& header) {
          return header.has({"OP Type", "Type"}) && header.has({"Input Shapes", "Task Duration(us)", "Duration(us)"});
        },
    .reader_for = [](const Header& header, const std::string& /*origin*/,
                     Collection& collection) -> TableKind::RowReader {
      if (!header.has({"Input Shapes"})) fail("the header has no column 'Input Shapes'; profile at level l1 or above");
      return LaunchReader(header, collection);
    }};

}  // namespace tilecalc
