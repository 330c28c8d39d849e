#include "app/common/sheet.h"

#include "lib/base/format.h"

namespace tilecalc::app {

void Sheet::add(std::string_view label, std::string_view value) { text_ += fmt::format("  {:<13}{}\n", label, value); }

void Sheet::add(Style style, std::string_view label, std::string_view value) {
  text_ += fmt::format("  {}{}\n", styled(style, fmt::format("{:<13}", label)), value);
}

void Sheet::add(const Facts& facts) {
  for (const auto& [label, text, style] : facts) style ? add(*style, label, text) : add(label, text);
}

}  // namespace tilecalc::app
