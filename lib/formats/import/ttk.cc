#include <algorithm>

#include "lib/base/files/python_literal.h"
#include "lib/base/json/write.h"
#include "lib/formats/import/source.h"

namespace tilecalc {
namespace {

/// A row of a TTK table, whose cells are Python literals.
class Row {
 public:
  Row(const Header& header, const Cells& cells) : header_(header), cells_(cells) {}

  std::string_view text(ColumnNames names) const {
    for (const std::string_view name : names) {
      if (const std::string_view cell = cell_at(cells_, header_.find({name})); !cell.empty()) return cell;
    }
    return {};
  }

  /// Passes the parsed cell, or null for an empty one, to `read_value`. An error gains the column's name.
  template <class Read>
  auto read(ColumnNames names, Read read_value) const {
    try {
      const std::string_view cell = text(names);
      return read_value(cell.empty() ? json::Value() : parse_python_literal(cell));
    } catch (const NoCase&) {
      throw;
    } catch (const Error& error) {
      fail("{}: {}", *std::ranges::find_if(names, [&](std::string_view name) { return !text({name}).empty(); }),
           error.what());
    }
  }

  /// Reads a cell as a list. A single value is a list of one.
  json::Array list(ColumnNames names) const {
    return read(names, [](const json::Value& value) {
      if (const auto* items = value.get_if<json::Array>()) return *items;
      return value.is_null() ? json::Array() : json::Array{value};
    });
  }

  /// Reads one shape for each tensor, or nullopt if it is absent. A string asks for inference, and gives no shapes.
  std::vector<std::optional<Shape>> shapes(ColumnNames names) const {
    return read(names, [](const json::Value& value) {
      std::vector<std::optional<Shape>> shapes;
      if (value.is_null() || value.is<std::string>()) return shapes;
      for (const json::Value& item : json::Node(value).array()) {
        shapes.push_back(item.is_null() ? std::nullopt : std::optional(recorded_shape(item)));
      }
      return shapes;
    });
  }

 private:
  const Header& header_;
  const Cells& cells_;
};

/// Returns a tensor's entry in a list, or null past the end. A list of one applies to every tensor.
json::Value item_for(const json::Array& list, size_t tensor) {
  if (list.size() == 1) return list.front();
  return tensor < list.size() ? list[tensor] : json::Value();
}

bool is_absent(const json::Value& name) { return name.is_null() || means_absent(json::to_bare_text(name)); }

std::optional<Format> format_of(const json::Value& name) {
  return is_absent(name) ? std::nullopt : std::optional(recorded_format(json::to_bare_text(name)));
}

/// The cells of one row that describe the inputs, or the outputs.
struct TensorLists {
  std::vector<std::optional<Shape>> shapes;
  std::vector<std::optional<Shape>> logical_shapes;
  json::Array dtypes;
  json::Array formats;
  json::Array logical_formats;
  json::Array files;

