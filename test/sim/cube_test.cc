#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/marks.h"
#include "test/support/sandbox.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

std::string launch_of(std::string_view program, std::string_view rest) {
  return fmt::format("tilecalc launch $SOURCE/test/sim/kernels/programs/{} --json {}", program, rest);
}

/// Gives the program's verdict, if it gets that far, and then each problem as `format` has it.
std::string findings_of(const Sandbox& sandbox, const std::string& launch, std::string_view format = R"(\(.code))") {
  const Outcome outcome = sandbox.run(fmt::format(
      R"({} | jq -j '[.problems[] | select(.severity != "note") | "{}"] | unique | join(", ")')", launch, format));
  return fmt::format("{}|{}", trim(outcome.err), outcome.out);
}

}  // namespace

TEST_CASE("the raw cube multiplies, and hands its result to the vector cores") {
  const Sandbox sandbox;
  const std::string chip = GENERATE("910B1", "950");
  CHECK(findings_of(sandbox, launch_of("raw_cube.cpp", "--no-auto-sync -p " + chip)) == "right|");
  CHECK(findings_of(sandbox, launch_of("raw_cube.cpp", "-p " + chip + " -- short")) == "wrong|");
}

TEST_CASE("each fault of a raw cube kernel is found on its line") {
  const Sandbox sandbox;
  const std::string chip = GENERATE("910B1", "950");
  for (const auto& [fault, code] : std::to_array<std::pair<std::string, std::string>>({
           {"l1", "l1_overflow"},
           {"l0a", "l0_overflow"},
           {"l0b", "l0_overflow"},
           {"l0c", "l0_overflow"},
           {"bias", "bt_overflow"},
           {"long", "out_of_bounds"},
           {"memory", "bad_argument"},
           {"mode", "bad_argument"},
           {"unloaded", "pipe_race"},
           {"early_mmad", "pipe_race"},
           {"early_fixpipe", "pipe_race"},
           {"no_set", "deadlock"},
           {"no_wait", "core_race"},
       })) {
    CAPTURE(chip, fault);
    const int64_t own_line = line_marked("programs/raw_cube.cpp", fmt::format("{}:{}", chip, fault));
    const int64_t line = own_line != 0 ? own_line : line_marked("programs/raw_cube.cpp", fault);
    const std::string launch = launch_of("raw_cube.cpp", fmt::format("--no-auto-sync -p {} -- {}", chip, fault));
    CHECK_THAT(findings_of(sandbox, launch, R"(\(.code) \(.severity) \(.line);)"),
               has_text(fmt::format("{} failure {};", code, line)));
  }
}

TEST_CASE("each column keeps its own scale when Fixpipe gives two vector cores a half each") {
  CHECK(findings_of(Sandbox(), launch_of("cube_950/halves.cpp", "-p 950")) == "right|");
}

TEST_CASE("a form of a cube instruction that the engine lacks is refused by name") {
  const Outcome outcome = Sandbox().run(launch_of("raw_cube.cpp", "-- lacking"));
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("DataCopy with enableSmallC0"));
}

TEST_CASE("the Matmul object gives the product for any shape and any sound tiling") {
  const Sandbox sandbox;
  Random random(5);
  const std::string chip = GENERATE("910B1", "950");
  for (int round = 0; round < 16; ++round) {
    const std::string arguments =
        fmt::format("{} m={} n={} k={} baseM={} baseN={} baseK={} stepM={} stepN={} iterateOrder={}",
                    random.one_of({"float16", "transposed", "float32", "int8", "tiles"}), random.extent(200),
                    random.extent(200), random.extent(300), 16 * random.between(1, 4), 16 * random.between(1, 4),
                    32 * random.between(1, 3), random.between(1, 3), random.between(1, 3), random.between(0, 1));
    CAPTURE(chip, arguments);
    CHECK(findings_of(sandbox, launch_of("matmul_object.cpp", fmt::format("-p {} -- {}", chip, arguments))) ==
          "right|");
  }
  CHECK(findings_of(sandbox, launch_of("matmul_object.cpp", fmt::format("-p {} -- ub", chip))) == "right|");
}

TEST_CASE("the Matmul object follows a wrong tiling") {
  const Sandbox sandbox;
  for (const auto& [arguments, expected] : std::to_array<std::pair<std::string, std::string>>({
           {"float16 baseM=256 baseK=64", "right|"},
           {"float16 baseM=272 baseK=64", "|l0_overflow"},
           {"float16 baseN=272 baseK=64", "|l0_overflow"},
           {"float16 baseM=128 baseN=256", "right|"},
           {"float16 baseM=128 baseN=256 dbL0C=2", "|l0_overflow"},
           {"float16 depthA1=500", "right|"},
           {"float16 depthA1=510 isBias=0", "wrong|"},
           {"float16 depthA1=510", "|l1_overflow"},
           {"float16 depthA1=512", "|l1_overflow"},
           {"float16 baseM=24", "|bad_argument"},
           {"float16 baseK=0", "|bad_argument"},
           {"float16 singleCoreM=-1", "|bad_argument"},
           {"float16 singleCoreN=64", "wrong|unwritten_output"},
           {"float16 blocks=1", "wrong|unwritten_output"},
           {"float16 singleCoreK=64", "wrong|"},
           {"float16 isBias=0", "wrong|"},
           {"float16 singleCoreK=160", "|out_of_bounds"},
           {"ub iterateOrder=1", "wrong|"},
       })) {
    CAPTURE(arguments);
    CHECK(findings_of(sandbox, launch_of("matmul_object.cpp", "-- " + arguments)) == expected);
  }
}

}  // namespace tilecalc::test
