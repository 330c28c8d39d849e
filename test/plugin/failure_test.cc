#include <vector>

#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

struct Failure {
  std::string how;
  std::string status;
  std::string warning;
  std::string text;
};

TEST_CASE("each failure of a plugin's code has its outcome, and the batch goes on") {
  const PluginBox box("failures.cpp");
  for (const auto& [how, status, warning, text] : std::vector<Failure>{
           {"fail", "rejected", "", "the tiling function fails: failures.cpp:44: 3 is too few"},
           {"status", "rejected", "", "the tiling function returns status 7"},
           {"fail_in_shapes", "rejected", "", "InferShape returns GRAPH_FAILED"},
           {"high_rank", "rejected", "", "rank 9"},
           {"segfault", "rejected", "host_crash",
            "SIGSEGV (a bad address) at failures.cpp:24; the case is Fail x=1:float32 how=segfault on Ascend910B1"},
           {"abort", "rejected", "host_crash", "SIGABRT"},
           {"abort_in_shapes", "rejected", "host_crash", "InferShape dies of SIGABRT"},
           {"throw", "rejected", "host_crash", "throws std::out_of_range (no such tile) at failures.cpp:26"},
           {"throw_number", "rejected", "host_crash", "throws int"},
           {"exit", "rejected", "host_crash", "exits with status 0"},
           {"recurse", "rejected", "host_crash", "SIGSEGV"},
           {"overrun", "rejected", "host_crash", "SIGSEGV"},
           {"loop", "rejected", "host_timeout", "the tiling function gives no answer in 1 s"},
           {"sleep", "rejected", "host_timeout", "no answer"},
           {"chatter", "rejected", "host_timeout", "no answer"},
           {"grumble", "ok", "host_error", "3 is too few"},
           {"bad_key", "ok", "invalid_tiling", "2^64 - 1"},
           {"no_blocks", "ok", "invalid_tiling", "block_dim is 0"},
           {"oversize", "ok", "invalid_tiling", "the data size is 262145"},
           {"many_blocks", "ok", "missing_cores", "block_dim is 65536, and a launch has at most 65535 blocks"},
           {"dirty", "ok", "", ""}}) {
    CAPTURE(how);
    const Outcome outcome =
        box.run_with(fmt::format("printf 'Fail x=%s how={}\\n' 2 1 3 | with tile - --timeout 1 --json > rows", how));
    CHECK(outcome.code == (status == "ok" ? 0 : 1));
    CHECK(box.output_of(R"(jq -j '.status, ",", (.warnings[].code), ";"' rows)") ==
          fmt::format("ok,;{},{};ok,;", status, warning));
    CHECK_THAT(box.read("rows"), has_text(text));
  }
  const Outcome printing = box.run_with("with tile Fail x=1 how=print --get status");
  CHECK(printing.out + printing.err == "ok\nprinted\n");
  const Outcome flood = box.run_with("with tile Fail x=1 how=flood --timeout 1 --get warnings.0.code 2> printed");
  CHECK(flood.out == "host_timeout\n");
  CHECK(box.output_of("grep -a '^x' printed | wc -c; grep -c '^(the rest of what' printed") == "4194305\n1\n");
}

TEST_CASE("one process serves case after case, and is replaced when it dies") {
  const PluginBox box("failures.cpp");
  // The key counts the calls since the plugin was loaded.
  CHECK(box.says("with sweep Fail x=N --vary N=1..5000 --get tiling_key | tail -n 1") == "5000\n");
  for (const char* how : {"abort", "loop"}) {
    const Outcome outcome =
        box.run_with(fmt::format("with sweep Fail x=N how={} at=3 --vary N=1..5 --get tiling_key --timeout 1", how));
    CHECK(outcome.out == "1\n2\n\n1\n2\n");
    CHECK(outcome.code == 1);
    CHECK_THAT(outcome.err, has_text("1 point; smallest at N=3"));
  }
}

TEST_CASE("a crash is a finding in every command") {
  const PluginBox box("failures.cpp");
  box.write(
      "case.json",
      R"({"op": "Fail", "inputs": {"x": {"shape": [1], "dtype": "fp32"}}, "attrs": {"how": "abort"}, "expect": {"status": "rejected"}})");
  const std::string before = box.read("case.json");
  for (const char* command :
       {"with explain case.json", "with check case.json", "with check case.json --update",
        "echo 'Fail x=1 how=abort' | with shell", "with sweep Fail x=N how=abort --vary N=1..3 --where status=ok"}) {
    CAPTURE(command);
    CHECK(box.run_with(command).code == 1);
  }
  CHECK(box.read("case.json") == before);
  CHECK(box.run_with("with check case.json --allow host_crash && with sweep Fail x=N how=abort --vary N=1..3 --allow "
                     "host_crash")
            .code == 0);
}

TEST_CASE("a sweep finds the planted division by zero, and its smallest case") {
  const Sandbox box;
  box.output_of("tilecalc build examples/plugins/row_norm/op_host -o row_norm.so");
  // A quarter of UB is 49088 bytes: 12272 values fit, and only 95 units of 512 bytes, which is 12160 values.
  for (const char* axes : {"--vary N=1..3 --vary C=12000..12400", "--vary N=1 --vary C=1..100000:x2"}) {
    const Outcome outcome = box.run(fmt::format("tilecalc sweep RowNorm x=N,C {} --plugin row_norm.so", axes));
    CHECK(outcome.code == 1);
    CHECK_THAT(outcome.out, has_text("tilecalc tile RowNorm x=1x12161:float32 -p Ascend910B1 --plugin row_norm.so") &&
                                has_text("C=12273"));
  }
  CHECK_THAT(box.run("tilecalc sweep RowNorm x=8,C --vary C=1..20000 --plugin row_norm.so").out,
             has_text("host_crash: 112 points; smallest at C=12161"));
}

}  // namespace
}  // namespace tilecalc::test
