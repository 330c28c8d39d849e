#include "lib/base/files/python_literal.h"
#include "lib/base/format.h"
#include "lib/base/json/write.h"
#include "ops/cube/window.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kTtkHeader = "testcase_name,op_name,input_shapes,input_dtypes,input_formats,attributes,";
constexpr std::string_view kProfileHeader =
    "Name,Type,Accelerator Core,Duration(us),Block Num,Input Shapes,Input Data Types,Input Formats,Output Shapes,"
    "Output Data Types,Output Formats\n";

/// A row of a profile, with float16 tensors in ND.
std::string launch(std::string_view type, std::string_view inputs, std::string_view output,
                   std::string_view time = "1.5") {
  std::string dtypes = "FLOAT16";
  std::string formats = "FORMAT_ND";
  for (const char letter : inputs) {
    dtypes += letter == ';' ? ";FLOAT16" : "";
    formats += letter == ';' ? ";ND" : "";
  }
  return fmt::format("n,{},AI_CORE,{},4,\"\"\"{}\"\"\",{},{},\"\"\"{}\"\"\",FLOAT16,ND\n", type, time, inputs, dtypes,
                     formats, output);
}

Outcome import_text(std::string_view text, std::string_view flags = "") {
  const Sandbox box;
  box.write("in", text);
  return box.run(fmt::format("tilecalc import in {}", flags));
}

