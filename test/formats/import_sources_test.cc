#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kHeader =
    "Op Name,OP Type,Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,Output Formats\n";

Outcome imported(std::string_view text, std::string_view rest = "") {
  const Sandbox box;
  box.write("in", text);
  return box.run(fmt::format("tilecalc import in {}", rest));
}

TEST_CASE("a profile's blocked tensors get logical shapes that fit together") {
  const auto [type, shapes, formats, output, format,
              logical] = GENERATE(table<std::string, std::string, std::string, std::string, std::string, std::string>({
      {"Conv2D", "2,3,20,20,16;75,2,16,16", "NC1HWC0;FRACTAL_Z", "2,2,20,20,16", "NC1HWC0",
       "[[2,48,20,20],[32,48,5,5]]"},
      {"Conv2D", "1,1,9,9,8;9,2,16,8;20", "NC1HWC0:1;FRACTAL_Z;NCHW", "1,3,7,7,8", "NC1HWC0",
       "[[1,8,9,9],[20,8,3,3],[20]]"},
      {"Conv2D", "1,1,9,20,16;7,1,16,16", "NC1HWC0;FRACTAL_Z", "1,1,3,20,16", "NC1HWC0", "[[1,16,9,20],[16,16,7,1]]"},
      {"Conv2D", "1,4,8,8,16;36,1,16,16", "NC1HWC0;FRACTAL_Z:64", "1,4,8,8,16", "NC1HWC0", "[[1,64,8,8],[64,1,3,3]]"},
      {"Conv2D", "1,1,64,64,4;13,4,16,16", "NC1HWC0_C04;FRACTAL_Z_C04", "1,4,32,32,16", "NC1HWC0",
       "[[1,4,64,64],[64,4,7,7]]"},
      {"Conv2DV2", "1,3,8,8;1,1,16,16", "NCHW;FRACTAL_Z", "1,10,8,8", "NCHW", "[[1,3,8,8],[10,3,1,1]]"},
      {"MatMulV2", "4,2,16,16;3,4,16,16", "FRACTAL_NZ;FRACTAL_NZ", "3,2,16,16", "FRACTAL_NZ", "[[32,64],[64,48]]"},
      {"MatMulV3", "5,70;5,3,16,16", "ND;FRACTAL_NZ", "5,40", "ND", "[[5,70],[40,70]]"},
      {"Round", "1,2,1,3,3,16", "NDC1HWC0", "1,2,1,3,3,16", "NDC1HWC0", "[[1,2,1,3,3,16]]"},
  }));
  CAPTURE(shapes);
  std::string dtypes = "FLOAT16";
  for (const char letter : shapes) dtypes += letter == ';' ? ";FLOAT16" : "";
  const std::string file =
      fmt::format("{}n,{},\"{}\",{},{},\"{}\",FLOAT16,{}\n", kHeader, type, shapes, dtypes, formats, output, format);
  CHECK(imported(file, R"(| jq -c 'select(.note | test("stored as")) | [.inputs[].shape]')").out == logical + '\n');
  CHECK(imported(file, "| tilecalc tile - --get status").out == "ok\n");
}

TEST_CASE("a blocked weight that fits no channels is skipped by name") {
  CHECK_THAT(
      imported(
          fmt::format(
              "{}{}", kHeader,
              R"(n,Conv2D,"1,4,8,8,16;36,1,16,16",FLOAT16;FLOAT16,NC1HWC0;FRACTAL_Z,"1,4,8,8,16",FLOAT16,NC1HWC0)"))
          .err,
      has_text("groups are not recorded"));
}

TEST_CASE("TTK's key is read with its twin in hex, if the two agree") {
  const std::string start = "testcase_name,op_name,input_shapes,input_dtypes,bin_tiling_key\nt,round,[[8]],fp16,";
  CHECK_THAT(imported(start + "26 (0x000000000000001a)", "-p 950").out, has_text(R"("expect":{"tiling_key":26})"));
  CHECK_THAT(imported(start + "26 (0x1b)", "-p 950").out, has_text("is left out") && !has_text("expect"));
}

