#include <set>

#include "lib/base/json/write.h"
#include "lib/formats/cases/edits.h"
#include "lib/model/fields.h"
#include "lib/tiling/tile.h"
#include "ops/operators.h"
#include "test/fuzz/targets.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

TEST_CASE("an edit gets the warning that follows from it, and fails the run") {
  const auto [shorthand, code, text] = GENERATE(table<std::string, std::string, std::string>({
      {"Power x=1000000:fp16 power=2 tiling.ubFormer=65536", "ub_overflow", "of UB"},
      {"Power x=1000000:fp16 power=2 tiling.ubFormer=1001", "misaligned", "whole blocks of 32"},
      {"Power x=1000000:fp16 power=2 tiling.block_dim=3", "unwritten_output", "of 1000000"},
      {"Power x=100 tiling.ubFormer=0", "invalid_tiling", "ubFormer is 0, and must be at least 1"},
      {"Power x=100 tiling.elemNum=-5", "invalid_tiling", "a count cannot be negative"},
      {"Round x=100000:fp16 tiling.tileDataNum=1000", "misaligned", "tileDataNum is 1000, which makes 2000 bytes"},
      {"BatchNormGrad x=51,1,1,301:NHWC is_training=0 output_mask=1,1,1 tiling.usedCoreNumsStg1=3", "unwritten_output",
       "3 cores take 1 each"},
      {"Round x=100000:fp16 tiling.block_dim=0", "invalid_tiling", "block_dim is 0"},
      {"Matmul a=512x768:fp16 b=768x512 tiling.baseM=100", "misaligned", "multiples of 16"},
      {"Matmul a=512x768:fp16 b=768x512 tiling.baseM=512", "l0_overflow", "of L0"},
      {"Conv2d x=1x16x32x32:fp16 weight=16x16x3x3 tiling.nL0=24", "misaligned", "multiples of 16"},
  }));
  CAPTURE(shorthand);
  const Trial trial(shorthand);
  CHECK_THAT(codes_of(trial.result.warnings), has_text(code));
  CHECK_THAT(messages_of(trial.result.warnings), has_text(text));
  CHECK_FALSE(trial.run(1).passed());
}

TEST_CASE("a sound edit passes, and the explanation and the run follow it") {
  const Sandbox box;
  const std::string edited = "Matmul a=512x768:fp16 b=768x512 --tiling baseM=64 --tiling baseK=32 --strict --get ";
  CHECK(box.output_of("tilecalc run " + edited + "source,tiling_data.baseM,run.passed") == "edited\t64\ttrue\n");
  CHECK(box.output_of("tilecalc explain " + edited + "explain.passes.0.dimensions.0.tile") == "64\n");
  CHECK(box.run("tilecalc run Power x=9001 power=2 --tiling dim0=4500 --strict").code == 0);  // which is never read
}