TEST_CASE("Python literals") {
  const auto [text, value] = GENERATE(table<std::string, std::string>({
      {"((1, 2,), None, (), [3])", "[[1,2],null,[],[3]]"},
      {R"({'a': TRUE, "b": 'it\'s', 3: -inf, 'c': float('nan'), })", R"({"a":true,"b":"it's","3":"-inf","c":"nan"})"},
      {" ND ", R"("ND")"},
      {"1.00E-08, (8)", "[1e-08,[8]]"},
      {R"('C:\data\x.bin')", R"("C:\\data\\x.bin")"},
  }));
  CHECK(json::to_line(parse_python_literal(text)) == value);
  for (const std::string& broken : {"(" + text, text + ")", text + " 1", std::string(100, '(') + text}) {
    CHECK_THROWS(parse_python_literal(broken));
  }
}

TEST_CASE("the smallest stride and padding are those that a search finds") {
  const auto search = [](int64_t input, int64_t taps, int64_t output) {
    for (int64_t stride = 1;; ++stride) {
      for (int64_t padding = 0; padding < 100; ++padding) {
        const int64_t travel = input + (2 * padding) - taps;
        if (travel >= 0 && (travel / stride) + 1 == output) return std::pair(stride, padding);
      }
    }
  };
  for (int64_t input = 1; input <= 24; ++input) {
    for (int64_t taps = 1; taps <= 8; ++taps) {
      for (int64_t output = 1; output <= 26; ++output) {
        const auto [stride, padding] = cube::smallest_steps(input, taps, output);
        REQUIRE(std::pair(stride, padding) == search(input, taps, output));
      }
    }
  }
}

TEST_CASE("a TTK row becomes its case") {
  const auto [column, row, part] = GENERATE(table<std::string, std::string, std::string>({
      {"input_data_ranges",
       R"x(t,power,"((8, 4),)","('fp32',)",ND,"{'power': 2, '#x': 1, 'dynamic_shape': '[[-2]]'}","((0, 1),)")x",
       R"({"name":"t","op":"Power","inputs":{"x":{"shape":[8,4],"dtype":"float32","format":"ND","range":[0.0,1.0]}},)"
       R"("attrs":{"power":2.0},"note":"not recorded, so at the default: scale=1.0, shift=0.0"})"},
      {"input_data_ranges", R"x(t,round,"((),)",half,,{'decimal': 1},"((-inf, 1),)")x",
       "the range [\\\"-inf\\\",1] is left out"},
      {"remark", R"x(t,round,"((),)",half,,{'decimal': 1},)x", "'decimal' is left out, being no attribute of Round"},
      {"manual_golden_binaries", R"x(t,round,[[2]],half,,"{'x': [1.5, 2]}",['/g.bin'])x",
       R"("data":[1.5,2.0]}},"outputs":{"y":{"file":"/g.bin"}})"},
      {"dyn_tiling_key", "t,round,[[2]],half,,,1.2E+11", "dyn_tiling_key '1.2E+11' is left out"},
      {"input_ori_shapes",
       R"x(t,mat_mul_v3,"((16, 32), (2, 4, 16, 16), None)","('bf16',)","('ND', 'FRACTAL_NZ', None)",{'transpose_x2': 1},"((16, 32), (64, 32))")x",
       R"("b":{"shape":[64,32],"dtype":"bfloat16"}},"attrs":{"transpose_b":true},"note":"made from the kernel MatMulV3,)"},
      {"output_shapes",
       R"x(t,conv2dv2,"((1, 9, 8, 4), (3, 2, 4, 6))",f16,"('NHWC', 'HWCN')","{'strides': [1, 2, 1, 1], 'pad_mode': 'SAME', 'data_format': 'NHWC'}",ELEWISE)x",
       R"("x":{"shape":[1,4,9,8],"dtype":"float16","format":"NCHW"},"weight":{"shape":[6,4,3,2],"dtype":"float16",)"
       R"("format":"NCHW"}},"attrs":{"stride":[2,1],"padding":[1,1,0,1]})"},
  }));
  const Outcome outcome = import_text(fmt::format("{}{}\r\n{}\r\n", kTtkHeader, column, row));
  CHECK(outcome.code == 0);
  CHECK_THAT(outcome.out, has_text(part));
}

TEST_CASE("TTK's older columns are read, and its results become expect on a named platform") {
  const Sandbox box;
  box.write("cases.csv",
            "op_name,testcase_name,stc_inputs,stc_input_dtypes,other_compilation_params,other_runtime_params\n"
            "power,a,[[4096]],['float16'],{'power': 2},{'scale': 3}\nmat_mul_v3,b,\"[[8, 8], [8, 8]]\",half,,\n");
  box.write("results.csv",
            "testcase_name,dyn_tiling_key,dyn_block_dim,dyn_workspaces,bin_tiling_key\n"
            "a,38,2,\"(16777216,)\",1\nb,65536,1,,\nc,FAILURE,FAILURE,FAILURE,\n");
  const Outcome named =
      box.run("tilecalc import results.csv cases.csv -p 950 | tee cases.jsonl | grep -o '\"expect.*'");
  CHECK(named.out == "\"expect\":{\"tiling_key\":38,\"block_dim\":2,\"workspace_size\":16777216}}\n");
  CHECK_THAT(named.err, has_text("1 a result that holds no tiling, as after a failed run (at results.csv:4)"));
  CHECK_THAT(box.read("cases.jsonl"), has_text(R"("attrs":{"power":2.0,"scale":3.0})"));
  CHECK_THAT(box.output_of("tilecalc import cases.csv results.csv"), !has_text("\"expect\""));
}

TEST_CASE("a row that gives no case is counted with its cause, and costs no other") {
  const auto [row, cause, code] = GENERATE(table<std::string, std::string, int>({
      {"t,pow,[[8]],half,,,,", "pow: tilecalc has no such operator", 0},
      {"t,round,[[8]],half,,,FALSE,", "is_enabled is false", 0},
      {"t,round,[[8]],half,,,,['-Ascend950']", "soc_series excludes Ascend950", 0},
      {"t,round,[[8]],half,,,,['Ascend910B']", "soc_series does not list Ascend950", 0},
      {"t,round,[[-1]],half,,,,", "a shape is dynamic", 0},
      {"t,round,[[8]],int4,,,,", "unknown type 'int4'", 0},
      {"t,round,[None],half,,,,", "the required input x is not recorded", 0},
      {"t,round,[[8],half,,,,", "unreadable: input_shapes: expected a comma or ]", 2},
      {"t,round,[[8]],half,,{'decimals': 1.5},,", "unreadable: decimals: expected an integer", 2},
      {"t,round,[[8]],half,,,,,1", "more cells than the header's 8", 2},
      {"t,round,[[8]],ha\"lf,,,,", "a double quote is out of place", 2},
  }));
  const Outcome outcome = import_text(
      fmt::format("{0}is_enabled,soc_series\n{1}\n{1}\nlast,round,[[8]],half,,,1,\n", kTtkHeader, row), "-p 950");
  CHECK(outcome.code == code);
  CHECK(outcome.out.starts_with(R"({"name":"last")"));
  CHECK_THAT(outcome.err,
             has_text("1 case from 3 rows; 2 skipped:\n      2 ") && has_text(cause) && has_text("(first at in:2)"));
}

TEST_CASE("a profile's shapes give the attributes that they can") {
  const auto [row, part] = GENERATE(table<std::string, std::string>({
      {launch("MatMulV2", "32,8;16,32", "8,16"), R"("attrs":{"transpose_a":true,"transpose_b":true})"},
      {launch("MatMulV3", "8,4;4,16;;", "8,16"), R"("b":{"shape":[4,16],"dtype":"float16"}},"attrs")"},
      {launch("MatMul", "8,8;8,16", "8,16"), "a is square, so transpose_a is at the default"},
      {launch("BatchMatMulV2", "2,3,8,4;2,3,16,4", "2,3,8,16"), "b is [2, 3, 16, 4], and is taken as [6, 16, 4]"},
      {launch("BatchMatMulV3", "5,8,4;4,16", "5,8,16"), R"("b":{"shape":[1,4,16])"},
      {launch("Conv2D", "1,6,224,20;64,3,7,1", "1,64,112,20"),
       R"("attrs":{"stride":[2,1],"padding":[3,0],"groups":2})"},
      {launch("DeformableConv2d", "1,16,16,32;8,3,3,16;1,8,8,54", "1,8,8,8"),
       R"("kernel_size":[3,3],"stride":[1,1,2,2],"padding":[1,1,1,1],"groups":2,"deformable_groups":2})"},
  }));
  const Sandbox box;
  box.write("in.csv", std::string(kProfileHeader) + row);
  CHECK_THAT(box.output_of("tilecalc import in.csv | tee cases.jsonl"), has_text(part));
  CHECK(box.output_of("tilecalc tile cases.jsonl --get status") == "ok\n");
}

TEST_CASE("the flag --multi-core gives each product all the cores, and leaves other operators alone") {
  const Sandbox box;
  box.write("in.csv", std::string(kProfileHeader) + launch("MatMulV3", "4096,512;512,2048", "4096,2048") +
                          launch("Round", "8", "8"));
  const std::string tile = " -p 910B3 | tee cases.jsonl | tilecalc tile - --get op,block_dim";
  CHECK(box.output_of("tilecalc import in.csv --multi-core" + tile) == "Matmul\t20\nRound\t1\n");
  CHECK_THAT(box.read("cases.jsonl"), !has_text("attribute of Round"));
  CHECK(box.output_of("tilecalc import in.csv" + tile) == "Matmul\t1\nRound\t1\n");
  CHECK_THAT(box.read("cases.jsonl"), !has_text("multi_core"));
}

TEST_CASE("a profile gives the same cases however it was saved") {
  const std::string edit = GENERATE(R"(1s/^/\xEF\xBB\xBF/; s/$/\r/)", "1i Step 4; \"warm\\n,,,", "G; $a ,,,,",
                                    R"(1s/.*/\U&/)", R"(1h; 2G)", R"(s/,/;/g; s/8;4/8,4/g; s/1\.5/1,5/)");
  CAPTURE(edit);
  const Sandbox box;
  box.write("clean.csv", std::string(kProfileHeader) + launch("Round", "8,4", "8,4") + launch("Round", "9", "9") +
                             launch("Round", "8,4", "8,4"));
  const std::string clean = box.output_of("tilecalc import clean.csv");
  CHECK_THAT(clean, has_text(R"("profile":{"launches":2,"total_us":3.0,"block_dim":4})"));
  CHECK(box.output_of(fmt::format("sed '{}' clean.csv | tilecalc import -", edit)) == clean);
}

TEST_CASE("a profile's unclear rows are named") {
  const auto [row, cause] = GENERATE(table<std::string, std::string>({
      {launch("MatMulV3", "8,4;5,16", "8,16"), "do not multiply"},
      {launch("BatchMatMul", "2,1,8,4;1,3,4,16", "2,3,8,16"), "different batches"},
      {launch("Round", "8", "8", "\"1,500\""), "a decimal comma or a thousands separator"},
      {"n,Round,AI_CPU,1,0,8,FLOAT,ND,8,FLOAT,ND\n", "it ran as 'AI_CPU'"},
      {"n,Round,AI_CORE,1,0,N/A,N/A,N/A,N/A,N/A,N/A\n", "its shapes were not collected"},
      {"n,Round,AI_CORE,1,0,8,FLO", "the row ends after 7 cells"},
  }));
  const Outcome outcome = import_text(std::string(kProfileHeader) + row);
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(cause));
}

