#include "lib/plugin/client/build/siblings.h"

#include <algorithm>

namespace tilecalc {
namespace {

std::string code_of(const Path& source) { return without_comments_and_strings(text_of(source)); }

/// Returns true for a source that defines another operator or infers its outputs, and has nothing to do with tiling.
bool only_describes(std::string_view code) {
  return (has_word(code, "OP_ADD") || has_word(code, "IMPL_OP_INFERSHAPE")) &&
         lower_case(code).find("tiling") == std::string::npos && code.find("REGISTER") == std::string_view::npos;
}

}  // namespace

Siblings::Siblings(Workspace& workspace, Linkage& linkage, Soc soc)
    : workspace_(workspace), linkage_(linkage), soc_(soc) {
  for (const Path& source : workspace.own().files) {
    own_operators_.merge(operators_in(code_of(source)));
    if (const auto folder = operator_folder_of(source)) added_.insert(*folder);
  }
}

void Siblings::add_dependencies_of(const Path& source) { add(dependencies_of(source)); }

Paths Siblings::dependencies_of(const Path& source) {
  const size_t known = unfound_.size();
  Paths folders = workspace_.dependencies_of(source, &unfound_);
  for (const std::string& name : std::span(unfound_).subspan(known)) {
    workspace_.listener().remark(fmt::format(
        "the CMake files name the dependency {}, and there is no such folder in {}; if it registers templates for this "
        "operator, the tiling will differ from CANN's",
        printable(name), shown(workspace_.trees().repository.root())));
  }
  return folders;
}

void Siblings::add_operator_of(const Path& source) {
  const auto folder = operator_folder_of(source);
  if (folder && workspace_.trees().with_tree_of(source) == nullptr) add({*folder});
}

std::vector<std::string> Siblings::own_operators_in(const Path& source) const {
  const std::string text = text_of(source);
  std::vector<std::string> named;
  std::ranges::copy_if(own_operators_, std::back_inserter(named),
                       [&](const std::string& op) { return has_word(text, op); });
  return named;
}

// A registration that names neither an operator of ours nor the sibling itself could be for anyone.
bool Siblings::may_matter(const Path& source) const {
  if (!registers_something(code_of(source))) return false;
  const std::string sibling = fold_name(operator_folder_of(source).value_or(source).filename().native());
  return !own_operators_in(source).empty() || lower_case(text_of(source)).find(sibling) == std::string::npos;
}

Paths Siblings::sources_of(const Path& folder) {
  Paths sources = sources_under(folder);
  const Paths all = sources;
  for (const Alternative& other : drop_alternatives(sources, soc_)) {
    for (const Path& source : all) {
      if (!lies_in(source, other.path)) continue;
      for (const std::string& op : own_operators_in(source)) left_out_.push_back({op, other.path, other.socs});
    }
  }
  std::erase_if(sources, [&](const Path& source) {
    return linkage_.has(source) || is_stub(source, workspace_.trees().repository) ||
           (only_describes(code_of(source)) && own_operators_in(source).empty());
  });
  return sources;
}

void Siblings::add(Paths folders) {
  Paths sources;
  for (size_t next = 0; next < folders.size(); ++next) {
    const Path folder = folders[next];
    if (!added_.insert(folder).second) continue;
    std::ranges::copy(sources_of(folder), std::back_inserter(sources));
    std::ranges::copy(dependencies_of(folder / "op_host/CMakeLists.txt"), std::back_inserter(folders));
  }
  std::vector<Object> needed;
  for (Object& object : workspace_.compile(sources, [&](const Path& source) { return !may_matter(source); })) {
    if (linkage_.has(object.source) || (object.is_compiled && linkage_.offer(object))) continue;
    if (may_matter(object.source)) needed.push_back(std::move(object));
  }
  linkage_.require(std::move(needed));
}

}  // namespace tilecalc
