#include <string>
#include <string_view>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

void check_tiling_only(const PluginBox& box) {
  const std::string keys = " --get tiling_data.firstOfY,tiling_data.typeOfY,tiling_data.scale,tiling_data.hasGamma";
  CHECK(box.says("with tile Called x=8 gamma=8 scale=2" + keys) == "77\t0\t2\ttrue\n");
  CHECK(box.says("with tile Called x=8:int8 y=5:int32 --get status") == "rejected\n");
  CHECK(box.says("with tile Called x=8:int8 y=5:int32 --tiling-only" + keys) == "5\t3\t-1\tfalse\n");
  CHECK(box.says("with tile Called x=-1 y=5 tiling_only=true -p 950 --get tiling_data.firstOfX,warnings") ==
        "-1\t[]\n");
  CHECK_THAT(box.says("tilecalc tile Round --tiling-only"), has_text("the required input x is missing"));
}

void check_values(const PluginBox& box) {
  const auto seen = [&](std::string_view keys, std::string_view flags = "") {
    box.write("c.json", fmt::format(R"({{"op": "Called", "tiling_only": true, {}
      "inputs": {{"x": {{"shape": [8], "dtype": "fp32"}}}}}})",
                                    keys));
    const Outcome outcome =
        box.run_with(fmt::format("with tile c.json {} --get tiling_data.deterministic,tiling_data.infoLength", flags));
    return outcome.out + outcome.err;
  };
  CHECK(seen("") == "0\t2\n");
  CHECK(seen(R"("deterministic": 0,)", "--deterministic") == "1\t2\n");
  CHECK(seen(R"("deterministic": true, "compile_info": {"a": 1},)") == "1\t7\n");
  CHECK(seen(R"("deterministic": 2, "compile_info": "not JSON",)") == "2\t8\n");
  CHECK_THAT(seen(R"("deterministic": -1,)"), has_text("deterministic") && has_text("true, false, or a level"));
  CHECK_THAT(seen(R"("compile_info": 3,)"), has_text("compile_info") && has_text("an object, or a text"));
}

void check_survival(const PluginBox& box) {
  const std::string flags = " compile_info='{\"a\":1}' --tiling-only --deterministic";
  const std::string settings = R"("tiling_only":true,"deterministic":1,"compile_info":{"a":1})";
  CHECK_THAT(box.says("with sweep Called x=N --vary N=1..3 --cover" + flags + " | tee suite.jsonl"),
             has_text(settings));
  CHECK_THAT(box.says("with check suite.jsonl"), has_text(" passed, 0 failed"));
  CHECK_THAT(box.says(R"(printf 'load suite.jsonl\nx=9\nsave again.jsonl\n' | with shell >&2; cat again.jsonl)"),
             has_text(settings));
  CHECK_THAT(box.says("with sweep Called x=N --vary N=12..13" + flags),
             has_text(R"(x=13:float32 tiling_only=true deterministic=1 compile_info='{"a":1}' -p)"));

  // Shorthand cannot name the setting here, so the command that reproduces the case must not use it.
  CHECK(box.says("with tile Shadow x=8 deterministic=1 --tiling-only --get tiling_data.deterministic") == "0\n");
  CHECK_THAT(box.says("with sweep Shadow x=N --vary N=12..13" + flags), has_text(settings));
}

void check_closed_source(const PluginBox& box) {
  const Outcome outcome = box.run_with("with sweep Called x=N --vary N=12..15 --tiling-only --get status,warnings");
  CHECK(outcome.code == 0);
  CHECK(outcome.out == R"(ok	[]
rejected	[{"code":"closed_source","message":"the tiling function calls Bank::Query(int), whose code is not published"}]
rejected	[{"code":"closed_source","message":"the tiling function calls Swallowed(), whose code is not published"}]
ok	[]
)");
  CHECK_THAT(box.says("with tile Called x=13 --tiling-only"), has_text("closed_source"));

  const auto checked = [&](std::string_view expect, std::string_view flags = "") {
    box.write("c.json", fmt::format(R"({{"op": "Called", "tiling_only": true, "expect": {},
      "inputs": {{"x": {{"shape": [13], "dtype": "fp32"}}}}}})",
                                    expect));
    return box.run_with(fmt::format("with check c.json {}", flags)).code;
  };
  CHECK(checked(R"({"status": "rejected"})") == 1);
  CHECK(checked(R"({"status": "rejected"})", "--allow closed_source") == 1);
  CHECK(checked(R"({"status": "rejected", "warnings": ["closed_source"]})") == 0);
  CHECK(checked(R"({"tiling_key": 4, "warnings": []})", "--update") == 1);
  CHECK_THAT(box.read("c.json"), has_text(R"("tiling_key": 4)"));
  CHECK(checked("{}", "--update") == 0);
  CHECK_THAT(box.read("c.json"), has_text("closed_source"));
}

// One test case, so that the plugin is built once.
TEST_CASE("a case says how a plugin's code is called, and closed source leaves it without an answer") {
  const PluginBox box("settings.cpp");
  check_tiling_only(box);
  check_values(box);
  check_survival(box);
  check_closed_source(box);
}

}  // namespace
}  // namespace tilecalc::test
