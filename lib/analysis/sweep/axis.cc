#include "lib/analysis/sweep/axis.h"

#include <algorithm>
#include <cmath>

#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/cases/shorthand.h"
#include "lib/formats/cases/tensor_reader.h"
#include "lib/formats/platforms/parts.h"

namespace tilecalc {
namespace {

/// Values other than integers are held in memory, so their number is limited.
constexpr int64_t kMostListed = 100'000;

Names items_of(const AxisText& text) {
  Names items = split(text.values, ",");
  std::ranges::transform(items, items.begin(), trim);
  if (std::ranges::any_of(items, &std::string_view::empty)) fail("a value is missing");
  return items;
}

/// A range that was written FIRST..LAST[:STEP] or FIRST..LAST:xFACTOR.
template <class Number>
struct Progression {
  Number first;
  Number last;
  Number step = 1;
  bool multiplies = false;
};

/// Parses a range, or returns nullopt if the item is a single value.
template <class Number>
std::optional<Progression<Number>> read_range(std::string_view item, Number (*read)(std::string_view)) {
  const size_t dots = item.find("..");
  if (dots == std::string_view::npos) return std::nullopt;
  const Names rest = split(item.substr(dots + 2), ":");
  if (dots == 0 || rest.size() > 2 || rest.front().starts_with('.') ||
      std::ranges::any_of(rest, &std::string_view::empty)) {
    fail("{} is not a range; write 1..512, 16..4096:16 or 1..4096:x2", in_quotes(item));
  }
  Progression<Number> range{.first = read(item.substr(0, dots)), .last = read(rest.front())};
  if (rest.size() == 2) {
    std::string_view step = rest.back();
    range.multiplies = drop_prefix(step, "x") || drop_prefix(step, "X");
    range.step = read(step);
  }
  if (range.last < range.first) fail("the range {} runs backwards; write the smaller end first", in_quotes(item));
  if (range.multiplies && (range.step <= 1 || range.first <= 0)) {
    fail("in {} the start must be above 0, and the factor above 1", in_quotes(item));
  }
  if (range.step <= 0) fail("the step of {} must be above 0", in_quotes(item));
  return range;
}

int64_t read_whole(std::string_view text) {
  auto value = parse_integer(trim(text));
  const bool has_exponent =
      !value && trim(text).find_first_not_of("0123456789e") == std::string_view::npos;  // as in 1e6
  if (const auto real = parse_real(text); has_exponent && real) value = json::to_integer(*real);
  if (!value) fail("{} is not an integer that fits 64 bits", in_quotes(text));
  return *value;
}

int64_t read_bytes(std::string_view text) {
  if (const auto value = parse_integer(trim(text))) return *value;
  const auto size = parse_size(text);
  if (!size) fail("{} is not a size in bytes, such as 196608 or 192K", in_quotes(text));
  return *size;
}

double read_finite(std::string_view text) {
  const auto value = parse_real(text);
  if (!value || !std::isfinite(*value)) fail("{} is not a finite number", in_quotes(text));
  return *value;
}

template <class Visit>
void for_each_in(const Progression<double>& range, Visit visit) {
  // The slack keeps rounding errors from dropping the last value, or from giving 1e-17 where 0 is meant.
  const double slack = 1e-9 * (range.multiplies ? range.first : range.step);
  double value = range.first;
  for (double steps = 1; value <= range.last + slack; ++steps) {
    visit(static_cast<float>(std::abs(value) < slack ? 0 : value));
    value = range.multiplies ? value * range.step : range.first + (steps * range.step);
  }
}

}  // namespace

// The sum is unsigned, because the two ends can lie more than 2⁶³ apart.
int64_t Axis::Run::at(int64_t position) const {
  return static_cast<int64_t>(static_cast<uint64_t>(first) + static_cast<uint64_t>(wrapping_multiply(position, step)));
}

Axis Axis::of_integers(const AxisText& text) { return from_items(text, read_whole); }

Axis Axis::from_items(const AxisText& text, ReadInteger read) {
  Axis axis(text.name);
  const Names items = items_of(text);
  for (const std::string_view item : items) axis.add_item(item, read, items.size() == 1);
  const auto falls = [](const Run& run, const Run& next) { return next.first <= run.last(); };
  const bool only_rises = std::ranges::adjacent_find(axis.runs_, falls) == axis.runs_.end();
  const bool only_falls = axis.size_ == std::ssize(axis.runs_) &&
                          std::ranges::adjacent_find(axis.runs_, std::less_equal(), &Run::first) == axis.runs_.end();
  axis.is_monotonic_ = only_rises || only_falls;
  axis.can_bisect_ = true;
  return axis;
}

Axis Axis::of_dtypes(const AxisText& text, Vocabulary vocabulary) {
  Axis axis(text.name);
  for (const std::string_view item : items_of(text)) {
    const Dtype dtype = read_dtype(json::Node(item), vocabulary);
    axis.add(Listed{.value = dtype, .json = to_text(dtype)});
  }
  return axis;
}

Axis Axis::of_formats(const AxisText& text, Vocabulary vocabulary) {
  Axis axis(text.name);
  for (const std::string_view item : items_of(text)) {
    const Format format = read_format(json::Node(item), vocabulary);
    axis.add(Listed{.value = format, .json = to_text(format)});
  }
  return axis;
}

Axis Axis::of_attribute(const AxisText& text, const AttributeParameter& attribute) {
  if (std::holds_alternative<int64_t>(attribute.default_value)) return of_integers(text);
  Axis axis(text.name);
  const Names items = items_of(text);
  for (const std::string_view item : items) {
    const bool is_real = std::holds_alternative<float>(attribute.default_value);
    if (const auto range = is_real ? read_range(item, read_finite) : std::nullopt) {
      axis.note_range({.size = range->step, .multiplies = range->multiplies}, items.size() == 1);
      for_each_in(*range, [&](float value) { axis.add_attribute(value); });
    } else if (std::holds_alternative<Integers>(attribute.default_value) && item.find("..") != std::string_view::npos) {
      const Axis numbers = of_integers({.name = text.name, .values = std::string(item)});
      if (const auto& step = numbers.step()) axis.note_range(*step, items.size() == 1);
      for (int64_t index = 0; index < numbers.size(); ++index) axis.add_attribute(Integers{numbers.code_at(index)});
    } else {
      axis.add_attribute(attribute_from_argument(std::string(item), attribute));
    }
  }
  return axis;
}

Axis Axis::of_figure(const AxisText& text) {
  const auto index = index_of(kPlatformFigures, text.name);
  Axis axis = from_items(text, index && kPlatformFigures.at(*index).is_size ? read_bytes : read_whole);
  const bool has_holes = index && kPlatformFigures.at(*index).member == &Platform::block_size;
  if (has_holes) axis.can_bisect_ = false;
  FigureSettings trial;
  for (const Run& run : axis.runs_) {
    trial.set(text.name, json::Node(run.last()));
    for (int64_t position = 0; position < (has_holes ? run.count : 1); ++position) {
      trial.set(text.name, json::Node(run.at(position)));
    }
  }
  return axis;
}

Axis Axis::of_field(const AxisText& text) {
  const auto is_real = [](std::string_view number) {
    return parse_real(number) && number.find_first_not_of("+-0123456789e ") != std::string_view::npos;
  };
  for (const std::string_view item : split(text.values, ",:")) {
    const size_t dots = std::min(item.find(".."), item.size());
    if (is_real(item.substr(0, dots)) || is_real(item.substr(std::min(dots + 2, item.size())))) {
      return of_attribute(text, {.name = text.name, .default_value = 0.0F, .help = {}});
    }
  }
  return of_integers(text);
}

Axis Axis::of_platforms(const AxisText& text) {
  Axis axis(text.name);
  for (const std::string_view item : items_of(text)) {
    const Profile profile = find_profile(std::string(item));
    const bool is_built_in = find_part(item) != nullptr || parse_soc(item);
    axis.add(Listed{.value = profile, .json = is_built_in ? std::string_view(profile.base->name) : item});
  }
  return axis;
}

bool Axis::has_gaps() const {
  if (!is_continuous()) return false;
  const auto [least, most] = std::minmax({code_at(0), code_at(size_ - 1)});
  return least + (size_ - 1) < most;
}

int64_t Axis::code_at(int64_t index) const {
  if (!has_integers()) return index;
  const Run& run = *std::prev(std::ranges::upper_bound(runs_, index, {}, &Run::index));
  return run.at(index - run.index);
}

json::Value Axis::json_of(int64_t code) const { return has_integers() ? code : listed_[code].json; }

std::string Axis::text_of_value(const json::Value& value) {
  const std::string text = json::to_bare_text(value);
  return value.is<json::Array>() ? join(split(without_brackets(text), ","), "x") : text;
}

void Axis::add_item(std::string_view item, ReadInteger read, bool is_only_item) {
  const auto range = read_range(item, read);
  if (!range) return add(Run{.first = read(item), .step = 1, .count = 1});
  const auto [first, last, step, multiplies] = *range;
  note_range({.size = step, .multiplies = multiplies}, is_only_item);
  if (!multiplies) {
    const uint64_t steps = (static_cast<uint64_t>(last) - static_cast<uint64_t>(first)) / static_cast<uint64_t>(step);
    return add(
        Run{.first = first, .step = step, .count = static_cast<int64_t>(std::min<uint64_t>(steps, INT64_MAX - 1)) + 1});
  }
  for (int64_t value = first;; value *= step) {
    add(Run{.first = value, .step = 1, .count = 1});
    if (value > last / step) return;
  }
}

void Axis::note_range(Step step, bool is_only_item) {
  has_range_ = true;
  if (is_only_item) step_ = std::move(step);
}

void Axis::add(Run run) {
  run.index = std::exchange(size_, saturating_add(size_, run.count));
  runs_.push_back(run);
}

void Axis::add(Listed listed) {
  if (++size_ > kMostListed) fail("an axis of values other than integers is limited to {} of them", kMostListed);
  listed_.push_back(std::move(listed));
}

void Axis::add_attribute(const AttributeValue& value) { add(Listed{.value = value, .json = attribute_json(value)}); }

}  // namespace tilecalc
