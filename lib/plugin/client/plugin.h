#pragma once

#include <chrono>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

inline constexpr std::chrono::duration<double> kDefaultTimeout = std::chrono::seconds(10);

/// A file that `tilecalc build` made, loaded in a process of its own. Its results refer to it, and must not outlive it.
class Plugin {
 public:
  /// `timeout` bounds each call into it. An error does not name the file.
  Plugin(const std::string& path, std::chrono::duration<double> timeout);
  ~Plugin();

  /// Those that have a tiling function.
  Operators operators() const { return operators_; }

  /// The kinds of crash and timeout that there have been since the last call.
  std::set<Hazard> take_failures();

 private:
  struct Parts;

  std::unique_ptr<Parts> parts_;
  std::vector<const Operator*> operators_;
};

}  // namespace tilecalc
