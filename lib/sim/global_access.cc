// The checks of a core's accesses to global memory.

#include <cstring>

#include "lib/sim/core.h"
#include "lib/sim/recorder.h"

namespace tilecalc::sim {
namespace {

// A core that reads the same few places again and again, and writes nothing, is waiting for another.
constexpr size_t kMostPolledPlaces = 128;
constexpr int64_t kReadsBetweenPauses = 256;
constexpr int64_t kMostRepeatedReads = 250'000;

std::string bytes_text(const GlobalTensor& tensor, Range bytes) {
  return fmt::format("bytes {} to {} of {}", bytes.begin - tensor.origin, bytes.end() - 1 - tensor.origin, tensor.name);
}

std::string size_clause(const GlobalTensor& tensor) {
  if (tensor.role != Role::kWorkspace) return fmt::format("which has {} bytes", tensor.bytes);
  return fmt::format("which has {} bytes for the kernel: the host asks for {}, and the system takes the first {}",
                     std::max<int64_t>(tensor.bytes - tensor.origin, 0), tensor.bytes, tensor.origin);
}

uintptr_t line_of(const GlobalTensor& tensor, int64_t offset) {
  return reinterpret_cast<uintptr_t>(tensor.data + offset) / kCacheLine;
}

bool is_read_only(const GlobalTensor& tensor, const Habits& habits) {
  const bool is_given = tensor.role == Role::kInput || tensor.role == Role::kConstant ||
                        (tensor.role == Role::kAllocation && tensor.starts_defined);
  return is_given && !habits.written_inputs.contains(tensor.number);
}

}  // namespace

Global Core::global(uint64_t address, std::string_view role) const {
  GlobalTensor* tensor = run.memory.find(address);
  if (tensor != nullptr) {
    return {.tensor = tensor, .offset = static_cast<int64_t>(address - reinterpret_cast<uintptr_t>(tensor->data))};
  }
  const bool is_near_null = address < static_cast<uint64_t>(AddressSpace::kUbAddresses);
  stop(Hazard::kOutOfBounds, "{}'s {} is in no tensor{}", name_, role,
       is_near_null ? ": its pointer is null, as for an absent input or without SetGlobalBuffer" : "");
}

Global Core::global(const Operand& operand, std::string_view role) const {
  Global place = global(operand.address, role);
  place.bypasses_l2 = operand.bypasses_l2;
  return place;
}

Range Core::checked(Global place, int64_t bytes, Touch touch) {
  GlobalTensor& tensor = *place.tensor;
  const Range wanted{.begin = place.offset, .size = bytes};
  const int64_t excess = wanted.end() - tensor.bytes;
  tensor.moved_bytes += bytes;
  if (recorder) recorder->touch(place, wanted.within({.size = tensor.bytes}), touch);
  if (wanted.begin >= 0 && excess <= 0) return wanted;
  const bool is_far = wanted.begin < 0 || excess >= kSlackBytes;
  const bool is_tail = !is_far && excess < kBlockBytes;
  const Severity severity = is_far ? Severity::kFailure : Severity::kWarning;
  run.findings.add(
      is_tail ? Hazard::kTailOverrun : Hazard::kOutOfBounds, is_tail ? Severity::kNote : severity, origin(), {}, [&] {
        return fmt::format("{} {} {}, {}", name_, verb_for(touch), bytes_text(tensor, wanted), size_clause(tensor));
      });
  if (is_far) throw Stopped();
  return wanted.within({.size = tensor.bytes});
}

void Core::watch_for_polling(Global place) {
  if (recent_reads_.size() == kMostPolledPlaces) recent_reads_.clear();
  repeated_reads_ = recent_reads_.emplace(now_.site, place.data()).second ? 0 : repeated_reads_ + 1;
  if (repeated_reads_ == kMostRepeatedReads) {
    stop(Hazard::kDeadlock, "{} has read byte {} of {} again and again, and no core changes it", name_,
         place.offset - place.tensor->origin, place.tensor->name);
  }
  if (repeated_reads_ > 0 && repeated_reads_ % kReadsBetweenPauses == 0) pause();
}

bool Core::is_in_cache_of_other(const GlobalTensor& tensor, int64_t offset, const Access& write) const {
  return write.exists() && write.is_cached && write.core != now_.core &&
         run.dirty_lines.contains({line_of(tensor, offset), write.core});
}

void Core::read(Global place, int64_t bytes) {
  if (bytes <= 0) return;
  GlobalTensor& tensor = *place.tensor;
  const Range inside = checked(place, bytes, Touch::kRead);
  const auto fill = [&](Range part) {
    fill_undefined(tensor.data + part.begin, part.size, [&] { return bytes_text(tensor, part); });
  };
  if (inside.size < bytes) fill({.begin = place.offset + inside.size, .size = bytes - inside.size});
  if (inside.size == 0 || is_read_only(tensor, run.habits)) return;

  watch_for_polling(place);
  const bool is_polling = run.habits.polling_sites.contains(now_.site);
  tensor.shadow.update(inside, [&](Range part, History& history) {
    if (!history.is_defined && !tensor.starts_defined) fill(part);
    if (is_polling) {
      for (const Access& other : {history.write, history.reads[0], history.reads[1], history.reads[2]}) {
        if (other.exists() && other.touch != Touch::kRead && other.core != now_.core) {
          clocks.acquire_from_cores(run.last_writes[other.core], now_.core);
        }
      }
      return;
    }
    const Access writer = history.write;
    record(history, Touch::kRead, [&](const Access& earlier) {
      if (earlier.core != now_.core && repeated_reads_ >= kReadsBetweenPauses) {
        run.habits.polling_sites.insert(now_.site);
        throw StartAgain();
      }
      report_race(earlier, Touch::kRead, false, [&] { return bytes_text(tensor, part); });
    });
    if (!is_in_cache_of_other(tensor, part.begin, writer) || !clocks.precedes(writer, now_)) return;
    run.findings.add(Hazard::kCoreRace, Severity::kFailure, origin(), run.origin_of(writer), [&] {
      return fmt::format("{} reads {}, which {} has stored at {} and not flushed with DataCacheCleanAndInvalid", name_,
                         bytes_text(tensor, part), run.name_of_core(writer.core), run.sites.place_of(writer.site));
    });
  });
}

void Core::write(Global place, int64_t bytes, const std::byte* values, Touch touch) {
  if (bytes <= 0) return;
  GlobalTensor& tensor = *place.tensor;
  const Range inside = checked(place, bytes, touch);
  if (inside.size == 0) return;
  if (is_read_only(tensor, run.habits)) {
    run.habits.written_inputs.insert(tensor.number);
    throw StartAgain();
  }
  recent_reads_.clear();
  if (now_.is_cached) {
    run.has_scalar_stores = true;
    run.dirty_lines.emplace(line_of(tensor, inside.begin), now_.core);
  }
  now_.touch = touch;
  if (run.has_scalar_stores) check_cache_lines(tensor, inside);
  tensor.shadow.update(inside, [&](Range part, History& history) {
    if (touch == Touch::kAtomic && !history.is_defined && !tensor.starts_defined) {
      fill_undefined(tensor.data + part.begin, part.size, [&] { return bytes_text(tensor, part); });
    }
    record(history, touch, [&](const Access& earlier) {
      const bool may_agree = touch == Touch::kWrite && earlier.touch == Touch::kWrite && values != nullptr;
      if (may_agree) need_values();
      const bool is_same =
          may_agree && std::memcmp(tensor.data + part.begin, values + (part.begin - place.offset), part.size) == 0;
      report_race(earlier, touch, is_same, [&] { return bytes_text(tensor, part); });
    });
  });
  if (!run.habits.polling_sites.empty()) run.last_writes[now_.core] = clocks.release_to_cores(now_.pipe, now_.core);
}

// The scalar cache writes back whole lines, and so undoes what another core has written beside a scalar store.
void Core::check_cache_lines(const GlobalTensor& tensor, Range bytes) {
  const int64_t first = align_down(bytes.begin, kCacheLine);
  const Range before{.begin = first, .size = bytes.begin - first};
  const Range after{.begin = bytes.end(), .size = align_up(bytes.end(), kCacheLine) - bytes.end()};
  for (const Range side : {before, after}) {
    tensor.shadow.visit(side, [&](Range part, const History& history) {
      const Access& other = history.write;
      if (!other.exists() || other.core == now_.core || (!other.is_cached && !now_.is_cached)) return;
      if (clocks.precedes(other, now_) && !is_in_cache_of_other(tensor, part.begin, other)) return;
      run.findings.add(Hazard::kSharedLine, Severity::kFailure, origin(), run.origin_of(other), [&] {
        return fmt::format(
            "{} writes {}, and {} writes bytes {} to {} at {}; a scalar store writes back its "
            "whole line of {} bytes",
            name_, bytes_text(tensor, bytes), run.name_of_core(other.core), part.begin - tensor.origin,
            part.end() - 1 - tensor.origin, run.sites.place_of(other.site), kCacheLine);
      });
    });
  }
}

}  // namespace tilecalc::sim
