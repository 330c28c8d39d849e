#include "lib/analysis/columns.h"

#include <array>

#include "lib/analysis/explain.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/results/result_json.h"
#include "lib/model/fields.h"

namespace tilecalc {
namespace {

struct Shortcut {
  std::string_view name;
  json::Value (*read)(const ResultView&);
};

template <auto kMember>
json::Value of_plan(const ResultView& view) {
  return view.result.plan ? static_cast<uint64_t>((*view.result.plan).*kMember) : json::Value();
}

constexpr auto kShortcuts = std::to_array<Shortcut>({
    {"name", [](const ResultView& view) { return view.request.name.empty() ? json::Value() : view.request.name; }},
    {"op", [](const ResultView& view) { return json::Value(view.request.op->name); }},
    {"platform", [](const ResultView& view) { return json::Value(view.request.platform.name); }},
    {"status", [](const ResultView& view) { return json::Value(view.result.status()); }},
    {"reason",
     [](const ResultView& view) { return view.result.accepted() ? json::Value() : view.result.reason.text(); }},
    {"strategy",
     [](const ResultView& view) { return view.result.accepted() ? view.result.strategy_name() : json::Value(); }},
    {"route.path", [](const ResultView& view) { return view.result.route ? view.result.route->path : json::Value(); }},
    {"tiling_key", of_plan<&Plan::key>},
    {"block_dim", of_plan<&Plan::block_dim>},
    {"workspace_size", of_plan<&Plan::workspace_size>},
});

json::Value value_in_row(const ResultView& view, const std::string& key) {
  const json::Value* value =
      (key.starts_with("explain") ? view.explained_row(timing_for(key)) : view.row()).find_path(key);
  return value != nullptr ? *value : json::Value();
}

Column field_column(const std::string& key, const Names& path) {
  return {.name = key,
          .read = [key, keys = std::vector<std::string>(path.begin() + 1, path.end())](const ResultView& view) {
            if (!view.result.plan) return json::Value();
            const TilingData& data = view.result.plan->data;
            if (data.layout().is_raw) return value_in_row(view, key);
            const std::optional<FieldPlace> place = find_field(data.layout(), keys);
            return place ? field_json(*place, data.bytes()) : json::Value();
          }};
}

/// For the path outputs.NAME.shape.AXIS.
Column extent_column(const std::string& key, const Names& path, size_t axis) {
  return {.name = key, .read = [key, name = std::string(path[1]), axis](const ResultView& view) {
            const auto& parameters = view.request.op->signature.outputs;
            const auto index = index_of(parameters, name);
            if (!view.result.accepted() || !index || parameters[*index].position) return json::Value();
            const Shape& shape = view.result.outputs[*index].type.shape;
            return axis < shape.rank() ? json::Value(shape[axis]) : json::Value();
          }};
}

}  // namespace

json::Value& ResultView::row() const {
  if (row_) return *row_;
  row_ = result_json(request, result, run, profile_);
  if (explanation != nullptr) row_->add("explain", explanation_json(result, *explanation));
  return *row_;
}

json::Value& ResultView::explained_row(Timing timing) const {
  if (explanation == nullptr && explained_ < timing) {
    add_explanation(row(), request, result, timing);
    explained_ = timing;
  }
  return row();
}

Column result_column(const std::string& key) {
  if (const auto index = index_of(kShortcuts, key)) return {.name = key, .read = kShortcuts.at(*index).read};
  const Names path = split(key, ".");
  if (path.size() > 1 && path[0] == "tiling_data") return field_column(key, path);
  if (const auto axis = parse_unsigned(path.back());
      axis && path.size() == 4 && path[0] == "outputs" && path[2] == "shape") {
    return extent_column(key, path, *axis);
  }
  return {.name = key, .read = [key](const ResultView& view) { return value_in_row(view, key); }};
}

Column axis_column(const std::string& name, size_t axis) {
  return {.name = name, .read = [axis](const ResultView& view) { return view.axis_value(axis); }};
}

Columns memory_columns() {
  Columns columns;
  for (size_t index = 0; index < kMemories.size(); ++index) {
    columns.push_back(
        {.name = fmt::format("{}_used", code_of(kMemories[index])), .read = [index](const ResultView& view) {
           return view.result.peak ? (*view.result.peak)[index] : json::Value();
         }});
  }
  return columns;
}

Columns estimate_columns() {
  return {result_column("explain.estimate.microseconds"), result_column("explain.estimate.bound"),
          result_column("explain.estimate.checked")};
}

std::vector<std::string> spellings_of(std::string_view typed) {
  std::vector<std::string> spellings;
  const auto add = [&](const json::Value& value) { spellings.push_back(lower_case(json::to_bare_text(value))); };
  add(typed);
  add(fmt::format("[{}]", join(split(typed, "x,"), ",")));
  if (typed == "0" || typed == "1") add(typed == "1");
  if (const auto dtype = parse_dtype(typed, Vocabulary::kAllOfCann)) add(to_text(*dtype));
  if (const auto format = parse_format(typed, Vocabulary::kAllOfCann)) add(to_text(*format));
  if (const auto soc = parse_soc(typed)) add(default_part(*soc).name);
  if (const Platform* part = find_part(typed)) add(part->name);
  if (const auto size = parse_integer(typed) ? parse_integer(typed) : parse_size(typed)) add(*size);
  if (const auto real = parse_real(typed)) add(static_cast<float>(*real));
  return spellings;
}

}  // namespace tilecalc
