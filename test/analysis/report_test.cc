#include "lib/base/format.h"
#include "test/support/browser.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

struct Launch {
  std::string_view name;
  std::string_view op;
  double microseconds;
  int block_dim;
  std::string_view shape;
};

void write_profile(const Sandbox& box, std::initializer_list<Launch> launches) {
  std::string text =
      "Op Name,OP Type,Task Duration(us),Block Dim,Input Shapes,Input Data Types,Input Formats,Output Shapes,"
      "Output Data Types,Output Formats\n";
  for (const auto& [name, op, microseconds, block_dim, shape] : launches) {
    text +=
        fmt::format("{0},{1},{2},{3},\"{4}\",FLOAT,ND,\"{4}\",FLOAT,ND\n", name, op, microseconds, block_dim, shape);
  }
  box.write("profile.csv", text);
}

TEST_CASE("a report has a row for each distinct case, by falling time") {
  const Sandbox box;
  write_profile(box, {{"a", "Round", 10, 1, "8,8"},
                      {"b", "Unknown", 20, 4, "9"},
                      {"c", "Round", 45, 40, "100,1000"},
                      {"d", "Round", 15, 1, "8,8"},
                      {"e", "Round", 10, 48, "200,1000"}});
  const std::string report = "tilecalc report profile.csv -p 910B1";
  const std::string get =
      " --get status,profile.launches,report.time_share,block_dim,profile.block_dim,report.idle_cores";
  const std::string rows =
      "ok\t1\t0.45\t48\t40\t0\nok\t2\t0.25\t1\t1\t47\nskipped\t1\t0.2\t\t4\t\nok\t1\t0.1\t48\t48\t0\n";
  CHECK(box.output_of(report + get) == rows);
  CHECK(box.output_of(fmt::format("for i in 1 2; do {}{} --shard $i/2; done | sort -rk3,3", report, get)) == rows);
  CHECK_THAT(box.output_of(report), has_text("3 of 4 rows tiled, with 80.0% of the recorded 100.0 us.") &&
                                        has_text("equals the recorded one in 2 of 3 rows") && has_text("40 !"));
  CHECK(box.output_of("tilecalc import profile.csv -p 910B1 | tilecalc report - --get profile.total_us") ==
        "45.0\n25.0\n10.0\n");
}

TEST_CASE("a report tiles a product for all the cores, and compares no block dim of a related kernel") {
  CHECK(Sandbox().output_of("tilecalc report examples/import/op_summary.csv --json | jq -r 'select(.op == \"Matmul\") |"
                            "[.strategy, .report.kernel, .report.has_own_tiling] | @tsv'") ==
        "multi_core\tMatMulV3\tfalse\n");
}

TEST_CASE("an operator that fails to build, or crashes, costs its own rows only") {
  const Sandbox box;
  box.output_of("mkdir -p all/broken/op_host; cp -r examples/plugins/{centre,row_norm}/ all");
  box.write("all/broken/op_host/broken.cpp", source_of("Broken", "undeclared"));
  write_profile(box, {{"a", "Broken", 5, 1, "8"},
                      {"b", "Broken", 4, 1, "9"},
                      {"c", "RowNorm", 3, 1, "8,12161"},
                      {"d", "Centre", 2, 5, "5,1024"}});
  const Outcome outcome = box.run("tilecalc report profile.csv --plugin all -p 910B1 --json > rows");
  CHECK(outcome.code == 0);
  CHECK(box.output_of("jq -r '[.status, .block_dim, .report.idle_cores, .report.fullest_memory] | @tsv' rows") ==
        "skipped\t\t\t\nskipped\t\t\t\nskipped\t\t\t\nok\t5\t43\tub\n");
  CHECK_THAT(box.output_of("jq -r .reason rows"), has_text("broken.cpp does not compile") && has_text("SIGFPE"));
}

