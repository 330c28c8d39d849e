// `TPipe`, `TBufPool`, `TQue` and `TBuf`.

#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/sim/instructions/instructions.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMostBuffers = 64;
constexpr size_t kMostStagesKept = 8;

using State = ReservedBuffer::State;

std::span<ReservedBuffer> buffers_of(Core& core, const Queue& queue) {
  return std::span(core.buffers.all).subspan(queue.first_buffer, queue.count);
}

void set_event(Core& core, ReservedBuffer& buffer, Pipe from, Pipe to) {
  if (!core.has_pipe(from) || !core.has_pipe(to)) return;
  buffer.event = {from, to, take_event_id(core, from, to, Flag::Owner::kQueue), core.clocks.release(from)};
}

void wait_for_event(Core& core, ReservedBuffer& buffer) {
  if (const std::optional<QueueEvent> event = std::exchange(buffer.event, std::nullopt)) {
    core.clocks.acquire(event->to, event->clock);
    if (event->id < kEventIds) core.flag(event->from, event->to, event->id).owner = Flag::Owner::kNone;
  }
}

void wait_for_free_buffers(Core& core, const Queue& queue) {
  for (ReservedBuffer& buffer : buffers_of(core, queue)) {
    if (buffer.state == State::kFree) wait_for_event(core, buffer);
  }
}

void empty(Core& core, Pool& pool) {
  for (const int32_t position : pool.queues) wait_for_free_buffers(core, core.buffers.queues[position]);
  pool = {.bytes = pool.bytes};
}

Pool& pool_numbered(Core& core, int32_t number, MemoryKind memory = MemoryKind::kUb) {
  if (number == 0) return core.buffers.pools[static_cast<size_t>(memory)];
  if (number < 0 || number >= std::ssize(core.buffers.pools)) {
    core.stop(Hazard::kQueueMisuse, "{} is called on a TBufPool that InitBufPool has not given any memory",
              core.name());
  }
  return core.buffers.pools[number];
}

void check_room(Core& core, const Reserve& reserve, const Pool& pool, int64_t each) {
  const MemoryFacts facts = facts_of(reserve.memory, core.run.launch);
  const auto site_name = [&] { return core.run.sites.name_at(core.origin().site); };
  const int64_t room = reserve.pool == 0 ? facts.offered : pool.bytes.size;
  if (pool.used <= room || each == 0) return;
  const int64_t end = pool.bytes.begin + pool.used - base_of(reserve.memory);
  if (reserve.pool != 0 && end <= facts.offered) {
    return core.report(Hazard::kBufferOverrun, Severity::kWarning,
                       "with {}, the buffers take {} bytes of a TBufPool of {}", site_name(), pool.used, room);
  }
  // A mixed kernel often reserves the same on both sides, and each uses only its own memories.
  if (core.run.block_size() > 1 && core.is_cube() == (reserve.memory == MemoryKind::kUb)) return;
  core.report(facts.overflow, end > facts.size ? Severity::kFailure : Severity::kWarning,
              "with {} x {} bytes for {}, the buffers take {} bytes of {}, and tiling is offered {}", reserve.count,
              each, site_name(), end, facts.name, facts.offered);
}

void give(Core& core, const ReservedBuffer& buffer, LocalBuffer& given) {
  const int64_t base = base_of(buffer.memory);
  given = {
      .address = core.run.space.address_of(base + std::min<int64_t>(buffer.bytes.begin - base, INT32_MAX / 32 * 32)),
      .number = static_cast<int32_t>(&buffer - core.buffers.all.data()) + 1,
      .bytes = static_cast<uint32_t>(buffer.bytes.size)};
}

void allocate(Core& core, Queue& queue, const QueueStep& step) {
  for (int32_t tried = 0; tried < queue.count; ++tried) {
    ReservedBuffer& buffer = buffers_of(core, queue)[std::exchange(queue.next, (queue.next + 1) % queue.count)];
    if (buffer.state != State::kFree) continue;
    buffer.state = State::kHeld;
    wait_for_event(core, buffer);
    return give(core, buffer, *step.buffer);
  }
  core.stop(Hazard::kQueueMisuse, "AllocTensor would wait for ever: none of the {} of {} has been freed",
            count_of(queue.count, "buffer"), core.name_of(buffers_of(core, queue).front()));
}

ReservedBuffer& own_buffer(Core& core, const Queue& queue, const QueueStep& step) {
  const int32_t number = step.buffer->number;
  ReservedBuffer* buffer =
      number > 0 && number <= std::ssize(core.buffers.all) ? &core.buffers.all[number - 1] : nullptr;
  if (buffer == nullptr || buffer->queue != step.queue) {
    core.stop(Hazard::kQueueMisuse, "{} on {} is given a tensor of {}", core.name(),
              core.name_of(buffers_of(core, queue).front()), buffer != nullptr ? core.name_of(*buffer) : "no buffer");
  }
  if (buffer->state == State::kFree) {
    core.stop(Hazard::kQueueMisuse, "{} is given a tensor of {} that has been freed", core.name(),
              core.name_of(*buffer));
  }
  return *buffer;
}

