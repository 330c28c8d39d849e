#pragma once

#include <set>
#include <string>
#include <string_view>

namespace tilecalc {

/// What the text of a program's sources says about its kernels.
struct LaunchFacts {
  std::set<std::string> launched{};  // the kernels' names, without namespaces and template arguments
  bool has_cube_entry = false;
  bool has_vector_entry = false;
  bool has_plain_entry = false;  // whose qualifiers do not say its type
};

/// Rewrites a source so that g++ can compile it, line for line: each `<<<…>>>` becomes a call, and each entry that
/// has `__vector__`, `__cube__` or `__mix__` starts by declaring its type. See `sdk/kernel`'s `program.h`.
std::string without_launch_syntax(std::string_view text, LaunchFacts& facts);

}  // namespace tilecalc
