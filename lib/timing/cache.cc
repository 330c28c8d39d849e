#include "lib/timing/cache.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "lib/timing/schedule.h"

namespace tilecalc::timing {
namespace {

/// Each line has the number of the age in which it was last used, and a whole age is dropped at once. That spares a
/// list of the lines, and errs by one age.
class Cache {
 public:
  Cache(double size, double line_bytes)
      : shift_(std::ilogb(line_bytes)),
        capacity_(static_cast<int64_t>(std::ldexp(size, -shift_))),
        lines_of_age_(std::max<int64_t>(capacity_ / kAges, kLeastLinesOfAge)) {}

  /// Returns the bytes of the lines that were not there.
  int64_t touch(const Footprint& footprint) {
    if (tensors_.size() <= footprint.tensor) tensors_.resize(footprint.tensor + 1);
    std::vector<uint32_t>& ages = tensors_[footprint.tensor];
    int64_t missed = 0;
    for (int64_t row = 0; row < footprint.rows; ++row) {
      const int64_t first = footprint.offset + (row * footprint.pitch);
      const int64_t last = (first + footprint.length - 1) >> shift_;
      if (std::ssize(ages) <= last) ages.resize(last + 1);
      for (int64_t line = first >> shift_; line <= last; ++line) missed += use(ages[line]) ? 0 : 1;
    }
    return missed << shift_;
  }

 private:
  static constexpr int64_t kAges = 64;
  static constexpr int64_t kLeastLinesOfAge = 64;

  bool use(uint32_t& age) {
    const bool is_there = age >= oldest_;
    if (age + 1 == lines_.size()) return is_there;
    is_there ? --lines_[age] : ++held_;
    age = lines_.size() - 1;
    if (++lines_.back() >= lines_of_age_) start_age();
    return is_there;
  }

  void start_age() {
    while (held_ > capacity_) held_ -= lines_[oldest_++];
    lines_.push_back(0);
  }

  int shift_;
  int64_t capacity_;
  int64_t lines_of_age_;
  std::vector<std::vector<uint32_t>> tensors_;
  std::vector<int64_t> lines_ = {0, 0};  // of each age. A line that has never been used has the age 0
  uint32_t oldest_ = 1;
  int64_t held_ = 0;
};

}  // namespace

void pass_through_l2(std::vector<Footprint> footprints, double l2_size, Recording& recording) {
  const std::vector<double> times = times_of_steps(recording);
  const auto order_of = [&](const Footprint& each) {
    return std::tuple(each.step != kNoStep ? times[each.step] : 0, each.tensor, each.offset);
  };
  std::ranges::sort(footprints, {}, order_of);

  Cache cache(l2_size, recording.figures.line_bytes);
  std::vector<double> touched(recording.streams.size());
  const auto others = static_cast<double>(std::max<size_t>(recording.tracks.size(), 2) - 1);
  double earlier_readers = 0;
  for (size_t index = 0; index < footprints.size(); ++index) {
    const Footprint& footprint = footprints[index];
    Stream& stream = recording.streams[footprint.stream];
    if (!stream.bypasses_l2) stream.missed_bytes += static_cast<double>(cache.touch(footprint));
    // Cores that do the same keep in step here, so their times are equal.
    const bool is_crowded =
        index > 0 && !footprint.is_staggered && order_of(footprints[index - 1]) == order_of(footprint);
    earlier_readers = is_crowded ? earlier_readers + 1 : 0;
    const auto bytes = static_cast<double>(footprint.length * footprint.rows);
    touched[footprint.stream] += bytes;
    stream.crowding += 2 * earlier_readers / others * bytes;
  }
  for (size_t index = 0; index < touched.size(); ++index) {
    double& crowding = recording.streams[index].crowding;
    crowding = touched[index] > 0 ? std::min(crowding / touched[index], 1.0) : 0;
  }
}

}  // namespace tilecalc::timing
