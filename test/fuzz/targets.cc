#include "test/fuzz/targets.h"

#include <fstream>
#include <stdexcept>

#include "lib/analysis/decode/decoding.h"
#include "lib/analysis/predicate.h"
#include "lib/analysis/sweep/space.h"
#include "lib/base/files/python_literal.h"
#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/base/system/folders.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/import/source.h"
#include "lib/formats/logs/raw_input.h"
#include "lib/formats/tensors/npy.h"
#include "lib/formats/tensors/tensor_values.h"
#include "lib/plugin/client/build/cmake_syntax.h"
#include "lib/plugin/client/build/code.h"
#include "lib/plugin/client/build/launch_syntax.h"
#include "lib/tiling/tile.h"
#include "ops/operators.h"

namespace tilecalc::fuzz {
namespace {

using namespace std::string_literals;

/// Each call replaces the file of that name.
std::string as_file(std::string_view input, const char* name) {
  static const ScratchFolder folder;
  std::string path = folder.path() / name;
  std::ofstream(path, std::ios::binary) << input;
  return path;
}

/// A case may name files. These are kept to the working folder, by leaving out every way to write a slash.
bool may_name_a_path(std::string_view input) {
  return input.find('/') != std::string_view::npos || lower_case(input).find("2f") != std::string::npos ||
         input.find("\\57") != std::string_view::npos;
}

void take_shorthand(std::string_view input) {
  if (!may_name_a_path(input)) exercise(case_of_shorthand(input));
}

/// An axis on each line.
void take_ranges(std::string_view input) {
  if (may_name_a_path(input)) return;
  std::vector<AxisText> axes;
  for (const std::string_view line : split(input, "\n")) {
    const size_t equals = line.find('=');
    if (equals == 0 || equals >= line.size() - 1 || equals == std::string_view::npos ||
        index_of(axes, line.substr(0, equals))) {
      return;
    }
    axes.push_back({.name = std::string(line.substr(0, equals)), .values = std::string(line.substr(equals + 1))});
  }
  const bool has_power = index_of(axes, "power").has_value();
  const json::Value object = json::parse(
      has_power
          ? R"({"op": "Power", "inputs": {"x": {"shape": [9], "dtype": "fp16"}}})"
          : R"({"op": "Conv2d", "inputs": {"x": {"shape": [1, 4, "N", 9], "dtype": "fp16"}, "weight": {"shape": [8, 4, 3, 3], "dtype": "fp16"}}})");
  CaseReader reader(built_in_operators());
  const std::string origin;
  const Space space({.object = json::Node(object),
                     .source = {},
                     .origin = origin,
                     .form = CaseForm::kShorthand,
                     .place = {},
                     .ordinal = 1},
                    reader, axes);
  Point point;
  Case request;
  for (const int64_t ordinal : {int64_t{0}, space.size() / 2, space.size() - 1}) {
    if (space.size() == INT64_MAX) return;  // which the command refuses
    space.locate(ordinal, point);
    space.text_of(point);
    space.fill(point, request);
    exercise(request);
  }
}

void take_expression(std::string_view input) {
  static const Case request = case_of_shorthand("Power x=9x1000:fp16 power=2");
  static const Result result = tile(request);
  static PredicateReader reader(built_in_operators());
  const Predicate predicate = reader.read(input);
  if (predicate.holds({request, result}).has_value()) predicate.values_text({request, result});
}

void take_python_literal(std::string_view input) { json::to_line(parse_python_literal(input)); }

void take_npy(std::string_view input) {
  const std::string path = as_file(input, "input.npy");
  InputFile file = InputFile::open_regular(path);
  const NpyHeader header = read_npy_header(file);
  Tensor tensor({.shape = header.shape, .dtype = header.dtype});
  std::vector<std::string> assumed;
  read_tensor_file(path, tensor, assumed);
}

/// An archive is always refused by its name, though its size fits. Under another name its first bytes decide.
void take_npz(std::string_view input) {
  Tensor tensor({.shape = {std::ssize(input)}, .dtype = Dtype::kUint8});
  std::vector<std::string> assumed;
  try {
    read_tensor_file(as_file(input, "input.npz"), tensor, assumed);
    throw std::logic_error("an .npz file is read as raw values");
  } catch (const Error&) {
    read_tensor_file(as_file(input, "input.bin"), tensor, assumed);
  }
}

void decode_faults(const std::vector<Fault>& faults, const Operator* op, size_t struct_size) {
  for (const Fault& fault : faults) {
    const Decoding decoding{.op_name = fault.op(),
                            .op = op,
                            .key = fault.key(),
                            .fault = &fault,
                            .bytes = fault.tiling_data(struct_size).bytes};
    json::to_line(decoding_json(decoding, WordForm::kInt64));
  }
}

/// The first byte chooses how the rest is read, and for which operator.
void take_raw_data(std::string_view input) {
  if (input.empty()) return;
  const size_t choice = static_cast<unsigned char>(input.front());
  const auto form = choice % 4 == 3 ? std::nullopt : std::optional(static_cast<WordForm>(choice % 4));
  const std::string path = as_file(input.substr(1), "data.txt");
  const RawInput raw = read_raw_input({&path, 1}, form);
  Decoding decoding{.op = built_in_operators().begin()[choice / 4 % built_in_operators().names().size()],
                    .bytes = raw.bytes};
  decode_faults(raw.faults, decoding.op, choice);
  decoding.choose_struct(nullptr);
  decoding.note_size();
  json::to_line(decoding_json(decoding, form.value_or(WordForm::kInt32)));
}

class Exerciser final : public CaseSink {
 public:
  void take(const CaseText& text) override { exercise(reader_.read(text.object, text.origin, text.form)); }
  void bad_case(const Place& /*place*/, std::string_view /*cause*/) override {}
  void bad_file(std::string_view /*message*/) override {}