TEST_CASE("a source that compiles for too long fails its operator") {
  const Sandbox box;
  box.output_of("mkdir slow");
  box.write("slow/slow.cpp", source_of("Slow", "Sum<500>", R"(
    constexpr long Spin(long sum) { for (long step = 0; step < 200000; ++step) sum += step % 7; return sum; }
    template <int kDepth> constexpr long Sum = Spin(kDepth) + Sum<kDepth - 1>;
    template <> constexpr long Sum<0> = 0;)"));
  const Outcome outcome = box.run("tilecalc tile Slow x=1 --plugin slow --compile-timeout 1");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("--compile-timeout"));
}

TEST_CASE("two repositories may share an operator, of which the first is taken") {
  const Sandbox box;
  box.output_of("mkdir -p {one,two}/{own,other}/op_host");
  box.write("one/own/op_host/own.cpp", source_of("Own", "1"));
  box.write("two/own/op_host/own.cpp", source_of("Own", "2"));
  box.write("two/other/op_host/other.cpp", source_of("Other", "3"));
  const Outcome outcome = box.run("tilecalc tile Own x=1 --plugin one --plugin two --get tiling_key");
  CHECK(outcome.out == "1\n");
  CHECK_THAT(outcome.err, has_text("the first is taken"));
}

TEST_CASE("the text of a profile stays text in a report's CSV and Markdown") {
  const Sandbox box;
  write_profile(box, {{"=1+1", "<b>|[x](y)", 1, 1, "8"}});
  CHECK_THAT(box.output_of("tilecalc report profile.csv --csv"), has_text("\n'=1+1,"));
  CHECK_THAT(box.output_of("tilecalc report profile.csv --markdown"),
             has_text("<code>&#60;b&#62;&#124;&#91;x") && !has_text("<b>"));
}

TEST_CASE("a report of unreadable input says so") {
  const Sandbox box;
  box.write("empty.csv", "");
  for (const std::string name : {"empty.csv", "absent.csv"}) {
    const Outcome outcome = box.run("tilecalc report examples/round.json " + name);
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text(name));
    CHECK_THAT(outcome.out, has_text("1 of 1 row tiled"));
  }
}

TEST_CASE("the page of a report sorts, filters and shows the time by operator", "[.browser]") {
  const Sandbox box;
  write_profile(box, {{"a", "Round", 30, 1, "8"},
                      {"</script><b id=injected>", "<img src=x>", 20, 4, "9"},
                      {"c", "Round", 9, 40, "100,1000"},
                      {"d", "Round", 1, 20, "20,512"}});
  box.output_of("tilecalc report profile.csv -p 910B1 --html page.html");
  const auto rows_after = [&](std::string_view action) {
    return in_browser(
        box, fmt::format(R"js(({}, all(".cases tbody tr:not([hidden])").map((row) => row.title[0])))js", action));
  };
  const auto choose = [](std::string_view selector, std::string_view value, std::string_view event) {
    return fmt::format(R"js(all("{0}")[0].value = "{1}", all("{0}")[0].dispatchEvent(new Event("{2}")))js", selector,
                       value, event);
  };
  CHECK(rows_after("0") == "a,<,c,d");
  CHECK(rows_after(R"(all("th")[0].click())") == "d,c,<,a");
  CHECK(rows_after(R"(all("th")[8].click())") == "c,d,<,a");
  CHECK(rows_after(choose("input", "100x1000", "input")) == "c");
  CHECK(rows_after(choose("select", "skipped", "change")) == "<");
  CHECK(rows_after(R"(all(".kernels button")[0].click())") == "a,c,d");
  CHECK(in_browser(box,
                   R"js([all("#injected, [src]").length, all(".kernels td:nth-child(3)").map((td) => td.textContent),
      document.documentElement.scrollWidth - document.documentElement.clientWidth])js",
                   {.width = 400}) == "0,66.7%,33.3%,0");
}

}  // namespace
}  // namespace tilecalc::test