/// A device frees whatever buffer it is given, with the event of the queue that was asked. So the run can go on.
bool frees_foreign_buffer(Core& core, const QueueStep& step) {
  const int32_t number = step.buffer->number;
  if (number <= 0 || number > std::ssize(core.buffers.all)) return false;
  ReservedBuffer& buffer = core.buffers.all[number - 1];
  if (buffer.queue == step.queue || buffer.state == State::kFree) return false;
  core.report(Hazard::kQueueMisuse, Severity::kFailure,
              "FreeTensor is given a tensor of {}, and is called on another queue", core.name_of(buffer));
  buffer.state = State::kFree;
  set_event(core, buffer, step.consumer, step.producer);
  return true;
}

void enqueue(Core& core, Queue& queue, const QueueStep& step) {
  ReservedBuffer& buffer = own_buffer(core, queue, step);
  if (queue.depth > 0 && std::ssize(queue.queued) >= queue.depth) {
    core.stop(Hazard::kQueueMisuse, "EnQue overwrites an entry: {} has the depth {}, and is full", core.name_of(buffer),
              queue.depth);
  }
  if (queue.depth > 0) queue.queued.push_back(step.buffer->number);
  buffer.state = State::kQueued;
  set_event(core, buffer, step.producer, step.consumer);
}

void dequeue(Core& core, Queue& queue, const QueueStep& step) {
  if (queue.depth > 0 ? queue.queued.empty() : own_buffer(core, queue, step).state != State::kQueued) {
    core.stop(Hazard::kQueueMisuse, "DeQue finds {} empty", core.name_of(buffers_of(core, queue).front()));
  }
  ReservedBuffer& buffer = queue.depth > 0 ? core.buffers.all[queue.queued.front() - 1] : own_buffer(core, queue, step);
  if (queue.depth > 0) queue.queued.erase(queue.queued.begin());
  buffer.state = State::kHeld;
  wait_for_event(core, buffer);
  give(core, buffer, *step.buffer);
}

}  // namespace

void end_stage(Core& core) {
  Buffers& buffers = core.buffers;
  if (buffers.stage.empty()) return;
  const auto total = [](const auto& stage) {
    int64_t bytes = 0;
    for (const auto& [site, reservation] : stage) bytes += reservation.bytes * reservation.copies;
    return bytes;
  };
  auto& stages = core.run.stages;
  const size_t number = std::min(buffers.stage_number++, kMostStagesKept - 1);
  stages.resize(std::max(stages.size(), number + 1));
  if (stages[number].empty() || total(buffers.stage) > total(stages[number])) stages[number] = buffers.stage;
  buffers.stage.clear();
}

void execute(Core& core, const PoolStep& step) {
  Buffers& buffers = core.buffers;
  core.begin(step.step == PoolStep::kReset ? "Reset" : "TPipe", Pipe::kS);
  if (step.pool != 0) return empty(core, pool_numbered(core, step.pool));
  if (step.step == PoolStep::kCreate && buffers.live_pipes > 0) {
    // Shipped kernels keep an idle one, which does no harm.
    if (buffers.giving_pipe != nullptr) {
      core.stop(Hazard::kQueueMisuse,
                "a second TPipe is made before the first is destroyed, and both give out the same UB");
    }
    core.report(Hazard::kQueueMisuse, Severity::kWarning,
                "a second TPipe is made before the first is destroyed, and only one may give out buffers");
  }
  if (step.step == PoolStep::kCreate) ++buffers.live_pipes;
  if (step.step == PoolStep::kDestroy) --buffers.live_pipes;
  buffers.giving_pipe = nullptr;
  if (step.step == PoolStep::kDestroy && step.has_barrier) execute(core, Barrier{Pipe::kAll});
  if (step.step == PoolStep::kDestroy) return;
  for (Pool& pool : buffers.pools) empty(core, pool);
  end_stage(core);
  core.release_event_ids();
  core.registers.reset_mask();
  core.registers.atomic.fold = Fold::kNone;
}

