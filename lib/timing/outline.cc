#include "lib/timing/outline.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/timing/product.h"

namespace tilecalc::timing {
namespace {

/// Further kinds of share count as the next larger, so that an estimate stays quick.
constexpr size_t kMostKinds = 4;

/// The cores that have equal shares in every pass.
struct Kind {
  std::vector<CoreGroup> shares;  // of the first of them
  int64_t count = 0;
  double work = 0;
  int64_t waves = 1;  // the blocks that each core runs, one after the other
  TrackWriter* track = nullptr;
  TrackWriter* cube = nullptr;  // that serves it, if it is a vector core
};

std::vector<Kind> kinds_of(std::span<const Sharing> sharings) {
  std::map<std::vector<std::pair<int64_t, int64_t>>, Kind> known;
  std::vector<size_t> positions(sharings.size());
  for (int64_t core = 0; positions.front() < sharings.front().groups.size();) {
    std::vector<std::pair<int64_t, int64_t>> key;
    int64_t end = INT64_MAX;
    for (size_t pass = 0; pass < sharings.size(); ++pass) {
      const CoreGroup& group = sharings[pass].groups[positions[pass]];
      key.emplace_back(group.work, group.tiles);
      end = std::min(end, group.first + group.count);
    }
    Kind& kind = known[key];
    for (size_t pass = 0; pass < sharings.size(); ++pass) {
      const CoreGroup& group = sharings[pass].groups[positions[pass]];
      if (kind.count == 0) {
        kind.shares.push_back({.first = core, .count = 1, .work = group.work, .tiles = group.tiles});
        kind.work += static_cast<double>(group.work);
      }
      if (group.first + group.count == end) ++positions[pass];
    }
    kind.count += end - std::exchange(core, end);
  }
  std::vector<Kind> kinds;
  kinds.reserve(known.size());
  for (auto& [key, kind] : known) kinds.push_back(std::move(kind));
  std::ranges::sort(kinds, std::greater(),
                    [](const Kind& kind) { return std::pair(kind.work, -kind.shares[0].first); });
  while (kinds.size() > kMostKinds) {
    const auto added_work = [&](size_t index) {
      return (kinds[index - 1].work - kinds[index].work) * static_cast<double>(kinds[index].count);
    };
    size_t closest = 1;
    for (size_t index = 2; index < kinds.size(); ++index) {
      closest = added_work(index) < added_work(closest) ? index : closest;
    }
    kinds[closest - 1].count += kinds[closest].count;
    kinds.erase(kinds.begin() + static_cast<ptrdiff_t>(closest));
  }
  return kinds;
}

Rows rows_of(const TileCopy& copy, double elements) {
  const double bytes = elements * copy.element_bytes;
  const double length = copy.row_bytes > 0 ? std::min(static_cast<double>(copy.row_bytes), bytes) : bytes;
  return {.count = bytes > 0 ? bytes / length : 0, .length = length, .alignment = copy.alignment};
}

/// Each stream is that of a load, and then of a store.
void write_tiles(const VectorLoop& loop, double elements, int64_t tiles, uint32_t first_stream, TrackWriter& track) {
  const VectorWork& work = loop.work;
  const bool computes = work.simple + work.slow + work.reductions > 0;
  BufferRing inputs(loop.buffers);
  BufferRing outputs(loop.buffers);
  const auto write_tile = [&] {
    uint32_t stream = first_stream;
    if (loop.buffers > 0) track.wait(CorePipe::kMte2, inputs.next_free());
    for (const TileCopy& load : loop.loads) {
      track.copy(loop.loads_into_l1 ? Path::kToL1 : Path::kToUb, rows_of(load, elements), stream++, kCopyIn);
    }
    StepId ready = track.flag(CorePipe::kMte2);
    if (work.scalar_accesses > 0) {
      track.wait(CorePipe::kScalar, ready);
      track.spend(work.scalar_accesses * elements * track.figures().access_cycles);
    }
    if (computes) {
      track.wait(CorePipe::kVector, ready);
      track.wait(CorePipe::kVector, outputs.next_free());
      track.work(CorePipe::kVector, vector_cost(track.figures(), work, elements), kCompute);
      ready = track.flag(CorePipe::kVector);
    }
    if (!loop.stores.empty()) track.wait(CorePipe::kMte3, ready);
    for (const TileCopy& store : loop.stores) track.copy(Path::kFromUb, rows_of(store, elements), stream++, kCopyOut);
    outputs.free_at(track.flag(CorePipe::kMte3));
    inputs.free_at(computes ? ready : track.flag(CorePipe::kMte3));
  };
  // One turn has a tile for each buffer, since tiles can come in bursts. A slow store takes a turn for each of the
  // three pipes to hold up the loads.
  track.repeat(tiles / inputs.size(), 3, [&] {
    for (int64_t tile = 0; tile < inputs.size(); ++tile) write_tile();
  });
  for (int64_t tile = 0; tile < tiles % inputs.size(); ++tile) write_tile();
}

/// A core's tiles of a product, all taken to be of their mean size.
struct CubeTiles {
  double m = 0;
  double n = 0;
  int64_t count = 0;
};

CubeTiles tiles_of(const CubeLoop& loop, const Division& division, const CoreGroup& share) {
  if (share.work == 0 || share.tiles == 0) return {};
  const int64_t columns = division.share_of(share.first).front()[loop.column_axis].size;
  const double n = share_of(columns, ceil_div(columns, division.dimensions[loop.column_axis].tile));
  const double m = share_of(share.work, share.tiles) / n;
  const double down = std::ceil(m / static_cast<double>(loop.base_m));
  const double across = std::ceil(n / static_cast<double>(loop.base_n));
  return {.m = m / down, .n = n / across, .count = saturating_multiply(share.tiles, std::llround(down * across))};
}

class Writer {
 public:
  Writer(std::span<const Sharing> sharings, const Chip& chip, bool is_cube, Recording& recording)
      : sharings_(sharings), chip_(chip), recording_(recording), kinds_(kinds_of(sharings)) {
    int64_t blocks = 0;
    for (const Kind& kind : kinds_) blocks += kind.work > 0 ? kind.count : 0;
    const int64_t present = std::max<int64_t>(is_cube ? chip.cube_cores : chip.vector_cores, 1);
    const int64_t waves = std::max<int64_t>(ceil_div(blocks, present), 1);
    for (Kind& kind : kinds_) {
      kind.waves = kind.work > 0 ? waves : 1;
      const double cores = share_of(kind.work > 0 ? kind.count : std::min(kind.count, present), kind.waves);
      const std::string others = kind.count > 1 ? fmt::format(" and {} like it", kind.count - 1) : "";
      kind.track = &recording.add_track(
          {.name = fmt::format("core {}{}", kind.shares.front().first, others), .is_cube = is_cube, .cores = cores});
      kind.track->spend(recording.figures.start_cycles * static_cast<double>(kind.waves));
      cores_ += cores;
    }
  }

