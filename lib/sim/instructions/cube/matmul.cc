// The Matmul object: its checks of the tiling, the order of its tiles, and what each call waits for.
//
// A client computes on its own vector core, and the cube core that would serve it has returned at once. Its reads go
// on MTE1 and its writes on FIX, which a vector core lacks, so that they race with the core's own pipes as the cube
// core's would.

#include "lib/sim/instructions/cube/matmul_operands.h"
#include "lib/sim/instructions/cube/matmul_recorder.h"
#include "lib/sim/instructions/instructions.h"

namespace tilecalc::sim {
namespace {

void require_fit(const Core& core, MemoryKind kind, int64_t bytes, std::string_view what) {
  const MemoryFacts facts = facts_of(kind, core.run.launch);
  if (bytes <= facts.size) return;
  core.stop(facts.overflow, "the Matmul object's tiling needs {} bytes of {} for {}, and the chip has {}", bytes,
            facts.name, what, facts.size);
}

int64_t block_of_a(const MatmulState& state) { return state.base.m * state.base.k * state.a.tensor.bits / 8; }

int64_t block_of_b(const MatmulState& state) {
  return state.base.n * state.base.k * state.b.tensor.bits / (state.indices.is_given() ? 16 : 8);
}

int64_t operands_in_l1(const MatmulState& state) {
  return (state.a.is_in_l1 ? 0 : state.depth_a * block_of_a(state)) +
         (state.b.is_in_l1 ? 0 : state.depth_b * block_of_b(state));
}

void check_tiling(const Core& core, const MatmulState& state) {
  const auto [m, n, k] = state.base;
  for (const auto& [extent, unit, name] :
       {std::tuple(m, kFractalRows, "baseM"),
        {n, kFractalRows, "baseN"},
        {k, std::min(fractal_columns(state.a.tensor.bits), kFractalRows), "baseK"}}) {
    core.require_range(extent, unit, UINT16_MAX, name);
    if (extent % unit != 0) {
      core.stop(Hazard::kBadArgument, "the tiling's {} is {}, which is no multiple of {}", name, extent, unit);
    }
  }
  core.require_range(state.depth_a, 1, UINT16_MAX, "depthA1");
  core.require_range(state.depth_b, 1, UINT16_MAX, "depthB1");
  core.require_range(state.step_m, 1, INT32_MAX, "stepM");
  core.require_range(state.step_n, 1, INT32_MAX, "stepN");
  require_fit(core, MemoryKind::kL0A, block_of_a(state) * state.copies_in_l0, "dbL0A blocks of baseM by baseK");
  require_fit(core, MemoryKind::kL0B, block_of_b(state) * state.copies_in_l0, "dbL0B blocks of baseK by baseN");
  require_fit(core, MemoryKind::kL0C, m * n * 4 * state.copies_in_l0c, "dbL0C blocks of baseM by baseN");
  require_fit(core, MemoryKind::kL1, operands_in_l1(state), "depthA1 blocks of A and depthB1 blocks of B");
}

/// The bias has the last slot of L1, so a kernel that sets none does no harm if that slot does not fit.
void check_bias(const Core& core, const MatmulState& state) {
  require_fit(core, MemoryKind::kL1, operands_in_l1(state) + (state.base.n * state.bias.bits / 8),
              "depthA1 blocks of A, depthB1 blocks of B and the bias");
  require_fit(core, MemoryKind::kBiasTable, state.base.n * 4, "a block of the bias");
}

/// The tiles of a core's share, in the order that the tiling gives.
class Schedule {
 public:
  Schedule(const Core& core, const MatmulState& state) : state_(state) {
    if (!state.has_tiling) {
      core.stop(Hazard::kBadArgument, "{} is called on a Matmul object that has no tiling", core.name());
    }
    for (const auto& [extent, name] : {std::pair(state.share.m, "singleCoreM"),
                                       {state.share.n, "singleCoreN"},
                                       {state.share.k, "singleCoreK"},
                                       {state.whole.m, "M"},
                                       {state.whole.n, "N"},
                                       {state.whole.k, "Ka"},
                                       {state.whole_kb, "Kb"}}) {
      core.require_range(extent, 0, INT32_MAX, name);
    }
    if (state.has_bias && state.allows_bias) check_bias(core, state);
    down_ = ceil_div(state.share.m, state.base.m);
    across_ = ceil_div(state.share.n, state.base.n);
    parts_ = state.gives_partial_sums ? ceil_div(state.share.k, state.base.k) : 1;
  }