 private:
  CaseReader reader_{built_in_operators()};
};

void take_cases(std::string_view input) {
  if (may_name_a_path(input)) return;
  const std::string path = as_file(input, input.size() % 2 == 0 ? "cases.json" : "cases.jsonl");
  Exerciser sink;
  read_cases({&path, 1}, built_in_operators(), {}, {}, sink);
}

/// The builder reads a user's C++ and CMake files before any compiler does.
void take_source(std::string_view input) {
  const std::string code = without_comments_and_strings(input);
  operators_in(code);
  defines_function(code, "main");
  includes_in(input);
  guard_of(input);
  LaunchFacts facts;
  without_launch_syntax(input, facts);
  cmake::Variables variables;
  for (const cmake::Command& command : cmake::parse(input)) {
    const cmake::Words words = cmake::expand(command, variables);
    cmake::holds(words, variables);
    if (words.size() > 1) variables[words.front()] = words.back();
  }
}

void take_profile(std::string_view input) { find_profile(as_file(input, "chip.ini")); }

/// Whatever is imported must be a case.
void import_as(std::optional<ImportSource> source, std::string_view input) {
  Collection collection(built_in_operators(), nullptr);
  import_file(as_file(input, "records.txt"), source, collection);
  collection.finish([](const std::string& line, const Collection::Entry& /*entry*/) {
    try {
      CaseReader(built_in_operators()).read(json::Node(json::parse(line)));
    } catch (const Error& error) {
      throw std::logic_error(fmt::format("{} is imported, and cannot be read: {}", line, error.what()));
    }
  });
}

void take_import(std::string_view input) {
  if (!may_name_a_path(input)) import_as(std::nullopt, input);
}

void take_atk(std::string_view input) {
  if (!may_name_a_path(input)) import_as(ImportSource::kAtk, input);
}

/// Both `decode` and `import` read logs.
void take_log(std::string_view input) {
  const std::string path = as_file(input, "device.log");
  const RawInput raw = read_raw_input({&path, 1}, std::nullopt);
  for (const Operator* op : {built_in_operators().find("Power"), static_cast<const Operator*>(nullptr)}) {
    decode_faults(raw.faults, op, 96);
  }
  import_as(ImportSource::kPlog, input);
}

std::vector<std::string> example_shorthands() {
  std::vector<std::string> lines = {
      "Conv2d x=1x8x9x9:fp16:NCHW:strides=648,81,9,1:offset=0 weight=4x8x3x3 stride=2,1 platform=310P name='a b'",
      R"(Round x=[3]:s32:data=1,2,3 decimals=-1 'platform={"ub_size":"1K","core_count":3}')"};
  for (const Operator* op : built_in_operators()) lines.emplace_back(op->example);
  return lines;
}

std::vector<std::string> example_cases() {
  std::vector<std::string> cases;
  for (const std::string& line : example_shorthands()) {
    cases.push_back(json::to_line(case_json(case_of_shorthand(line))) + '\n');
  }
  cases.push_back(fmt::format("[{},{}]", cases[1], cases[2]));
  return cases;
}

std::vector<std::string> edit_seeds() {
  std::vector<std::string> seeds(cases_of_strategies().size(), std::string(16, '\3'));
  for (size_t index = 0; index < seeds.size(); ++index) seeds[index].front() = static_cast<char>(index);
  return seeds;
}

constexpr const char* kLog =
    "[ERROR] RUNTIME(1,p):t [a:1] aivec error, core id is 3, para base: 0x400.\n"
    "[ERROR] RUNTIME(1,p):t [a:1] device_id=0, stream_id=2, task_id=7, fault "
    "kernel_name=Power_5d41402abc4b2a76b9719d911017c592_102, id=0.\n"
    "[ERROR] RUNTIME(1,p):t [a:1] [AIC_INFO] args(0 to 7) after execute:0xa000, 0xc000, 0, 0x420, 0x2000, "
    "0x318000000008, 0x400,\n"
    "[ERROR] RUNTIME(1,p):t [a:1] tilingKey = 102, print 1 Times totalLen=(7*8), argsSize=56, blockDim=8\n"
    "[INFO] IDEDD(1,p):t [b:1] [AIC_INFO] input:0;shape:[64,128];format:ND;dtype:DT_FLOAT;addr:0xa000;size:32768 "
    "bytes\n";

constexpr const char* kPlatformConfig =
    "[version]\nSoC_version=Trial\nShort_SoC_version=Ascend910B\n[SoCInfo]\nai_core_cnt=5\nl2_size=1000 ; bytes\n"
    "[AICoreSpec]\nub_size=65536\nl1_size=2000\nl0_a_size=3000\nl0_b_size=4000\nl0_c_size=5000\nubblock_size=32\n";

constexpr const char* kTtk =
    R"csv(testcase_name,op_name,input_shapes,input_dtypes,input_formats,attributes,input_data_ranges
a,power,"((8, 4),)","('fp32',)",ND,"{'power': 2}","((0, 1),)"
b,conv2dv2,"((1, 9, 8, 4), (3, 2, 4, 6))",f16,"('NHWC', 'HWCN')","{'strides': [1, 2, 1, 1], 'pad_mode': 'SAME', 'data_format': 'NHWC'}",
)csv";

constexpr const char* kProfilerSummary =
    R"csv(Op Name,OP Type,Task Duration(us),Block Dim,Input Shapes,Input Data Types,Input Formats,Output Shapes
a,MatMulV3,80.25,24,"""512,768;3072,768""",FLOAT16;FLOAT16,ND;ND,"""512,3072"""
b,Conv2D,1,4,"1,6,224,20;64,3,7,1",FLOAT;FLOAT,NCHW;NCHW,"1,64,112,20"
c,DeformableConv2d,1,4,"1,16,16,32;8,3,3,16;1,8,8,54",FLOAT;FLOAT;FLOAT,ND;ND;ND,"1,8,8,8"
)csv";

