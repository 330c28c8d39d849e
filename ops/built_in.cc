#include "ops/built_in.h"

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/exec/launch.h"
#include "lib/formats/results/result_keys.h"
#include "lib/tiling/field_check.h"

namespace tilecalc {
namespace {

/// Compares the elements of the first output with those that the cores have in the pass that writes it.
void audit_shares(const Outline& outline, int64_t cores, int64_t elements, Warnings& warnings) {
  if (outline.divisions.empty()) return;
  int64_t shared = 0;
  for (int64_t core = 0; core < cores; ++core) {
    for (const Box& box : outline.divisions[outline.principal].share_of(core)) {
      shared = saturating_add(shared, Division::elements_in(box));
    }
  }
  if (shared < elements && !has_warning(warnings, Hazard::kUnwrittenOutput)) {
    warn(warnings, Hazard::kUnwrittenOutput, "the cores' shares hold {} of the output's {} elements", shared, elements);
  }
}

/// A device stops at a misaligned address, and an invalid plan has no meaning. Any other plan is followed.
std::optional<Execution> refusal_to_start(const Plan& plan, const Warnings& warnings) {
  if (!has_warning(warnings, Hazard::kInvalidTiling) && !has_warning(warnings, Hazard::kMisaligned)) {
    return std::nullopt;
  }
  Execution execution{.problems = {}, .stopped = true, .cores = plan.cores()};
  std::ranges::transform(warnings, std::back_inserter(execution.problems), problem_of);
  return execution;
}

class BuiltInOperator final : public Operator {
 public:
  BuiltInOperator(OperatorFacts facts, std::vector<StrategyCode> strategy_code, const OperatorCode& code)
      : Operator(std::move(facts)), strategy_code_(std::move(strategy_code)), code_(code) {}

  void complete_shorthand(Case& request) const override {
    if (code_.complete_shorthand != nullptr) code_.complete_shorthand(request);
  }

  void translate_call(RecordedCall& call) const override {
    if (code_.translate_call != nullptr) code_.translate_call(call);
  }

  Result tile(const Case& request) const override { return code_.tile(request); }

  void audit(const Case& request, const Plan& plan, std::span<const Output> outputs,
             Warnings& warnings) const override {
    const StrategyCode& code = code_of(plan.strategy);
    if (plan.unedited) {
      FieldCheck check(request, plan);
      code.rules(check);
      warnings = std::move(check).finish();
      if (has_warning(warnings, Hazard::kInvalidTiling)) return;
      audit_shares(code.outline(plan), plan.cores(), outputs.front().type.shape.elements(), warnings);
    }
    if (code.audit != nullptr) code.audit(request, plan, warnings);
  }

  std::optional<Stages> stages(const Plan& plan) const override { return code_of(plan.strategy).stages(plan); }

  Outline outline(const Case& /*request*/, const Result& result) const override {
    if (!result.plan) return {};
    if (is_unusable(result)) {
      return {
          .remarks = {"the tiling is invalid, so the cores' shares, their memories and the bytes moved are not known"},
          .key = template_arguments(result.plan->key),
          .knows_traffic = false};
    }
    Outline outline = code_of(result.plan->strategy).outline(*result.plan);
    outline.key = template_arguments(result.plan->key);
    return outline;
  }

  std::vector<TemplateArgument> template_arguments(uint64_t key) const override {
    const Strategy* strategy = strategy_with(key);
    const auto unpack = strategy != nullptr ? code_of(strategy).template_arguments : nullptr;
    return unpack != nullptr ? unpack(key) : std::vector<TemplateArgument>();
  }

