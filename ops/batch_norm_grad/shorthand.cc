#include "ops/batch_norm_grad/batch_norm_grad.h"

#include "ops/batch_norm_grad/problem.h"

namespace tilecalc::batch_norm_grad {
namespace {

GivenTensor& present(std::optional<GivenTensor>& tensor) { return tensor ? *tensor : tensor.emplace(); }

template <class T>
void share(std::optional<T>& one, std::optional<T>& other) {
  if (!one) one = other;
  if (!other) other = one;
}

}  // namespace

void complete_shorthand(Case& request) {
  if (!request.inputs[kDy] && !request.inputs[kX]) return;
  GivenTensor& dy = present(request.inputs[kDy]);
  GivenTensor& x = present(request.inputs[kX]);
  share(dy.shape, x.shape);
  share(dy.dtype, x.dtype);
  share(dy.format, x.format);
  if (!dy.shape) fail("a raw file has no shape; give y_backprop=DIMS beside it, or use x=DIMS with --input x=FILE");
  if (!dy.format && !request.attributes[kDataFormat]) {
    fail("say where the channels are: end x with :NCHW, :NHWC, :NCDHW or :NDHWC, or give data_format");
  }

  // Without a channel axis the case is rejected for its format or rank, whatever these shapes are.
  const TensorType layout{.shape = *dy.shape, .format = dy.format.value_or(request.attribute<Format>(kDataFormat))};
  const auto axis = channel_axis(layout);
  const Shape channels = {axis ? layout.shape[*axis] : 1};
  for (const size_t index : {kScale, kMean, kDeviation, kUnread}) {
    if (index == kUnread && !request.inputs[index]) continue;
    GivenTensor& tensor = present(request.inputs[index]);
    if (!tensor.dtype) tensor.dtype = Dtype::kFloat32;
    if (!tensor.shape) tensor.shape = channels;
  }
}

}  // namespace tilecalc::batch_norm_grad
