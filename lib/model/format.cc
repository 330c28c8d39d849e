#include "lib/model/format.h"

#include <array>

#include "lib/base/enum_table.h"

namespace tilecalc {
namespace {

struct FormatFacts {
  std::string_view name;
  int32_t number;
};

// In the order of the enum.
constexpr auto kFormats = std::to_array<FormatFacts>({
    {"ND", 2},
    {"NCHW", 0},
    {"NHWC", 1},
    {"NCDHW", 30},
    {"NDHWC", 27},
    {"NCL", 47},
    {"HWCN", 16},
    {"NC1HWC0", 3},
    {"FRACTAL_Z", 4},
    {"FRACTAL_NZ", 29},
    {"NC1HWC0_C04", 12},
    {"FRACTAL_Z_C04", 13},
    {"C1HWNCoC0", 25},
    {"DHWCN", 31},
    {"NDC1HWC0", 32},
    {"FRACTAL_Z_3D", 33},
    {"NC", 35},
    {"DHWNC", 36},
    {"FRACTAL_NZ_C0_16", 50},
    {"FRACTAL_NZ_C0_32", 51},
    {"FRACTAL_NZ_C0_2", 52},
    {"FRACTAL_NZ_C0_4", 53},
    {"FRACTAL_NZ_C0_8", 54},
    {"RESERVED", 40},
    {"ALL", 41},
    {"NULL", 42},
    {"END", 55},
    {"MAX", 255},
});

std::span<const FormatFacts> formats_of(Vocabulary vocabulary) {
  constexpr size_t kCommon = static_cast<size_t>(Format::kFractalNz) + 1;
  return std::span(kFormats).first(vocabulary == Vocabulary::kCommon ? kCommon : kFormats.size());
}

}  // namespace

std::string_view to_text(Format format) { return kFormats[static_cast<size_t>(format)].name; }
int32_t cann_number(Format format) { return kFormats[static_cast<size_t>(format)].number; }

std::optional<Format> format_numbered(int64_t number) {
  return find_enum<Format>(kFormats, number, &FormatFacts::number);
}

std::optional<Format> parse_format(std::string_view spelling, Vocabulary vocabulary) {
  const std::string folded = fold_name(spelling);
  std::string_view name = folded;
  for (const std::string_view prefix : {"ge::", "acl", "format"}) drop_prefix(name, prefix);
  return find_enum<Format>(formats_of(vocabulary), name,
                           [](const FormatFacts& facts) { return fold_name(facts.name); });
}

Names format_names(Vocabulary vocabulary) { return names_of(formats_of(vocabulary)); }

}  // namespace tilecalc
