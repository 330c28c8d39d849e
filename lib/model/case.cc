#include "lib/model/case.h"

#include <stdexcept>

#include "lib/base/enum_table.h"
#include "lib/model/operator.h"

namespace tilecalc {

Names caller_names() { return {"aclnn", "graph"}; }

std::string_view to_text(Caller caller) { return caller_names().at(static_cast<size_t>(caller)); }

std::optional<Caller> parse_caller(std::string_view name) {
  return find_enum<Caller>(caller_names(), lower_case(trim(name)));
}

TensorType Case::input(size_t index, Format default_format) const {
  const auto& given = inputs.at(index);
  if (!given || !given->shape || !given->dtype) throw std::logic_error("an absent input has no type");
  return {.shape = *given->shape, .dtype = *given->dtype, .format = given->format.value_or(default_format)};
}

const AttributeValue& Case::attribute_value(size_t index) const {
  const auto& given = attributes.at(index);
  return given ? *given : op->signature.attributes[index].default_value;
}

}  // namespace tilecalc
