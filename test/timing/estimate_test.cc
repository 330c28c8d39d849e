#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/browser.h"
#include "test/support/catch.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kPlainAdd = "PlainAdd x=512x2048 y=512x2048 --plugin examples/plugins/plain_add";

double microseconds_of(const Sandbox& box, std::string_view arguments) {
  return std::stod(box.output_of(fmt::format("tilecalc explain {} --get explain.estimate.microseconds", arguments)));
}

std::string causes_of(const Sandbox& box, std::string_view arguments) {
  return box
      .run(fmt::format("tilecalc explain {} --json | jq -j '.explain.estimate.causes | map(.code) | join(\" \")'",
                       arguments))
      .out;
}

TEST_CASE("a large kernel's estimate is near the time that its bytes or its products need") {
  const Sandbox box;
  // 4 GiB at 1.8 TB/s, and 2 x 4096^3 operations at 24 cores x 8192 a cycle x 1.85 GHz.
  const auto [arguments, least, bound] = GENERATE(table<std::string, double, std::string>({
      {"Round x=32768x32768:fp16", 2386, "gm"},
      {"Matmul a=4096x4096:fp16 b=4096x4096 multi_core=true", 378, "mte2"},
  }));
  CHECK(microseconds_of(box, arguments) > least);
  CHECK(microseconds_of(box, arguments) < 2 * least);
  CHECK_THAT(
      box.output_of(fmt::format("tilecalc tile {} --get explain.estimate.checked,explain.estimate.bound", arguments)),
      has_text("true\t" + bound));
}

TEST_CASE("an estimate is unchecked wherever no timing covers it") {
  const auto [arguments, kind] = GENERATE(table<std::string, std::string>({
      {"Conv2d x=1x16x32x32:fp16 weight=16x16x3x3", "convolutions"},
      {"DeformableConv2d x=2x5x6x16:fp16 weight=16x3x3x16", "convolutions"},
      {"BatchNormGrad x=32,64,56,56:fp16:NCHW", "reductions"},
      {"Centre x=64x1024 --plugin examples/plugins/centre", "reductions"},
      {"Matmul a=64x64:fp32 b=64x64", "float32"},
      {"Round x=4096:fp16 -p 310B", "310B"},
      {"Round x=4096:fp16 -p A3", "910_93"},
      {"Round x=4096:fp16 --set gm_gbps=3000", "no built-in part"},
  }));
  const Sandbox box;
  const std::string explain = "tilecalc explain " + arguments;
  CAPTURE(arguments);
  CHECK(box.output_of(explain + " --get explain.estimate.checked") == "false\n");
  CHECK_THAT(box.output_of(explain + " | grep 'no device timing covers'"), has_text(kind));
}

TEST_CASE("an imaginary chip has a time, and its figures can be varied") {
  const Sandbox box;
  const std::string round = "Round x=32768x32768:fp16";
  CHECK(microseconds_of(box, round + " --set gm_gbps=900") > 1.9 * microseconds_of(box, round));
  CHECK(box.output_of("tilecalc explain Round x=4096 -p 310B --get explain.estimate.microseconds") == "\n");
  box.write("chip.json", R"({"base": "310B", "clock_mhz": 1000, "gm_gbps": 50, "l2_gbps": 200})");
  CHECK(microseconds_of(box, "Round x=1024x1024:fp16 -p chip.json") > 2 * 1024 * 1024 / 50e3);
  CHECK(box.output_of("tilecalc sweep " + round + " --vary gm_gbps=400..1600:400 --get explain.estimate.microseconds" +
                      " | sort -gruc && echo falls") == "falls\n");
  for (const char* setting : {"clock_mhz=0", "gm_gbps=fast", "ub_load_latency=nan", "issue_cycles=-1"}) {
    const Outcome outcome = box.run(fmt::format("tilecalc explain Round x=8 --set {}", setting));
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text(setting));
  }
}

TEST_CASE("the figures that platforms prints can be read back") {
  const Sandbox box;
  box.output_of(R"(tilecalc platforms 910B1 --time --json | jq '.base = "910B1" | .launch_us += 100' >chip.json)");
  const double gap = microseconds_of(box, "Round x=99999 -p chip.json") - microseconds_of(box, "Round x=99999");
  CHECK(std::abs(gap - 100) < 0.01);
}

TEST_CASE("the causes follow what a user's kernel does") {
  const auto [flags, causes] = GENERATE(table<std::string, std::string>({
      {"", "no_double_buffering short_copies idle_cores"},
      {"-D BUFFER_NUM=2", "short_copies idle_cores"},
      {"--tiling tileLength=16384", "no_double_buffering idle_cores"},
      {"--tiling tileLength=16384 -D BUFFER_NUM=2", "idle_cores"},
      {"--tiling tileLength=272 -D BUFFER_NUM=2", "short_copies unaligned_copies idle_cores"},
      {"--tiling tileLength=16384 -D BUFFER_NUM=2 --tiling elementsOfCore=999424", "idle_cores uneven_cores"},
  }));
  CAPTURE(flags);
  CHECK(causes_of(Sandbox(), fmt::format("{} {}", kPlainAdd, flags)) == causes);
}

TEST_CASE("a tiny kernel is said to be all launch") {
  CHECK(causes_of(Sandbox(), "Round x=48x1024:fp16 --tiling block_dim=48") == "launch");
}

