#include <utility>
#include <vector>

#include "lib/base/simd/lanes.h"
#include "lib/exec/product.h"
#include "lib/model/execution.h"
#include "ops/conv2d/kernel/convolve.h"

namespace tilecalc::conv2d {
namespace {

constexpr int64_t kShortStretch = 6;

/// Positions of one output row that lie `insertW` apart.
struct Segment {
  int64_t row;
  int64_t first_column;
  int64_t count;
};

/// Segments of the same columns, in rows that lie `insertH` apart. A narrow image has many segments, and few bands.
struct Band {
  Segment first;
  int64_t rows;
};

/// A stretch of the input that one tap contributes to one segment.
struct Copy {
  int64_t source;  // in a channel
  Range places;    // among the phase's positions

  // Stretches of a few values each, in many rows, are one copy that goes column by column.
  Repeat rows{};  // with the step between their sources
  int64_t place_step = 0;
};

/// The taps that meet a stored pixel, and not an inserted zero, when the window starts at `start`.
std::vector<int64_t> live_taps(int64_t taps, int64_t start, int64_t dilation, int64_t spacing) {
  std::vector<int64_t> live;
  live.reserve(taps);
  for (int64_t tap = 0; tap < taps; ++tap) {
    if (spacing == 1 || (start + (tap * dilation)) % spacing == 0) live.push_back(tap);
  }
  return live;
}

/// Sets at least a vector to zero. Most gaps are no longer, and a call of `memset` would cost more than their copies.
void clear(float* first, int64_t count) {
  simd::store(first, simd::Lanes());
  if (count > simd::kLanes) std::fill_n(first, count, 0.0F);
}

/// The positions of a tile that have the same live taps. A forward convolution has one phase, with all of them.
/// Its terms are numbered by channel, and then by live tap.
class Phase {
 public:
  Phase(const Tiling& tiling, const GroupData& data, std::span<const Segment> segments)
      : tiling_(tiling),
        data_(data),
        segments_(segments),
        tap_rows_(live_taps(tiling.kh, top_of(segments.front()), tiling.dilationH, tiling.insertH)),
        tap_columns_(live_taps(tiling.kw, left_of(segments.front()), tiling.dilationW, tiling.insertW)),
        taps_(std::ssize(tap_rows_) * std::ssize(tap_columns_)),
        height_(tiling.stored_height()),
        width_(tiling.stored_width()) {
    for (const Segment& segment : segments) {
      positions_ += segment.count;
      if (bands_.empty() || !continues(bands_.back(), segment)) bands_.push_back({.first = segment, .rows = 0});
      ++bands_.back().rows;
    }
  }

  void compute(const OutputTile& tile) {
    cube::Product& product = cube::Product::of_this_thread();
    product.start(tile.channels.size, positions_, tiling_.ci * taps_);
    for (int64_t row = 0; row < std::ssize(tile.bias); ++row) product.start_row_from(row, tile.bias[row]);
    for (const Range terms : product.runs()) {
      data_.x.visit_floats([&](const auto* x) { unfold(x, terms, product.right()); });
      product.add_run(weights(tile.channels, terms, product.left()), terms.size);
    }
    store(product, tile);
  }

 private:
  int64_t top_of(const Segment& segment) const { return (segment.row * tiling_.strideH) - tiling_.padTop; }
  int64_t left_of(const Segment& segment) const { return (segment.first_column * tiling_.strideW) - tiling_.padLeft; }
  int64_t tap_row(int64_t live_tap) const { return tap_rows_[live_tap / std::ssize(tap_columns_)]; }
  int64_t tap_column(int64_t live_tap) const { return tap_columns_[live_tap % std::ssize(tap_columns_)]; }

  /// The positions that no copy covers lie in the padding.
  void plan_copies(int64_t live_tap) {
    const int64_t down = tap_row(live_tap) * tiling_.dilationH;
    const int64_t across = tap_column(live_tap) * tiling_.dilationW;
    copies_.clear();
    int64_t place = 0;
    for (const auto& [segment, rows] : bands_) {
      const int64_t first_place = std::exchange(place, place + (rows * segment.count));
      const int64_t row = (top_of(segment) + down) / tiling_.insertH;
      const int64_t column = (left_of(segment) + across) / tiling_.insertW;
      const Range inside = steps_inside(column, tiling_.strideW, segment.count, width_);
      const Range rows_inside = steps_inside(row, tiling_.strideH, rows, height_);
      if (rows_inside.size == 0 || inside.size == 0) continue;
      const auto copy_of = [&, count = segment.count](int64_t index) {
        return Copy{.source = ((row + (index * tiling_.strideH)) * width_) + column + (inside.begin * tiling_.strideW),
                    .places = inside.shifted(first_place + (index * count))};
      };
      if (Copy whole = copy_of(rows_inside.begin); continues(whole, copy_of(rows_inside.begin + 1))) {
        whole.places.size *= rows_inside.size;
        copies_.push_back(whole);
      } else if (inside.size < kShortStretch && rows_inside.size >= kShortStretch) {
        whole.rows = {.count = rows_inside.size, .stride = tiling_.strideH * width_};
        whole.place_step = segment.count;
        copies_.push_back(whole);
      } else {
        for (int64_t index = rows_inside.begin; index < rows_inside.end(); ++index) copies_.push_back(copy_of(index));
      }
    }
  }

