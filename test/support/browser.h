#pragma once

#include <string>
#include <string_view>

#include "test/support/sandbox.h"

namespace tilecalc::test {

struct Window {
  int width = 1000;
  bool dark = false;
};

/// Opens page.html in `$CHROMIUM`, and returns the value of a JavaScript expression there, as bare text. The expression
/// may use the helpers in browser.cc.
std::string in_browser(const Sandbox& box, std::string_view expression, Window window = {});

}  // namespace tilecalc::test
