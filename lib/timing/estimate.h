#pragma once

#include "lib/model/execution.h"
#include "lib/timing/schedule.h"

namespace tilecalc::timing {

/// What the model needs of a platform beside its `Figures`.
struct Chip {
  double l2_size;
  int64_t cube_cores;
  int64_t vector_cores;

  /// Takes a platform, or a launch.
  static Chip of(const auto& figures) {
    return {static_cast<double>(figures.l2_size), figures.cube_cores, figures.vector_cores};
  }
};

/// What passes before any core starts.
double launch_time(const Recording& recording);

Estimate estimate_of(const Recording& recording, const Chip& chip, Timing timing);

}  // namespace tilecalc::timing
