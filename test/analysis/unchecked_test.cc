#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

#include <string>
#include <tuple>

namespace tilecalc::test {
namespace {

constexpr std::string_view kLarge = R"("op": "Round", "inputs": {"x": {"shape": [100000], "dtype": "fp16"}})";

std::string case_expecting(std::string_view expect) { return fmt::format("{{{}, \"expect\": {}}}\n", kLarge, expect); }

TEST_CASE("a case that is too large to run is skipped, and is a finding if it expects a run") {
  const Sandbox box;
  const std::string check = "tilecalc check c.jsonl --run --max-memory 1K --junit r.xml";
  const std::string counts = R"(xmllint --xpath 'concat(/*/@skipped, count(//skipped), count(//failure))' r.xml)";
  for (const auto& [expect, code, summary, junit] :
       {std::tuple(R"({"block_dim": 48})", 0, "0 passed, 0 failed, 1 skipped\n", "110\n"),
        std::tuple(R"({"run": {"passed": true}})", 1, "0 passed, 0 failed, 1 skipped\n", "110\n"),
        std::tuple(R"({"block_dim": 1})", 1, "0 passed, 1 failed\n", "001\n")}) {
    CAPTURE(expect);
    box.write("c.jsonl", case_expecting(expect));
    const Outcome outcome = box.run(check);
    CHECK(outcome.code == code);
    CHECK(outcome.out.ends_with(summary));
    CHECK(box.output_of(counts) == junit);
    CHECK(box.run(check + " --get passed").out == "false\n");
  }
}

TEST_CASE("a folder's links are followed once, and the files that gave no case are named") {
  const Sandbox box;
  box.write("suite/a.json", fmt::format(R"({{{}, "platform": "chip.jsonc", "expect": {{"block_dim": 40}}}})", kLarge));
  box.write("suite/chip.jsonc", R"({"base": "910B3"})");
  box.write("suite/empty.jsonl", "// later\n");
  box.write("suite/more.jsonc", case_expecting(R"({"block_dim": 1})"));
  box.write("suite/.hidden", "");
  box.write("elsewhere/b.json", case_expecting(R"({"block_dim": 1})"));
  const Outcome outcome = box.run(
      "ln -s ../elsewhere suite/link; ln -s ../elsewhere suite/twice; ln -s gone suite/lost\n"
      "ln -s ../suite elsewhere/back; tilecalc check suite");
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out, has_text("FAILED suite/link/b.json") && has_text("1 passed, 1 failed"));
  CHECK_THAT(outcome.err,
             has_text("suite/empty.jsonl: the file holds no case") && has_text("files: more.jsonc, lost\n"));
}

TEST_CASE("the summary counts the cases of each tiling key") {
  CHECK_THAT(
      Sandbox().output_of("tilecalc sweep Power x=N:T --vary N=1,2 --vary T=fp16,fp32 --cases | tilecalc check -"),
      has_text("reached  linear (4)\n") && has_text("keys     36 (2), 100 (2)\n"));
}

TEST_CASE("the line that reproduces a piped case can be run") {
  const Sandbox box;
  box.write("c.json", R"({"op": "Power", "inputs": {"x": {"data": [1.5, "inf"], "dtype": "fp32"}},
    "outputs": {"y": {"data": [7, "inf"]}}, "expect": {"status": "ok"}})");
  for (const std::string_view source : {"- < c.json", "<(cat c.json)"}) {
    const Outcome again = box.run(
        fmt::format(R"sh(eval "$(tilecalc check --run {} | sed -n 's/^  reproduce: //p')" < /dev/null)sh", source));
    CHECK(again.code == 1);
    CHECK_THAT(again.out, has_text("element 0 is 1.5 and should be 7"));
  }
}

}  // namespace
}  // namespace tilecalc::test
