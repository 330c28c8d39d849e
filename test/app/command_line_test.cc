#include <algorithm>

#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

TEST_CASE("tile prints a whole result as one line of JSON") {
  CHECK(Sandbox().output_of("tilecalc tile Round x=8x1024:fp16 decimals=2 -p 950PR_9599 --json") ==
        R"({"op":"Round","platform":"Ascend950PR_9599","status":"ok","source":"cann","strategy":"elementwise",)"
        R"("tiling_key":7,"block_dim":4,"workspace_size":0,"tiling_data":{"dim0":8192,"coreNum":4,"ubFormer":8960,)"
        R"("scalarData":[0,0,200,66,0,0,0,0,0,0,0,0,0,0,0,0]},)"
        R"("tiling_bytes":"002000000000000004000000002300000000c842000000000000000000000000",)"
        R"("outputs":{"y":{"shape":[8,1024],"dtype":"float16"}},"warnings":[]})"
        "\n");
}

TEST_CASE("the flag --get gives bare values, and an empty cell for a key that the case lacks") {
  const Sandbox box;
  CHECK(box.output_of("tilecalc tile examples/pinned_keys.jsonl --get name,tiling_data.baseTiling.dim0,tiling_key") ==
        "logits\t\t5\nprices\t\t7\nrsqrt\t4096\t76\n");
  CHECK(box.output_of("tilecalc tile Power x=1 power=0.1 scale=-inf shift=-0.0 "
                      "--get tiling_data.power,tiling_data.scale,tiling_data.shift,tiling_data.negScalar") ==
        "0.1\t-inf\t-0.0\tnan\n");
}

TEST_CASE("a finding gives exit code 1") {
  const auto [command, code] = GENERATE(table<std::string, int>({
      {"tile Round x=1", 0},
      {"tile Round x=0", 1},
      {"run Round x=0", 1},
      {"tile Round x=1 --strict", 1},
      {"tile Round x=1 --strict --allow ub_overflow,tail_overrun", 0},
      {"run Round x=1", 0},
      {"run Round x=8:int32 decimals=1", 1},
      {"run --allow ub_overflow Round x=8:int32 decimals=1", 0},
      {"run Round x=800 decimals=-1", 1},
      {"run Round x=800 decimals=-1 --allow wrong_result", 1},
      {"run Round x=800 decimals=-1 --no-verify", 0},
      {"tile examples/round.json --shard 2/2", 0},
  }));
  CAPTURE(command);
  CHECK(Sandbox().run("tilecalc " + command).code == code);
}

TEST_CASE("wrong usage gives exit code 2 and one line with the cause") {
  const auto [command, cause] = GENERATE(table<std::string, std::string>({
      {"tlie examples/round.json", "the nearest is 'tile'"},
      {"tile examples/round.json --jsno", "the nearest is '--json'"},
      {"tile", "no case"},
      {"tile -", "there is no case in standard input"},
      {"tile missing.json", "missing.json"},
      {"tile Rund x=1", "the nearest is 'Round'"},
      {"tile Round x=1 decimal=2", "the nearest is 'decimals'"},
      {"tile Round x=1 decimals=1.5", "decimals"},
      {"tile Round x=1:flaot16", "the nearest is 'float16'"},
      {"tile Round x=1 x=2", "twice"},
      {"tile Round x=1x1x1x1x1x1x1x1x1", "limit of 8"},
      {"tile Round x=1 -p 910B9", "unknown platform"},
      {"tile Round x=1 --set ubsize=1", "the nearest is 'ub_size'"},
      {"tile Round x=1 --set vector_cores=65537", "limit of 65536"},
      {"tile Round x=1 --set block_size=48", "power of two"},
      {"tile Round x=1 --get tiling_data.ubFormr", "the nearest is 'ubFormer'"},
      {"tile Round x=1 --get op --json", "excludes"},
      {"tile Round x=1 --allow overflow", "unknown warning code"},
      {"tile Round x=1 --shard 3/2", "I from 1 to N"},
      {"run Round x=1 --threads 0", "--threads"},
      {"run Round x=1 --repeat 0", "--repeat"},
      {"run Round x=1 --criterion tight", "unknown criterion"},
      {"run Round x=1 --input z=a.npy", "unknown input"},
      {"run Round x=1000000000000", "--max-memory"},
      {"run Round x=1000 --max-memory 4KiB", "8000 bytes"},
      {"check Round x=1", "no expect"},
      {"ops Powr", "the nearest is 'Power'"},
      {"ops Power Round", "one argument too many"},
      {"tile Round x=1 >/dev/full", "cannot write to standard output"},
  }));
  CAPTURE(command);
  const Outcome outcome = Sandbox().run("tilecalc " + command);
  CHECK(outcome.code == 2);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, has_text(cause));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
}

