#include "ops/deformable_conv2d/deformable_conv2d.h"

#include <memory>
#include <vector>

#include "lib/base/simd/doubles.h"
#include "lib/model/convert.h"
#include "lib/tiling/split.h"
#include "ops/cube/reference.h"
#include "ops/deformable_conv2d/problem.h"

namespace tilecalc::deformable_conv2d {
namespace {

/// Of a corner's weight, its product with the pixel, and the sum of the four.
constexpr double kSampleError = 8 * 0x1p-24;

struct Position {
  int64_t row;  // of all images
  int64_t column;
};

/// A run of a window's samples, in the order of the weights, before they are rounded to the type.
struct Samples {
  using List = std::array<double, cube::Sums::kRun + kDoubleSlack>;
  List values;
  List errors;  // how far float32 arithmetic can move each
};

/// For each output, what follows from the rounding of its samples.
struct Roundings {
  std::vector<double> doubts;    // how far a correct kernel's samples can take it
  std::vector<double> residues;  // what the rounding took away
};

double coordinate(const Axis& axis, int64_t output, int64_t tap) {
  return static_cast<double>(output * axis.stride) - static_cast<double>(axis.pad_before) +
         static_cast<double>(tap * axis.dilation);
}

/// Adding the shift rounds. Beyond 2²⁴ the coordinate itself is lost, and nothing excuses that.
double rounding_of(double position) {
  return std::abs(position) < 0x1p24 ? std::abs(static_cast<float>(position) - position) : 0;
}

class Definition {
 public:
  Definition(const Case& request, std::span<const Tensor> inputs, Threads& threads)
      : problem_(problem_of(request)),
        rows_(problem_.height.output()),
        columns_(problem_.width.output()),
        group_channels_(problem_.in_channels / problem_.groups),
        x_(inputs[kX], threads),
        weight_(inputs[kWeight], threads),
        offset_(inputs[kOffset], threads),
        bias_(inputs[kBias], threads) {}

  Products products() const {
    return {.rows = problem_.out_channels, .columns = columns_, .terms = problem_.taps() * group_channels_};
  }

  void fill_deform_out(const Runs& run, Expected& expected) const {
    const int64_t tap_rows = problem_.height.taps;
    const int64_t tap_columns = problem_.width.taps;
    int64_t place = 0;
    for_each_row({.begin = run.starts.front(), .size = run.length}, problem_.in_channels,
                 [&](int64_t pixel, Range channels) {
                   const int64_t row = pixel / (columns_ * tap_columns);
                   const int64_t column = pixel % (columns_ * tap_columns);
                   sample({.row = row / tap_rows, .column = column / tap_columns}, row % tap_rows, column % tap_columns,
                          channels, &expected.values[place], &expected.errors[place]);
                   place += channels.size;
                 });
  }

  /// Channels that are left over after the last group hold zeros.
  void fill_out(const Runs& runs, Expected& expected) const {
    const cube::Patch patch = cube::Patch::of(runs, products());
    const int64_t group_outputs = problem_.out_channels / problem_.groups;
    auto first = patch.rows.begin();
    while (first != patch.rows.end() && *first < group_outputs * problem_.groups) {
      const int64_t group = *first / group_outputs;
      const auto end = std::lower_bound(first, patch.rows.end(), (group + 1) * group_outputs);
      convolve(patch, {first, end}, group, (first - patch.rows.begin()) * runs.length, expected);
      first = end;
    }
    for (int64_t place = (first - patch.rows.begin()) * runs.length; place < runs.elements(); ++place) {
      expected.values[place] = expected.errors[place] = 0;
    }
  }

 private:
  /// Gives the samples of one tap for these channels. It may store up to a vector past them.
  void sample(Position position, int64_t tap_row, int64_t tap_column, Range channels, double* values,
              double* errors) const {
    const int64_t width = problem_.in_channels / problem_.deformable_groups;
    const Range sampled = channels.within({.size = width * problem_.deformable_groups});
    const int64_t plane = problem_.deformable_groups * problem_.taps();
    const int64_t image = position.row / rows_ * problem_.height.input * problem_.width.input;
    const float* offsets = offset_.at((((position.row * columns_) + position.column) * kOffsetPlanes * plane) +
                                      (tap_row * problem_.width.taps) + tap_column);
    const double left = coordinate(problem_.width, position.column, tap_column);
    const double top = coordinate(problem_.height, position.row % rows_, tap_row);
    for_each_row(sampled, width, [&](int64_t group, Range piece) {
      const float* point = offsets + (group * problem_.taps());
      const double mask = problem_.modulated ? point[2 * plane] : 1;
      const Range own = piece.shifted(group * width);
      const int64_t place = own.begin - channels.begin;
      interpolate(image, left + point[0], top + point[plane], mask, own, values + place, errors + place);
    });
    for (int64_t place = sampled.size; place < channels.size; ++place) values[place] = errors[place] = 0;
  }

