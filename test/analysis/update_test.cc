#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

/// On its home part, this takes `big_small_core` with key 0 and 48 blocks.
constexpr std::string_view kRound = R"("op": "Round", "inputs": {"x": {"shape": [100000], "dtype": "fp16"}})";
constexpr std::string_view kNewExpect =
    R"({"status": "ok", "strategy": "big_small_core", "tiling_key": 0, )"
    R"("block_dim": 48, "workspace_size": 16777216, "warnings": [], )"
    R"("tiling_data": {"smallCoreDataNum": 2080, "bigCoreDataNum": 2096, "finalBigTileNum": 1, )"
    R"("finalSmallTileNum": 1, "tileDataNum": 12272, "smallTailDataNum": 2080, "bigTailDataNum": 2096, )"
    R"("tailBlockNum": 10, "decimals": 1}})";

/// With CASE and NEW spelled out.
std::string expanded(std::string text) {
  for (const auto& [name, meaning] : {std::pair("CASE", kRound), std::pair("NEW", kNewExpect)}) {
    for (size_t at = text.find(name); at != std::string::npos; at = text.find(name)) {
      text.replace(at, std::string_view(name).size(), meaning);
    }
  }
  return text;
}

TEST_CASE("an update changes only the values that moved, and a second one nothing") {
  const auto [before, after] = GENERATE(table<std::string, std::string>({
      {R"({CASE, "expect": {"block_dim":  3 /* why */, "tiling_key": 0.0}} // end)",
       R"({CASE, "expect": {"block_dim":  48 /* why */, "tiling_key": 0.0}} // end)"},
      {"{CASE}", R"({CASE, "expect": NEW})"},
      {R"({"expect": null, CASE})", R"({"expect": NEW, CASE})"},
      {R"({CASE, "expect": {/* to do */}})", R"({CASE, "expect": /* to do */ NEW})"},
      {"{\n\tCASE,\n\t\"note\": \"a // b\" // kept\n}\n",
       "{\n\tCASE,\n\t\"note\": \"a // b\", // kept\n\t\"expect\": NEW\n}\n"},
      {"\xEF\xBB\xBF// top\r\n[{CASE,\r\n  \"name\": \"\xC3\xA9\"},\r\n\r\n {CASE, \"expect\": {\"block_dim\": 1}}]",
       "\xEF\xBB\xBF// top\r\n[{CASE,\r\n  \"name\": \"\xC3\xA9\",\r\n  \"expect\": NEW},\r\n\r\n {CASE, \"expect\": "
       "{\"block_dim\": 48}}]"},
      {R"({CASE, "expect": {"status": "rejected", "reason": "/* no comment */"}})", R"({CASE, "expect": NEW})"},
      {R"({CASE, "expect": {"warnings": [{"code": "not_shipped"}], "schedule_mode": 1}})",
       R"({CASE, "expect": {"warnings": [], "schedule_mode": null}})"},
      {R"({CASE, "expect": {"outputs": {"y": {"shape": [1, 2]}}, "run": {"passed": true}}})",
       R"({CASE, "expect": {"outputs": {"y": {"shape": [100000]}}, "run": {"passed": true}}})"},
      {R"({"op":"Round","inputs":{},"expect":{"tiling_key":1}})",
       R"({"op":"Round","inputs":{},"expect":{"status":"rejected","warnings":[]}})"},
  }));
  CAPTURE(before);
  const Sandbox box;
  box.write("case.json", expanded(before));
  CHECK_THAT(box.output_of("tilecalc check case.json --update"), has_text("updated in 1 file"));
  const std::string wanted = expanded(after);
  CHECK(box.read("case.json") == wanted);
  CHECK_THAT(box.output_of("tilecalc check case.json --update"), has_text("no case updated"));
  CHECK(box.read("case.json") == wanted);
}