  void write(const VectorLoop& loop, size_t pass) {
    const auto first = static_cast<uint32_t>(recording_.streams.size());
    for (const TileCopy& load : loop.loads) recording_.add_stream(false, load.reuse && load.reuse->bypasses_l2);
    for (const TileCopy& store : loop.stores) recording_.add_stream(true, store.reuse && store.reuse->bypasses_l2);
    for (const Kind& kind : kinds_) {
      const CoreGroup& share = kind.shares[pass];
      write_tiles(loop, share_of(share.work, share.tiles), saturating_multiply(share.tiles, kind.waves), first,
                  *kind.track);
    }
    uint32_t stream = first;
    for (const TileCopy& load : loop.loads) find_misses(stream++, load.reuse);
    for (const TileCopy& store : loop.stores) find_misses(stream++, store.reuse);
  }

  void write(const CubeLoop& loop, size_t pass) {
    std::vector<CubeTiles> tiles;
    std::array<double, 2> wanted{};  // the bytes of each factor, if L1 kept nothing
    for (const Kind& kind : kinds_) {
      const CubeTiles& own = tiles.emplace_back(tiles_of(loop, sharings_[pass].division, kind.shares[pass]));
      const double bytes = static_cast<double>(own.count) * static_cast<double>(kind.count) *
                           static_cast<double>(loop.terms) * static_cast<double>(loop.feed.bits) / 8;
      wanted = {wanted[0] + (own.m * bytes), wanted[1] + (own.n * bytes)};
    }
    const auto source_of = [&](const CubeFactor& factor, double all) {
      return FactorSource{.stream = recording_.add_stream(false, factor.reuse.bypasses_l2),
                          .rows = factor.rows,
                          .loaded_share = all > 0 ? factor.loaded_bytes / all : 0};
    };
    const FactorSource a = source_of(loop.a, wanted[0]);
    const FactorSource b = source_of(loop.b, wanted[1]);
    const uint32_t result = recording_.add_stream(true, false);
    for (size_t index = 0; index < kinds_.size(); ++index) {
      Kind& kind = kinds_[index];
      const CubeTiles& own = tiles[index];
      if (own.count == 0) continue;
      TrackWriter& track = loop.clients > 0 ? order_from(kind, loop.clients) : *kind.track;
      ProductWriter product(track, loop.feed);
      track.repeat(saturating_multiply(own.count, kind.waves), 2, [&] {
        product.multiply(own.m, own.n, loop.terms, a, b);
        product.store({.count = own.m, .length = own.n * loop.result_bytes, .alignment = loop.result_alignment},
                      result);
      });
      if (loop.clients > 0) kind.track->wait_for_core(track.signal(CorePipe::kFixpipe));
    }
    find_misses(a.stream, loop.a.reuse);
    find_misses(b.stream, loop.b.reuse);
    find_misses(result, std::nullopt);
  }

