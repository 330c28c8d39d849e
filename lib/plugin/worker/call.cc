#include "lib/plugin/worker/call.h"

#include <algorithm>
#include <iterator>

namespace tilecalc::worker {
namespace {

std::span<const int64_t> extents_of(const TilecalcTensor& tensor) {
  return {tensor.extents, std::min<size_t>(tensor.rank, TILECALC_MAX_RANK)};
}

TilecalcLayout layout_of(const protocol::Tensor& tensor) {
  const std::span origin = tensor.origin_extents.value_or(std::span<const int64_t>());
  return {.origin_format = tensor.origin_format.value_or(tensor.format),
          .has_origin_shape = tensor.origin_extents ? 1U : 0U,
          .origin_shape = {origin.size(), origin.data()},
          .strides = {tensor.strides.size(), tensor.strides.data()},
          .offset = tensor.offset};
}

}  // namespace

TilecalcCall& Call::prepare(const protocol::Request& request) {
  lists_.clear();
  inferred_.clear();
  attributes_.clear();
  for (const auto& attribute : request.attributes) attributes_.push_back(attribute ? address_of(*attribute) : nullptr);
  layouts_.clear();
  for (const auto* side : {&request.inputs, &request.outputs}) {
    for (const protocol::Port& port : *side) {
      std::ranges::transform(port.tensors, std::back_inserter(layouts_), layout_of);
    }
  }
  call_ = {};
  call_.op = request.op;
  call_.logs_every_level = request.logs_every_level ? 1 : 0;
  call_.platform = static_cast<const TilecalcPlatform&>(request.platform);
  call_.inputs = inputs_.prepare(request.inputs);
  call_.outputs = outputs_.prepare(request.outputs);
  call_.attribute_count = attributes_.size();
  call_.attributes = attributes_.data();
  return call_;
}

bool Call::restore_given_shapes(const protocol::Request& request) {
  const auto is_scalar = [](std::span<const int64_t> extents) {
    return extents.empty() || (extents.size() == 1 && extents[0] == 1);
  };
  auto next = outputs_.tensors.begin();
  for (const protocol::Port& port : request.outputs) {
    for (const protocol::Tensor& given : port.tensors) {
      TilecalcTensor& output = *next++;
      const std::span extents = extents_of(output);
      if (!given.is_given || std::ranges::equal(extents, given.extents) ||
          (is_scalar(extents) && is_scalar(given.extents))) {
        continue;
      }
      if (inferred_.empty()) inferred_ = outputs_.tensors;
      output.rank = given.extents.size();
      std::ranges::copy(given.extents, output.extents);
      if (output.is_inferred == TILECALC_LEFT_SCALAR) inferred_[&output - outputs_.tensors.data()] = output;
    }
  }
  return !inferred_.empty();
}

protocol::Tiling Call::tiling(protocol::Bytes data) const {
  const TilecalcTiling& set = call_.tiling;
  protocol::Tiling tiling{
      .key = set.key,
      .workspace_size = set.workspace_size,
      .data_size = set.data_size,
      .block_dim = set.block_dim,
      .schedule_mode = set.has_schedule_mode != 0 ? std::optional(set.schedule_mode) : std::nullopt,
      .struct_number = set.struct_number,
      .key_list_number = set.key_list_number,
      .key_values = {set.key_values, std::min<size_t>(set.key_value_count, std::size(set.key_values))},
      .data = data,
      .outputs = {}};
  for (const TilecalcTensor& output : inferred_.empty() ? outputs_.tensors : inferred_) {
    tiling.outputs.push_back({output.dtype, output.format, output.is_inferred != 0, output.rank, extents_of(output)});
  }
  return tiling;
}

TilecalcPorts Call::Ports::prepare(const std::vector<protocol::Port>& ports) {
  sizes.clear();
  are_lists.clear();
  tensors.clear();
  for (const protocol::Port& port : ports) {
    sizes.push_back(port.tensors.size());
    are_lists.push_back(port.is_list ? 1 : 0);
    for (const protocol::Tensor& given : port.tensors) {
      TilecalcTensor& tensor = tensors.emplace_back();
      tensor.dtype = given.dtype;
      tensor.format = given.format;
      tensor.rank = given.extents.size();
      std::ranges::copy(given.extents, tensor.extents);
      if (given.values) tensor.values = given.values->data();
    }
  }
  return {.count = static_cast<uint32_t>(sizes.size()),
          .sizes = sizes.data(),
          .are_lists = are_lists.data(),
          .tensors = tensors.data()};
}

const void* Call::address_of(const protocol::Attribute& attribute) {
  const auto as_list = [](const protocol::List& list) { return TilecalcList{list.size, list.items.data()}; };
  if (const auto* bytes = std::get_if<protocol::Bytes>(&attribute)) return bytes->data();
  if (const auto* list = std::get_if<protocol::List>(&attribute)) return lists_.emplace_back(1, as_list(*list)).data();
  std::vector<TilecalcList>& inner = lists_.emplace_back();
  for (const protocol::List& list : std::get<std::vector<protocol::List>>(attribute)) inner.push_back(as_list(list));
  return lists_.emplace_back(1, TilecalcList{inner.size(), inner.data()}).data();
}

}  // namespace tilecalc::worker
