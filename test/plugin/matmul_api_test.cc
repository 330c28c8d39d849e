#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

TEST_CASE("the matmul tiling API answers as CANN's does") {
  const PluginBox box("products");
  const Outcome outcome = box.run_with(R"(with check "$SOURCE/test/plugin/operators/products/cases.jsonl")");
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, has_text(" passed, 0 failed"));
}

TEST_CASE("a plugin's product is tiled as the built-in's, and its fields have their names") {
  const PluginBox box("products");
  const std::string sweep = "a=M,700:fp16 b=700,N --vary M=1..9000:x7 --vary N=1..9000:x5 --get block_dim,tiling_data";
  const std::string built_in = box.output_of("tilecalc sweep Matmul multi_core=true " + sweep);
  CHECK_THAT(built_in, has_text("24\t{\"usedCoreNum\":24,"));
  CHECK(box.says(fmt::format("with sweep Linear {}.product", sweep)) == built_in);
  CHECK(box.says("with tile Linear a=8x8:fp16 b=8x8 --get tiling_data.mark,warnings") == "7\t[]\n");
}

TEST_CASE("a setting that the matmul tiling API lacks gets no answer, and is named") {
  const PluginBox box("products");
  const auto tile = [&](std::string_view calls, std::string_view platform = "910B1") {
    return box.says(
        fmt::format("with tile Calls 'calls=Multi; {}; GetTiling' -p {} --get status,warnings", calls, platform));
  };
  const auto check_names = [](const std::string& result, const std::string& setting) {
    CHECK_THAT(result, has_text("rejected\t[{\"code\":\"closed_source\"") && has_text("API with " + setting) &&
                           has_text("add --with FOLDER") && !has_text("not published"));
  };
  CHECK(tile("SetShape 64 64 64") == "ok\t[]\n");
  check_names(tile("SetShape 64 64 64; SetMadType 2"), "SetMadType(MXMODE)");
  check_names(tile("SetScaleAType"), "SetScaleAType");
  check_names(tile("SetShape 64 64 64; SetMatmulConfigParams 1 0 2 0 0"), "the schedule N_BUFFER_33");
  check_names(tile("SetShape 64 64 64; SetMatmulConfigParams 1 1 0 0 0", "310P"), "enableL1CacheUB");
  check_names(tile("SetShape 64 64 64; SetAType 0 0 9 0"), "an operand of the DataType 9");
  check_names(tile("SetShape 64 64 64; SetCType 0 0 28"), "an unknown DataType");
  check_names(tile("SetShape 64 64 64; SetDim 0"), "SetDim(0)");
  check_names(tile("SetShape 64 64 64; SetFixSplit -16 16 -1"), "a negative side");
  check_names(tile("SetDim 2"), "a shape that is not set");

  CHECK_THAT(tile("SetAType 0 0 1 1; SetBType 0 0 1 0; SetShape 16 16 512; SetBufferSpace 32512"),
             has_text("host_error") && has_text("CANN crashes, dividing by zero"));
  CHECK_THAT(box.says("with explain Calls 'calls=Single; SetShape 0 1 1; GetTiling' --get explain.log"),
             has_text("GetTiling: the shape is 0 by 1 by 1, which is empty"));
}

TEST_CASE("including the matmul tiling API adds no struct, and a tree of --with replaces it") {
  const Sandbox box;
  box.write("plain.cpp", source_of("Op", "1", "#include \"tiling/tiling_api.h\""));
  CHECK_THAT(box.output_of("tilecalc build plain.cpp -o op.so; tilecalc ops Op --plugin op.so"),
             !has_text("TCubeTiling"));

  box.write("kit/include/tiling_api.h", R"(namespace matmul_tiling {
struct MatmulApiTilingBase { int GetBaseM() const; };
struct MatmulApiTiling : MatmulApiTilingBase {};
})");
  box.write(
      "kit/impl/base.cpp",
      "#include \"../include/tiling_api.h\"\nint matmul_tiling::MatmulApiTilingBase::GetBaseM() const { return 5; }");
  box.write("op/op.cpp",
            source_of("Op", "matmul_tiling::MatmulApiTiling().GetBaseM() + 10", "#include \"tiling/tiling_api.h\""));
  const std::string tile = "tilecalc tile Op x=1 --get tiling_key --plugin op";
  CHECK(box.output_of(tile) == "9\n");
  CHECK(box.output_of(tile + " --with kit") == "15\n");
}

}  // namespace
}  // namespace tilecalc::test
