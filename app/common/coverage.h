#pragma once

#include <map>
#include <string_view>

#include "app/common/command.h"

namespace tilecalc::app {

/// The report of `--coverage`, on the operators that a command's cases name. Without that flag it does nothing.
class CoverageReport {
 public:
  explicit CoverageReport(const Context& context) : context_(context) {}

  /// Call this for each case. An operator that cannot count its lines is reported once, and its cases go on.
  void include(const Operator& op);

  /// Prints the report, and returns the command's exit code. It goes to standard error if standard output holds rows.
  ExitCode finish(ExitCode code, bool prints_rows) const;

 private:
  const Context& context_;
  std::map<std::string_view, const Operator*> operators_;  // by name; null for one that cannot count
};

}  // namespace tilecalc::app