  TilingStruct struct_for(std::optional<uint64_t> key, std::optional<size_t> size, const Plan* expected,
                          std::vector<std::string>& notes) const override {
    if (!key && code_.usual_key) key = expected != nullptr ? expected->key : *code_.usual_key;
    if (key) {
      const Strategy* strategy = strategy_with(*key);
      if (strategy == nullptr) fail("no strategy of {} has the tiling key {}", name, *key);
      return {.strategy = strategy, .layout = &code_of(strategy).layout()};
    }
    TilingStruct found = only_struct([](const StructLayout& /*any*/) { return true; });
    if (found.layout != nullptr) return found;
    if (expected != nullptr) {
      notes.push_back(
          fmt::format("no key is given, so the struct is that of the case's strategy, {}", expected->strategy->name));
      return only_struct([&](const StructLayout& layout) { return &layout == &expected->data.layout(); });
    }
    found = only_struct([&](const StructLayout& layout) { return layout.size == size; });
    if (found.layout == nullptr) fail("{} has a struct for each strategy; give the tiling key with --key", name);
    notes.push_back(fmt::format("no key is given, so the struct is the only one of {} bytes", found.layout->size));
    return found;
  }

  std::vector<json::Value> result_keys() const override {
    std::vector<json::Value> specimens;
    if (code_.result_keys != nullptr) specimens.push_back(code_.result_keys());
    for (const StrategyCode& code : strategy_code_) {
      specimens.push_back(tiling_data_specimen(code.layout()));
      if (code.template_arguments != nullptr) specimens.push_back(key_specimen(names_of(code.template_arguments(0))));
    }
    for (const TensorParameter& output : signature.outputs) {
      specimens.push_back(output_specimen(output.name, /*is_list=*/false));
      specimens.push_back(run_output_specimen(output.name));
    }
    return specimens;
  }

  Execution execute(const Case& request, const Result& result, GlobalMemory& memory, Threads& threads,
                    Records records) const override {
    if (!result.plan) return {};
    if (auto refusal = refusal_to_start(*result.plan, result.warnings)) return *std::move(refusal);
    return Launch::execute(code_of(result.plan->strategy).kernel, request, *result.plan, result.outputs, memory,
                           threads, records.tiles);
  }

  ValueRange input_range(const Case& request, size_t input) const override { return code_.input_range(request, input); }

  Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) const override {
    return code_.reference(request, inputs, threads);
  }

  int64_t reference_bytes(const Case& request) const override {
    return code_.reference_bytes != nullptr ? code_.reference_bytes(request) : 0;
  }

  std::optional<int64_t> multiply_adds(const Case& request) const override {
    return code_.multiply_adds != nullptr ? std::optional(code_.multiply_adds(request)) : std::nullopt;
  }

 private:
  const StrategyCode& code_of(const Strategy* strategy) const {
    return strategy_code_.at(std::ranges::find(strategies, strategy) - strategies.begin());
  }

  const Strategy* strategy_with(uint64_t key) const {
    const auto has_key = [&](const Strategy* each) { return code_of(each).has_key(key); };
    if (std::ranges::count_if(strategies, has_key) > 1) throw std::logic_error("two strategies share a key");
    const auto found = std::ranges::find_if(strategies, has_key);
    return found != strategies.end() ? *found : nullptr;
  }

  /// Finds the struct that `suits`, if exactly one does. Its strategy stays unknown if several strategies share it.
  template <class Suits>
  TilingStruct only_struct(Suits suits) const {
    TilingStruct only;
    for (const Strategy* strategy : strategies) {
      const StructLayout& layout = code_of(strategy).layout();
      if (!suits(layout)) continue;
      if (only.layout != nullptr && only.layout != &layout) return {};
      only = {.strategy = only.layout == nullptr ? strategy : nullptr, .layout = &layout};
    }
    return only;
  }

  std::vector<StrategyCode> strategy_code_;
  OperatorCode code_;
};

}  // namespace

std::shared_ptr<const Operator> make_built_in(OperatorFacts facts, std::vector<StrategyCode> strategy_code,
                                              const OperatorCode& code) {
  return std::make_shared<BuiltInOperator>(std::move(facts), std::move(strategy_code), code);
}

}  // namespace tilecalc
