// Order that passes through a word of global memory, or through one of the 950's mutexes.

#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/values.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMutexes = 32;
constexpr int64_t kMutexesForKernels = 28;

/// What the cores did before they changed the word now precedes all that this one does.
void take_baton(Core& core, const Baton& baton) { core.clocks.acquire_from_cores(baton.clocks, core.number()); }

void pass_baton(Core& core, Baton& baton) {
  catch_up(baton.clocks, core.clocks.release_to_cores(Pipe::kS, core.number()));
}

void spoil_room(Core& core, const Operand& given, int64_t bytes) {
  core.write_scratch(core.local(given, "ubWorkspace"), {.size = bytes});
}

/// A set waits for the word to be 0 and makes it 1, and a wait does the reverse.
void flip_flag(Core& core, const Handover& given, Global place, Baton& baton) {
  core.need_values();
  spoil_room(core, given.room, kBlockBytes);
  core.write(place, kBlockBytes, nullptr, Touch::kAtomic);
  const int32_t awaited = given.step == Handover::kWait ? 1 : 0;
  const auto word = [&] { return value_at<int64_t>(Type::kInt32, place.data()); };
  core.wait_until([&] { return word() == awaited; },
                  [&] {
                    return fmt::format("the word at byte {} of {} to be {} in {}, while it is {}",
                                       place.offset - place.tensor->origin, place.tensor->name, awaited, core.name(),
                                       word());
                  });
  const int32_t next = 1 - awaited;
  std::memcpy(place.data(), &next, sizeof next);
  take_baton(core, baton);
  execute(core, Barrier{Pipe::kAll});
  pass_baton(core, baton);
}

/// The engine counts the turns itself, and of the two workspaces it checks only the sizes.
void prepare_turns(Core& core, const Handover& given, Global place, Baton& baton) {
  const int64_t bytes = core.run.launch.block_dim * kBlockBytes;
  spoil_room(core, given.room, bytes + kBlockBytes);
  const int64_t own = core.run.index_of_core(core.number());
  baton.turns.try_emplace(own);
  if (own == 0) {
    baton.turns[own] = {CoreClocks()};
    core.write(place, bytes, nullptr);
    if (!core.is_dry()) std::memset(place.data(), 0, bytes);
  }
  execute(core, Barrier{Pipe::kAll});
}

template <class Value>
Scalar folded_scalar(Fold fold, Type type, Scalar left, Scalar right) {
  return scalar_of<Value>(folded(fold, value_at<Value>(type, &left), value_at<Value>(type, &right)), type);
}

Scalar updated(const UncachedAccess& given, Scalar old) {
  const Type type = given.place.type;
  if (given.step == UncachedAccess::kExchange) return given.value;
  if (given.step == UncachedAccess::kExchangeIfEqual) return old.bytes == given.expected.bytes ? given.value : old;
  const Fold fold = std::array{Fold::kSum, Fold::kMax, Fold::kMin}.at(given.step - UncachedAccess::kAdd);
  if (is_float(type)) return folded_scalar<float>(fold, type, old, given.value);
  if (fold == Fold::kSum || type == Type::kUint64) return {folded(fold, old.bytes, given.value.bytes)};
  return folded_scalar<int64_t>(fold, type, old, given.value);
}

Types types_of(UncachedAccess::Step step) {
  constexpr Types kUnsigned = {Type::kUint32, Type::kUint64};
  if (step <= UncachedAccess::kStore) return kAllIntegers;
  return step >= UncachedAccess::kExchange ? kUnsigned : kUnsigned | Types{Type::kInt32, Type::kInt64, Type::kFloat32};
}

}  // namespace