constexpr const char* kMsopst =
    R"([{"case_name": "t", "op": "Round", "attr": [{"name": "decimals", "type": "int", "value": 1}],
"input_desc": [{"format": ["ND"], "type": ["float", "int32"], "shape": [[2, 3], [-1]], "typical_shape": [7], "value_range": [[0, 1]]}]}])";

constexpr const char* kBlockedProfile =
    R"csv(Name,Type,Input Shapes,Input Data Types,Input Formats,Output Shapes,Output Data Types,Output Formats
a,Conv2D,"1,4,8,8,16;36,1,16,16;64",FLOAT;FLOAT;FLOAT,NC1HWC0;FRACTAL_Z:64;ND,"1,4,8,8,16",FLOAT,NC1HWC0
b,MatMul,"5,70;5,3,16,16",FLOAT;FLOAT,ND;FRACTAL_NZ,"5,40",FLOAT,ND
)csv";

constexpr const char* kAtk =
    R"([{"id": 1, "aclnn_name": "RoundDecimals", "inputs": [{"type": "tensor", "dtype": "fp16", "shape": [3], "range_values": [0, 1]},
{"name": "decimals", "type": "attr", "range_values": [1, 2]}]}])";

constexpr const char* kAtkWithLists =
    R"([{"id": 2, "name": "torch.matmul", "aclnn_name": "Matmul", "inputs": [
{"name": "self", "type": "tensor", "dtype": "bf16", "shape": [4, 8], "range_values": ["-inf", "nan"]},
{"name": "mat2", "type": "tensor", "dtype": "bf16", "shape": [8, 2], "range_values": null},
[{"name": "axes", "type": "attrs", "dtype": "int", "range_values": 1}], [{"type": "tensors", "dtype": "fp32", "shape": []}],
{"name": "alpha", "type": "scalar", "dtype": "fp32", "range_values": 0.5}]}])";