TEST_CASE("an update finds its place whatever stands between the tokens") {
  const Names gaps = {"", " ", "\t", "\n", "\r\n", "\r", "/* {\"a\": 1, */", "// \"}\n", "\n\xEF\xBB\xBF"};
  const Names tokens = split(R"(,|{|"expect"|:|{|"tiling_data"|:|{|"decimals"|:|@|}|,|"strategy"|:|#|}|,|CASE|})", "|");
  Random random(7);
  std::string before = expanded(R"([{CASE, "expect": NEW})");
  std::string after = before;
  for (int count = 0; count < 200; ++count) {
    for (const std::string_view token : tokens) {
      const std::string_view gap = gaps[random.between(0, std::ssize(gaps) - 1)];
      const bool moves = token == "@" || token == "#";
      const std::string_view right = token == "@" ? "1" : R"("big_small_core")";
      before.append(gap).append(moves ? random.one_of({"-1.5e3", R"("a\"b")", "[1, [2]]", "null"})
                                      : expanded(std::string(token)));
      after.append(gap).append(moves ? std::string(right) : expanded(std::string(token)));
    }
  }
  const Sandbox box;
  box.write("cases.json", before + "]");
  CHECK_THAT(box.output_of("tilecalc check cases.json --update"), has_text("200 cases updated"));
  CHECK(box.read("cases.json") == after + "]");
}

TEST_CASE("an update pins the new struct where the strategy changed, and --pin adds to a new expect") {
  const Sandbox box;
  box.write("cases.jsonl",
            expanded("{CASE, \"platform\": \"950\", \"expect\": {\"tiling_data\": {\"tileDataNum\": 1}}}\n{CASE}\n"));
  box.output_of("tilecalc check cases.jsonl --update --pin tiling_data.decimals && tilecalc check cases.jsonl");
  CHECK_THAT(box.read("cases.jsonl"), has_text(R"("expect": {"tiling_data": {"dim0": 100000, )"));
  CHECK_THAT(box.read("cases.jsonl"), has_text(R"("warnings": [], "tiling_data": {"decimals": 1}}})"));
}

TEST_CASE("an update does not excuse a run that has come to fail, and keeps what it could not run") {
  const Sandbox box;
  const std::string wrong = expanded(R"({CASE, "attrs": {"decimals": -1}, "expect": {"run": {"passed": true}}})");
  box.write("c.json", wrong);
  CHECK_THAT(box.run("tilecalc check c.json --update --run --max-memory 1K").out, has_text("1 case not run"));
  CHECK(box.read("c.json") == wrong);
  CHECK(box.run("tilecalc check c.json --update --run").code == 1);
}

TEST_CASE("a new expect notices a change of the struct alone") {
  const Sandbox box;
  box.write("c.json", R"({"op": "Matmul", "inputs": {"a": {"shape": [512, 512], "dtype": "fp16"},
    "b": {"shape": [512, 512], "dtype": "fp16"}}})");
  box.output_of("tilecalc check c.json --update");
  const Outcome outcome = box.run("tilecalc check c.json --set l0c_size=32K");
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out, has_text("tiling_data.base"));
}

TEST_CASE("an update keeps a file's links, owner and permissions, and leaves a read-only one") {
  const Sandbox box;
  box.write("model", expanded("{CASE}"));
  const std::string updated = expanded(R"({CASE, "expect": NEW})");
  box.output_of("cp model a.json; ln a.json twin; tilecalc check a.json --update; [[ a.json -ef twin ]]");
  CHECK(box.read("twin") == updated);

  // Only root can give a file away.
  box.output_of(R"(cp model b.json; chmod 640 b.json; ((EUID != 0)) || chown 1234:4321 b.json
    before=$(stat -c '%u %g %a' b.json); tilecalc check b.json --update; [[ $(stat -c '%u %g %a' b.json) == "$before" ]])");
  CHECK(box.read("b.json") == updated);

  const Outcome read_only = box.run("cp model c.json; chmod 444 c.json; tilecalc check c.json --update");
  CHECK(read_only.code == 2);
  CHECK_THAT(read_only.err, has_text("c.json: cannot write: it is read-only"));
  CHECK(box.read("c.json") == box.read("model"));

  const Outcome full =
      box.run(R"(for i in 1 2 3 4 5; do cat model; echo; done > d.jsonl; cp d.jsonl old; ln d.jsonl twin2
    (ulimit -f 1; tilecalc check d.jsonl --update) | tail -1 || cmp d.jsonl old && echo intact)");
  CHECK(full.out == "0 passed, 5 failed\nintact\n");
}