TEST_CASE("ATK's tests become cases") {
  const auto tensor = [](std::string_view name, std::string_view shape, std::string_view required = "true") {
    return fmt::format(
        R"({{"name": "{}", "type": "tensor", "required": {}, "dtype": "fp32", "shape": {}, "range_values": [0, 3]}})",
        name, required, shape);
  };
  const std::string two = R"({"name": "stride", "type": "attrs", "dtype": "int", "range_values": 2})";
  const std::string file = fmt::format(
      R"([{{"id": 4, "name": "torch.round", "aclnn_name": "RoundDecimals", "inputs": [{}, {{"name": "", "type": "attr", "range_values": [2]}}]}},
          {{"id": 5, "aclnn_name": "aclnnMm", "inputs": [{}, {}, {}]}},
          {{"id": 6, "aclnn_name": "Convolution", "inputs": [{}, {}, {}, [{}, {}]]}},
          {{"id": 7, "aclnn_name": "Blend", "inputs": []}}])",
      tensor("", "[6, 5]"), tensor("self", "[2, 3]"), tensor("mat2", "[3, 4]"), tensor("out", "[2, 4]"),
      tensor("input", "[1, 2, 9, 9]"), tensor("weight", "[4, 2, 3, 3]"), tensor("bias", "[]", "false"), two, two);
  const Outcome outcome = imported(file);
  CHECK_THAT(outcome.out,
             has_text(R"("x":{"shape":[6,5],"dtype":"float32","range":[0.0,3.0]}},"attrs":{"decimals":2})"));
  CHECK_THAT(outcome.err, has_text("Blend: tilecalc has no such operator"));
  CHECK(imported(file, "| tilecalc tile - --json | jq -c '[.name, .outputs[].shape]'").out ==
        "[\"torch.round_4\",[6,5]]\n[\"Mm_5\",[2,4]]\n[\"Convolution_6\",[1,4,4,4]]\n");
}

TEST_CASE("msopgen's definition of an operator is named") {
  const Outcome outcome =
      imported(R"([{"op": "Blend", "input_desc": [{"name": "a", "param_type": "required", "type": ["fp16"]}]}])");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("msopgen's definition of an operator, which holds no cases"));
}

TEST_CASE("a folder's files are found, each launch counts once, and the other files are named") {
  const Outcome outcome = Sandbox().run(R"(
    out=run/PROF_1/mindstudio_profiler_output; mkdir -p $out run/ASCEND_PROFILER_OUTPUT logs/debug logs/run
    cp examples/import/op_summary.csv run/ASCEND_PROFILER_OUTPUT/kernel_details.csv
    cp examples/import/op_summary.csv $out/op_summary_1.csv
    echo '[{"ph": "X"' >$out/trace.json; head -c 99 /dev/zero >$out/data.db; mkfifo $out/pipe
    head -4 examples/import/plog.txt >logs/debug/a.log; tail -2 examples/import/plog.txt >logs/run/a.log
    ln -s ../logs run/logs; ln -s .. run/PROF_1/loop
    tilecalc import run >cases.jsonl && tilecalc tile cases.jsonl --get op,profile.launches)");
  CHECK(outcome.out == "Round\t2\nMatmul\t1\nPower\t\n");
  CHECK_THAT(outcome.err,
             has_text("mindstudio_profiler_output: data.db, pipe, trace.json") &&
                 has_text("op_summary_1.csv: it has the launches of run/ASCEND_PROFILER_OUTPUT/kernel_details.csv"));
  CHECK_THAT(Sandbox().run("mkdir empty; tilecalc import empty").err, has_text("empty: no file in the folder"));
}

}  // namespace
}  // namespace tilecalc::test
