#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

TEST_CASE("a --where that matches no point says so, with the nearest value") {
  const auto [conditions, message] = GENERATE(table<std::string, std::string>({
      {"outputs.y.dtype=flaot16", "'outputs.y.dtype=flaot16' matches no point; the nearest value seen is 'float16'."},
      {"outputs.y.dtype=fp32,flaot16",
       "'outputs.y.dtype=flaot16' matches no point; the nearest value seen is 'float16'."},
      {"platform=Ascend910B9", "the nearest value seen is 'Ascend910B1'."},
      {"block_dim=47", "the nearest value seen is 48."},
      {"route.path=direct", "matches no point; none has this key."},
      {"warning=ub_overflow", "only tail_overrun was seen."},
      {"N=2900", "'N=2900' matches no point; the nearest value on the axis is 3001."},
      {"T=fp32,bf16", "'T=bfloat16' matches no point; the nearest value on the axis is 'float16'."},
      {"N=1 --where block_dim=48",
       "'block_dim=48' matches no point that the other conditions keep; the nearest value seen is 1."},
  }));
  const std::string sweep =
      "tilecalc sweep Round x=N:T --vary N=1..20000:1000 --vary T=fp16,fp32 --where " + conditions;
  const Sandbox box;
  CHECK_THAT(box.output_of(sweep), has_text(message));
  CHECK_THAT(box.run(sweep + " --csv").err, has_text(message));
}

TEST_CASE("a --where that matches says nothing") {
  const std::string condition = GENERATE("outputs.y.shape=4,8", "block_dim=1,2", "outputs.y.dtype=fp32", "N=4..900");
  const Outcome outcome = Sandbox().run("tilecalc sweep Round x=N,8 --vary N=1..4 --get N --where " + condition);
  CHECK_THAT(outcome.out, has_text("4\n"));
  CHECK(outcome.err.empty());
}

TEST_CASE("a strategy that a plugin lacks is an error") {
  const Sandbox box;
  box.output_of("tilecalc build examples/plugins/row_norm/op_host -o own.so");
  const std::string sweep = "tilecalc sweep RowNorm x=8,C --plugin own.so --get C --vary ";
  for (const char* names : {"RowNormTiling", "RowNormTilingData,RowNormTiling"}) {
    const Outcome outcome = box.run(fmt::format("{} C=1..3 --where strategy={}", sweep, names));
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text("unknown strategy 'RowNormTiling'; the nearest is 'RowNormTilingData'"));
  }
  CHECK(box.output_of(sweep + "C=1..2 --where strategy=rownormtilingdata") == "1\n2\n");
  // The plugin has this one, though it rejects every point here.
  CHECK(box.run(sweep + "C=90000..90001 --where strategy=RowNormTilingData").code == 0);
}

TEST_CASE("a --where can take a long range of a long axis of floats") {
  const Sandbox box;
  const std::string sweep = "tilecalc sweep Power x=8 --vary power=0..9:0.0001 --get power --where ";
  CHECK(box.output_of(sweep + "power=1..9:0.0002 | sed -n '1,2p;$p;$=' | xargs") == "1.0 1.0002 9.0 40001\n");
  CHECK_THAT(box.run(sweep + "power=2.00004").err, has_text("the nearest value on the axis is 2.0."));
}

TEST_CASE("a map tells more than 65536 keys apart") {
  const PluginBox box("failures.cpp");
  // The key counts the calls, and the last point crashes.
  const std::string text =
      box.says("with sweep Fail x=N,C how=abort at=70000 --vary C=1..2 --vary N=1..35000 | grep '^  2 '");
  CHECK(text.ends_with("?!\n"));
}

}  // namespace
}  // namespace tilecalc::test
