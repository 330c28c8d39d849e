// Sorting works on pairs of 8 bytes: a score in the first four, and an index in the last. The highest score comes
// first.

#include <cmath>
#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kSortedRun = 32;
constexpr int64_t kLists = 4;
constexpr int64_t kLongestList = 4095;

struct ScoredIndex {
  uint32_t score = 0;
  uint32_t index = 0;
};

constexpr int64_t kPairBytes = sizeof(ScoredIndex);

/// NaN counts as the highest score.
bool comes_before(Type type, const ScoredIndex& left, const ScoredIndex& right) {
  const auto first = value_at<float>(type, &left.score);
  const auto second = value_at<float>(type, &right.score);
  return first > second || (std::isnan(first) && !std::isnan(second));
}

/// Returns how many pairs it has taken from each list.
std::array<uint16_t, kLists> merge(Type type, std::span<const std::vector<ScoredIndex>> lists, bool stops_when_one_ends,
                                   std::vector<ScoredIndex>& merged) {
  std::array<uint16_t, kLists> taken{};
  while (true) {
    std::optional<size_t> best;
    for (size_t list = 0; list < lists.size(); ++list) {
      if (taken.at(list) == lists[list].size()) continue;
      if (!best || comes_before(type, lists[list][taken.at(list)], lists[*best][taken.at(*best)])) best = list;
    }
    if (!best) return taken;
    merged.push_back(lists[*best][taken.at(*best)++]);
    if (stops_when_one_ends && taken.at(*best) == lists[*best].size()) return taken;
  }
}

}  // namespace

void execute(Core& core, const Sorting& call) {
  core.begin(call.name, Pipe::kV);
  require_type(core, call.target.type, kFloats);
  const int64_t count = core.narrowed(call.repeats, 8, "repeatTime") * kSortedRun;
  if (count == 0) return;
  const Local target = core.local(call.target, "dst");
  const Local values = core.local(call.values, "src0");
  const Local indices = core.local(call.indices, "src1");
  core.read(values, values.bytes_of({.size = count}));
  core.read(indices, indices.bytes_of({.size = count}));
  std::vector<ScoredIndex> pairs(core.is_dry() ? 0 : count);
  for (int64_t index = 0; index < std::ssize(pairs); ++index) {
    std::memcpy(&pairs[index].score, values.data + (index * values.bits / 8), values.bits / 8);
    std::memcpy(&pairs[index].index, indices.data + (index * sizeof(uint32_t)), sizeof(uint32_t));
  }
  if (call.is_whole && count > kSortedRun) {
    core.write_scratch(core.local(call.work, "tmp"), {.size = count * kPairBytes});
  }
  core.write(target, {.size = count * kPairBytes});
  const int64_t run = call.is_whole ? count : kSortedRun;
  for (auto first = pairs.begin(); first != pairs.end(); first += run) {
    std::stable_sort(first, first + run, std::bind_front(comes_before, target.type));
  }
  std::ranges::copy(std::as_bytes(std::span(pairs)), target.data);
}

void execute(Core& core, const Merging& call) {
  core.begin("MrgSort", Pipe::kV);
  require_type(core, call.target.type, kFloats);
  if (call.valid_bits != 3 && call.valid_bits != 7 && call.valid_bits != 15) {
    core.stop(Hazard::kBadArgument, "MrgSort's validBit is {}, and must be 3, 7 or 15", call.valid_bits);
  }
  if (call.stops_when_one_ends) core.need_values();
  const Local target = core.local(call.target, "dst");
  std::vector<std::vector<ScoredIndex>> lists(std::popcount(static_cast<uint64_t>(call.valid_bits)));
  int64_t total = 0;
  for (size_t list = 0; list < lists.size(); ++list) {
    core.require_range(call.lengths[list], 0, kLongestList, "elementLengths");
    lists[list].resize(call.lengths[list]);
    total += call.lengths[list] * kPairBytes;
  }
  for (int64_t repeat = 0, repeats = core.narrowed(call.repeats, 8, "repeatTimes"); repeat < repeats; ++repeat) {
    for (size_t list = 0; list < lists.size(); ++list) {
      const Local source = core.local(call.sources[list], "src", kPairBytes);
      const std::span<std::byte> bytes = std::as_writable_bytes(std::span(lists[list]));
      core.read(source, {repeat * total, std::ssize(bytes)});
      if (!core.is_dry()) std::copy_n(source.data + (repeat * total), bytes.size(), bytes.begin());
    }
    std::vector<ScoredIndex> merged;
    core.registers.merged = merge(target.type, lists, call.stops_when_one_ends, merged);
    core.write(target, {repeat * total, std::ssize(merged) * kPairBytes});
    if (!core.is_dry()) std::ranges::copy(std::as_bytes(std::span(merged)), target.data + (repeat * total));
  }
}

void execute(Core& core, const Extraction& call) {
  core.begin("Extract", Pipe::kV);
  require_type(core, call.values.type, kFloats);
  core.require_range(call.repeats, 0, UINT16_MAX, "repeatTime");
  const int64_t count = call.repeats * kSortedRun;
  if (count == 0) return;
  const Local values = core.local(call.values, "dstValue");
  const Local indices = core.local(call.indices, "dstIndex");
  const Local source = core.local(call.pairs, "sorted");
  core.read(source, {.size = count * kPairBytes});
  core.write(values, values.bytes_of({.size = count}));
  core.write(indices, indices.bytes_of({.size = count}));
  if (core.is_dry()) return;
  std::vector<ScoredIndex> pairs(count);
  std::copy_n(source.data, count * kPairBytes, std::as_writable_bytes(std::span(pairs)).begin());
  for (int64_t index = 0; index < count; ++index) {
    std::memcpy(values.data + (index * values.bits / 8), &pairs[index].score, values.bits / 8);
    std::memcpy(indices.data + (index * sizeof(uint32_t)), &pairs[index].index, sizeof(uint32_t));
  }
}

}  // namespace tilecalc::sim
