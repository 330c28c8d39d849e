#pragma once

#include <stdexcept>
#include <utility>

#include "lib/base/format.h"

namespace tilecalc {

/// Reports wrong usage, unreadable input or unwritable output. The user sees one line, and the exit code is 2. An
/// operator that refuses a well-formed case throws nothing: it returns a rejected `Result`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace tilecalc
