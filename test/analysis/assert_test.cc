#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

TEST_CASE("a false assertion is a finding, with the values of both sides") {
  const std::string command = GENERATE("tile", "run", "explain", "check", "tile --json", "tile --csv");
  const Sandbox box;
  box.write("case.json", R"({"op": "Round", "inputs": {"x": {"shape": [99968], "dtype": "fp16"}}, "expect": {}})");
  const auto with = [&](std::string_view assertion) {
    return box.run(fmt::format("tilecalc {} case.json --assert '{}'", command, assertion));
  };
  CHECK(with("block_dim <= vector_cores").code == 0);
  const Outcome outcome = with("block_dim <= vector_cores / 2");
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out + outcome.err, has_text("is false: 48 <= 24, with block_dim = 48, vector_cores = 48"));
}

TEST_CASE("a sweep names the smallest case that breaks an assertion, and its command breaks it too") {
  const Sandbox box;
  const std::string sweep = "tilecalc sweep Round x=N,C:fp16 --vary N=21..40,1..20 --vary C=100..900:100";
  const Outcome outcome = box.run(sweep + " --assert 'block_dim < N / 10 + 2' | tee text; exit ${PIPESTATUS[0]}");
  CHECK(outcome.code == 1);
  const std::string smallest = box.output_of(
      sweep + R"( --get N,C,block_dim | awk '$3 >= int($1 / 10) + 2 {print $1 * $2, "N=" $1, "C=" $2}' | sort -n |
      sed -n '1s/[0-9]* //p')");
  REQUIRE(smallest.starts_with("N="));
  CHECK_THAT(outcome.out, has_text("smallest at " + smallest));
  CHECK(box.run("grep -e 'tilecalc tile .* --assert' text | bash").code == 1);
}

TEST_CASE("a case has assertions of its own, which pass over a rejection") {
  const Sandbox box;
  const auto check = [&](std::string_view dtype, std::string_view assertions) {
    box.write("case.json", fmt::format(R"({{"op": "Round", "inputs": {{"x": {{"shape": [64], "dtype": "{}"}}}},
                                           "assert": {}}})",
                                       dtype, assertions));
    return box.run("tilecalc check case.json");
  };
  CHECK(check("fp16", R"(["block_dim == 1", "tiling_data.tileDataNum % 16 == 0"])").code == 0);
  CHECK(check("fp16", R"(["block_dim == 1", "block_dim == 2"])").code == 1);
  CHECK(check("int8", R"(["block_dim == 2"])").code == 1);  // it has checked nothing
  CHECK_THAT(check("fp16", R"(["tiling_data.baseM > 0"])").out, has_text("the result has no tiling_data.baseM"));
  CHECK_THAT(check("fp16", R"(["blok_dim > 0"])").err, has_text("case.json:2: assert[0]: "));
  CHECK_THAT(check("fp16", R"("block_dim > 0")").err, has_text("a list of expressions"));
  CHECK(box.run("tilecalc sweep Round x=8:T --vary T=fp16,int8 --assert 'block_dim == 1'").code == 0);
}

TEST_CASE("an assertion that no result decides does not pass") {
  const Sandbox box;
  const std::string sweep = "tilecalc sweep Round x=N --vary N=1..9 --assert 'tiling_data.tileDataNum > 0' ";
  const Outcome some = box.run(sweep + "--vary platform=910B1,950");
  CHECK(some.code == 0);
  CHECK_THAT(some.out + some.err, has_text("passes over 9 points, where the result has no tiling_data.tileDataNum"));
  const Outcome none = box.run(sweep + "-p 950");
  CHECK(none.code == 1);
  CHECK_THAT(none.out + none.err, has_text("is checked nowhere"));
}

