#include "lib/plugin/client/request.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/formats/tensors/tensor_values.h"

namespace tilecalc::plugin {
namespace {

constexpr int64_t kMostValueBytes = 256 * kMiB;  // of one case

TilecalcCaller caller_for(std::optional<Caller> caller) {
  if (!caller) return TILECALC_BY_REGISTRATION;
  return caller == Caller::kAclnn ? TILECALC_ACLNN : TILECALC_GRAPH;
}

protocol::Tensor tensor_for(const TensorType& type, const std::optional<GivenTensor>& given) {
  protocol::Tensor tensor{
      cann_number(type.dtype), cann_number(type.format), {type.shape.begin(), type.shape.end()}, std::nullopt};
  if (!given) return tensor;
  if (given->origin_format) tensor.origin_format = cann_number(*given->origin_format);
  if (given->origin_shape) tensor.origin_extents.emplace(given->origin_shape->begin(), given->origin_shape->end());
  if (given->strides) {
    tensor.strides = *given->strides;
    tensor.offset = given->offset.value_or(0);
  }
  return tensor;
}

/// Empties the ports, keeping their memory, and calls `add(port, slot, index)` for each tensor of each slot.
template <class Add>
void fill_ports(const std::vector<Slot>& slots, std::vector<protocol::Port>& ports, Add add) {
  ports.resize(slots.size());
  auto port = ports.begin();
  for (const Slot& slot : slots) {
    port->is_list = slot.port->is_list;
    port->tensors.clear();
    for (size_t index = slot.first; index < slot.first + slot.count; ++index) add(*port, slot, index);
    ++port;
  }
}

template <class T>
protocol::List list_for(const std::vector<T>& items) {
  return {items.size(), std::as_bytes(std::span(items))};
}

}  // namespace

protocol::Platform platform_for(const Platform& platform) {
  const auto size = [](int64_t figure) { return static_cast<uint64_t>(figure); };
  return {{platform.name.c_str(),
           to_text(platform.soc).data(),  // NOLINT(bugprone-suspicious-stringview-data-usage): a literal
           size(platform.cube_cores), size(platform.vector_cores), size(platform.ub_size), size(platform.l1_size),
           size(platform.l0a_size), size(platform.l0b_size), size(platform.l0c_size), size(platform.bt_size),
           size(platform.l2_size), size(platform.block_size), size(platform.vector_length),
           size(platform.reserved_bytes), size(platform.system_workspace())}};
}

template <class T>
protocol::Attribute RequestWriter::attribute_for(const T& value) {
  if constexpr (std::is_same_v<T, std::vector<Integers>>) {
    std::vector<protocol::List> lists(value.size());
    std::ranges::transform(value, lists.begin(), list_for<int64_t>);
    return lists;
  } else if constexpr (std::is_same_v<T, std::vector<bool>>) {
    return list_for(bool_lists_.emplace_back(value.begin(), value.end()));
  } else if constexpr (std::is_same_v<T, std::string>) {
    return std::as_bytes(std::span(value));
  } else if constexpr (std::is_scalar_v<T>) {
    return std::as_bytes(std::span(&value, 1));
  } else {
    return list_for(value);
  }
}

const protocol::Request& RequestWriter::request_for(uint32_t op_number, const Case& request, const Slots& slots,
                                                    const Binding& binding, std::vector<Message>& assumed) {
  values_.clear();
  value_bytes_ = 0;
  bool_lists_.clear();
  request_.op = op_number;
  request_.logs_every_level = request.wants_log;
  request_.caller = caller_for(request.call.caller);
  request_.tiling_only = request.call.tiling_only;
  request_.deterministic = request.call.deterministic;
  request_.compile_info.reset();
  if (request.call.compile_info) request_.compile_info = request.call.compile_info->c_str();
  request_.compile_info_bytes.reset();
  if (request.call.compile_info_bytes) request_.compile_info_bytes = request.call.compile_info_bytes->c_str();
  request_.platform = platform_for(request.platform);
  fill_ports(slots.inputs, request_.inputs, [&](protocol::Port& port, const Slot& slot, size_t index) {
    const auto& given = request.inputs[index];
    if (!given) return;
    protocol::Tensor& tensor = port.tensors.emplace_back(tensor_for(binding.inputs[index], given));
    try {
      if (given->offset && !given->strides) fail("a view with an offset needs its strides too");
      if (given->offset.value_or(0) < 0) fail("the offset is negative");
      if (given->has_values()) tensor.values = values_for(*given, binding.inputs[index], assumed);
    } catch (const Error& error) {
      fail("inputs.{}: {}", slot.port->name, error.what());
    }
  });
  fill_ports(slots.outputs, request_.outputs, [&](protocol::Port& port, const Slot& /*slot*/, size_t index) {
    const auto& given = request.outputs[index];
    port.tensors.emplace_back(tensor_for(binding.outputs[index], given)).is_given =
        given && given->shape && !given->shape->has_negative_extent();
  });
  request_.attributes.clear();
  for (size_t index = 0; index < request.attributes.size(); ++index) {
    // Only under `tiling_only` can a required attribute be missing. It has no default, so the source gets null.
    auto& attribute = request_.attributes.emplace_back();
    if (!request.attributes[index] && request.op->signature.attributes[index].required) continue;
    attribute = std::visit([&](const auto& value) { return attribute_for(value); }, request.attribute_value(index));
  }
  return request_;
}

protocol::Bytes RequestWriter::values_for(const GivenTensor& given, const TensorType& type,
                                          std::vector<Message>& assumed) {
  if (type.shape.has_negative_extent()) fail("the shape {} has a negative extent, so it holds no values", type.shape);
  value_bytes_ = saturating_add(value_bytes_, type.bytes());
  if (value_bytes_ > kMostValueBytes) {
    fail("a plugin is given at most {} of values for a case", size_text(kMostValueBytes));
  }
  std::vector<std::string> guesses;
  const Tensor& values = values_.emplace_back(values_of(given, type, guesses));
  for (std::string& guess : guesses) assumed.push_back(Message::of_text(std::move(guess)));
  return values.bytes();
}

}  // namespace tilecalc::plugin
