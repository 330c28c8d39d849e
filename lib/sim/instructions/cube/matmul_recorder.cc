#include "lib/sim/instructions/cube/matmul_recorder.h"

#include "lib/base/numbers.h"

namespace tilecalc::sim {
namespace {

/// The headers' `GetMatmulApiTiling` keeps one block of each factor in L1, where CANN's fills it.
FactorSlots slots_of(const Core& core, const MatmulState& state, size_t side) {
  FactorSlots slots = side == 0 ? FactorSlots{state.step_ka, state.depth_a} : FactorSlots{state.step_kb, state.depth_b};
  if (state.has_constant_tiling && state.depth_a == 1 && state.depth_b == 1) {
    const int64_t bytes = (state.base.m + state.base.n) * state.base.k * state.a.tensor.bits / 8;
    slots.blocks = std::max<int64_t>(core.run.launch.l1_size / std::max<int64_t>(bytes, 1), 1);
    slots.blocks_of_load = slots.blocks / 2;
  }
  slots.blocks_of_load = state.is_mdl ? std::clamp<int64_t>(slots.blocks_of_load, 1, slots.blocks) : 1;
  return slots;
}

CubeFeed feed_of(const Core& core, const MatmulState& state) {
  return {.bits = state.a.tensor.bits,
          .base_k = state.base.k,
          .a = slots_of(core, state, 0),
          .b = slots_of(core, state, 1),
          .l0_copies = state.copies_in_l0,
          .l0c_copies = state.copies_in_l0c,
          .driver = state.is_mdl ? CubeFeed::Driver::kMdl : CubeFeed::Driver::kNorm,
          .has_unit_flag = state.has_unit_flag,
          .has_constant_tiling = state.has_constant_tiling,
          .has_hf32 = state.has_hf32};
}

/// These only take what an earlier call has ordered.
bool gives_orders(const MatmulCall& call) {
  if (call.step == MatmulCall::kWait || call.step == MatmulCall::kBatchInPlace) return false;
  const bool is_step_by_step = call.step <= MatmulCall::kTakeInPlace && call.step != MatmulCall::kInit;
  return !is_step_by_step || !call.state->is_in_workspace || !call.state->workspace.is_given();
}

}  // namespace

MatmulRecorder::MatmulRecorder(Core& core, const MatmulState& state)
    : core_(core),
      state_(state),
      track_(state.is_client ? core.recorder->shared.cube_for(core) : core.recorder->track),
      product_(track_, feed_of(core, state)) {
  if (state.a.tensor.type == Type::kFloat32) core.recorder->shared.recording.leave_unchecked(kFloat32Products);
}

MatmulRecorder* MatmulRecorder::begin_call(Core& core, const MatmulCall& call) {
  const MatmulState& state = *call.state;
  if (!core.recorder || !state.has_tiling) return nullptr;
  std::shared_ptr<MatmulRecorder>& own = core.cube.recorders[&state];
  if (!own || call.step == MatmulCall::kInit) own = std::make_shared<MatmulRecorder>(core, state);
  timing::TrackWriter& caller = core.recorder->track;
  if (state.is_client && gives_orders(call)) {
    caller.spend(caller.figures().matmul_message_cycles);
    own->track_.wait_for_core(caller.signal(CorePipe::kMte3));
    own->stored_.clear();
  }
  core.recorder->hand_over(&own->track_, state.staggers_terms);
  return own.get();
}

void MatmulRecorder::end_call(const MatmulCall& call) {
  core_.recorder->hand_over(nullptr);
  // A new call may find other values at the same address.
  if (state_.steps_done == 0) in_l1_ = {};
  if (!state_.is_client || !call.waits || call.step == MatmulCall::kInit) return;
  if (call.step != MatmulCall::kWait && !gives_orders(call)) return;
  core_.recorder->track.wait_for_core(stored_.empty() ? track_.signal(CorePipe::kCube) : stored_.back());
}

// L1 keeps the last few panels if they fit. Otherwise the Norm configuration keeps all but two blocks of the last one.
timing::FactorSource MatmulRecorder::source_of(size_t side, Panel panel, int64_t terms) {
  const MatmulMatrix& matrix = side == 0 ? state_.a : state_.b;
  if (matrix.is_in_l1) return {.loaded_share = 0};
  const int64_t depth = slots_of(core_, state_, side).blocks;
  const int64_t blocks = std::max<int64_t>(ceil_div(terms, state_.base.k), 1);
  std::deque<Panel>& kept = in_l1_[side];
  timing::FactorSource source;
  if (!state_.gives_partial_sums && std::ranges::count(kept, panel) > 0) {
    const int64_t kept_blocks = depth >= blocks ? blocks : std::max<int64_t>(state_.is_mdl ? 0 : depth - 2, 0);
    source.loaded_share = 1 - share_of(kept_blocks, blocks);
  } else {
    if (std::ssize(kept) >= std::max<int64_t>(depth / blocks, 1)) kept.pop_front();
    kept.push_back(panel);
  }

  const bool is_along_terms = ((side == 1) == matrix.is_transposed) != (matrix.format == MatmulMatrix::kColumns);
  source.rows.run = is_along_terms ? MatrixRows::Run::kAlongTerms : MatrixRows::Run::kAcrossTerms;
  if (matrix.format == MatmulMatrix::kFractals) source.rows.run = MatrixRows::Run::kFractals;
  GlobalTensor* const tensor = core_.run.memory.find(matrix.tensor.address);
  if (tensor == nullptr) return source;
  const Global place = core_.global(matrix.tensor, "factor");
  const std::array pitches = {is_along_terms ? state_.whole.k : state_.whole.m,
                              is_along_terms ? state_.whole_kb : state_.whole.n};
  source.stream = core_.recorder->shared.stream_of(place, false);
  source.rows.alignment = alignment_of(place.offset | (pitches.at(side) * matrix.tensor.bits / 8));
  return source;
}

void MatmulRecorder::multiply(Window tile, int64_t terms, const BatchIndex& batch) {
  const timing::FactorSource a = source_of(0, {state_.a.tensor.address, batch.a, tile.rows.begin}, terms);
  const timing::FactorSource b = source_of(1, {state_.b.tensor.address, batch.b, tile.columns.begin}, terms);
  product_.multiply(static_cast<double>(tile.rows.size), static_cast<double>(tile.columns.size), terms, a, b);
}

void MatmulRecorder::store(Window tile, const Operand& target, bool is_sequential) {
  timing::Rows rows{.count = static_cast<double>(tile.rows.size),
                    .length = static_cast<double>(tile.columns.size * target.bits) / 8};
  uint32_t stream = timing::kNoStream;
  if (!memory_of(core_, target)) {
    const Global place = core_.global(target, "C");
    stream = core_.recorder->shared.stream_of(place, true);
    rows.alignment =
        alignment_of(place.offset | ((state_.whole_nc != 0 ? state_.whole_nc : state_.whole.n) * target.bits / 8));
  }
  if (is_sequential || state_.c.format == MatmulMatrix::kFractals) rows = {.length = rows.bytes()};
  product_.store(rows, stream);
  if (!state_.is_client) return;
  stored_.push_back(track_.signal(CorePipe::kFixpipe));
  if (stream != timing::kNoStream) return;
  await(std::ssize(stored_) - 1);
  // On 910B, a result reaches UB only through global memory.
  if (!core_.is_950()) fetch(tile, target);
}

void MatmulRecorder::await(int64_t tile) {
  if (tile < std::ssize(stored_)) core_.recorder->track.wait_for_core(stored_[tile]);
}

void MatmulRecorder::fetch(Window tile, const Operand& target) {
  timing::TrackWriter& client = core_.recorder->track;
  const double bytes = static_cast<double>(tile.rows.size * tile.columns.size * target.bits) / 8;
  client.copy(timing::Path::kToUb, {.length = bytes}, timing::kNoStream, timing::kCopyIn);
  client.wait(CorePipe::kVector, client.flag(CorePipe::kMte2));
}

}  // namespace tilecalc::sim
