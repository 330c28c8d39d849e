#include <string>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

/// Runs a script in which `$OP` is the fixture's folder, and `$UT` that of its tests.
Outcome run_in(const Sandbox& box, std::string_view script) {
  return box.run(fmt::format("OP=$SOURCE/test/plugin/unit_tests/scale; UT=$OP/tests/ut/op_host\n{}", script));
}

TEST_CASE("a unit test with TilingContextPara becomes cases that pass") {
  const Sandbox box;
  const Outcome imported = run_in(box, R"(tilecalc import "$UT/test_scale_parameters.cpp" --timeout 2 > cases.jsonl)");
  CHECK(imported.code == 0);
  CHECK_THAT(imported.err, has_text("6 cases from 11 rows; 5 skipped") && has_text("Scale: the call repeats another") &&
                               has_text("the test is disabled") && has_text("calls no registered tiling function") &&
                               has_text("dies of SIGABRT") && has_text("takes longer than --timeout") &&
                               has_text("no test reaches the assertions at test_scale_parameters.cpp:76\n"));
  const auto line = [&](std::string_view name) {
    return box.output_of(fmt::format("grep 'Scale.{}\"' cases.jsonl", name));
  };
  CHECK_THAT(line("words"),
             has_text(R"("tiling_only":true,"compile_info_bytes":"0700000001000000","inputs":{"x":{"shape":[8],)") &&
                 has_text(R"("attrs":{"factor":2.0})") && has_text(R"("vector_cores":64,"ub_size":262144)") &&
                 has_text(R"("expect":{"status":"ok","tiling_key":10,"workspace_size":512,"tiling_bytes":)"
                          R"("080000000000000001000000010000000000004000000002.............."})"));
  CHECK_THAT(line("wrong_type"), has_text(R"("expect":{"status":"rejected"})"));
  CHECK_THAT(line("no_attribute"), has_text(R"("by_position":true)") && has_text(R"("expect":{"status":"rejected"})"));
  CHECK_THAT(line("fields"), has_text(R"("base":"Ascend950)") && has_text(R"("caller":"graph")") &&
                                 has_text(R"("axis":{"shape":[1],"dtype":"int32","format":"ND","data":[-3]})") &&
                                 has_text("does not cover the assertions at test_scale_parameters.cpp:48, 49, 50\"") &&
                                 has_text(R"("block_dim":7,"workspace_size":512,"tiling_bytes":")" +
                                          std::string(32, '?') + "00000040fdff00??\""));
  CHECK_THAT(line("two_calls"), has_text(R"("expect":{"tiling_key":10})"));
  CHECK_THAT(line("two_calls#2"), has_text(R"("expect":{"tiling_key":11})") && has_text("does not cover"));
  CHECK_THAT(run_in(box, R"(tilecalc check cases.jsonl --plugin "$OP" --strict)").out, has_text("6 passed, 0 failed"));

  const auto checked_with = [&](std::string_view edit) {
    return run_in(box, fmt::format(R"(sed '{}' cases.jsonl | tilecalc check - --plugin "$OP")", edit)).out;
  };
  CHECK_THAT(checked_with("s,fdff00??,feff00??,"),
             has_text("the first difference is at byte 20") && has_text("1 failed"));
  CHECK_THAT(checked_with("s,fdff00??,fdff00,"), has_text("at byte 23"));
  CHECK_THAT(checked_with("s,fdff00??,fdff00????,"), has_text("at byte 24"));
  CHECK_THAT(checked_with("s,fdff00??,fd*,"), has_text("0 failed"));
  CHECK_THAT(checked_with(R"(s/"by_position":true,//)"), has_text("1 failed"));  // the attribute gets its default
}

