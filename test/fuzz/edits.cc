#include "lib/formats/cases/edits.h"

#include <array>

#include "lib/base/json/node.h"
#include "lib/model/fields.h"
#include "lib/tiling/tile.h"
#include "test/fuzz/choices.h"
#include "test/fuzz/targets.h"

namespace tilecalc::fuzz {
namespace {

// The platforms are so small that most loops have several turns and a tail.
constexpr auto kCases = std::to_array<std::string_view>({
    R"(Round x=20001:fp16 decimals=1 'platform={"base":"910B1","ub_size":"16K","core_count":3}')",
    R"(Round x=20001:fp32 decimals=2 'platform={"base":"950","ub_size":"16K","core_count":3}')",
    R"(Power x=20001:fp16 power=2.5 'platform={"base":"950","ub_size":"16K","core_count":3}')",
    "Power x=9001 power=-2.5",
    "Power x=9001 power=2 scale=0",
    "Power x=9001 power=2 scale=0 shift=2",
    "Power x=9001 power=1",
    "Power x=9001 power=2",
    "Power x=9001:bf16 power=3",
    R"(BatchNormGrad x=17,1,1,701:NCHW 'platform={"base":"950","ub_size":"8K","core_count":4}')",
    R"(BatchNormGrad x=1,1,1,110001:fp16:NCHW 'platform={"base":"950","ub_size":"32K","core_count":8}')",
    R"(BatchNormGrad x=70,37,1,5:NCHW 'platform={"base":"950","ub_size":"8K","core_count":4}')",
    R"(BatchNormGrad x=70,11,1,19:NCHW 'platform={"base":"950","ub_size":"16K","core_count":4}')",
    R"(BatchNormGrad x=70,11,1,19:NCHW 'platform={"base":"950","ub_size":"8K","core_count":4}')",
    R"(BatchNormGrad x=3001,5,1,1:NCHW 'platform={"base":"950","ub_size":"24K","core_count":2}')",
    R"(BatchNormGrad x=51,1,1,301:NHWC 'platform={"base":"950","ub_size":"16K","core_count":2}')",
    R"(BatchNormGrad x=1001,1,1,151:bf16:NHWC 'platform={"base":"950","core_count":2}')",
    R"(BatchNormGrad x=70,11,1,19:NCHW is_training=0 output_mask=1,1,1 'platform={"base":"950","ub_size":"16K"}')",
    R"(BatchNormGrad x=70,11,1,19:NCHW is_training=0 output_mask=1,1,1 'platform={"base":"950","ub_size":"8K"}')",
    R"(BatchNormGrad x=51,1,1,301:NHWC is_training=0 output_mask=1,1,1 'platform={"base":"950","ub_size":"24K"}')",
    "Matmul a=150x70:fp16 b=70x300 bias=300:fp32",
    "Matmul a=2x40x70:int8 b=2x70x50",
    "Matmul a=70x150 b=70x100 transpose_a=1 multi_core=1",
    "DeformableConv2d x=2x5x6x16:fp16 weight=16x3x3x8 groups=2 padding=1",
    "Conv2d x=2x18x9x9:fp16 weight=20x9x2x2 groups=2 bias=20:fp32",
    "Conv2d x=1x6x5x7 weight=6x20x4x3 transposed=1 stride=2,3 padding=1",
    R"(Conv2d x=1x20x7x100:bf16 weight=20x20x3x3 padding=1 'platform={"base":"950","core_count":4,"l1_size":"8K"}')",
    R"(Conv2d x=1x5x5x300 weight=20x5x2x3 stride=1,64 'platform={"base":"910B1","core_count":4,"l1_size":"4K"}')",
});

/// Small, next to the field's own value, or extreme.
json::Value edited_value(Choices& choose, const Field& field, const json::Value& own) {
  if (field.type != FieldType::kSigned && field.type != FieldType::kUnsigned) {
    return edit_value({}, choose.among("0 1 -1 0.5 1e30 inf nan"));
  }
  const int64_t bits = std::min<int64_t>(63, (8 * field.size) - (field.type == FieldType::kSigned ? 1 : 0));
  const int64_t near = std::clamp<int64_t>(json::to_integer(own).value_or(0), 0, INT64_MAX >> (65 - bits));
  switch (choose.below(8)) {
    case 0: return field.type == FieldType::kSigned ? json::Value(-1 - choose.number(bits)) : UINT64_MAX >> (64 - bits);
    case 1: return near + 1;
    case 2: return std::max<int64_t>(near - 1, 0);
    case 3: return near * 2;
    case 4: return near / 2;
    default: return choose.number(bits);
  }
}

void add_edit(Choices& choose, const Plan& plan, Case& request) {
  const std::vector<Leaf> leaves = leaves_of(plan.data.layout());
  const int64_t kind = choose.below(16);
  if (kind == 0) {
    request.edits.block_dim = choose.number(32);
  } else if (kind == 1) {
    request.edits.key = choose.below(2) == 0 ? plan.key ^ choose.below(256) : choose.number();
  } else if (kind == 2) {
    request.edits.workspace_size = choose.number();
  } else if (!leaves.empty()) {
    auto [name, field] = leaves[choose.below(std::ssize(leaves))];
    if (field->type == FieldType::kArray) {
      name += fmt::format(".{}", choose.below(static_cast<int64_t>(field->length)));
      field = &field->members.front();
    }
    const json::Value own = field_json({.field = field}, plan.data.bytes());
    set_edit(fmt::format("tiling_data.{}", name), edited_value(choose, *field, own), request.edits);
  }
}

}  // namespace

std::span<const std::string_view> cases_of_strategies() { return kCases; }

void take_edits(std::string_view input) {
  Choices choose(input);
  const Case original = case_of_shorthand(kCases.at(choose.below(kCases.size())));
  const Result own = tile(original);
  Case request = original;
  for (int64_t count = choose.below(4); own.plan && count >= 0; --count) add_edit(choose, *own.plan, request);
  exercise(request, true);
}

}  // namespace tilecalc::fuzz
