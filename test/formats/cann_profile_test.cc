#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kIni = R"(# a made-up part
[version]
SoC_version=Trial
Short_SoC_version=Ascend910B

[VectorCoreSpec]
ub_size=1

[SoCInfo]
ai_core_cnt=5
cube_core_cnt=6
vector_core_cnt=12
vector_core_cnt=99
memory_type=
core_type_list=CubeCore,VectorCore
l2_size=1000

[AICoreSpec]
ub_size=65536
l1_size=2000
l0_a_size=3000
l0_b_size=4000
l0_c_size=5000
ubblock_size=32

[AICoreSpec]
bt_size=7
)";

TEST_CASE("an .ini gives the same platform however it was saved") {
  const std::string edit = GENERATE(R"(s/=\(.*\)/="\1"/)", "", R"(1s/^/\xEF\xBB\xBF/; s/$/\r/)", "s/=/ = /; s/^/  /",
                                    R"(s/^[^=]*/\U&/)", "1i My chip", "s/$/ # seen/", "/^ub_size=6/i ub_size: 1", "G",
                                    R"(/^l1_size/{h; s/.*/map=&&&&&&&&&/; s/.*/&&&&&&&&&/; G})");
  CAPTURE(edit);
  const Sandbox box;
  box.write("clean.ini", kIni);
  CHECK(
      box.output_of(fmt::format("sed '{}' clean.ini >part.ini; tilecalc platforms part.ini --json", edit)) ==
      R"({"name":"Trial","soc":"Ascend910B","cube_cores":6,"vector_cores":12,"ub_size":65536,"l1_size":2000,)"
      R"("l0a_size":3000,"l0b_size":4000,"l0c_size":5000,"bt_size":0,"l2_size":1000,"block_size":32,"vector_length":256})"
      "\n");
}

TEST_CASE("an .ini that is unclear names its line and key") {
  const auto [edit, message] = GENERATE(table<std::string, std::string>({
      {"/^l1_size/d", "part.ini:18: AICoreSpec: the key 'l1_size' is missing"},
      {"s/65536/65,536/", "part.ini:19: AICoreSpec.ub_size: expected a size"},
      {"s/Core,Vector/Core, Vector/", "part.ini:15: SoCInfo.core_type_list: CANN counts"},
      {"s/=Ascend910B/=Ascend910B./", "part.ini:4: version.Short_SoC_version: unknown soc"},
      {"s/core_type_list/core_tpye_list/", "part.ini:15: SoCInfo.core_tpye_list: unknown key"},
      {"/SoCInfo/d", "the section 'SoCInfo' is missing"},
  }));
  const Sandbox box;
  box.write("clean.ini", kIni);
  const Outcome outcome =
      box.run(fmt::format("sed '{}' clean.ini >part.ini; tilecalc tile Round x=8 -p part.ini", edit));
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(message));
}

TEST_CASE("hardware_info counts cores, and offers memory, as CANN does") {
  const auto [keys, figures] = GENERATE(table<std::string, std::string>({
      {R"("vector_core_cnt": 48)", "24\t24\t65536\n"},
      {R"("socVersion": "Ascend910B")", "24\t24\t65280\n"},
      {R"("cube_core_cnt": 3, "vector_core_cnt": 48, "core_type_list": "CubeCore,VectorCore")", "3\t48\t65536\n"},
  }));
  const Sandbox box;
  box.write("info.json",
            R"({"_pattern": "x", "hardware_info": {"UB_SIZE": 65536, "FB_SIZE": 1, "CORE_NUM": 24, )" + keys + "}}");
  CHECK(box.output_of(
            "tilecalc tile Round x=8 -p info.json --get platform_figures.cube_cores,platform_figures.vector_cores,"
            "platform_figures.ub_offered") == figures);
}

TEST_CASE(
    "an .ini of a family without built-in parts gives its figures, and an operator that needs the soc rejects it") {
  const auto [family, soc] =
      GENERATE(table<std::string, std::string>({{"Ascend610", "Ascend610"}, {"Future7", "other"}}));
  const Sandbox box;
  box.write("clean.ini", kIni);
  box.output_of(
      fmt::format("sed s/=Ascend910B/={}/ clean.ini >a.ini; tilecalc platforms a.ini --json >a.json", family));
  CHECK(box.output_of("tilecalc platforms a.json --json") == box.read("a.json"));
  CHECK(box.run("tilecalc tile Round x=999999:fp16 -p a.ini --get platform_figures.soc,block_dim").out ==
        soc + "\t12\n");
  for (const std::string_view words : {"Matmul a=16x16 b=16x16", "Conv2d x=1x2x8x8 weight=2x2x3x3"}) {
    const Outcome outcome = box.run(fmt::format("tilecalc explain {} -p a.ini", words));
    CHECK(outcome.code == 1);
    CHECK_THAT(outcome.out, has_text("the soc is " + soc));
  }
}

