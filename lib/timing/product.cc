#include "lib/timing/product.h"

#include <algorithm>
#include <utility>

#include "lib/base/range.h"

namespace tilecalc::timing {
namespace {

/// A load of more base blocks is written in steps of several, so that a tile takes few steps.
constexpr int64_t kMostStepsOfLoad = 4;

}  // namespace

ProductWriter::Side::Side(FactorSlots slots, int64_t blocks_of_step)
    : steps_of_load(ceil_div(slots.blocks_of_load, blocks_of_step)), buffers(slots.blocks / slots.blocks_of_load) {}

ProductWriter::ProductWriter(TrackWriter& track, const CubeFeed& feed)
    : track_(track),
      feed_(feed),
      blocks_of_step_(ceil_div(std::max(feed.a.blocks_of_load, feed.b.blocks_of_load), kMostStepsOfLoad)),
      sides_{Side(feed.a, blocks_of_step_), Side(feed.b, blocks_of_step_)},
      l0_(feed.l0_copies),
      l0c_(feed.l0c_copies) {
  spend(track.figures().matmul_start_cycles);
}

void ProductWriter::spend(double cycles) {
  if (feed_.driver == CubeFeed::Driver::kByHand) return;
  track_.spend(feed_.has_constant_tiling ? cycles * track_.figures().matmul_constant_share : cycles);
}

void ProductWriter::load(Side& side, int64_t terms) {
  const FactorSource& source = side.source;
  if (!(source.loaded_share > 0)) return;
  const double size = static_cast<double>(feed_.bits) / 8;
  const auto depth = static_cast<double>(terms);
  Rows rows{.count = side.extent, .length = depth * size, .alignment = source.rows.alignment};
  if (source.rows.run == MatrixRows::Run::kAcrossTerms) rows = {depth, side.extent * size, rows.alignment};
  if (source.rows.run == MatrixRows::Run::kFractals) rows = {.length = rows.bytes()};
  rows.count *= source.loaded_share;
  track_.wait(CorePipe::kMte2, side.buffers.next_free());
  track_.copy(Path::kToL1, rows, source.stream, kLoadL1);
  track_.wait(CorePipe::kMte1, track_.flag(CorePipe::kMte2));
}

// A round is as long as the longer of the two loads.
void ProductWriter::write_round(int64_t terms) {
  const Figures& figures = track_.figures();
  const int64_t terms_of_step = blocks_of_step_ * feed_.base_k;
  const int64_t steps = ceil_div(terms, terms_of_step);
  for (int64_t step = 0; step < steps; ++step) {
    const int64_t left = terms - (step * terms_of_step);
    const auto blocks = static_cast<double>(ceil_div(std::min(left, terms_of_step), feed_.base_k));
    const double depth = static_cast<double>(std::min(left, terms_of_step)) / blocks;
    spend(blocks * (feed_.driver == CubeFeed::Driver::kMdl ? figures.matmul_mdl_cycles : figures.matmul_norm_cycles));
    for (Side& side : sides_) {
      if (step % side.steps_of_load == 0) load(side, std::min(left, side.steps_of_load * terms_of_step));
    }

    const double row_bytes = depth * static_cast<double>(feed_.bits) / 8;
    const Cost to_l0 = l0_load_cost(figures, in_whole_fractals(sides_[0].extent) * row_bytes,
                                    in_whole_fractals(sides_[1].extent) * row_bytes);
    track_.wait(CorePipe::kMte1, l0_.next_free());
    track_.work(CorePipe::kMte1, {.busy = blocks * to_l0.busy}, kLoadL0);
    for (Side& side : sides_) {
      const bool is_used_up = (step + 1) % side.steps_of_load == 0 || step + 1 == steps;
      if (is_used_up) side.buffers.free_at(track_.flag(CorePipe::kMte1));
    }

    const Cost mmad = mmad_cost(figures, sides_[0].extent, sides_[1].extent, depth, feed_.bits, feed_.has_hf32);
    track_.wait(CorePipe::kCube, track_.flag(CorePipe::kMte1));
    track_.work(CorePipe::kCube, {.busy = blocks * mmad.busy, .latency = mmad.latency}, kMmad);
    l0_.free_at(track_.flag(CorePipe::kCube));
  }
}

void ProductWriter::multiply(double m, double n, int64_t terms, const FactorSource& a, const FactorSource& b) {
  auto& [left, right] = sides_;
  left.extent = m;
  left.source = a;
  right.extent = n;
  right.source = b;
  if (!std::exchange(has_sums_, true)) {
    spend(track_.figures().matmul_tile_cycles);
    feed_.has_unit_flag ? track_.end_after(CorePipe::kCube, l0c_.next_free())
                        : track_.wait(CorePipe::kCube, l0c_.next_free());
  }
  const int64_t steps = std::max(left.steps_of_load, right.steps_of_load);
  const int64_t round = steps * blocks_of_step_ * feed_.base_k;
  // A wait for the last tile's Fixpipe reaches the loads only once L0 and L1 are full.
  const int64_t filling = std::max(left.buffers.size(), right.buffers.size()) + ceil_div(l0_.size(), steps) + 1;
  track_.repeat(terms / round, filling, [&] { write_round(round); });
  write_round(terms % round);
}

void ProductWriter::store(Rows rows, uint32_t stream) {
  const StepId sums = track_.flag(CorePipe::kCube);
  feed_.has_unit_flag ? track_.end_after(CorePipe::kFixpipe, sums) : track_.wait(CorePipe::kFixpipe, sums);
  if (stream != kNoStream) {
    track_.copy(Path::kFromL0c, rows, stream, kFixpipe);
  } else {
    track_.work(CorePipe::kFixpipe, {.busy = rows.bytes() / track_.figures().fixpipe_rate}, kFixpipe);
  }
  l0c_.free_at(track_.flag(CorePipe::kFixpipe));
  has_sums_ = false;
}

}  // namespace tilecalc::timing
