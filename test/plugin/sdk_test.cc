#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

TEST_CASE("Round written against the headers gives the built-in's bytes") {
  const Sandbox box;
  CHECK(std::stoi(box.output_of(
            R"("$SOURCE/test/plugin/round_plugin.sh" tilecalc "$SOURCE/test/vectors/round.jsonl")")) > 20);
}

TEST_CASE("every name of the host API compiles, and gives the right value") {
  const PluginBox box("every_name");
  box.output_of(R"(cp "$SOURCE/test/plugin/operators/every_name/case.json" .)");
  // The data counts the expectations, each of which would log an error.
  CHECK(box.says("with tile case.json --get status,warnings,tiling_data.words,workspace_size,schedule_mode") ==
        "ok\t[]\t[215]\t120\t1\n");
  CHECK(box.says("with explain case.json --get explain.key,outputs.count") ==
        "{\"list\":20,\"range\":11,\"mix\":32}\t{\"shape\":[2,3,4],\"dtype\":\"int16\"}\n");
  CHECK_THAT(box.says("with tile case.json --get assumed"), has_text("no figure for GetCoreMemBw"));
  CHECK(box.says("with tile SameType x=3:complex64 --get outputs.y") == "{\"shape\":[3],\"dtype\":\"complex64\"}\n");
  CHECK(box.says("with tile UnlistedKey x=1 --json | jq -c '[.warnings[].code]'") ==
        "[\"invalid_tiling\",\"host_error\"]\n");
  CHECK(box.says("with sweep Libraries x=1 --vary platform=910B1,910B4,950 --get tiling_key,warnings") ==
        "1850\t[]\n1500\t[]\n1800\t[]\n");
  CHECK_THAT(box.says(R"(with tile Libraries x=1 -p '{"name": "mine", "soc": "Ascend950"}' --get tiling_key,assumed)"),
             has_text("0\t") && has_text("only a built-in part has the figure cube_freq"));
  CHECK(box.says("with explain Libraries x=1 --get explain.log") == "[\"debug: level 0\",\"warning: type 11\"]\n");
  CHECK(box.says("with tile Logging x=1 --get tiling_key; with explain Logging x=1 --get tiling_key") == "0\n3\n");
  CHECK(
      box.says(
          R"(with explain Logging x=1 --json | jq -c '.explain.log | map(split(":")[0]) | group_by(.) | map([.[0], length])')") ==
      "[[\"debug\",3],[\"error\",38],[\"info\",3],[\"warning\",3]]\n");
  CHECK_THAT(box.says("with explain Logging x=1"),
             has_text(": x has the type 1; expected: 2\n") && has_text(": pointer is null\n"));
}

TEST_CASE("tiling data is named from the macros, or from the debug information") {
  const PluginBox box("structs.cpp");
  const std::string outer = "Outer\t{\"mode\":1,\"steps\":[2,3,5],\"rows\":6,\"inner\":{\"count\":7},\"scale\":0.5}\n";
  const std::string plain =
      "Plain\t{\"first\":-1,\"mode\":-2,\"flag\":true,\"word\":7,\"real\":0.1,\"grid\":[[1,2],[3,4]],\"pairs\":[{"
      "\"low\":5,\"high\":6},"
      "{\"low\":7,\"high\":8}],\"three\":5,\"nine\":-200,\"large\":18446744073709551615}\n";
  const std::string all = "with sweep Structs x=N --vary N=1..6 --get strategy,tiling_data";
  const std::string expected =
      outer + "Outer\t{\"mode\":0,\"steps\":[0,0,0],\"rows\":0,\"inner\":{\"count\":7},\"scale\":0.0}\n" + outer +
      plain + "Packed\t{\"tag\":1,\"value\":2}\nraw\t{\"words\":[-1,2,3]}\n";
  CHECK(box.says(all) == expected);
  CHECK(box.says("with tile Structs x=1 --get tiling_bytes") ==
        "0100020003000500060000000000000007000000000000000000003f00000000\n");
  CHECK_THAT(box.says("with tile Structs x=7 --get warnings"),
             has_text("host_error") && has_text("Outer has 32 bytes"));

  CHECK_THAT(box.says("with decode Structs 0102000000 --json"), has_text(R"("tiling_data":{"tag":1,"value":2})"));
  CHECK_THAT(box.says("with decode Structs --key 7"), has_text("Outer"));
  CHECK(box.run_with("with decode Structs 0102000000 --against 'Structs x=5'").code == 0);
  CHECK_THAT(box.says("with decode Structs 0103000000 --against 'Structs x=5'"), has_text("tiling_data.value"));

  box.output_of(R"(CXXFLAGS='-O2 -gdwarf-4' tilecalc build "$SOURCE/test/plugin/operators/structs.cpp" -o own.so)");
  CHECK(box.says(all) == expected);
  box.output_of("strip own.so");
  CHECK(box.says("with tile Structs x=1 --get strategy,tiling_data") == outer);
  CHECK_THAT(box.says("with tile Structs x=5 --get strategy,tiling_data,assumed"),
             has_text("raw\t{\"words\":[513]}") && has_text("debug information"));
}

