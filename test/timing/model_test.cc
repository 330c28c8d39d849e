#include <cmath>

#include "lib/analysis/explain.h"
#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/formats/platforms/parts.h"
#include "lib/formats/platforms/time_figures.h"
#include "lib/tiling/tile.h"
#include "lib/timing/cache.h"
#include "lib/timing/outline.h"
#include "test/fuzz/targets.h"
#include "test/support/catch.h"
#include "test/support/trial.h"

namespace tilecalc::timing {
namespace {

constexpr Chip kChip = {.l2_size = 64 * kMiB, .cube_cores = 32, .vector_cores = 64};

bool is_near(double found, double wanted, double share) { return std::abs(found - wanted) <= share * wanted; }

/// A cycle is a nanosecond, a copy moves 100 bytes in it, and nothing has a cost of its own. So a time can be worked
/// out by hand.
Figures plain_figures() {
  Figures figures{};
  figures.clock_mhz = figures.gm_gbps = 1000;
  figures.l2_gbps = 4000;
  figures.gm_efficiency = figures.l2_efficiency = 1;
  figures.ub_load_rate = figures.ub_store_rate = 100;
  figures.line_bytes = 512;
  figures.bank_groups = 16;
  return figures;
}

Figures figures_of_part(std::string_view name) { return figures_of(time_figures(*find_part(name))); }

struct Job {
  int64_t cores = 1;
  int64_t tiles = 1000;  // of each core
  int64_t tile = 25'600;
  VectorLoop loop;
};

Estimate estimate_of(const Job& job, const Figures& figures, bool folds = true) {
  const int64_t share = job.tiles * job.tile;
  const auto range_of = [=](int64_t core) { return Range{.begin = core * share, .size = share}; };
  const Outline outline{
      .divisions = {Division::along("main", {{"elements", job.cores * share, job.tile}}, 0, range_of)}};
  Recording recording(figures);
  recording.folds = folds;
  record({.loops = {{0, job.loop}}}, sharings_of(outline, job.cores), kChip, recording);
  return estimate_of(recording, kChip, Timing::kEstimate);
}

double time_of(const Job& job, const Figures& figures) { return estimate_of(job, figures).microseconds.value_or(0); }

bool has_cause(const Estimate& estimate, std::string_view code) {
  return std::ranges::count(estimate.causes, code, &Cause::code) == 1;
}

// A tile takes 1.024 us to load, and 0.8 us to compute.
const VectorLoop kLoadAndCompute = {.loads = {{.element_bytes = 4}}, .work = {.simple = 2}};

TEST_CASE("with one buffer the pipes take turns, and with two the slowest alone counts") {
  Job job{.loop = kLoadAndCompute};
  const Estimate doubled = estimate_of(job, plain_figures());
  CHECK(is_near(doubled.microseconds.value_or(0), 1024 + 0.8, 1e-4));
  CHECK(doubled.bound == "mte2");
  CHECK(!has_cause(doubled, "no_double_buffering"));

  job.loop.buffers = 1;
  const Estimate single = estimate_of(job, plain_figures());
  CHECK(is_near(single.microseconds.value_or(0), 1024 + 800, 1e-4));
  CHECK(has_cause(single, "no_double_buffering"));

  job.loop = {.loads = kLoadAndCompute.loads, .work = {.simple = 5}};
  CHECK(is_near(time_of(job, plain_figures()), 1.024 + 2000, 1e-4));
  CHECK(estimate_of(job, plain_figures()).bound == "vector");
}

TEST_CASE("queued copies overlap their latencies, and a flag waits for the data") {
  Figures figures = plain_figures();
  figures.ub_load_latency = 500;
  Job job{.loop = {.loads = kLoadAndCompute.loads, .buffers = 0}};
  CHECK(is_near(time_of(job, figures), 1024 + 0.5, 1e-4));
  job.loop = kLoadAndCompute;
  job.loop.buffers = 1;
  CHECK(is_near(time_of(job, figures), 1024 + 500 + 800, 1e-4));
}

TEST_CASE("a copy runs at its core's rate or at its share of the chip's, whichever is less") {
  const int64_t cores = GENERATE(1, 4, 8, 16, 40, 64);
  const Estimate estimate =
      estimate_of({.cores = cores, .loop = {.loads = kLoadAndCompute.loads, .buffers = 0}}, plain_figures());
  CAPTURE(cores, estimate.microseconds);
  CHECK(is_near(estimate.microseconds.value_or(0), 1024 * std::max(static_cast<double>(cores) / 10, 1.0), 0.02));
  CHECK(estimate.bound == (cores > 10 ? "gm" : "mte2"));
  CHECK(has_cause(estimate, "idle_cores") == (cores < 10));
}

TEST_CASE("L2 serves what is used again while all that lies between fits in it") {
  const auto missed_share = [](int64_t bytes) {
    Recording recording(plain_figures());
    TrackWriter& track = recording.add_track({.name = "core"});
    const uint32_t stream = recording.add_stream(false, false);
    constexpr int64_t kTile = 64 * kKiB;
    std::vector<Footprint> footprints;
    for (int64_t offset = 0; offset < 4 * bytes; offset += kTile) {
      track.copy(Path::kToUb, {.length = kTile}, stream, kCopyIn);
      footprints.push_back(
          {.step = track.latest(), .stream = stream, .tensor = 0, .offset = offset % bytes, .length = kTile});
    }
    pass_through_l2(footprints, 8 * kMiB, recording);
    return recording.streams[stream].missed_bytes / recording.streams[stream].bytes;
  };
  CHECK(missed_share(7 * kMiB) == 0.25);
  CHECK(missed_share(9 * kMiB) == 1);
}

TEST_CASE("blocks that meet in a group of banks take turns") {
  const auto turns = [](std::initializer_list<BankedOperand> operands) {
    return bank_turns(plain_figures(), std::span(operands), /*repeats=*/16);
  };
  CHECK(turns({{.first = 0}, {.first = 8}}) == 1);
  CHECK(turns({{.first = 0}, {.first = 0}}) == 1);
  CHECK(turns({{.first = 0}, {.first = 1024}}) == 2);
  CHECK(turns({{.first = 0, .block_stride = 8}}) == 4);
  CHECK(turns({{.first = 0, .block_stride = 16, .is_written = true}}) == 8);
  CHECK(turns({{.first = 0, .block_stride = 17, .is_written = true}}) == 1);
}

TEST_CASE("an Mmad takes the documented cycles for each type") {
  constexpr int64_t kFractals = 128;  // of a result of 120 x 256
  const auto cycles = [](std::string_view part, int64_t bits, bool has_hf32 = false) {
    const Figures figures = figures_of_part(part);
    return std::lround(mmad_cost(figures, 120, 256, 60, bits, has_hf32).busy - figures.mmad_start_cycles);
  };
  CHECK(cycles("Ascend910B1", 16) == kFractals * 4);
  CHECK(cycles("Ascend910B1", 8) == kFractals * 2);
  CHECK(cycles("Ascend910B1", 32) == kFractals * 16);
  CHECK(cycles("Ascend910B1", 32, true) == kFractals * 8);
  CHECK(cycles("Ascend950PR_9589", 32) == kFractals * 64);
}

TEST_CASE("a folded loop takes as long as the same loop written out") {
  test::Random random(1);
  for (int trial = 0; trial < 300; ++trial) {
    const Figures figures = figures_of_part(trial % 2 == 0 ? "Ascend910B1" : "Ascend950PR_9589");
    Job job{
        .cores = random.between(1, 64), .tiles = random.between(1, 200), .tile = 64 * random.extent(256), .loop = {}};
    job.loop.loads.resize(random.between(1, 3), {.element_bytes = 2});
    job.loop.stores.resize(random.between(0, 2), {.element_bytes = 4});
    job.loop.work.simple = static_cast<double>(random.between(0, 11));
    job.loop.work.slow = static_cast<double>(random.between(0, 2));
    job.loop.buffers = random.between(1, 3);
    const double written = estimate_of(job, figures, false).microseconds.value_or(0);
    CAPTURE(trial, written, time_of(job, figures));
    CHECK(is_near(time_of(job, figures), written, 0.002));
  }
}

TEST_CASE("every strategy has an estimate that its pipes fit into, folded or not") {
  for (const std::string_view line : fuzz::cases_of_strategies()) {
    const Case request = fuzz::case_of_shorthand(line);
    const Result result = tile(request);
    const Explanation explanation = explain(request, result, Timing::kTimeline);
    const Estimate estimate = explanation.estimate.value_or(Estimate());
    const double work = estimate.microseconds.value_or(0) - estimate.launch;
    CAPTURE(line, work);
    REQUIRE(work > 0);
    for (const PipeTime& pipe : estimate.pipes) CHECK(pipe.busy <= work * 1.001);
    for (const Track& track : estimate.timeline.tracks) {
      PipeTimes free{};
      const auto is_in_order = [&](const Span& span) {
        return std::exchange(free.at(static_cast<size_t>(span.pipe)), span.end) <= span.begin + 1e-4 &&
               span.end <= work * 1.001;
      };
      CHECK(std::ranges::all_of(track.spans, is_in_order));
    }

    Recording recording(figures_of(time_figures(request.platform)));
    recording.folds = false;
    const Chip chip = Chip::of(request.platform);
    record(*request.op->outline(request, result).routine, explanation.sharings, chip, recording);
    const double written = settle(recording, chip.l2_size).end;
    CAPTURE(written);
    CHECK(is_near(work, written, 0.05));
  }
}

}  // namespace
}  // namespace tilecalc::timing
