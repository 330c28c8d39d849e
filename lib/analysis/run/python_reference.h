#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "lib/base/system/threads.h"
#include "lib/model/operator.h"

namespace tilecalc {

/// A process of `$PYTHON`, or of python3, that calls users' reference functions. It starts when it is first needed. Any
/// thread may use it.
class PythonReference {
 public:
  PythonReference();
  ~PythonReference();

  /// Throws an error unless the file of "FILE.py" or of "FILE.py:FUNCTION" can be read.
  static void require_file(const std::string& reference);

  /// Calls the function on the inputs in `memory`, and returns in float64 what it gives for each of the outputs there.
  std::vector<std::optional<Tensor>> answers(const std::string& reference, const Case& request, const Result& result,
                                             const GlobalMemory& memory, const Threads& threads);

 private:
  struct State;

  std::unique_ptr<State> state_;
};

}  // namespace tilecalc
