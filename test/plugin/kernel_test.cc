#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

// How a kernel is found, compiled and given its arguments.
namespace tilecalc::test {
namespace {

/// An operator `MyOp2D` whose parts a test writes. Its first output has the shape of its first input.
class Project : public Sandbox {
 public:
  void write_host(std::string_view top, std::string_view tiling, std::string_view definition) const {
    write("op/op_host/my_op.cpp", fmt::format(R"(#include "register/op_def_registry.h"
{}
static ge::graphStatus Tile(gert::TilingContext* context) {{
  context->SetBlockDim(1);
  {}
  return ge::GRAPH_SUCCESS;
}}
struct MyOp2D : ops::OpDef {{
  explicit MyOp2D(const char* name) : OpDef(name) {{
    ops::OpAICoreConfig config;
    {}
    AICore().SetTiling(Tile).AddConfig("ascend910b", config);
  }}
}};
OP_ADD(MyOp2D);)",
                                              top, tiling, definition));
  }

  void write_kernel(std::string_view text, const std::string& name = "my_op2_d.cpp") const {
    write("op/op_kernel/" + name, fmt::format("#include \"kernel_operator.h\"\nusing namespace AscendC;\n{}", text));
  }

  std::string get(std::string_view arguments, std::string_view keys) const {
    return output_of(fmt::format("tilecalc run MyOp2D {} --plugin op --get {}", arguments, keys));
  }
};

constexpr std::string_view kOneToOne = R"(Input("x").DataType({ge::DT_INT32}); Output("y").Follow("x");)";

std::string storing(std::string_view value, std::string_view entry = "my_op2_d") {
  return fmt::format("__global__ __aicore__ void {}(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR) {{ *(int*)y = {}; }}",
                     entry, value);
}

}  // namespace

TEST_CASE("a kernel gets a struct for each class of the host's macros, its key and the macros of its ports") {
  const Project box;
  box.write_host(
      R"(BEGIN_TILING_DATA_DEF(Inner) TILING_DATA_FIELD_DEF(uint8_t, small); END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(Outer) TILING_DATA_FIELD_DEF(int16_t, first); TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF_ARR(float, 3, list); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(MyOp2D, Inner) REGISTER_TILING_DATA_CLASS(MyOp2D_7, Outer))",
      R"(Outer data; data.set_first(-2); data.inner.set_small(200); data.get_list()[2] = 1.5;
data.SaveToBuffer(context->GetRawTilingData()->GetData(), 99); context->GetRawTilingData()->SetDataSize(data.GetDataSize());
context->SetTilingKey(7);)",
      R"(Input("x").DataType({ge::DT_FLOAT16, ge::DT_FLOAT}); Input("bias").ParamType(ops::OPTIONAL).Follow("x"); Output("y").Follow("x");)");
  box.write_kernel(
      R"(extern "C" __global__ __aicore__ void my_op2_d(GM_ADDR x, GM_ADDR bias, GM_ADDR y, GM_ADDR, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  GET_TILING_DATA_MEMBER(Outer, inner, inner, tiling);
  auto* out = (DTYPE_Y*)y;
  out[0] = data.first; out[1] = inner.small; out[2] = data.list[2]; out[3] = bias == nullptr;
#if ORIG_DTYPE_X == DT_FLOAT16 && FORMAT_X == FORMAT_ND
  out[4] = TILING_KEY_IS(7) ? sizeof(DTYPE_X) : 0;
#else
  out[4] = 9;
#endif
})");
  CHECK(box.get("x=5:fp16", "run.outputs.y.values") == "[-2.0,200.0,1.5,1.0,2.0]\n");
  CHECK(box.get("x=5:fp32 bias=1", "run.outputs.y.values") == "[-2.0,200.0,1.5,0.0,9.0]\n");
}

