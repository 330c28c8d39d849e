#include "lib/model/dtype.h"

#include <algorithm>
#include <array>

#include "lib/base/enum_table.h"

namespace tilecalc {
namespace {

struct DtypeFacts {
  std::string_view name;
  int64_t size;
  int32_t number;
  std::array<std::string_view, 4> aliases{};  // with the number, where CANN's tools print one
};

// In the order of the enum.
constexpr auto kDtypes = std::to_array<DtypeFacts>({
    {"float32", 4, 0, {"fp32", "f32", "float", "0"}},
    {"float16", 2, 1, {"fp16", "f16", "half", "1"}},
    {"bfloat16", 2, 27, {"bf16", "bfp16", "27"}},
    {"float64", 8, 11, {"fp64", "f64", "double", "11"}},
    {"int8", 1, 2, {"s8", "2"}},
    {"int16", 2, 6, {"s16"}},
    {"int32", 4, 3, {"s32", "3"}},
    {"int64", 8, 9, {"s64", "9"}},
    {"uint8", 1, 4, {"u8", "4"}},
    {"uint16", 2, 7, {"u16"}},
    {"uint32", 4, 8, {"u32"}},
    {"uint64", 8, 10, {"u64"}},
    {"bool", 1, 12, {"12"}},
    {"hifloat8", 1, 34, {}},
    {"complex32", 4, 33},
    {"complex64", 8, 16},
    {"complex128", 16, 17},
    {"qint8", 1, 18},
    {"qint16", 2, 19},
    {"qint32", 4, 20},
    {"quint8", 1, 21},
    {"quint16", 2, 22},
    {"int4", 0, 29},
    {"int2", 0, 31},
    {"uint2", 0, 32},
    {"uint1", 0, 30},
    {"float8_e5m2", 1, 35},
    {"float8_e4m3fn", 1, 36},
    {"float8_e8m0", 1, 37},
    {"float6_e3m2", 0, 38},
    {"float6_e2m3", 0, 39},
    {"float4_e2m1", 0, 40},
    {"float4_e1m2", 0, 41},
    {"hifloat4", 0, 42},
    {"dual", 5, 25},
    {"dual_sub_int8", 1, 14},
    {"dual_sub_uint8", 1, 15},
    {"resource", 8, 23},
    {"variant", 8, 26},
    {"string", 0, 13},
    {"string_ref", 0, 24},
    {"undefined", 0, 28},
    {"max", 0, 43},
});

std::span<const DtypeFacts> dtypes_of(Vocabulary vocabulary) {
  constexpr size_t kCommon = static_cast<size_t>(Dtype::kHifloat8) + 1;
  return std::span(kDtypes).first(vocabulary == Vocabulary::kCommon ? kCommon : kDtypes.size());
}

}  // namespace

std::string_view to_text(Dtype dtype) { return kDtypes[static_cast<size_t>(dtype)].name; }
int64_t element_size(Dtype dtype) { return kDtypes[static_cast<size_t>(dtype)].size; }
int32_t cann_number(Dtype dtype) { return kDtypes[static_cast<size_t>(dtype)].number; }

// The name of a type that is smaller than a byte has its bits as its first digit.
int64_t element_bits(Dtype dtype) {
  if (element_size(dtype) > 0) return 8 * element_size(dtype);
  const size_t digit = to_text(dtype).find_first_of("1246");
  return digit != std::string_view::npos ? to_text(dtype)[digit] - '0' : 0;
}

std::optional<Dtype> dtype_numbered(int64_t number) { return find_enum<Dtype>(kDtypes, number, &DtypeFacts::number); }

std::optional<Dtype> parse_dtype(std::string_view spelling, Vocabulary vocabulary) {
  const std::string lower = lower_case(trim(spelling));
  std::string_view name = lower;
  for (const std::string_view prefix : {"ge::", "torch.", "dt_", "acl_"}) drop_prefix(name, prefix);
  if (name.ends_with("_t")) name.remove_suffix(2);
  if (name.empty()) return std::nullopt;
  for (size_t index = 0; index < dtypes_of(vocabulary).size(); ++index) {
    const DtypeFacts& facts = kDtypes[index];
    if (facts.name == name || std::ranges::count(facts.aliases, name) > 0) return static_cast<Dtype>(index);
  }
  return std::nullopt;
}

Names dtype_names(Vocabulary vocabulary) {
  Names names = names_of(dtypes_of(vocabulary));
  names.insert(names.end(), {"fp32", "fp16", "bf16"});
  return names;
}

}  // namespace tilecalc
