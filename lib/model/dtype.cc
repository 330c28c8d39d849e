#include "lib/model/dtype.h"

#include <algorithm>
#include <array>
#include <string>

namespace tilecalc {
namespace {

struct DtypeFacts {
  std::string_view name;
  int64_t size;
  std::array<std::string_view, 4> aliases;  // with its number in CANN
};

// In the order of the enum.
constexpr auto kDtypes = std::to_array<DtypeFacts>({
    {"float32", 4, {"fp32", "f32", "float", "0"}},
    {"float16", 2, {"fp16", "f16", "half", "1"}},
    {"bfloat16", 2, {"bf16", "bfp16", "27"}},
    {"float64", 8, {"fp64", "f64", "double", "11"}},
    {"int8", 1, {"s8", "2"}},
    {"int16", 2, {"s16"}},
    {"int32", 4, {"s32", "3"}},
    {"int64", 8, {"s64", "9"}},
    {"uint8", 1, {"u8", "4"}},
    {"uint16", 2, {"u16"}},
    {"uint32", 4, {"u32"}},
    {"uint64", 8, {"u64"}},
    {"bool", 1, {"12"}},
    {"hifloat8", 1, {}},
});

}  // namespace

std::string_view to_text(Dtype dtype) { return kDtypes[static_cast<size_t>(dtype)].name; }
int64_t element_size(Dtype dtype) { return kDtypes[static_cast<size_t>(dtype)].size; }

std::optional<Dtype> parse_dtype(std::string_view spelling) {
  const std::string lower = lower_case(trim(spelling));
  std::string_view name = lower;
  for (const std::string_view prefix : {"ge::", "torch.", "dt_", "acl_"}) drop_prefix(name, prefix);
  if (name.ends_with("_t")) name.remove_suffix(2);
  if (name.empty()) return std::nullopt;
  for (size_t index = 0; index < kDtypes.size(); ++index) {
    const DtypeFacts& facts = kDtypes[index];
    if (facts.name == name || std::ranges::count(facts.aliases, name) > 0) return static_cast<Dtype>(index);
  }
  return std::nullopt;
}

Names dtype_names() {
  Names names = names_of(kDtypes);
  names.insert(names.end(), {"fp32", "fp16", "bf16"});
  return names;
}

}  // namespace tilecalc