  RecordedTensors tensors(const std::string& origin) const {
    // Outputs whose shapes are left to inference still have their types and files.
    RecordedTensors all(shapes.empty() ? std::max(dtypes.size(), files.size()) : shapes.size());
    for (size_t index = 0; index < all.size(); ++index) {
      const json::Value dtype = item_for(dtypes, index);
      if (shapes.empty() ? is_absent(dtype) && files.empty() : !shapes[index]) continue;
      RecordedTensor& tensor = all[index].emplace();
      if (!shapes.empty()) tensor.shape = shapes[index];
      if (!is_absent(dtype)) tensor.dtype = recorded_dtype(json::to_bare_text(dtype));
      tensor.format = format_of(item_for(formats, index));
      if (index < logical_shapes.size()) tensor.logical_shape = logical_shapes[index];
      tensor.logical_format = format_of(item_for(logical_formats, index));
      const auto* file = index < files.size() ? files[index].get_if<std::string>() : nullptr;
      if (file != nullptr && !file->empty()) tensor.file = path_from(origin, *file);
    }
    return all;
  }
};

void read_inputs(const Row& row, const std::string& origin, RecordedCall& call) {
  const TensorLists lists{.shapes = row.shapes({"input_shapes", "stc_inputs"}),
                          .logical_shapes = row.shapes({"input_ori_shapes", "stc_ori_inputs"}),
                          .dtypes = row.list({"input_dtypes", "stc_input_dtypes"}),
                          .formats = row.list({"input_formats", "stc_input_formats"}),
                          .logical_formats = row.list({"input_ori_formats", "stc_input_ori_formats"}),
                          .files = row.list({"manual_input_binaries", "manual_input_data_binaries"})};
  if (lists.shapes.empty()) fail("input_shapes holds no shape");
  call.inputs = lists.tensors(origin);
  json::Array ranges = row.list({"input_data_ranges"});
  if (!ranges.empty() && json::to_real(ranges.front())) ranges = json::Array{json::Value(ranges)};
  for (size_t index = 0; index < call.inputs.size(); ++index) {
    auto& input = call.inputs[index];
    if (!input) continue;
    if (!input->dtype) fail("input_dtypes has no type for input {}", index);
    if (input->file.empty()) input->range = recorded_range(item_for(ranges, index), call.notes);
  }
}

void read_outputs(const Row& row, const std::string& origin, RecordedCall& call) {
  const TensorLists lists{.shapes = row.shapes({"output_shapes", "stc_outputs"}),
                          .logical_shapes = row.shapes({"output_ori_shapes", "stc_ori_outputs"}),
                          .dtypes = row.list({"output_dtypes"}),
                          .formats = row.list({"output_formats"}),
                          .logical_formats = row.list({"output_ori_formats"}),
                          .files = row.list({"manual_golden_binaries", "manual_output_data_binaries"})};
  call.outputs = lists.tensors(origin);
}

json::Object read_attributes(const Row& row) {
  json::Object attributes;
  for (const std::string_view column : {"attributes", "other_compilation_params", "other_runtime_params"}) {
    row.read({column}, [&](const json::Value& dict) {
      if (dict.is_null()) return;
      std::ranges::copy_if(json::Node(dict).object(), std::back_inserter(attributes), [](const json::Member& member) {
        return !member.key.starts_with('#') && fold_name(member.key) != "dynamicshape";
      });
    });
  }
  return attributes;
}

bool is_enabled(std::string_view cell) {
  const std::string lower = lower_case(cell);
  if (lower.empty() || lower == "true" || lower == "yes" || parse_real(lower) == 1) return true;
  if (lower == "false" || lower == "no" || parse_real(lower) == 0) return false;
  fail("is_enabled: expected True or False, found {}", in_quotes(cell));
}

/// TTK writes a key in decimal and again in hex, as in "102 (0x66)". This drops the second, if the two agree.
std::string_view without_hex_twin(std::string_view cell) {
  const size_t open = cell.find('(');
  if (open == std::string_view::npos) return cell;
  const std::string_view first = trim(cell.substr(0, open));
  return parse_unsigned(first) == parse_unsigned(without_brackets(cell.substr(open))) ? first : cell;
}

/// Reads an integer up to `most`, and gives nullopt for text such as FAILURE. Any other number, such as a spreadsheet's
/// 1.1E+07, gives nullopt too and is added to `unread`.
std::optional<uint64_t> read_count(const Row& row, const std::string& column, uint64_t most,
                                   std::vector<std::string>& unread) {
  std::string_view cell = without_hex_twin(without_brackets(row.text({column})));
  if (cell.ends_with(',')) cell.remove_suffix(1);
  if (cell.ends_with(".0")) cell.remove_suffix(2);
  if (const auto count = parse_unsigned(cell); count && *count <= most) return count;
  if (cell.find_first_of("0123456789") == 0) {
    unread.push_back(fmt::format("{} {}", column, in_quotes(row.text({column}))));
  }
  return std::nullopt;
}

/// Reads the tiling that was recorded for the dynamic kernel, or else for the binary one.
RecordedTiling read_tiling(const Row& row) {
  for (const std::string build : {"dyn", "bin"}) {
    RecordedTiling tiling;
    tiling.key = read_count(row, build + "_tiling_key", UINT64_MAX, tiling.unread);
    tiling.block_dim = read_count(row, build + "_block_dim", INT32_MAX, tiling.unread);
    tiling.workspace_size = read_count(row, build + "_workspaces", INT64_MAX, tiling.unread);
    if (tiling.block_dim == 0) tiling.block_dim.reset();
    if (tiling != RecordedTiling()) return tiling;
  }
  return {};
}

bool has_results(const Header& header) {
  return header.has(
      {"dyn_tiling_key", "dyn_block_dim", "dyn_workspaces", "bin_tiling_key", "bin_block_dim", "bin_workspaces"});
}

RecordedCall read_test(const Header& header, const Cells& cells, const Place& place, const std::string& origin) {
  const Row row(header, cells);
  if (!is_enabled(row.text({"is_enabled"}))) throw NoCase("is_enabled is false");
  RecordedCall call{.name = std::string(row.text({"testcase_name"})),
                    .kernel = std::string(row.text({"op_name"})),
                    .records_attributes = true,
                    .attributes = read_attributes(row),
                    .tiling = read_tiling(row)};
  if (call.name.empty()) call.name = fmt::format("{}_line_{}", call.kernel, place.line);
  if (cells.size() < header.size()) {
    call.notes.push_back(fmt::format("the row ends after {} of {} cells", cells.size(), header.size()));
  }
  read_inputs(row, origin, call);
  read_outputs(row, origin, call);
  for (const json::Value& soc : row.list({"soc_series"})) call.socs.push_back(json::to_bare_text(soc));
  return call;
}

TableKind::RowReader result_reader(const Header& header, Collection& collection) {
  return [header, &collection](const Cells& cells, const Place& place) {
    const Row row(header, cells);
    collection.take_record(place, "", [&] {
      if (cells.size() < header.size()) fail("the row ends after {} of {} cells", cells.size(), header.size());
      const RecordedTiling tiling = read_tiling(row);
      if (tiling == RecordedTiling()) throw NoCase("a result that holds no tiling, as after a failed run");
      collection.add_test_result(place, std::string(row.text({"testcase_name"})), tiling);
    });
  };
}

TableKind::RowReader reader_for(const Header& header, const std::string& origin, Collection& collection) {
  if (!header.has({"op_name"}) && header.has({"api_name"})) {
    throw NoCase(
        "the header has api_name in place of op_name: these are cases of an aclnn or framework call, not of a kernel");
  }
  if (has_results(header) && !header.has({"input_shapes", "stc_inputs"})) return result_reader(header, collection);
  const size_t kernel = header.require({"op_name"});
  header.require({"input_shapes", "stc_inputs"});
  header.require({"input_dtypes", "stc_input_dtypes"});
  return [=, &collection](const Cells& cells, const Place& place) {
    collection.take_record(place, cell_at(cells, kernel), [&] {
      collection.require_known(cell_at(cells, kernel));
      collection.add_test(read_test(header, cells, place, origin));
    });
  };
}

/// op_name and input_shapes do not identify TTK, because they match a profiler's "Op Name" and "Input Shapes".
bool is_header(const Header& header) {
  return header.size() > 1 && header.has({"testcase_name", "input_dtypes", "stc_input_dtypes"});
}

}  // namespace

constinit const TableKind kTtkTable{.description = "a TTK header, with testcase_name or input_dtypes",
                                    .is_header = is_header,
                                    .reader_for = reader_for};

}  // namespace tilecalc
