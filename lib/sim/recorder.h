#pragma once

#include <map>
#include <memory>

#include "lib/sim/core.h"
#include "lib/timing/cache.h"

// Writes a run down for the time model.
namespace tilecalc::sim {

/// What the cores of a run share.
class Recorder {
 public:
  explicit Recorder(const Launch& launch);

  /// A block takes the cores of the one that started so many blocks earlier as can run at once.
  std::shared_ptr<CoreRecorder> start_core(const Run& run, uint32_t core);

  /// The track on which a vector core's Matmul objects do their work.
  timing::TrackWriter& cube_for(const Core& client);

  uint32_t stream_of(Global place, bool is_store);
  uint32_t label_of(Site site, std::string_view name);

  /// Adds a row to the last footprint if it continues that.
  void touch(timing::Footprint row);

  Estimate estimate(Sites& sites);

  timing::Recording recording;

 private:
  const Launch& launch_;
  std::map<uint32_t, timing::TrackWriter*> tracks_;  // by the number of the first core on each
  std::map<uint32_t, timing::TrackWriter*> cubes_of_clients_;
  std::vector<uint32_t> streams_;
  std::vector<uint32_t> labels_;  // by site
  std::vector<timing::Footprint> footprints_;
};

/// The vector unit's work for one instruction, or for one of the 950's vector functions.
struct VectorTally {
  /// For each repeat. One that is left alone counts as a simple instruction.
  VectorWork work{};
  double cycles_of_repeat = 0;  // beside those of `work`

  // The cycles of a vector function on each of its units.
  double arithmetic = 0;
  double loads = 0;
  double stores = 0;
  double barriers = 0;
  bool is_function = false;
};

/// Turns the instructions of one core into steps. Most of an instruction's cost follows from the bytes that it touches,
/// and `instructions/work.h` adds the rest.
class CoreRecorder {
 public:
  CoreRecorder(Recorder& of_run, timing::TrackWriter& own_track, bool is_cube)
      : shared(of_run), track(own_track), is_cube_(is_cube) {}

  void begin(std::string_view name, Pipe pipe, Site site);
  void touch(Global place, Range bytes, Touch touch);
  void touch(MemoryKind memory, Range bytes, Touch touch);
  void take(timing::BankedOperand operand, int64_t repeats);
  void set_cost(timing::Cost cost) { now_.cost = cost; }
  VectorTally& vector() { return now_.vector; }

  /// Returns the turns that the banks need for the blocks that were written since the last call.
  double take_write_turns();

  /// Writes the instruction at hand, if there is one.
  void finish();

  /// The same, and forgets whatever has been noted of one that took no pipe.
  void start_anew();

  timing::StepId flag(Pipe pipe);
  void wait(Pipe pipe, timing::StepId flag);
  void end_after(Pipe pipe, timing::StepId flag);
  void wait_for_all_pipes();
  timing::StepId signal(Pipe pipe);
  void wait_for_core(timing::StepId signal);

  /// Until it is called with null, the steps on `writer` are the caller's to write, and only footprints are kept.
  void hand_over(timing::TrackWriter* writer, bool is_staggered = false);

  Recorder& shared;
  timing::TrackWriter& track;

 private:
  struct Instruction {
    std::string_view name{};
    Site site = 0;
    std::optional<timing::Cost> cost{};

    uint32_t stream = timing::kNoStream;
    int64_t rows = 0;
    int64_t global_bytes = 0;
    int64_t global_end = -1;
    uint64_t row_starts = 0;  // the bits of them all

    int64_t read_bytes = 0;
    int64_t written_bytes = 0;
    MemoryKind target = MemoryKind::kUb;

    std::array<timing::BankedOperand, 4> operands{};
    size_t operand_count = 0;
    int64_t repeats = 0;
    VectorTally vector{};
  };

  void write_copy(CorePipe pipe, uint32_t label);
  timing::Cost vector_cost() const;

  bool is_cube_;
  Pipe pipe_ = Pipe::kS;  // an instruction of the scalar pipe has no step of its own
  Instruction now_;
  std::vector<int64_t> written_blocks_;
  uintptr_t cached_line_ = 0;
  timing::TrackWriter* borrowed_ = nullptr;
  bool is_staggered_ = false;
};

}  // namespace tilecalc::sim
