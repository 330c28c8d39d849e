#pragma once

// What differs between fmt's releases. `fmt::format` comes from the lightest header that has it.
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
