#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/browser.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

// The tests with the tag "browser" are hidden. CMake adds them if it is told where Chromium is.
namespace tilecalc::test {
namespace {

TEST_CASE("each striped cell gives its first unsound point, which reproduces under tile", "[.browser]") {
  const Sandbox box;
  const std::string sweep = "tilecalc sweep BatchNormGrad x=N,2,1,W:NCHW --vary N=20,21 --vary W=501..9000:2";
  box.output_of(sweep + " --html page.html");
  // Ten values of W share a cell. Page Down goes from one unsound cell to the next, and stays on the last.
  const std::string wanted = box.output_of(
      sweep + R"( --where warning=ub_overflow --get N,W | awk '!seen[$1, int(($2 - 501) / 20)]++ { print $1, $2 }')");
  REQUIRE(split(wanted, "\n").size() > 10);
  box.write("commands", in_browser(box, R"([...new Set([commands(0)[0],
      ...Array.from({length: 200}, () => press(0, "PageDown")[0])])].join(" --get outputs.x_backprop.shape,warnings.0.code; "))",
                                   {.width = 1200}) +
                            " --get outputs.x_backprop.shape,warnings.0.code");
  CHECK(box.output_of(R"(bash commands | sed -E 's/^\[([0-9]+),2,1,([0-9]+)\]\tub_overflow$/\1 \2/')") == wanted);
}

TEST_CASE("a page gives the point at which the block dim steps, and every column can be reached", "[.browser]") {
  const Sandbox box;
  const std::string sweep = "tilecalc sweep Round x=N:fp32 --vary N=1..100000";
  const std::string step(
      trim(box.output_of(sweep + " --html page.html --get block_dim,N | awk '$1 == 48 && !n++ { print $2 }'")));
  const int width = GENERATE(400, 1200);
  // The pointer crosses the chart a pixel at a time. The ranges that it meets must join up.
  const std::string answer = in_browser(box, R"(((width) => {
      let next = 1, step = "";
      for (let x = 0; x < width; ++x) {
        const tip = hover(1, x / width, 0.4), [, first, last] = tip.match(/^N = (\d+)\.\.(\d+)/) ?? [];
        if (+first === next) next = +last + 1;
        if (!tip.includes("reaches 48")) continue;
        press(1, "End");
        point("click", 1, x / width, 0.4);
        step = `${tip.match(/reaches 48 at (N=\d+)/)[1]} ${commands(1)[0]}`;
      }
      return [next, step];
    })(all("canvas")[1].clientWidth))",
                                        {.width = width});
  CHECK(answer == fmt::format("100001,N={0} tilecalc tile Round x={0}:float32 -p Ascend910B1", step));
}

/// Checks that the command of each cell gives the result of the sweep's own row. Each cell must hold one point.
void check_commands(const Sandbox& box, const std::string& sweep) {
  const std::string rows =
      box.run(sweep + R"( --html page.html --json | jq -c 'del(.point, .name, .assumed)' | sort)").out;
  REQUIRE(split(trim(rows), "\n").size() > 3);
  box.write("commands", in_browser(box, R"([...new Set(Array.from({length: 20}, (_, row) => Array.from({length: 6},
      (_, column) => (column > 0 ? press(0, "ArrowRight") : row > 0 ? press(0, "ArrowDown", "Home")
                                                            : press(0, ...Array(20).fill("ArrowUp"), "Home"))[0])).flat())]
      .map((command) => `${command} --json;`).join(" "))"));
  CAPTURE(sweep, box.read("commands"));
  CHECK(box.run("bash commands | jq -c 'del(.assumed)' | sort").out == rows);
}

