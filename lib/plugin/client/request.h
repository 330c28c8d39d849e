#pragma once

#include "lib/plugin/abi/channel.h"
#include "lib/plugin/client/binding.h"

namespace tilecalc::plugin {

/// Appends a case for the worker, whose `call.cc` reads it. It fails if the values of an input cannot be read.
void write_request(uint32_t op_number, const Case& request, const Slots& slots, const Binding& binding,
                   wire::Writer& parcel, std::vector<Message>& assumed);

}  // namespace tilecalc::plugin
