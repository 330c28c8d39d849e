#include "ops/deformable_conv2d/sampler.h"

#include "lib/base/simd/lanes.h"

namespace tilecalc::deformable_conv2d {
namespace {

/// The two pixels on either side of a coordinate.
struct Neighbours {
  std::array<int64_t, 2> index{-1, -1};  // negative outside the image
  std::array<float, 2> weight{};

  Neighbours(float position, int64_t extent) {
    const float below = std::floor(position);
    // A NaN fails this too, so no wild value is converted to an integer.
    if (below >= -1 && below < static_cast<double>(extent)) {
      const auto first = static_cast<int64_t>(below);
      index = {first, first + 1 < extent ? first + 1 : -1};
      weight = {(below + 1) - position, position - below};
    }
  }
};

/// In float64 first, where no padding or stride can overflow.
float undeformed(int64_t output, int64_t stride, int64_t pad, int64_t tap, int64_t dilation) {
  return static_cast<float>(static_cast<double>(output * stride) - static_cast<double>(pad) +
                            static_cast<double>(tap * dilation));
}

template <class T>
class Sampler {
 public:
  Sampler(const Tiling& tiling, const Slide& slide)
      : tiling_(tiling),
        slide_(slide),
        image_(slide.image.as<T>()),
        deform_out_(slide.deform_out.as<T>()),
        workspace_(slide.workspace.as<T>()),
        taps_(tiling.kH * tiling.kW),
        plane_(tiling.deformableGroups * taps_),
        channels_(tiling.inC / tiling.deformableGroups),
        group_channels_(tiling.inC / tiling.groups) {}

  [[gnu::flatten]] void run() const {
    for (int64_t column = 0; column < slide_.columns.size; ++column) {
      for (int64_t group = 0; group < slide_.groups.size; ++group) sample_window(column, group);
    }
  }

 private:
  struct Corners {
    std::array<const T*, 4> pixel{};  // null outside the image
    std::array<float, 4> weight{};
  };

  /// `column` and `group` count from the slide's first.
  void sample_window(int64_t column, int64_t group) const {
    const int64_t output_column = slide_.columns.begin + column;
    const int64_t first_channel = (slide_.groups.begin + group) * channels_;
    const Place place{.group = first_channel / group_channels_, .channel = first_channel % group_channels_};
    const T* offsets = slide_.offsets.as<T>() + (column * kOffsetPlanes * plane_) + (group * taps_);
    for (int64_t tap_row = 0; tap_row < tiling_.kH; ++tap_row) {
      const float y = undeformed(slide_.row, tiling_.strideH, tiling_.padTop, tap_row, tiling_.dilationH);
      for (int64_t tap_column = 0; tap_column < tiling_.kW; ++tap_column) {
        const float x = undeformed(output_column, tiling_.strideW, tiling_.padLeft, tap_column, tiling_.dilationW);
        const int64_t tap = (tap_row * tiling_.kW) + tap_column;
        const Corners corners =
            corners_at(x + static_cast<float>(offsets[tap]), y + static_cast<float>(offsets[plane_ + tap]),
                       static_cast<float>(offsets[(2 * plane_) + tap]), first_channel);
        const int64_t pixel = (((tap_row * tiling_.outW) + column) * tiling_.kW) + tap_column;
        T* samples = deform_out_ + (pixel * tiling_.inC) + (group * channels_);
        const int64_t point = (output_column * taps_) + tap;
        const bool is_in_one_group = place.channel + channels_ <= group_channels_;
        blend(corners, samples, is_in_one_group ? in_workspace(point, place) : samples);
        if (!is_in_one_group) split_by_group(samples, point, place);
      }
    }
  }

  Corners corners_at(float x, float y, float mask, int64_t first_channel) const {
    const Neighbours across(x, tiling_.inW);
    const Neighbours down(y, tiling_.inH);
    Corners corners;
    for (size_t corner = 0; corner < 4; ++corner) {
      const int64_t row = down.index[corner / 2];
      const int64_t column = across.index[corner % 2];
      if (row < 0 || column < 0) continue;
      corners.pixel[corner] = image_ + (((row * tiling_.inW) + column) * tiling_.inC) + first_channel;
      corners.weight[corner] = (across.weight[corner % 2] * down.weight[corner / 2]) * mask;
    }
    return corners;
  }

  /// Stores the samples in two places, since a load just after a partial store would have to wait for it.
  void blend(const Corners corners, T* samples, T* copy) const {
    const bool in_pairs = slide_.packed;
    for (int64_t channel = 0, channels = channels_; channel < channels; channel += simd::kLanes) {
      const auto term = [&](size_t corner) {
        const T* pixel = corners.pixel[corner];
        return pixel != nullptr ? simd::load(pixel + channel) * corners.weight[corner] : simd::Lanes();
      };
      const simd::Lanes sum =
          in_pairs ? (term(0) + term(1)) + (term(2) + term(3)) : ((term(0) + term(1)) + term(2)) + term(3);
      simd::store_up_to(samples + channel, sum, channels - channel);
      simd::store_up_to(copy + channel, sum, channels - channel);
    }
  }

  /// A channel, by the groups of the convolution.
  struct Place {
    int64_t group;
    int64_t channel;
  };

  /// The workspace holds a row as [groups, outW, taps, channels of a group], which is a matrix for each group.
  T* in_workspace(int64_t point, Place place) const {
    return workspace_ + (((place.group * tiling_.outW * taps_) + point) * group_channels_) + place.channel;
  }

  void split_by_group(const T* samples, int64_t point, Place place) const {
    for (int64_t left = channels_; left > 0; place = {.group = place.group + 1, .channel = 0}) {
      const int64_t count = std::min(left, group_channels_ - place.channel);
      std::copy_n(samples + (channels_ - left), count, in_workspace(point, place));
      left -= count;
    }
  }

  Tiling tiling_;
  Slide slide_;
  const T* image_;
  T* deform_out_;
  T* workspace_;
  int64_t taps_;
  int64_t plane_;           // the offsets of one output position, in one plane
  int64_t channels_;        // of a deformable group
  int64_t group_channels_;  // of a group of the convolution
};

}  // namespace

void sample(const Tiling& tiling, const Slide& slide) {
  slide.offsets.visit_floats([&]<class T>(const T* /*offsets*/) { Sampler<T>(tiling, slide).run(); });
}

}  // namespace tilecalc::deformable_conv2d