TEST_CASE("a unit test that fakes its own contexts becomes cases that pass") {
  const Sandbox box;
  const Outcome imported = run_in(box, R"(tilecalc import --from unit-test "$UT/test_scale_faker.cpp" > cases.jsonl)");
  CHECK(imported.err == "5 cases from 5 rows; 0 skipped\n");
  const std::string cases = box.read("cases.jsonl");
  CHECK_THAT(cases, has_text(R"("name":"Rows/Scale.row/small")") && has_text(R"("name":"Threads.rows#2")") &&
                        has_text(R"("cube_cores":5,"vector_cores":5,"ub_size":4352,"l1_size":8448)") &&
                        has_text(R"("compile_info":{"hardware_info":{"UB_SIZE":4096,)") &&
                        has_text(R"("origin_shape":[1,1,8],"origin_format":"NHWC")") && !has_text("does not cover"));
  // The test has replaced one parsed field, and leaves out a word under this key.
  CHECK_THAT(
      box.output_of("grep /large cases.jsonl"),
      has_text(R"("compile_info_bytes":"02000000")") &&
          has_text(R"({"status":"ok","tiling_key":11,"block_dim":2,"tiling_bytes":"2c010000????????0300000000100000)"));
  CHECK(box.output_of("grep -c rejected cases.jsonl") == "2\n");
  CHECK_THAT(run_in(box, R"(tilecalc check cases.jsonl --plugin "$OP" --strict)").out, has_text("5 passed, 0 failed"));
  CHECK_THAT(run_in(box, R"(tilecalc import "$UT/test_scale_faker.cpp" -p 950)").out,
             has_text(R"("base":"Ascend950)") && has_text(R"("ub_size":4096)"));
}

TEST_CASE("what a case expects comes from the test, whatever the operator does") {
  const Sandbox box;
  box.write("test_alone.cpp", R"(#include <gtest/gtest.h>
#include "tiling_case_executor.h"
TEST(Alone, wrong_key) {
  const gert::TilingContextPara::TensorDescription x({{8}, {8}}, ge::DT_FLOAT, ge::FORMAT_ND);
  const gert::TilingContextPara para("Scale", {x}, {x}, {{"f", Ops::Math::AnyValue::CreateFrom<float>(1)}});
  ExecuteTestCase(para, ge::GRAPH_SUCCESS, 99, EMPTY_EXPECT_TILING_DATA, {512});
}
)");
  const Outcome nameless = run_in(box, "tilecalc import --from unit-test . | tee cases.jsonl");
  CHECK_THAT(nameless.err, has_text("the tensors of Scale get made-up names"));
  CHECK_THAT(nameless.out, has_text(R"("by_position":true,"inputs":{"x0":)") && has_text(R"("attrs":{"f":1.0})"));
  CHECK_THAT(run_in(box, R"(tilecalc check cases.jsonl --plugin "$OP")").out,
             has_text("tiling_key: expected 99, got 10"));
  CHECK_THAT(run_in(box, R"(tilecalc import test_alone.cpp --plugin "$OP")").out,
             has_text(R"("inputs":{"x":)") && has_text(R"("tiling_key":99)") && !has_text("by_position"));
}

TEST_CASE("a file that is no working unit test is an error") {
  const Sandbox box;
  box.write("plain.cpp", "int main() {}\n");
  box.write("broken.cpp", "#include <gtest/gtest.h>\nTEST(A, b) { Missing(); }\n");
  box.write("early.cpp", "#include <gtest/gtest.h>\nint early = (std::abort(), 0);\nTEST(A, b) {}\n");
  for (const auto& [file, cause] : {std::pair("plain.cpp", "plain.cpp: not a unit test"),
                                    {"broken.cpp", "Missing"},
                                    {"early.cpp", "early.cpp: outside any test, the program dies of SIGABRT"},
                                    {"examples/import", "no file in the folder is a unit test"},
                                    {"-", "cannot come from standard input"}}) {
    const Outcome outcome = box.run(fmt::format("tilecalc import --from unit-test {}", file));
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text(cause));
  }
}

TEST_CASE("a case can give a plugin views and bytes of compile info") {
  const Sandbox box;
  const auto tiled = [&](std::string_view arguments) {
    return run_in(
        box, fmt::format(R"(tilecalc tile Scale {} --plugin "$OP" --get block_dim,tiling_data.ubSize,workspace_size)",
                         arguments));
  };
  CHECK(tiled("x=8 'compile_info_bytes=03'").out == "3\t0\t512\n");
  CHECK(tiled(R"(x=8 'compile_info_bytes=03??' 'compile_info={}')").out == "3\t196352\t512\n");
  CHECK(tiled("x=8:fp32:strides=2:offset=5").out == "48\t196352\t519\n");
  CHECK(tiled("'x=8:fp32:strides=[]:offset=5'").out == "48\t196352\t517\n");
  CHECK_THAT(tiled("x=8:fp32:strides=1:offset=-1").err, has_text("the offset is negative"));
  CHECK_THAT(tiled("x=8 compile_info_bytes=03f").err, has_text("byte 1 is neither two hexadecimal digits"));
}

}  // namespace
}  // namespace tilecalc::test
