#pragma once

#include "lib/sim/core.h"
#include "lib/sim/interface/engine.h"

// Each function makes an instruction's checks, and then, unless the run is dry, does its work.
namespace tilecalc::sim {

/// Returns the table that a kernel calls.
const Handler* instruction_table();

/// Makes the next instruction end the run with `kernel_timeout`, or stops that. A signal handler may call it.
void set_time_is_up(bool is_up);

/// Adds to what the kernel has printed, up to a limit.
void keep_printed(Run& run, std::string_view text);

/// An instruction that may take long calls this now and then.
void require_time(const Core& core);

/// Makes the checks that are due when a block has returned.
void finish_block(Core& core);

// scalar.cc
int64_t execute(Core& core, const Query& query);
void execute(Core& core, const ScalarAccess& access);
int64_t execute(Core& core, const Peek& peek);
void execute(Core& core, const Setting& setting);
void execute(Core& core, const AtomicMode& mode);
void execute(Core& core, const Print& print);
void execute(Core& core, const Halt& halt);
void execute(Core& core, const TypeDeclaration& declaration);

// order.cc
int64_t execute(Core& core, const Event& event);
void execute(Core& core, const Barrier& barrier);
void execute(Core& core, const Flush& flush);

/// Returns the lowest id of an event that nobody holds, and gives it to `owner`. If there is none, that is a failure. A
/// queue then gets `kEventIds`, so that the run can go on.
int64_t take_event_id(Core& core, Pipe from, Pipe to, Flag::Owner owner);

// meetings.cc
void execute(Core& core, const Meeting& meeting);

// handovers.cc
void execute(Core& core, const Handover& given);
int64_t execute(Core& core, const UncachedAccess& given);
int64_t execute(Core& core, const Locking& given);

// queues.cc
void execute(Core& core, const PoolStep& step);
int64_t execute(Core& core, const Reserve& reserve);
int64_t execute(Core& core, const QueueStep& step);
int64_t execute(Core& core, const PoolStart& query);
void execute(Core& core, const Placement& placement);

/// Keeps the core's present buffers for `explain`, if no other core has reserved more in this stage.
void end_stage(Core& core);

// copies.cc
void execute(Core& core, const Copy& copy);
void execute(Core& core, const CopyLoops& loops);
void execute(Core& core, const FillGlobal& fill);

/// Declares a write to global memory and makes it, atomically if the core is set so.
void store_row(Core& core, Global target, const std::byte* values, int64_t bytes);

/// Warns if `DataCopy` is given a count that is not of whole blocks.
void warn_of_dropped_bytes(const Core& core, int64_t bytes);

// cube/copies.cc
void execute(Core& core, const FractalCopy& copy);
void execute(Core& core, const LocalFill& fill);
int64_t execute(Core& core, const SettingsQuery& query);

/// Makes the copy if it is to or from one of the cube's memories, and returns whether it is.
bool copy_on_cube(Core& core, const Copy& copy);

// cube/loads.cc
void execute(Core& core, const FractalLoad& load);
void execute(Core& core, const CompanionLoad& load);

// cube/unfolding.cc
void execute(Core& core, const Unfolding& call);

// cube/multiplication.cc
void execute(Core& core, const Multiplication& call);
void execute(Core& core, const Drain& given);

// cube/matmul.cc
int64_t execute(Core& core, const MatmulCall& call);

// axes_copy.cc
void execute(Core& core, const AxesCopy& copy);

// sliced_copies.cc
void execute(Core& core, const SlicedCopy& given);
void execute(Core& core, const StripCopy& given);

// elementwise.cc
void execute(Core& core, const Elementwise& given);

// conversion.cc
int64_t execute(Core& core, const NumberConversion& call);
void execute(Core& core, const Conversion& call);

// selection.cc
void execute(Core& core, const Comparison& call);
void execute(Core& core, const CompareRegister& call);
void execute(Core& core, const Selection& call);
int64_t execute(Core& core, const Compaction& call);

// reduction.cc
void execute(Core& core, const Reduction& call);

// rearrangement.cc
void execute(Core& core, const Move& call);
void execute(Core& core, const Progression& call);
void execute(Core& core, const Spread& call);
void execute(Core& core, const Gathering& call);
void execute(Core& core, const BlockTranspose& call);

// interleaving.cc
void execute(Core& core, const Interleaving& call);
void execute(Core& core, const Scattering& call);

// sorting.cc
void execute(Core& core, const Sorting& call);
void execute(Core& core, const Merging& call);
void execute(Core& core, const Extraction& call);

// library/matrices.cc
void execute(Core& core, const MatrixReduction& given);
void execute(Core& core, const XorSum& given);
void execute(Core& core, const RunningSum& given);
void execute(Core& core, const ByteSelection& given);
void execute(Core& core, const Dropping& given);

// library/formulas.cc
void execute(Core& core, const Formula& given);
void execute(Core& core, const Philox& given);

// library/softmax.cc
void execute(Core& core, const Softmax& given);
void execute(Core& core, const SoftmaxGradient& given);
int64_t execute(Core& core, const SoftmaxAdjustment& given);

// library/normalisation.cc
void execute(Core& core, const Normalisation& given);
void execute(Core& core, const NormalisationGradient& given);
void execute(Core& core, const ParameterGradient& given);
void execute(Core& core, const WelfordStep& given);
void execute(Core& core, const WelfordMerge& given);

// library/quantisation.cc
void execute(Core& core, const Quantisation& given);

// library/ranking.cc
void execute(Core& core, const Ranking& given);

// library/layouts.cc
void execute(Core& core, const Broadcasting& given);
void execute(Core& core, const Padding& given);
void execute(Core& core, const Reordering& given);

// registers/function.cc
void execute(Core& core, const VectorFunction& call);
int64_t execute(Core& core, const SpecialRegister& call);

// registers/masks.cc
void execute(Core& core, const MaskMaking& call);
void execute(Core& core, const MaskFunction& call);

// registers/loads.cc
void execute(Core& core, const RegisterLoad& call);

// registers/stores.cc
void execute(Core& core, const RegisterStore& call);
void execute(Core& core, const UnalignedStore& call);
void execute(Core& core, const MaskTransfer& call);

// registers/indexed.cc
void execute(Core& core, const IndexedAccess& call);

// registers/calculation.cc
void execute(Core& core, const RegisterFunction& call);
void execute(Core& core, const LongArithmetic& call);
void execute(Core& core, const RegisterComparison& call);
void execute(Core& core, const RegisterCast& call);
void execute(Core& core, const RegisterReduction& call);

// registers/shuffles.cc
void execute(Core& core, const Shuffle& call);

}  // namespace tilecalc::sim