  void interpolate(int64_t image, double x, double y, double mask, Range channels, double* values,
                   double* errors) const {
    struct Corner {
      const float* pixel;
      double weight;
      double error;
    };
    const auto inside = [](double index, const Axis& axis) {
      return index >= 0 && index < static_cast<double>(axis.input);
    };
    const double weight_error = std::abs(mask) * (rounding_of(x) + rounding_of(y));
    std::array<Corner, 4> corners;
    size_t count = 0;
    for (const double row : {std::floor(y), std::floor(y) + 1}) {
      for (const double column : {std::floor(x), std::floor(x) + 1}) {
        if (!inside(row, problem_.height) || !inside(column, problem_.width)) continue;
        const double weight = (1 - std::abs(x - column)) * (1 - std::abs(y - row)) * mask;
        const int64_t pixel = image + (static_cast<int64_t>(row) * problem_.width.input) + static_cast<int64_t>(column);
        corners[count++] = {.pixel = x_.at((pixel * problem_.in_channels) + channels.begin),
                            .weight = weight,
                            .error = weight_error + (kSampleError * std::abs(weight))};
      }
    }
    for (int64_t i = 0; i < channels.size; i += simd::kDoubles) {
      simd::Doubles value{};
      simd::Doubles error{};
      for (const Corner& corner : std::span(corners).first(count)) {
        const simd::Doubles pixels = simd::load_wide(corner.pixel + i);
        value += corner.weight * pixels;
        error += (corner.error * simd::abs(pixels)) + double{std::numeric_limits<float>::denorm_min()};
      }
      simd::store(values + i, value);
      simd::store(errors + i, error);
    }
  }

  Samples samples_of(Position position, int64_t group, Range terms) const {
    Samples samples;
    int64_t place = 0;
    for_each_row(terms, group_channels_, [&](int64_t tap, Range channels) {
      sample(position, tap / problem_.width.taps, tap % problem_.width.taps, channels.shifted(group * group_channels_),
             &samples.values[place], &samples.errors[place]);
      place += channels.size;
    });
    return samples;
  }

  /// Adds a run of terms. The product reads the samples as they are rounded to the type.
  void add_run(const cube::Patch& patch, int64_t group, Range terms, cube::Sums& sums, Roundings& roundings) const {
    const int64_t columns = patch.columns.size;
    static thread_local std::vector<std::array<Samples::List, 3>> windows;
    enum : uint8_t { kRounded, kResidues, kDoubts };
    windows.resize(std::max<size_t>(windows.size(), columns));
    for (int64_t column = 0; column < columns; ++column) {
      const auto [values, errors] = samples_of({patch.matrix, patch.columns.begin + column}, group, terms);
      auto& [rounded, residues, doubts] = windows[column];
      Samples::List lowest;
      Samples::List highest;
      for (int64_t i = 0; i < terms.size; ++i) {
        lowest[i] = values[i] - errors[i];
        highest[i] = values[i] + errors[i];
      }
      round_to(problem_.dtype, std::span(lowest).first(terms.size));
      round_to(problem_.dtype, std::span(highest).first(terms.size));
      round_to(problem_.dtype, std::span(values).first(terms.size), rounded.data());
      for (int64_t i = 0; i < terms.size; ++i) {
        residues[i] = values[i] - rounded[i];
        doubts[i] = std::max(highest[i] - lowest[i], double{errors[i]});
      }
    }
    const auto take = [&](size_t list) {
      for (int64_t term = 0; term < terms.size; ++term) {
        double* row = sums.right(term);
        for (int64_t column = 0; column < columns; ++column) row[column] = windows[column][list][term];
      }
    };
    if (problem_.dtype != Dtype::kFloat32) {
      take(kResidues);
      sums.add_product_to(roundings.residues.data(), terms.size);
    }
    take(kRounded);
    sums.add_run(terms.size);
    take(kDoubts);
    sums.add_product_to(roundings.doubts.data(), terms.size);
  }

  /// Fills in the places from `first` on, for some channels of one group.
  void convolve(const cube::Patch& patch, std::span<const int64_t> channels, int64_t group, int64_t first,
                Expected& expected) const {
    const int64_t all_terms = products().terms;
    const int64_t columns = patch.columns.size;
    cube::Sums& sums = cube::Sums::of_this_thread();
    sums.start(std::ssize(channels), columns);
    const int64_t outputs = std::ssize(channels) * columns;
    Roundings roundings{std::vector<double>(outputs + kDoubleSlack), std::vector<double>(outputs + kDoubleSlack)};
    for (const Range terms : Split::by_size(all_terms, cube::Sums::kRun)) {
      for (int64_t row = 0; row < std::ssize(channels); ++row) {
        std::copy_n(weight_.at((channels[row] * all_terms) + terms.begin), terms.size, sums.left(row));
      }
      add_run(patch, group, terms, sums, roundings);
    }
    sums.expect(all_terms, expected, first);
    for (int64_t i = 0; i < outputs; ++i) {
      const int64_t place = first + i;
      double& value = expected.values[place];
      expected.allow_further(place, roundings.doubts[i]);
      if (problem_.has_bias) {
        // The product is rounded to the type first.
        expected.allow_further(place, spacing(problem_.dtype, std::abs(value) + expected.errors[place]) / 2);
        value += bias_[channels[i / columns]];
        expected.allow_further(place, 0x1p-24 * std::abs(value));
      }
      // Golden values usually come from samples that were never rounded.
      if (problem_.dtype != Dtype::kFloat32) {
        expected.alternatives.push_back(
            {place, {.value = value + roundings.residues[i], .error = expected.errors[place]}});
      }
    }
  }

  Problem problem_;
  int64_t rows_;
  int64_t columns_;
  int64_t group_channels_;
  cube::Floats x_;
  cube::Floats weight_;
  cube::Floats offset_;
  cube::Floats bias_;
};

}  // namespace

Reference reference(const Case& request, std::span<const Tensor> inputs, Threads& threads) {
  const auto definition = std::make_shared<const Definition>(request, inputs, threads);
  const auto fill = [=](size_t output, const Runs& runs, Expected& expected) {
    output == kOut ? definition->fill_out(runs, expected) : definition->fill_deform_out(runs, expected);
  };
  return {.fill = fill, .products = definition->products()};
}

}  // namespace tilecalc::deformable_conv2d
