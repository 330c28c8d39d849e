#include "lib/sim/clocks.h"

#include "lib/sim/recorder.h"

namespace tilecalc::sim {

Clock Clocks::clock_of(Pipe pipe) {
  if (pipe == Pipe::kS) ++issued_[0];
  inherit(pipe);
  Clock clock = known_[index_of(pipe)];
  clock[index_of(pipe)] = issued_[index_of(pipe)];
  clock[kRecordedFlag] = 0;
  return clock;
}

Clock Clocks::release(Pipe pipe) {
  Clock clock = clock_of(pipe);
  if (recorder_ != nullptr) clock[kRecordedFlag] = recorder_->flag(pipe) + 1;
  return clock;
}

void Clocks::acquire(Pipe pipe, const Clock& clock) {
  catch_up(known_[index_of(pipe)], clock);
  if (recorder_ != nullptr) recorder_->wait(pipe, clock[kRecordedFlag] - 1);
}

// The vector unit and the cube start an instruction only as the one before ends, so their own barriers cost nothing.
void Clocks::order(Pipe earlier, Pipe later) {
  if (earlier != later || (later != Pipe::kV && later != Pipe::kM)) return acquire(later, release(earlier));
  catch_up(known_[index_of(later)], clock_of(earlier));
}

void Clocks::order_by_fractals(Pipe earlier, Pipe later) {
  catch_up(known_[index_of(later)], clock_of(earlier));
  if (recorder_ != nullptr) recorder_->end_after(later, recorder_->flag(earlier));
}

void Clocks::order(const Access& earlier, Pipe later) {
  Clock clock = clock_of(earlier.pipe);
  clock[index_of(earlier.pipe)] = earlier.time;
  catch_up(known_[index_of(later)], clock);
  if (recorder_ != nullptr && earlier.pipe != later) recorder_->wait(later, recorder_->flag(earlier.pipe));
}

void Clocks::order_all() {
  ++issued_[0];
  known_.fill(issued_);
  if (recorder_ != nullptr) recorder_->wait_for_all_pipes();
}

CoreClocks Clocks::release_to_cores(Pipe pipe, size_t core) {
  CoreClocks clocks = others_;
  clocks.resize(std::max(clocks.size(), core + 1));
  catch_up(clocks[core], clock_of(pipe));
  if (recorder_ != nullptr) clocks[core][kRecordedFlag] = recorder_->signal(pipe) + 1;
  return clocks;
}

void Clocks::acquire_from_cores(const CoreClocks& clocks, size_t core) {
  for (size_t other = 0; recorder_ != nullptr && other < clocks.size(); ++other) {
    const uint32_t seen = other < others_.size() ? others_[other][kRecordedFlag] : 0;
    if (clocks[other][kRecordedFlag] > seen) recorder_->wait_for_core(clocks[other][kRecordedFlag] - 1);
  }
  catch_up(others_, clocks);
  if (core < clocks.size()) catch_up(known_[0], clocks[core]);
}

}  // namespace tilecalc::sim