  int64_t steps() const { return down_ * across_ * parts_; }

  Window tile(int64_t step) const {
    // The tiles along one axis are taken in groups, and each group goes through the whole of the other axis.
    const auto [grouped, other, group_size] =
        state_.goes_along_n ? std::tuple(down_, across_, state_.step_m) : std::tuple(across_, down_, state_.step_n);
    const int64_t size = std::min(group_size, grouped);
    const int64_t first = step / parts_ / (size * other) * size;
    const int64_t within = (step / parts_) - (first * other);
    const int64_t width = std::min(size, grouped - first);
    const auto [row, column] = state_.goes_along_n ? std::pair(first + (within % width), within / width)
                                                   : std::pair(within / width, first + (within % width));
    return {.rows = Range{row * state_.base.m, state_.base.m}.within({.size = state_.share.m}),
            .columns = Range{column * state_.base.n, state_.base.n}.within({.size = state_.share.n})};
  }

  Range terms(int64_t step) const {
    const Range all{.size = state_.share.k};
    return state_.gives_partial_sums ? Range{step % parts_ * state_.base.k, state_.base.k}.within(all) : all;
  }

  /// Returns the first step from this one on whose tile the policy computes.
  int64_t next(int64_t step) const {
    for (; step < steps(); ++step) {
      const auto [rows, columns] = tile(step);
      const int64_t above = (columns.begin / state_.base.n) - (rows.begin / state_.base.m);
      if (above == 0 || state_.policy != (above < 0 ? MatmulState::kUpperTriangle : MatmulState::kLowerTriangle)) break;
    }
    return step;
  }

 private:
  const MatmulState& state_;
  int64_t down_;
  int64_t across_;
  int64_t parts_;
};

class Matmul {
 public:
  Matmul(Core& core, const MatmulCall& call, MatmulRecorder* recorder)
      : core_(core),
        recorder_(recorder),
        call_(call),
        state_(*call.state),
        schedule_(core, state_),
        sums_(sums_of(core, state_)) {
    if (!state_.is_client) return;
    // The message follows the core's copies out, and an operand in UB is sent after the vector unit has made it.
    core.clocks.order(Pipe::kMte3, Pipe::kMte1);
    core.clocks.order(Pipe::kS, Pipe::kMte1);
    for (const Operand& operand : {state_.a.tensor, state_.b.tensor, state_.bias}) {
      if (memory_of(core, operand) == MemoryKind::kUb) core.clocks.order(Pipe::kV, Pipe::kMte1);
    }
  }

  int64_t run() {
    switch (call_.step) {
      case MatmulCall::kIterate:
        return static_cast<int64_t>(!call_.waits && state_.is_client ? start_all() : iterate());
      case MatmulCall::kIterateInto: return static_cast<int64_t>(iterate_into());
      case MatmulCall::kTake: take(); return 0;
      case MatmulCall::kTakeInPlace: return take_in_place();
      case MatmulCall::kAll: compute_all({}, call_.target); return 0;
      case MatmulCall::kBatchInPlace:
        return result_offset(state_, state_.tiles_taken++ * std::max(call_.batch_a, call_.batch_b));
      default: compute_batch(); return 0;
    }
  }

 private:
  static Plain& sums_of(Core& core, const MatmulState& state) {
    auto& held = core.cube.sums[&state];
    if (!held) held = std::make_shared<Plain>(core, 32, 0, 0);
    return *held;
  }

  void compute(int64_t step, const BatchIndex& batch) {
    require_time(core_);
    compute_tile(core_, state_, schedule_.tile(step), schedule_.terms(step), batch, call_.accumulates, sums_);
    if (recorder_ != nullptr) recorder_->multiply(schedule_.tile(step), schedule_.terms(step).size, batch);
  }

