#pragma once

#include <array>
#include <initializer_list>
#include <span>
#include <vector>

#include "lib/sim/instructions/values.h"

namespace tilecalc::sim {

inline constexpr int64_t kRepeatBytes = 256;
inline constexpr int64_t kBlocksOfRepeat = kRepeatBytes / kBlockBytes;

/// The most lanes that are computed at once.
inline constexpr int64_t kBatchLanes = 1024;

template <class Value>
using Batch = std::array<Value, kBatchLanes>;

/// Has room for a batch of any type.
struct alignas(uint64_t) BatchBytes : std::array<std::byte, kBatchLanes * sizeof(uint64_t)> {};

/// The one walk over a vector instruction's repeats, mask and strides. A *lane* is an element's number, counted through
/// all the repeats. The mask says which lanes are active, and each operand's strides say where those lie.
class Lanes {
 public:
  /// A repeat has room for 256 bytes of elements of so many bits. This leaves the core's mask as the call does.
  Lanes(Core& core, const Extent& extent, int64_t widest_bits, int repeat_bits = 8);

  /// These lanes are all active, whatever the core's mask is.
  Lanes(Core& core, int64_t count, int64_t widest_bits);

  int64_t of_repeat() const { return of_repeat_; }
  int64_t count() const { return count_; }
  int64_t repeats() const { return ceil_div(count_, of_repeat_); }
  Range repeat(int64_t number) const { return Range{number * of_repeat_, of_repeat_}.within({.size = count_}); }

  /// Checks that an operand lies in UB, and gives it the strides that the device would use.
  Local operand(const Operand& given, std::string_view role, int stride_bits = 8) const;

  /// Returns true if the operand's lanes lie end to end, and all are active.
  bool is_dense(const Local& operand) const;

  /// Calls `function(Range)` for each run of active lanes among `lanes`, which are whole repeats.
  template <class Function>
  void for_each_active(Range lanes, Function function) const {
    if (is_full_) return function(lanes);
    for (int64_t first = lanes.begin; first < lanes.end(); first += of_repeat_) {
      for (const auto& [begin, size] : std::span(runs_).first(run_count_)) {
        if (const Range run = Range{first + begin, size}.within(lanes); run.size > 0) function(run);
      }
    }
  }

  /// Calls `function(Range lanes, int64_t element)` for each run of active lanes that lie end to end in the operand.
  template <class Function>
  void for_each_piece(const Local& operand, Range lanes, Function function) const {
    if (is_dense(operand)) return function(lanes, lanes.begin);
    const int64_t of_block = kBlockBytes * 8 / operand.bits;
    const int64_t unit = operand.block_stride == 1 ? of_repeat_ : std::min(of_block, of_repeat_);
    for_each_active(lanes, [&](Range run) {
      for (int64_t lane = run.begin; lane < run.end(); lane = align_up(lane + 1, unit)) {
        const int64_t in_repeat = lane % of_repeat_;
        const int64_t block =
            (lane / of_repeat_ * operand.repeat_stride) + (in_repeat / of_block * operand.block_stride);
        function(Range{lane, std::min(run.end(), align_up(lane + 1, unit)) - lane},
                 (block * of_block) + (in_repeat % of_block));
      }
    });
  }

  // These declare the accesses of the whole instruction.
  void read(const Local& operand) const;
  void write(const Local& operand) const;

  /// Calls `function(Range lanes)` for batches of whole repeats. Where a repeat may read what an earlier one has
  /// written, each is a batch of its own.
  template <class Function>
  void for_each_batch(const Local& target, std::initializer_list<const Local*> sources, Function function) const {
    const int64_t size = are_independent(target, sources) ? kBatchLanes : of_repeat_;
    for (int64_t first = 0; first < count_; first += size) function(Range{first, std::min(size, count_ - first)});
  }

  /// Gives the values of a batch. Inactive lanes get 0.
  template <class Value>
  std::span<Value> load(const Local& operand, Range lanes, Batch<Value>& room) const {
    const std::span<Value> values = std::span(room).first(lanes.size);
    if (!is_full_) std::ranges::fill(values, Value());
    for_each_piece(operand, lanes, [&](Range piece, int64_t element) {
      widen(operand.type, operand.data + (element * operand.bits / 8),
            values.subspan(piece.begin - lanes.begin, piece.size));
    });
    return values;
  }

  template <class Value>
  void store(std::span<Value> values, Range lanes, const Local& operand) const {
    for_each_piece(operand, lanes, [&](Range piece, int64_t element) {
      narrow(values.subspan(piece.begin - lanes.begin, piece.size), operand.type,
             operand.data + (element * operand.bits / 8));
    });
  }

  /// The same two for the elements' bytes, whatever their type.
  void load_bytes(const Local& operand, Range lanes, std::byte* room) const;
  void store_bytes(const std::byte* elements, Range lanes, const Local& operand) const;

  /// Returns a batch's elements end to end: where they lie if they do so, and otherwise in `room`.
  const std::byte* view(const Local& operand, Range lanes, BatchBytes& room) const;

  /// Calls `change(std::byte*)` on such a view, and keeps what it does to the active lanes.
  template <class Change>
  void update(const Local& operand, Range lanes, Change change) const {
    if (is_dense(operand)) return change(operand.data + operand.bytes_of(lanes).begin);
    BatchBytes room;
    view(operand, lanes, room);
    change(room.data());
    store_bytes(room.data(), lanes, operand);
  }

 private:
  void take_mask(const Extent& extent, int repeat_bits);
  void declare(const Local& operand, void (Core::*access)(const Local&, Range)) const;
  bool are_independent(const Local& target, std::initializer_list<const Local*> sources) const;

  struct ShortRange {
    int16_t begin;
    int16_t size;
  };

  Core& core_;
  int64_t of_repeat_;
  int64_t count_ = 0;
  bool has_strides_ = false;
  bool is_full_ = true;
  std::array<ShortRange, 64> runs_{};  // the active lanes of a repeat, unless it is full
  size_t run_count_ = 0;
};

/// Returns the bits of a mask of so many leading lanes.
std::array<uint64_t, 2> leading_bits(uint64_t count);

/// Declares that a library call overwrites its scratch memory, and warns if that overlaps the operands' bytes.
void use_scratch(Core& core, const Scratch& scratch, int64_t bytes,
                 const std::vector<std::pair<const Local*, int64_t>>& operands);

}  // namespace tilecalc::sim
