#pragma once

#include <set>
#include <string>

namespace tilecalc {

/// Generates a source that defines each of these functions, whose real code is not published. A case that calls one is
/// rejected with `closed_source`.
std::string closed_source_stubs(const std::set<std::string>& symbols);

/// Returns true for the few of CANN's unpublished functions that a case can do without.
bool is_dispensable(const std::string& symbol);

}  // namespace tilecalc
