#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "lib/base/range.h"
#include "lib/sim/clocks.h"
#include "lib/sim/launch.h"

// The state behind a core's `TPipe`, its queues and its flags. `instructions/queues.cc` and `order.cc` change it.
namespace tilecalc::sim {

inline constexpr int64_t kBlockBytes = 32;
inline constexpr int64_t kEventIds = 8;

/// An event that a queue has set, and that nothing has waited for yet.
struct QueueEvent {
  Pipe from;
  Pipe to;
  int64_t id;
  Clock clock;
};

struct ReservedBuffer {
  enum class State : uint8_t { kFree, kHeld, kQueued };

  Range bytes;  // counted as `AddressSpace` does, so that those of two memories never overlap
  Site site;    // of its `InitBuffer`
  int32_t queue;
  MemoryKind memory;
  State state = State::kFree;
  std::optional<QueueEvent> event{};
};

struct Queue {
  int32_t first_buffer = 0;  // a position among the core's buffers
  int32_t count = 0;
  int32_t depth = 0;
  int32_t next = 0;  // buffers are given out in rotation
  std::vector<int32_t> queued{};
};

struct Pool {
  Range bytes{};
  int64_t used = 0;
  int64_t buffer_count = 0;
  std::vector<int32_t> queues{};  // positions of the live ones
};

/// One flag between two pipes.
struct Flag {
  enum class Owner : uint8_t { kNone, kKernel, kQueue };

  Owner owner = Owner::kNone;
  int16_t sets = 0;  // that have not been waited for
  Site site = 0;     // of the last set, or of a wait that has come first
  bool is_awaited = false;
  Clock clock{};
};

/// One of the 950's locks between the pipes of a core.
struct Mutex {
  bool is_allocated = false;
  std::optional<Pipe> holder{};
  std::optional<Pipe> last_holder{};
  Clock clock{};
};

struct Buffers {
  Buffers() {
    for (int kind = 0; kind < kMemoryKinds; ++kind) pools[kind].bytes.begin = base_of(static_cast<MemoryKind>(kind));
  }

  std::vector<ReservedBuffer> all{};
  std::vector<Queue> queues{};
  std::vector<Pool> pools = std::vector<Pool>(kMemoryKinds);  // the first are the `TPipe`'s, one for each memory
  std::map<int64_t, Mutex> mutexes{};
  int32_t live_pipes = 0;
  const void* giving_pipe = nullptr;  // the one that has given out the present buffers
  size_t stage_number = 0;
  std::vector<std::pair<Site, Reservation>> stage{};

  /// Returns a live buffer that holds some of these bytes, apart from `except`, or null.
  const ReservedBuffer* holder_of(Range bytes, const ReservedBuffer* except = nullptr) const {
    for (const Pool& pool : pools) {
      for (const int32_t position : pool.queues) {
        for (const ReservedBuffer& buffer :
             std::span(all).subspan(queues[position].first_buffer, queues[position].count)) {
          if (&buffer != except && buffer.bytes.within(bytes).size > 0) return &buffer;
        }
      }
    }
    return nullptr;
  }
};

}  // namespace tilecalc::sim
