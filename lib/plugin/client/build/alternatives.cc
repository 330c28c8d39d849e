#include "lib/plugin/client/build/alternatives.h"

#include <algorithm>
#include <map>
#include <set>

#include "lib/plugin/client/build/code.h"

namespace tilecalc {
namespace {

/// Returns where the paths diverge: for `op/arch22/a.cpp` and `op/b.cpp`, that is `op/arch22` and `op/b.cpp`.
std::set<Path> branches_of(const Paths& files) {
  Path shared = files.front().parent_path();
  while (!std::ranges::all_of(files, [&](const Path& file) { return lies_in(file, shared); })) {
    shared = shared.parent_path();
  }
  std::set<Path> branches;
  for (const Path& file : files) branches.insert(shared / *file.lexically_relative(shared).begin());
  return branches;
}

/// Returns the chips that a folder such as `arch35` is named for, or none if its name does not tell.
std::vector<Soc> socs_named_by(const Path& branch) {
  const std::string name = branch.filename().string();
  if (name == "arch35") return {Soc::kAscend950};
  if (name == "arch22" || name == "arch32") return {Soc::kAscend910B, Soc::kAscend91093};
  return name == "arch20" ? std::vector{Soc::kAscend310P} : std::vector<Soc>();
}

/// Prefers the branch that is named for this chip, then one that is named for no chip, then any but Ascend950's.
const Path& branch_for(Soc soc, const std::set<Path>& branches) {
  return *std::ranges::min_element(branches, {}, [&](const Path& branch) {
    const std::vector<Soc> named = socs_named_by(branch);
    return std::tuple(std::ranges::count(named, soc) == 0, !named.empty(),
                      std::ranges::count(named, Soc::kAscend950) > 0);
  });
}

}  // namespace

std::vector<Soc> socs_of_source(const Path& file) {
  for (const Path& part : file) {
    if (std::vector<Soc> socs = socs_named_by(part); !socs.empty()) return socs;
  }
  return {};
}

Names Alternative::soc_names() const {
  Names names;
  for (const Soc soc : socs) names.push_back(to_text(soc));
  return names;
}

std::vector<Alternative> drop_alternatives(Paths& files, Soc soc) {
  std::map<std::string, Paths> registering;
  for (const Path& file : files) {
    for (const std::string& op : calls_in(code_of(file), "IMPL_OP_OPTILING")) {
      registering[op].push_back(file);
    }
  }
  std::vector<Alternative> dropped;
  for (const auto& [op, paths] : registering) {
    const std::set<Path> branches = branches_of(paths);
    if (std::ranges::none_of(branches, is_folder)) continue;
    for (const Path& branch : branches) {
      if (branch == branch_for(soc, branches)) continue;
      Alternative& alternative = dropped.emplace_back(Alternative{.op = op, .path = branch, .socs = {}});
      for (size_t index = 0; index < soc_names().size(); ++index) {
        const auto family = static_cast<Soc>(index);
        if (branch == branch_for(family, branches)) alternative.socs.push_back(family);
      }
      std::erase_if(files, [&](const Path& file) { return lies_in(file, branch); });
    }
  }
  return dropped;
}

}  // namespace tilecalc
