#pragma once

#include <string_view>

#include "lib/formats/import/recorded_call.h"
#include "lib/formats/platforms/profile.h"
#include "lib/model/catalogue.h"

namespace tilecalc {

/// The operator that stands for one of CANN's kernels.
struct Kinship {
  const Operator* op = nullptr;  // null if there is none
  std::string_view related{};    // the kernel's name in CANN, if its arithmetic is the operator's and its tiling is not

  bool is_same() const { return op != nullptr && related.empty(); }
};

Kinship kinship_of(const Catalogue& operators, std::string_view kernel);

/// The case for a call, without its name and with a `note` of all that was chosen or left out. It names a platform only
/// if `profile` is not null. Throws `NoCase`, or an `Error` if the call is malformed.
json::Value case_of_call(RecordedCall call, const Kinship& kinship, const Profile* profile);

}  // namespace tilecalc
