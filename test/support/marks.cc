#include "test/support/marks.h"

#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {

int64_t line_marked(std::string_view file, std::string_view mark) {
  const std::string text = read_file(source_folder() / "test/sim/kernels" / file);
  int64_t number = 0;
  for (const std::string_view line : split(text, "\n")) {
    ++number;
    if (fmt::format("{} ", line).find(fmt::format(" @{} ", mark)) != std::string::npos) return number;
  }
  return 0;
}

}  // namespace tilecalc::test
