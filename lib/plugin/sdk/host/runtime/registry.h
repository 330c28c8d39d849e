#ifndef TILECALC_RUNTIME_REGISTRY_H_
#define TILECALC_RUNTIME_REGISTRY_H_

#include "tilecalc/template_key.h"

namespace tilecalc_host {

struct Implementation {
  std::string name;
  ops::OpDef (*define)(const char* op) = nullptr;
  Callback<gert::InferDataTypeContext> infer_types = nullptr;
  Callback<gert::InferShapeContext> infer_shapes = nullptr;
  Callback<gert::TilingParseContext> parse = nullptr;
  Callback<gert::TilingContext> tile = nullptr;
  size_t compile_info_size = 0;
  void* (*create_compile_info)() = nullptr;
  void (*destroy_compile_info)(void*) = nullptr;

  /// If the tiling function comes from `SetTiling`, an absent optional input still takes up a flat index.
  bool keeps_absent_inputs = false;

  std::vector<int32_t> inputs_with_values;
  std::deque<ops::OpAttrDef> private_attributes;
};

struct ListedStruct {
  StructEntry::Describe describe;
  StructEntry::Marker marker;
};

struct ListedKeys {
  const char* op;
  std::vector<KeyParameter> parameters;
};

/// Holds everything that the sources register while the plugin loads.
struct Registry {
  static Registry& Get();

  /// Once the plugin's own sources have registered, a new name is a sibling's, and what is registered for it is
  /// dropped.
  Implementation& Operator(const char* name);

  bool has_all_operators = false;
  size_t own_structs = 0;  // how many of `structs` had come by then
  Implementation sibling;
  std::deque<Implementation> operators;
  std::vector<ListedStruct> structs;
  std::vector<std::pair<const char*, const StructEntry*>> labels;
  std::vector<ListedKeys> key_lists;
};

/// Reads the private members of the definition classes, whose public methods are only CANN's.
struct Describer {
  template <class Item>
  static Item& FindOrAppend(std::deque<Item>& items, const char* name) {
    for (Item& item : items) {
      if (item.name_ == name) return item;
    }
    return items.emplace_back(name);
  }

  /// Describes the plugin as JSON. It also copies each OpDef's callbacks into the operator's `Implementation`.
  static const char* DescribePlugin();

 private:
  static std::string DescribeOperator(Implementation& op);
  static std::string DescribeDefinition(const ops::OpDef& definition);
  static std::string DescribePorts(const Ports& ports);
  static std::string DescribePort(const ops::OpParamDef& port);
  static std::string DescribeAttribute(const ops::OpAttrDef& attribute);
};

/// A generated source calls this while the plugin loads. It is linked between the operator's sources and all others.
bool EndOwnSources();

// `tilecalc build` defines these in a generated source file. Each is a JSON list.
extern const char* const kLeftOut;        // the socs whose code it left out
extern const char* const kKernel;         // where the kernels are, and what they are compiled with
extern const char* const kCubeOperators;  // the operators that count their blocks in cube cores

}  // namespace tilecalc_host

#endif
