#include "lib/plugin/client/build/definitions.h"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "lib/plugin/client/build/alternatives.h"
#include "lib/plugin/client/build/sources.h"

namespace tilecalc {
namespace {

constexpr size_t kMostCandidates = 8;

/// A source that is named like a header which the user has read may spell the class by a typedef of that header's.
bool may_define(std::string_view text, const SymbolName& name, bool has_known_header) {
  std::string_view last = name.parts.back();
  drop_prefix(last, "~");
  const auto is_there = [&](const std::string& part) { return has_word(text, part); };
  if (!has_word(text, last)) return false;
  // The outermost namespaces may come from `using namespace`, and the innermost scope is spelt out either way.
  const bool has_scope = name.parts.size() < 2 || is_there(name.parts[name.parts.size() - 2]);
  if (!has_scope && !has_known_header) return false;
  if (name.is_variable) return true;
  return name.is_function ? defines_function(text, last)
                          : text.find(std::string(last) + "::") != std::string_view::npos;
}

bool is_for_other_chips(const Path& source, const Path& user) {
  const std::vector<Soc> socs = socs_of_source(source);
  return !socs.empty() && socs != socs_of_source(user);
}

}  // namespace

const std::string& DefinitionFinder::cached_text_of(const Path& file) {
  const auto [known, is_new] = texts_.try_emplace(file.native());
  if (is_new) known->second = text_of(file);
  return known->second;
}

DefinitionFinder::Candidates DefinitionFinder::find(const SymbolName& name, const Object& user) {
  Candidates candidates;
  std::multimap<std::tuple<bool, bool, int64_t, bool, int64_t>, Path> ranked;
  const auto own_operator = operator_folder_of(user.source);
  std::set<Path> header_names;
  for (const Path& header : user.files_read) header_names.insert(header.stem());
  for (SourceTree* tree : trees_.seen_from(user.source)) {
    for (const Path& source : tree->host_sources()) {
      if (!may_define(cached_text_of(source), name, header_names.contains(source.stem()))) continue;
      if (is_stub(source, *tree)) {
        candidates.has_stub = true;
        continue;
      }
      // The best sign is that the source is named like a header which the user has read, and lies near that.
      int64_t nearness = 0;
      for (const Path& header : user.files_read) {
        if (header.stem() == source.stem()) nearness = std::max(nearness, shared_depth(header, source));
      }
      const auto folder = operator_folder_of(source);
      const bool only_mentions = name.is_variable && !defines_function(cached_text_of(source), name.parts.back());
      ranked.emplace(std::tuple(only_mentions, is_for_other_chips(source, user.source), -nearness,
                                folder && folder != own_operator, -shared_depth(source, user.source)),
                     source);
    }
  }
  for (const auto& [rank, source] : ranked | std::views::take(kMostCandidates)) candidates.sources.push_back(source);
  return candidates;
}

bool DefinitionFinder::is_declared_outside(const SymbolName& name, const Object& user, const Paths& own) {
  const std::vector<SourceTree*> trees = trees_.seen_from(user.source);
  std::string_view last = name.parts.back();
  drop_prefix(last, "~");
  return std::ranges::any_of(user.files_read, [&](const Path& file) {
    const auto holds_file = [&](const Path& folder) { return lies_in(file, folder); };
    return file != user.source && std::ranges::none_of(own, holds_file) &&
           std::ranges::any_of(trees, holds_file, &SourceTree::root) && !calls_in(cached_text_of(file), last).empty();
  });
}

}  // namespace tilecalc
