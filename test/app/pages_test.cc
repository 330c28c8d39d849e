#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/base/text.h"
#include "test/support/browser.h"
#include "test/support/catch.h"

// The tests with the tag "browser" are hidden. CMake adds them if it is told where Chromium is.
namespace tilecalc::test {
namespace {

constexpr std::string_view kHostileName = "</script><b id=injected>\"'&amp;<!--";

TEST_CASE("a page shows a name as text, loads nothing, and reads in light and dark", "[.browser]") {
  const std::string command = GENERATE("explain Round x=100000", "sweep Round x=N --vary N=0..99");
  const bool dark = GENERATE(false, true);
  const Sandbox box;
  box.output_of(
      fmt::format("tilecalc {} {} --html page.html", command, shell_quoted(fmt::format("name={}", kHostileName))));
  const std::string facts = R"([all("#injected, [src], [href]").length, performance.getEntriesByType("resource").length,
      Math.round(lightness(getComputedStyle(document.body).backgroundColor)), Math.round(lightness(getComputedStyle(document.body).color)),
      all("h1")[0].textContent])";
  CHECK(in_browser(box, facts, {.dark = dark})
            .starts_with(fmt::format("0,0,{},{}: Round", dark ? "0,1" : "1,0", kHostileName)));
}

TEST_CASE("the page of an explanation draws the cores and the memories to scale", "[.browser]") {
  const Sandbox box;
  box.output_of("tilecalc explain Power x=1000000:fp16 power=2 --html page.html");
  CHECK(in_browser(box,
                   R"(((cores) => [cores.length, Math.round(10 * cores[69].getBBox().width / cores[0].getBBox().width),
      cores[69].textContent])(all("svg")[0].querySelectorAll("rect")))") ==
        "70,8,core 69: elements 989184..999999, 2 tiles");

  box.output_of("tilecalc explain Matmul a=512x768:fp16 b=768x3072 --html page.html");
  CHECK(in_browser(box,
                   R"(all(".capacity").map((bar) => Math.round(all(".capacity")[0].offsetWidth / bar.offsetWidth)))") ==
        "1,8,8,4");
}

TEST_CASE("the page of a sweep colours a map by strategy, and gives values on hover", "[.browser]") {
  const Sandbox box;
  box.output_of("tilecalc sweep BatchNormGrad x=N,C,56,56:fp16:NCHW --vary N=1,8,100 --vary C=8,64 --html page.html");
  CHECK(
      in_browser(
          box,
          R"([hover(0, 0.9, 0.2), pixel(0, 0.5, 0.2) === pixel(0, 0.9, 0.55), pixel(0, 0.9, 0.2) === pixel(0, 0.9, 0.55)])") ==
      "N = 100; C = 8; rar_split_core_r1, key 1000; block dim 50; UB 89%,true,false");

  box.output_of("tilecalc sweep BatchNormGrad x=1,1,1,W:NCHW --vary W=5264..5266 --html page.html");
  CHECK(in_browser(box, "hover(2, 0.5, 0.5)") ==
        "W = 5265; rar_full_load, key 10000000; block dim 1; UB 100.1%; ub_overflow: 1 of 1");
}

TEST_CASE("the page of an explanation names each group of cores that its text does") {
  const std::string shorthand =
      GENERATE("Conv2d x=3x16x57x57:fp16 weight=700x16x3x3", "BatchNormGrad x=1153,5,1,300:NCHW");
  const Sandbox box;
  const std::string shares = box.output_of(fmt::format(
      R"(tilecalc explain {} --html page.html | sed -nE 's/^ +([0-9][^#]*[0-9)]|[0-9]) +[#.]{{20}}  /\1: /p')",
      shorthand));
  CAPTURE(shares);
  CHECK((split(trim(shares), "\n").size() > 3 || shares.find("idle") != std::string::npos));
  const std::string page = box.read("page.html");
  for (const std::string_view share : split(trim(shares), "\n")) CHECK(page.find(share) != std::string::npos);
}

TEST_CASE("a page says which cases could not be read") {
  const std::string command = GENERATE("explain", "sweep --vary decimals=0..1");
  const Sandbox box;
  box.write("cases.txt", "Round x=8\nRound 'x=<b>'\n");
  CHECK(box.run(fmt::format("tilecalc {} - absent.json --html page.html <cases.txt", command)).code == 2);
  const std::string errors = box.output_of("grep -o '<aside>.*</aside>' page.html");
  CHECK_THAT(errors, has_text("2 errors") && has_text(":2: 'x=&#60;b&#62;'") && has_text("absent.json"));
}

TEST_CASE("the text of a picture keeps its size on a narrow page", "[.browser]") {
  const Sandbox box;
  const std::string overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth";
  box.output_of("tilecalc explain Matmul a=512x768:fp16 b=768x3072 --html page.html");
  CHECK(in_browser(box,
                   fmt::format(R"js([Math.min(...all("svg text:not(.core)").map((text) => text.getBoundingClientRect())
      .map(({{width, height}}) => Math.min(width, height))) > 10, {}])js",
                               overflow),
                   {.width = 400}) == "true,0");

  box.output_of("tilecalc sweep BatchNormGrad x=1,1,1,W:NCHW --vary W=16..200000:16 --html page.html");
  CHECK(in_browser(box,
                   fmt::format(R"([...all("canvas").map((canvas) =>
      canvas.getContext("2d").getTransform().a * canvas.clientWidth / canvas.width), {}])",
                               overflow),
                   {.width = 400}) == "1,1,1,0");
}

TEST_CASE("a page stays under 5 MB") {
  const std::string command = GENERATE(
      "sweep Round x=N,C:int32 --vary N=1..500 --vary C=1..100 --vary decimals=-10..9 --vary ub_size=1K -p 950",
      "sweep Round x=N,C --vary N=1..1000 --vary C=1..1000 --set core_count=60000 --set ub_size=1K",
      "sweep BatchNormGrad x=N,C,1,W:NCHW --vary N=1..200:2 --vary C=1,70,9,300,40 --vary W=1..9000:9",
      "explain Conv2d x=1x1x4096x16384:fp16 weight=1024x1x1x1 --set core_count=32768",
      "explain Round x=1000000000000000 --set core_count=65536");
  CHECK(parse_integer(trim(Sandbox().output_of(
                          fmt::format("tilecalc {} --html page.html >/dev/null; wc -c <page.html", command))))
            .value_or(INT64_MAX) < 5'000'000);
}

TEST_CASE("a page can go to a pipe, and a command that fails leaves an old page") {
  const Sandbox box;
  CHECK(box.output_of("tilecalc explain Round x=8 --html >(tail -c 8) --get op | sort") == "</html>\nRound\n");
  CHECK(box.output_of("echo old >log; tilecalc explain Round x=8 --html /dev/stdout >>log; head -1 log") == "old\n");
  box.write("page.html", "old");
  CHECK(box.run("tilecalc explain Rund x=8 --html page.html").code == 2);
  CHECK(box.read("page.html") == "old");
}

}  // namespace
}  // namespace tilecalc::test
