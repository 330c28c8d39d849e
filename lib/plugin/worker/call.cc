#include "lib/plugin/worker/call.h"

#include <algorithm>

namespace tilecalc::worker {
namespace {

TilecalcPlatform read_platform(wire::Reader& parcel) {
  TilecalcPlatform platform{};
  platform.name = parcel.c_string();
  platform.soc = parcel.c_string();
  for (uint64_t* figure :
       {&platform.cube_cores, &platform.vector_cores, &platform.ub_size, &platform.l1_size, &platform.l0a_size,
        &platform.l0b_size, &platform.l0c_size, &platform.bt_size, &platform.l2_size, &platform.block_size,
        &platform.vector_length, &platform.reserved_bytes, &platform.system_workspace}) {
    *figure = parcel.next();
  }
  return platform;
}

void read_tensor(wire::Reader& parcel, TilecalcTensor& tensor) {
  tensor.dtype = parcel.next<int32_t>();
  tensor.format = parcel.next<int32_t>();
  tensor.rank = parcel.next();
  std::ranges::copy(parcel.take(tensor.rank), tensor.extents);
  if (parcel.next<bool>()) tensor.values = parcel.bytes().data();
}

TilecalcList read_list(wire::Reader& parcel) {
  const uint64_t size = parcel.next();
  return {.size = size, .items = parcel.bytes().data()};
}

}  // namespace

void Call::read(wire::Reader& parcel) {
  call_ = {};
  call_.op = parcel.next<uint32_t>();
  call_.logs_every_level = parcel.next<uint32_t>();
  call_.platform = read_platform(parcel);
  call_.inputs = inputs_.read(parcel);
  call_.outputs = outputs_.read(parcel);
  lists_.clear();
  attributes_.resize(parcel.next());
  for (const void*& attribute : attributes_) attribute = read_attribute(parcel);
  call_.attribute_count = attributes_.size();
  call_.attributes = attributes_.data();
}

TilecalcPorts Call::Ports::read(wire::Reader& parcel) {
  sizes.resize(parcel.next());
  are_lists.clear();
  tensors.clear();
  for (uint32_t& size : sizes) {
    size = parcel.next<uint32_t>();
    are_lists.push_back(parcel.next<uint8_t>());
    for (uint32_t index = 0; index < size; ++index) read_tensor(parcel, tensors.emplace_back());
  }
  return {.count = static_cast<uint32_t>(sizes.size()),
          .sizes = sizes.data(),
          .are_lists = are_lists.data(),
          .tensors = tensors.data()};
}

const void* Call::read_attribute(wire::Reader& parcel) {
  const auto form = parcel.next<wire::AttributeForm>();
  if (form == wire::AttributeForm::kBytes) return parcel.bytes().data();
  if (form == wire::AttributeForm::kList) return lists_.emplace_back(1, read_list(parcel)).data();
  std::vector<TilecalcList>& inner = lists_.emplace_back(parcel.next());
  for (TilecalcList& list : inner) list = read_list(parcel);
  return lists_.emplace_back(1, TilecalcList{.size = inner.size(), .items = inner.data()}).data();
}

}  // namespace tilecalc::worker
