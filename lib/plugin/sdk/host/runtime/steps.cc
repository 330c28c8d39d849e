#include <charconv>

#include "current_case.h"

namespace tilecalc_host {
namespace {

template <class Context>
ge::graphStatus Call(Callback<Context> function) {
  Context context;
  return function != nullptr ? function(&context) : ge::GRAPH_SUCCESS;
}

uint32_t InferTypes(TilecalcCall* call) {
  Runtime& runtime = Runtime::Get();
  runtime.Begin(*call);
  if (runtime.settings.tiling_only != 0) return ge::GRAPH_SUCCESS;
  const ge::graphStatus status = Call(runtime.op->infer_types);
  TilecalcTensor* output = call->outputs.tensors;
  for (const gert::Tensor& tensor : runtime.outputs.tensors) (output++)->dtype = tensor.GetDataType();
  return status;
}

uint32_t InferShapes(TilecalcCall* call) {
  Runtime& runtime = Runtime::Get();
  if (runtime.op->infer_shapes == nullptr || runtime.settings.tiling_only != 0) return ge::GRAPH_SUCCESS;
  for (gert::Tensor& tensor : runtime.outputs.tensors) Runtime::IsUnset(tensor.MutableOriginShape() = {}) = true;
  const ge::graphStatus status = Call(runtime.op->infer_shapes);
  for (size_t index = 0; index < runtime.outputs.tensors.size(); ++index) {
    gert::Tensor& tensor = runtime.outputs.tensors[index];
    TilecalcTensor& output = call->outputs.tensors[index];
    gert::Shape& shape = tensor.MutableOriginShape();
    const int64_t* end = &shape[0] + std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum);
    const int64_t* first = &shape[0];
    if (runtime.are_outputs_fetched[index] && std::all_of(first, end, [](int64_t extent) { return extent >= 0; })) {
      output.is_inferred = shape.IsScalar() && Runtime::IsUnset(shape) ? TILECALC_LEFT_SCALAR : TILECALC_INFERRED;
      output.rank = shape.GetDimNum();
      std::copy(first, end, output.extents);
    }
    runtime.SetShape(tensor, output, runtime.inputs.tensors.size() + index);
  }
  return status;
}

uint32_t Parse(TilecalcCall* /*call*/) {
  Runtime& runtime = Runtime::Get();
  const Implementation& op = *runtime.op;
  if (op.create_compile_info != nullptr) runtime.compile_info = {op.create_compile_info(), op.destroy_compile_info};
  const char* pattern = runtime.settings.compile_info_bytes;
  if (pattern == nullptr) return Call(op.parse);
  const ge::graphStatus status = runtime.settings.compile_info != nullptr ? Call(op.parse) : ge::GRAPH_SUCCESS;
  const size_t size = std::strlen(pattern) / 2;
  if (size > op.compile_info_size) {  // a tiling function may take its compile info for another type
    constexpr size_t kSpare = 4096;
    runtime.compile_info = {std::calloc(size + kSpare, 1), std::free};
  }
  for (size_t offset = 0; offset < size; ++offset) {
    const char* digits = pattern + (2 * offset);
    std::from_chars(digits, digits + 2, static_cast<uint8_t*>(runtime.compile_info.get())[offset], 16);  // not for ??
  }
  return status;
}

uint32_t Tile(TilecalcCall* call) {
  Runtime& runtime = Runtime::Get();
  const ge::graphStatus status = Call(runtime.op->tile);
  runtime.compile_info.reset();
  const size_t* sizes = runtime.workspaces.data();
  call->tiling.workspace_size = std::accumulate(sizes, sizes + runtime.workspace_count, uint64_t{0});
  call->tiling.struct_number = runtime.StructOfTilingData();
  if (call->tiling.key != runtime.packed_key) call->tiling.key_list_number = 0;
  return status;
}

}  // namespace
}  // namespace tilecalc_host

extern "C" __attribute__((visibility("default"))) void tilecalc_extend(TilecalcExtension* extension) {
  tilecalc_host::Runtime::Get().extension = extension;
}

extern "C" __attribute__((visibility("default"))) void tilecalc_stand_by(TilecalcCall* call) {
  tilecalc_host::Runtime::Get().call = call;
}

extern "C" __attribute__((visibility("default")))
const TilecalcPlugin tilecalc_plugin = {TILECALC_INTERFACE_VERSION, tilecalc_host::Describer::DescribePlugin,
                                        tilecalc_host::InferTypes,  tilecalc_host::InferShapes,
                                        tilecalc_host::Parse,       tilecalc_host::Tile};
