#include "lib/plugin/client/build/siblings.h"

#include <algorithm>

namespace tilecalc {
namespace {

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
  if (own_operators_.empty() && !added_.empty()) own_operators_.insert(operator_named_after(*added_.begin()));
  used_ = own_operators_;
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

std::set<std::string> Siblings::functions_called_beside(const Path& dropped) const {
  std::set<std::string> needed;
  for (const Object& own : own_objects()) needed.insert(own.symbols.needed.begin(), own.symbols.needed.end());
  std::set<std::string> called;
  for (const Object& object : linkage_.objects()) {
    if (operator_folder_of(object.source) != operator_folder_of(dropped) || lies_in(object.source, dropped)) continue;
    for (const std::string& symbol : object.symbols.strong) {
      if (needed.contains(symbol)) called.insert(SymbolName(symbol).parts.back());
    }
  }
  return called;
}

// Code for another chip matters if it registers for an operator of ours, or has another body for a function that ours
// calls.
std::vector<Alternative> Siblings::left_out() const {
  std::vector<Alternative> left_out;
  for (const auto& [other, sources] : dropped_) {
    const std::set<std::string> called = functions_called_beside(other.path);
    std::set<std::string> concerned;
    for (const Path& source : sources) {
      const std::string code = code_of(source);
      const bool has_body =
          std::ranges::any_of(called, [&](const std::string& name) { return defines_function(code, name); });
      for (const std::string& op : own_operators_) {
        if (has_body || (registers_something(code) && has_word(text_of(source), op))) concerned.insert(op);
      }
    }
    for (const std::string& op : concerned) left_out.push_back({op, other.path, other.socs});
  }
  return left_out;
}

Paths Siblings::sources_of(const Path& folder) {
  Paths sources = sources_under(folder);
  const Paths all = sources;
  for (const Alternative& other : drop_alternatives(sources, soc_)) {
    Paths& dropped = dropped_.emplace_back(other, Paths()).second;
    std::ranges::copy_if(all, std::back_inserter(dropped),
                         [&](const Path& source) { return lies_in(source, other.path); });
  }
  std::erase_if(sources, [&](const Path& source) {
    return linkage_.has(source) || is_stub(source, workspace_.trees().repository) ||
           (only_describes(code_of(source)) && own_operators_in(source).empty());
  });
  return sources;
}

// Most dependencies serve aclnn calls, and following them all would compile half a repository.
bool Siblings::is_unrelated(const Path& folder) {
  const Paths sources = sources_under(folder);
  std::set<std::string> operators;
  for (const Path& source : sources) operators.merge(operators_in(code_of(source)));
  for (const Object& own : own_objects()) {
    const bool reads_it = std::ranges::any_of(own.files_read, [&](const Path& file) { return lies_in(file, folder); });
    const std::string text = text_of(own.source);
    std::ranges::copy_if(operators, std::inserter(used_, used_.end()),
                         [&](const std::string& op) { return reads_it || has_word(text, op); });
  }
  return !operators.empty() && std::ranges::none_of(sources, [&](const Path& source) {
    const std::string text = text_of(source);
    return std::ranges::any_of(used_, [&](const std::string& op) { return has_word(text, op); });
  });
}

void Siblings::add(Paths folders) {
  const size_t direct = folders.size();
  Paths sources;
  for (size_t next = 0; next < folders.size(); ++next) {
    const Path folder = folders[next];
    if (added_.contains(folder)) continue;
    if (!is_unrelated(folder) || next < direct) {
      added_.insert(folder);
      std::ranges::copy(sources_of(folder), std::back_inserter(sources));
    }
    for (const Path& further : dependencies_of(folder / "op_host/CMakeLists.txt")) {
      if (std::ranges::count(folders, further) == 0) folders.push_back(further);
    }
  }
  std::vector<Object> needed;
  for (Object& object : workspace_.compile(sources, [&](const Path& source) { return !may_matter(source); })) {
    if (linkage_.has(object.source) || (object.is_compiled && linkage_.offer(object))) continue;
    if (may_matter(object.source)) needed.push_back(std::move(object));
  }
  linkage_.require(std::move(needed));
}

}  // namespace tilecalc