TEST_CASE("an update that cannot be whole leaves the old file") {
  const Sandbox box;
  std::string cases;
  for (int count = 0; count < 100; ++count) cases += expanded("{CASE}\n");
  box.write("suite/a.jsonl", cases + "{\"op\": \"Rond\"}\n");
  box.write("suite/b.jsonl", cases);

  const Outcome full = box.run("(ulimit -f 8; tilecalc check suite/b.jsonl --update) | tail -1");
  CHECK(full.code == 2);
  CHECK_THAT(full.err, has_text("suite/b.jsonl: cannot write: File too large, so it is not updated"));
  CHECK(full.out == "0 passed, 100 failed\n");
  CHECK(box.read("suite/b.jsonl") == cases);
  CHECK(box.output_of("ls suite") == "a.jsonl\nb.jsonl\n");

  const Outcome mixed = box.run("tilecalc check suite --update");
  CHECK(mixed.code == 2);
  CHECK(box.read("suite/a.jsonl") == cases + "{\"op\": \"Rond\"}\n");
  CHECK(mixed.out.ends_with("100 cases updated in 1 file; 100 could not be written\n100 passed, 101 failed\n"));
}

TEST_CASE("an update refuses what would record other results than the file's own") {
  const std::string arguments =
      GENERATE("c.json --shard 1/2", "c.json -p 950", "c.json --set ub_size=64K", "- <c.json", "<(cat c.json)");
  const Sandbox box;
  box.write("c.json", expanded("{CASE}"));
  CHECK(box.run("tilecalc check --update " + arguments).code == 2);
  CHECK(box.read("c.json") == expanded("{CASE}"));
}

TEST_CASE("a changed figure fails the example suite, and an update touches only the cases that moved") {
  const Sandbox box;
  box.output_of(
      "cp -r examples/regression old && tilecalc check old && sed -i s/72/64/ examples/regression/chip.jsonc");
  const Outcome check = box.run("tilecalc check examples/regression");
  CHECK(check.code == 1);
  CHECK_THAT(check.out, has_text("bn1, NHWC\n  block_dim: expected 72, got 64\n  workspace_size: expected "));
  const std::string failed = box.run(R"(tilecalc check examples/regression | sed -n 's/^FAILED [^ ]* //p')").out;
  box.output_of("tilecalc check examples/regression --update && tilecalc check examples/regression");
  CHECK(box.run(R"sh(diff old examples/regression -x chip.jsonc | sed -n 's/^> {"name": "\([^"]*\)".*/\1/p')sh").out ==
        failed);
}

TEST_CASE("the example suite's script and jobs work") {
  const Sandbox box;
  CHECK_THAT(box.output_of("examples/regression/idle_cores.sh"),
             has_text("llama RMSNorm rsqrt: key 108 runs on 2 of 72 cores\n"));
  const std::string job = GENERATE("github-actions.yml", "gitlab-ci.yml");
  CHECK(box.output_of("cp -r examples/regression tiling; line=$(grep -o 'tilecalc check .*' tiling/" + job + R"sh()
    for shard in 1 2; do
      SHARD=$shard/2 CI_NODE_INDEX=$shard CI_NODE_TOTAL=2 bash -c "$line" >/dev/null
      xmllint --xpath 'count(//testcase)' tiling.xml
    done | tr -d '\n')sh") == "1111");
}

TEST_CASE("the JUnit report is XML whatever the names, and counts each verdict") {
  const Sandbox box;
  const std::string name = R"("name": "<a href=\"x\">&amp; ]]> \u0000\u001b\uffff\n\u00e9")";
  box.write("odd \xFF.jsonl",
            expanded(fmt::format(
                "{{CASE, {0}, \"expect\": NEW}}\n{{CASE, {0}, \"expect\": {{\"strategy\": \"\\ufffe<\"}}}}\n{{\x01\n",
                name)));
  CHECK(box.run("tilecalc check odd* missing.json --junit report.xml").code == 2);
  CHECK_THAT(box.run("tilecalc check examples --junit examples/import/plog.txt").err, has_text("would replace a file"));
  const auto query = [&](std::string_view path) {
    return std::string(trim(box.output_of(fmt::format("xmllint --xpath '{}' report.xml", path))));
  };
  CHECK(query("concat(/*/@tests, /*/@failures, /*/@errors, count(//failure), count(//error))") == "41212");
  CHECK(query("string(//testcase/@name)") == "<a href=\"x\">&amp; ]]> \\x00\\x1b\xEF\xBF\xBD\\n\xC3\xA9");
  CHECK(query("string(//testcase[2]/@name)").ends_with(" (case 2)"));
  CHECK_THAT(query("string(//failure)"), has_text("\nreproduce: tilecalc tile Round"));
}

}  // namespace
}  // namespace tilecalc::test
