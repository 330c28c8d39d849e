#pragma once

#include <deque>

#include "lib/sim/instructions/cube/matmul_operands.h"
#include "lib/sim/recorder.h"
#include "lib/timing/product.h"

namespace tilecalc::sim {

/// The engine computes a Matmul object's tile at once. This writes the instructions that a device would run for it.
class MatmulRecorder {
 public:
  /// Returns the object's recorder, or null if the run is not timed or the object has no tiling.
  static MatmulRecorder* begin_call(Core& core, const MatmulCall& call);
  void end_call(const MatmulCall& call);

  MatmulRecorder(Core& core, const MatmulState& state);

  void multiply(Window tile, int64_t terms, const BatchIndex& batch);
  void store(Window tile, const Operand& target, bool is_sequential);

  /// A client waits for one of the tiles that it has asked for, and copies a tile from the workspace.
  void await(int64_t tile);
  void fetch(Window tile, const Operand& target);

 private:
  /// A factor's rows under one tile, through all the terms.
  struct Panel {
    uint64_t address;
    int64_t matrix;
    int64_t first;

    bool operator==(const Panel&) const = default;
  };

  timing::FactorSource source_of(size_t side, Panel panel, int64_t terms);

  Core& core_;
  const MatmulState& state_;
  timing::TrackWriter& track_;
  timing::ProductWriter product_;
  std::array<std::deque<Panel>, 2> in_l1_;
  std::vector<timing::StepId> stored_;  // a client's signals, for the tiles of its last order
};

}  // namespace tilecalc::sim
