#pragma once

#include <cstdint>
#include <initializer_list>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "lib/analysis/run/run.h"

namespace tilecalc::test {

/// A case with its tiling, for a test to inspect, spoil and run.
struct Trial {
  /// In the shorthand, an argument of the form `+FIELD=VALUE` sets a platform figure.
  explicit Trial(std::string_view shorthand);

  /// Throws if the case is rejected.
  Plan& plan();

  /// Changes the integer field at a dotted path of the tiling data. If two cores may then write one element, run on
  /// one thread: on more, those writes are a data race.
  Trial& add_to_field(std::string_view path, int64_t change);
  Trial& set_field(std::string_view path, int64_t value);

  Trial& with_input(size_t index, std::vector<double> values);
  Trial& with_golden(size_t index, std::vector<double> values);

  RunReport run(int threads = 2, const RunOptions& options = {}) const;

  Case request;
  Result result;
};

/// Sorted, without repeats, between spaces.
std::string codes_of(const Warnings& warnings);
std::string codes_of(const std::vector<RunProblem>& problems);
std::string messages_of(const Warnings& warnings);
std::string failures_of(const RunReport& report);

/// All the outputs' bytes, one after another.
std::string output_bits(const RunReport& report);

/// Seeded draws that are the same with every standard library.
class Random {
 public:
  explicit Random(uint64_t seed) : engine_(seed) {}

  int64_t between(int64_t least, int64_t most);

  /// From 1 to `most`, each order of magnitude about as often.
  int64_t extent(int64_t most);

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

}  // namespace tilecalc::test
