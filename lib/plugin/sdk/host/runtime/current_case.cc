#include "current_case.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

namespace tilecalc_host {

Runtime& Runtime::Get() {
  static Runtime runtime;
  return runtime;
}

void Runtime::Begin(TilecalcCall& new_call) {
  call = &new_call;
  op = &Registry::Get().operators[call->op];
  compile_info.reset();
  std::memcpy(&settings, extension, std::min<size_t>(extension->size, sizeof settings));
  const uint32_t caller = settings.caller;
  Bind(call->inputs, caller == TILECALC_BY_REGISTRATION ? op->keeps_absent_inputs : caller == TILECALC_ACLNN, 0,
       inputs);
  Bind(call->outputs, false, inputs.tensors.size(), outputs);
  are_outputs_fetched.assign(outputs.flat.size(), false);
  attributes.count_ = call->attribute_count;
  attributes.values_ = call->attributes;
  workspaces = {};
  workspace_count = 0;
  local_memory_size = 0;
  tiling_condition = 0;
  claims.clear();
}

void Runtime::Bind(const TilecalcPorts& given, bool keeps_absent, size_t first_number, Side& side) const {
  side.ports.clear();
  side.flat.clear();
  side.tensors.assign(std::accumulate(given.sizes, given.sizes + given.count, size_t{0}), {});
  side.first_moved = SIZE_MAX;
  size_t next = 0;
  for (uint32_t port = 0; port < given.count; ++port) {
    side.ports.emplace_back(side.flat.size(), given.sizes[port]);
    const bool is_absent = given.sizes[port] == 0 && given.are_lists[port] == 0;
    if (is_absent && keeps_absent) side.flat.push_back(nullptr);
    if (is_absent && !keeps_absent && next < side.tensors.size()) side.first_moved = std::min(side.first_moved, next);
    for (const size_t end = next + given.sizes[port]; next < end; ++next) {
      gert::Tensor& tensor = side.tensors[next];
      tensor.SetDataType(static_cast<ge::DataType>(given.tensors[next].dtype));
      tensor.SetData({given.tensors[next].values});
      SetShape(tensor, given.tensors[next], first_number + next);
      side.flat.push_back(&tensor);
    }
  }
}

void Runtime::SetShape(gert::Tensor& tensor, const TilecalcTensor& given, size_t number) const {
  const auto assign = [](gert::Shape& shape, const TilecalcList& extents) {
    const size_t rank = std::min<uint64_t>(extents.size, TILECALC_MAX_RANK);
    shape.SetDimNum(rank);
    std::copy_n(static_cast<const int64_t*>(extents.items), rank, &shape[0]);
  };
  const TilecalcList storage{given.rank, given.extents};
  const TilecalcLayout layout = settings.layouts != nullptr
                                    ? settings.layouts[number]
                                    : TilecalcLayout{given.format, 0, {}, {}, gert::Tensor::kNoView};
  assign(tensor.MutableStorageShape(), storage);
  assign(tensor.MutableOriginShape(), layout.has_origin_shape != 0 ? layout.origin_shape : storage);
  assign(tensor.MutableStride(), layout.strides);
  tensor.SetOffset(layout.offset);
  tensor.SetStorageFormat(static_cast<ge::Format>(given.format));
  tensor.SetOriginFormat(static_cast<ge::Format>(layout.origin_format));
}

void Runtime::Log(TilecalcLevel level, const char* file, uint32_t line, const char* text) const {
  if (call->log != nullptr) call->log(level, file, line, text);
}

// A library call saves its own tiling into a member of the operator's struct, so the last struct saved may be a piece.
uint32_t Runtime::StructOfTilingData() const {
  const uint64_t data_size = call->tiling.data_size;
  const auto rank = [&](const Claim& claim) {
    return std::tuple(claim.size == data_size, claim.naming != Naming::kMacroStructSavedElsewhere,
                      claim.size <= data_size ? claim.size : 0, claim.naming);
  };
  const Claim* best = nullptr;
  for (const Claim& claim : claims) {
    if (claim.naming == Naming::kMacroStructSavedElsewhere && claim.size > data_size) continue;
    if (best == nullptr || rank(claim) >= rank(*best)) best = &claim;
  }
  return best != nullptr ? best->struct_number : 0;
}

bool LogsEveryLevel() { return Runtime::Get().call->logs_every_level != 0; }

void ReachClosedSource(const char* function) {
  if (const auto end_case = Runtime::Get().settings.reach_closed_source) end_case(function);
  // There is no case yet, or the worker is older than the plugin.
  std::fprintf(stderr, "the plugin calls %s, whose code is not published\n", function);
  std::_Exit(EXIT_FAILURE);
}

void LogLine::operator()() const { Runtime::Get().Log(level, file, line, who); }

void LogLine::operator()(const char* format, ...) const {
  char text[2048];
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  Runtime::Get().Log(level, file, line, length < 0 ? format : text);
}

}  // namespace tilecalc_host
