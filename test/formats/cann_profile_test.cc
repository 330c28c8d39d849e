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
  const std::string edit =
      GENERATE("", R"(1s/^/\xEF\xBB\xBF/; s/$/\r/)", "s/=/ = /; s/^/  /", R"(s/^[^=]*/\U&/)", "1i My chip",
               "/^ub_size=6/i ub_size: 1", "G", R"(/^l1_size/{h; s/.*/map=&&&&&&&&&/; s/.*/&&&&&&&&&/; G})");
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
      {"s/=Ascend910B/=Ascend610/", "part.ini:4: version.Short_SoC_version: unknown soc"},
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