TEST_CASE("an msOpST object stands for each combination, the last varying fastest") {
  const Sandbox box;
  box.write("in.json", R"([{"case_name": "t", "op": "Round", "Attr": [{"name": "decimals", "type": "int", "value": 1}],
    "input_desc": [{"format": ["ND"], "type": ["float", "int32"], "shape": [[2, 3], [-1]], "typical_shape": [7],
                    "value_range": [[0, 1], [5, 6]]}],
    "output_desc": [{"format": ["ND"], "type": ["float", "int32"], "shape": [[2, 3], [7]]}]},
    {"op": "Round", "input_desc": [{"format": "ND", "type": "float", "shape": [2], "value": [0.5, 1.5]}]}])");
  CHECK(box.output_of("tilecalc import in.json | tee cases.jsonl | tilecalc tile - --get "
                      "outputs.y.shape,outputs.y.dtype | uniq -c | xargs") ==
        "2 [2,3] float32 2 [2,3] int32 2 [7] float32 2 [7] int32 1 [2] float32\n");
  CHECK_THAT(box.output_of("sed -n 2p cases.jsonl"),
             has_text(R"("name":"t_002")") && has_text(R"("decimals":1)") && has_text(R"("range":[5.0,6.0])"));
  CHECK(box.output_of("tail -1 cases.jsonl | tilecalc run - --get run.outputs.y.values") == "[0.0,2.0]\n");
}

