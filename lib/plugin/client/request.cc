#include "lib/plugin/client/request.h"

#include <algorithm>
#include <bit>

#include "lib/formats/tensors/given_values.h"

namespace tilecalc::plugin {
namespace {

using wire::AttributeForm;

constexpr int64_t kMostValueBytes = 256 * kMiB;  // of one case

void write_platform(const Platform& platform, wire::Writer& parcel) {
  parcel.add_text(platform.name);
  parcel.add_text(to_text(platform.soc));
  parcel.add(platform.cube_cores, platform.vector_cores, platform.ub_size, platform.l1_size, platform.l0a_size,
             platform.l0b_size, platform.l0c_size, platform.bt_size, platform.l2_size, platform.block_size,
             platform.vector_length, platform.reserved_bytes, platform.system_workspace());
}

void write_type(const TensorType& type, bool has_values, wire::Writer& parcel) {
  parcel.add(cann_number(type.dtype), cann_number(type.format), type.shape.rank());
  for (const int64_t extent : type.shape) parcel.add(extent);
  parcel.add(has_values);
}

void write_values(const GivenTensor& given, const TensorType& type, int64_t& allowance, wire::Writer& parcel,
                  std::vector<Message>& assumed) {
  if (type.bytes() > allowance) fail("a plugin is given at most {} of values for a case", size_text(kMostValueBytes));
  allowance -= type.bytes();
  std::vector<std::string> guesses;
  parcel.add_bytes(values_of(given, type, guesses).bytes());
  for (std::string& guess : guesses) assumed.push_back(Message::of_text(std::move(guess)));
}

void write_inputs(const Case& request, const Slots& slots, const Binding& binding, wire::Writer& parcel,
                  std::vector<Message>& assumed) {
  int64_t allowance = kMostValueBytes;
  parcel.add(slots.inputs.size());
  for (const Slot& slot : slots.inputs) {
    parcel.add(slot.count > 0 && request.inputs[slot.first] ? slot.count : 0, slot.port->is_list);
    for (size_t index = slot.first; index < slot.first + slot.count; ++index) {
      const auto& given = request.inputs[index];
      if (!given) continue;
      write_type(binding.inputs[index], given->has_values(), parcel);
      try {
        if (given->has_values()) write_values(*given, binding.inputs[index], allowance, parcel, assumed);
      } catch (const Error& error) {
        fail("inputs.{}: {}", slot.port->name, error.what());
      }
    }
  }
}

template <class T>
void write_list(const std::vector<T>& items, wire::Writer& parcel) {
  parcel.add(items.size());
  parcel.add_bytes(std::as_bytes(std::span(items)));
}

/// Padding makes a scalar the start of eight zeroed bytes.
template <class T>
void write_attribute(const T& value, wire::Writer& parcel) {
  if constexpr (std::is_same_v<T, std::vector<Integers>>) {
    parcel.add(AttributeForm::kListOfLists, value.size());
    for (const Integers& list : value) write_list(list, parcel);
  } else if constexpr (std::is_same_v<T, std::vector<bool>>) {
    write_attribute(std::vector<uint8_t>(value.begin(), value.end()), parcel);
  } else if constexpr (std::is_same_v<T, std::string>) {
    parcel.add(AttributeForm::kBytes);
    parcel.add_text(value);
  } else if constexpr (std::is_scalar_v<T>) {
    parcel.add(AttributeForm::kBytes);
    parcel.add_bytes(std::as_bytes(std::span(&value, 1)));
  } else {
    parcel.add(AttributeForm::kList);
    write_list(value, parcel);
  }
}

}  // namespace

void write_request(uint32_t op_number, const Case& request, const Slots& slots, const Binding& binding,
                   wire::Writer& parcel, std::vector<Message>& assumed) {
  parcel.add(op_number, request.explains);
  write_platform(request.platform, parcel);
  write_inputs(request, slots, binding, parcel, assumed);
  parcel.add(slots.outputs.size());
  for (const Slot& slot : slots.outputs) {
    parcel.add(slot.count, slot.port->is_list);
    for (const TensorType& output : std::span(binding.outputs).subspan(slot.first, slot.count)) {
      write_type(output, false, parcel);
    }
  }
  parcel.add(request.attributes.size());
  for (size_t index = 0; index < request.attributes.size(); ++index) {
    std::visit([&](const auto& value) { write_attribute(value, parcel); }, request.attribute_value(index));
  }
}

}  // namespace tilecalc::plugin
