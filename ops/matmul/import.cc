#include "ops/matmul/matmul.h"

#include "lib/formats/import/recorded_call.h"
#include "ops/matmul/problem.h"

namespace tilecalc::matmul {
namespace {

Shape matrix_of(const Shape& shape) {
  if (shape.rank() < 2) throw NoCase("its tensors are not matrices");
  return {shape[shape.rank() - 2], shape[shape.rank() - 1]};
}

/// The extents before those of a matrix, without any that are 1 at their start.
Shape batch_of(const Shape& shape) {
  Shape batch;
  for (size_t axis = 0; axis + 2 < shape.rank(); ++axis) {
    if (batch.rank() > 0 || shape[axis] != 1) batch.push_back(shape[axis]);
  }
  return batch;
}

/// Gives a, b and c one leading extent each.
void flatten_batch(RecordedCall& call) {
  const Shape of_a = batch_of(call.input_shape(kA));
  const Shape of_b = batch_of(call.input_shape(kB));
  if (of_a != of_b && of_a.rank() > 0 && of_b.rank() > 0) {
    throw NoCase("its operands have different batches, and neither is a single matrix");
  }
  const auto flatten = [&](RecordedTensors& tensors, size_t index, std::string_view name) {
    if (index >= tensors.size()) return;
    auto& tensor = tensors[index];
    if (!tensor || !tensor->shape || tensor->shape->rank() == 3) return;
    const Shape matrix = matrix_of(*tensor->shape);
    const Shape flat{batch_of(*tensor->shape).elements(), matrix[0], matrix[1]};
    call.notes.push_back(fmt::format("{} is {}, and is taken as {}", name, *tensor->shape, flat));
    tensor->shape = flat;
  };
  flatten(call.inputs, kA, "a");
  flatten(call.inputs, kB, "b");
  flatten(call.outputs, 0, "c");
}

void find_transposes(RecordedCall& call) {
  const size_t rank = std::max({call.input_shape(kA).rank(), call.input_shape(kB).rank(), call.output_shape(0).rank()});
  if (rank > 2 && !call.is_batched) throw NoCase("its tensors are not matrices");
  const Shape a = matrix_of(call.input_shape(kA));
  const Shape b = matrix_of(call.input_shape(kB));
  const Shape c = matrix_of(call.output_shape(0));
  // Where both would do, the operand is square.
  const bool transpose_a = a[0] != c[0];
  const bool transpose_b = b[1] != c[1];
  const Shape left = transpose_a ? Shape{a[1], a[0]} : a;
  const Shape right = transpose_b ? Shape{b[1], b[0]} : b;
  if (left[0] != c[0] || right[1] != c[1] || left[1] != right[0]) {
    throw NoCase("the inputs' shapes do not multiply to the output's, with or without transposes");
  }
  const auto set = [&](std::string_view operand, const Shape& shape, bool is_transposed) {
    const std::string attribute = fmt::format("transpose_{}", operand);
    call.set_attribute(attribute, is_transposed);
    if (shape[0] == shape[1]) {
      call.notes.push_back(fmt::format("{} is square, so {} is at the default, false", operand, attribute));
    }
  };
  set("a", a, transpose_a);
  set("b", b, transpose_b);
}

}  // namespace

void translate_call(RecordedCall& call) {
  call.use_logical_shapes();
  // Frameworks leave such formats as NCHW on matrices, where they mean nothing.
  call.for_each_tensor([](RecordedTensor& tensor) { tensor.format.reset(); });
  call.implied.emplace_back("multi_core");
  if (call.wants_all_cores) {
    call.take_attribute("multi_core");
    call.set_attribute("multi_core", true);
  }
  if (call.is_batched) flatten_batch(call);
  if (!call.records_attributes) return find_transposes(call);
  call.rename_attribute("transpose_x1", "transpose_a");
  call.rename_attribute("transpose_x2", "transpose_b");
  call.rename_attribute("adj_x1", "transpose_a");
  call.rename_attribute("adj_x2", "transpose_b");
  call.drop_attribute("offset_x");
  call.drop_attribute("opImplMode");
}

}  // namespace tilecalc::matmul
