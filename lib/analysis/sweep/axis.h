#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lib/formats/platforms/profile.h"

namespace tilecalc {

/// The NAME=VALUES of a `--vary`, as it was typed. What the values mean depends on the case.
struct AxisText {
  std::string name;
  std::string values;
};

/// The values that one name takes in a sweep. Each value has an int64 code. An integer is its own code, so that
/// bisection can reach those between the given ones. Any other value is "listed", and its code is its position.
class Axis {
 public:
  /// A run of `count` integers that are `step` apart.
  struct Run {
    int64_t first;
    int64_t step;
    int64_t count;
    int64_t index = 0;  // the position of `first` on the axis

    int64_t at(int64_t position) const;
    int64_t last() const { return at(count - 1); }
  };

  /// What takes a range from one value to the next: the 16 of `16..4096:16`, or the 2 of `1..4096:x2`.
  struct Step {
    json::Value size;
    bool multiplies;
  };

  // Each of these parses the values as one kind, or throws an error that gives the cause.
  static Axis of_integers(const AxisText& text);
  static Axis of_dtypes(const AxisText& text, Vocabulary vocabulary);
  static Axis of_formats(const AxisText& text, Vocabulary vocabulary);
  static Axis of_attribute(const AxisText& text, const AttributeParameter& attribute);
  static Axis of_figure(const AxisText& text);
  static Axis of_field(const AxisText& text);  // of the tiling: integers, or floats if any value is not one
  static Axis of_platforms(const AxisText& text);

  const std::string& name() const { return name_; }

  /// Returns the number of values, saturated at the largest int64.
  int64_t size() const { return size_; }
  int64_t code_at(int64_t index) const;

  /// Returns the integers in the order given, or nothing if the values are listed.
  const std::vector<Run>& runs() const { return runs_; }

  /// Returns the step, if the values were written as one range.
  const std::optional<Step>& step() const { return step_; }

  bool has_integers() const { return listed_.empty(); }

  /// Returns true if every integer between two of the values is valid too.
  bool can_bisect() const { return can_bisect_; }

  /// Returns true if consecutive values are neighbours, so that a boundary can lie between them. That holds for
  /// integers and for ranges. Other values, such as platforms or types, are alternatives in whatever order they came.
  bool has_order() const { return can_bisect_ || has_range_; }

  /// Returns true if the axis can be bisected, and its values only rise or only fall.
  bool is_continuous() const { return can_bisect_ && is_monotonic_; }

  /// Returns true if the axis is continuous but skips integers, as 16..4096:16 does.
  bool has_gaps() const;

  template <class T>
  const T& listed(int64_t code) const {
    return std::get<T>(listed_[code].value);
  }

  /// Returns a value in its canonical spelling, such as "float16" for `fp16`.
  json::Value json_of(int64_t code) const;

  /// Returns a value as it can be typed after `--vary`.
  std::string text_of(int64_t code) const { return text_of_value(json_of(code)); }
  static std::string text_of_value(const json::Value& value);

 private:
  struct Listed {
    std::variant<Dtype, Format, AttributeValue, Profile> value;
    json::Value json;
  };

  using ReadInteger = int64_t (*)(std::string_view);

  explicit Axis(std::string name) : name_(std::move(name)) {}
  static Axis from_items(const AxisText& text, ReadInteger read);

  void add_item(std::string_view item, ReadInteger read, bool is_only_item);
  void note_range(Step step, bool is_only_item);
  void add(Run run);
  void add(Listed listed);
  void add_attribute(const AttributeValue& value);

  std::string name_;
  std::vector<Run> runs_;
  std::vector<Listed> listed_;
  std::optional<Step> step_;
  int64_t size_ = 0;
  bool has_range_ = false;
  bool can_bisect_ = false;
  bool is_monotonic_ = false;
};

}  // namespace tilecalc