TEST_CASE("a typical_shape goes with its own dynamic shape") {
  const Outcome outcome = import_text(R"({"op": "Round", "input_desc": [{"type": "float",
      "shape": [[2, 2], [-1, 8], [-1, 16]], "typical_shape": [[3, 8], [3, 17]]}]})");
  CHECK_THAT(outcome.out, has_text(R"("name":"Round_002","op":"Round","inputs":{"x":{"shape":[3,8])"));
  CHECK_THAT(outcome.err, has_text("1 Round: a typical_shape does not fit its shape"));
}

TEST_CASE("a log gives a case for each fault, which expects what the log recorded") {
  const Sandbox box;
  const std::string cases = box.output_of(R"(sed 's/task_id=7/task_id=8/; s/64,128/9/' examples/import/plog.txt |
      cat examples/import/plog.txt - | tilecalc import - -p 950)");
  CHECK_THAT(cases, has_text(R"("x":{"shape":[64,128])") && has_text(R"("x":{"shape":[9])"));
  CHECK(cases.ends_with("\"expect\":{\"tiling_key\":102,\"block_dim\":8}}\n"));
}

TEST_CASE("a file that import cannot read is named, with the cause") {
  const auto [text, flags, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"", "", "in: the file is empty"},
      {"some words", "", "in: not a file that import reads"},
      {"testcase_name,api_name\na,aclnnMm\n", "", "in:1: the header has api_name"},
      {"testcase_name,op_name\n", "", "in:1: the header has no column 'input_shapes'"},
      {std::string(kProfileHeader), "--from ttk", "in: none of the first 100 lines is a TTK header"},
      {"[\n{\"op\": }]", "", "in:2: broken JSON"},
  }));
  const Outcome outcome = import_text(text, flags);
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(cause));
}

}  // namespace
}  // namespace tilecalc::test
