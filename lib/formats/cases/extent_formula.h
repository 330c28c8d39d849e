#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "lib/base/expression/expression.h"
#include "lib/model/platform.h"

namespace tilecalc {

/// An extent that is an expression of a sweep's axes and of the platform's figures, as `2*H` is.
class ExtentFormula {
 public:
  /// Throws an error for a name that is neither.
  ExtentFormula(std::string_view text, const Names& axes);

  /// Tells a formula from a number, a variable or a misspelt one of those.
  static bool is_formula(std::string_view text);

  const Expression& expression() const { return expression_; }

  /// Returns the axis that a name of the expression stands for, or nothing if it is a figure.
  std::optional<size_t> axis_of(size_t name) const { return sources_[name].axis; }

  /// `axis_value` takes the position of an axis.
  int64_t value(const Platform& platform, const Expression::ValueOf& axis_value) const;

 private:
  struct Source {
    std::optional<size_t> axis;
    size_t figure;
  };

  Expression expression_;
  std::vector<Source> sources_;
};

}  // namespace tilecalc
