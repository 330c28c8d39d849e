#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/model/catalogue.h"

namespace tilecalc {

/// The shell's case. It is stored as the arguments of its shorthand, so that whatever shorthand fills in from one
/// argument follows that argument when it changes.
class CurrentCase {
 public:
  CurrentCase(const Operator& op, const Catalogue& operators) : op_(&op), operators_(&operators) {}

  const Operator& op() const { return *op_; }

  /// Takes NAME=VALUE for a tensor, an attribute, `platform`, `name` or a platform figure; NAME= to drop one of those;
  /// or NAME[AXIS]=EXTENT. A tensor keeps the dims, the type and the format that its new value leaves out.
  void change(std::string_view argument);

  /// Takes the changes of one line. A list of tensors is replaced by all the arguments that have its name.
  void change_all(std::span<const std::string> arguments);

  /// The case as a command takes it: its shorthand, and then `--set` for each platform figure.
  std::vector<std::string> command_arguments() const;

  /// The platform and its figures, as they were typed.
  std::vector<std::string> platform_arguments() const;

  /// Any error from this names the argument that is wrong.
  Case read() const;

 private:
  std::vector<std::string> assignments(bool figures) const;
  bool names_figure(std::string_view name) const;
  std::string* find(std::string_view name);
  void drop_rival_core_counts(std::string_view name);
  void change_extent(std::string_view name, std::string_view axis, std::string_view extent);

  const Operator* op_;
  const Catalogue* operators_;
  std::vector<std::pair<std::string, std::string>> settings_;  // names and values
};

bool is_tensor_of(const Operator& op, std::string_view name);

/// All the names that `change` takes.
Names changeable_names(const Operator& op);

}  // namespace tilecalc
