#include "lib/plugin/client/build/code.h"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/base/files/line_reader.h"
#include "lib/base/json/parse.h"
#include "lib/base/text.h"
#include "lib/plugin/client/build/source_watch.h"

namespace tilecalc {
namespace {

std::string_view leading_name(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_name_letter) - text.begin());
}

/// Returns what follows the bracket that closes the one with which `text` starts.
std::string_view after_brackets(std::string_view text) {
  int depth = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '(') ++depth;
    if (text[at] == ')' && --depth == 0) return text.substr(at + 1);
  }
  return {};
}

/// Calls `visit(keyword, rest)` for each line of the preprocessor.
template <class Visit>
void for_each_directive(std::string_view text, Visit visit) {
  drop_prefix(text, kByteOrderMark);
  for (size_t at = text.find('#'); at != kNowhere; at = text.find('#', at + 1)) {
    const size_t before = at == 0 ? kNowhere : text.find_last_not_of(" \t", at - 1);
    if (before != kNowhere && text[before] != '\n') continue;
    const std::string_view line = trim(text.substr(at + 1, text.find('\n', at) - at - 1));
    const std::string_view keyword = leading_name(line);
    visit(keyword, trim(line.substr(keyword.size())));
  }
}

bool is_device_macro(std::string_view text) {
  return text == "__CCE_AICORE__" || text == "__NPU_ARCH__" || text == "__NPU_DEVICE__";
}

/// Tells which branch of a conditional only the device's compiler takes.
enum class DeviceBranch : uint8_t { kNone, kThis, kNext };

DeviceBranch device_branch(std::string_view keyword, std::string_view condition) {
  if (keyword == "if" && drop_prefix(condition, "defined")) condition = without_brackets(trim(condition));
  if (!is_device_macro(condition)) return DeviceBranch::kNone;
  return keyword == "ifndef" ? DeviceBranch::kNext : DeviceBranch::kThis;
}

// C++ writes its comments and strings as a case file does, so the JSON reader's helpers can skip them.
std::string code_in(std::string_view text, bool keeps_positions) {
  std::string code;
  while (!text.empty()) {
    size_t length = json::leading_comment(text).size();
    if (text.front() == '"') length = json::string_end(text.substr(0, text.find('\n')), 0) + 1;
    if (length == 0) {
      length = std::min(text.find_first_of("/\"", 1), text.size());
      code += text.substr(0, length);
    } else if (keeps_positions) {
      code.append(std::min(length, text.size()), ' ');
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return code;
}

}  // namespace

std::string text_of(const Path& file) {
  watch_source(file);
  try {
    return read_bytes(file);
  } catch (const Error&) {
    return {};
  }
}

std::string without_comments_and_strings(std::string_view text) { return code_in(text, false); }
std::string with_blank_comments_and_strings(std::string_view text) { return code_in(text, true); }

std::string code_of(const Path& file) { return without_comments_and_strings(text_of(file)); }

// memmem is many times faster than `find`, and whole repositories are searched.
size_t find_word(std::string_view text, std::string_view word, size_t start) {
  for (; start < text.size() && !word.empty(); ++start) {
    const void* found = memmem(&text[start], text.size() - start, word.data(), word.size());
    if (found == nullptr) break;
    start = static_cast<const char*>(found) - text.data();
    const size_t end = start + word.size();
    if ((start == 0 || !is_name_letter(text[start - 1])) && (end == text.size() || !is_name_letter(text[end]))) {
      return start;
    }
  }
  return kNowhere;
}

std::set<std::string> calls_in(std::string_view code, std::string_view name) {
  std::set<std::string> calls;
  for (size_t at = find_word(code, name); at != kNowhere; at = find_word(code, name, at + 1)) {
    std::string_view rest = trim(code.substr(at + name.size()));
    if (drop_prefix(rest, "(")) calls.emplace(trim(rest.substr(0, rest.find(')'))));
  }
  return calls;
}

std::set<std::string> operators_in(std::string_view code) {
  std::set<std::string> operators;
  // Inside the definition of another macro, the argument is that macro's parameter.
  std::string outside_macros;
  bool is_in_macro = false;
  for (const std::string_view line : split(code, "\n")) {
    is_in_macro = is_in_macro || trim(line).starts_with('#');
    if (!is_in_macro) outside_macros.append(line).append(" ");
    is_in_macro = is_in_macro && trim(line).ends_with('\\');
  }
  for (const std::string_view macro : {"IMPL_OP_OPTILING", "IMPL_OP", "OP_ADD"}) {
    if (macro == "IMPL_OP" && !has_word(outside_macros, "Tiling")) continue;
    for (const std::string& call : calls_in(outside_macros, macro)) operators.emplace(trim(split(call, ",").front()));
  }
  return operators;
}

bool defines_function(std::string_view text, std::string_view name) {
  constexpr size_t kLongestTail = 200;  // between the parameters and the body: qualifiers, a return type, a comment
  for (size_t at = find_word(text, name); at != kNowhere; at = find_word(text, name, at + 1)) {
    std::string_view rest = trim(text.substr(at + name.size()));
    if (rest.starts_with('<') || name == "operator") rest.remove_prefix(std::min(rest.find('('), rest.size()));
    if (!rest.starts_with('(')) continue;
    const std::string tail = without_comments_and_strings(after_brackets(rest).substr(0, kLongestTail));
    const size_t next = tail.find_first_of("{:=;,)");
    if (next != kNowhere && (tail[next] == '{' || tail[next] == ':' || tail.find("= default") == next)) return true;
  }
  return false;
}

std::vector<Include> includes_in(std::string_view text, bool is_for_device) {
  std::vector<Include> includes;
  std::vector<DeviceBranch> open;
  for_each_directive(text, [&](std::string_view keyword, std::string_view rest) {
    if (keyword.starts_with("if")) {
      open.push_back(device_branch(keyword, rest));
    } else if (keyword.starts_with("el") && !open.empty()) {
      open.back() = open.back() == DeviceBranch::kNext ? DeviceBranch::kThis : DeviceBranch::kNone;
    } else if (keyword == "endif" && !open.empty()) {
      open.pop_back();
    } else if (keyword == "include" && (is_for_device || std::ranges::count(open, DeviceBranch::kThis) == 0)) {
      const bool is_quoted = drop_prefix(rest, "\"");
      if (is_quoted || drop_prefix(rest, "<")) {
        includes.push_back({std::string(rest.substr(0, rest.find_first_of("\">"))), is_quoted});
      }
    }
  });
  return includes;
}

std::string guard_of(std::string_view text) {
  std::string tested;
  std::string guard;
  for_each_directive(text, [&](std::string_view keyword, std::string_view rest) {
    if (guard.empty() && keyword == "define" && trim(rest) == tested) guard = tested;
    tested = keyword == "ifndef" ? leading_name(rest) : "";
  });
  return guard;
}

}  // namespace tilecalc
