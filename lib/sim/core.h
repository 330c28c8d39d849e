#pragma once

#include <array>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "lib/sim/buffers.h"
#include "lib/sim/interface/common.h"
#include "lib/sim/interface/cube.h"
#include "lib/sim/local_memory.h"
#include "lib/sim/run.h"
#include "lib/sim/state_of_950.h"

namespace tilecalc::sim {

/// An operand that is known to lie in a memory of a core.
struct Local : Operand {
  int64_t offset = 0;  // among the engine's addresses, and so from the start of UB
  std::byte* data = nullptr;
  std::string_view role{};  // such as "dst", as CANN's manual calls it
  LocalMemory* memory = nullptr;

  /// The bytes of these elements, counted from the operand's start.
  Range bytes_of(Range elements) const {
    const int64_t begin = elements.begin * bits / 8;
    return {.begin = begin, .size = ceil_div(elements.end() * bits, 8) - begin};
  }
};

/// An address in or near a tensor of global memory.
struct Global {
  GlobalTensor* tensor;
  int64_t offset;
  bool bypasses_l2 = false;

  std::byte* data() const { return tensor->data + offset; }
  Global shifted(int64_t bytes) const {
    return {.tensor = tensor, .offset = offset + bytes, .bypasses_l2 = bypasses_l2};
  }
};

/// What earlier instructions leave behind for later ones.
struct Registers {
  bool is_counter_mode = false;
  std::array<uint64_t, 2> mask = {UINT64_MAX, UINT64_MAX};
  AtomicMode atomic{.fold = Fold::kNone, .type = Type::kFloat32};
  std::optional<Scalar> dequant_scale{};
  std::optional<Scalar> padding{};
  std::array<uint64_t, 2> compared{};
  Scalar sum{};
  Scalar extreme{};
  int64_t extreme_index = 0;
  std::array<uint16_t, 4> merged{};
  int64_t cycle = 0;
  StateOf950 of_950{};

  void reset_mask() {
    is_counter_mode = false;
    mask = {UINT64_MAX, UINT64_MAX};
  }
};

struct MatmulState;
struct Plain;
class MatmulRecorder;

/// What the cube's instructions leave behind, and the Matmul objects of either kind of core.
struct CubeState {
  CubeSettings settings;
  std::map<const MatmulState*, std::shared_ptr<Plain>> sums;  // what each object has in L0C
  std::map<const MatmulState*, std::shared_ptr<MatmulRecorder>> recorders;
  bool has_client = false;
};

/// One vector core or cube core of a launch. An instruction starts with `begin`, and then declares each of its accesses
/// before it makes any. These methods make all the checks that instructions share.
class Core {
 public:
  /// `pause` lets the other cores run, and returns when it is this one's turn again.
  Core(Run& shared, uint32_t number, BlockMemories& memories, std::function<void()> pause);

  /// See `Run` for the order.
  uint32_t number() const { return now_.core; }
  int64_t block() const { return number() / run.block_size(); }
  int32_t slot() const { return static_cast<int32_t>(number() % run.block_size()); }
  bool is_cube() const { return is_cube_; }

  /// A core passes by the events and barriers of the pipes that it lacks.
  bool has_pipe(Pipe pipe) const { return is_cube_ ? pipe != Pipe::kV : pipe <= Pipe::kMte3 || pipe == Pipe::kAll; }

  LocalMemory& ub() const { return ub_; }

  // The instruction at hand.

  void enter(Site site) { now_.site = site; }
  void begin(std::string_view name, Pipe pipe);

  /// Says that the scalar instruction at hand passes the cache by.
  void bypass_cache() { now_.is_cached = false; }

  std::string_view name() const { return name_; }
  Pipe pipe() const { return now_.pipe; }
  Origin origin() const { return run.origin_of(now_); }
  bool is_dry() const { return run.launch.is_dry; }
  bool is_950() const { return run.launch.architecture == Architecture::k950; }

  /// Ends a dry run, which is then made again with values.
  void need_values() const {
    if (is_dry()) throw NeedsValues();
  }

  template <class... Args>
  void report(Hazard hazard, Severity severity, fmt::format_string<const Args&...> format, const Args&... args) const {
    run.findings.add(hazard, severity, origin(), {}, [&] { return fmt::format(format, args...); });
  }

  /// Reports a failure after which a device would not go on either.
  template <class... Args>
  [[noreturn]] void stop(Hazard hazard, fmt::format_string<const Args&...> format, const Args&... args) const {
    report(hazard, Severity::kFailure, format, args...);
    throw Stopped();
  }

  /// Throws an error, because the kernel needs something that the engine lacks.
  [[noreturn]] void refuse(std::string_view what) const;

  /// Returns what a field of so many bits keeps of a parameter, and warns if that differs.
  int64_t narrowed(int64_t value, int bits, std::string_view parameter) const {
    return value >= 0 && value < (int64_t{1} << bits) ? value : wrapped(value, bits, parameter);
  }

  void require_range(int64_t value, int64_t least, int64_t most, std::string_view parameter) const;

  // The memories of the block. Ranges count bytes from the operand's start.

  /// Takes an operand that must lie in this core's UB.
  Local local(const Operand& operand, std::string_view role, int64_t alignment = kBlockBytes) const;

