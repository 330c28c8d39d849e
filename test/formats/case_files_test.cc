#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

const std::string kInputs = R"("inputs": {"x": {"shape": [100000], "dtype": "float16"}})";
const std::string kCase = R"({"op": "Round", )" + kInputs + "}";

TEST_CASE("a file as people save or type it gives the result of a clean one") {
  const auto [name, text] = GENERATE(table<std::string, std::string>({
      {"a.jsonl", "\xEF\xBB\xBF" + kCase + "\r\n\r\n" + kCase + "\r\n"},
      {"a.jsonl", "// first\n" + kCase + "\r" + kCase + " /* last */"},
      {"a.json", kCase + "\n" + kCase},
      {"A.JSON", "[\n" + kCase + ", // one\n" + kCase + "\n]\n"},
      {"a.json", kCase + R"(
          {"op": "round", "platform": "ascend910b1", "attrs": {"decimals": 0.0},
           "inputs": {"x": {"shape": [1e5], "dtype": "DT_FLOAT16", "format": "nd"}}})"},
  }));
  CAPTURE(text);
  const Sandbox box;
  box.write(name, text);
  CHECK(box.output_of("tilecalc tile --get op,tiling_data.smallCoreDataNum " + name) == "Round\t2080\nRound\t2080\n");
}

TEST_CASE("text that is not a case is refused with the file, the line, the key and the nearest name") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {"{\"op\": \"Round\",\n \"input\": {}}", "a.json:2: input: unknown key 'input'; the nearest is 'inputs'"},
      {R"({"op": "Round", "op": "Power"})", "twice"},
      {R"({"op": "Round", "attrs": {"decimals": "2"}})", "attrs.decimals"},
      {R"({"op": "Round", "attrs": {"decimals": 9223372036854775808}})", "attrs.decimals"},
      {R"({"op": "Round", "inputs": {"x": {"shape": [2.5], "dtype": "fp16"}}})", "inputs.x.shape"},
      {R"({"op": "Round", "inputs": {"x": {"shape": [2]}}})", "'dtype' is missing"},
      {R"({"op": "Round", "inputs": {"x": {"data": [[1, 2], [3]], "dtype": "fp16"}}})", "inputs.x.data"},
      {R"({"op": "Round", "inputs": {"x": {"shape": [3], "data": [1, 2], "dtype": "fp16"}}})", "2 values"},
      {R"({"op": "Round", "inputs": {"x": {"data": [1.5], "dtype": "int32"}}})", "int32 cannot hold"},
      {R"({"op": "Power", "attrs": {"power": null}})", "attrs.power: expected a number, found null"},
      {R"({"op": "Round", "platform": {"core_count": null}})", "platform.core_count"},
      {R"({"op": "Round", "platform": {"ub_size": "big"}})", "platform.ub_size"},
      {R"({"op": "Round", "platform": {"ub_size": 2147483648}})", "limit of 2147483647"},
      {"[" + kCase + ",\n 7]", "a.json:2: case 2: "},
      {std::string(100000, '['), "64"},
      {std::string("\xFF\xFE{\0}", 5), "UTF-16"},
      {"{\"op\": \"Round\"\n\n,,}", "a.json:3: "},
  }));
  const Sandbox box;
  box.write("a.json", text);
  const Outcome outcome = box.run("tilecalc run a.json");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("a.json") && has_text(cause));
}

TEST_CASE("a long batch keeps its rows and its messages in order, on any number of threads") {
  std::string cases;
  std::string expected;
  for (int line = 1; line <= 3000; ++line) {
    if (line % 700 == 0) {
      cases += "{\"op\": 1}\n";
      expected += fmt::format("tilecalc\nline {}\n", line);
    } else {
      cases +=
          fmt::format(R"({{"name": "{0}", "profile": {{"launches": {0}}}, "op": "Round", {1}}})", line, kInputs) + '\n';
      expected += fmt::format("{0} {0}\n", line);
    }
  }
  const Sandbox box;
  box.write("a.jsonl", cases);
  box.write("digest.jq",
            R"jq((fromjson? | if .name then "\(.name) \(.profile.launches)" else "line \(.line)" end) // .[:8])jq");
  const std::string command =
      GENERATE("tilecalc tile --json a.jsonl --threads 1", "tilecalc tile --json a.jsonl --threads 2",
               "cat a.jsonl | tilecalc tile --json - --threads 2");
  CHECK(box.run(command + " 2>&1 | jq -Rrf digest.jq").out == expected);
}

TEST_CASE("a profile starts from its base, its soc or the operator's home part") {
  const auto [platform, figures] = GENERATE(table<std::string, std::string>({
      {R"("910B3")", "Ascend910B3\tcann\t\t"},
      {R"("A3")", "Ascend910_9391\tcann\t\t"},
      {R"({"base": "910B3", "ub_size": "128KB"})", "Ascend910B3\tcann\t40\t130816"},
      {R"({"soc": "Ascend950", "core_count": 5})", "Ascend950PR_9599\tcann\t5\t253952"},
      {R"({"block_size": 64})", "custom\tmodel\t48\t196608"},
      {R"("../platforms/my_chip.json")", "my_chip\tcann\t40\t196608"},
  }));
  const Sandbox box;
  box.write("cases/a.json", fmt::format(R"({{"op": "Round", {}, "platform": {}}})", kInputs, platform));
  CHECK(box.output_of("tilecalc tile cases/a.json "
                      "--get platform,source,platform_figures.vector_cores,platform_figures.ub_offered") ==
        figures + "\n");
}

TEST_CASE("what tilecalc chose is listed under assumed") {
  const Sandbox box;
  CHECK_THAT(box.output_of("tilecalc tile Power x=8:fp16 --get assumed"), has_text("home part, Ascend950PR_9599"));
  CHECK_THAT(box.output_of("tilecalc tile Round x=8:fp16 -p 910B --get assumed"), has_text("default part Ascend910B1"));
  CHECK(box.output_of("tilecalc tile Round x=8:fp16 -p 910B1 --get assumed") == "\n");
}

TEST_CASE("all 61 parts are built in, and each prints as a profile that gives it back") {
  const Sandbox box;
  CHECK(box.output_of("cd /; tilecalc platforms --json | wc -l") == "61\n");
  const std::string name = GENERATE("910B4", "Ascend910B-gen1", "platforms/my_chip.json");
  CHECK(box.output_of(
            fmt::format("tilecalc tile Round x=999999 --get tiling_bytes -p <(tilecalc platforms {} --json)", name)) ==
        box.output_of(fmt::format("tilecalc tile Round x=999999 --get tiling_bytes -p {}", name)));
}

}  // namespace
}  // namespace tilecalc::test
