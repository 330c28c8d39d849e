#include <string>
#include <utility>
#include <vector>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

void check_callers(const PluginBox& box) {
  const std::string flat = "with tile Habit x=8 sizes=5:int32 how=flat";
  CHECK_THAT(box.says(flat + " --get tiling_key,assumed"), has_text("0\t") && has_text("--caller aclnn"));
  CHECK_THAT(box.says(flat + " --caller aclnn --get tiling_key,assumed"), has_text("5\t") && !has_text("--caller"));
  CHECK_THAT(box.says(flat + " caller=graph --get tiling_key,assumed"), has_text("0\t") && !has_text("--caller"));
  for (const std::string_view same : {"sizes=5:int32 how=declared", "bias=1 sizes=5:int32 how=flat", "how=flat"}) {
    CHECK_THAT(box.says(fmt::format("with tile Habit x=8 {}", same)), !has_text("--caller"));
  }
  CHECK_THAT(
      box.says("with sweep Habit x=N sizes=5:int32 how=flat --vary N=1..2 --caller aclnn --cases | with check -"),
      has_text("keys     5 (2)") && has_text("2 passed"));
  CHECK_THAT(box.run_with("with tile Habit x=8 caller=aclnm").err, has_text("the nearest is 'aclnn'"));
}

void check_outputs(const PluginBox& box) {
  CHECK(box.says("for f in ND NHWC NCHW; do with tile Habit x=1,1,1,1:$f how=format --get tiling_key; done") ==
        "2\n1\n1\n");
  const std::string keys = " how=output --get tiling_key,outputs.y.shape,warnings.0.code";
  CHECK(box.says("with tile Habit x=2x4 y=3" + keys) == "3\t[3]\toutput_shape\n");
  CHECK(box.says("with tile Habit x=2x4 y=2x4" + keys) == "8\t[2,4]\t\n");
}

void check_reasons(const PluginBox& box) {
  for (const std::string_view how : {"printf", "cout", "cerr", "exit"}) {
    const Outcome outcome = box.run_with(fmt::format("with tile Habit x=7 how={} --json", how));
    CHECK_THAT(outcome.out, has_text("after it has printed: ") && has_text("7 is odd"));
    CHECK_THAT(outcome.err, has_text("7 is odd"));
  }
  CHECK_THAT(box.says("printf 'Habit x=7 how=%s\\n' printf silent | with tile - --get reason | tail -1"),
             has_text("logs no error"));
  for (const std::string_view how : {"values", "checked_values"}) {
    CHECK_THAT(box.says(fmt::format("with tile Habit x=8 sizes=1:int32 how={} --get reason", how)),
               has_text("read the values of sizes") && has_text(":data="));
  }
  CHECK(box.says("with tile Habit x=8 sizes=1:int32:data=6 how=values --get tiling_key") == "6\n");
}

void check_compile_info(const PluginBox& box) {
  // The trial without compile info crashes. It must neither fail the command nor count as a call.
  const Outcome outcome = box.run_with(
      "printf 'Habit x=8 how=%s\\n' info optional_info none | with explain - --json > rows\n"
      R"(jq -j '.tiling_key, .block_dim, (.explain.remarks | any(test("no compile info"))), " "' rows)");
  CHECK(outcome.out + outcome.err == "13true 28false 38false ");
}

void check_wraps(const PluginBox& box) {
  for (const auto& [arguments, message] :
       Pairs{{"x=40 how=share", "lastShare is 18446744073709551606, which is -10 wrapped around in 64 bits"},
             {"x=49 how=share", "lastShare is 18446744073709551615"},
             {"x=40 how=loops", "loops is 1537228672809129300, which is far more"},
             {"x=40 how=spare", "spare is 4294967286"},
             {"x=40 how=count", "rowCount is -10"},
             {"x=40 how=nested", "parts[1].tailRows is -10"},
             {"x=40 how=workspace", "the workspace size is 18446744073709551606"}}) {
    CHECK_THAT(box.says(fmt::format("with tile Habit {} --get warnings", arguments)),
               has_text("integer_wrap") && has_text(message));
  }
  CHECK(box.says(
            "with sweep Habit x=N --vary N=1,2,3,4,5,6,7,50,4294967000 --vary step=-77,-1,5 --get warnings | uniq") ==
        "[]\n");
}

void check_cores(const PluginBox& box) {
  for (const auto& [arguments, message] : Pairs{
           {"x=65535", ""},
           {"x=100 how=cube", ""},
           {"x=48 how=together", ""},
           {"x=24 how=mixed", ""},
           {"x=49 how=together", "block_dim is 49, and vector_cores is 48; schedule mode 1 starts all blocks at once"},
           {"x=25 how=cube_together",
            "block_dim is 25, and cube_cores is 24; schedule mode 1 starts all blocks at once"},
           {"x=25 how=mixed", "block_dim is 25, and cube_cores is 24; a mixed kernel's blocks must all run at once"}}) {
    CHECK(box.says(fmt::format("with tile Habit {} --get warnings.0.message", arguments)) == message + "\n");
  }
  CHECK_THAT(box.says("with explain Habit x=30 how=cube"),
             has_text("30, of 24 cube cores") && has_text("run in turns"));

  const auto check_pinned = [&](int blocks, std::string_view flags) {
    box.write("c.json", fmt::format(R"({{"op": "Habit", "inputs": {{"x": {{"shape": [{}], "dtype": "fp32"}}}},
      "expect": {{"warnings": ["missing_cores"]}}}})",
                                    blocks));
    return box.says(fmt::format("with check c.json {}", flags));
  };
  CHECK_THAT(check_pinned(49, ""), has_text("1 passed") && has_text("--update drops it"));
  CHECK_THAT(check_pinned(49, "--update"), has_text("1 case updated"));
  CHECK_THAT(check_pinned(48, ""), has_text("1 failed"));
}

void check_misspelt_keys(const PluginBox& box) {
  const std::string text =
      R"({"op": "Habit", "inputs": {"x": {"shape": [8], "dtype": "fp32"}}, "expect": {"blok_dim": 8}})";
  box.write("c.json", text);
  const Outcome outcome = box.run_with("with check c.json --update");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("the nearest is 'block_dim'"));
  CHECK(box.read("c.json") == text);
  CHECK_THAT(box.run_with("with explain Habit x=8 --html own.so").err, has_text("reads that file"));
}

// One test case, so that the plugin is built once.
TEST_CASE("a plugin's results say what its source has done") {
  const PluginBox box("habits.cpp");
  check_callers(box);
  check_outputs(box);
  check_reasons(box);
  check_compile_info(box);
  check_wraps(box);
  check_cores(box);
  check_misspelt_keys(box);
}

}  // namespace
}  // namespace tilecalc::test
