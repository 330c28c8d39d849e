// Usage: bench_copy BYTES THREADS REPEAT
// Prints the seconds of the fastest threaded memcpy, between tensors like a run's.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <cstring>
#include <limits>

#include "lib/base/format.h"
#include "lib/base/numbers.h"
#include "lib/base/system/threads.h"
#include "lib/model/tensor.h"

int main(int argc, char** argv) try {
  using namespace tilecalc;
  const auto argument = [&](int index) { return index < argc ? parse_integer(argv[index]).value_or(0) : 0; };
  const int64_t bytes = argument(1);
  if (std::min({bytes, argument(2), argument(3)}) < 1) return EXIT_FAILURE;
  Threads threads(static_cast<int>(argument(2)));
  Tensor source({.shape = {bytes}, .dtype = Dtype::kUint8});
  Tensor target(source.type());
  std::ranges::fill(source.bytes(), std::byte{1});

  // The C library picks its method by the size, so both small pieces and one for each thread are tried.
  double fastest = std::numeric_limits<double>::infinity();
  for (const int64_t piece_size : {kMiB, ceil_div(bytes, threads.count())}) {
    for (int64_t round = 0; round <= argument(3); ++round) {
      const auto start = std::chrono::steady_clock::now();
      threads.for_each_piece(bytes, piece_size, [&](Range piece) {
        std::memcpy(&target.bytes()[piece.begin], &source.bytes()[piece.begin], piece.size);
      });
      fastest = std::min(fastest, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  }
  fmt::print("{}\n", fastest);
} catch (const std::exception&) {
  return EXIT_FAILURE;
}
