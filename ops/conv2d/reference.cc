#include "ops/conv2d/conv2d.h"

#include <map>
#include <memory>

#include "lib/base/simd/doubles.h"
#include "lib/base/simd/streaming.h"
#include "lib/model/convert.h"
#include "lib/tiling/split.h"
#include "ops/conv2d/problem.h"
#include "ops/cube/reference.h"

namespace tilecalc::conv2d {
namespace {

/// Forward, an output gathers from every `stride`-th input. Transposed, an input scatters to every `stride`-th output.
struct Links {
  const Axis& axis;
  bool transposed;

  /// Outputs that lie this far apart have the same taps, and their inputs lie `input_step` apart.
  int64_t output_step() const { return transposed ? axis.stride : 1; }
  int64_t input_step() const { return transposed ? 1 : axis.stride; }

  /// For a tap that reaches the output. The input may lie in the padding.
  int64_t input_of(int64_t output, int64_t tap) const {
    const int64_t shift = (tap * axis.dilation) - axis.pad_before;
    return transposed ? (output - shift) / axis.stride : (output * axis.stride) + shift;
  }

  bool is_inside(int64_t input) const { return 0 <= input && input < axis.input; }

  /// The taps that can reach an output, were the image endless.
  std::vector<int64_t> taps_at(int64_t output) const {
    std::vector<int64_t> taps;
    for (int64_t tap = 0; tap < axis.taps; ++tap) {
      if (!transposed || (output + axis.pad_before - (tap * axis.dilation)) % axis.stride == 0) taps.push_back(tap);
    }
    return taps;
  }
};

/// Outputs of one row that lie `output_step` apart.
struct Segment {
  int64_t row;
  int64_t first_column;
  int64_t count;
};

/// Outputs that are summed together, since they have the same taps.
struct Alike {
  std::vector<Segment> segments{};
  int64_t positions = 0;
};

/// Inputs of a channel that one tap carries to adjacent positions.
struct Copy {
  int64_t input;
  Range positions;
};

/// It may load past the inputs, as a tensor allows, and store up to a vector of zeros past the target.
void copy_floats(const float* inputs, int64_t step, int64_t count, double* target) {
  if (step != 1) {
    for (int64_t i = 0; i < count; ++i) target[i] = inputs[i * step];
    return;
  }
  int64_t i = 0;
  for (; i + simd::kDoubles <= count; i += simd::kDoubles) simd::store(target + i, simd::load_wide(inputs + i));
  if (i < count) simd::store(target + i, simd::first_doubles(count - i) ? simd::load_wide(inputs + i) : 0);
}

/// Each of the `channels` has a filter, and they lie `step` apart. `weights` are the places of a run's terms in one.
void take_weights(const float* filters, int64_t step, std::span<const int64_t> channels,
                  std::span<const int64_t> weights, cube::Sums& sums) {
  const int64_t terms = std::ssize(weights);
  const auto [least, most] = std::ranges::minmax(weights);
  const bool are_adjacent = most - least + 1 == terms && std::ranges::is_sorted(weights);
  for (int64_t row = 0; row < std::ssize(channels); ++row) {
    const float* filter = filters + (channels[row] * step);
    double* target = sums.left(row);
    if (are_adjacent) {
      simd::prefetch_run(filter + least, cube::kRowsAhead * step, terms);
      copy_floats(filter + least, 1, terms, target);
      continue;
    }
#pragma GCC unroll 4
    for (const int64_t weight : weights) *target++ = filter[weight];
  }
}

class Definition {
 public:
  Definition(const Case& request, std::span<const Tensor> inputs, Threads& threads)
      : problem_(problem_of(request)),
        group_inputs_(problem_.in_channels / problem_.groups),
        group_outputs_(problem_.out_channels / problem_.groups),
        x_(inputs[kX], threads),
        weight_(inputs[kWeight], threads),
        bias_(inputs[kBias], threads),
        weights_are_finite_(std::isfinite((Eigen::ArrayXf::Map(weight_.at(0), inputs[kWeight].elements()) * 0).sum())) {
  }

