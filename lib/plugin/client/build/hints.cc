#include "lib/plugin/client/build/hints.h"

#include <algorithm>
#include <array>
#include <optional>

#include "lib/base/files/file.h"
#include "lib/base/format.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

/// A facility of CANN's that tilecalc does not provide.
struct Omission {
  std::string_view what;
  std::string_view clues;  // texts in an error that point to it, separated by '|'
};

constexpr auto kOmissions = std::to_array<Omission>({
    {"the elementwise templates", "ElewiseBaseTiling|EleBaseTilingData|atvoss/util/|atvoss/elewise/"},
    {"the broadcast templates", "BroadcastBaseTiling|atvoss/broadcast/"},
    {"the reduce templates", "atvoss/reduce/|ReduceOpTilingData"},
    {"the tilings and scratch sizes of library calls",
     "TmpSize|SoftMaxTiling|ge::Shape|'Shape' is not a member of 'ge'|'Shape' in namespace 'ge'"},
    {"the matmul tiling API and tuning banks", "matmul_tiling|TCubeTiling|tiling/matmul/|tuning_bank|tuning_tiling"},
    {"graph-mode callbacks", "ge::Operator|OpCheckFuncHelper|op_check.h"},
    {"the OpDef of 2023", "SetTilingParse"},
});

/// Returns the header that g++ or clang cannot find, if that is what the message says.
std::optional<std::string_view> missing_header_in(std::string_view message) {
  const size_t end = std::min(message.rfind(": No such file or directory"), message.rfind("' file not found"));
  if (end == std::string_view::npos) return std::nullopt;
  std::string_view header = message.substr(0, end);
  drop_prefix(header, "'");
  return header;
}

/// Looks for a header above the source. CANN's repositories keep shared headers under the root or its `common/inc`.
std::optional<fs::path> folder_with(std::string_view header, const fs::path& source) {
  for (fs::path folder = fs::absolute(source).lexically_normal().parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    for (const fs::path& candidate :
         {folder, folder / "common/inc", folder / "include", folder / "inc", folder / "op_kernel"}) {
      std::error_code ignored;
      if (is_on_disk(candidate / header)) return fs::proximate(candidate, ignored);
    }
  }
  return std::nullopt;
}

/// `message` is what follows "error: ", and `line` is that message with the source line that it quotes.
std::optional<std::string> hint_for_error(std::string_view message, std::string_view line, const fs::path& source) {
  const auto header = missing_header_in(message);
  if (const auto folder = header ? folder_with(*header, source) : std::nullopt) {
    return fmt::format("{} is under {}; add -I {}", header.value_or(""), folder->string(),
                       shell_quoted(folder->string()));
  }
  for (const auto& [what, clues] : kOmissions) {
    for (const std::string_view clue : split(clues, "|")) {
      if (line.find(clue) == std::string_view::npos) continue;
      return fmt::format("the source needs {} of CANN ({}), which tilecalc does not provide", what,
                         header.value_or(clue.starts_with('\'') ? "ge::Shape" : clue));
    }
  }
  if (!header) return std::nullopt;
  return fmt::format(
      "the header {} is not one that tilecalc provides; if it is yours or your repository's, add its folder with -I",
      *header);
}

}  // namespace

std::vector<std::string> hints_for(std::string_view messages, const fs::path& source) {
  constexpr std::string_view kError = "error: ";
  std::vector<std::string> hints;
  const Names lines = split(messages, "\n");
  for (size_t index = 0; index < lines.size(); ++index) {
    const std::string_view line = lines[index];
    if (line.find("undefined reference to") != std::string_view::npos) {
      hints.emplace_back(
          "the sources call a function that none of them defines; if another operator or a common folder has it, name "
          "those sources too");
    } else if (line.find("multiple definition of") != std::string_view::npos) {
      hints.emplace_back(
          "two sources define one name; if they are for different chips or operators, name the files of one");
    } else if (const size_t start = line.find(kError); start != std::string_view::npos) {
      // The clue may be only in the line of source that the compiler quotes next.
      const std::string_view message = line.substr(start + kError.size());
      const std::string_view quoted =
          index + 1 < lines.size() && lines[index + 1].starts_with(' ') ? lines[index + 1] : "";
      if (auto hint = hint_for_error(message, fmt::format("{}\n{}", message, quoted), source)) {
        hints.push_back(printable(*hint));
      }
    }
  }
  return hints;
}

}  // namespace tilecalc
