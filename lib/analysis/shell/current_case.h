#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/model/catalogue.h"

namespace tilecalc {

/// The shell's case. It is stored as shorthand arguments and read anew each time, so that whatever shorthand derives
/// from an argument, such as another tensor's shape, changes with that argument.
class CurrentCase {
 public:
  CurrentCase(const Operator& op, const Catalogue& operators) : op_name_(op.name), operators_(&operators) {}

  const std::string& op_name() const { return op_name_; }

  /// Finds the operator anew, since its code may have been loaded again. It throws an error if the operator is gone.
  const Operator& op() const;

  /// Applies NAME=VALUE for a tensor, an attribute, `platform`, `name`, a platform figure or an edit; NAME= to drop one
  /// of those; or NAME[AXIS]=EXTENT. A tensor keeps the dims, the type and the format that its new value leaves out.
  void change(std::string_view argument);

  /// Applies the changes of one line. A list of tensors is replaced by all the arguments that have its name.
  void change_all(std::span<const std::string> arguments);

  /// Returns the case as a command takes it: its shorthand, and then `--set` for each platform figure.
  std::vector<std::string> command_arguments() const;

  /// Returns the arguments that set the platform and its figures, as they were typed.
  std::vector<std::string> platform_arguments() const;

  /// Parses the arguments into a case. An error names the argument that is wrong.
  Case read() const;

 private:
  using Setting = std::pair<std::string, std::string>;  // a name and its value

  std::vector<std::string> assignments(bool figures) const;
  bool names_figure(std::string_view name) const;
  std::string* find(std::string_view name);
  void drop_rival_core_counts(std::string_view name);
  void change_extent(std::string_view name, std::string_view axis, std::string_view extent);

  std::string op_name_;
  const Catalogue* operators_;
  std::vector<Setting> settings_;
};

bool is_tensor_of(const Operator& op, std::string_view name);

}  // namespace tilecalc
