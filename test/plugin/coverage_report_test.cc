#include <string>
#include <string_view>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

// The tests name its lines by number.
constexpr std::string_view kTiling = R"(#include <cstdlib>
#include <unistd.h>
#include "register/op_impl_registry.h"
#include "split.h"
static ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t n = context->GetInputShape(0)->GetStorageShape()[0];
  if (n == 1) {
    context->SetTilingKey(1);

    context->SetScheduleMode(0);
  }
  if (n == 2)
    std::abort();
  if (n == 3)
    tilecalc_host::ReachClosedSource("Secret");
  if (n == 4)
    pause();
  return context->SetBlockDim(n < 100 ? Half<int>(n) : Half<long>(n));
}
IMPL_OP_OPTILING(Counted).Tiling(Tile);
)";

constexpr std::string_view kHeader = R"(template <class T>
T Half(T n) {
  if (n > 1000)
    return 1;
  return (n + 1) / 2;
}
)";

constexpr std::string_view kInference = R"(#include "register/op_impl_registry.h"
static ge::graphStatus Infer(gert::InferShapeContext*) { return ge::GRAPH_SUCCESS; }
IMPL_OP_INFERSHAPE(Counted).InferShape(Infer);
)";

void check_lines(const Sandbox& box) {
  const auto sweep = [&](std::string_view values) {
    return box.run(
        fmt::format("tilecalc sweep Counted x=N --vary N={} --plugin op --coverage --timeout 1 --get status", values));
  };
  const Outcome outcome = sweep("10,11");
  CHECK(outcome.code == 0);
  CHECK(outcome.out == "ok\nok\n");
  CHECK(outcome.err == R"(Coverage of the tiling source: 10 of 16 lines (62.5%)
  op/op_host/counted_tiling.cpp: 7 of 12 lines (58.3%)
    not reached  8-10, 13, 15, 17
  op/op_host/split.h: 3 of 4 lines (75.0%)
    not reached  4
)");
  // Each of these ends the server that has counted the first point. No command sees the counts of the one before it.
  CHECK_THAT(sweep("1,2").err, has_text("not reached  15, 17\n"));
  CHECK_THAT(sweep("1,3").err, has_text("not reached  13, 17\n"));
  CHECK_THAT(sweep("1,4").err, has_text("not reached  13, 15\n"));
  CHECK_THAT(sweep("5,2000").err, has_text("split.h: 4 of 4 lines"));
}

void check_commands(const Sandbox& box) {
  CHECK_THAT(box.output_of("tilecalc sweep Counted x=N --vary N=1 --plugin op --coverage"),
             has_text("not reached  13, 15, 17\n"));
  box.output_of("tilecalc sweep Counted x=N --vary N=1 --plugin op --coverage --cases > suite.jsonl");
  CHECK_THAT(box.output_of("tilecalc check suite.jsonl --coverage --plugin op"),
             has_text("not reached  13, 15, 17\n") && has_text("1 passed"));
}

void check_refusals(const Sandbox& box) {
  const auto refusal = [&](std::string_view script) {
    const Outcome outcome = box.run(script);
    CHECK(outcome.code == 2);
    return outcome.err;
  };
  CHECK_THAT(refusal("tilecalc sweep Round x=N --vary N=1..2 --coverage"), has_text("Round is built in"));
  CHECK_THAT(refusal("tilecalc build op -o op.so; tilecalc check suite.jsonl --plugin op.so --coverage"),
             has_text("give --plugin the folder of its sources"));
  CHECK_THAT(refusal("GCOV=no-such-gcov tilecalc check suite.jsonl --plugin op --coverage"),
             has_text("cannot start no-such-gcov") && has_text("$GCOV"));
  CHECK_THAT(refusal("GCOV=false tilecalc check suite.jsonl --plugin op --coverage"),
             has_text("cannot read the counts"));
}

// One test case, so that the plugin is built once.
TEST_CASE("coverage names the lines of the tiling source that no case reached") {
  const Sandbox box;
  box.output_of("mkdir -p op/op_host");
  box.write("op/op_host/counted_tiling.cpp", kTiling);
  box.write("op/op_host/split.h", kHeader);
  box.write("op/op_host/counted_infershape.cpp", kInference);
  check_lines(box);
  check_commands(box);
  check_refusals(box);
}

}  // namespace
}  // namespace tilecalc::test