  Products products() const {
    return {.rows = group_outputs_,
            .columns = problem_.height.output * problem_.width.output,
            .terms = group_inputs_ * problem_.taps()};
  }

  void fill(const Runs& runs, Expected& expected) const {
    const cube::Patch patch = cube::Patch::of(runs, products());
    const auto groups = group_alike(patch.columns);
    if (groups.size() == 1) return expect(patch, groups.begin()->second, expected);
    Expected part;
    for (const auto& [key, alike] : groups) {
      part.reset(std::ssize(patch.rows) * alike.positions, !expected.golden_errors.empty());
      expect(patch, alike, part);
      spread(part, patch, alike, expected);
    }
  }

 private:
  Links down() const { return {problem_.height, problem_.transposed}; }
  Links across() const { return {problem_.width, problem_.transposed}; }

  /// The padding is given as zeros, unless a weight is not finite. Then each output stands alone, without those taps.
  std::map<std::pair<int64_t, int64_t>, Alike> group_alike(Range positions) const {
    const int64_t row_step = weights_are_finite_ ? down().output_step() : problem_.height.output;
    const int64_t column_step = weights_are_finite_ ? across().output_step() : problem_.width.output;
    std::map<std::pair<int64_t, int64_t>, Alike> groups;
    for_each_row(positions, problem_.width.output, [&](int64_t row, Range columns) {
      for (int64_t first = columns.begin; first < std::min(columns.end(), columns.begin + column_step); ++first) {
        Alike& alike = groups[{row % row_step, first % column_step}];
        alike.segments.push_back({row, first, ceil_div(columns.end() - first, column_step)});
        alike.positions += alike.segments.back().count;
      }
    });
    return groups;
  }

  /// Gives a row of places for each of the patch's channels.
  void expect(const cube::Patch& patch, const Alike& alike, Expected& expected) const {
    const Segment& first = alike.segments.front();
    std::vector<int64_t> tap_rows = down().taps_at(first.row);
    std::vector<int64_t> tap_columns = across().taps_at(first.first_column);
    const int64_t terms = group_inputs_ * std::ssize(tap_rows) * std::ssize(tap_columns);
    if (!weights_are_finite_) {
      std::erase_if(tap_rows, [&](int64_t tap) { return !down().is_inside(down().input_of(first.row, tap)); });
      std::erase_if(tap_columns,
                    [&](int64_t tap) { return !across().is_inside(across().input_of(first.first_column, tap)); });
    }
    cube::Sums& sums = cube::Sums::of_this_thread();
    sums.start(std::ssize(patch.rows), alike.positions);
    add_terms(patch, alike, tap_rows, tap_columns, sums);

    const auto for_each_bias = [&](auto visit) {
      for (int64_t row = 0; problem_.bias && row < std::ssize(patch.rows); ++row) {
        const double given = bias_[(patch.matrix % problem_.groups * group_outputs_) + patch.rows[row]];
        const double rounded = rounded_to(*problem_.bias, given);
        for (int64_t i = 0; i < alike.positions; ++i) visit((row * alike.positions) + i, given, rounded);
      }
    };
    for_each_bias([&](int64_t place, double /*given*/, double rounded) { sums.add(place, rounded); });
    sums.expect(terms, expected);
    // Golden values may keep the bias as it was given.
    for_each_bias([&](int64_t place, double given, double rounded) {
      if (std::isfinite(rounded) && rounded != given) expected.allow_further(place, std::abs(given - rounded));
    });
    // Whether such a weight is multiplied by the zeros of the padding is left open.
    for (int64_t place = 0; !weights_are_finite_ && place < std::ssize(patch.rows) * alike.positions; ++place) {
      expected.alternatives.push_back({place, {.value = std::numeric_limits<double>::quiet_NaN()}});
    }
  }

