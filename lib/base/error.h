#pragma once

#include <stdexcept>
#include <utility>

#include "lib/base/format.h"

namespace tilecalc {

/// Wrong usage, unreadable input or unwritable output: one line for the user, and exit code 2.
/// An operator's refusal of a well-formed case is not an error but a rejected `Result`.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(fmt::format(format, std::forward<Args>(args)...));
}

}  // namespace tilecalc
