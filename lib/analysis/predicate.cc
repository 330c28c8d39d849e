#include "lib/analysis/predicate.h"

#include <algorithm>

#include "lib/base/json/write.h"
#include "lib/formats/platforms/profile.h"
#include "lib/formats/results/expectation.h"

namespace tilecalc {
namespace {

std::optional<size_t> position_of(std::string_view name, const Names& names) {
  const auto found = std::ranges::find(names, name);
  return found != names.end() ? std::optional<size_t>(found - names.begin()) : std::nullopt;
}

/// A field of the struct is often typed without `tiling_data.` before it.
[[noreturn]] void fail_unknown(const std::string& name, const ResultKeys& keys, const Names& axes) {
  std::vector<std::string> known = keys.paths_beside("");
  for (const Names& names : {axes, readable_figures()}) known.insert(known.end(), names.begin(), names.end());
  for (const Column& column : memory_columns()) known.push_back(column.name);
  const size_t plain = known.size();
  const std::vector<std::string> fields = keys.paths_beside("tiling_data.");
  for (const std::string& field : fields) known.push_back(field.substr(field.find('.') + 1));
  const Names names(known.begin(), known.end());
  const size_t nearest = position_of(nearest_name(name, names), names).value_or(0);
  std::string_view answer = nearest < plain ? known[nearest] : fields[nearest - plain];
  if (answer.ends_with('.')) answer.remove_suffix(1);
  fail("unknown name {}; the nearest is '{}'", in_quotes(name), answer);
}

}  // namespace

Predicate::Predicate(std::string_view text, const ResultKeys& keys, const Names& axes, const Names& strategies)
    : expression_(text) {
  for (const std::string& name : expression_.names()) {
    std::string_view bare = name;
    drop_prefix(bare, "point.");
    const std::optional<size_t> axis = position_of(bare, axes);
    is_axis_.push_back(axis.has_value());
    columns_.push_back(axis ? axis_column(name, *axis) : column_for(name, keys, axes));
    const std::vector<std::string> texts = expression_.texts_compared_with(columns_.size() - 1);
    for (const std::string& typed : texts) spellings_.push_back({columns_.size() - 1, typed, spellings_of(typed)});
    if (axis || (name != "status" && (name != "strategy" || strategies.empty()))) continue;
    const Names known = name == "status" ? Names{"ok", "rejected"} : strategies;
    for (const std::string& value : texts) {
      if (!position_of(value, known)) throw Error(unknown_name(name, value, known));
    }
  }
}

Column Predicate::column_for(const std::string& name, const ResultKeys& keys, const Names& axes) {
  // Unlike the result's own key, this has a value for a built-in part too.
  std::string_view bare = name;
  drop_prefix(bare, "platform_figures.");
  if (const auto figure = position_of(bare, readable_figures())) {
    return {.name = name, .read = [index = *figure](const ResultView& view) {
              return json::Value(figure_value(view.request.platform, index));
            }};
  }
  const Columns memories = memory_columns();
  if (const auto memory = index_of(memories, name)) return memories[*memory];
  if (name.find('.') == std::string::npos && !keys.has(name)) fail_unknown(name, keys, axes);
  keys.require_path(name);
  keys_.push_back(name);
  return result_column(name);
}

bool Predicate::reads_run() const { return std::ranges::any_of(keys_, is_key_of_run); }

std::optional<bool> Predicate::holds(const ResultView& view) const { return expression_.holds(reader_of(view)); }

std::string Predicate::values_text(const ResultView& view) const {
  std::vector<std::string> values;
  for (const Column& column : columns_) {
    const json::Value value = column.read(view);
    if (!value.is_null()) values.push_back(fmt::format("{} = {}", column.name, json::to_line(value)));
  }
  const std::string sides = expression_.sides_text(reader_of(view));
  return printable(values.empty() ? sides : fmt::format("{}, with {}", sides, join(values, ", ")));
}

std::string_view Predicate::absent_name(const ResultView& view) const {
  const auto absent = std::ranges::find_if(columns_, [&](const Column& column) { return column.read(view).is_null(); });
  return absent != columns_.end() ? std::string_view(absent->name) : "";
}

std::string Predicate::text_at(const ResultView& view) const {
  std::string written;
  size_t copied = 0;
  for (const auto& [name, begin, end] : expression_.uses()) {
    if (!is_axis_[name]) continue;
    written.append(text(), copied, begin - copied).append(json::to_line(columns_[name].read(view)));
    copied = end;
  }
  return written.append(text(), copied);
}

Expression::ValueOf Predicate::reader_of(const ResultView& view) const {
  return [this, &view](size_t name) { return as_typed(name, columns_[name].read(view)); };
}

json::Value Predicate::as_typed(size_t name, json::Value value) const {
  const auto* text = value.get_if<std::string>();
  if (text == nullptr) return value;
  const std::string lower = lower_case(*text);
  for (const Spelling& spelling : spellings_) {
    if (spelling.name == name && std::ranges::count(spelling.in_results, lower) > 0) return spelling.typed;
  }
  return value;
}

Predicate PredicateReader::read(std::string_view text) {
  if (!keys_ || unbuilt_ != operators_.unbuilt().size()) {
    unbuilt_ = operators_.unbuilt().size();
    keys_.emplace(operators_, axes_);
    strategies_.clear();
    if (unbuilt_ == 0 && std::ranges::all_of(operators_, &Operator::has_fixed_strategies)) {
      for (const Operator* op : operators_) std::ranges::copy(strategy_names(*op), std::back_inserter(strategies_));
    }
  }
  return {text, *keys_, axes_, strategies_};
}

Names strategy_names(const Operator& op) {
  Names names;
  for (const Strategy* strategy : op.strategies) names.push_back(strategy->name);
  names.push_back(Result::kNoStrategy);
  return names;
}

}  // namespace tilecalc
