#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

TEST_CASE("a second platform, or a second file for one tensor, is refused") {
  const Sandbox box;
  for (const std::string_view command : {"tile Round x=8 -p 910B3 -p 950", "check examples -p 910B3 --platform=950",
                                         "run Round x=8 --golden y=a.npy --golden y=b.npy"}) {
    const Outcome outcome = box.run(fmt::format("tilecalc {}", command));
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text("already given"));
  }
  CHECK(box.output_of("tilecalc tile Round x=8 -p 910B3 -p 910B3 --get platform") == "Ascend910B3\n");
  const Outcome shards = box.run("tilecalc tile Round x=8 --shard 2/2 --shard 1/2 --get status --get op");
  CHECK(shards.out == "ok\tRound\n");
  CHECK(shards.err == "tilecalc: --shard is given more than once, and only '1/2' counts\n");
}

TEST_CASE("an unknown operator suggests a plugin") {
  const Sandbox box;
  box.write("c.json", R"({"op": "MyOp"})");
  for (const std::string_view command : {"tile MyOp x=8", "tile MyOp", "tile c.json", "ops MyOp", "shell <<< MyOp"}) {
    CHECK_THAT(box.run(fmt::format("tilecalc {}", command)).err, has_text("--plugin"));
  }
}

TEST_CASE("each command's help has examples of that command alone, which use its own flags") {
  CHECK(Sandbox()
            .output_of(R"sh(for command in $(tilecalc completion --line 'tilecalc ' | tail -n +2); do
      tilecalc "$command" --help > help
      grep '^  tilecalc ' help > examples.txt || echo "$command has none"
      grep -v "^  tilecalc $command " examples.txt || true
      sed '/^Examples/,$d' help > flags
      for flag in $(grep -o ' --[a-z-]*' examples.txt); do grep -qe "$flag" flags || echo "$flag"; done
    done)sh")
            .empty());
}

TEST_CASE("an overflow says so if its buffer is never touched") {
  const Sandbox box;
  const auto message = [&](std::string_view shorthand) {
    return box.output_of(fmt::format("tilecalc tile {} --get warnings.0.message", shorthand));
  };
  for (const std::string_view reserved : {"Round x=8:int32 decimals=1", "BatchNormGrad x=1,1,1,5265:NCHW"}) {
    CHECK_THAT(message(reserved), has_text("never touched"));
  }
  CHECK_THAT(message("BatchNormGrad x=3,1,1,7689:NCHW"), has_text("does not fit\n"));
}

TEST_CASE("a Chinese name fills two columns for each character of a table") {
  const Sandbox box;
  box.write("昇腾芯片.json", R"({"base": "910B3"})");
  box.write("ABCDEFGH.json", R"({"base": "910B3"})");
  for (const std::string_view table_or_map : {"x=8", "x=N --vary N=8,9"}) {
    const auto text_with = [&](std::string_view name) {
      return box.output_of(fmt::format(
          "tilecalc sweep Round {} --vary platform={}.json,950 | sed 's/昇腾芯片/ABCDEFGH/g' | grep -v tilecalc",
          table_or_map, name));
    };
    CHECK(text_with("昇腾芯片") == text_with("ABCDEFGH"));
  }
}

TEST_CASE("the shell loads a case from a file") {
  const Sandbox box;
  box.write("c.jsonl", R"({"op": "Round", "platform": "910B3", "inputs": {"x": {"data": [1.5], "dtype": "fp16"}}}
    {"name": "the cube", "op": "Power", "attrs": {"power": 3}, "platform": {"base": "950", "vector_cores": 7},)"
                       R"( "inputs": {"x": {"shape": [900000], "dtype": "bf16"}}})");
  const auto last_line = [&](std::string_view arguments, std::string_view lines) {
    return box.output_of(fmt::format(
        "printf '{}\\ntile --get platform,strategy,block_dim' | tilecalc shell {} | tail -1", lines, arguments));
  };
  CHECK(last_line("c.jsonl", "") == "Ascend910B3\tbig_small_core\t1\n");
  CHECK(last_line("-p 950", "load c.jsonl") == "Ascend950PR_9599\telementwise\t1\n");
  CHECK(last_line("", "load c.jsonl 2") ==
        box.output_of("tilecalc tile c.jsonl --shard 2/2 --get platform,strategy,block_dim"));
  CHECK(last_line("", "load c.jsonl the cube\\npower=2\\nvector_cores=5").ends_with("\tsquare\t5\n"));
  CHECK_THAT(box.output_of("tilecalc shell <<< $'c.jsonl\\nsave c.jsonl'"),
             has_text("values of x are not loaded") && has_text("first of 2 cases") && has_text("saved"));
  CHECK_THAT(box.run("tilecalc shell <<< 'load c.jsonl 9'").err, has_text("c.jsonl has 3 cases, and none is '9'"));
}

}  // namespace
}  // namespace tilecalc::test
