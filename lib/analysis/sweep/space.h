#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/analysis/sweep/variables.h"
#include "lib/formats/cases/case_source.h"
#include "lib/formats/cases/extent_formula.h"

namespace tilecalc {

/// A point of a sweep is the code of a value on each axis. `Axis` explains the codes.
using Point = std::vector<int64_t>;

/// All the cases that one case gives as its axes vary. Their ordinals count from 0, and the last axis varies fastest.
class Space {
 public:
  /// A place in the case that takes the values of an axis.
  struct Slot {
    size_t axis;
    JsonPath path;
    Setter set;
  };

  /// An extent that follows from the axes and the platform.
  struct Formula {
    ExtentFormula formula;
    JsonPath path;
    Setter set;
  };

  /// Reads the case once for all its points. If an axis is wrong, the error names it.
  Space(const CaseText& text, CaseReader& reader, std::span<const AxisText> axes);

  /// Returns the case as it was given, with the first value of each variable.
  const Case& specimen() const { return unfinished_; }
  const std::vector<Axis>& axes() const { return axes_; }

  // The next six let a caller write the case with gaps for the values of its axes.
  CaseForm form() const { return form_; }
  const std::vector<Slot>& slots() const { return slots_; }
  const std::vector<Formula>& formulas() const { return formulas_; }
  std::optional<size_t> platform_axis() const { return platform_axis_; }
  const std::vector<size_t>& figure_axes() const { return figure_axes_; }

  /// Returns the case at this point as it would be given: with nothing derived, and before any figure is set.
  Case given_at(const Point& point) const;

  /// Parses other values in the way that this axis's were parsed, so that `--where` can compare the two.
  Axis read_like(size_t axis, const std::string& values) const { return readers_[axis]({axes_[axis].name(), values}); }

  /// Returns the axis that a key such as "point.N" stands for, if there is one.
  std::optional<size_t> axis_at(std::string_view key) const;

  /// Returns the axes that have more than one value.
  std::vector<size_t> moving_axes() const;

  /// Returns the number of points, saturated at the largest int64.
  int64_t size() const { return size_; }

  /// Returns the difference between the ordinals of two neighbours along this axis.
  int64_t stride(size_t axis) const { return strides_[axis]; }
  int64_t index_on(size_t axis, int64_t ordinal) const { return ordinal / strides_[axis] % axes_[axis].size(); }

  // These two overwrite their last argument, so that a caller can reuse its memory. Any thread may call them.
  void locate(int64_t ordinal, Point& point) const;
  void fill(const Point& point, Case& request) const;

  /// Returns text such as "N=1 C=2".
  std::string text_of(const Point& point) const;

  /// Throws an error that names the point.
  [[noreturn]] void fail_at(const Point& point, std::string_view cause) const;

  /// Makes each case one whose result will be explained.
  void want_log() { unfinished_.wants_log = true; }

 private:
  using ReadAxis = std::function<Axis(const AxisText&)>;

  void add_formulas(json::Value& object, const Signature& signature, const Names& axes);
  bool is_in_formula(size_t axis) const;
  void work_out_formulas(const Point& point, Case& request) const;
  ReadAxis bind_edit(std::string_view edit);
  void add_axis(const AxisText& text, json::Value& object, const Signature& signature);
  ReadAxis bind(const std::string& name, const Signature& signature, const std::vector<Mention>& mentions);
  void lengthen_lists(Case& request) const;
  const Profile* profile_at(const Point& point) const;
  void choose_platform(const Point& point, Case& request) const;

  std::vector<Axis> axes_;
  std::vector<ReadAxis> readers_;
  std::vector<int64_t> strides_;
  int64_t size_ = 1;
  std::vector<Slot> slots_;
  std::vector<Formula> formulas_;
  std::optional<size_t> platform_axis_;
  std::vector<size_t> figure_axes_;
  std::vector<size_t> list_attributes_;  // the attributes that are lists of integers, and are axes too

  Case unfinished_;
  CaseForm form_;
  std::optional<Profile> profile_;
  FigureSettings figures_;
};

}  // namespace tilecalc