int64_t execute(Core& core, const Reserve& reserve) {
  Buffers& buffers = core.buffers;
  core.begin(reserve.is_pool ? "InitBufPool" : "InitBuffer", Pipe::kS);
  if (reserve.pipe != nullptr) {
    const void* const earlier = std::exchange(buffers.giving_pipe, reserve.pipe);
    if (earlier != nullptr && earlier != reserve.pipe) {
      core.stop(Hazard::kQueueMisuse, "two TPipes give out the same UB");
    }
  }
  core.require_range(core.narrowed(reserve.count, 8, "num"), 1, kMostBuffers, "num");
  const int64_t count = reserve.count % 256;
  const int64_t each = align_up(core.narrowed(reserve.bytes, 32, "len"), kBlockBytes);
  Pool& pool = pool_numbered(core, reserve.pool, reserve.memory);
  int64_t begin = pool.bytes.begin + pool.used;
  if (reserve.shared_with != 0) {
    begin = pool_numbered(core, reserve.shared_with).bytes.begin;
  } else if (!reserve.is_placed_later) {
    const bool is_shared_out = reserve.is_for_each_core && !core.is_cube();
    if (is_shared_out) begin += core.slot() * count * each;
    pool.used += count * each * (is_shared_out ? core.run.mix.vectors : 1);
    check_room(core, reserve, pool, each);
    if (reserve.pool == 0 && reserve.memory == MemoryKind::kUb && !core.is_cube()) {
      buffers.stage.emplace_back(core.origin().site, Reservation{.name = {}, .bytes = each, .copies = count});
    }
  }
  if (reserve.is_pool) {
    buffers.pools.push_back({.bytes = {begin, each}});
    return std::ssize(buffers.pools) - 1;
  }
  pool.buffer_count += count;
  if (pool.buffer_count > kMostBuffers) {
    core.stop(Hazard::kQueueMisuse, "InitBuffer makes {} buffers in all, and a TPipe holds {}", pool.buffer_count,
              kMostBuffers);
  }
  pool.queues.push_back(static_cast<int32_t>(buffers.queues.size()));
  buffers.queues.push_back({.first_buffer = static_cast<int32_t>(buffers.all.size()),
                            .count = static_cast<int32_t>(count),
                            .depth = reserve.depth});
  const auto number = static_cast<int32_t>(buffers.queues.size());
  for (int64_t copy = 0; copy < count; ++copy) {
    buffers.all.push_back({.bytes = {begin + (copy * each), each},
                           .site = core.origin().site,
                           .queue = number,
                           .memory = reserve.memory});
  }
  return number;
}

int64_t execute(Core& core, const PoolStart& query) {
  core.begin("GetCurAddr", Pipe::kS);
  return static_cast<uint32_t>(pool_numbered(core, query.pool).bytes.begin);
}

void execute(Core& core, const Placement& placement) {
  core.begin("InitBufHandle", Pipe::kS);
  if (placement.queue <= 0) core.stop(Hazard::kQueueMisuse, "InitBufHandle comes before InitStartBufHandle");
  const std::span<ReservedBuffer> buffers = buffers_of(core, core.buffers.queues.at(placement.queue - 1));
  core.require_range(placement.index, 0, std::ssize(buffers) - 1, "index");
  ReservedBuffer& buffer = buffers[placement.index];
  buffer.bytes = {.begin = base_of(buffer.memory) + placement.offset, .size = placement.bytes};
  const MemoryFacts facts = facts_of(buffer.memory, core.run.launch);
  if (const int64_t end = placement.offset + placement.bytes; end > facts.offered) {
    core.report(facts.overflow, end > facts.size ? Severity::kFailure : Severity::kWarning,
                "InitBufHandle's buffer ends at byte {} of {}, and tiling is offered {}", end, facts.name,
                facts.offered);
  }
}

int64_t execute(Core& core, const QueueStep& step) {
  constexpr auto kNames =
      std::to_array<std::string_view>({"AllocTensor", "EnQue", "DeQue", "FreeTensor", "FreeAllEvent", "Get",
                                       "HasTensorInQue", "HasIdleBuffer", "PopStackBuffer"});
  core.begin(kNames.at(step.step), Pipe::kS);
  if (step.step == QueueStep::kPopStack) {
    const int64_t top = core.buffers.pools.front().used;
    *step.buffer = {.address = core.run.space.address_of(top),
                    .bytes = static_cast<uint32_t>(std::max<int64_t>(core.run.launch.ub_offered - top, 0))};
    return 0;
  }
  if (step.step == QueueStep::kFree && frees_foreign_buffer(core, step)) return 0;
  if (step.queue <= 0 || step.queue > std::ssize(core.buffers.queues)) {
    // Kernels take tensors from a `TBuf` that only other branches have given memory, and never use them.
    if (step.step == QueueStep::kGet || step.step == QueueStep::kFreeEvents) return 0;
    core.stop(Hazard::kQueueMisuse, "{} is called on a queue that InitBuffer has not given any memory", core.name());
  }
  Queue& queue = core.buffers.queues[step.queue - 1];
  switch (step.step) {
    case QueueStep::kAllocate: allocate(core, queue, step); break;
    case QueueStep::kEnqueue: enqueue(core, queue, step); break;
    case QueueStep::kDequeue: dequeue(core, queue, step); break;
    case QueueStep::kFree: {
      ReservedBuffer& buffer = own_buffer(core, queue, step);
      buffer.state = State::kFree;
      set_event(core, buffer, step.consumer, step.producer);
      break;
    }
    case QueueStep::kFreeEvents: wait_for_free_buffers(core, queue); break;
    case QueueStep::kGet: give(core, buffers_of(core, queue).front(), *step.buffer); break;
    case QueueStep::kCountQueued: return std::ssize(queue.queued);
    default: return std::ranges::count(buffers_of(core, queue), State::kFree, &ReservedBuffer::state);
  }
  return 0;
}

}  // namespace tilecalc::sim
