#pragma once

#include <optional>

#include "ops/batch_norm_grad/strategies/rules.h"
#include "ops/batch_norm_grad/tiling/outlines.h"
#include "ops/built_in.h"

// In the names, "r" is an axis that is summed over and "a" that of the channels: "rar" has columns and "ra" has none.
namespace tilecalc::batch_norm_grad {

using Row = StrategyRow<Problem>;

extern const Row kRarSplitCoreR1;
extern const Row kRarSplitCoreR0;
extern const Row kInferChannelLast;
extern const Row kInfer;
extern const Row kRarFullLoad;
extern const Row kRaSplitR;
extern const Row kRaFullLoad;
extern const Row kRarRecompute;
extern const Row kRaRecompute;

enum class Mode : uint8_t { kTraining, kInference };
enum class Axes : uint8_t { kRar, kRa };

/// The condition that every strategy starts with.
inline std::optional<Refusal> unless_problem_is(Mode mode, Axes axes, const Problem& problem) {
  if (problem.training != (mode == Mode::kTraining)) return decline("is_training is {}", problem.training);
  if (axes == Axes::kRar && problem.view.columns == 1) return decline("r0 is 1: the channels come last");
  if (axes == Axes::kRa && problem.view.columns > 1) {
    return decline("r0 is {}: the channels do not come last", problem.view.columns);
  }
  return std::nullopt;
}

constexpr Strategy strategy(std::string_view name, std::string_view summary, bool ignores_block_size = false) {
  return {.name = name, .summary = summary, .shipped_for = Soc::kAscend950, .ignores_block_size = ignores_block_size};
}

template <class Tiling, uint64_t... kKeys>
constexpr StrategyCode code(Stages (*stages)(const Plan&), void (*kernel)(Launch&, const Plan&),
                            Outline (*outline)(const Plan&), void (*rules)(FieldCheck&),
                            void (*audit)(const Case&, const Plan&, Warnings&) = nullptr) {
  return {
      key_among<kKeys...>, layout_of<Tiling>, stages, kernel, outline, rules, /*template_arguments=*/nullptr, audit};
}

}  // namespace tilecalc::batch_norm_grad
