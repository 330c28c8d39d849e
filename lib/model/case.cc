#include "lib/model/case.h"

#include <stdexcept>

#include "lib/model/operator.h"

namespace tilecalc {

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
