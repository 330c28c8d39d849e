#include "ops/conv2d/conv2d.h"

#include <algorithm>

#include "lib/formats/cases/tensor_reader.h"
#include "lib/formats/import/recorded_call.h"
#include "ops/conv2d/problem.h"
#include "ops/cube/window.h"

namespace tilecalc::conv2d {
namespace {

void turn_to_nchw(std::optional<RecordedTensor>& tensor, Format if_plain, std::string_view name, RecordedCall& call) {
  if (!tensor) return;
  const Format format = tensor->format == Format::kNd ? if_plain : tensor->format.value_or(if_plain);
  tensor->format = Format::kNchw;
  if (format == Format::kNchw || !tensor->shape) return;
  const std::string_view layout = to_text(format);
  constexpr std::string_view kNchw = "NCHW";
  if (!std::ranges::is_permutation(layout, kNchw) || tensor->shape->rank() != 4) {
    throw NoCase(fmt::format("{} is not in NCHW, NHWC or HWCN", name));
  }
  Shape turned;
  for (const char axis : kNchw) turned.push_back((*tensor->shape)[layout.find(axis)]);
  tensor->shape = turned;
  call.notes.push_back(
      fmt::format("{} is turned from {} to NCHW{}", name, layout, tensor->has_values() ? ", without its values" : ""));
  tensor->data.reset();
  tensor->file.clear();
}

/// The height and the width, of four values in the order of `layout`.
std::optional<Integers> take_pair(RecordedCall& call, std::string_view name, Format layout) {
  const std::optional<Integers> list = call.read_attribute(name, read_integers);
  if (!list) return std::nullopt;
  const size_t height = layout == Format::kNhwc ? 1 : 2;
  if (list->size() != 4 || list->front() != 1 || (*list)[layout == Format::kNhwc ? 3 : 1] != 1) {
    throw NoCase(fmt::format("{} is not four values with 1 for N and C, in the order {}", name, to_text(layout)));
  }
  return Integers{(*list)[height], (*list)[height + 1]};
}

/// The pads that give ceil(input / stride) outputs. An odd one goes at the end, or for SAME_LOWER at the start.
Integers same_pads(const RecordedCall& call, const Integers& stride, const Integers& dilation, bool odd_first) {
  Integers pads;
  for (const size_t axis : {0, 1}) {
    const int64_t input = call.input_shape(kX)[2 + axis];
    const int64_t taps = call.input_shape(kWeight)[2 + axis];
    const auto [least, most] = std::minmax({input, taps, stride[axis], dilation[axis]});
    if (least < 1 || most > INT32_MAX) throw NoCase("an extent, a stride or a dilation is below 1 or too large");
    const int64_t reach = inputs_under(ceil_div(input, stride[axis]), stride[axis], taps, dilation[axis]);
    const int64_t total = std::max<int64_t>(reach - input, 0);
    const int64_t before = odd_first ? total - (total / 2) : total / 2;
    pads.insert(pads.end(), {before, total - before});
  }
  return pads;
}

void translate_attributes(RecordedCall& call, Format layout) {
  const auto stride = take_pair(call, "strides", layout);
  const auto dilation = take_pair(call, "dilations", layout);
  auto pads = call.read_attribute("pads", read_integers);
  const std::string mode =
      call.read_attribute("pad_mode", [](const json::Node& node) { return node.string(); }).value_or("");
  const std::string folded = fold_name(mode);
  if (!folded.empty() && folded != "specific") {
    if (folded != "valid" && folded != "same" && folded != "sameupper" && folded != "samelower") {
      throw NoCase(fmt::format("pad_mode {} is not known", in_quotes(mode)));
    }
    const Integers units = {1, 1};
    pads = folded == "valid" ? Integers(4)
                             : same_pads(call, stride.value_or(units), dilation.value_or(units), folded == "samelower");
    call.notes.push_back(fmt::format("the padding follows from pad_mode {}", printable(mode)));
  }
  if (stride) call.set_attribute("stride", json::array_of(*stride));
  if (pads) call.set_attribute("padding", json::array_of(*pads));
  if (dilation) call.set_attribute("dilation", json::array_of(*dilation));
  call.drop_attribute("offset_x");
  call.drop_attribute("enable_hf32");
}

void find_attributes(RecordedCall& call) {
  const Shape& x = call.input_shape(kX);
  const Shape& weight = call.input_shape(kWeight);
  const Shape& y = call.output_shape(0);
  if (y.rank() != 4) throw NoCase("y is not of rank 4");
  if (weight[1] == 0 || x[1] % weight[1] != 0) {
    throw NoCase("the channels of x and weight make no whole number of groups");
  }
  const cube::WindowSteps height = cube::smallest_steps(x[2], weight[2], y[2]);
  const cube::WindowSteps width = cube::smallest_steps(x[3], weight[3], y[3]);
  call.set_attribute("stride", json::Array{height.stride, width.stride});
  call.set_attribute("padding", json::Array{height.padding, width.padding});
  call.set_attribute("groups", x[1] / weight[1]);
  call.notes.emplace_back(cube::kSmallestStepsNote);
}

}  // namespace

void translate_call(RecordedCall& call) {
  call.use_logical_shapes();
  auto& x = call.inputs[kX];
  const Format of_x = x && x->format == Format::kNhwc ? Format::kNhwc : Format::kNchw;
  const Format layout =
      call.read_attribute("data_format", [](const json::Node& name) { return read_format(name, Vocabulary::kCommon); })
          .value_or(of_x);
  turn_to_nchw(x, layout, "x", call);
  turn_to_nchw(call.inputs[kWeight], layout == Format::kNchw ? layout : Format::kNd, "weight", call);
  if (!call.outputs.empty()) turn_to_nchw(call.outputs.front(), layout, "y", call);
  if (call.inputs.size() > kBias) {
    if (auto& bias = call.inputs[kBias]) bias->format.reset();
  }
  if (call.input_shape(kX).rank() != 4 || call.input_shape(kWeight).rank() != 4) {
    throw NoCase("x or weight is not of rank 4");
  }
  call.records_attributes ? translate_attributes(call, layout) : find_attributes(call);
  call.implied = {"transposed", "output_padding"};
}

}  // namespace tilecalc::conv2d
