#ifndef PRODUCT_H_
#define PRODUCT_H_

// The host's side of a product of small integers, which is exact in every type and in any order.

#include <cstdio>
#include <vector>

#include "acl/acl.h"

template <class T>
uint8_t* OnDevice(const std::vector<int>& values) {
  const std::vector<T> typed(values.begin(), values.end());
  const size_t bytes = typed.size() * sizeof(T);
  void* memory = nullptr;
  aclrtMalloc(&memory, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemcpy(memory, bytes, typed.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
  return static_cast<uint8_t*>(memory);
}

template <class T>
AscendC::GlobalTensor<T> TensorAt(uint8_t* memory) {
  AscendC::GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<T*>(memory));
  return tensor;
}

struct Product {
  Product(int rows, int columns, int terms)
      : m(rows), n(columns), k(terms), a(Drawn(m * k, 1)), b(Drawn(k * n, 2)), bias(Drawn(n, 3)) {}

  static std::vector<int> Drawn(int count, uint32_t seed) {
    std::vector<int> values(count);
    for (int& value : values) {
      seed = (seed * 1664525U) + 1013904223U;
      value = static_cast<int>((seed >> 16U) % 7) - 3;
    }
    return values;
  }

  int At(int row, int column) const {
    int sum = bias[column];
    for (int term = 0; term < k; ++term) {
      sum += a[(row * k) + term] * b[has_transposed_b ? (column * k) + term : (term * n) + column];
    }
    return sum;
  }

  template <class T>
  uint8_t* Room() const {
    void* memory = nullptr;
    aclrtMalloc(&memory, m * n * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
    return static_cast<uint8_t*>(memory);
  }

  /// Prints whether the device holds the product, with `finish` applied to each element.
  template <class T, class Finish>
  void Judge(const uint8_t* result, Finish finish) const {
    std::vector<T> values(m * n);
    aclrtMemcpy(values.data(), values.size() * sizeof(T), result, values.size() * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
    bool is_right = true;
    for (int index = 0; index < m * n; ++index) {
      is_right = is_right && static_cast<float>(values[index]) == static_cast<float>(finish(At(index / n, index % n)));
    }
    std::puts(is_right ? "right" : "wrong");
  }

  int m;
  int n;
  int k;
  std::vector<int> a;
  std::vector<int> b;
  std::vector<int> bias;
  bool has_transposed_b = false;
};

#endif
