#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "lib/model/operator.h"
#include "lib/tiling/split.h"

namespace tilecalc {

/// The checks that only an edited plan of a built-in operator can fail. A strategy states its rules through this class.
///
/// A plan that gets `invalid_tiling` is never given to a strategy's other code. So that code may divide by whatever
/// `counts` names, and multiply whatever `fits` and the axes have bounded.
class FieldCheck {
 public:
  /// One of the struct's fields. Its address gives its name for a message.
  struct Number {
    template <std::integral T>
    Number(const T& field) : address(&field), value(static_cast<int64_t>(field)) {}

    const void* address;
    int64_t value;
  };
  using Numbers = std::initializer_list<Number>;

  /// No index is above this, which leaves room for a few sums and for an element's size.
  static constexpr int64_t kMostIndex = int64_t{1} << 56;

  FieldCheck(const Case& request, const Plan& plan) : request_(request), plan_(plan) {}

  const Case& request() const { return request_; }
  const Plan& plan() const { return plan_; }

  /// Tells where the rules keep their copy of the struct. Call it first.
  void locate(const void* tiling) { start_ = tiling; }

  /// Returns whether each of the `positive` fields is so, and each other integer is from 0 to `kMostIndex` unless it is
  /// `free`. Call it second, and nothing else if it fails.
  bool counts(Numbers positive, Numbers free = {});

  // A failure of these three is `invalid_tiling`.
  void positive(Numbers fields);
  void fits(std::initializer_list<int64_t> factors);
  void cores(Numbers fields);

  template <class... Args>
  void require(bool holds, fmt::format_string<const Args&...> format, const Args&... args) {
    if (!holds) warn(Hazard::kInvalidTiling, format, args...);
  }

  /// Each of these fields counts elements that must fill whole blocks of UB.
  void whole_blocks(Numbers fields, int64_t element_size);
  void whole_fractals(Numbers fields, int64_t unit);

  /// The field must have the value that the case gives it.
  void equals(Number field, int64_t wanted, Hazard hazard = Hazard::kWrongResult);

  /// The same for all the fields from `first` to `last`, which the unedited plan has right if its struct is the same.
  void unchanged(const void* first, const void* last, Hazard hazard = Hazard::kWrongResult);

  /// The kernel's own section of the workspace must hold this much.
  void workspace(int64_t bytes);

  /// Lets an index along one of a tensor's axes go `count` steps further. The axes together must stay below
  /// `kMostIndex`.
  void reach(size_t axis, int64_t count, int64_t step = 1);

  /// The `pieces` along an axis must make up `extent`, and the last must be no larger than the others.
  void pieces(size_t axis, std::string_view what, const Split& pieces, int64_t extent);

  template <class... Args>
  void warn(Hazard hazard, fmt::format_string<const Args&...> format, const Args&... args) {
    add(hazard, fmt::format(format, args...));
  }

  bool is_valid() const { return !has_warning(warnings_, Hazard::kInvalidTiling); }

  /// Returns the first failure of each hazard, or only that of `invalid_tiling` if there is one.
  Warnings finish() &&;

 private:
  size_t offset_of(const void* field) const;
  std::string name_of(Number field) const;
  void add(Hazard hazard, std::string text);

  const Case& request_;
  const Plan& plan_;
  const void* start_ = nullptr;
  std::array<int64_t, 3> reaches_ = {1, 1, 1};
  Warnings warnings_;
};

/// Whether an audit has found that nothing can be worked out from a built-in operator's plan.
inline bool is_unusable(const Result& result) { return has_warning(result.warnings, Hazard::kInvalidTiling); }

}  // namespace tilecalc
