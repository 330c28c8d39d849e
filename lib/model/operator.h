#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "lib/model/case.h"
#include "lib/model/result.h"
#include "lib/model/signature.h"

namespace tilecalc {

class PluginOperator;
class Tensor;
class Threads;
struct Expected;
struct RecordedCall;

/// Fills in what one output should hold, from element `first` on. Threads call it at once, on different runs.
using Reference = std::function<void(size_t output, int64_t first, std::span<Expected> expected)>;

/// Which kind of core an operator's blocks run on.
enum class CoreKind : uint8_t { kVector, kCube };

/// All that commands know of an operator.
struct Operator {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  // a case in words
  CoreKind kind;
  std::string_view home_part;
  Signature signature;
  std::vector<const Strategy*> strategies;  // in the order tried
  std::vector<Hazard> hazards;              // those that its results can warn of

  /// Pure. The required inputs and attributes are present and no extent is negative.
  std::function<Result(const Case&)> tile;

  /// Where generated values of an input make a sensible test.
  std::function<ValueRange(const Case&, size_t input)> input_range;

  /// The operator's definition in float64, which knows nothing of tiles. It may keep the inputs by reference.
  std::function<Reference(const Case&, std::span<const Tensor> inputs, Threads&)> reference;

  /// Optional: for a case in words, adds what follows from the rest.
  std::function<void(Case&)> complete_shorthand{};

  /// Optional: how many products the first output sums in all. If they are too many, only a sample is verified.
  std::function<int64_t(const Case&)> multiply_adds{};

  /// Optional: parts of results, with the keys that its results can have beyond what its strategies and signature tell.
  std::function<std::vector<json::Value>()> further_keys{};

  /// Optional: CANN's kernels that have this operator's arithmetic and a tiling of their own.
  Names related_kernels{};

  /// Optional: puts a call from another tool's file into the signature's terms, and finds the attributes that the
  /// shapes tell. The required inputs are present.
  std::function<void(RecordedCall&)> translate_call{};

  /// Null for a built-in.
  const PluginOperator* plugin = nullptr;
};

using Operators = std::span<const Operator* const>;

}  // namespace tilecalc
