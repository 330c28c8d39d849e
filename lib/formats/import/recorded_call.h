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

/// Is thrown for a well-formed record that cannot become a case. Equal messages are grouped, so keep them general.
class NoCase : public Error {
 public:
  using Error::Error;
};

/// A tensor with its storage shape and format, which are what the kernel's tiling sees.
struct RecordedTensor : GivenTensor {
  std::optional<Shape> logical_shape{};
  std::optional<Format> logical_format{};
  int64_t groups = 1;  // of a convolution's weight, where a profile writes its format as FRACTAL_Z:32
};

/// Holds a call's tensors by position, with nullopt for an absent one.
using RecordedTensors = std::vector<std::optional<RecordedTensor>>;

/// The tiling that CANN chose for a call, as far as it was recorded.
struct RecordedTiling {
  std::optional<uint64_t> key{};
  std::optional<int64_t> block_dim{};
  std::optional<int64_t> workspace_size{};
  std::vector<std::string> unread{};  // cells whose number is not a plain integer in range

  bool operator==(const RecordedTiling&) const = default;
};

/// A call of a kernel, as one of CANN's tools recorded it.
struct RecordedCall {
  std::string name{};
  std::string kernel{};
  RecordedTensors inputs{};
  RecordedTensors outputs{};
  bool records_attributes = false;  // profiles and logs do not
  json::Object attributes{};
  RecordedTiling tiling{};
  std::vector<std::string> socs{};  // the chips that the call is meant for; a leading "-" excludes one
  std::vector<std::string> notes{};
  Names implied{};               // attributes whose default is certain, because the kernel supports no other value
  bool is_batched = false;       // the kernel is the batched form of one that is related to the operator
  bool wants_all_cores = false;  // of an operator whose default is one core

  // `Operator::translate_call` uses the functions below to turn a kernel's call into the operator's.

  /// Removes an attribute and returns its value. Names are compared through `fold_name`.
  std::optional<json::Value> take_attribute(std::string_view attribute);

  /// Takes an attribute and converts it with `read`. An error from `read` then names the attribute.
  template <class Read>
  auto read_attribute(std::string_view attribute, Read read) {
    json::Value named;
    const json::Value& value = named.add(attribute, take_attribute(attribute).value_or(json::Value()));
    return value.is_null() ? std::nullopt : std::optional(read(json::Node(named).at(value)));
  }

  void set_attribute(std::string_view attribute, json::Value value);
  void rename_attribute(std::string_view from, std::string_view to);

  /// Removes an attribute that the operator lacks, and adds a note unless its value is 0 or false.
  void drop_attribute(std::string_view attribute);

  /// These throw `NoCase` if the tensor is absent or has no shape.
  const Shape& input_shape(size_t index) const;
  const Shape& output_shape(size_t index) const;

  /// Gives each tensor in a blocked format, such as FRACTAL_NZ, its logical shape and format. Where those are not
  /// recorded, they are worked out as `blocked.h` says.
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

// The functions below read a tensor's fields in the spelling of any of CANN's tools.

/// Recognises a type or format that marks an absent tensor: "None", "UNDEFINED", "DT_UNDEFINED" and the like.
bool means_absent(std::string_view spelling);
Dtype recorded_dtype(std::string_view spelling);
Format recorded_format(std::string_view spelling);
Shape recorded_shape(const json::Value& list);

/// Reads a tensor as profiles and logs give it, with a shape such as "8,1024".
RecordedTensor recorded_tensor(std::string_view shape, std::string_view dtype, std::string_view format);

/// Reads an array that starts with two bounds. If they are not finite and in order, it adds a note instead.
std::optional<ValueRange> recorded_range(const json::Value& list, std::vector<std::string>& notes);

}  // namespace tilecalc
