#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "lib/model/format.h"

namespace tilecalc {

using Integers = std::vector<int64_t>;
using AttributeValue = std::variant<int64_t, float, bool, Format, std::vector<bool>, Integers, std::string,
                                    std::vector<float>, std::vector<Integers>>;

struct TensorParameter {
  std::string_view name;
  std::string_view help;
  bool optional = false;     // inputs: may be left out
  bool may_be_view = false;  // inputs: may have strides and an offset
  bool any_shape = false;    // outputs: a shape that the case gives is not compared
  bool has_layout = false;   // outputs: a format that the case gives is compared

  /// Set for a dynamic input or output. Such a list has one parameter for each of its tensors, all with the same name.
  std::optional<size_t> position{};
};

struct AttributeParameter {
  std::string_view name;
  AttributeValue default_value;  // the type that it holds is the attribute's type
  std::string_view help;
  bool required = false;  // if so, `default_value` gives only the type
};

/// An operator's parameters, in CANN's order and under CANN's names. Reading, defaults and help all follow from it.
struct Signature {
  std::vector<TensorParameter> inputs;
  std::vector<AttributeParameter> attributes;
  std::vector<TensorParameter> outputs;
  Vocabulary vocabulary = Vocabulary::kCommon;

  /// Nothing is declared: a case brings its own names, and they count in the order written.
  bool is_open = false;

  /// It was made for the tensors of one case, and that step has already refused any unknown name.
  bool is_fitted = false;
};

}  // namespace tilecalc