TEST_CASE("a template key gives the entry its arguments") {
  const Project box;
  box.write("op/op_kernel/key.h", R"(#include "ascendc/host_api/tiling/template_argument.h"
ASCENDC_TPL_ARGS_DECL(MyOp2D, ASCENDC_TPL_DATATYPE_DECL(T, 1, 9), ASCENDC_TPL_UINT_DECL(mode, 2, ASCENDC_TPL_UI_LIST, 10, 30),
                      ASCENDC_TPL_BOOL_DECL(flag, 0, 1));)");
  box.write_host("#include \"../op_kernel/key.h\"", "context->SetTilingKey(GET_TPL_TILING_KEY(9, 30, 1));", kOneToOne);
  box.write_kernel("#include \"key.h\"\ntemplate <class T, int kMode, bool kFlag>\n" +
                   storing("sizeof(T) * 1000 + kMode * 10 + kFlag"));
  CHECK(box.get("x=1:int32", "run.outputs.y.values") == "[8301]\n");
}

TEST_CASE("a kernel's file may hold another chip's entry, and a launch") {
  const Project box;
  box.write_host("", "", kOneToOne);
  box.write_kernel(fmt::format(R"(#if __CCE_AICORE__ == 310
template <int kMode>
__global__ __aicore__ void other_entry(GM_ADDR x) {{ REGISTER_TILING_DEFAULT(Other); }}
#else
{}
#endif
#ifndef ASCENDC_CPU_DEBUG
void launch(GM_ADDR x) {{ own_entry<<<1, nullptr, nullptr>>>(x, x, x, x); }}
#endif)",
                               storing("7 + block_idx", "own_entry")));
  CHECK(box.get("x=1:int32", "run.outputs.y.values") == "[7]\n");
}

TEST_CASE("a kernel may take an instruction's address, copy through pointers, and wait on a variable of its own") {
  const Project box;
  box.write_host("", "context->SetBlockDim(2);", kOneToOne);
  box.write_kernel(R"(
using Ints = const LocalTensor<int>&;
template <void (*kCall)(Ints, Ints, Ints, const int32_t&)>
void Double(Ints values) { kCall(values, values, values, 8); }
__gm__ volatile int turn = 1;
__global__ __aicore__ void my_op2_d(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR) {
  while (turn != GetBlockIdx()) {}
  turn = 1 - turn;
  if (GetBlockIdx() == 1) return;
  const LocalTensor<int> values(TPosition::VECCALC, 0, 8);
  DataCopyPadGm2UBImpl((int*)values.GetPhyAddr(), (int*)x, {1, 32, 0, 0, 0}, {});
  PipeBarrier<PIPE_ALL>();
  Double<Add>(values);
  PipeBarrier<PIPE_ALL>();
  DataCopyUB2GMImpl((int*)y, (int*)values.GetPhyAddr(), {1, 1, 0, 0});
})");
  CHECK(box.get("x=8:int32:data=1,2,3,4,5,6,7,8", "run.outputs.y.values") == "[2,4,6,8,10,12,14,16]\n");
}

TEST_CASE("operators work on whole tensors, and a second TPipe fails only if both give out buffers") {
  const Project box;
  box.write_host("", "", kOneToOne);
  box.write_kernel(R"(__global__ __aicore__ void my_op2_d(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR) {
  TPipe idle, pipe;
  TBuf<> first, second;
  pipe.InitBuffer(first, 256);
  (*(int*)x == 0 ? pipe : idle).InitBuffer(second, 256);
  LocalTensor<int> a = first.Get<int>(), b = second.Get<int>();
  CreateVecIndex(a, 0, 64);
  b = a * a;
  b = b - a;
  ((int*)y)[0] = b.GetValue(63);
  LocalTensor<uint8_t> bits = second.Get<uint8_t>();
  bits = a == b;
  ((int*)y)[1] = bits.GetValue(0);
})");
  CHECK(box.get("x=2:int32:data=0,0", "run.outputs.y.values,run.problems.0.severity") == "[3906,5]\twarning\n");
  CHECK_THAT(box.run("tilecalc run MyOp2D x=2:int32:data=1,1 --plugin op").out,
             has_text("two TPipes give out the same UB"));
}

