#include "lib/model/tensor.h"

#include <sys/mman.h>

#include <new>

#include "lib/base/numbers.h"
#include "lib/base/range.h"
#include "lib/base/system/caches.h"
#include "lib/model/convert.h"
#include "lib/model/platform.h"

namespace tilecalc {
namespace {

constexpr int64_t kPadding = kLargestBlockSize + kCacheLineBytes;
constexpr int64_t kHugePage = 2 * kMiB;

}  // namespace

Tensor::Tensor(const TensorType& type) : type_(type) {
  // Whole huge pages save nearly all the page faults of a large tensor. The system may decline them.
  const bool is_large = type.bytes() >= kHugePage;
  const int64_t unit = is_large ? kHugePage : kCacheLineBytes;
  const auto size = static_cast<size_t>(saturating_add(type.bytes(), kPadding + (unit / 2)));
  size_t room = size + unit;
  memory_.reset(std::calloc(room, 1));
  void* start = memory_.get();
  if (start == nullptr) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(std::align(unit, size, start, room));
  if (is_large) madvise(data_, align_down(type.bytes() + (kHugePage / 2), kHugePage), MADV_HUGEPAGE);
}

void Tensor::read(int64_t first, std::span<double> values) const {
  read_doubles(ReadView(type_.dtype, data_).from(first), values);
}

std::vector<double> Tensor::read(int64_t first, int64_t count) const {
  std::vector<double> values(count);
  read(first, values);
  return values;
}

void Tensor::write(int64_t first, std::span<const double> values) {
  write_doubles(values, WriteView(type_.dtype, data_).from(first));
}

}  // namespace tilecalc