TEST_CASE("a plan that is edited to itself has no new warning") {
  const Sandbox box;
  box.output_of(R"sh(tilecalc tile "$SOURCE"/test/vectors/*.jsonl --json > own.jsonl 2> /dev/null || [ $? = 1 ]
    cat "$SOURCE"/test/vectors/*.jsonl | paste -d '\n' - own.jsonl | jq -cn '
      inputs as $case | input | select(.tiling_key and .warnings == []) | $case + {tiling: {block_dim}}' > same.jsonl
    tilecalc tile same.jsonl --strict --get source > sources)sh");
  CHECK(box.output_of("sort -u sources") == "edited\n");
}

TEST_CASE("a value that does not fit its field is bad input") {
  const auto [edit, message] = GENERATE(table<std::string, std::string>({
      {"baseM=2147483648", "does not fit"},
      {"baseM=1.5", "does not fit"},
      {"baseM=many", "'many' is not a number"},
      {"baseMM=16", "the nearest is 'baseM'"},
      {"block_dim=-1", "does not fit block_dim"},
      {"baseM", "FIELD=VALUE"},
      {"@absent.txt", "absent.txt"},
      {"@examples/import/plog.txt", "holds no tiling data of Matmul, but some of 'Power'"},
  }));
  const Outcome outcome = Sandbox().run("tilecalc tile Matmul a=8x8 b=8x8 --tiling " + edit);
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(message));
}

TEST_CASE("the struct of a log is replayed, whether raw, decoded or changed") {
  const Sandbox box;
  const std::string run = "tilecalc run Power x=64x128 power=2 --get block_dim,warnings.0.code,run.passed --tiling ";
  box.output_of(R"(tilecalc decode examples/import/plog.txt --json > decoded.json
    jq '.tiling_data.baseTiling.ubFormer = 20000' decoded.json > changed.json)");
  CHECK(box.output_of(run + "@examples/import/plog.txt") == "8\t\ttrue\n");
  CHECK(box.output_of(run + "@decoded.json") == "8\t\ttrue\n");
  CHECK(box.run(run + "@changed.json").out == "8\tub_overflow\tfalse\n");
  CHECK(box.run(run + "@decoded.json --tiling ubFormer=20000").out == "8\tub_overflow\tfalse\n");
}

TEST_CASE("a case keeps its edits, and so does the command that reproduces a point") {
  const Sandbox box;
  const std::string sweep = "tilecalc sweep Matmul a=512x768:fp16 b=768x512 --vary tiling.baseM=16..512:16";
  CHECK_THAT(box.output_of(sweep + " --cases | tilecalc check -"), has_text("32 passed"));
  CHECK(box.output_of(sweep + " | grep -A2 '^  l0_overflow in' | tail -1 | sed 's/$/ --get warnings.0.code/' | bash") ==
        "l0_overflow\n");
}

TEST_CASE("a user's kernel runs with the edited struct") {
  const std::string run = "tilecalc run Centre x=64,100 --plugin examples/plugins/centre --get run.problems.0.code";
  const Sandbox box;
  CHECK(box.output_of(run) == "\n");
  CHECK(box.run(run + " --tiling rows=65").out == "out_of_bounds\n");
  CHECK(box.run(run + " --tiling rows=63").out == "unwritten_output\n");
}

TEST_CASE("the cases that the edits start from are sound, and reach every strategy") {
  std::set<const Strategy*> reached;
  for (const std::string_view shorthand : fuzz::cases_of_strategies()) {
    CAPTURE(shorthand);
    Trial trial(shorthand);
    reached.insert(trial.plan().strategy);
    CHECK(trial.run().passed());
  }
  for (const Operator* op : built_in_operators()) {
    for (const Strategy* strategy : op->strategies) {
      CAPTURE(strategy->name);
      CHECK(reached.contains(strategy));
    }
  }
}

TEST_CASE("no value of a field crashes or hangs tile, explain or run") {
  Random random(3);
  int answered = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string choices(32, '\0');
    for (char& choice : choices) choice = static_cast<char>(random.between(0, 255));
    CAPTURE(round);
    try {
      fuzz::take_edits(choices);
      ++answered;
    } catch (const Error& error) {
      // Another key may select no kernel, or one that has another struct.
      REQUIRE_THAT(error.what(), has_text("--max-memory") || has_text("the tiling"));
    }
  }
  CHECK(answered > 750);
}

std::string case_with_extreme(std::string_view shorthand, const Leaf& leaf, Random& random) {
  const int64_t most = INT64_MAX >> (64 - (8 * leaf.field->size));
  return fmt::format("{} tiling.tiling_data.{}={}\n", shorthand, leaf.name,
                     random.one_of<int64_t>({0, 1, most, most >> 8, most >> (4 * leaf.field->size)}));
}

TEST_CASE("the text and the page can show each field at an extreme") {
  Random random(4);
  std::string lines;
  for (const std::string_view shorthand : fuzz::cases_of_strategies()) {
    for (const Leaf& leaf : leaves_of(Trial(shorthand).plan().data.layout())) {
      if (leaf.field->type == FieldType::kSigned || leaf.field->type == FieldType::kUnsigned) {
        lines += case_with_extreme(shorthand, leaf, random);
      }
    }
  }
  const Sandbox box;
  box.write("lines", lines);
  const std::string command = GENERATE("explain - --html page.html", "run -");
  const Outcome outcome = box.run(fmt::format("tilecalc {} < lines", command));
  CHECK(outcome.code == (command.starts_with("run") ? 1 : 0));
  CHECK(split(outcome.out, "\n").size() > split(lines, "\n").size());
}

}  // namespace
}  // namespace tilecalc::test