  /// Starts the instruction that writes to an operand.
  Place begin_writing(const Operand& target) {
    Clocks& clocks = core_.clocks;
    for (const Pipe earlier : {Pipe::kMte1, state_.is_client ? Pipe::kMte1 : Pipe::kMte2, Pipe::kFix}) {
      clocks.order(earlier, Pipe::kFix);
    }
    // A client's result reaches UB as if the core had copied it in.
    const bool comes_back = state_.is_client && memory_of(core_, target) == MemoryKind::kUb;
    if (comes_back) clocks.order(Pipe::kFix, Pipe::kMte2);
    if (comes_back) clocks.order(core_.is_950() ? Pipe::kV : Pipe::kMte2, Pipe::kMte2);
    core_.begin(call_.name, comes_back ? Pipe::kMte2 : Pipe::kFix);
    return {core_, target, "C", core_.is_cube() ? 0 : core_.slot()};
  }

  void end_writing() {
    if (state_.is_client && core_.pipe() == Pipe::kMte2) core_.clocks.order(Pipe::kMte2, Pipe::kV);
  }

  void store(int64_t step, const Operand& target, int64_t offset, bool is_sequential) {
    core_.require_range(call_.atomic, 0, 3, "enAtomic");
    constexpr std::array kFolds = {Fold::kNone, Fold::kSum, Fold::kMax, Fold::kMin};
    const AtomicMode own = core_.registers.atomic;
    // A cube core's own setting holds for its Matmul object too.
    if (call_.atomic != 0 || state_.is_client) {
      core_.registers.atomic = {.fold = kFolds.at(call_.atomic), .type = target.type};
    }
    store_tile(core_, state_, schedule_.tile(step), sums_, begin_writing(target).shifted(offset), is_sequential);
    if (recorder_ != nullptr) recorder_->store(schedule_.tile(step), target, is_sequential);
    core_.registers.atomic = own;
    end_writing();
  }

  int64_t tile_size() const { return state_.base.m * state_.base.n; }

  bool iterate() {
    const int64_t step = schedule_.next(state_.steps_done);
    state_.is_in_workspace = false;
    state_.steps_done = step < schedule_.steps() ? step + 1 : 0;
    if (state_.steps_done > 0) compute(step, {});
    return state_.steps_done > 0;
  }

  bool iterate_into() {
    const Place target(core_, core_.local_in(MemoryKind::kL0C, call_.target, "C", 64));
    const int64_t step = schedule_.next(state_.steps_done);
    const Window tile = schedule_.tile(std::min(step, std::max<int64_t>(schedule_.steps() - 1, 0)));
    const Layout layout = Layout::of_groups(kFractalRows, align_up(tile.rows.size, kFractalRows) * kFractalRows);
    core_.clocks.order(Pipe::kM, Pipe::kM);
    core_.begin(call_.name, Pipe::kM);
    if (call_.accumulates) sums_ = target.load(layout, {{.size = tile.rows.size}, {.size = tile.columns.size}});
    if (!iterate()) return false;
    core_.clocks.order(Pipe::kMte2, Pipe::kM);
    core_.clocks.order(Pipe::kM, Pipe::kM);
    core_.begin(call_.name, Pipe::kM);
    target.store(layout, sums_);
    return true;
  }

  /// Without a workspace, the 950 computes each tile as it is taken.
  bool start_all() {
    if (state_.is_in_workspace) {
      state_.is_in_workspace = state_.steps_done < schedule_.steps();
      state_.steps_done = state_.is_in_workspace ? state_.steps_done + 1 : 0;
      return state_.is_in_workspace;
    }
    if (!state_.workspace.is_given() && !core_.is_950()) {
      core_.stop(Hazard::kBadArgument, "Iterate<false> needs SetWorkspace");
    }
    for (int64_t step = 0; state_.workspace.is_given() && step < schedule_.steps(); ++step) {
      compute(step, {});
      store(step, state_.workspace, step * tile_size(), true);
    }
    state_.is_in_workspace = true;
    state_.steps_done = 1;
    state_.tiles_taken = 0;
    return true;
  }

  int64_t take_in_place() {
    if (!state_.is_in_workspace || state_.tiles_taken >= schedule_.steps()) {
      core_.stop(Hazard::kDeadlock, "{} waits for a tile that Iterate<false> has not been asked for", call_.name);
    }
    core_.clocks.order(Pipe::kFix, Pipe::kS);
    if (recorder_ != nullptr) recorder_->await(state_.tiles_taken);
    return state_.tiles_taken++ * tile_size();
  }

