#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/error.h"
#include "lib/base/json/node.h"
#include "lib/model/case.h"

namespace tilecalc {

/// A record that is well formed, and that no case can stand for. The causes are counted, so one holds few values.
class NoCase : public Error {
 public:
  using Error::Error;
};

/// A tensor as it is stored, which is what its kernel's tiling sees.
struct RecordedTensor : GivenTensor {
  std::optional<Shape> logical_shape{};
  std::optional<Format> logical_format{};
};

/// By position; none for an absent one.
using RecordedTensors = std::vector<std::optional<RecordedTensor>>;

/// What CANN chose for a call, as far as it was collected.
struct RecordedTiling {
  std::optional<uint64_t> key{};
  std::optional<int64_t> block_dim{};
  std::optional<int64_t> workspace_size{};
  std::vector<std::string> unread{};  // cells that hold some other number

  bool operator==(const RecordedTiling&) const = default;
};

/// A call of a kernel as one of CANN's tools wrote it down.
struct RecordedCall {
  std::string name{};
  std::string kernel{};
  RecordedTensors inputs{};
  RecordedTensors outputs{};
  bool records_attributes = false;  // profiles and logs do not
  json::Object attributes{};
  RecordedTiling tiling{};
  std::vector<std::string> socs{};  // that it is meant for; a leading "-" excludes one
  std::vector<std::string> notes{};
  Names implied{};  // attributes whose defaults are no guess, because the kernel has no other way

  // For `Operator::translate_call`.

  /// Removes an attribute, named in any letter case.
  std::optional<json::Value> take_attribute(std::string_view attribute);

  /// The same through `read`, whose errors then name the attribute.
  template <class Read>
  auto read_attribute(std::string_view attribute, Read read) {
    json::Value named;
    const json::Value& value = named.add(attribute, take_attribute(attribute).value_or(json::Value()));
    return value.is_null() ? std::nullopt : std::optional(read(json::Node(named).at(value)));
  }

  void set_attribute(std::string_view attribute, json::Value value);
  void rename_attribute(std::string_view from, std::string_view to);

  /// Removes an attribute that the operator lacks, with a note if it is switched on.
  void drop_attribute(std::string_view attribute);

  /// Each fails if the tensor is absent or has no shape.
  const Shape& input_shape(size_t index) const;
  const Shape& output_shape(size_t index) const;

  /// Gives each tensor in a blocked format, such as FRACTAL_NZ, its logical shape and format.
  void use_logical_shapes();

  template <class Visit>
  void for_each_tensor(Visit visit) {
    for (RecordedTensors* tensors : {&inputs, &outputs}) {
      for (auto& tensor : *tensors) {
        if (tensor) visit(*tensor);
      }
    }
  }
};

// Each reads a part of a tensor, as any of the tools spells it.

/// "None", "UNDEFINED", "DT_UNDEFINED" and the like, as a type or a format.
bool means_absent(std::string_view spelling);
Dtype recorded_dtype(std::string_view spelling);
Format recorded_format(std::string_view spelling);

/// From an array of extents.
Shape recorded_shape(const json::Value& list);

/// As profiles and logs give one, with a shape such as "8,1024".
RecordedTensor recorded_tensor(std::string_view shape, std::string_view dtype, std::string_view format);

/// From an array that starts with the two bounds. None, with a note, if values cannot be generated between them.
std::optional<ValueRange> recorded_range(const json::Value& list, std::vector<std::string>& notes);

}  // namespace tilecalc
