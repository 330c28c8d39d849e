#include "ops/matmul/matmul.h"

#include "lib/formats/import/recorded_call.h"
#include "ops/matmul/problem.h"

namespace tilecalc::matmul {
namespace {

void find_transposes(RecordedCall& call) {
  const Shape& a = call.input_shape(kA);
  const Shape& b = call.input_shape(kB);
  const Shape& c = call.output_shape(0);
  if (a.rank() != 2 || b.rank() != 2 || c.rank() != 2) throw NoCase("its tensors are not matrices");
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
  if (!call.records_attributes) return find_transposes(call);
  call.rename_attribute("transpose_x1", "transpose_a");
  call.rename_attribute("transpose_x2", "transpose_b");
  call.drop_attribute("offset_x");
  call.drop_attribute("opImplMode");
}

}  // namespace tilecalc::matmul
