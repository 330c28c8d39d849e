#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "lib/model/platform.h"
#include "lib/model/shape.h"
#include "lib/model/signature.h"
#include "lib/model/tiling_edits.h"

namespace tilecalc {

class Operator;

struct ValueRange {
  double low;
  double high;

  bool operator==(const ValueRange&) const = default;
};

/// A tensor as a case gives it. In a case that has been read, every input has its shape and dtype.
struct GivenTensor {
  std::optional<Shape> shape{};
  std::optional<Dtype> dtype{};
  std::optional<Format> format{};
  std::optional<Shape> origin_shape{};  // as the framework had the tensor, before CANN chose how to store it
  std::optional<Format> origin_format{};
  std::optional<Integers> strides{};  // of a view, in elements. They say where values lie, and change none
  std::optional<int64_t> offset{};
  std::optional<std::vector<double>> data{};                          // row-major
  std::map<size_t, std::variant<int64_t, uint64_t>> long_integers{};  // the items of `data` beyond 2^53, by position
  std::string file{};
  std::optional<ValueRange> range{};

  bool has_values() const { return data || !file.empty(); }
  bool operator==(const GivenTensor&) const = default;
};

/// An entry for each parameter of a signature.
using GivenTensors = std::vector<std::optional<GivenTensor>>;

/// The way in which CANN is asked to launch an operator. Through aclnn, as from PyTorch, an absent optional input keeps
/// its index. In a graph, the later inputs move down.
enum class Caller : uint8_t { kAclnn, kGraph };

Names caller_names();  // in the order of the enum
std::string_view to_text(Caller caller);
std::optional<Caller> parse_caller(std::string_view name);

/// How a user's host code is called. A built-in operator tiles alike under all of these.
struct CallSettings {
  std::optional<Caller> caller{};             // without one, the operator chooses
  bool tiling_only = false;                   // the tensors count as given: nothing is checked, and nothing inferred
  int32_t deterministic = 0;                  // what `GetDeterministic` gives
  std::optional<std::string> compile_info{};  // what `GetCompiledJson` gives

  /// Hexadecimal, with ?? for a byte that stays. Without a `compile_info`, these take the place of `TilingParse`.
  std::optional<std::string> compile_info_bytes{};
  bool by_position = false;  // the tensors and attributes are passed in the order written, whatever is declared
};

/// The reference that is the same kernel under other tilings.
inline constexpr std::string_view kRetile = "retile";

/// One call of an operator on one platform. The lists follow the operator's signature.
struct Case {
  const Operator* op = nullptr;
  std::string name;
  Platform platform;
  GivenTensors inputs;
  std::vector<std::optional<AttributeValue>> attributes;
  GivenTensors outputs;
  CallSettings call{};
  TilingEdits edits{};
  std::string reference{};           // what judges a run: "retile", or a Python file with an optional ":FUNCTION"
  std::vector<std::string> assumed;  // what was chosen because the input did not say
  bool wants_log = false;            // the result will be explained, so the operator's code should log at every level

  /// The type of an input that is present.
  TensorType input(size_t index, Format default_format = Format::kNd) const;

  /// The value that the case gives, or else the attribute's default.
  const AttributeValue& attribute_value(size_t index) const;

  template <class T>
  const T& attribute(size_t index) const {
    return std::get<T>(attribute_value(index));
  }
};

}  // namespace tilecalc
