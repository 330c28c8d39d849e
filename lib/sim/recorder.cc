#include "lib/sim/recorder.h"

#include <algorithm>
#include <cmath>

#include "lib/sim/scheduler.h"
#include "lib/timing/estimate.h"

namespace tilecalc::sim {
namespace {

constexpr CorePipe timed(Pipe pipe) { return static_cast<CorePipe>(pipe); }

static_assert(timed(Pipe::kS) == CorePipe::kScalar && timed(Pipe::kV) == CorePipe::kVector &&
              timed(Pipe::kMte2) == CorePipe::kMte2 && timed(Pipe::kMte3) == CorePipe::kMte3 &&
              timed(Pipe::kMte1) == CorePipe::kMte1 && timed(Pipe::kM) == CorePipe::kCube &&
              timed(Pipe::kFix) == CorePipe::kFixpipe && kPipes == kCorePipes);

timing::Figures figures_in(const Launch& launch) {
  timing::FigureValues values{};
  std::ranges::copy(launch.time_figures, values.begin());
  return timing::figures_of(values);
}

uint32_t first_core_like(const Run& run, uint32_t core) { return core % (blocks_at_once(run) * run.block_size()); }

}  // namespace

Recorder::Recorder(const Launch& launch) : recording(figures_in(launch)), launch_(launch) {}

std::shared_ptr<CoreRecorder> Recorder::start_core(const Run& run, uint32_t core) {
  const uint32_t first = first_core_like(run, core);
  timing::TrackWriter*& track = tracks_[first];
  if (track == nullptr) track = &recording.add_track({.name = run.name_of_core(first), .is_cube = run.is_cube(first)});
  track->spend(recording.figures.start_cycles);
  return std::make_shared<CoreRecorder>(*this, *track, run.is_cube(core));
}

timing::TrackWriter& Recorder::cube_for(const Core& client) {
  const uint32_t first = first_core_like(client.run, client.number());
  if (cubes_of_clients_.contains(first)) return *cubes_of_clients_[first];
  timing::TrackWriter& added =
      recording.add_track({.name = "the cube for " + tracks_[first]->facts.name, .is_cube = true});
  cubes_of_clients_[first] = &added;
  const auto begin = cubes_of_clients_.lower_bound(first - client.slot());
  const auto end = cubes_of_clients_.lower_bound(first - client.slot() + client.run.mix.vectors);
  for (auto each = begin; each != end; ++each) {
    each->second->facts.sharers = static_cast<double>(std::distance(begin, end));
  }
  return added;
}

uint32_t Recorder::stream_of(Global place, bool is_store) {
  const size_t position = (place.tensor->number * 4) + (is_store ? 2 : 0) + (place.bypasses_l2 ? 1 : 0);
  if (streams_.size() <= position) streams_.resize(position + 1, timing::kNoStream);
  if (streams_[position] == timing::kNoStream) streams_[position] = recording.add_stream(is_store, place.bypasses_l2);
  return streams_[position];
}

uint32_t Recorder::label_of(Site site, std::string_view name) {
  if (labels_.size() <= site) labels_.resize(site + 1);
  if (labels_[site] == 0) {
    labels_[site] = recording.labels.size();
    recording.labels.push_back({.name = std::string(name)});
  }
  return labels_[site];
}

void Recorder::touch(timing::Footprint row) {
  if (recording.is_full()) return;
  if (!footprints_.empty()) {
    timing::Footprint& last = footprints_.back();
    const int64_t pitch = last.rows == 1 ? row.offset - last.offset : last.pitch;
    if (last.step == row.step && last.stream == row.stream && last.length == row.length &&
        row.offset == last.offset + (last.rows * pitch)) {
      last.pitch = pitch;
      ++last.rows;
      return;
    }
  }
  footprints_.push_back(row);
}

Estimate Recorder::estimate(Sites& sites) {
  const timing::Chip chip = timing::Chip::of(launch_);
  if (!recording.is_full()) pass_through_l2(std::move(footprints_), chip.l2_size, recording);
  for (Site site = 1; launch_.timing == Timing::kTimeline && site < labels_.size(); ++site) {
    if (labels_[site] != 0) recording.labels[labels_[site]].place = to_text(sites.place_of(site));
  }
  return estimate_of(recording, chip, launch_.timing);
}

void CoreRecorder::begin(std::string_view name, Pipe pipe, Site site) {
  if (borrowed_ != nullptr || (now_.vector.is_function && pipe_ == Pipe::kV)) return;
  finish();
  pipe_ = pipe;
  now_.name = name;
  now_.site = site;
}

void CoreRecorder::touch(Global place, Range bytes, Touch touch) {
  if (bytes.size == 0) return;
  if (touch == Touch::kAtomic) shared.recording.leave_unchecked("atomics");
  if (pipe_ == Pipe::kS && borrowed_ == nullptr) {
    // The scalar cache is taken to hold the line of the last access.
    const uintptr_t line = reinterpret_cast<uintptr_t>(place.data()) / kCacheLine;
    if (std::exchange(cached_line_, line) != line) track.spend(track.figures().ub_load_latency);
    return;
  }
  now_.stream = shared.stream_of(place, touch != Touch::kRead);
  shared.touch({.step = (borrowed_ != nullptr ? *borrowed_ : track).latest(),
                .stream = now_.stream,
                .tensor = static_cast<uint32_t>(place.tensor->number),
                .is_staggered = is_staggered_,
                .offset = bytes.begin,
                .length = bytes.size});
  if (bytes.begin != now_.global_end) {
    ++now_.rows;
    now_.row_starts |= bytes.begin;
  }
  now_.global_end = bytes.end();
  now_.global_bytes += bytes.size;
}

void CoreRecorder::touch(MemoryKind memory, Range bytes, Touch touch) {
  if (pipe_ == Pipe::kS) return;
  (touch == Touch::kRead ? now_.read_bytes : now_.written_bytes) += bytes.size;
  if (touch == Touch::kRead) return;
  now_.target = memory;
  if (now_.vector.is_function && bytes.size <= kBlockBytes) written_blocks_.push_back(bytes.begin / kBlockBytes);
}

void CoreRecorder::take(timing::BankedOperand operand, int64_t repeats) {
  if (now_.operand_count < now_.operands.size()) now_.operands[now_.operand_count++] = operand;
  now_.repeats = std::max(now_.repeats, repeats);
}

double CoreRecorder::take_write_turns() {
  if (written_blocks_.size() < 2) {
    written_blocks_.clear();
    return 1;
  }
  const timing::BankedOperand operand{
      .first = written_blocks_[0], .block_stride = written_blocks_[1] - written_blocks_[0], .is_written = true};
  written_blocks_.clear();
  return bank_turns(track.figures(), std::span(&operand, 1), 1);
}

timing::Cost CoreRecorder::vector_cost() const {
  const timing::Figures& figures = track.figures();
  const VectorTally& tally = now_.vector;
  if (tally.is_function) {
    // Two loads and a store go beside the arithmetic, and a barrier empties the pipeline.
    return {.busy = (figures.vector_start_cycles * (1 + tally.barriers)) +
                    std::max({tally.arithmetic / figures.fused_issue_width, tally.loads / 2, tally.stores})};
  }
  const double repeats =
      now_.repeats > 0
          ? static_cast<double>(now_.repeats)
          : std::ceil(static_cast<double>(std::max(now_.read_bytes, now_.written_bytes)) / timing::kRepeatBytes);
  VectorWork work = tally.work;
  if (work.simple + work.slow + work.reductions == 0) work.simple = 1;
  work.bank_turns = bank_turns(figures, std::span(now_.operands).first(now_.operand_count), now_.repeats);
  timing::Cost cost =
      timing::vector_cost(figures, work, repeats * timing::kRepeatBytes / static_cast<double>(work.element_bytes));
  cost.busy += repeats * tally.cycles_of_repeat;
  return cost;
}

void CoreRecorder::write_copy(CorePipe pipe, uint32_t label) {
  const timing::Figures& figures = track.figures();
  if (now_.stream == timing::kNoStream) {
    const auto bytes = static_cast<double>(now_.written_bytes);
    const bool is_to_b = now_.target == MemoryKind::kL0B;
    return track.work(pipe,
                      pipe == CorePipe::kMte1
                          ? l0_load_cost(figures, is_to_b ? 0 : bytes, is_to_b ? bytes : 0)
                          : timing::Cost{.busy = figures.copy_gap_cycles + (bytes / figures.fixpipe_rate)},
                      label);
  }
  timing::Path path = is_cube_ ? timing::Path::kToL1 : timing::Path::kToUb;
  if (shared.recording.streams[now_.stream].is_store) {
    path = pipe == CorePipe::kFixpipe ? timing::Path::kFromL0c : timing::Path::kFromUb;
  }
  const auto rows = static_cast<double>(now_.rows);
  track.copy(pipe, path,
             {.count = rows,
              .length = static_cast<double>(now_.global_bytes) / rows,
              .alignment = alignment_of(now_.row_starts)},
             now_.stream, label);
}

void CoreRecorder::finish() {
  const Pipe pipe = std::exchange(pipe_, Pipe::kS);
  if (pipe == Pipe::kS) return;
  const uint32_t label = shared.label_of(now_.site, now_.name);
  if (pipe == Pipe::kV) now_.cost = vector_cost();
  now_.cost ? track.work(timed(pipe), *now_.cost, label) : write_copy(timed(pipe), label);
  now_ = {};
}

void CoreRecorder::start_anew() {
  finish();
  now_.vector = {};
  now_.cost.reset();
}

timing::StepId CoreRecorder::flag(Pipe pipe) {
  if (pipe == pipe_) finish();
  // Whatever waits for the scalar pipe is issued later anyway.
  return pipe == Pipe::kS ? timing::kNoStep : track.flag(timed(pipe));
}

void CoreRecorder::wait(Pipe pipe, timing::StepId flag) {
  if (borrowed_ == nullptr) track.wait(timed(pipe), flag);
}

void CoreRecorder::end_after(Pipe pipe, timing::StepId flag) {
  if (borrowed_ == nullptr) track.end_after(timed(pipe), flag);
}

void CoreRecorder::wait_for_all_pipes() {
  finish();
  track.wait_for_all_pipes();
}

timing::StepId CoreRecorder::signal(Pipe pipe) { return track.signal(timed(pipe)); }

void CoreRecorder::wait_for_core(timing::StepId signal) { track.wait_for_core(signal); }

void CoreRecorder::hand_over(timing::TrackWriter* writer, bool is_staggered) {
  finish();
  now_ = {};
  borrowed_ = writer;
  is_staggered_ = is_staggered;
}

}  // namespace tilecalc::sim