TEST_CASE("an optional output that is left alone is only a warning") {
  const Project box;
  box.write_host("", "", std::string(kOneToOne) + R"(Output("z").ParamType(ops::OPTIONAL).Follow("x");)");
  box.write_kernel(
      "__global__ __aicore__ void my_op2_d(GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR, GM_ADDR) { *(int*)y = 1; }");
  CHECK(box.get("x=1 z=1", "run.passed,run.problems.0.code,run.problems.0.severity") ==
        "true\tunwritten_output\twarning\n");
}

TEST_CASE("a dynamic port is a list of shapes and pointers") {
  const Project box;
  box.write_host(
      "", "",
      R"(Input("x").ParamType(ops::DYNAMIC).DataType({ge::DT_INT32}); Output("y").ParamType(ops::DYNAMIC).Follow("x");)");
  box.write_kernel(R"(__global__ __aicore__ void my_op2_d(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR) {
  ListTensorDesc inputs(x), outputs(y);
  for (uint32_t index = 0; index < inputs.GetSize(); ++index) {
    uint64_t shape[8] = {1};
    TensorDesc<int> tensor;
    tensor.SetShapeAddr(shape);
    inputs.GetDesc(tensor, index);
    for (int at = 0; at < shape[0]; ++at) outputs.GetDataPtr<int>(index)[at] = tensor.GetDataPtr()[at] + 10 * tensor.GetDim();
  }
})");
  const auto outputs_for = [&](std::string_view tensors) {
    return box.output_of(fmt::format(
        "tilecalc run MyOp2D {} --plugin op --json | jq -c '.run | [.passed, .outputs[][].values]'", tensors));
  };
  CHECK(outputs_for("x=2:int32:data=1,2 x=3:int32:data=3,4,5 y=2 y=3") == "[true,[11,12],[13,14,15]]\n");
  CHECK(outputs_for("'x=[]:int32:data=1' 'x=[]:int32:data=2'") == "[true,[1],[2]]\n");
  CHECK(box.output_of("tilecalc run MyOp2D x=2:int32 x=3:int32 y=2 y=3 --plugin op --save out >&2; ls out") ==
        "x.0.npy\nx.1.npy\ny.0.npy\ny.1.npy\n");
}

TEST_CASE("an output may be an input's memory, start with a value, or have a shape that the kernel computes") {
  const Project box;
  box.write_host(
      "", "context->SetNeedAtomic(*context->GetAttrs()->GetBool(0));",
      R"(Input("x").DataType({ge::DT_INT32}); Output("x").Follow("x"); Output("total").Follow("x").InitValue(5);
Output("odd").Follow("x").OutputShapeDependOnCompute(); Attr("preset").Bool();)");
  box.write_kernel(
      R"(__global__ __aicore__ void my_op2_d(GM_ADDR x, GM_ADDR x_ref, GM_ADDR total, GM_ADDR odd, GM_ADDR shapes, GM_ADDR, GM_ADDR) {
  uint64_t count = 0;
  for (int at = 0; at < 3; ++at) {
    if (((int*)x)[at] % 2 != 0) ((int*)odd)[count++] = ((int*)x)[at];
  }
  ((DTYPE_X_REF*)x_ref)[1] = 0;
  ((int*)total)[0] = ((int*)x)[0] + ((int*)x)[1];
  ((uint64_t*)shapes)[0] = 0x80000001;
  ((uint64_t*)shapes)[1] = count;
})");
  CHECK(box.get("x=3:int32:data=7,8,9 preset=true",
                "run.outputs.x.values,run.outputs.total.values,run.outputs.odd.values") == "[7,0,9]\t[7,5,5]\t[7,9]\n");
  CHECK(
      box.output_of("tilecalc run MyOp2D x=3:int32:data=7,8,9 preset=true --plugin op --save out --save-format bin >&2;"
                    "cat out/x.before.bin out/x.bin | od -An -tu4 | xargs") == "7 8 9 7 0 9\n");
  CHECK_THAT(box.run("tilecalc run MyOp2D x=3:int32:data=7,8,9 preset=false --plugin op").out,
             has_text("2 of the 3 elements of total are never written"));
}

