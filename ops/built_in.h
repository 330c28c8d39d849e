#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "lib/model/operator.h"
#include "lib/tiling/split.h"
#include "lib/tiling/strategy_table.h"

// What a built-in operator consists of.
namespace tilecalc {

class FieldCheck;
class Launch;

/// The functions of one strategy that take a plan or a key.
struct StrategyCode {
  bool (*has_key)(uint64_t key);  // no other strategy of the operator has the same key
  const StructLayout& (*layout)();
  Stages (*stages)(const Plan&);
  void (*kernel)(Launch&, const Plan&);
  Outline (*outline)(const Plan&);
  /// States what the three above need of the fields. It is asked only about an edited plan.
  void (*rules)(FieldCheck&);
  /// Optional: takes any key apart. It is null if the key is a plain number.
  std::vector<TemplateArgument> (*template_arguments)(uint64_t key) = nullptr;
  /// Optional: warns of this strategy's own hazards. Overflows follow from `stages`, and need no code here.
  void (*audit)(const Case&, const Plan&, Warnings&) = nullptr;
};

/// For `StrategyCode::has_key`.
template <uint64_t... kKeys>
constexpr bool key_among(uint64_t key) {
  return ((key == kKeys) || ...);
}

/// A row of an operator's table of strategies. The order of the table is their priority.
template <class Problem>
struct StrategyRow {
  Strategy strategy;
  StrategyCode code;
  Attempt (*attempt)(const Problem&, const Platform&);
};

/// The functions of an operator as a whole. `Operator` describes each under the same name.
struct OperatorCode {
  Result (*tile)(const Case&);  // pure, so that any thread may call it
  ValueRange (*input_range)(const Case&, size_t input);
  Reference (*reference)(const Case&, std::span<const Tensor> inputs, Threads&);

  // The rest are optional.
  void (*complete_shorthand)(Case&) = nullptr;
  int64_t (*multiply_adds)(const Case&) = nullptr;
  int64_t (*reference_bytes)(const Case&) = nullptr;
  json::Value (*result_keys)() = nullptr;  // beyond those that follow from its strategies and its signature
  void (*translate_call)(RecordedCall&) = nullptr;
  std::optional<uint64_t> usual_key{};  // for data without a key, if each other strategy has to be asked for
};

/// `strategy_code` has an entry for each of `facts.strategies`.
std::shared_ptr<const Operator> make_built_in(OperatorFacts facts, std::vector<StrategyCode> strategy_code,
                                              const OperatorCode& code);

/// The same from a table of `StrategyRow`, which must outlive the operator.
template <class Problem, size_t kRows>
std::shared_ptr<const Operator> make_built_in(OperatorFacts facts, const std::array<StrategyRow<Problem>, kRows>& table,
                                              const OperatorCode& code) {
  std::vector<StrategyCode> strategy_code;
  for (const StrategyRow<Problem>& row : table) {
    facts.strategies.push_back(&row.strategy);
    strategy_code.push_back(row.code);
  }
  return make_built_in(std::move(facts), std::move(strategy_code), code);
}

}  // namespace tilecalc