TEST_CASE("tensors reach a plugin in the places and types that its definition gives") {
  const PluginBox box("ports.cpp");
  const auto inputs_of = [&](std::string_view shorthand) {
    return box.says(fmt::format("with explain {} --get explain.log.0 | cut -d ' ' -f 3-", shorthand));
  };
  CHECK(inputs_of("Kept x=2:fp32 sizes=1:int32:data=-2") ==
        "DT_FLOAT[2]NCHW null DT_INT32[1]ND=254.255.255.255 null\n");
  CHECK(inputs_of("Moved x=2:int4:NC sizes=1:fp16:data=1") == "DT_INT4[2]NC DT_FLOAT16[1]ND=0.60 null null\n");
  CHECK(inputs_of("Lists scale=[] xs=1:fp16 xs=2:fp32") == "DT_FLOAT16[1]ND DT_FLOAT[2]ND DT_FLOAT16[]ND null\n");
  CHECK(inputs_of("Lists scale=3") == "DT_FLOAT[3]ND null null null\n");
  box.write(
      "long.json",
      R"({"op": "Moved", "inputs": {"x": {"shape": [], "dtype": "fp16"}, "mask": {"dtype": "bool", "data": [true]},
                                                       "sizes": {"dtype": "int64", "data": [9007199254740993]}}})");
  CHECK(inputs_of("long.json") == "DT_FLOAT16[]ND DT_BOOL[1]ND=1 DT_INT64[1]ND=1.0.0.0.0.0.32.0 null\n");
  box.write("four.bin", "\1\2\3\4");
  CHECK(inputs_of("Moved x=1 sizes=@four.bin:int32") == "DT_FLOAT[1]NCHW DT_INT32[1]ND=1.2.3.4 null null\n");
  CHECK_THAT(box.run_with("with tile Moved x=1 sizes=1:int32:data=3000000000").err,
             has_text("inputs.sizes: element 0 of data"));

  CHECK(box.says("with tile Kept x=2x3:fp32 sizes=1:int64 --get platform,outputs.y") ==
        "Ascend310P1\t{\"shape\":[2,3],\"dtype\":\"float64\"}\n");
  CHECK_THAT(box.says("with tile Kept x=2 sizes=1:int64 --get assumed"),
             has_text("values of sizes") && has_text("shape of y"));
  CHECK(box.says("with tile Kept x=2:bf16 mask=1:bool sizes=1:int64 y=7:int8 -p 950 --get outputs.y,warnings") ==
        "{\"shape\":[7],\"dtype\":\"int8\"}\t[]\n");
  CHECK(box.says("with tile Kept x=2 sizes=1:int64 -p 910B --get warnings.0.code") == "not_shipped\n");
  CHECK(box.says("with tile Kept x=2:bf16 sizes=1:int64 -p 950 --get reason") ==
        "the input mask is missing, and Ascend950 requires it\n");
  CHECK_THAT(box.says("with tile Kept x=2:fp16 sizes=1:int64 y=2:int8 --get reason"),
             has_text("no types that fit x float16, sizes int64, y int8"));
  CHECK(box.says("with tile Lists xs=1:fp16 xs=2:fp32 scale=1 --get outputs.ys.1.dtype,outputs.ys.2") == "float32\t\n");
  CHECK_THAT(box.run_with(R"(echo '{"op": "Kept", "inputs": {"masc": null}}' | with tile -)").err,
             has_text("the nearest is 'mask'"));
  CHECK_THAT(box.run_with("with tile Lists scale=1 $(printf 'xs=1 %.0s' {1..4096})").err,
             has_text("above the limit of 4096"));

  box.write(
      "open.json",
      R"({"op": "Open", "inputs": {"b": {"shape": [1], "dtype": "u8"}, "gap": null, "a": {"shape": [2], "dtype": "s8"}},
                             "attrs": {"z": 2.0, "a": [1, 2]}, "outputs": {"out": {"shape": [5], "dtype": "fp16"}}})");
  CHECK(inputs_of("open.json") == "DT_UINT8[1]ND DT_INT8[2]ND null null\n");
  CHECK(box.says("with tile open.json --get tiling_key,schedule_mode,outputs.out.shape") == "1073741824\t2\t[5]\n");
  CHECK(box.says("with sweep Open x=1 k=K --vary K=2,3 --get tiling_key") == "2\n3\n");
}

TEST_CASE("an operator without a kernel is one like any other in each command but run") {
  const PluginBox box("ports.cpp");
  CHECK_THAT(box.says("with ops"), has_text("Round") && has_text("Lists"));
  CHECK(box.run_with(R"sh(for op in Kept Moved Lists; do eval "$(with ops $op | sed -n 's/^Example: //p')"; done)sh")
            .code == 0);
  CHECK(box.says("with ops Lists --json | jq -c '[.source, .inputs[0].list, .attrs[0].default]'") ==
        "[\"plugin\",true,1]\n");
  CHECK_THAT(box.says("with sweep Lists xs=N xs=2 scale=1 --vary N=1..3 --vary block_size=1,2 --cases | with check -"),
             has_text("6 passed"));
  CHECK_THAT(box.says("with sweep Open x=N k=1 --vary N=1..3 --cases | with check - --run"),
             has_text("3 cases not run") && has_text("0 passed, 0 failed, 3 skipped"));
  CHECK(box.run_with("with explain Lists scale=1 --html a.html && with sweep Lists scale=N --vary N=1..9 --html b.html")
            .code == 0);
  const std::string prompt = box.says(
      R"(printf '%s\n' 'Lists xs=5 xs=6 scale=7' 'xs=1 xs=2 xs=3 block_size=4' 'save s.jsonl --pin explain.log' check | with shell)");
  CHECK_THAT(prompt, has_text("Lists xs=1:float32 xs=2:float32 xs=3:float32 scale=7:float32 block_size=4 on") &&
                         has_text("1 passed"));
  CHECK_THAT(box.read("s.jsonl"), has_text("DT_FLOAT[3]ND"));
  for (const char* command : {"run Lists scale=1", "sweep Lists scale=N --vary N=1..2 --run"}) {
    const Outcome outcome = box.run_with(fmt::format("with {}", command));
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text("no op_kernel folder"));
  }
}

}  // namespace
}  // namespace tilecalc::test
