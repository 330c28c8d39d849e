#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

std::string power_case(std::string_view expect) {
  return fmt::format(R"({{"op": "Power", "platform": "910B1", "inputs": {{"x": {{"shape": [9007199254740993], )"
                     R"("dtype": "fp16"}}}}, "attrs": {{"power": 0.1}}, "expect": {}}})"
                     "\n",
                     expect);
}

TEST_CASE("the committed vectors pass, and reach every strategy") {
  const Sandbox box;
  const std::string summary = box.output_of(R"(tilecalc check "$SOURCE/test/vectors" examples)");
  CHECK_THAT(summary, has_text("Round: 2 of 2 strategies"));
  CHECK_THAT(summary, has_text("BatchNormGrad: 9 of 9 strategies"));
  CHECK_THAT(summary, has_text("Conv2d: 3 of 3 strategies"));
  CHECK_THAT(summary, !has_text("missed"));
  // DeformableConv2d's vectors hold one of its two outputs.
  CHECK_THAT(
      box.output_of(R"(tilecalc run "$SOURCE/test/vectors/numeric" --allow ub_overflow --get op,run.against | uniq)"),
      Catch::Matchers::Equals("BatchNormGrad\tgolden\nConv2d\tgolden\nDeformableConv2d\tmixed\n"
                              "Matmul\tgolden\nPower\tgolden\nRound\tgolden\n"));
}

TEST_CASE("check compares exactly the keys that expect holds") {
  const auto [expect, code] = GENERATE(table<std::string, int>({
      {R"({"tiling_key": 42.0})", 0},
      {R"({"tiling_key": "42"})", 1},
      {R"({"tiling_data": {"baseTiling": {"dim0": 9007199254740993}}})", 0},
      {R"({"tiling_data": {"baseTiling": {"dim0": 9007199254740992}}})", 1},
      {R"({"tiling_data": {"power": 0.10000000149, "negScalar": "nan", "scale": 1}})", 0},
      {R"({"tiling_data": {"shift": -0.0}})", 1},
      {R"({"schedule_mode": null})", 0},
      {R"({"block_dim": null})", 1},
      {R"({"outputs": {"y": {"shape": []}}})", 1},
      {R"({"warnings": ["not_shipped", {"code": "not_shipped", "message": "any"}]})", 0},
      {R"({"warnings": []})", 1},
      {R"({})", 1},
      {R"({"tiling_data": {}})", 1},
      {R"(null)", 1},
      {R"({"tilingkey": 42})", 2},
      {R"({"warnings": ["unshipped"]})", 2},
  }));
  CAPTURE(expect);
  const Sandbox box;
  box.write("case.json", power_case(expect));
  const Outcome outcome = box.run("tilecalc check case.json");
  CHECK(outcome.code == code);
  CHECK(outcome.out.ends_with(code == 0 ? "1 passed, 0 failed\n" : "0 passed, 1 failed\n"));
}

TEST_CASE("check shows a mismatch with its place and its fields") {
  const Sandbox box;
  box.write("cases.jsonl", power_case(R"({"block_dim": 48})") + power_case(R"({"block_dim": 3})") + "{\n");
  const Outcome text = box.run("tilecalc check cases.jsonl");
  CHECK(text.code == 2);
  CHECK_THAT(text.out, has_text("FAILED cases.jsonl:2: Power\n  block_dim: expected 3, got 48\n"));
  CHECK_THAT(text.out, has_text("missed   all_zeros"));
  CHECK(text.out.ends_with("1 passed, 2 failed\n"));

  const Outcome json = box.run("tilecalc check cases.jsonl --json");
  CHECK_THAT(json.out, has_text(R"("passed":false,"differences":[{"key":"block_dim","expected":3,"actual":48}]})"));
  CHECK_THAT(json.out, !has_text("passed, "));
  CHECK(json.err.ends_with("1 passed, 2 failed\n"));
}

TEST_CASE("the command that check offers reproduces the result") {
  const std::string rest = GENERATE(
      R"("platform": {"base": "910B3", "ub_size": "64K"}, "inputs": {"x": {"shape": [99999], "dtype": "bf16"}})",
      R"("platform": {"name": "it's $mine", "core_count": 3}, "inputs": {"x": {"shape": [], "dtype": "fp16"}})",
      R"("inputs": {"x": {"data": [1, 2], "dtype": "fp16"}})", R"("inputs": {})");
  const Sandbox box;
  box.write("my case.json", R"({"op": "Round", "attrs": {"decimals": 3}, "expect": {"block_dim": 0}, )" + rest + "}");
  const std::string keys = " --get status,reason,block_dim,tiling_bytes,run.outputs.y.values || true";
  const std::string command =
      box.run("tilecalc check --run --seed 4 'my case.json' | sed -n 's/^  reproduce: //p' | tr -d '\\n'").out;
  CAPTURE(command);
  CHECK(box.output_of(command + keys) == box.output_of("tilecalc run --seed 4 'my case.json'" + keys));
}

TEST_CASE("check --run fails a failed run, and counts a case that is too large as not run") {
  const Sandbox box;
  const std::string start =
      R"({"op": "Round", "inputs": {"x": {"shape": [80], "dtype": "fp32"}}, "attrs": {"decimals": -1}, )";
  box.write("wrong.json", start + R"("expect": {"status": "ok"}})");
  box.write("pinned.json", start + R"("expect": {"run": {"passed": false}}})");
  box.write("large.json", power_case(R"({"status": "ok"})"));
  CHECK(box.run("tilecalc check wrong.json").code == 0);
  CHECK(box.run("tilecalc check wrong.json --strict").code == 1);
  CHECK(box.run("tilecalc check wrong.json --run").code == 1);
  CHECK(box.run("tilecalc check pinned.json --run").code == 0);
  CHECK_THAT(box.output_of("tilecalc check large.json --run"), has_text("1 case not run"));
}

}  // namespace
}  // namespace tilecalc::test
