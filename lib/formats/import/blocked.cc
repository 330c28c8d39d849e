#include "lib/formats/import/blocked.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "lib/base/message.h"
#include "lib/base/numbers.h"
#include "lib/tiling/split.h"

namespace tilecalc {
namespace {

constexpr int64_t kLargestBlock = 512;
constexpr size_t kBias = 2;

void require_blocks(int64_t count, int64_t block) {
  if (block < 1 || block > kLargestBlock || count < 1 || count > INT32_MAX) {
    throw NoCase("a blocked tensor is empty, or its shape is not that of its format");
  }
}

/// The values that a logical extent can have.
struct Extent {
  int64_t least;
  int64_t most;

  static Extent exactly(int64_t extent) { return {.least = extent, .most = extent}; }

  static Extent in_blocks(int64_t count, int64_t block) {
    require_blocks(count, block);
    return {.least = ((count - 1) * block) + 1, .most = count * block};
  }

  Extent within(Extent other) const {
    return {.least = std::max(least, other.least), .most = std::min(most, other.most)};
  }
  bool is_empty() const { return least > most; }
};

bool is_stored_as(const RecordedTensor& tensor, std::string_view family) {
  return to_text(tensor.format.value_or(Format::kNd)).starts_with(family);
}

/// Returns the tensor at `index`, which then has a shape.
RecordedTensor& shaped(RecordedTensors& tensors, size_t index) {
  if (index < tensors.size()) {
    if (auto& tensor = tensors[index]; tensor && tensor->shape) return *tensor;
  }
  throw NoCase("a tensor is stored in blocks, and the shape of another is not recorded");
}

Shape shape_of(const RecordedTensor& tensor, size_t rank) {
  const Shape shape = tensor.shape.value_or(Shape());
  if (shape.rank() != rank) {
    throw NoCase(fmt::format("a tensor in {} is not of rank {}", tensor.format.value_or(Format::kNd), rank));
  }
  return shape;
}

/// A bias has one value for each column or channel of the output. One that is padded itself is cut to that number.
Extent within_bias(RecordedCall& call, Extent extent) {
  if (call.inputs.size() <= kBias) return extent;
  auto& bias = call.inputs[kBias];
  if (!bias || !bias->shape) return extent;
  const Extent fitted = extent.within(Extent::exactly(bias->shape->elements()));
  if (is_blocked(bias->format.value_or(Format::kNd))) {
    bias->shape = Shape{extent.most};
    bias->format.reset();
    return extent;
  }
  return fitted.is_empty() ? extent : fitted;
}

void replace(RecordedTensor& tensor, const Shape& logical, Format format, std::string_view name, RecordedCall& call) {
  if (!tensor.format || !is_blocked(*tensor.format)) return;
  call.notes.push_back(fmt::format("{} is stored as {} {}, and is taken as {}", name, *tensor.format,
                                   tensor.shape.value_or(Shape()), logical));
  tensor.shape = logical;
  tensor.format = format;
}

/// Returns the rows and the columns. FRACTAL_NZ is [columns / C0, rows / 16, 16, C0].
std::array<Extent, 2> matrix_extents(const RecordedTensor& tensor) {
  if (!is_stored_as(tensor, "FRACTAL_NZ")) {
    const Shape shape = shape_of(tensor, 2);
    return {Extent::exactly(shape[0]), Extent::exactly(shape[1])};
  }
  const Shape shape = shape_of(tensor, 4);
  return {Extent::in_blocks(shape[1], shape[2]), Extent::in_blocks(shape[0], shape[3])};
}

void unblock_product(RecordedCall& call) {
  RecordedTensor& a = shaped(call.inputs, 0);
  RecordedTensor& b = shaped(call.inputs, 1);
  RecordedTensor& c = shaped(call.outputs, 0);
  const auto of_a = matrix_extents(a);
  const auto of_b = matrix_extents(b);
  const auto of_c = matrix_extents(c);
  for (const size_t m_axis : {0, 1}) {
    for (const size_t k_axis : {0, 1}) {
      const Extent m = of_a.at(m_axis).within(of_c[0]);
      const Extent k = of_a.at(1 - m_axis).within(of_b.at(k_axis));
      const Extent columns = of_b.at(1 - k_axis).within(of_c[1]);
      if (m.is_empty() || k.is_empty() || columns.is_empty()) continue;
      const int64_t n = within_bias(call, columns).most;
      replace(a, m_axis == 0 ? Shape{m.most, k.most} : Shape{k.most, m.most}, Format::kNd, "a", call);
      replace(b, k_axis == 0 ? Shape{k.most, n} : Shape{n, k.most}, Format::kNd, "b", call);
      replace(c, {m.most, n}, Format::kNd, "c", call);
      return;
    }
  }
  throw NoCase("the inputs' shapes do not multiply to the output's, with or without transposes");
}

/// A convolution's input or output.
struct Image {
  int64_t batch;
  Extent channels;
  int64_t height;
  int64_t width;
};

Image image_of(const RecordedTensor& tensor) {
  if (is_stored_as(tensor, "NC1HWC0")) {
    const Shape shape = shape_of(tensor, 5);
    return {shape[0], Extent::in_blocks(shape[1], shape[4]), shape[2], shape[3]};
  }
  const Shape shape = shape_of(tensor, 4);
  if (tensor.format == Format::kNhwc) return {shape[0], Extent::exactly(shape[3]), shape[1], shape[2]};
  return {shape[0], Extent::exactly(shape[1]), shape[2], shape[3]};
}

/// FRACTAL_Z keeps only the number of a kernel's taps. This prefers the kernel that needs no padding and no stride,
/// then a single row or column for an image that is one, and then the most nearly square.
std::array<int64_t, 2> kernel_of(Extent taps, const Image& x, const Image& y) {
  const int64_t height = x.height - y.height + 1;
  const int64_t width = x.width - y.width + 1;
  if (height > 0 && width > 0 && !taps.within(Extent::exactly(saturating_product({height, width}))).is_empty()) {
    return {height, width};
  }
  if (x.height == 1 && x.width > 1) return {1, taps.most};
  if (x.width == 1 && x.height > 1) return {taps.most, 1};
  auto side = static_cast<int64_t>(std::ceil(std::sqrt(taps.least)));
  if (side * side <= taps.most) return {side, side};
  while (taps.most % --side != 0) {
  }
  return {side, taps.most / side};
}

/// FRACTAL_Z is [blocks of input channels × taps, blocks of output channels, N0, C0]. A grouped weight packs as many
/// groups together as fill whole blocks, and stacks the packs along the first axis. Gives nullopt if these numbers of
/// channels would have another shape.
std::optional<Extent> taps_of(const RecordedTensor& weight, int64_t inputs, int64_t outputs) {
  const Shape shape = shape_of(weight, 4);
  const int64_t groups = weight.groups;
  if (inputs % groups != 0 || outputs % groups != 0) return std::nullopt;
  const int64_t n0 = shape[2];
  const int64_t c0 = shape[3];
  inputs /= groups;
  outputs /= groups;
  const int64_t packed = std::min(std::lcm(c0 / std::gcd(inputs, c0), n0 / std::gcd(outputs, n0)), groups);
  if (ceil_div(packed * outputs, n0) != shape[1]) return std::nullopt;
  // FRACTAL_Z_C04 gives each tap four channels, and pads the taps to a whole block.
  if (is_stored_as(weight, "FRACTAL_Z_C04")) {
    return inputs <= 4 && c0 >= 4 ? std::optional(Extent::in_blocks(shape[0], c0 / 4)) : std::nullopt;
  }
  const int64_t blocks = ceil_div(groups, packed) * ceil_div(packed * inputs, c0);
  return shape[0] % blocks == 0 ? std::optional(Extent::exactly(shape[0] / blocks)) : std::nullopt;
}

/// Finds the most channels that the stored weight fits, narrows the images to them, and returns the weight's shape.
Shape fit_blocked_weight(const RecordedTensor& weight, Image& x, Image& y) {
  const Shape stored = shape_of(weight, 4);
  require_blocks(stored[0], stored[2]);
  require_blocks(stored[1], stored[3]);
  for (int64_t inputs = x.channels.most; inputs >= std::max<int64_t>(x.channels.least, 1); --inputs) {
    for (int64_t outputs = y.channels.most; outputs >= std::max<int64_t>(y.channels.least, 1); --outputs) {
      const auto taps = taps_of(weight, inputs, outputs);
      if (!taps) continue;
      x.channels.most = inputs;
      y.channels.most = outputs;
      const auto [height, width] = kernel_of(*taps, x, y);
      return {outputs, inputs / weight.groups, height, width};
    }
  }
  throw NoCase("the stored weight does not fit the channels of x and y, as when its groups are not recorded");
}

/// Narrows the images to the channels of a weight that has its logical shape.
void fit_plain_weight(const RecordedTensor& weight, Image& x, Image& y) {
  const Shape shape = shape_of(weight, 4);
  const std::string_view layout =
      weight.format == Format::kHwcn || weight.format == Format::kNhwc ? to_text(*weight.format) : "NCHW";
  const int64_t of_group = std::max<int64_t>(shape[layout.find('C')], 1);
  x.channels = x.channels.within(Extent::exactly(ceil_div(x.channels.least, of_group) * of_group));
  y.channels = y.channels.within(Extent::exactly(shape[layout.find('N')]));
  if (x.channels.is_empty() || y.channels.is_empty()) throw NoCase("the weight does not fit the channels of x and y");
}

void unblock_convolution(RecordedCall& call) {
  RecordedTensor& input = shaped(call.inputs, 0);
  RecordedTensor& weight = shaped(call.inputs, 1);
  RecordedTensor& output = shaped(call.outputs, 0);
  Image x = image_of(input);
  Image y = image_of(output);
  if (std::max({x.channels.most, y.channels.most, x.height, x.width}) > INT32_MAX) {
    throw NoCase("an extent is too large");
  }
  y.channels = within_bias(call, y.channels);
  if (is_stored_as(weight, "FRACTAL_Z")) {
    const Shape logical = fit_blocked_weight(weight, x, y);
    replace(weight, logical, Format::kNchw, "weight", call);
    if (logical[2] * logical[3] > 1) {
      call.notes.emplace_back("the kernel's height and width are guessed from their product");
    }
  } else {
    fit_plain_weight(weight, x, y);
  }
  replace(input, {x.batch, x.channels.most, x.height, x.width}, Format::kNchw, "x", call);
  replace(output, {y.batch, y.channels.most, y.height, y.width}, Format::kNchw, "y", call);
}

}  // namespace

bool is_blocked(Format format) {
  const std::string_view name = to_text(format);
  return name.starts_with("FRACTAL") || name.find("C0") != std::string_view::npos;
}

void unblock_tensors(RecordedCall& call) {
  bool has_matrix = false;
  bool has_image = false;
  call.for_each_tensor([&](const RecordedTensor& tensor) {
    has_matrix = has_matrix || is_stored_as(tensor, "FRACTAL_NZ");
    has_image = has_image || is_stored_as(tensor, "NC1HWC0") || is_stored_as(tensor, "FRACTAL_Z");
  });
  if (!has_matrix && !has_image) return;
  has_matrix ? unblock_product(call) : unblock_convolution(call);
  call.notes.emplace_back("the logical shapes are not recorded, so their extents may be padded to whole blocks");
}

}  // namespace tilecalc
