#pragma once

#include <string_view>

#include "lib/formats/import/recorded_call.h"
#include "lib/formats/platforms/profile.h"
#include "lib/model/catalogue.h"

namespace tilecalc {

/// Tells which of tilecalc's operators stands for one of CANN's kernels.
struct KernelMatch {
  const Operator* op = nullptr;  // null if there is none
  std::string_view related{};    // the kernel's name, if it has the operator's arithmetic but another tiling
  bool is_batched = false;       // the kernel has that name after "Batch"

  bool is_same() const { return op != nullptr && related.empty(); }
};

KernelMatch match_kernel(const Catalogue& operators, std::string_view kernel);

/// Converts a call to a case without a name, whose `note` lists all that was assumed or left out. The case names a
/// platform only if `profile` is not null. Throws `NoCase`, or an `Error` if the call is malformed.
json::Value case_of_call(RecordedCall call, const KernelMatch& match, const Profile* profile);

}  // namespace tilecalc