TEST_CASE("inputs of any type are generated, and integers within their range") {
  const Project box;
  box.write_host(
      "", "",
      R"(Input("x").DataTypeList({ge::DT_INT64, ge::DT_COMPLEX64, ge::DT_INT4, ge::DT_BOOL}); Output("y").Follow("x");)");
  box.write_kernel(R"(__global__ __aicore__ void my_op2_d(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR) {
  for (int at = 0; at < (ORIG_DTYPE_X == DT_INT4 ? 50 : 100 * sizeof(DTYPE_X)); ++at) y[at] = x[at];
})");
  CHECK(box.get("x=100:int64:range=3,5", "run.passed,run.outputs.y.min,run.outputs.y.max") == "true\t3\t5\n");
  CHECK(box.get("x=100:bool", "run.passed,run.outputs.y.min,run.outputs.y.max") == "true\t0\t1\n");
  for (const char* dtype : {"complex64", "int4"}) {
    CHECK(box.output_of(
              fmt::format("tilecalc run MyOp2D x=100:{} --plugin op --save out --save-format bin --get run.passed &&"
                          "cmp out/x.bin out/y.bin && tr -d '\\0' < out/x.bin | wc -c | grep -qv '^.$'",
                          dtype)) == "true\n");
  }
}

TEST_CASE("the kernel is the one that the definition or a flag names, and follows an edit") {
  const Project box;
  box.write_host(
      "", "",
      fmt::format(R"({} config.ExtendCfgInfo("opFile.value", "named").ExtendCfgInfo("opInterface.value", "second");)",
                  kOneToOne));
  box.write_kernel(storing("1"));
  box.write_kernel("#include \"../shared/value.h\"\n" + storing("2", "first") + storing("kValue", "second"),
                   "named.cpp");
  box.write("CMakeLists.txt", "project(ops)");
  box.write("group/shared/op_kernel/value.h", "constexpr int kValue = 3;");
  CHECK(box.get("x=1:int32", "run.outputs.y.values") == "[3]\n");
  CHECK(box.get("x=1:int32 --kernel op/op_kernel/my_op2_d.cpp", "run.outputs.y.values") == "[1]\n");

  box.output_of("tilecalc build op -o op.so");
  box.write("group/shared/op_kernel/value.h", "constexpr int kValue = 4;");
  CHECK(box.output_of("mkdir elsewhere && cd elsewhere && tilecalc run MyOp2D x=1:int32 --plugin ../op.so --get "
                      "run.outputs.y.values") == "[4]\n");
}

TEST_CASE("a kernel is built for high performance, unless a flag asks for high precision") {
  const Project box;
  box.write_host("", "", kOneToOne);
  box.write_kernel(fmt::format("#if HIGH_PERFORMANCE == 1\n{}\n#else\n{}\n#endif", storing("1"), storing("2")));
  CHECK(box.get("x=1:int32", "run.outputs.y.values") == "[1]\n");
  CHECK(box.get("x=1:int32 -D HIGH_PRECISION=1", "run.outputs.y.values") == "[2]\n");
}

TEST_CASE("a kernel that does not compile stops a run, and nothing else") {
  const Project box;
  box.write_host("", "", kOneToOne);
  box.write_kernel(storing("AscendC::Scatter(x) + NoSuchCall(y)"));
  const Outcome outcome = box.run("tilecalc run MyOp2D x=1:int32 --plugin op");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("my_op2_d.cpp:3:") && has_text("tilecalc does not provide NoSuchCall, Scatter"));
  CHECK(box.output_of("tilecalc tile MyOp2D x=1:int32 --plugin op --get block_dim") == "1\n");
  CHECK_THAT(box.output_of("tilecalc explain MyOp2D x=1:int32 --plugin op --get explain.remarks"),
             has_text("does not compile"));
  CHECK(box.run("tilecalc sweep MyOp2D x=N:int32 --vary N=1..3 --plugin op --run").code == 1);
}

}  // namespace tilecalc::test
