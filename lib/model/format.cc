#include "lib/model/format.h"

#include <array>
#include <string>

namespace tilecalc {
namespace {

// In the order of the enum.
constexpr auto kFormats = std::to_array<std::string_view>(
    {"ND", "NCHW", "NHWC", "NCDHW", "NDHWC", "NCL", "HWCN", "NC1HWC0", "FRACTAL_Z", "FRACTAL_NZ"});

}  // namespace

std::string_view to_text(Format format) { return kFormats[static_cast<size_t>(format)]; }

std::optional<Format> parse_format(std::string_view spelling) {
  const std::string folded = fold_name(spelling);
  std::string_view name = folded;
  for (const std::string_view prefix : {"ge::", "acl", "format"}) drop_prefix(name, prefix);
  for (size_t index = 0; index < kFormats.size(); ++index) {
    if (fold_name(kFormats[index]) == name) return static_cast<Format>(index);
  }
  return std::nullopt;
}

Names format_names() { return {kFormats.begin(), kFormats.end()}; }

}  // namespace tilecalc