constexpr const char* kProgram =
    "#ifndef A_H\n#define A_H\n#include \"a.h\" // \"b\"\n#endif\nOP_ADD(Add); IMPL_OP(B).Tiling(f);\n"
    "template <class T> __global__ __mix__(1, 2) void k(T x) { /* } */ }\n"
    "int main() { ::n::k<A<int>><<<8, nullptr, s>>>(1); ICPU_RUN_KF(k, 8); }\n";

constexpr const char* kCmakeFile =
    "set(A \"b;c\") # note\nif(NOT (${A} STREQUAL x) OR DEFINED B)\n"
    "add_definitions(-DX=\"1\" $<IF:$<BOOL:${${A}}>,a,b>)\nendif()\n";

constexpr const char* kDataLines =
    "[AIC_INFO] tiling_key:102\n[AIC_INFO] block_dim:8\n[AIC_INFO] tiling_data:0x01 0x02\n"
    "tiling data in int32: [1, 2, 3]\nPrintTilingData: 1 2 3\nTiling Failed.\nlaunch failed for Round\n";

constexpr const char* kCauses =
    "device(0), aivec error, core id is 3, error code = 1\nThe extend info: errcode:(1) errorStr: Trap. fixp_error0, "
    "blk:2\n"
    "fault kernel_name=_ZN1a2bcEv\n[AIC_INFO] tiling_data:\\001a\\n\n"
    "EZ9999[PID: 8] 1:2 (EZ9999): odd[FUNC:f][FILE:a.cpp][LINE:3]\nRound do tiling failed\n"
    "ub overflow, requires 16 bits while 8 bits available";

}  // namespace

Case case_of_shorthand(std::string_view line) {
  const std::vector<std::string> arguments = split_arguments(line);
  if (arguments.empty()) fail("there are no arguments");
  return CaseReader(built_in_operators())
      .read(json::Node(shorthand_to_json(arguments, built_in_operators())), {}, CaseForm::kShorthand);
}

std::span<const Target> targets() {
  static const std::vector<Target> all = {
      {"shorthand", take_shorthand, example_shorthands()},
      {"ranges",
       take_ranges,
       {"N=1..512", "N=3,16..4096:16,9..1\nub_size=1K..256K:x2", "N=5\nplatform=910B,950\nstride=1x2,3",
        "power=-1..1:0.25,inf\ncore_count=0..9"}},
      {"expression",
       take_expression,
       {"block_dim <= min(vector_cores, 0x30) && !(tiling_data.ubFormer % 16 != 0)",
        "ub_used / 1.5e3 > -192KiB || true",
        "strategy == 'square' || align_up(outputs.y.shape[1], 7) * ceil_div(9, 2) > 1", "1 + 2 * 3 - 4 < 5"}},
      {"edits", take_edits, edit_seeds()},
      {"python_literal",
       take_python_literal,
       {R"(((8, 1024), None, [1.5e3, -inf], {'a': True, "b\n": (8,)}))", "float16"}},
      {"npy",
       take_npy,
       {npy_header_for({.shape = {2, 3}, .dtype = Dtype::kFloat16}) + "abcdefghijkl",
        "\x93NUMPY\x02\0\x36\0\0\0{'descr':'>i2','fortran_order':True,'shape':(2L,2,1)} abcdefgh"s}},
      {"npz", take_npz, {"PK\3\4\x14\0\0\0\0\0\0\0\x21\0\0\0\0\0\4\0\0\0\4\0\0\0\5\0\0\0x.npy\x93NUM"s}},
      {"log", take_log, {kLog, kCauses, kDataLines, ""s + kLog + kDataLines}},
      {"atk", take_atk, {kAtk, kAtkWithLists}},
      {"raw_data",
       take_raw_data,
       {fmt::format("\x07{:1<96}", ""), "\0\"8 0 -1 0x10 4294967295 \""s, "\x05[1, 2, 3, 4, 5, 6]", "\x07"s + kLog,
        "\x07"s + kCauses}},
      {"source", take_source, {kProgram, kCmakeFile}},
      {"cases", take_cases, example_cases()},
      {"profile",
       take_profile,
       {kPlatformConfig, R"({"base": "910B3", "ub_size": "192KiB"})",
        R"({"hardware_info": {"CORE_NUM": 8, "UB_SIZE": 1024}})"}},
      {"import", take_import, {kTtk, kProfilerSummary, kBlockedProfile, kMsopst, kAtk, kLog}},
      {"tiling",
       take_tiling,
       {std::string(48, '\1'), std::string(48, '\2'), std::string(48, '\3'), std::string(48, '\4'),
        std::string(48, '\5'), std::string(48, '\6')}},
  };
  return all;
}

}  // namespace tilecalc::fuzz