TEST_CASE("a bad line keeps its row and costs no other") {
  const Sandbox box;
  const std::string first =
      GENERATE("Round x=8", R"({"op": "Round", "inputs": {"x": {"shape": [], "dtype": "fp16"}}})");
  box.write("cases", first + "\n{\"op\":\n\nPower x=8\n");
  const Outcome cells = box.run("tilecalc tile - --get op,block_dim <cases");
  CHECK(cells.code == 2);
  CHECK(cells.out == "Round\t1\n\t\nPower\t1\n");
  CHECK_THAT(cells.err, has_text(":2: "));
  CHECK_THAT(box.run("tilecalc tile - --json <cases").out, has_text("\n{\"status\":\"error\",\"line\":2,\"reason\":"));
}

TEST_CASE("a first line that is cut short costs no other") {
  const std::string next = GENERATE("Power x=8", R"({"op": "Power"})");
  const Sandbox box;
  box.write("cases", "{\"op\": \"Round\",\n" + next);
  CHECK(box.run("tilecalc tile - --get op <cases").out == "\nPower\n");
}

TEST_CASE("a line on a pipe is answered before the next is awaited") {
  CHECK(Sandbox().output_of(R"(
    coproc tilecalc tile - --get block_dim
    for size in 8 100000; do
      echo "Round x=$size" >&"${COPROC[1]}"
      read -r -t 60 answer <&"${COPROC[0]}"
      echo "$answer"
    done)") == "1\n48\n");
}

TEST_CASE("shards share out the cases of a folder, in name order") {
  const Sandbox box;
  for (const std::string name : {"a", "b/c", "b/d", "e"}) {
    box.write("cases/" + name + ".json",
              R"({"op": "Round", "inputs": {"x": {"shape": [8], "dtype": "fp32"}}, "name": ")" + name + "\"}");
  }
  box.write("cases/notes.txt", "not a case");
  CHECK(box.output_of("tilecalc tile cases --get name --shard 1/2") == "a\nb/d\n");
  CHECK(box.output_of("tilecalc tile cases --get name --shard 2/2") == "b/c\ne\n");
}

TEST_CASE("piped text has no colour, and a name cannot break its line") {
  const std::string text = Sandbox().output_of(R"(tilecalc run Round x=1 name=$'a\e[31m\nb')");
  CHECK(text.find('\033') == std::string::npos);
  CHECK_THAT(text.substr(0, text.find('\n')), has_text("on Ascend910B1"));
}

TEST_CASE("each operator's own example runs, and --version names the revision") {
  const Sandbox box;
  CHECK_THAT(
      box.output_of(
          R"(tilecalc ops | while read -r op _; do tilecalc ops "$op" | sed -n 's/^Example: tilecalc tile //p'; done |
                              tilecalc run - --get op,run.passed)"),
      has_text("Round\ttrue\nPower\ttrue\n"));
  CHECK_THAT(box.output_of("tilecalc --version"), has_text("ops-math c419332"));
}

}  // namespace
}  // namespace tilecalc::test
