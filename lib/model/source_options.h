#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/error.h"

namespace tilecalc {

/// What the user adds to all that the builder finds by itself.
struct SourceOptions {
  std::vector<std::string> include_folders{};
  std::vector<std::string> definitions{};    // NAME or NAME=VALUE
  std::vector<std::string> with{};           // source trees that the operator depends on
  std::string kernel{};                      // the file with the kernel's entry, if it is not the usual one
  std::optional<int64_t> compile_seconds{};  // the processor time that one source may take, if that is limited
  bool coverage = false;                     // the operator's own sources count the lines that they run
};

/// The sources are at fault, and the listener has been told the details.
class BuildFailure : public Error {
 public:
  using Error::Error;
};

struct BuildListener {
  std::function<void(std::string_view)> remark;    // one sentence
  std::function<void(std::string_view)> messages;  // the compiler's own lines
  std::function<void(std::string_view)> progress;  // what is being done, or nothing at the end; from any thread
};

}  // namespace tilecalc
