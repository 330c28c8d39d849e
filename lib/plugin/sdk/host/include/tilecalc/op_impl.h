#ifndef TILECALC_OP_IMPL_H_
#define TILECALC_OP_IMPL_H_

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "tilecalc/contexts.h"
#include "tilecalc/op_def.h"

namespace tilecalc_host {

/// Holds everything that was registered for one operator.
struct Implementation;

}  // namespace tilecalc_host

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

class OpImplRegisterV2 {
 public:
  using TilingKernelFunc = tilecalc_host::Callback<TilingContext>;

  explicit OpImplRegisterV2(const char* op);

  OpImplRegisterV2& Tiling(tilecalc_host::Callback<TilingContext> function, size_t most_data = 2048);
  OpImplRegisterV2& InferShape(tilecalc_host::Callback<InferShapeContext> function);
  OpImplRegisterV2& InferDataType(tilecalc_host::Callback<InferDataTypeContext> function);
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();

  template <class CompileInfo>
  OpImplRegisterV2& TilingParse(tilecalc_host::Callback<TilingParseContext> function) {
    return Parse(
        function, sizeof(CompileInfo), []() -> void* { return new CompileInfo(); },
        [](void* info) { delete static_cast<CompileInfo*>(info); });
  }

  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs);
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<TilingPlacement> /*places*/ = {}) {
    return InputsDataDependency(inputs);
  }

  OpImplRegisterV2& PrivateAttr(const char* name) { return PrivateAttr(name, 0); }
  OpImplRegisterV2& PrivateAttr(const char* name, const char* value);
  OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<int64_t>& value);

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T> || std::is_enum_v<T>>>
  OpImplRegisterV2& PrivateAttr(const char* name, T value) {
    if constexpr (std::is_same_v<T, bool>) {
      Private(name).Bool(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      Private(name).Float(static_cast<float>(value));
    } else {
      Private(name).Int(static_cast<int64_t>(value));
    }
    return *this;
  }

  template <class T>
  OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<T>& value) {
    if constexpr (std::is_same_v<T, bool>) {
      Private(name).ListBool(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      Private(name).ListFloat({value.begin(), value.end()});
    } else if constexpr (std::is_integral_v<T>) {
      Private(name).ListInt({value.begin(), value.end()});
    } else {
      Private(name).ListListInt(value);
    }
    return *this;
  }

  // These methods do not affect the tiling of a case, so they do nothing.
  TILECALC_IGNORED(OpImplRegisterV2, InferShapeRange(tilecalc_host::Callback<InferShapeRangeContext>))
  TILECALC_IGNORED(OpImplRegisterV2, OutputShapeDependOnCompute(std::initializer_list<int32_t>))
  TILECALC_IGNORED(OpImplRegisterV2, HostInputs(std::initializer_list<int32_t>))
  TILECALC_IGNORED(OpImplRegisterV2, NullableOutputs(std::initializer_list<int32_t>))
  TILECALC_IGNORED(OpImplRegisterV2, GenSimplifiedKey(tilecalc_host::Unused))
  TILECALC_IGNORED(OpImplRegisterV2, CheckSupport(tilecalc_host::Unused))
  TILECALC_IGNORED(OpImplRegisterV2, OpSelectFormat(tilecalc_host::Unused))
  TILECALC_IGNORED(OpImplRegisterV2, InferFormat(tilecalc_host::Unused))
  TILECALC_IGNORED(OpImplRegisterV2, ExceptionDumpParseFunc(tilecalc_host::Unused))

 private:
  OpImplRegisterV2& Parse(tilecalc_host::Callback<TilingParseContext> function, size_t size, void* (*create)(),
                          void (*destroy)(void*));
  ops::OpAttrDef& Private(const char* name);

  tilecalc_host::Implementation* implementation_;
};

}  // namespace gert

namespace tilecalc_host {

/// Discards a tiling function that would run on the device, which tilecalc does not model.
struct DeviceRegistration {
  DeviceRegistration& Tiling(Callback<gert::TilingContext> /*function*/) { return *this; }
};

}  // namespace tilecalc_host

#define IMPL_OP(op) \
  [[maybe_unused]] static const auto TILECALC_UNIQUE_NAME = ::gert::OpImplRegisterV2(TILECALC_QUOTE(op))
#define IMPL_OP_OPTILING(op) IMPL_OP(op)
#define IMPL_OP_INFERSHAPE(op) IMPL_OP(op)
#define DEVICE_IMPL_OP_OPTILING(op) \
  [[maybe_unused]] static const auto TILECALC_UNIQUE_NAME = ::tilecalc_host::DeviceRegistration()

#endif
