#include "ops/conv2d/route/route.h"

#include <algorithm>
#include <array>

namespace tilecalc::conv2d {
namespace {

struct ImageSize {
  int64_t height;
  int64_t width;

  bool operator==(const ImageSize&) const = default;
};

constexpr auto kImagesOf3Channels = std::to_array<ImageSize>(
    {{832, 4928},  {960, 4288},  {1088, 3744}, {1280, 3264}, {1440, 2880}, {1536, 2720}, {1568, 2624},
     {1600, 3840}, {1600, 4000}, {1600, 4160}, {1760, 2336}, {1760, 4000}, {1920, 4160}, {2016, 2016},
     {2048, 2016}, {2048, 2048}, {2048, 4160}, {2144, 4160}, {2144, 4672}, {2336, 1760}, {2592, 6368},
     {2720, 1504}, {2720, 1536}, {2880, 3840}, {2912, 5696}, {3520, 4736}});

constexpr auto kImagesOf256Channels = std::to_array<ImageSize>(
    {{80, 256},    {176, 1456},  {208, 496},   {256, 112},   {272, 240},   {288, 80},    {320, 320},   {352, 304},
     {384, 944},   {416, 752},   {432, 752},   {432, 1104},  {480, 240},   {512, 688},   {512, 704},   {512, 800},
     {512, 1088},  {512, 1504},  {592, 880},   {608, 960},   {624, 1488},  {640, 496},   {640, 1200},  {656, 304},
     {656, 480},   {688, 1056},  {736, 2720},  {752, 1104},  {768, 1696},  {784, 496},   {784, 1136},  {816, 1888},
     {832, 1056},  {896, 656},   {896, 784},   {960, 656},   {976, 944},   {992, 3008},  {1008, 784},  {1008, 1968},
     {1024, 2496}, {1056, 848},  {1072, 736},  {1072, 2096}, {1088, 560},  {1168, 1936}, {1200, 1968}, {1248, 560},
     {1280, 3248}, {1376, 592},  {1456, 1248}, {1456, 1936}, {1472, 944},  {1616, 1008}, {1632, 1152}, {1680, 1280},
     {1712, 592},  {1728, 1200}, {1760, 432},  {2144, 1264}, {2192, 1232}, {2304, 1056}, {2336, 1312}});

}  // namespace

bool is_whitelisted(const Problem& problem) {
  const auto is_plain = [](const Axis& axis) {
    return axis.dilation == 1 && axis.pad_before == 1 && axis.pad_after == 1 && axis.stride <= 2;
  };
  if (problem.x_dtype != Dtype::kBfloat16 || problem.batch != 1 || problem.groups != 1 || !is_plain(problem.height) ||
      !is_plain(problem.width) || problem.height.stride != problem.width.stride) {
    return false;
  }
  const auto is_listed = [&](int64_t channels, const Shape& weight, const auto& images) {
    return problem.in_channels == channels && problem.weight_shape() == weight &&
           std::ranges::count(images, ImageSize{problem.height.input, problem.width.input}) > 0;
  };
  return is_listed(3, {64, 3, 3, 3}, kImagesOf3Channels) || is_listed(256, {256, 256, 3, 3}, kImagesOf256Channels);
}

}  // namespace tilecalc::conv2d
