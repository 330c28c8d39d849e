#include "ops/deformable_conv2d/deformable_conv2d.h"

#include "lib/base/numbers.h"
#include "lib/formats/import/recorded_call.h"
#include "ops/cube/window.h"
#include "ops/deformable_conv2d/problem.h"

namespace tilecalc::deformable_conv2d {

void translate_call(RecordedCall& call) {
  if (call.records_attributes) return;
  const Shape& x = call.input_shape(kX);
  const Shape& weight = call.input_shape(kWeight);
  const Shape& offset = call.input_shape(kOffset);
  if (x.rank() != 4 || weight.rank() != 4 || offset.rank() != 4) throw NoCase("x, weight or offset is not of rank 4");
  const cube::WindowSteps height = cube::smallest_steps(x[1], weight[1], offset[1]);
  const cube::WindowSteps width = cube::smallest_steps(x[2], weight[2], offset[2]);
  const int64_t offsets_of_group = saturating_product({kOffsetPlanes, weight[1], weight[2]});
  if (weight[3] == 0 || x[3] % weight[3] != 0 || offset[3] % offsets_of_group != 0) {
    throw NoCase("the channels of x, weight and offset make no whole number of groups");
  }
  call.set_attribute("kernel_size", json::Array{weight[1], weight[2]});
  call.set_attribute("stride", json::Array{1, 1, height.stride, width.stride});
  call.set_attribute("padding", json::Array{height.padding, height.padding, width.padding, width.padding});
  call.set_attribute("groups", x[3] / weight[3]);
  call.set_attribute("deformable_groups", offset[3] / offsets_of_group);
  call.notes.emplace_back(cube::kSmallestStepsNote);
}

}  // namespace tilecalc::deformable_conv2d
