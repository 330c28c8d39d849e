#include "ops/deformable_conv2d/deformable_conv2d.h"

#include "ops/deformable_conv2d/problem.h"

namespace tilecalc::deformable_conv2d {
namespace {

/// Spells out one number for both axes, or two for the height and the width.
void complete_list(Case& request, size_t index, const Integers& if_absent) {
  auto& given = request.attributes[index];
  auto& list = std::get<Integers>(given ? *given : given.emplace(if_absent));
  if (list.size() != 1 && list.size() != 2) return;
  const int64_t height = list.front();
  const int64_t width = list.back();
  if (index == kKernelSize) {
    list = {height, width};
  } else {
    list = index == kPadding ? Integers{height, height, width, width} : Integers{1, 1, height, width};
  }
}

}  // namespace

void complete_shorthand(Case& request) {
  const auto& x = request.inputs[kX];
  const auto& weight = request.inputs[kWeight];
  if (!x || !weight) return;
  if (!x->shape || !weight->shape) {
    fail("a raw file has no shape; give x=DIMS and weight=DIMS, and the file with --input");
  }
  const Shape& filter = *weight->shape;
  complete_list(request, kKernelSize, filter.rank() == 4 ? Integers{filter[1], filter[2]} : Integers{1});
  complete_list(request, kStride, {1});
  complete_list(request, kPadding, {0});
  if (request.attributes[kDilation]) complete_list(request, kDilation, {});

  auto& offset = request.inputs[kOffset];
  if (!offset) offset.emplace().dtype = x->dtype;
  if (offset->shape) return;
  // With a fault the case is rejected for that, whatever this shape is.
  const bool is_faulty = x->shape->has_negative_extent() || fault_in_geometry(request);
  offset->shape = is_faulty ? Shape() : problem_of(request).offset_shape();
}

}  // namespace tilecalc::deformable_conv2d
