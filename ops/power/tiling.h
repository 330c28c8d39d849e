#pragma once

#include <cstdint>

#include "ops/elementwise/tiling.h"

namespace tilecalc::power_op {

/// y = (scale·x + shift)^power
struct Attributes {
  float power;
  float scale;
  float shift;
};

struct Problem {
  Dtype dtype;
  int64_t elements;
  Attributes attributes;

  Message summary() const {
    return Message("one run of {} {} elements, each to ({} * x + {}) ^ {}", elements, dtype, attributes.scale,
                   attributes.shift, attributes.power);
  }
};

Problem problem_of(const Case& request);

/// Each is a strategy. The values are CANN's `culType`.
enum class Recipe : uint8_t { kAllZeros, kBroadcastScalar, kLinear, kSquare, kCube, kGenericPowPos, kGenericPowNeg };

struct PowerTiling {
  elementwise::FullTiling baseTiling;
  float scale;  // the output itself, where that is constant
  float shift, power;
  float negScalar;  // the factor for a negative base
  TILECALC_FIELDS(baseTiling, scale, shift, power, negScalar)
};

/// Declines unless the attributes call for this recipe, given that those before it in `Recipe` have declined.
Attempt attempt(Recipe recipe, const Problem& problem, const Platform& platform);

void audit(const Case& request, const Plan& plan, Warnings& warnings);
Stages stages(const Plan& plan);
Outline outline(const Plan& plan);
void rules(FieldCheck& check);
std::vector<TemplateArgument> template_arguments(uint64_t key);

bool has_key(Recipe recipe, uint64_t key);

/// As the key selects it.
Recipe recipe_in(const Plan& plan);

}  // namespace tilecalc::power_op
