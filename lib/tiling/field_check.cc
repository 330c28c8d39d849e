#include "lib/tiling/field_check.h"

#include <algorithm>

#include "lib/base/json/node.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/model/fields.h"

namespace tilecalc {

bool FieldCheck::counts(Numbers positive, Numbers free) {
  require(plan_.block_dim > 0, "block_dim is 0");
  require(plan_.block_dim <= kMostBlocks, "block_dim is {}, and a launch has at most {} blocks", plan_.block_dim,
          kMostBlocks);
  for (const auto& [name, field] : leaves_of(plan_.data.layout())) {
    const auto is_it = [&, offset = field->offset](Number number) { return offset_of(number.address) == offset; };
    if (!field->is_integer() || std::ranges::any_of(free, is_it)) continue;
    const json::Value value = field_json({.field = field}, plan_.data.bytes());
    const int64_t number = json::to_integer(value).value_or(INT64_MAX);
    require(number >= 0, "{} is {}, and a count cannot be negative", name, number);
    if (number > kMostIndex) {
      warn(Hazard::kInvalidTiling, "{} is {}, which no tensor could need", name, json::to_line(value));
    }
  }
  this->positive(positive);
  return is_valid();
}

void FieldCheck::positive(Numbers fields) {
  for (const Number field : fields) {
    if (field.value <= 0) warn(Hazard::kInvalidTiling, "{} is {}, and must be at least 1", name_of(field), field.value);
  }
}

void FieldCheck::fits(std::initializer_list<int64_t> factors) {
  int64_t product = 1;
  for (const int64_t factor : factors) product = saturating_multiply(product, std::max<int64_t>(factor, 1));
  require(product <= kMostIndex, "the counts and steps multiply to more than 2^56, which no tensor could need");
}

void FieldCheck::cores(Numbers fields) {
  for (const Number field : fields) {
    if (field.value <= kMostBlocks) continue;
    warn(Hazard::kInvalidTiling, "{} is {}, and a launch has at most {} blocks", name_of(field), field.value,
         kMostBlocks);
  }
}

void FieldCheck::whole_blocks(Numbers fields, int64_t element_size) {
  const int64_t block = plan_.strategy->ignores_block_size ? kCannBlockSize : plan_.block_size;
  for (const Number field : fields) {
    if (field.value * element_size % block == 0) continue;
    warn(Hazard::kMisaligned, "{} is {}, which makes {} bytes, and UB is addressed in whole blocks of {}",
         name_of(field), field.value, field.value * element_size, block);
  }
}

void FieldCheck::whole_fractals(Numbers fields, int64_t unit) {
  for (const Number field : fields) {
    if (field.value % unit == 0) continue;
    warn(Hazard::kMisaligned, "{} is {}, and the cube unit takes multiples of {}", name_of(field), field.value, unit);
  }
}

void FieldCheck::equals(Number field, int64_t wanted, Hazard hazard) {
  if (field.value != wanted) warn(hazard, "{} is {}, and the case needs {}", name_of(field), field.value, wanted);
}

void FieldCheck::unchanged(const void* first, const void* last, Hazard hazard) {
  const TilingData& own = plan_.unedited->data;
  if (&own.layout() != &plan_.data.layout()) return;
  const auto differs = [&](size_t offset, size_t size) {
    return !std::ranges::equal(own.bytes().subspan(offset, size), plan_.data.bytes().subspan(offset, size));
  };
  for (const auto& [name, field] : leaves_of(own.layout())) {
    if (field->offset < offset_of(first) || field->offset > offset_of(last) || !differs(field->offset, field->size)) {
      continue;
    }
    warn(hazard, "{} is {}, and the case needs {}", name,
         json::to_line(field_json({.field = field}, plan_.data.bytes())),
         json::to_line(field_json({.field = field}, own.bytes())));
  }
}

void FieldCheck::workspace(int64_t bytes) {
  if (bytes <= plan_.kernel_workspace) return;
  warn(Hazard::kOutOfBounds, "the kernel needs {} bytes of the workspace, and {} follow the system's section", bytes,
       plan_.kernel_workspace);
}

void FieldCheck::reach(size_t axis, int64_t count, int64_t step) {
  reaches_.at(axis) = saturating_add(reaches_.at(axis), saturating_multiply(count, std::max<int64_t>(step, 1)));
}

void FieldCheck::pieces(size_t axis, std::string_view what, const Split& pieces, int64_t extent) {
  const auto [inner, outer, tail] = pieces;
  require(std::min({inner, outer, tail}) > 0, "{} go in {} pieces of {} with a last of {}, and each must be at least 1",
          what, outer, inner, tail);
  reach(axis, outer, inner);
  reach(axis, tail);
  const int64_t covered = saturating_add(saturating_multiply(outer - 1, inner), tail);
  if (tail > inner) warn(Hazard::kUbOverflow, "the last piece of {} is {}, and the buffers hold {}", what, tail, inner);
  if (covered != extent) {
    warn(covered < extent ? Hazard::kUnwrittenOutput : Hazard::kOutOfBounds,
         "{} go in {} of {} with a last of {}, which makes {} and not {}", what, count_of(outer, "piece"), inner, tail,
         covered, extent);
  }
}

Warnings FieldCheck::finish() && {
  fits({reaches_[0], reaches_[1], reaches_[2]});
  if (!is_valid()) std::erase_if(warnings_, [](const Warning& each) { return each.hazard != Hazard::kInvalidTiling; });
  return std::move(warnings_);
}

size_t FieldCheck::offset_of(const void* field) const {
  return reinterpret_cast<uintptr_t>(field) - reinterpret_cast<uintptr_t>(start_);
}

std::string FieldCheck::name_of(Number field) const {
  for (const Leaf& leaf : leaves_of(plan_.data.layout())) {
    if (leaf.field->offset == offset_of(field.address)) return leaf.name;
  }
  throw std::logic_error("a rule names something that is no field of the struct");
}

void FieldCheck::add(Hazard hazard, std::string text) {
  if (!has_warning(warnings_, hazard)) {
    warnings_.push_back({.hazard = hazard, .message = Message::of_text(std::move(text))});
  }
}

}  // namespace tilecalc
