#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/model/signature.h"
#include "lib/model/soc.h"
#include "lib/model/source_options.h"
#include "lib/model/tiling_data.h"

// What a plugin says about itself. `sdk/host/runtime/description.cc` writes it as JSON.
namespace tilecalc::plugin {

/// A declared input or output.
struct Port {
  std::string name;
  bool required = false;
  bool is_list = false;
  std::vector<Dtype> types{};  // one for each column (combination of types); empty if any type will do
  bool types_are_set = false;  // if true, `types` are alternatives that hold in every column
  std::vector<Format> formats{};
  bool needs_values = false;
  std::string type_from{};  // the port whose type this one follows, if any
  std::string format_from{};
  bool is_shaped_by_kernel = false;
  std::vector<double> initial_values{};  // one, or one for each of the types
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

/// One `AddConfig` of a definition. Its ports replace or add to the definition's on one family of chips.
struct Config {
  std::optional<Soc> soc;  // none if tilecalc does not know it
  Ports ports;
  // If one of these two is empty, it follows from the operator's name.
  std::string kernel_file{};  // without its extension
  std::string kernel_entry{};
};

/// Chips whose sources `build` did not link.
struct LeftOut {
  std::string folder;
  std::vector<Soc> socs;
};

struct OperatorDescription {
  std::string name;
  uint32_t number = 0;  // its position in the plugin's description
  bool has_definition = false;
  bool is_cube = false;
  bool takes_caller = false;    // false in a plugin from before `TilecalcExtension`
  bool takes_settings = false;  // false in one from before the other `CallSettings`
  Ports ports{};
  std::vector<Attribute> attributes{};  // with the private ones last
  std::vector<Config> configs{};
  std::vector<int64_t> inputs_with_values{};
  std::vector<LeftOut> left_out{};
};

struct StructDescription {
  std::string name;  // empty if there is no debug information
  StructLayout layout;
  bool is_plain;
};

/// One `REGISTER_TILING_DATA_CLASS`, which ties a struct to a label such as `Op` or, for key 7, `Op_7`.
struct Label {
  std::string text;
  size_t struct_index;
};

struct KeyParameter {
  std::string name;
  uint64_t bits;
  std::optional<std::vector<std::pair<uint64_t, uint64_t>>> ranges;  // inclusive; without them a value is its own code
  bool is_type = false;

  bool operator==(const KeyParameter&) const = default;
};

struct KeyList {
  std::string op;
  std::vector<KeyParameter> parameters;
};

/// Where a plugin's kernels lay when it was built, and what they are compiled with.
struct KernelSources {
  std::vector<std::string> folders;
  SourceOptions options;
};

struct Description {
  std::vector<OperatorDescription> operators;  // only those that have a tiling function
  std::vector<StructDescription> structs;
  size_t own_structs = 0;  // the rest come from siblings and from the trees of --with
  std::vector<Label> labels;
  std::vector<KeyList> key_lists;
  std::optional<KernelSources> kernel;  // none in a plugin from before kernels ran
};

/// Parses the worker's greeting. If that holds an error instead of a description, this throws the error.
Description read_description(std::string_view text);

}  // namespace tilecalc::plugin