  void write_barrier() {
    std::vector<StepId> signals;
    for (const Kind& kind : kinds_) {
      kind.track->wait_for_all_pipes();
      signals.push_back(kind.track->signal(CorePipe::kScalar));
    }
    for (const Kind& kind : kinds_) {
      for (const StepId signal : signals) kind.track->wait_for_core(signal);
    }
  }

  void finish() {
    for (const Kind& kind : kinds_) kind.track->wait_for_all_pipes();
  }

 private:
  /// Has a vector core send its message, and returns the track of the cube core that takes it.
  TrackWriter& order_from(Kind& kind, int64_t clients) {
    if (kind.cube == nullptr) {
      const TrackFacts& own = kind.track->facts;
      kind.cube = &recording_.add_track({.name = "the cube for " + own.name,
                                         .is_cube = true,
                                         .cores = own.cores,
                                         .sharers = static_cast<double>(clients)});
    }
    kind.track->spend(recording_.figures.matmul_message_cycles);
    kind.cube->wait_for_core(kind.track->signal(CorePipe::kMte3));
    return *kind.cube;
  }

  void find_misses(uint32_t number, const std::optional<Reuse>& reuse) {
    Stream& stream = recording_.streams[number];
    stream.missed_bytes = stream.bytes;
    if (!reuse) return;
    const double again = reuse->distance > chip_.l2_size ? stream.bytes / reuse->sharers : 0;
    stream.missed_bytes = std::max(reuse->first_bytes, again);
    if (!reuse->is_staggered && cores_ > 1) stream.crowding = std::min((reuse->sharers - 1) / (cores_ - 1), 1.0);
  }

  std::span<const Sharing> sharings_;
  const Chip& chip_;
  Recording& recording_;
  std::vector<Kind> kinds_;
  double cores_ = 0;
};

}  // namespace

void record(const Routine& routine, std::span<const Sharing> sharings, const Chip& chip, Recording& recording) {
  if (!routine.unchecked.empty()) recording.leave_unchecked(routine.unchecked);
  if (sharings.empty()) return;
  const bool is_cube = std::ranges::any_of(routine.loops, [](const Loop& loop) {
    const auto* product = std::get_if<CubeLoop>(&loop.body);
    return product != nullptr && product->clients == 0;
  });
  Writer writer(sharings, chip, is_cube, recording);
  for (const Loop& loop : routine.loops) {
    if (loop.follows_barrier) writer.write_barrier();
    std::visit([&](const auto& body) { writer.write(body, loop.division); }, loop.body);
  }
  writer.finish();
}

}  // namespace tilecalc::timing