  bool continues(const Band& band, const Segment& next) const {
    return next.row == band.first.row + (band.rows * tiling_.insertH) && next.first_column == band.first.first_column &&
           next.count == band.first.count;
  }

  bool continues(const Copy& earlier, const Copy& later) const {
    return later.places.begin == earlier.places.end() &&
           later.source == earlier.source + (earlier.places.size * tiling_.strideW);
  }

  /// Fills a row of `target` for each term. It goes tap by tap, since all channels of a tap take the same copies.
  template <class T>
  [[gnu::flatten]] void unfold(const T* x, Range terms, cube::Scratch& target) {
    const int64_t step = tiling_.strideW;
    for (int64_t first = 0; first < std::min(taps_, terms.size); ++first) {
      plan_copies((terms.begin + first) % taps_);
      const T* channel = x + ((terms.begin + first) / taps_ * height_ * width_);
      for (int64_t term = first; term < terms.size; term += taps_, channel += height_ * width_) {
        float* row = target.row(term);
        // From left to right, so that each stretch overwrites the zeros that `clear` spilled before it.
        int64_t filled = 0;
        for (const Copy& copy : copies_) {
          const int64_t end = copy.places.end() + ((copy.rows.count - 1) * copy.place_step);
          if (copy.rows.count == 1) {
            clear(row + filled, copy.places.begin - filled);
            simd::widen(channel + copy.source, step, copy.places.size, row + copy.places.begin);
          } else {
            clear(row + filled, end - filled);
            copy_columns(copy, channel, row);
          }
          filled = end;
        }
        clear(row + filled, positions_ - filled);
        clear(row + positions_, 0);
      }
    }
  }

  template <class T>
  void copy_columns(const Copy& copy, const T* channel, float* row) {
    column_.resize(copy.rows.count + simd::kLanes);
    for (int64_t column = 0; column < copy.places.size; ++column) {
      simd::widen(channel + copy.source + (column * tiling_.strideW), copy.rows.stride, copy.rows.count,
                  column_.data());
      for (int64_t i = 0; i < copy.rows.count; ++i) {
        row[copy.places.begin + column + (i * copy.place_step)] = column_[i];
      }
    }
  }

  cube::Matrix weights(Range channels, Range terms, cube::Scratch& scratch) const {
    const int64_t all_taps = tiling_.taps();
    if (!data_.transposed && taps_ == all_taps) {
      return cube::Matrix{data_.weight, tiling_.ci * all_taps, 1}.from(channels.begin, terms.begin);
    }
    const int64_t output_step = data_.transposed ? all_taps : tiling_.ci * all_taps;
    const int64_t input_step = data_.transposed ? tiling_.co * all_taps : all_taps;
    scratch.reshape(terms.size, channels.size);
    data_.weight.visit_floats([&](const auto* weight) {
      for (int64_t term = terms.begin; term < terms.end(); ++term) {
        const int64_t tap = (tap_row(term % taps_) * tiling_.kw) + tap_column(term % taps_);
        const int64_t first = (channels.begin * output_step) + (term / taps_ * input_step) +
                              (data_.transposed ? all_taps - 1 - tap : tap);
        simd::widen(weight + first, output_step, channels.size, scratch.row(term - terms.begin));
      }
    });
    return scratch.matrix().transposed();
  }

  void store(cube::Product& product, const OutputTile& tile) const {
    const auto start_of = [&](const Segment& segment) { return (segment.row * tiling_.wo) + segment.first_column; };
    Range places;
    for (auto segment = segments_.begin(); segment != segments_.end();) {
      // Rows that follow each other in y go as one.
      const Segment& first = *segment;
      places = {.begin = places.end(), .size = 0};
      do {
        places.size += segment->count;
        ++segment;
      } while (segment != segments_.end() && tiling_.insertW == 1 &&
               start_of(*segment) == start_of(first) + places.size);
      product.store(places, tile.y_at(first.row, first.first_column, tiling_), tiling_.ho * tiling_.wo,
                    tiling_.insertW);
    }
  }

  const Tiling& tiling_;
  const GroupData& data_;
  std::span<const Segment> segments_;
  std::vector<int64_t> tap_rows_;
  std::vector<int64_t> tap_columns_;
  int64_t taps_;
  int64_t height_;  // of x as it is stored
  int64_t width_;
  int64_t positions_ = 0;
  std::vector<Band> bands_;
  std::vector<Copy> copies_;
  std::vector<float> column_;
};

}  // namespace

void convolve_unfolded(const Tiling& tiling, const GroupData& data, const OutputTile& tile) {
  std::vector<Segment> segments;
  for (const auto& [row, columns] : tile.lines) {
    for (int64_t first = 0; first < std::min(tiling.insertW, columns.size); ++first) {
      segments.push_back(
          {.row = row, .first_column = columns.begin + first, .count = ceil_div(columns.size - first, tiling.insertW)});
    }
  }
  const auto phase_of = [&](const Segment& segment) {
    return std::pair(segment.row % tiling.insertH, segment.first_column % tiling.insertW);
  };
  if (tiling.insertH > 1 || tiling.insertW > 1) std::ranges::stable_sort(segments, {}, phase_of);
  for (auto first = segments.begin(); first != segments.end();) {
    const auto last = std::ranges::upper_bound(first, segments.end(), phase_of(*first), {}, phase_of);
    Phase(tiling, data, {first, last}).compute(tile);
    first = last;
  }
}

}  // namespace tilecalc::conv2d