  /// The same for any memory. UB is that of the core in `ub_slot`, and by default this one's.
  Local local_in(MemoryKind kind, const Operand& operand, std::string_view role, int64_t alignment,
                 std::optional<int32_t> ub_slot = std::nullopt) const;

  bool is_local(uint64_t address) const { return run.space.memory_at(address).has_value(); }
  void read(const Local& operand, Range bytes);
  void write(const Local& operand, Range bytes);

  /// The same for a copy, which does no harm in a race if it writes the `values` that are there.
  void write_values(const Local& operand, Range bytes, const std::byte* values);

  /// Declares a read of padding, which races with nothing and may lie anywhere in the memory.
  void glance(const Local& operand, Range bytes);

  /// Marks bytes of UB as holding nothing that the kernel may rely on.
  void spoil(Range bytes_of_ub);

  /// Declares a write to an operand in UB that leaves such bytes.
  void write_scratch(const Local& operand, Range bytes);

  /// Declares a load or a store by the kernel's own scalar code.
  void load(const Local& place, int64_t bytes);
  void store(const Local& place, int64_t bytes);

  std::string name_of(const ReservedBuffer& buffer) const;

  // Global memory.

  Global global(uint64_t address, std::string_view role) const;
  Global global(const Operand& operand, std::string_view role) const;
  void read(Global place, int64_t bytes);

  /// `values` are the bytes that will be written, or null if they are not known.
  void write(Global place, int64_t bytes, const std::byte* values, Touch touch = Touch::kWrite);

  // Waiting.

  using Flags = std::pmr::map<std::pair<Pipe, Pipe>, std::array<Flag, kEventIds>>;

  Flag& flag(Pipe from, Pipe to, int64_t id) { return flags_[{from, to}].at(id); }
  const Flags& flags() const { return flags_; }

  void release_event_ids();

  /// Stops with a deadlock if a pipe still waits for a flag. Only `Pipe::kAll` looks at every pipe.
  void require_unstalled(Pipe pipe);

  /// Lets other cores run until the condition holds. `what` continues "the core waits for ".
  void wait_until(std::function<bool()> condition, std::function<std::string()> what);

  /// Lets the other cores have a turn.
  void pause();

  bool can_go_on() const { return !condition_ || condition_(); }
  bool is_answered() const { return condition_ && condition_(); }
  std::string awaited() const { return describe_wait_(); }

  Run& run;
  std::shared_ptr<CoreRecorder> recorder;  // null unless the run is timed
  Clocks clocks;
  Registers registers;
  CubeState cube;
  Buffers buffers;
  int64_t early_waits = 0;  // waits whose flag has not been set yet

  /// How often it has signalled on each channel, which is a flag in one mode, or a kind of `SyncAll`.
  std::map<int64_t, int64_t> sent;

 private:
  int64_t wrapped(int64_t value, int bits, std::string_view parameter) const;

  /// Returns the bytes whose history is to be kept.
  Range checked(const Local& operand, Range bytes, Touch touch);
  Range checked(Global place, int64_t bytes, Touch touch);

  void fill_undefined(std::byte* data, int64_t bytes, const std::function<std::string()>& what);
  void watch_for_polling(Global place);
  void check_cache_lines(const GlobalTensor& tensor, Range bytes);
  bool is_in_cache_of_other(const GlobalTensor& tensor, int64_t offset, const Access& write) const;

  /// Checks the instruction at hand against a history, and adds it. `on_race` gets each earlier access that races.
  template <class OnRace>
  void record(History& history, Touch touch, OnRace on_race);
  void report_race(const Access& earlier, Touch touch, bool is_same_value, const std::function<std::string()>& what);

  Access now_;
  std::string_view name_;
  bool is_cube_;
  BlockMemories& memories_;
  LocalMemory& ub_;
  Flags flags_;

  std::function<void()> pause_;
  std::function<bool()> condition_;
  std::function<std::string()> describe_wait_;

  std::set<std::pair<Site, const std::byte*>> recent_reads_;
  int64_t repeated_reads_ = 0;
};

inline std::string_view verb_for(Touch touch) { return touch == Touch::kRead ? "reads" : "writes"; }

template <class OnRace>
void Core::record(History& history, Touch touch, OnRace on_race) {
  now_.touch = touch;
  const auto races = [&](const Access& earlier) { return earlier.exists() && !clocks.precedes(earlier, now_); };
  if (races(history.write)) on_race(history.write);
  for (const Access& earlier : history.reads) {
    if (earlier.touch != touch && races(earlier)) on_race(earlier);
  }
  if (touch == Touch::kWrite) {
    history = {.write = now_, .is_defined = true};
    return;
  }
  // The access takes the place of one that it makes redundant, and otherwise of the last.
  const auto is_redundant = [&](const Access& earlier) {
    return !earlier.exists() || (earlier.touch == touch && earlier.core == now_.core && earlier.pipe == now_.pipe);
  };
  *std::find_if(history.reads.begin(), history.reads.end() - 1, is_redundant) = now_;
  history.is_defined = history.is_defined || touch == Touch::kAtomic;
}

}  // namespace tilecalc::sim