  void take() {
    if (!state_.is_in_workspace) {
      if (state_.steps_done == 0 || state_.steps_done > schedule_.steps() || sums_.rows == 0) {
        core_.stop(Hazard::kBadArgument, "{} is called before Iterate has computed a tile", call_.name);
      }
      return store(state_.steps_done - 1, call_.target, 0, call_.is_sequential);
    }
    const int64_t offset = take_in_place();
    const int64_t step = state_.tiles_taken - 1;
    if (!state_.workspace.is_given()) {
      compute(step, {});
      return store(step, call_.target, 0, call_.is_sequential);
    }
    const auto [rows, columns] = schedule_.tile(step);
    const Place target = begin_writing(call_.target);
    const int64_t unit = state_.c.format == MatmulMatrix::kFractals ? kFractalRows : 1;
    const int64_t width = state_.c.format == MatmulMatrix::kAlignedRows ? fractal_columns(target.bits) : unit;
    const Range elements{offset, align_up(rows.size, unit) * align_up(columns.size, width)};
    target.store(Layout::of_rows(0),
                 Place(core_, state_.workspace, "workspace").load(Layout::of_rows(0), {{.size = 1}, elements}));
    if (recorder_ != nullptr) recorder_->fetch({rows, columns}, call_.target);
    end_writing();
  }

  void compute_all(const BatchIndex& batch, const Operand& target) {
    const int64_t first = result_offset(state_, batch.c);
    const bool is_packed = call_.is_sequential && call_.step == MatmulCall::kAll;
    for (int64_t step = schedule_.next(0); step < schedule_.steps(); step = schedule_.next(step + 1)) {
      compute(step, batch);
      store(step, target, first + (is_packed ? step * tile_size() : 0), is_packed);
    }
    state_.steps_done = 0;
  }

  void compute_batch() {
    core_.require_range(call_.batch_a, 1, UINT16_MAX, "batchA");
    core_.require_range(call_.batch_b, 1, UINT16_MAX, "batchB");
    core_.require_range(call_.rounds, 0, UINT16_MAX, "batchLoop");
    const int64_t count = std::max(call_.batch_a, call_.batch_b);
    if (count % std::min(call_.batch_a, call_.batch_b) != 0) {
      core_.stop(Hazard::kBadArgument, "{}'s batchA is {} and its batchB {}, and one must divide the other", call_.name,
                 call_.batch_a, call_.batch_b);
    }
    if (state_.c.batch.inner > 0 && state_.c.batch.inner < std::max(state_.a.batch.inner, state_.b.batch.inner)) {
      core_.refuse("IterateBatch that sums over the axis G");
    }
    for (int64_t matrix = 0; matrix < call_.rounds * count; ++matrix) {
      compute_all({.a = matrix / (count / call_.batch_a),
                   .b = matrix / (count / call_.batch_b),
                   .c = matrix,
                   .stride_a = call_.stride_a,
                   .stride_b = call_.stride_b},
                  call_.target);
    }
    state_.tiles_taken = 0;
  }

  Core& core_;
  MatmulRecorder* recorder_;  // null unless the run is timed
  const MatmulCall& call_;
  MatmulState& state_;
  Schedule schedule_;
  Plain& sums_;
};

}  // namespace

int64_t execute(Core& core, const MatmulCall& call) {
  const MatmulState& state = *call.state;
  if (state.is_client == core.is_cube()) return 0;
  core.begin(call.name, Pipe::kS);
  if (state.is_client && core.run.mix.cubes == 0) {
    core.stop(Hazard::kDeadlock, "the Matmul object waits for a cube core, and the kernel's type has none");
  }
  if (call.step == MatmulCall::kInit) {
    core.cube.has_client = state.is_client;
    if (state.has_tiling) check_tiling(core, state);
  }
  MatmulRecorder* const recorder = MatmulRecorder::begin_call(core, call);
  const bool has_work = call.step != MatmulCall::kInit && call.step != MatmulCall::kWait;
  const int64_t answer = has_work ? Matmul(core, call, recorder).run() : 0;
  if (state.is_client && call.waits) {
    core.clocks.order(Pipe::kMte1, Pipe::kS);
    core.clocks.order(Pipe::kFix, Pipe::kS);
  }
  if (recorder != nullptr) recorder->end_call(call);
  return answer;
}

}  // namespace tilecalc::sim
