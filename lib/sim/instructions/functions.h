#pragma once

#include <span>

#include "lib/sim/instructions/values.h"
#include "lib/sim/interface/vector.h"

namespace tilecalc::sim {

/// Replaces each of `results` by a function of its own value, of one of `left` and of one of `right`.
template <class Value>
using Loop = void (*)(std::span<Value> results, const Value* left, const Value* right, float scalar);

/// What the engine knows of an elementwise function.
struct FunctionFacts {
  enum class Kind : uint8_t {
    kPlain,
    kReadsTarget,
    kTakesScratch,
    kTakesScratchForHalf,  // it has one instruction for float
  };

  Function function;
  Types types;  // of the sources, on 910B
  Loop<float> on_floats;
  Loop<int64_t> on_integers = nullptr;
  Loop<int64_t> on_unsigned = nullptr;  // for uint64
  Loop<float> fused = nullptr;          // the 950 rounds a product and a sum only once
  Kind kind = Kind::kPlain;
  bool is_unary = false;
  bool is_binary = false;  // then its loop over floats takes a null `right` for the scalar
};

Types types_on_950(const FunctionFacts& facts);

const FunctionFacts& facts_of(Function function);

}  // namespace tilecalc::sim
