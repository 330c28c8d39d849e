#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/model/signature.h"
#include "lib/model/soc.h"
#include "lib/model/tiling_data.h"

// What a plugin says of itself. `sdk/host/runtime/description.cc` writes it.
namespace tilecalc::plugin {

/// A declared input or output.
struct Port {
  std::string name;
  bool required = false;
  bool is_list = false;
  std::vector<Dtype> types{};  // one for each column, unless they are a set; none for any type
  bool types_are_set = false;
  std::vector<Format> formats{};
  bool needs_values = false;
  std::string type_from{};  // the port that it follows
  std::string format_from{};
};

struct Ports {
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

struct Attribute {
  std::string name;
  bool required;
  AttributeValue default_value;
};

/// One `AddConfig`.
struct Config {
  std::optional<Soc> soc;  // none if tilecalc does not know it
  Ports ports;
};

/// Chips whose sources `build` did not link.
struct LeftOut {
  std::string folder;
  std::vector<Soc> socs;
};

struct OperatorDescription {
  std::string name;
  uint32_t number = 0;  // in the plugin
  bool has_definition = false;
  Ports ports{};
  std::vector<Attribute> attributes{};  // with the private ones last
  std::vector<Config> configs{};
  std::vector<int64_t> inputs_with_values{};
  std::vector<LeftOut> left_out{};
};

struct StructDescription {
  std::string name;  // empty if there is no debug information
  Layout layout;
  bool is_plain;
};

/// One `REGISTER_TILING_DATA_CLASS`.
struct Label {
  std::string text;
  size_t struct_index;
};

struct KeyParameter {
  std::string name;
  uint64_t bits;
  std::optional<std::vector<std::pair<uint64_t, uint64_t>>> ranges;  // inclusive; without them a value is its own code

  bool operator==(const KeyParameter&) const = default;
};

struct KeyList {
  std::string op;
  std::vector<KeyParameter> parameters;
};

struct Description {
  std::vector<OperatorDescription> operators;  // that have a tiling function
  std::vector<StructDescription> structs;
  std::vector<Label> labels;
  std::vector<KeyList> key_lists;
};

/// It fails with the worker's error, if the text is one.
Description read_description(std::string_view text);

}  // namespace tilecalc::plugin