TEST_CASE("a page's commands give the sweep's results, for each kind of axis and case", "[.browser]") {
  const Sandbox box;
  box.write("conv.json", R"({"name": "it's", "op": "Conv2d", "platform": {"base": "910B3", "l1_size": "256K"},
      "inputs": {"x": {"shape": [1, 2, "H", 9], "dtype": "T"}, "weight": {"shape": [4, 2, 3, 3], "dtype": "T"}}})");
  for (const char* arguments : {
           "Round x=N,3:T --vary N=7,9007199254740993 --vary T=fp16,int32 --vary platform=950,platforms/my_chip.json "
           "--vary ub_size=64K,96K --set ub_size=1K --set core_count=5",
           "Power x=4096:fp16 --vary power=0.5..2:0.5 --vary scale=-1,inf",
           "BatchNormGrad x=8,4,4,2:F --vary F=NCHW,NHWC --vary output_mask=1x0x0,1x1x1 --vary is_training=0,1",
           "Conv2d x=1,G,9,9:strides=400,90,10,1 weight=4,1,3,3 groups=G stride=1,G --vary G=1,2,4 --vary "
           "padding=0,1x2",
           "conv.json --vary H=5..7 --vary T=fp16,fp32 --vary stride=2,1x3 --vary core_count=3",
       }) {
    check_commands(box, fmt::format("tilecalc sweep {}", arguments));
  }
  const PluginBox ports("ports.cpp");
  check_commands(ports, "tilecalc sweep Lists xs=N xs=2:data=5,N scale=1 --vary N=1..4 --plugin own.so");
  check_commands(ports, "tilecalc sweep Open x=N y=2xN k=1 list=[3] --vary N=1..2 --vary k=2,3 --plugin own.so");
}

TEST_CASE("the command for a failed run runs it again", "[.browser]") {
  const Sandbox box;
  box.run("tilecalc sweep Round x=800 --vary decimals=-1..1 --run --seed 7 --html page.html");
  CHECK(in_browser(box, "commands(0)[0]") == "tilecalc run Round x=800 decimals=-1 -p Ascend910B1 --seed 7");
}

// The colours of a few pixels of the first chart, the commonest first. A stripe or a dot is one more colour.
constexpr std::string_view kColoursAt = R"(const coloursAt = (across) => {
    const canvas = all("canvas")[0], counts = new Map();
    for (let y = 30; y < 54; ++y) {
      for (let x = 0; x < 12; ++x) {
        const colour = pixel(0, across + x / canvas.width, y / canvas.height);
        counts.set(colour, (counts.get(colour) ?? 0) + 1);
      }
    }
    return [...counts.keys()].sort((one, other) => counts.get(other) - counts.get(one));
  };
  const isRed = (colour) => colour.startsWith("179,20,12");)";

TEST_CASE("crashes, rejections, overflows and harmless overruns each look different", "[.browser]") {
  const PluginBox box("failures.cpp");
  box.run_with("with sweep Fail x=1 --vary how=abort,fail --html page.html");
  CHECK(in_browser(box, fmt::format("(() => {{ {} return coloursAt(0.3)[0] === coloursAt(0.8)[0]; }})()",
                                    kColoursAt)) == "false");

  // In turn: a tail that overruns, a sound point, and an overflow.
  box.output_of("tilecalc sweep Round x=8:T decimals=1 --vary T=fp16,fp32,int32 --html page.html");
  CHECK(in_browser(box, fmt::format(R"((() => {{ {} return [0.2, 0.5, 0.8].map(coloursAt).map((colours) =>
      colours.some(isRed) ? "stripes" : colours.length > 1 ? "dots" : "plain"); }})())",
                                    kColoursAt)) == "dots,plain,stripes");
}

TEST_CASE("a striped cell has the colour of the strategy that is unsound", "[.browser]") {
  const Sandbox box;
  // The first unsound cell also holds the last points of rar_full_load, which is rarer, and sound there.
  box.output_of("tilecalc sweep BatchNormGrad x=21,4,1,W:NCHW --vary W=601..100000:8 --html page.html");
  CHECK(in_browser(box, R"(((cell, canvas, pen) => {
      const shown = Array.from({length: 24}, (_, y) => pixel(0, (cell.offsetLeft + 1) / canvas.clientWidth, (30 + y) / canvas.height));
      return [all(".inspector p")[0].textContent.includes("rar_full_load"), ...all(".legend li").filter((item) => {
        pen.fillStyle = getComputedStyle(item.firstChild).backgroundColor;
        pen.fillRect(0, 0, 1, 1);
        return item.textContent.startsWith("rar_") && shown.includes(pen.getImageData(0, 0, 1, 1).data.join());
      }).map((item) => item.textContent.split(" (")[0])];
    })(all(".cursor")[0], all("canvas")[0], new OffscreenCanvas(1, 1).getContext("2d", {willReadFrequently: true})))",
                   {.width = 400}) == "true,rar_recompute, key 31000000");
}

}  // namespace
}  // namespace tilecalc::test
