#ifndef TILECALC_RUNTIME_CURRENT_CASE_H_
#define TILECALC_RUNTIME_CURRENT_CASE_H_

#include "registry.h"

namespace tilecalc_host {

/// Holds the input tensors of the case, or its output tensors.
struct Side {
  std::vector<gert::AnchorInstanceInfo> ports;
  std::vector<gert::Tensor> tensors;
  std::vector<gert::Tensor*> flat;  // null where an absent input keeps its index
  size_t first_moved = SIZE_MAX;    // from this flat index on, an absent input has moved the later ones down

  gert::Tensor* At(size_t index) const { return index < flat.size() ? flat[index] : nullptr; }
  const gert::AnchorInstanceInfo* Port(size_t index) const { return index < ports.size() ? &ports[index] : nullptr; }
};

/// Ranks the ways in which a source reveals its tiling struct, weakest first.
enum class Naming : uint8_t { kMacroStructSavedElsewhere, kPlainStruct, kMacroStruct };

/// A sign that the tiling data may be this struct.
struct Claim {
  Naming naming;
  uint32_t struct_number;
  size_t size;
};

/// The case that is being run.
struct Runtime {
  static constexpr size_t kMostWorkspaces = 20;  // as in a launch through aclnn

  /// Before the first case, the runtime holds zeros and discards log lines.
  static Runtime& Get();

  void Begin(TilecalcCall& new_call);
  void Log(TilecalcLevel level, const char* file, uint32_t line, const char* text) const;
  void NoteUse(TilecalcUse use) const { extension->uses |= use; }

  /// Returns the number of the struct that the claims and the data's size point to, or 0.
  uint32_t StructOfTilingData() const;

  /// Sets all but the type and the values. `number` counts the inputs' tensors, and then the outputs'.
  void SetShape(gert::Tensor& tensor, const TilecalcTensor& given, size_t number) const;

  static bool& IsUnset(gert::Shape& shape) { return shape.is_unset_; }

  TilecalcCall idle{};
  TilecalcCall* call = &idle;
  TilecalcExtension idle_extension{};
  TilecalcExtension* extension = &idle_extension;
  TilecalcExtension settings{};  // a copy for reading, with zeros for the members that an older worker lacks
  const Implementation* op = nullptr;
  Side inputs;
  Side outputs;
  gert::RuntimeAttrs attributes;
  std::unique_ptr<void, void (*)(void*)> compile_info{nullptr, nullptr};
  std::array<size_t, kMostWorkspaces> workspaces{};
  size_t workspace_count = 0;
  uint32_t local_memory_size = 0;
  int32_t tiling_condition = 0;
  std::vector<Claim> claims;
  std::vector<bool> are_outputs_fetched;  // by `InferShape`
  uint64_t packed_key = 0;

 private:
  void Bind(const TilecalcPorts& given, bool keeps_absent, size_t first_number, Side& side) const;
};

}  // namespace tilecalc_host

#endif
