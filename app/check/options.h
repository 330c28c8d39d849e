#pragma once

#include <string>
#include <vector>

namespace tilecalc::app {

struct CheckOptions {
  bool update = false;
  std::vector<std::string> pinned;
  std::string junit_path;  // empty if there is to be no report
};

}  // namespace tilecalc::app
