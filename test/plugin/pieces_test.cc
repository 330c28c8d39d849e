#include <string>
#include <string_view>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

void check_structs(const PluginBox& box) {
  CHECK(box.says("with sweep Pieces x=8 --vary how=whole,plain,registered,two,copied,padded,table "
                 "--get strategy,tiling_data") == R"(Whole	{"piece":{"depth":3},"rows":4}
Plain	{"depth":3,"columns":5}
Whole	{"piece":{"depth":3},"rows":3}
raw	{"words":[3,0,3,0]}
raw	{"words":[3,0,5,0]}
Piece	{"depth":3}
Whole	{"piece":{"depth":3},"rows":4}
)");
  CHECK_THAT(box.says("with tile Pieces x=8 how=two"), has_text("Piece is only a piece of the tiling data"));
}

void check_unset_outputs(const PluginBox& box) {
  const std::string rest = " --vary how=ignored,fetched,no_dims,assigned --get block_dim,warnings.0.code";
  CHECK(box.says("with sweep Pieces x=8 y=5" + rest) == "5\t\n5\t\n5\toutput_shape\n5\toutput_shape\n");
  CHECK(box.says("with sweep Pieces x=8" + rest) == "8\t\n1\t\n1\t\n1\t\n");
}

void check_default_types(const PluginBox& box) {
  const auto types = [&](std::string_view tensors) {
    return box.says(fmt::format(
        R"(with sweep Typed {} how=a --vary axis=0 --cases | jq -j '.expect.status, (.inputs[] | " ", .dtype)')",
        tensors));
  };
  CHECK(types("x=8 index=8") == "ok float32 int32");
  CHECK(types("x=8:fp16 index=8 mask=8 bias=8") == "ok float16 int32 bool float16");
  CHECK(types("x=8 index=8:int64 mask=8") == "ok int8 int64 int8");
  CHECK(types("x=8 index=8 y=8:fp16") == "ok float16 int32");
  CHECK(types("x=8 index=8 mask=8 bias=8 -p 950") == "ok bfloat16 int32 bool bfloat16");
  CHECK(types("x=8:uint8 index=8") == "rejected uint8 uint8");
  CHECK(box.says("with tile Typed x=8:fp16 index=8 bias=8 y=8 how=a axis=0 --get assumed.1") ==
        "index has no type, so it is int32, which the definition allows\n");
}

void check_missing_parameters(const PluginBox& box) {
  CHECK(box.says("with tile Typed --get reason") ==
        "the required inputs x, index are missing, and the required attributes how, axis are missing\n");
  CHECK(box.says("with tile Typed x=8 index=8 how=a axis=0 -p 950 --get reason") ==
        "the inputs mask, bias are missing, and Ascend950 requires them\n");
}

// One test case, so that the plugin is built once.
TEST_CASE("what a case or a plugin's source leaves open is settled by the rest") {
  const PluginBox box("pieces.cpp");
  check_structs(box);
  check_unset_outputs(box);
  check_default_types(box);
  check_missing_parameters(box);
}

}  // namespace
}  // namespace tilecalc::test
