#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

/// Checks that the text of a sweep and its page both have these words.
void check_says(const std::string& arguments, const std::string& words) {
  const Sandbox box;
  CAPTURE(arguments);
  CHECK_THAT(box.output_of(fmt::format("tilecalc sweep {} --html page.html", arguments)), has_text(words));
  CHECK(box.read("page.html").find(words) != std::string::npos);
}

TEST_CASE("a cover of an axis without order is the covers of its values together") {
  const auto [arguments, axis, values] = GENERATE(table<std::string, std::string, std::string>({
      {"Round x=N:fp16 --vary N=1..300", "platform", "910B1,950,910B3"},
      {"Round x=N:T -p 950 --vary N=0..300", "T", "fp16,fp32,int8"},
      {"BatchNormGrad x=1,2,1,W:NCHW --vary W=15700..15900", "is_training", "true,false"},
      {"BatchNormGrad x=4,8,1,W:F --vary W=1..300", "F", "NCHW,NHWC"},
      {"Conv2d x=1,4,H,H weight=4,4,3,3 --vary H=1..99", "stride", "1x1,0x1"},
      {"Power x=N --vary N=1..300", "power", "2,3,0.5"},
  }));
  const Sandbox box;
  const auto cover = [&, &arguments = arguments, &axis = axis](std::string_view some) {
    return fmt::format("tilecalc sweep {} --vary {}={} --cover", arguments, axis, some);
  };
  const std::string whole = box.output_of(cover(values) + " | sort");
  CAPTURE(arguments);
  CHECK((whole == box.output_of(fmt::format("({}) | sort", join(split(values, ","), "; ", cover)))));
  CHECK(split(trim(whole), "\n").size() >= split(values, ",").size());
}

TEST_CASE("a range of floats has boundaries") {
  CHECK(Sandbox().output_of("tilecalc sweep Power x=64 --vary power=2..2.75:0.25 --cover | cut -d'\"' -f4 | xargs") ==
        "Power power=2.0 Power power=2.25\n");
}

TEST_CASE("a sweep that skips values says which it tried") {
  const auto [values, words] = GENERATE(table<std::string, std::string>({
      {"16..4096:16", "multiples of 16"},
      {"-13..4096:16", "multiples of 16, plus 3"},
      {"8..4096:x2", "powers of 2"},
      {"12..4096:x2", "powers of 2, times 3"},
      {"8,64..66,800", "the 5 values given"},
  }));
  check_says("Round x=N --vary N=" + values, fmt::format("N takes only {}. ", words));
  check_says("Round x=C,N --vary C=1..2 --vary N=" + values, fmt::format("N takes only {}. ", words));
}

TEST_CASE("an interval says which of its values were tried, unless the sweep skips none") {
  const auto [arguments, ending] = GENERATE(table<std::string, std::string>({
      {"N=16..4096:16", "  multiples of 16"},
      {"N=8,16,800", "  3 given values"},
      {"N=1..400 --shard 1/8", "  50 given values"},
      {"N=1..400", "(350 of 400)"},
  }));
  CHECK_THAT(Sandbox().output_of(fmt::format("tilecalc sweep Round x=N --vary {} | sed -n 4p", arguments)),
             has_text(ending + "\n"));
}

TEST_CASE("the heading has the shape, the type, the attributes, --set and --where") {
  check_says("Round x=N,64 decimals=2 --vary N=1..4 --set ub_size=64K --where N=2,3 --where status=ok",
             "Round x=N,64:float32 decimals=2 on Ascend910B1 --set ub_size=64K: 4 points of N=1..4 --where N=2,3 "
             "--where status=ok");
  check_says("Round x=8:T --vary T=fp16 --vary decimals=1 --vary platform=950", "Round x=8:T: 1 point of");
  check_says(R"(<(echo '{"op": "Round", "inputs": {"x": {"shape": [2, "N"], "dtype": "half"}}}') --vary N=1..4)",
             "Round x=2,N:float16 on Ascend910B1: 4 points");
}

TEST_CASE("a sweep says when its plan is a model") {
  check_says("Conv2d x=1,C,8,8 weight=4,C,3,3 --vary C=1..3", "The plan is a model");
  check_says("Round x=64 --vary block_size=32,64,128", "At 2 points the plan is a model");
  CHECK_THAT(Sandbox().output_of("tilecalc sweep Round x=N --vary N=1..3"), !has_text("model"));
}

TEST_CASE("the label of a map's row names all the values that the row merges") {
  const auto [axes, label] = GENERATE(table<std::string, std::string>({
      {"--vary C=1..100 --vary T=fp16,fp32", "float32, 11..20"},
      {"--vary C=1..400:4 --vary T=fp16", "21..37:4"},
      {"--vary C=1 --vary T=fp16,fp32,bf16,int32 --vary platform=910B1,910B2,910B3,910B4,950,310P,910B",
       "float16, Ascend910B1 or Ascend910B2"},
  }));
  CHECK_THAT(Sandbox().output_of("tilecalc sweep Round x=N,C:T --vary N=1..200 " + axes),
             has_text("\n  " + label + "  "));
}

TEST_CASE("a map marks the strategy that is unsound, and no harmless overrun") {
  const Sandbox box;
  // The first cell of N=21 has three strategies, and the commonest overflows at W=769.
  CHECK_THAT(box.output_of("tilecalc sweep BatchNormGrad x=N,4,1,W:NCHW --vary N=21,22 --vary W=1..40000:8"),
             has_text("\n  21         C") && has_text("c  rar_recompute, key 31000000"));
  CHECK_THAT(box.output_of("tilecalc sweep Round x=N,C --vary N=1..3 --vary C=1..2"),
             !has_text("AAA") && has_text("tail_overrun is harmless"));
}

}  // namespace
}  // namespace tilecalc::test
