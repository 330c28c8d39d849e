#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "lib/model/operator.h"

namespace tilecalc {

/// One way in which the second side of a `diff` differs from the first. Kinds sort with the worst first.
struct ChangeKind {
  enum class Type : uint8_t {
    kNewlyCrashes,
    kRunNewlyFails,
    kNewlyWarns,
    kNewlyRejected,
    kValues,
    kSlower,
    kRunFindings,
    kOutputs,
    kRoute,
    kStrategy,
    kKey,
    kBlockDim,
    kWorkspace,
    kScheduleMode,
    kFields,
    kFaster,
    kNoLongerWarns,
    kNewlyAccepted,
    kRunNewlyPasses,
    kNoLongerCrashes,
  };

  Type type;
  std::string_view first{};  // a warning's code, a route or a strategy, if the type has one
  std::string_view second{};

  bool is_bad() const { return type <= Type::kSlower; }
  auto operator<=>(const ChangeKind&) const = default;
};

/// Returns text such as "newly warns of ub_overflow".
std::string to_text(const ChangeKind& kind);

/// Returns the key of a result under which such a change shows.
std::string_view key_of(const ChangeKind& kind);

/// Tells how two results differ, without the cost of their JSON. It finds a kind exactly where `differences_between`
/// finds a difference. Each thread needs its own.
class ChangeFinder {
 public:
  void add_kinds(const Result& first, const Result& second, std::vector<ChangeKind>& kinds);

 private:
  enum class Likeness : uint8_t { kSame, kSameNames, kOtherNames };

  void add_plan_kinds(const Plan& first, const Plan& second, std::vector<ChangeKind>& kinds);
  bool have_same_fields(const TilingData& first, const TilingData& second);

  // Most points have the structs of the point before.
  const StructLayout* first_layout_ = nullptr;
  const StructLayout* second_layout_ = nullptr;
  Likeness likeness_ = Likeness::kSame;
};

}  // namespace tilecalc
