#include "lib/plugin/client/build/launch_syntax.h"

#include <algorithm>
#include <cctype>
#include <map>

#include "lib/base/files/line_reader.h"
#include "lib/base/format.h"
#include "lib/base/text.h"
#include "lib/plugin/client/build/code.h"

namespace tilecalc {
namespace {

struct Edit {
  size_t length;
  std::string text;
};

using Edits = std::map<size_t, Edit>;  // by where each starts

/// Returns the position after the last letter before `end` that is no space.
size_t before_spaces(std::string_view code, size_t end) {
  return code.substr(0, end).find_last_not_of(" \t\r\n\\") + 1;
}

/// Returns the name that ends, perhaps with template arguments, at `end`.
std::string_view name_before(std::string_view code, size_t end) {
  end = before_spaces(code, end);
  if (end > 0 && code[end - 1] == '>') {
    for (int depth = 0; end > 0;) {
      const char letter = code[--end];
      if (letter == '>') ++depth;
      if (letter == '<' && --depth == 0) break;
    }
    end = before_spaces(code, end);
  }
  size_t start = end;
  while (start > 0 && (is_name_letter(code[start - 1]) || code[start - 1] == '#')) --start;
  if (start >= 2 && code.substr(start - 2, 2) == "::") {
    const std::string_view scope = name_before(code, start - 2);
    start = scope.empty() || std::isspace(static_cast<unsigned char>(code[start - 3])) != 0
                ? start - 2
                : scope.data() - code.data();
  }
  return code.substr(start, end - start);
}

void rewrite_launches(std::string_view text, std::string_view code, LaunchFacts& facts, Edits& edits) {
  for (size_t open = code.find("<<<"); open != kNowhere; open = code.find("<<<", open + 3)) {
    const std::string_view name = name_before(code, open);
    size_t close = code.find(">>>", open);
    if (name.empty() || name == "operator" || close == kNowhere) continue;
    while (code.substr(close + 3).starts_with('>')) ++close;
    const size_t start = name.data() - code.data();
    facts.launched.emplace(name.substr(name.rfind(':') + 1));
    edits[start] = {
        .length = close + 3 - start,
        .text = fmt::format("::tilecalc_kernel::Launcher(\"{}\", {})"
                            ".Of([&](auto&... tilecalc_arguments) {{ {}(tilecalc_arguments...); }})",
                            name, text.substr(open + 3, close - open - 3), text.substr(start, open - start))};
    open = close;
  }
  for (const std::string& call : calls_in(code, "ICPU_RUN_KF")) {
    facts.launched.emplace(trim(std::string_view(call).substr(0, call.find_first_of(",<"))));
  }
}

/// Returns the cube cores and the vector cores that an entry's qualifiers give it, as arguments, or nothing.
std::string mix_in(std::string_view head, LaunchFacts& facts) {
  const std::set<std::string> mixes = calls_in(head, "__mix__");
  std::string mix;
  if (has_word(head, "__vector__")) mix = "0, 1";
  if (has_word(head, "__cube__")) mix = "1, 0";
  if (!mixes.empty()) mix = join(split(*mixes.begin(), "\n"), " ");
  facts.has_plain_entry = facts.has_plain_entry || mix.empty();
  facts.has_cube_entry = facts.has_cube_entry || (!mix.empty() && !mix.starts_with('0'));
  facts.has_vector_entry = facts.has_vector_entry || (!mix.empty() && !mix.ends_with('0'));
  return mix;
}

void declare_types(std::string_view text, std::string_view code, LaunchFacts& facts, Edits& edits) {
  constexpr std::string_view kGlobal = "__global__";
  for (size_t at = find_word(code, kGlobal); at != kNowhere; at = find_word(code, kGlobal, at + 1)) {
    const size_t start = code.find_last_of(";{}", at) + 1;
    const size_t body = code.find_first_of(";{", at);
    if (body == kNowhere || code[body] == ';') continue;
    const std::string_view heads = code.substr(start, body - start);
    std::string mix = "TILECALC_MIX";
    if (find_word(heads, kGlobal) == heads.rfind(kGlobal)) {
      mix = mix_in(heads, facts);
    } else {
      // The preprocessor chooses one of several heads, and so must choose the type too.
      const size_t line = code.rfind('\n', at) + 1;
      edits[line] = {.length = 0,
                     .text = fmt::format("#undef {0}\n#define {0} {1}\n#line {2}\n", mix,
                                         mix_in(code.substr(line, code.find('\n', at) - line), facts),
                                         std::ranges::count(text.substr(0, line), '\n') + 1)};
    }
    edits[body + 1] = {.length = 0, .text = fmt::format(" ::tilecalc_kernel::DeclareMix({});", mix)};
  }
}

}  // namespace

std::string without_launch_syntax(std::string_view text, LaunchFacts& facts) {
  drop_prefix(text, kByteOrderMark);
  const std::string code = with_blank_comments_and_strings(text);
  Edits edits;
  rewrite_launches(text, code, facts, edits);
  declare_types(text, code, facts, edits);
  std::string result;
  size_t done = 0;
  for (const auto& [start, edit] : edits) {
    if (start < done) continue;
    result.append(text.substr(done, start - done)).append(edit.text);
    done = start + edit.length;
  }
  return result.append(text.substr(done));
}

}  // namespace tilecalc