TEST_CASE("a trace has each instruction of each core, with its source line") {
  const Sandbox box;
  box.output_of(
      fmt::format("tilecalc explain {} --tiling tileLength=16384 --trace t.json --json >row.json", kPlainAdd));
  const auto asked = [&](std::string_view filter) {
    return box.output_of(
        fmt::format("jq -c --slurpfile row row.json '$row[0].explain.estimate as $estimate"
                    " | [.traceEvents[] | select(.ph == \"X\")] | {}' t.json",
                    filter));
  };
  CHECK(asked(R"(map(select(.name == "Add")) | [length, (map(.pid) | unique | length), .[0].args.source])") ==
        "[64,8,\"plain_add.cpp:40\"]\n");
  CHECK(asked("(.[1:] | map(.ts + .dur) | max) / $estimate.microseconds | . > 0.95 and . < 1.0001") == "true\n");
  CHECK(asked("group_by([.pid, .tid]) | map(. as $all | range(1; length)"
              " | $all[. - 1].ts + $all[. - 1].dur <= $all[.].ts + 1e-6) | unique") == "[true]\n");
  CHECK(asked("map(.cat) | unique") == "[\"estimate\"]\n");
}

TEST_CASE("a trace stays small, replaces only a trace, and is not written without an estimate") {
  const Sandbox box;
  box.output_of("for _ in 1 2; do tilecalc explain Round x=4000000000:fp16 --set ub_size=4K --trace t.json; done");
  CHECK(std::stoi(box.output_of("jq '.traceEvents | length' t.json")) < 500'000);
  box.write("case.json", R"({"op": "Round"})");
  const Outcome kept = box.run("tilecalc explain Round x=8 --trace case.json");
  CHECK(kept.code == 2);
  CHECK(box.read("case.json") == R"({"op": "Round"})");
  CHECK_THAT(box.run("tilecalc explain Round x=8 -p 310B --trace none.json; test ! -e none.json").err,
             has_text("there is no estimate"));
}

TEST_CASE("a sweep gives explain's estimate when it is asked, and finds the cliffs") {
  const Sandbox box;
  const std::string sweep = "tilecalc sweep Matmul a=M,1024:fp16 b=1024,1024 multi_core=true --vary M=1000..1100";
  CHECK_THAT(box.output_of(sweep), !has_text("estimate"));
  CHECK_THAT(box.output_of(sweep + " --cases --pin explain"), !has_text("estimate"));
  CHECK(box.output_of(sweep + " --get explain.estimate") ==
        box.output_of(sweep + " --cases | tilecalc explain - --get explain.estimate"));
  const std::string steepest = box.output_of(sweep + R"( --get M,explain.estimate.microseconds | awk '
      NR > 1 { step = $2 > last ? $2 / last : last / $2; if (step > most) { most = step; at = $1 } } { last = $2 }
      END { printf "at M=%d.", at }')");
  CHECK_THAT(box.output_of(sweep + " --estimate | grep cliff"), has_text(steepest));
  CHECK_THAT(box.output_of("tilecalc sweep Round x=N:fp16 --vary N=400000000..6400000000:x2 --estimate"),
             !has_text("steepest"));
}

TEST_CASE("an assertion, a diff and a report can use the estimate") {
  const Sandbox box;
  const std::string round = "Round x=8192x8192:fp16";
  const double time = microseconds_of(box, round);
  const auto is_under = [&](double limit) {
    return box.run(fmt::format("tilecalc tile {} --assert 'explain.estimate.microseconds < {}'", round, limit)).code;
  };
  CHECK(is_under(time + 1) == 0);
  CHECK(is_under(time - 1) == 1);

  const std::string diff = fmt::format("tilecalc diff {} --to-set gm_gbps=", round);
  CHECK(box.run(diff + "900").code == 0);
  CHECK(box.run(diff + "1700 --estimate").code == 0);
  const Outcome slower = box.run(diff + "900 --estimate");
  CHECK(slower.code == 1);
  CHECK_THAT(slower.out, has_text("slower by the estimate"));
  CHECK_THAT(box.run(diff + "3600 --estimate").out, has_text("faster by the estimate"));

  box.write("suite.jsonl", R"({"op": "Round", "inputs": {"x": {"shape": [8192, 8192], "dtype": "fp16"}}})");
  CHECK(std::abs(std::stod(box.output_of("tilecalc report suite.jsonl --json | jq .report.estimate_us")) - time) < 0.1);
}

TEST_CASE("launch estimates each kernel, and a dry launch gives the same figure") {
  const Sandbox box;
  const auto estimate = [&](std::string_view flags) {
    return box
        .run(fmt::format("tilecalc launch examples/programs/product.asc --json {} -- 200 | jq .launches[0].estimate",
                         flags))
        .out;
  };
  CHECK_THAT(estimate(""), has_text("\"cube\""));
  CHECK(estimate("--dry") == estimate(""));
  const Outcome outcome = box.run("tilecalc launch examples/programs/product.asc --estimate --trace t.json -- 200");
  CHECK_THAT(outcome.err, has_text("  estimate  "));
  CHECK_THAT(box.read("t.json"), has_text("estimate of "));
}

TEST_CASE("the pages draw the pipes and the cliffs", "[.browser]") {
  const Sandbox box;
  box.output_of(fmt::format("tilecalc explain {} --html page.html", kPlainAdd));
  CHECK(in_browser(box, R"([...all("svg.pipes")[0].querySelectorAll(".name")].map((name) => name.textContent))") ==
        "scalar,mte2,vector,mte3");

  const std::string text = box.output_of(
      "tilecalc sweep Matmul a=M,1024:fp16 b=1024,1024 multi_core=true --vary M=1000..1100 --estimate --html "
      "page.html");
  const std::string first = in_browser(box, "commands(1)[0]");
  const size_t start = first.find("a=") + 2;
  CHECK_THAT(text, has_text(fmt::format("at M={}.", first.substr(start, 4))));
  CHECK_THAT(in_browser(box, "hover(1, 0.9, 0.5)"), has_text("estimate "));
}

}  // namespace
}  // namespace tilecalc::test
