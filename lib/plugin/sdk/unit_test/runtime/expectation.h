#ifndef TILECALC_UNIT_TEST_EXPECTATION_H_
#define TILECALC_UNIT_TEST_EXPECTATION_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tilecalc/core.h"

namespace tilecalc_test {

/// What a test demands of one call.
struct Expectation {
  std::optional<ge::graphStatus> status;
  std::optional<uint64_t> key;
  std::optional<uint64_t> block_dim;
  std::optional<std::vector<uint64_t>> workspaces;
  std::map<size_t, uint8_t> bytes;  // of the tiling data, by offset
  std::optional<size_t> least_size;
  std::optional<size_t> most_size;

  void SetWord(size_t offset, size_t width, uint64_t value);

  /// Gives the members of a case's `expect`.
  std::string Json() const;
};

/// What the stand-in of a tiling function leaves in the context.
struct Answer {
  /// Meets the expectation, and fills in the rest with values that are found nowhere else and differ with the seed.
  Answer(const Expectation& expectation, uint64_t seed, size_t capacity);

  /// Puts the answer into the current call, and returns its status.
  ge::graphStatus Give() const;

  ge::graphStatus status;
  uint64_t key;
  uint64_t block_dim;
  std::vector<uint64_t> workspaces;
  size_t size;
  std::string data;  // may go on beyond `size`
};

/// Returns the integers of a text. A negative one is in two's complement.
std::vector<uint64_t> IntegersIn(const std::string& text);

/// Writes bytes in hexadecimal, with "??" for each offset below `size` that `bytes` lacks.
std::string PatternOf(const std::map<size_t, uint8_t>& bytes, size_t size);

}  // namespace tilecalc_test

#endif
