#include <algorithm>
#include <map>
#include <set>

#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/terminal.h"

namespace tilecalc::test {
namespace {

std::string swept(const std::string& arguments) { return Sandbox().output_of("tilecalc sweep " + arguments); }

TEST_CASE("an axis takes lists, ranges, steps and factors") {
  const auto [arguments, values] = GENERATE(table<std::string, std::string>({
      {"Round x=V --vary V=3,1,2", "3 1 2"},
      {"Round x=V --vary V=1..1e6:x1000", "1 1000 1000000"},
      {"Round x=V --vary 'V=1..3, 8..20:5,32..200:x2'", "1 2 3 8 13 18 32 64 128"},
      {"Round x=V --vary V=4611686018427387903..9223372036854775807:x2", "4611686018427387903 9223372036854775806"},
      {"Round x=8 decimals=V --vary V=-9223372036854775808..9223372036854775807:9223372036854775807",
       "-9223372036854775808 -1 9223372036854775806"},
      {"Round x=8:V --vary V=FP16,torch.bfloat16", "float16 bfloat16"},
      {"BatchNormGrad x=2,2,2,2:V --vary V=nchw,NHWC", "NCHW NHWC"},
      {"Round x=8 --vary decimals=-1..1", "-1 0 1"},
      {"Power x=8 --vary power=-0.3..0.3:0.1,inf", "-0.3 -0.2 -0.1 0.0 0.1 0.2 0.3 inf"},
      {"Matmul a=8x8 b=8x8 --vary transpose_a=0,true", "false true"},
      {"Conv2d x=1x1x9x9 weight=1x1x3x3 --vary stride=2x1,1..2", "[2,1] [1] [2]"},
      {"BatchNormGrad x=2,2,2,2:NCHW --vary output_mask=1x0x0,1x1x1", "[true,false,false] [true,true,true]"},
      {"Round x=8 --vary ub_size=64K..128K:32K", "65536 98304 131072"},
      {"Round x=8 --vary platform=910b3,950,platforms/my_chip.json",
       "Ascend910B3 Ascend950PR_9599 platforms/my_chip.json"},
  }));
  std::string_view axis = std::string_view(arguments).substr(arguments.find("--vary ") + 7);
  drop_prefix(axis, "'");
  CAPTURE(arguments);
  CHECK(join(split(trim(swept(fmt::format("{} --get point.{}", arguments, axis.substr(0, axis.find('='))))), "\n"),
             " ") == values);
}

TEST_CASE("each point of a sweep has the result of its own case, and the last axis varies fastest") {
  // `$A` and `$B` are the two axes.
  const auto [shorthand, first, second] = GENERATE(table<std::string, std::string, std::string>({
      {"Round x=$A,33:$B decimals=2", "0,1,999,70000", "fp16,int32,int8"},
      {"Power x=${A}x${A} power=$B", "1,1000", "0,2,5"},
      {"BatchNormGrad x=40,$A,$A,30:$B", "1,7,300", "NCHW,NHWC,ND"},
      {"Matmul a=$A,$B b=$B,$A bias=$A", "1,1280", "80,4000"},
      {"DeformableConv2d x=1,$A,$A,8 weight=4,$B,$B,8 padding=$B", "3,40", "1,3"},
      {"Conv2d x=1,$A,9,$B weight=$A,1,3,3 groups=$A stride=1,$A", "1,4", "2,9000"},
  }));
  const Sandbox box;
  const std::string alone =
      box.run(fmt::format(R"(for A in {}; do for B in {}; do echo "{}"; done; done | tilecalc tile - --json)",
                          join(split(first, ","), " "), join(split(second, ","), " "), shorthand))
          .out;
  // The names have the x that also separates extents.
  const std::string sweep =
      fmt::format("A=max B=X; tilecalc sweep {} --vary max={} --vary X={}", shorthand, first, second);
  CAPTURE(shorthand);
  CHECK(box.output_of(sweep + R"( --json | sed 's/,"point":{.*}}$/}/')") == alone);

  constexpr std::string_view kCommonKeys =
      "name,op,platform,status,reason,strategy,route.path,tiling_key,block_dim,workspace_size";
  CHECK(box.output_of(fmt::format("{} --get {}", sweep, kCommonKeys)) ==
        box.run(fmt::format(R"({} --cases | sed 's/"name":"[^"]*",//' | tilecalc tile - --get {})", sweep, kCommonKeys))
            .out);
  CHECK(box.run(sweep + " --cases --pin tiling_data,outputs.y.shape.0,explain.cores | tilecalc check -").code == 0);
}

TEST_CASE("a case in JSON has its variables as strings, and each case of a file is swept") {
  const Sandbox box;
  box.write("cases.jsonl",
            R"({"op": "Round", "platform": "910B3", "inputs": {"x": {"shape": ["N", 1024], "dtype": "T"}}})"
            "\n"
            R"({"op": "Round", "inputs": {"x": {"shape": [8], "dtype": "T"}}})"
            "\n"
            R"({"op": "Power", "inputs": {"x": {"shape": ["N"], "dtype": "T"}}})");
  const Outcome outcome =
      box.run("tilecalc sweep cases.jsonl --vary N=1,4096 --vary T=fp16 --vary core_count=3 --get op,N,T,block_dim");
  CHECK(outcome.out ==
        "Round\t1\tfloat16\t1\nRound\t4096\tfloat16\t3\n\t\t\t\nPower\t1\tfloat16\t1\nPower\t4096\tfloat16\t2\n");
  CHECK_THAT(outcome.err, has_text("cases.jsonl:2: --vary 'N=1,4096': the case has no variable N"));
  CHECK(outcome.code == 2);
}

TEST_CASE("a sweep that is amiss gets one line that names the cause") {
  const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
      {"Round x=8", "add --vary"},
      {"Round x=N --vary N", "expected NAME=VALUES"},
      {"Round x=N --vary N=9..1", "'9..1' runs backwards"},
      {"Round x=N --vary N=1..", "'1..' is not a range"},
      {"Round x=N --vary N=1...5", "'1...5' is not a range"},
      {"Round x=N --vary N=1..9:0", "the step of '1..9:0'"},
      {"Round x=N --vary N=1..9:x1", "the factor above 1"},
      {"Round x=N --vary N=0..9:x2", "the start must be above 0"},
      {"Round x=N --vary N=1,,2", "a value is missing"},
      {"Round x=N --vary N=1.5", "'1.5' is not an integer"},
      {"Round x=N --vary N=1 --vary N=2", "N is an axis already"},
      {"Round x=N,C --vary N=1", "'C' is not an integer, and no --vary names it"},
      {"Round x=N --vary N=1 --vary M=2", "the case has no variable M"},
      {"Round x=8 --vary decimal=1", "the nearest is 'decimals'"},
      {"Round x=8 --vary x=1,2", "x is a tensor"},
      {"Round x=8:T decimals=T --vary T=fp16", "two kinds"},
      {"Round x=8:T --vary T=fp16,fp17", "unknown type 'fp17'"},
      {"Round x=8 --vary platform=950,951", "unknown platform '951'"},
      {"Round x=8 --vary core_count=1..65537", "above the limit of 65536"},
      {"Round x=8 --vary block_size=16..64", "17 is not a power of two"},
      {"Power x=8 --vary power=0..1:1e-9", "limited to 100000"},
      {"BatchNormGrad x=N,1,1,1 --vary N=1", "say where the channels are"},
      {"Round x=N,C --vary N=1..100000 --vary C=1..10001", "above the limit of 1000000000; --max-points"},
      {"Round x=N --vary N=1..3 --max-points 2", "above the limit of 2"},
      {"Round x=N --vary N=-9223372036854775808..9223372036854775807", "at least 9223372036854775807 points"},
      {"Round x=N --vary N=1 --where stratgy=x", "the nearest is 'strategy'"},
      {"Round x=N --vary N=1 --where strategy=elementwse", "the nearest is 'elementwise'"},
      {"Round x=N --vary N=1 --where warning=overflow", "unknown warning code"},
      {"Round x=8:T --vary T=fp16 --where T=fp61", "unknown type 'fp61'"},
      {"Round x=N --vary N=0x1", "'0x1' is not an integer"},
      {"Round x=N --vary N=1 --run --cases --pin run", "would not be the same"},
      {"Round x=N --vary N=1 --where block_dim=abc", "'abc' is not a number"},
      {"Round x=N --vary N=1 --html examples/round.json", "which would be replaced"},
      {"Round x=N --vary N=1 --where run.passed=false", "needs --run"},
      {"Round x=N --vary N=1 --get point.M", "unknown result key 'M'"},
      {"Round x=N --vary N=1 --pin tiling_data", "--pin needs --cases"},
      {"Round x=N --vary N=1 --html missing/page.html", "missing/page.html: cannot write"},
  }));
  const Outcome outcome = Sandbox().run("tilecalc sweep " + arguments);
  CAPTURE(arguments);
  CHECK(outcome.code == 2);
  CHECK(outcome.out.empty());
  CHECK_THAT(outcome.err, has_text(cause));
  CHECK(std::ranges::count(outcome.err, '\n') == 1);
}

TEST_CASE("an axis with gaps is bisected to the intervals that every integer gives") {
  const auto intervals = [](std::string_view values) {
    return swept(fmt::format("BatchNormGrad x=1,1,1,W:NCHW --vary W={} | sed -n '4,/^$/p' | cut -c1-48", values));
  };
  CHECK_THAT(intervals("1..131072"), has_text("15809..102399   rar_recompute, key 32000000"));
  CHECK(intervals("1..131072:x2") == intervals("1..131072"));
  CHECK_THAT(intervals("131072,1"), has_text("102399..15809   rar_recompute"));
  CHECK(intervals("1,131072") == intervals("1..131072"));
}

TEST_CASE("a sweep finds an overflow, and gives a line that shows it again") {
  const auto [arguments, finding, smallest] = GENERATE(table<std::string, std::string, std::string>({
      {"BatchNormGrad x=1,1,1,W:NCHW --vary W=1..20000", "ub_overflow in rar_full_load", "W=5265"},
      {"Matmul a=80,M b=80,288 transpose_a=1 --vary M=1280..1290", "l1_overflow in single_core", "M=1280"},
      {"Round x=N:int32 decimals=1 -p platforms/my_chip.json --vary N=8..9 --vary ub_size=64K",
       "ub_overflow in big_small_core", "N=8"},
  }));
  const Sandbox box;
  const std::string report =
      box.output_of(fmt::format("tilecalc sweep {} | grep -A2 '^  {}' | tee found", arguments, finding));
  const Names lines = split(report, "\n");
  CHECK_THAT(std::string(lines.at(0)), has_text("smallest at " + smallest));
  CHECK_THAT(box.output_of("tail -1 found | bash"), has_text(std::string(trim(lines.at(1)))));
}

TEST_CASE("an axis may shorten a list, and fills in nothing else of a case in JSON") {
  const Sandbox box;
  box.output_of(R"(tilecalc sweep DeformableConv2d x=1x4x4x4 weight=4x1x1x4 --vary groups=1 --cases >whole.json
                   sed 's/,"offset":{[^}]*}//' whole.json >lacking.json)");
  CHECK(box.output_of("tilecalc sweep whole.json lacking.json --vary stride=1 --get status,reason") ==
        "ok\t\nrejected\tthe required input offset is missing\n");
}

TEST_CASE("the cases of a sweep can be read again with as many cores as core_count gives") {
  CHECK(Sandbox().run("tilecalc sweep Matmul a=8x8 b=8x8 --vary core_count=1,65536 --cases | tilecalc check -").code ==
        0);
}

TEST_CASE("a case that shorthand cannot express is reproduced from JSON") {
  const Sandbox box;
  box.write("case.json", R"({"op": "BatchNormGrad", "inputs": {"x": {"shape": ["N"], "dtype": "float32"}}})");
  CHECK_THAT(box.run("tilecalc sweep case.json --vary N=1..2 | tail -1 | bash").out,
             has_text("y_backprop, scale, reserve_space_1, reserve_space_2 are missing"));
}

TEST_CASE("a cover holds both sides of every boundary and the smallest case of each key, and no other") {
  constexpr int64_t kRows = 90;
  constexpr int64_t kChannels = 24;
  const std::string sweep =
      fmt::format("BatchNormGrad x=N,C,28,28:NCHW --vary N=0..{} --vary C=0..{}", kRows, kChannels);
  std::map<std::pair<int64_t, int64_t>, std::string> keys;
  const std::string rows = swept(sweep + " --get N,C,tiling_key");
  for (const std::string_view row : split(trim(rows), "\n")) {
    const Names cells = split(row, "\t");
    keys[{parse_integer(cells[0]).value_or(-1), parse_integer(cells[1]).value_or(-1)}] = cells.back();
  }
  std::multiset<std::string> wanted;
  for (const auto& [point, key] : keys) {
    const auto [n, c] = point;
    const auto differs = [&, &own = key](std::pair<int64_t, int64_t> other) {
      return keys.contains(other) && keys.at(other) != own;
    };
    if (differs({n - 1, c}) || differs({n + 1, c}) || differs({n, c - 1}) || differs({n, c + 1})) {
      wanted.insert(fmt::format("BatchNormGrad N={} C={}", n, c));
    }
  }
  const std::string names = swept(sweep + " --cover | cut -d'\"' -f4");
  const Names covered = split(trim(names), "\n");
  CHECK((std::multiset<std::string>(covered.begin(), covered.end()) == wanted));

  CHECK(swept("Round x=N --vary N=50..60 --cover | cut -d'\"' -f4") == "Round N=50\n");
  CHECK(
      swept(
          "BatchNormGrad x=1,1,1,W:NCHW --vary W=9,200000 --cover | cut -d'\"' -f4 | cut -d= -f2 | sort -n | xargs") ==
      "9 15808 15809 102399 102400\n");
}

TEST_CASE("the flag --where keeps the points that match, in any spelling") {
  const auto [conditions, points] = GENERATE(table<std::string, std::string>({
      {"--where status=rejected --where T=fp16 --where platform=950", "0"},
      {"--where warning=tail_overrun --where point.T=FP32", "9"},
      {"--where tiling_key=5,7 --where outputs.y.shape=9 --where T=float16", "9"},
      {"--where tiling_data.dim0=16 --where explain.key.dType=2", "16 16"},
      {"--where N=1..1e1 --where T=half --where platform=950", "9"},
      {"--run --where run.passed=true --where strategy=big_small_core --where N=16", "16 16"},
  }));
  CAPTURE(conditions);
  CHECK(swept(fmt::format("Round x=N:T --vary N=0,9,16 --vary T=fp16,fp32 --vary platform=910B1,950 --get N {} | xargs",
                          conditions)) == points + "\n");
}

TEST_CASE("rejected points are data, and failed runs and strict warnings are findings") {
  const auto [arguments, code, text] = GENERATE(table<std::string, int, std::string>({
      {"Round x=N --vary N=-1..1", 0, "no extent may be negative"},
      {"Round x=N --vary N=16..64:16", 0, "Between the given values"},
      {"Round x=N --vary N=1..9 --strict", 1, "tail_overrun in big_small_core fails --strict at 8 points"},
      {"Round x=N --vary N=1..9 --strict --allow tail_overrun", 0, "tail_overrun (8 of 9)"},
      {"Round x=800 --vary decimals=-1..1 --run", 1, "tilecalc run Round x=800:float32 decimals=-1 -p Ascend910B1"},
      {"Round x=800 --vary decimals=-1..1 --run --csv", 1, "Runs: 2 passed, 1 failed."},
      {"Round x=N --vary N=8,80000000 --run --max-memory 1M", 0, "1 passed, 0 failed, 1 not run"},
  }));
  const Outcome outcome = Sandbox().run("tilecalc sweep " + arguments);
  CAPTURE(arguments);
  CHECK(outcome.code == code);
  CHECK_THAT(outcome.out + outcome.err, has_text(text));
}

TEST_CASE("a name stays text in CSV") {
  const auto [name, cell] = GENERATE(table<std::string, std::string>({
      {"=1+1", "'=1+1"},
      {" @sum", "' @sum"},
      {"-2,\"a\"", R"("'-2,""a""")"},
      {"a\nb", "a\\nb"},
  }));
  CHECK(swept(fmt::format("Round x=8 {} --vary decimals=-1 --csv --get name,decimals", shell_quoted("name=" + name))) ==
        fmt::format("name,point.decimals\n{},-1\n", cell));
}

TEST_CASE("shards together hold the rows of the whole, on any number of threads") {
  const std::string flags = GENERATE("--json", "--cover");
  const Sandbox box;
  box.write("two", "BatchNormGrad x=N,C,28,28:NCHW\nBatchNormGrad x=N,C,1,1:NCHW\n");
  const std::string sweep = "tilecalc sweep - <two --vary N=1..1201 --vary C=0..4 " + flags;
  const std::string whole = box.output_of(sweep + " --threads 1");
  CHECK((box.output_of(sweep + " --threads 5") == whole));
  // A shard's cover adds its own smallest cases.
  const std::string lacking = flags == "--cover" ? "-23" : "-3";
  CHECK(box.output_of(fmt::format("comm {0} <({1} | sort) <(for i in 1 2 3 4; do {1} --shard $i/4; done | sort)",
                                  lacking, sweep))
            .empty());
}

TEST_CASE("ten times the points take no more memory") {
  if (kIsSanitized) return;  // the peak would be that of the sanitizer's allocator
  const std::string peaks = Sandbox().output_of(R"(
    exec 3< <(exec tilecalc sweep Round x=N,C --vary N=1..30000 --vary C=1..30000 --threads 2 --csv --html page.html)
    for rows in 50000 450000; do head -n $rows <&3 >/dev/null; grep VmHWM /proc/$!/status | tr -dc '0-9\n'; done
    kill $!)");
  const Names kilobytes = split(peaks, "\n");
  CHECK(parse_integer(kilobytes.at(1)).value_or(INT32_MAX) - parse_integer(kilobytes.at(0)).value_or(0) < 1024);
}

TEST_CASE("a long sweep shows progress, and on Ctrl-C gives what it has") {
  const Sandbox box;
  const std::string flags = GENERATE("", "--cover --run");
  Terminal terminal(box, "tilecalc sweep Round x=N --vary N=1..1000000000 --html page.html " + flags);
  terminal.await(" of 1000000000 points (");
  terminal.interrupt();
  const std::string shown = terminal.await("Interrupted after ");
  if (flags.empty()) CHECK_THAT(shown, has_text("smallest at N=1"));
  CHECK(terminal.finish() == 130);
  CHECK_THAT(box.read("page.html"), has_text("Interrupted after "));
}

TEST_CASE("the rows of an interrupted sweep are whole, and have no gap") {
  const Outcome outcome = Sandbox().run(R"sh(
    exec 3< <(exec tilecalc sweep Round x=N --vary N=1..1000000000 --get N --threads 4)
    read -r first <&3
    kill -INT $!
    cat <&3 >rest
    seq 2 "$(tail -1 rest)" | cmp - rest && tail -1 rest)sh");
  CHECK(outcome.code == 0);
  CHECK(outcome.err == fmt::format("tilecalc: Interrupted after {} of 1000000000 points.\n", trim(outcome.out)));
}

}  // namespace
}  // namespace tilecalc::test
