#include <algorithm>

#include "lib/analysis/run/judge.h"
#include "lib/tiling/audit.h"
#include "lib/tiling/tile.h"
#include "ops/operators.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

/// Copies x to y, whatever their type. It states no buffers, and has no reference.
class Copy final : public Operator {
 public:
  Copy()
      : Operator({.name = "Round",
                  .summary = "",
                  .example = "",
                  .kind = CoreKind::kVector,
                  .home_part = "",
                  .signature = {{{"x", ""}}, {}, {{"y", ""}}},
                  .hazards = {}}) {}

  Result tile(const Case& request) const override {
    return {.plan = Plan{.data = TilingData(layout_, std::span<const std::byte>()), .strategy = &strategy_},
            .outputs = {{request.input(0)}}};
  }
  void audit(const Case& /*request*/, const Plan& /*plan*/, std::span<const Output> /*outputs*/,
             Warnings& /*warnings*/) const override {}
  Outline outline(const Case& /*request*/, const Result& /*result*/) const override { return {}; }
  std::vector<json::Value> result_keys() const override { return {}; }
  Execution execute(const Case& /*request*/, const Result& /*result*/, GlobalMemory& memory, Threads& /*threads*/,
                    Records /*records*/) const override {
    std::ranges::copy(memory.inputs[0].bytes(), memory.outputs[0].bytes().begin());
    return {};
  }

 private:
  StructLayout layout_{};
  Strategy strategy_{};
};

RunReport copy(const GivenTensor& x, const std::optional<GivenTensor>& y = std::nullopt) {
  static const Copy op;
  const Case request{
      .op = &op, .name = "", .platform = {}, .inputs = {x}, .attributes = {}, .outputs = {y}, .assumed = {}};
  Threads threads(1);
  return run(request, tile(request), {}, threads);
}

TEST_CASE("a copy of a catalogue gains an operator, and the original stays as it was") {
  Catalogue extended = built_in_operators();
  extended.add(std::make_shared<Copy>());
  CHECK(extended.names() == built_in_operators().names());
  CHECK(extended.find("round")->strategies.empty());
  CHECK(built_in_operators().find("round")->strategies.size() == 2);
}

TEST_CASE("a run takes tensors of any standard type, and is judged by golden values or by nothing") {
  const Dtype dtype =
      GENERATE(Dtype::kBool, Dtype::kInt8, Dtype::kUint16, Dtype::kInt64, Dtype::kUint64, Dtype::kFloat64);
  const GivenTensor x{.shape = Shape{2}, .dtype = dtype, .data = std::vector{1.0, 0.0}};
  CHECK(copy(x, x).passed());
  CHECK(failures_of(copy(x, GivenTensor{.data = std::vector{1.0, 1.0}})) ==
        "y: 1 of 2 values differ; element 1 is 0 and should be 1");
  const RunReport generated = copy({.shape = Shape{999}, .dtype = dtype, .range = ValueRange{0, 1}});
  CHECK(generated.against() == "none");
  CHECK(std::abs(generated.outputs.at(0).statistics.spread.value_or(Statistics::Spread{}).mean - 0.5) < 0.05);
}

TEST_CASE("a run tells apart integers that float64 cannot, and refuses a type without arithmetic by name") {
  const GivenTensor x{.shape = Shape{1}, .dtype = Dtype::kInt64, .data = std::vector{0x1p53}};
  GivenTensor y = x;
  y.long_integers[0] = (int64_t{1} << 53) + 1;
  CHECK_FALSE(copy(x, y).passed());
  CHECK_THROWS_WITH(copy({.shape = Shape{1}, .dtype = Dtype::kHifloat8}), has_text("hifloat8"));
}

TEST_CASE("the outputs of one tiling can judge those of another") {
  const Trial trial("Round x=99999:fp16 decimals=1");
  for (const auto& [other, agrees] : {std::pair("decimals=1 +core_count=3", true), {"decimals=0", false}}) {
    Judge judge;
    judge.goldens.emplace_back(std::move(Trial(std::string("Round x=99999:fp16 ") + other).run().memory.outputs[0]));
    RunReport report = trial.run(2, {.verify = false});
    report.outputs.clear();
    Threads threads(1);
    judge_run(trial.request, trial.result, judge, {}, threads, report);
    CHECK(report.passed() == agrees);
  }
}

TEST_CASE("a plan that is edited after it was chosen gets an audit of its own") {
  Trial trial("Round x=1024:fp16");
  CHECK(trial.result.warnings.empty());
  trial.result = choose_plan(trial.request);
  audit(trial.request, trial.set_field("tileDataNum", 100'000).result);
  CHECK(codes_of(trial.result.warnings) == "ub_overflow");
}

}  // namespace

}  // namespace tilecalc::test
