#pragma once

#include <ranges>
#include <set>
#include <string>
#include <vector>

#include "lib/plugin/client/build/alternatives.h"
#include "lib/plugin/client/build/linkage.h"

namespace tilecalc {

/// Links the other operators that one depends on. They may register templates for it, and no symbol shows that: without
/// them it would link, and then tile differently.
class Siblings {
 public:
  Siblings(Workspace& workspace, Linkage& linkage, Soc soc);

  /// Adds the operators that the CMake files above `source` name, and of those that theirs name, the related ones.
  void add_dependencies_of(const Path& source);

  /// Adds the operator that `source` belongs to, if there is one.
  void add_operator_of(const Path& source);

  /// Returns the siblings' code for other chips that concerns the operators which are being built.
  std::vector<Alternative> left_out() const;

 private:
  void add(Paths folders);
  Paths dependencies_of(const Path& source);
  bool is_unrelated(const Path& folder);
  auto own_objects() const { return linkage_.objects() | std::views::take(std::ssize(workspace_.own().files)); }
  std::set<std::string> functions_called_beside(const Path& dropped) const;
  Paths sources_of(const Path& folder);
  std::vector<std::string> own_operators_in(const Path& source) const;
  bool may_matter(const Path& source) const;

  Workspace& workspace_;
  Linkage& linkage_;
  Soc soc_;
  std::set<std::string> own_operators_;
  std::set<std::string> used_;  // those, and the siblings that their sources name or include
  std::set<Path> added_;
  std::vector<std::string> unfound_;
  std::vector<std::pair<Alternative, Paths>> dropped_;  // each with its sources
};

}  // namespace tilecalc