void execute(Core& core, const Handover& given) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"IBSet", "IBWait", "InitDetermineComputeWorkspace", "WaitPreBlock", "NotifyNextBlock"});
  if (core.is_cube()) return;
  execute(core, Barrier{Pipe::kAll});
  core.begin(kNames.at(given.step), Pipe::kMte3);
  const Global place = core.global(given.flags.address, "gmWorkspace");
  Baton& baton = core.run.batons[given.flags.address];
  if (given.step <= Handover::kWait) return flip_flag(core, given, place, baton);
  if (given.step == Handover::kPrepareTurns) return prepare_turns(core, given, place, baton);
  const int64_t own = core.run.index_of_core(core.number());
  if (!baton.turns.contains(own)) {
    core.stop(Hazard::kBadArgument, "{} comes before InitDetermineComputeWorkspace", core.name());
  }
  if (given.step == Handover::kPassTurn) {
    return baton.turns[(own + 1) % core.run.launch.block_dim].push_back(
        core.clocks.release_to_cores(Pipe::kS, core.number()));
  }
  std::deque<CoreClocks>& turns = baton.turns[own];
  core.wait_until([&] { return !turns.empty(); }, [] { return "NotifyNextBlock on the block before it"; });
  core.clocks.acquire_from_cores(turns.front(), core.number());
  turns.pop_front();
}

int64_t execute(Core& core, const UncachedAccess& given) {
  core.begin(given.name, Pipe::kS);
  core.bypass_cache();
  require_type(core, given.place.type, types_of(given.step));
  const Global place = core.global(given.place.address, "address");
  const int64_t size = given.place.bits / 8;
  if (given.step != UncachedAccess::kStore) core.need_values();
  if (given.step == UncachedAccess::kLoad) {
    core.read(place, size);
  } else if (given.step == UncachedAccess::kStore) {
    core.write(place, size, reinterpret_cast<const std::byte*>(&given.value.bytes));
    if (!core.is_dry()) std::memcpy(place.data(), &given.value.bytes, size);
    return 0;
  } else {
    take_baton(core, core.run.batons[given.place.address]);
    core.write(place, size, nullptr, Touch::kAtomic);
    pass_baton(core, core.run.batons[given.place.address]);
  }
  Scalar old;
  std::memcpy(&old.bytes, place.data(), size);
  if (given.step != UncachedAccess::kLoad) {
    const Scalar value = updated(given, old);
    std::memcpy(place.data(), &value.bytes, size);
    if (value.bytes == old.bytes) core.pause();  // it may be spinning on a lock
  }
  return static_cast<int64_t>(old.bytes);
}

int64_t execute(Core& core, const Locking& given) {
  constexpr auto kNames = std::to_array<std::string_view>({"Lock", "Unlock", "AllocMutexID", "ReleaseMutexID"});
  core.begin(kNames.at(given.step), Pipe::kS);
  auto& mutexes = core.buffers.mutexes;
  if (given.step == Locking::kAllocate) {
    for (int64_t id = 0; id < kMutexesForKernels; ++id) {
      if (!std::exchange(mutexes[id].is_allocated, true)) return id;
    }
    core.stop(Hazard::kQueueMisuse, "AllocMutexID finds all {} ids in use", kMutexesForKernels);
  }
  core.require_range(given.id, 0, kMutexes - 1, "id");
  Mutex& mutex = mutexes[given.id];
  if (given.step == Locking::kRelease) mutex.is_allocated = false;
  if (given.pipe == Pipe::kAll) core.stop(Hazard::kBadArgument, "{} cannot have PIPE_ALL", core.name());
  if (given.step == Locking::kRelease || !core.has_pipe(given.pipe)) return 0;
  if (given.step == Locking::kLock) {
    if (mutex.holder) {
      core.stop(Hazard::kQueueMisuse, "Lock finds the mutex {} held by pipe {}", given.id, *mutex.holder);
    }
    mutex.holder = given.pipe;
    // A pipe does not wait for itself.
    if (mutex.last_holder != given.pipe) core.clocks.acquire(given.pipe, mutex.clock);
    return 0;
  }
  if (std::exchange(mutex.holder, std::nullopt) != given.pipe) {
    core.stop(Hazard::kQueueMisuse, "Unlock is called for pipe {}, which does not hold the mutex {}", given.pipe,
              given.id);
  }
  mutex.last_holder = given.pipe;
  mutex.clock = core.clocks.release(given.pipe);
  return 0;
}

}  // namespace tilecalc::sim
