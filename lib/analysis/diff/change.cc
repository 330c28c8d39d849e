#include "lib/analysis/diff/change.h"

#include <algorithm>
#include <array>

#include "lib/analysis/diff/differences.h"
#include "lib/analysis/hazard_bits.h"

namespace tilecalc {
namespace {

using Type = ChangeKind::Type;

struct TypeFacts {
  std::string_view title;
  std::string_view key;
};

// In the order of the enum.
constexpr auto kTypes = std::to_array<TypeFacts>({
    {"newly has {0}", "status"},
    {"the run newly fails", "run"},
    {"newly warns of {0}", "warnings"},
    {"newly rejected", "reason"},
    {"the outputs have other values", "run.outputs"},
    {"slower by the estimate", "explain.estimate"},
    {"the run has other findings", "run.problems"},
    {"the outputs have other shapes or types", "outputs"},
    {"route {0} -> {1}", "route"},
    {"strategy {0} -> {1}", "strategy"},
    {"another tiling key", "tiling_key"},
    {"another block dim", "block_dim"},
    {"another workspace size", "workspace_size"},
    {"another schedule mode", "schedule_mode"},
    {"other fields in {0}", "tiling_data"},
    {"faster by the estimate", "explain.estimate"},
    {"no longer warns of {0}", "warnings"},
    {"newly accepted", "reason"},
    {"the run newly passes", "run"},
    {"no longer has {0}", "reason"},
});

bool have_same_layout(const Field& first, const Field& second) {
  const auto facts_of = [](const Field& field) {
    return std::tie(field.name, field.type, field.offset, field.size, field.length, field.first_bit, field.bits);
  };
  return facts_of(first) == facts_of(second) && std::ranges::equal(first.members, second.members, have_same_layout);
}

/// The order of the fields does not count.
bool have_same_names(const std::vector<Field>& first, const std::vector<Field>& second) {
  return first.size() == second.size() && std::ranges::all_of(first, [&](const Field& field) {
           const auto other = index_of(second, field.name);
           return other && have_same_names(field.members, second[*other].members);
         });
}

/// Looks only for the plain case: an integer of the struct's own whose bytes differ.
bool has_other_integer(const TilingData& first, const TilingData& second, const std::vector<Field>& fields) {
  return std::ranges::any_of(fields, [&](const Field& field) {
    if (field.type == FieldType::kStruct) return has_other_integer(first, second, field.members);
    const bool is_integer = field.is_integer() && field.bits == 0;
    return is_integer && field.offset + field.size <= std::min(first.bytes().size(), second.bytes().size()) &&
           !std::ranges::equal(first.bytes().subspan(field.offset, field.size),
                               second.bytes().subspan(field.offset, field.size));
  });
}

void add_warning_kinds(uint64_t hazards, Type of_failure, Type of_other, std::vector<ChangeKind>& kinds) {
  for (const Hazard hazard : hazards_in(hazards)) {
    kinds.push_back({.type = is_host_failure(hazard) ? of_failure : of_other, .first = to_text(hazard)});
  }
}

bool have_same_outputs(const Result& first, const Result& second) {
  return std::ranges::equal(first.outputs, second.outputs, [](const Output& one, const Output& other) {
    return one.type.shape == other.type.shape && one.type.dtype == other.type.dtype;
  });
}

}  // namespace

std::string to_text(const ChangeKind& kind) {
  return fmt::format(fmt::runtime(kTypes.at(static_cast<size_t>(kind.type)).title), kind.first, kind.second);
}

std::string_view key_of(const ChangeKind& kind) { return kTypes.at(static_cast<size_t>(kind.type)).key; }

void ChangeFinder::add_kinds(const Result& first, const Result& second, std::vector<ChangeKind>& kinds) {
  const uint64_t before = hazard_bits(first.warnings);
  const uint64_t after = hazard_bits(second.warnings);
  // A case that is newly rejected has lost its warnings, which is no gain.
  const bool is_newly_rejected = first.accepted() && !second.accepted();
  add_warning_kinds(after & ~before, Type::kNewlyCrashes, Type::kNewlyWarns, kinds);
  if (!is_newly_rejected) add_warning_kinds(before & ~after, Type::kNoLongerCrashes, Type::kNoLongerWarns, kinds);
  if (first.accepted() != second.accepted()) {
    if (host_failure_among((is_newly_rejected ? second : first).warnings) != nullptr) return;
    return kinds.push_back({.type = is_newly_rejected ? Type::kNewlyRejected : Type::kNewlyAccepted});
  }
  if (!first.accepted()) return;
  if (!have_same_outputs(first, second)) kinds.push_back({.type = Type::kOutputs});
  const auto path_of = [](const Result& result) { return result.route ? result.route->path : "none"; };
  if (path_of(first) != path_of(second)) kinds.push_back({Type::kRoute, path_of(first), path_of(second)});
  if (first.strategy_name() != second.strategy_name()) {
    kinds.push_back({Type::kStrategy, first.strategy_name(), second.strategy_name()});
  }
  if (first.plan && second.plan) add_plan_kinds(*first.plan, *second.plan, kinds);
}

// Another strategy has another key and other fields as a matter of course.
void ChangeFinder::add_plan_kinds(const Plan& first, const Plan& second, std::vector<ChangeKind>& kinds) {
  if (first.block_dim != second.block_dim) kinds.push_back({.type = Type::kBlockDim});
  if (first.workspace_size != second.workspace_size) kinds.push_back({.type = Type::kWorkspace});
  if (first.schedule_mode != second.schedule_mode) kinds.push_back({.type = Type::kScheduleMode});
  if (first.strategy->name != second.strategy->name) return;
  if (first.key != second.key) kinds.push_back({.type = Type::kKey});
  if (!have_same_fields(first.data, second.data)) {
    kinds.push_back({.type = Type::kFields, .first = first.strategy->name});
  }
}

bool ChangeFinder::have_same_fields(const TilingData& first, const TilingData& second) {
  if (&first.layout() != first_layout_ || &second.layout() != second_layout_) {
    first_layout_ = &first.layout();
    second_layout_ = &second.layout();
    const std::vector<Field>& fields = first_layout_->fields;
    likeness_ = have_same_names(fields, second_layout_->fields) ? Likeness::kSameNames : Likeness::kOtherNames;
    if (std::ranges::equal(fields, second_layout_->fields, have_same_layout)) likeness_ = Likeness::kSame;
  }
  if (likeness_ == Likeness::kOtherNames) return false;
  if (likeness_ == Likeness::kSame) {
    if (std::ranges::equal(first.bytes(), second.bytes())) return true;
    if (has_other_integer(first, second, first_layout_->fields)) return false;
  }
  return data_differences(first, second).empty();
}

}  // namespace tilecalc
