#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "lib/analysis/run/selection.h"
#include "lib/base/system/threads.h"
#include "lib/base/text.h"
#include "lib/model/reference.h"
#include "lib/model/tensor.h"

namespace tilecalc {

/// `kDefault` allows each element the error that its reference states. The others are CANN's.
enum class Criterion : uint8_t { kDefault, kCann, kClose, kMsopst };

std::string_view to_text(Criterion criterion);
std::optional<Criterion> parse_criterion(std::string_view name);
Names criterion_names();

struct Comparison {
  double max_error = 0;    // absolute; infinite if a NaN or an infinity stands on one side only
  int64_t mismatches = 0;  // elements beyond the criterion's bound, of which some criteria allow a share
  int64_t compared = 0;
  std::string failure;  // empty if the output passes
};

using ExpectedRun = std::function<void(int64_t first, std::span<Expected>)>;

/// Judges the selected part of `actual` against `golden` if there is one, and otherwise against the reference. The
/// default tolerance comes from the reference in both cases.
Comparison compare(const Tensor& actual, const Tensor* golden, const ExpectedRun& reference, const Selection& selection,
                   Criterion criterion, Threads& threads);

}  // namespace tilecalc
