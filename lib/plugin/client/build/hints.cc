#include "lib/plugin/client/build/hints.h"

#include <algorithm>
#include <array>
#include <optional>

#include "lib/base/format.h"

namespace tilecalc {
namespace {

/// A part of CANN that tilecalc does not stand in for.
struct Omission {
  std::string_view what;
  std::string_view clues;           // texts that point to it, separated by '|'
  std::string_view repository{};    // which publishes it, if any
  std::string_view known_header{};  // a tree that has this is that repository
};

constexpr auto kOmissions = std::to_array<Omission>({
    {"the elementwise templates", "atvoss/util/|atvoss/elewise/|ElewiseBaseTiling|EleBaseTilingData", "opbase",
     "elewise_base_struct.h"},
    {"the broadcast templates", "atvoss/broadcast/broadcast_base|BroadcastBaseTiling", "opbase",
     "broadcast_base_struct.h"},
    {"the reduce templates", "atvoss/reduce/|ReduceOpTilingData", "opbase", "reduce_tiling_data.h"},
    {"the kernels' common headers", "op_kernel/platform_util.h|op_kernel/math_util.h", "opbase", "opbase_export.h"},
    {"more of the matmul tiling API", "of 'matmul_tiling|class matmul_tiling::|namespace 'matmul_tiling|tiling/matmul/",
     "asc-devkit", "tiling_api.h"},
    {"the tilings and scratch sizes of library calls",
     "MinTmpSize|MaxTmpSize|SoftMaxTiling|TopkTiling|Mc2CcTiling|tiling/math/|tiling/sort/|lib/math/|member of "
     "'AscendC'",
     "asc-devkit", "tiling_api.h"},
    {"graph-mode callbacks", "'class ge::Operator'|type 'ge::Operator'|op_check.h"},
    {"the OpDef of 2023", "SetTilingParse"},
});

std::optional<std::string_view> clue_in(std::string_view text, const Omission& omission) {
  for (const std::string_view clue : split(omission.clues, "|")) {
    if (text.find(clue) != std::string_view::npos) return clue;
  }
  return std::nullopt;
}

bool is_supplied(const Omission& omission, Trees& trees) {
  const std::string header(omission.known_header);
  return std::ranges::any_of(trees.with, [&](SourceTree& tree) { return !tree.headers_named(header).empty(); });
}

std::string omission_hint(const Omission& omission, std::string_view clue) {
  const std::string need = fmt::format("the source needs {} of CANN ({})", omission.what, printable(clue));
  if (omission.repository.empty()) return need + ", which tilecalc does not provide";
  return fmt::format("{}; add --with FOLDER, for your checkout of CANN's {}", need, omission.repository);
}

std::string header_hint(const std::string& header, const Paths& rivals) {
  if (!rivals.empty()) {
    return fmt::format("the header {} could be {}; add the right folder with -I", printable(header),
                       join(rivals, " or ", shown));
  }
  if (header.starts_with("nlohmann/")) {
    return "the source needs nlohmann/json; install its package, such as nlohmann-json3-dev, or add its checkout with "
           "--with";
  }
  return fmt::format(
      "the header {} is not one that tilecalc provides, and no tree has it; add its folder with -I, or its repository "
      "with --with",
      printable(header));
}

}  // namespace

std::vector<std::string> hints_for(const Object& failed, Trees& trees) {
  std::vector<std::string> hints;
  std::map<std::string, Paths> headers = failed.missing_headers;
  // After a missing header the compiler says no more, so the rest of what is missing must be read from the source.
  const std::string text = failed.messages + (headers.empty() ? "" : code_of(failed.source));
  for (const Omission& omission : kOmissions) {
    if (is_supplied(omission, trees)) continue;
    const auto is_its = [&](const auto& header) { return clue_in(header.first, omission).has_value(); };
    if (const auto header = std::ranges::find_if(headers, is_its); header != headers.end()) {
      hints.push_back(omission_hint(omission, header->first));
    } else if (const auto clue = clue_in(text, omission)) {
      hints.push_back(omission_hint(omission, *clue));
    }
    std::erase_if(headers, is_its);
  }
  for (const auto& [header, rivals] : headers) hints.push_back(header_hint(header, rivals));
  if (text.find("undefined reference to") != std::string::npos) {
    hints.emplace_back(
        "the sources use something that none of them defines; if another folder has it, name those sources too, or add "
        "their repository with --with");
  }
  if (text.find("multiple definition of") != std::string::npos) {
    hints.emplace_back(
        "two sources define one name; if they are for different chips or operators, name the files of one");
  }
  return hints;
}

}  // namespace tilecalc
