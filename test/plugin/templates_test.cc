#include <string>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

TEST_CASE("explain lists the templates that a plugin has tried") {
  const PluginBox box("templates.cpp");
  const std::string all =
      R"(printf 'Tried x=%s\n' 1 10 11 12 13 14 15 100 300 | with explain - --json | jq -r '.explain |
    [(.declined[] | .strategy + ": " + (.reason | split(",")[0])), "took " + (.template // empty),
     "failed " + (.rejected_by // empty)] | join("; ")')";
  CHECK(box.says(all) == R"(took FewRows<1>
FewRows<1>: IsCapable returns false; took Middle
FewRows<1>: IsCapable returns false; Middle: DoOpTiling returns GRAPH_PARAM_INVALID; took FewRows<200>
FewRows<1>: IsCapable returns false; failed Middle
FewRows<1>: IsCapable returns false; Middle: DoOpTiling throws; took FewRows<200>
FewRows<1>: IsCapable returns false; took Middle
FewRows<1>: IsCapable returns false; Middle > FewRows<1>: IsCapable returns false; took Middle > FewRows<20>
FewRows<1>: IsCapable returns false; Middle: IsCapable returns false; took FewRows<200>
FewRows<1>: IsCapable returns false; Middle: IsCapable returns false; FewRows<200>: IsCapable returns false
)");
  CHECK_THAT(box.says("with explain Tried x=10 --html page.html"),
             has_text("  declined     FewRows<1>: IsCapable returns false, after it has logged templates.cpp:49: more "
                      "than 1 rows\n  template     Middle\n"));
  CHECK_THAT(box.read("page.html"), has_text("FewRows&#60;1&#62;: IsCapable") && has_text("template <b>Middle</b>"));
  CHECK_THAT(box.says("with explain Tried x=12"), has_text("Middle took the case and failed"));

  // Being watched changes nothing, not even the place of a crash.
  const std::string results = "printf 'Tried x=%s\\n' 1 10 13 14 15 | with {} - --get block_dim,workspace_size,reason";
  const std::string tiled = box.says(fmt::format(fmt::runtime(results), "tile"));
  CHECK_THAT(tiled, has_text("3\t64\t\n") && has_text("at templates.cpp:"));
  CHECK(box.says(fmt::format(fmt::runtime(results), "explain")) == tiled);

  box.output_of("strip own.so");
  CHECK(box.says("with explain Tried x=10 --get block_dim,explain.declined,explain.template") == "3\t[]\t\n");
}

}  // namespace
}  // namespace tilecalc::test