TEST_CASE("a wrong expression on the command line is an error") {
  const auto [arguments, message] = GENERATE(table<std::string, std::string>({
      {"x=N --assert 'blok_dim > 0'", "unknown name 'blok_dim'; the nearest is 'block_dim'"},
      {"x=N --assert 'tileDataNum > 0'", "the nearest is 'tiling_data.tileDataNum'"},
      {"x=N --where 'vector_core > 0'", "the nearest is 'vector_cores'"},
      {R"(x=N --where 'strategy == "elemntwise"')", "the nearest is 'elementwise'"},
      {"x=N --assert 'block_dim / (N - 3) < 9'", "1 / 0 divides by zero"},
      {"x=N --where 'N * 4611686018427387904 > 0'", "overflows 64 bits"},
      {"x=N --assert block_dim", "neither true nor false"},
      {"x=N --assert 'run.passed'", "needs a run"},
      {"x=N,2*M", "'M'; the nearest is 'N'"},
      {"'x=8/(N-2)'", "divides by zero"},
      {"x=N*0.5", "integer"},
  }));
  CAPTURE(arguments);
  const Outcome outcome = Sandbox().run("tilecalc sweep Round --vary N=1..4 " + arguments);
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(message));
}

TEST_CASE("a --where takes an expression beside KEY=VALUE") {
  CHECK(Sandbox().output_of(R"(tilecalc sweep Round x=N:T --vary N=1..20 --vary T=fp16,fp32 --get N,T \
      --where 'N % 8 == 0 && block_dim < 40' --where T=fp32)") == "8\tfloat32\n16\tfloat32\n");
}

TEST_CASE("the value of KEY=VALUE may look like an expression only where it is free text") {
  const Sandbox box;
  const std::string sweep = "tilecalc sweep Round x=N 'name=a || b' --vary N=7 --get N --where ";
  CHECK(box.output_of(sweep + "'name=a || b'") == "7\n");
  CHECK_THAT(box.run(sweep + "'block_dim=1 && N=7'").err, has_text("in an expression, write =="));
}

TEST_CASE("a quoted type or platform may have any of its spellings") {
  CHECK(Sandbox().output_of(
            R"(tilecalc sweep Round x=8:T --vary T=fp16,fp32 --vary platform=910B1,910B3 --get T,platform \
      --where 'T != "half" && platform == "910b3"' --assert 'outputs.y.dtype == "DT_FLOAT"')") ==
        "float32\tAscend910B3\n");
}

TEST_CASE("an extent may be an expression of the axes and the platform's figures") {
  const Sandbox box;
  CHECK(box.output_of("tilecalc sweep Round x=B,2*H,'align_up(H+1,4)' --vary B=5 --vary H=3,4 --get outputs.y.shape") ==
        "[5,6,4]\n[5,8,8]\n");
  CHECK(box.output_of("tilecalc tile Round x=vector_cores*2+1 -p 910B3 --get outputs.y.shape") == "[81]\n");
  box.write("case.json", R"({"op": "Round", "inputs": {"x": {"shape": ["H", "H * H"], "dtype": "fp16"}}})");
  CHECK(box.output_of("tilecalc sweep case.json --vary H=3 --get outputs.y.shape") == "[3,9]\n");
}

TEST_CASE("tile and explain print CSV, in which a name stays text") {
  const std::string command = GENERATE("tile", "explain");
  const Sandbox box;
  const std::string start = fmt::format(R"(tilecalc {} Round x=100000:fp16 'name==1+1,"a"' --csv)", command);
  CHECK(box.output_of(start + " --get name,block_dim") == "name,block_dim\n\"'=1+1,\"\"a\"\"\",48\n");
  CHECK(box.output_of(start + R"( | python3 -c 'import csv, sys
row, = csv.DictReader(sys.stdin, strict=True)
print(row["strategy"], row["ub_used"], None in row)')") ==
        box.output_of("echo big_small_core $(tilecalc explain Round x=100000:fp16 --get explain.memory.0.used) False"));
}

}  // namespace
}  // namespace tilecalc::test