  /// The terms are numbered by tap, and then by input channel.
  void add_terms(const cube::Patch& patch, const Alike& alike, std::span<const int64_t> tap_rows,
                 std::span<const int64_t> tap_columns, cube::Sums& sums) const {
    const int64_t taps = problem_.taps();
    const int64_t plane = problem_.height.input * problem_.width.input;
    const float* image = x_.at(patch.matrix * group_inputs_ * plane);
    const float* filters = weight_.at(patch.matrix % problem_.groups * group_inputs_ * group_outputs_ * taps);
    const int64_t output_step = problem_.transposed ? taps : group_inputs_ * taps;
    const int64_t input_step = problem_.transposed ? group_outputs_ * taps : taps;
    const int64_t all_terms = group_inputs_ * std::ssize(tap_rows) * std::ssize(tap_columns);
    std::vector<Copy> copies;
    std::array<int64_t, cube::Sums::kRun> weights{};  // of the group's first output channel
    for (const Range terms : Split::by_size(all_terms, cube::Sums::kRun)) {
      std::fill_n(sums.right(0), terms.size * sums.right_pitch(), 0.0);
      int64_t term = 0;
      for_each_row(terms, group_inputs_, [&](int64_t tap, Range channels) {
        const int64_t tap_row = tap_rows[tap / tap_columns.size()];
        const int64_t tap_column = tap_columns[tap % tap_columns.size()];
        find_copies(alike, tap_row, tap_column, copies);
        for (int64_t channel = channels.begin; channel < channels.end(); ++channel, ++term) {
          weights[term] = (channel * input_step) + (tap_row * problem_.width.taps) + tap_column;
          for (const auto& [input, positions] : copies) {
            copy_floats(image + (channel * plane) + input, across().input_step(), positions.size,
                        sums.right(term) + positions.begin);
          }
        }
      });
      take_weights(filters, output_step, patch.rows, std::span(weights).first(terms.size), sums);
      sums.add_run(terms.size);
    }
  }

  void find_copies(const Alike& alike, int64_t tap_row, int64_t tap_column, std::vector<Copy>& copies) const {
    const int64_t step = across().input_step();
    const int64_t width = problem_.width.input;
    copies.clear();
    int64_t position = 0;
    for (const auto& [row, first_column, count] : alike.segments) {
      const int64_t line = down().input_of(row, tap_row);
      const int64_t first = across().input_of(first_column, tap_column);
      // The usual step is spelt out, to spare two divisions.
      const Range inside = step == 1 ? steps_inside(first, 1, count, width) : steps_inside(first, step, count, width);
      if (down().is_inside(line) && inside.size > 0) {
        copies.push_back({(line * width) + first + (inside.begin * step), inside.shifted(position)});
      }
      position += count;
    }
  }

  /// Moves what is expected of some of a patch's positions to their places among all of them.
  void spread(const Expected& part, const cube::Patch& patch, const Alike& alike, Expected& expected) const {
    std::vector<int64_t> places;
    for (int64_t row = 0; row < std::ssize(patch.rows); ++row) {
      for (const auto& [line, first_column, count] : alike.segments) {
        const int64_t first = (row * patch.columns.size) + (line * problem_.width.output) + first_column;
        for (int64_t i = 0; i < count; ++i) {
          places.push_back(first - patch.columns.begin + (i * across().output_step()));
        }
      }
    }
    for (size_t i = 0; i < places.size(); ++i) {
      expected.values[places[i]] = part.values[i];
      expected.errors[places[i]] = part.errors[i];
      if (!part.golden_errors.empty()) expected.golden_errors[places[i]] = part.golden_errors[i];
    }
    for (const auto& [place, answer] : part.alternatives) expected.alternatives.push_back({places[place], answer});
  }

  Problem problem_;
  int64_t group_inputs_;
  int64_t group_outputs_;
  cube::Floats x_;
  cube::Floats weight_;
  cube::Floats bias_;
  bool weights_are_finite_;  // 0 times each of them is 0
};

}  // namespace

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) {
  const auto definition = std::make_shared<const Definition>(request, inputs, threads);
  return {.fill = [=](size_t /*output*/, const Runs& runs, Expected& expected) { definition->fill(runs, expected); },
          .products = definition->products()};
}

}  // namespace tilecalc::conv2d
