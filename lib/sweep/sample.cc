#include "lib/sweep/sample.h"

#include <bit>

#include "lib/base/numbers.h"

namespace tilecalc {

std::string to_text(const Zone& zone) {
  if (zone.host_failure) return std::string(to_text(*zone.host_failure));
  if (zone.is_rejected()) return "rejected";
  std::string text(zone.strategy);
  if (zone.key) text += fmt::format(", key {}", *zone.key);
  if (!zone.path.empty()) text += fmt::format(", route {}", zone.path);
  return text;
}

void Sample::measure(const Visit& visit) {
  const Result& result = visit.result;
  point = visit.point;
  zone = {.strategy = result.accepted() ? result.strategy_name() : "",
          .key = result.plan ? std::optional(result.plan->key) : std::nullopt,
          .path = result.route ? result.route->path : ""};
  block_dim = result.plan ? result.plan->block_dim : 0;
  rejection = result.accepted() ? "" : result.reason.pattern();
  size = 0;
  for (const auto& input : visit.request.inputs) {
    if (input && input->shape && !input->shape->has_negative_extent()) {
      size = saturating_add(size, input->shape->elements());
    }
  }
  double most = 0;
  for (size_t index = 0; index < kMemories.size(); ++index) {
    if (result.peak[index] == 0) continue;
    const double share = share_of(result.peak[index], capacity_of(kMemories[index], visit.request.platform));
    if (share > most) fullest = kMemories[index];
    most = std::max(most, share);
  }
  fill = visit.request.op->plugin == nullptr ? std::optional(most) : std::nullopt;
  hazards = hazard_bits(result.warnings);
  if (const Warning* warning = host_failure_among(result.warnings)) {
    zone.host_failure = warning->hazard;
    failure = result.reason.text();
  }
}

uint32_t hazard_bits(const Warnings& warnings) {
  uint32_t bits = 0;
  for (const Warning& warning : warnings) bits |= 1U << static_cast<unsigned>(warning.hazard);
  return bits;
}

std::vector<Hazard> hazards_in(uint32_t bits) {
  std::vector<Hazard> hazards;
  for (; bits != 0; bits &= bits - 1) hazards.push_back(static_cast<Hazard>(std::countr_zero(bits)));
  return hazards;
}

Names hazard_names(uint32_t bits) {
  Names names;
  for (const Hazard hazard : hazards_in(bits)) names.push_back(to_text(hazard));
  return names;
}

void Digest::widen(const Sample& sample) {
  hazards |= sample.hazards;
  has_failed_run = has_failed_run || sample.run == RunState::kFailed;
  if (!sample.zone.key) return;
  block_dim.include(sample.block_dim);
  if (!sample.fill) return;
  if (*sample.fill > fill.most) fullest = sample.fullest;
  fill.include(*sample.fill);
}

void Digest::count(const Sample& sample) {
  widen(sample);
  ++points;
  if (sample.hazards != 0 || sample.run == RunState::kFailed) ++unsound;
}

}  // namespace tilecalc
