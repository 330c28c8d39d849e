#include <array>
#include <vector>

#include "lib/base/simd/lanes.h"
#include "lib/model/convert.h"
#include "ops/conv2d/kernel/convolve.h"
#include "ops/conv2d/kernel/window.h"

namespace tilecalc::conv2d {
namespace {

/// It lasts as long as the thread, so that a piece allocates little.
struct Room {
  cube::Scratch pixels;
  cube::Scratch weights;
  std::vector<double> bias;
  std::vector<float> rounded_bias;
};

Room& room_of_this_thread() {
  static thread_local Room room;
  return room;
}

/// The outputs of a block that have one phase each way. Their terms are numbered by channel, and then by live tap.
class PhaseProduct {
 public:
  PhaseProduct(const Operands& operands, const Block& block, const Phase& rows, const Phase& columns, Across across)
      : operands_(operands),
        tiling_(operands.tiling),
        block_(block),
        rows_(rows),
        columns_(columns),
        is_by_position_(across == Across::kPositions),
        taps_(rows.taps.count * columns.taps.count),
        plane_(rows.extent * columns.extent),
        window_(rows, columns, is_by_position_, block.samples.size, tiling_.groups * tiling_.ci * plane_,
                channels_of_run(tiling_.ci, taps_), room_.pixels) {
    is_by_position_ ? lay_out_vectors() : lay_out_positions();
  }

  void compute(int64_t group) {
    start(group);
    const int64_t first_channel = ((block_.samples.begin * tiling_.groups) + group) * tiling_.ci;
    Range loaded;
    for (const Range terms : product_.runs()) {
      const Range channels = rows_of_run(terms, taps_);
      if (channels.end() > loaded.end()) {
        loaded = channels;
        window_.load(operands_.x.from((first_channel + channels.begin) * plane_), channels.size);
      }
      const cube::Gathered pixels{.first = window_.first(), .starts = starts_, .terms = places_of(terms, loaded.begin)};
      const cube::Matrix weights = weights_of(group, terms);
      is_by_position_ ? product_.add_run(weights, pixels) : product_.add_run(pixels, weights.transposed());
    }
    const int64_t plane = tiling_.ho * tiling_.wo;
    const WriteView y = operands_.y.from(((group * tiling_.co) + block_.channels.begin) * plane);
    is_by_position_ ? product_.store(outputs_, y, plane, columns_.outputs.step)
                    : product_.store_transposed(outputs_, y, plane, columns_.outputs.step);
  }

 private:
  /// A row of the tile for each position.
  void lay_out_positions() {
    for (int64_t sample = 0; sample < block_.samples.size; ++sample) {
      for (int64_t row = 0; row < rows_.outputs.count; ++row) {
        add_line(sample, row, std::ssize(starts_));
        for (int64_t column = 0; column < columns_.outputs.count; ++column) {
          starts_.push_back(window_.place_of_output(sample, row, column));
        }
      }
    }
  }

  /// A column of the tile for each position. A line of a narrow image goes on in the vector of the line before it, and
  /// the lanes between the two are computed for nothing.
  void lay_out_vectors() {
    const bool are_near = window_.place_of_output(0, 1, 0) < align_up(columns_.outputs.count, simd::kLanes);
    for (int64_t sample = 0; sample < block_.samples.size; ++sample) {
      for (int64_t row = 0; row < rows_.outputs.count; ++row) {
        const int64_t first = window_.place_of_output(sample, row, 0);
        const int64_t end = first + columns_.outputs.count;
        const bool is_in_last =
            are_near && !starts_.empty() && starts_.back() <= first && first < starts_.back() + simd::kLanes;
        if (!is_in_last) starts_.push_back(first);
        add_line(sample, row, ((std::ssize(starts_) - 1) * simd::kLanes) + first - starts_.back());
        while (starts_.back() + simd::kLanes < end) starts_.push_back(starts_.back() + simd::kLanes);
      }
    }
  }

  /// Notes where a line of outputs goes, as part of the line before it if it follows that in the tile and in y.
  void add_line(int64_t sample, int64_t row, int64_t place) {
    const int64_t image = (block_.samples.begin + sample) * tiling_.groups * tiling_.co * tiling_.ho;
    const int64_t element = ((image + rows_.outputs[row]) * tiling_.wo) + columns_.outputs.first;
    const auto is_continued = [&](const cube::Stretch& last) {
      return last.places.end() == place && last.element + (last.places.size * columns_.outputs.step) == element;
    };
    if (outputs_.empty() || !is_continued(outputs_.back())) outputs_.push_back({{.begin = place}, element});
    outputs_.back().places.size += columns_.outputs.count;
  }

