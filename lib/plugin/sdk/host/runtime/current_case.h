#ifndef TILECALC_RUNTIME_CURRENT_CASE_H_
#define TILECALC_RUNTIME_CURRENT_CASE_H_

#include "registry.h"

namespace tilecalc_host {

/// The inputs, or the outputs.
struct Side {
  std::vector<gert::AnchorInstanceInfo> ports;
  std::vector<gert::Tensor> tensors;
  std::vector<gert::Tensor*> flat;  // null where an absent input keeps its index

  gert::Tensor* At(size_t index) const { return index < flat.size() ? flat[index] : nullptr; }
  const gert::AnchorInstanceInfo* Port(size_t index) const { return index < ports.size() ? &ports[index] : nullptr; }
};

/// Which kind of use named the tiling data, from the weakest claim to the strongest.
enum class Naming : uint8_t { kNone, kMacroStructSavedElsewhere, kPlainStruct, kMacroStruct };

/// The case that is being run.
struct Runtime {
  static constexpr size_t kMostWorkspaces = 64;

  /// Before the first case it has zeros, and logs nowhere.
  static Runtime& Get();

  void Begin(TilecalcCall& new_call);
  void Log(TilecalcLevel level, const char* file, uint32_t line, const char* text) const;
  void NameTilingData(Naming claim, const StructEntry& entry);

  static void SetType(gert::Tensor& tensor, ge::DataType type) { tensor.type_ = type; }
  static void SetShape(gert::Tensor& tensor, const TilecalcTensor& given);
  static gert::Shape& ShapeOf(gert::Tensor& tensor) { return tensor.shape_.MutableOriginShape(); }

  TilecalcCall idle{};
  TilecalcCall* call = &idle;
  const Implementation* op = nullptr;
  Side inputs;
  Side outputs;
  gert::RuntimeAttrs attributes;
  std::unique_ptr<void, void (*)(void*)> compile_info{nullptr, nullptr};
  std::array<size_t, kMostWorkspaces> workspaces{};
  size_t workspace_count = 0;
  uint32_t local_memory_size = 0;
  Naming naming = Naming::kNone;
  uint64_t packed_key = 0;

 private:
  static void Bind(const TilecalcPorts& given, bool keeps_absent, Side& side);
};

}  // namespace tilecalc_host

#endif
