#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kTune = "tilecalc tune PlainAdd x=256x1024 y=256x1024";
constexpr std::string_view kPlugin = "--plugin examples/plugins/plain_add";

TEST_CASE("tune gives a kernel with one buffer and small tiles two buffers and long tiles") {
  const Sandbox box;
  box.output_of(fmt::format("{} {} --vary define.BUFFER_NUM=1,2 --vary tiling.tileLength=256..65536:x16 --json >rows",
                            kTune, kPlugin));
  // The longest tiles overflow UB.
  CHECK(box.output_of("jq -c '[.point[], .recommended, .run.passed]' rows") ==
        "[2,4096,true,true]\n[1,4096,true,true]\n[2,256,true,true]\n[1,256,false,true]\n");
  CHECK(box.output_of("jq -s '.[-1].explain.estimate.microseconds as $own"
                      " | all($own / .explain.estimate.microseconds - .speedup | fabs < 0.01)' rows") == "true\n");
  CHECK(box.output_of("jq -r '.command + \" --get explain.estimate\"' rows | bash | jq -c .") ==
        box.output_of("jq -c .explain.estimate rows"));
}

TEST_CASE("tune chooses its own axes, and its advice can be run") {
  const Sandbox box;
  const std::string text = box.output_of(fmt::format("{} {} --seconds 500", kTune, kPlugin));
  box.write("text", text);
  CHECK_THAT(box.output_of("grep advice text"), has_text("tiling.tileLength=") && has_text("by the estimate"));
  CHECK_THAT(box.output_of("tail -1 text | sed 's/ explain / run /' | bash"), has_text("passed"));
}

TEST_CASE("tune leaves out a tiling that is faster because it does less") {
  const Sandbox box;
  const std::string flags = GENERATE("--vary tiling.elementsOfCore=256,32768 --get point.tiling.elementsOfCore",
                                     "--vary tiling.elements=256,262144 --get tiling_data.elementsOfCore");
  const Outcome outcome = box.run(fmt::format("{} {} {}", kTune, kPlugin, flags));
  CHECK(outcome.out == "32768\n");
  CHECK_THAT(outcome.err, has_text("unwritten_output"));
}

TEST_CASE("tune leaves out a tiling that changes the values") {
  const Sandbox box;
  box.output_of(
      "cp -r examples/plugins/plain_add/ own;"
      "sed -i 's/Add(sum, pair, pair.plan.tileLength./Add(sum, pair, pair[256]/' own/op_kernel/plain_add.cpp");
  const Outcome outcome =
      box.run(fmt::format("{} --plugin own --vary tiling.tileLength=256,1024 --get tiling_data.tileLength", kTune));
  CHECK(outcome.out == "256\n");
  CHECK_THAT(outcome.err, has_text("tiling.tileLength=1024 is unsound"));
}

TEST_CASE("a figure is only offered to the tiling, and the chip stays as it is") {
  const Sandbox box;
  box.output_of("tilecalc tune Round x=1000000:fp16 --vary ub_size=16K,256K --json >rows");
  CHECK(box.output_of("jq -c '[.platform_figures, .tiling_bytes]' rows") ==
        box.output_of("tilecalc tile Round x=1000000:fp16 --set ub_size=16K --json | jq -c '[null, .tiling_bytes]'"));
}

TEST_CASE("tune keeps a tiling that nothing beats by more than the noise") {
  const Sandbox box;
  const std::string tune = "tilecalc tune Round x=4000000:fp16";
  CHECK_THAT(box.output_of(tune), has_text("keep the tiling"));
  CHECK(box.output_of(tune + " --get recommended,run.passed | sort -u") == "false\ttrue\n");
  CHECK_THAT(box.output_of("echo -e 'Round x=4000000:fp16\\ntune' | tilecalc shell"), has_text("keep the tiling"));
}

TEST_CASE("tune says why it cannot search") {
  const auto [arguments, code, cause] = GENERATE(table<std::string, int, std::string>({
      {"Round x=0", 1, "may not be empty"},
      {"Round x=4096 -p 310B", 2, "there is no estimate"},
      {"Round x=4096 --vary tiling.tileDataNun=1..4", 2, "the nearest is 'tileDataNum'"},
      {"Round x=4096 --vary define.X=1..4", 2, "it has no macros"},
      {"Round x=4096 --vary clock_mhz=1..4", 2, "sweep --estimate"},
      {"Round x=4096 --vary tiling.tileDataNum=1..1000000", 2, "--max-points"},
      {"Round x=99999 --vary tiling.block_dim=1,2", 1, "no tiling has passed a run"},
      {"Centre x=64x24065 --plugin examples/plugins/centre", 1, "ub_overflow"},
  }));
  const Outcome outcome = Sandbox().run("tilecalc tune " + arguments);
  CAPTURE(arguments);
  CHECK(outcome.code == code);
  CHECK_THAT(outcome.out + outcome.err, has_text(cause));
}

}  // namespace
}  // namespace tilecalc::test
