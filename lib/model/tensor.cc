#include "lib/model/tensor.h"

#include <sys/mman.h>

#include <new>

#include "lib/base/numbers.h"
#include "lib/base/system/caches.h"
#include "lib/model/convert.h"
#include "lib/model/platform.h"

namespace tilecalc {
namespace {

constexpr size_t kPadding = kLargestBlockSize + kCacheLineBytes;
constexpr size_t kHugePage = 2 * kMiB;

/// Asks for huge pages, which save most page faults of a large tensor. The system may decline.
void prefer_huge_pages(void* start, size_t size) {
  if (std::align(kHugePage, kHugePage, start, size) != nullptr) {
    madvise(start, size / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
}

}  // namespace

Tensor::Tensor(const TensorType& type) : type_(type) {
  const size_t size = static_cast<size_t>(type.bytes()) + kPadding;
  size_t room = size + kCacheLineBytes;
  memory_.reset(std::calloc(room, 1));
  void* start = memory_.get();
  if (start == nullptr) throw std::bad_alloc();
  data_ = static_cast<std::byte*>(std::align(kCacheLineBytes, size, start, room));
  prefer_huge_pages(data_, size);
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