TEST_CASE("hardware_info's misspelt and missing keys are named") {
  const auto [keys, code, message] = GENERATE(table<std::string, int, std::string>({
      {R"("L1_SIEZ": 1024)", 2, "unknown key 'L1_SIEZ'; the nearest is 'L1_SIZE'"},
      {R"("socVerson": "Ascend950")", 2, "the nearest is 'socVersion'"},
      {R"("L2_SIZE": 1, "UNIFIED_BUFFER": 1024)", 0,
       "lacks UB_SIZE, L1_SIZE, L0A_SIZE, L0B_SIZE, L0C_SIZE, BT_SIZE, and tilecalc does not read 'UNIFIED_BUFFER'"},
  }));
  const Outcome outcome =
      Sandbox().run(R"(tilecalc tile Round x=8 -p '{"hardware_info": {"CORE_NUM": 4, )" + keys + "}}'");
  CHECK(outcome.code == code);
  CHECK_THAT(outcome.out + outcome.err, has_text(message));
}

TEST_CASE("a product's name gives a part of its family, or the products that it may mean") {
  const Sandbox box;
  CHECK(
      box.output_of(
          R"(for name in 'Atlas 800T A2 training server' 800I-A2 'Atlas 900 A3 SuperPoD' 910c 'Atlas 300I Duo 推理卡' \
      'atlas 200i dk a2' 'Atlas 800 训练服务器' 'Atlas 推理系列产品'; do tilecalc tile Round x=8 -p "$name" --get platform; done | xargs)") ==
      "Ascend910B1 Ascend910B1 Ascend910_9391 Ascend910_9391 Ascend310P3 Ascend310B1 Ascend910A Ascend310P1\n");
  CHECK_THAT(box.output_of("tilecalc platforms 'Atlas 300I A2'"), has_text("Ascend910B3, Ascend910B4"));
  CHECK_THAT(box.run("tilecalc platforms 'Atlas 800T'").err,
             has_text("Atlas 800T A2, of the family Ascend910B (Ascend910B1, ") && has_text("Atlas 800T A3"));
  CHECK_THAT(box.run("tilecalc platforms 'Atlas 200 DK'").err, has_text("Ascend310 (no part is built in"));
}

TEST_CASE("a plugin is told of the separate vector cores of Ascend310P") {
  const Sandbox box;
  box.write("cores.cpp", R"(#include "register/op_impl_registry.h"
    #include "tiling/platform/platform_ascendc.h"
    static ge::graphStatus Tile(gert::TilingContext* context) {
      const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
      context->SetTilingKey((100 * platform.GetCoreNumAiv()) + platform.GetCoreNumVector());
      return context->SetBlockDim(1);
    }
    IMPL_OP_OPTILING(Cores).Tiling(Tile);)");
  box.output_of("tilecalc build cores.cpp -o cores.so");
  CHECK(
      box.output_of(
          "printf 'Cores x=8 platform=%s\\n' 310P1 310P3 910B3 | tilecalc tile - --plugin cores.so --get tiling_key") ==
      "1008\n807\n4000\n");
  const Outcome other = box.run(R"(tilecalc explain Cores x=8 --plugin cores.so -p '{"soc": "Ascend310"}')");
  CHECK(other.code == 1);
  CHECK_THAT(other.out, has_text("the soc is Ascend310"));
}

TEST_CASE("chips and types are taken as CANN's tools spell them") {
  const Sandbox box;
  CHECK(box.output_of(R"(for chip in 'Atlas inference series' 'Atlas 200I/500 A2' 'Atlas training series' 'Atlas A3' \
      'Ascend 950DT' ascend910_95 DAV_2201 ASCEND910B arch35; do tilecalc tile Round x=8 -p "$chip" --get platform; done | xargs)") ==
        "Ascend310P1 Ascend310B1 Ascend910A Ascend910_9391 Ascend950PR_9599 Ascend950PR_9599 Ascend910B1 Ascend910B1 "
        "Ascend950PR_9599\n");
  CHECK(box.output_of("printf 'Round x=8:%s\\n' 27 ge::DT_BF16 ACL_BF16 bfloat16_t bfp16 torch.bfloat16:ACL_FORMAT_ND |"
                      "tilecalc tile - --get outputs.y.dtype | uniq") == "bfloat16\n");
}

}  // namespace
}  // namespace tilecalc::test
