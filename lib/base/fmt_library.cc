// Debian has fmt only as a shared library, which needs a recent libstdc++. A package compiles it from its headers.

#include <fmt/format-inl.h>

// The headers declare or define these without compiling them.
namespace fmt::detail {
template locale_ref::locale_ref(const std::locale&);
template thousands_sep_result<char> thousands_sep_impl<char>(locale_ref);
template char decimal_point_impl<char>(locale_ref);
template dragonbox::decimal_fp<float> dragonbox::to_decimal(float) noexcept;
template dragonbox::decimal_fp<double> dragonbox::to_decimal(double) noexcept;
template void buffer<char>::append(const char*, const char*);
}  // namespace fmt::detail
