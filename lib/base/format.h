#pragma once

// Hides the differences between fmt's releases, and takes `fmt::format` from the lightest header that has it.
#include <fmt/core.h>
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

namespace tilecalc {

template <class FormatString>
fmt::string_view pattern_of(const FormatString& format) {
#if FMT_VERSION >= 110000
  return format.get();
#else
  return format;
#endif
}

}  // namespace tilecalc