  void start(int64_t group) {
    const int64_t channels = block_.channels.size;
    const int64_t depth = tiling_.ci * taps_;
    is_by_position_ ? product_.start(channels, std::ssize(starts_) * simd::kLanes, depth)
                    : product_.start(std::ssize(starts_), channels, depth);
    if (!operands_.bias_dtype) return;
    room_.bias.resize(channels);
    read_doubles(operands_.bias.from((group * tiling_.co) + block_.channels.begin), room_.bias);
    round_to(*operands_.bias_dtype, room_.bias);
    room_.rounded_bias.assign(room_.bias.begin(), room_.bias.end());
    if (!is_by_position_) return product_.start_columns_from({view_of(room_.rounded_bias.data()), 0, 1});
    for (int64_t row = 0; row < channels; ++row) product_.start_row_from(row, room_.rounded_bias[row]);
  }

  /// Calls `visit(place in the run, channel, live tap row, live tap column)` for each of the terms.
  template <class Visit>
  void for_each_term(Range terms, Visit visit) const {
    int64_t channel = terms.begin / taps_;
    int64_t row = terms.begin % taps_ / columns_.taps.count;
    int64_t column = terms.begin % columns_.taps.count;
    for (int64_t place = 0; place < terms.size; ++place) {
      visit(place, channel, row, column);
      if (++column < columns_.taps.count) continue;
      column = 0;
      if (++row < rows_.taps.count) continue;
      row = 0;
      ++channel;
    }
  }

  std::span<const int64_t> places_of(Range terms, int64_t first_channel) {
    for_each_term(terms, [&](int64_t place, int64_t channel, int64_t row, int64_t column) {
      places_[place] = window_.place_of_channel(channel - first_channel) + window_.place_of_tap(row, column);
    });
    return std::span(places_).first(terms.size);
  }

  /// A row for each of the block's channels.
  cube::Matrix weights_of(int64_t group, Range terms) const {
    const int64_t all_taps = tiling_.taps();
    const ReadView weight = operands_.weight.from(group * tiling_.ci * tiling_.co * all_taps);
    if (!operands_.transposed && taps_ == all_taps) {
      return cube::Matrix{weight, tiling_.ci * all_taps, 1}.from(block_.channels.begin, terms.begin);
    }
    const int64_t output_step = operands_.transposed ? all_taps : tiling_.ci * all_taps;
    const int64_t input_step = operands_.transposed ? tiling_.co * all_taps : all_taps;
    room_.weights.reshape(terms.size, block_.channels.size);
    weight.from(block_.channels.begin * output_step).visit_floats([&](const auto* first) {
      for_each_term(terms, [&](int64_t place, int64_t channel, int64_t row, int64_t column) {
        const int64_t tap = (rows_.taps[row] * tiling_.kw) + columns_.taps[column];
        simd::widen(first + (channel * input_step) + (operands_.transposed ? all_taps - 1 - tap : tap), output_step,
                    block_.channels.size, room_.weights.row(place));
      });
    });
    return room_.weights.matrix().transposed();
  }

  Room& room_ = room_of_this_thread();
  cube::Product& product_ = cube::Product::of_this_thread();
  const Operands& operands_;
  const Tiling& tiling_;
  const Block& block_;
  const Phase& rows_;
  const Phase& columns_;
  bool is_by_position_;
  int64_t taps_;
  int64_t plane_;  // of x as it is stored
  Window window_;
  std::vector<int64_t> starts_;         // in the window, of each position or vector
  std::vector<cube::Stretch> outputs_;  // from the tile's positions to a channel of y's first group
  std::array<int64_t, cube::kRun> places_{};
};

}  // namespace

void convolve_piece(const Operands& operands, const Block& block, Across across) {
  const Tiling& tiling = operands.tiling;
  const auto from = [](Range range, int64_t skipped) { return Range{range.begin + skipped, range.size - skipped}; };
  for (int64_t row = 0; row < std::min(tiling.insertH, block.rows.size); ++row) {
    const Phase rows = Phase::of_rows(tiling, from(block.rows, row));
    for (int64_t column = 0; column < std::min(tiling.insertW, block.columns.size); ++column) {
      const Phase columns = Phase::of_columns(tiling, from(block.columns, column));
      PhaseProduct product(operands, block, rows, columns, across);
      for (int64_t group = block.groups.begin; group < block.groups.end(); ++group) product.compute(group);
    }
  }
}

}  // namespace tilecalc::conv2d
