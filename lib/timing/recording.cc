#include "lib/timing/recording.h"

#include <algorithm>

namespace tilecalc::timing {

TrackWriter::TrackWriter(Recording& recording, uint32_t number, TrackFacts given)
    : facts(std::move(given)), recording_(recording), number_(number), cycle_(1 / recording.figures.clock_mhz) {
  last_.fill(kNoStep);
}

StepId TrackWriter::add(Step step) {
  if (recording_.is_full()) return kNoStep;
  step.issue = static_cast<float>(std::exchange(unissued_, 0) * cycle_);
  step.weight = static_cast<float>(weight_);
  step.track = number_;
  recording_.steps.push_back(step);
  return latest_ = recording_.steps.size() - 1;
}

void TrackWriter::work(CorePipe pipe, Cost cost, uint32_t label) {
  spend(figures().issue_cycles);
  add_to_pipe({.busy = static_cast<float>(cost.busy * cycle_),
               .latency = static_cast<float>(cost.latency * cycle_),
               .other = kNoStream,
               .label = label,
               .pipe = pipe});
}

void TrackWriter::copy(CorePipe pipe, Path path, Rows rows, uint32_t stream, uint32_t label) {
  if (!(rows.bytes() > 0)) return;
  work(pipe, copy_cost(figures(), path, rows), label);
  if (stream == kNoStream || recording_.is_full()) return;
  Stream& flow = recording_.streams[stream];
  recording_.steps.back().other = stream;
  recording_.steps.back().memory_load = static_cast<float>(memory_load(figures(), rows, flow.bypasses_l2));
  const double bytes = rows.bytes() * weight_;
  flow.bytes += bytes * facts.cores;
  CopyTotals& totals = facts.copies[is_store(path) ? 1 : 0];
  totals.copies += weight_;
  totals.rows += rows.count * weight_;
  totals.bytes += bytes;
  // One long row loses nothing that matters at its ends.
  if (is_unaligned(rows) && rows.length < 8 * figures().line_bytes) totals.unaligned_bytes += bytes;
}

void TrackWriter::wait(CorePipe pipe, StepId flag) {
  spend(2 * figures().issue_cycles);
  if (flag != kNoStep) add_to_pipe({.other = flag, .kind = Step::kWait, .pipe = pipe});
}

void TrackWriter::end_after(CorePipe pipe, StepId flag) {
  if (flag != kNoStep) add({.other = flag, .kind = Step::kEndAfter, .pipe = pipe});
}

void TrackWriter::wait_for_all_pipes() {
  for (size_t pipe = 1; pipe < kCorePipes; ++pipe) {
    if (last_[pipe] != kNoStep) add({.other = last_[pipe], .kind = Step::kWait});
  }
  add({.other = kNoStream});  // so that what the scalar pipe has done since counts too
}

StepId TrackWriter::signal(CorePipe pipe) {
  spend(figures().issue_cycles);
  return add({.latency = static_cast<float>(figures().signal_cycles * cycle_), .kind = Step::kSignal, .pipe = pipe});
}

void TrackWriter::wait_for_core(StepId signal) {
  if (signal != kNoStep) add({.other = signal, .kind = Step::kWaitForCore});
}

Recording::Recording(const Figures& of_chip)
    : figures(of_chip),
      labels{{"issue"}, {"copy in"}, {"compute"}, {"copy out"}, {"load L1"}, {"load L0"}, {"Mmad"}, {"Fixpipe"}} {}

uint32_t Recording::add_stream(bool is_store, bool bypasses_l2) {
  streams.push_back({.is_store = is_store, .bypasses_l2 = bypasses_l2});
  return streams.size() - 1;
}

void Recording::leave_unchecked(std::string_view kind) {
  if (std::ranges::count(unchecked, kind) == 0) unchecked.emplace_back(kind);
}

}  // namespace tilecalc::timing
