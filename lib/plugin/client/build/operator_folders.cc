#include "lib/plugin/client/build/operator_folders.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "lib/base/error.h"
#include "lib/plugin/client/build/code.h"
#include "lib/plugin/client/build/sources.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

Paths operator_folders_under(const Path& top) {
  if (is_folder(top / "op_host")) return {top};
  Paths folders;
  std::error_code error;
  size_t count = 0;
  fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (++count > kMostFilesSearched) {
      fail("there are more than {} files, which is too many to search", kMostFilesSearched);
    }
    if (std::error_code ignored; !entry->is_directory(ignored)) continue;
    const std::string name = entry->path().filename();
    const bool is_skipped = holds_no_product(name) && name != "examples";
    const bool is_operator = !is_skipped && is_folder(entry->path() / "op_host");
    if (is_operator) folders.push_back(entry->path());
    if (is_skipped || is_operator) entry.disable_recursion_pending();
  }
  return folders.empty() ? Paths{top} : folders;
}

/// Maps each operator of a folder to whether its definition is there.
std::map<std::string, bool> operators_of(const Path& folder, bool may_guess) {
  std::map<std::string, bool> operators;
  bool has_definition_file = false;
  for (const Path& source : sources_under(folder)) {
    has_definition_file = has_definition_file || source.stem().string().ends_with("_def");
    const std::string text = text_of(source);
    const bool defines = has_word(text, "OP_ADD");
    if (!defines && !has_word(text, "IMPL_OP_OPTILING") && !has_word(text, "IMPL_OP")) continue;
    for (const std::string& name : operators_in(without_comments_and_strings(text))) {
      operators[name] = operators[name] || defines;
    }
  }
  if (operators.empty() && has_definition_file && may_guess) operators[operator_named_after(folder)] = true;
  return operators;
}

}  // namespace

std::vector<FoundOperator> operators_under(const Path& top) {
  std::map<std::string, std::vector<std::tuple<bool, int64_t, Path>>> ranked;
  for (const Path& folder : operator_folders_under(top)) {
    for (const auto& [name, is_defined] : operators_of(folder, folder != top)) {
      ranked[name].emplace_back(!is_defined, std::ranges::distance(folder), folder);
    }
  }
  std::vector<FoundOperator> operators;
  for (auto& [name, places] : ranked) {
    std::ranges::sort(places);
    const auto& [is_bare, depth, folder] = places.front();
    FoundOperator& found = operators.emplace_back(FoundOperator{.name = name, .folder = folder});
    for (const auto& [other_is_bare, other_depth, other] : std::span(places).subspan(1)) {
      if (other_is_bare != is_bare) continue;
      found.others.push_back(other);
      found.is_tied = found.is_tied || other_depth == depth;
    }
  }
  return operators;
}

}  // namespace tilecalc
