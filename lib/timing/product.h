#pragma once

#include "lib/timing/buffer_ring.h"

namespace tilecalc::timing {

/// Where one factor of a tile comes from.
struct FactorSource {
  uint32_t stream = kNoStream;
  MatrixRows rows{};
  double loaded_share = 1;  // the rest is in L1 already
};

/// Writes the steps of a matrix product on a cube core: loads into L1 and L0, Mmad, and Fixpipe.
class ProductWriter {
 public:
  ProductWriter(TrackWriter& track, const CubeFeed& feed);

  void multiply(double m, double n, int64_t terms, const FactorSource& a, const FactorSource& b);

  /// Without a stream, the result stays on the chip.
  void store(Rows rows, uint32_t stream);

 private:
  /// One factor's way through L1. It counts in steps, each of which is one or more base blocks.
  struct Side {
    Side(FactorSlots slots, int64_t blocks_of_step);

    int64_t steps_of_load;
    BufferRing buffers;
    double extent = 0;
    FactorSource source{};
  };

  void spend(double cycles);
  void load(Side& side, int64_t terms);
  void write_round(int64_t terms);

  TrackWriter& track_;
  CubeFeed feed_;
  int64_t blocks_of_step_;
  std::array<Side, 2> sides_;
  BufferRing l0_;
  BufferRing l0c_;
  bool has_sums_ = false;
};

}  // namespace tilecalc::timing
