#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "lib/model/operator.h"

namespace tilecalc::app {

/// Which strategies the cases reached, for each operator that they name.
class Reach {
 public:
  void count(const Operator& op, const Result& result);
  std::string text() const;

 private:
  std::map<std::string_view, std::map<std::string_view, int64_t>> counts_;  // by operator and strategy
};

}  // namespace tilecalc::app
