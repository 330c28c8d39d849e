// The 950's elementwise calls that `Elementwise` cannot express, and its random numbers.

#include <array>
#include <bit>
#include <cmath>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/library/call.h"

namespace tilecalc::sim {
namespace {

Types source_types(Formula::Kind kind) {
  switch (kind) {
    case Formula::kFma:
    case Formula::kIsNan:
    case Formula::kIsInf: return kFloats;
    case Formula::kIsFinite: return kFloatsAndBfloat16;
    case Formula::kClamp: return kReals;
    default: return kReals | Types{Type::kBool};
  }
}

template <class Value>
Value clamped(Type type, Value x, Value least, Value most) {
  const auto is_less = [&](Value left, Value right) {
    if constexpr (std::is_integral_v<Value>) {
      return sort_key(type, left) < sort_key(type, right);
    } else {
      return left < right;
    }
  };
  if (is_less(x, least)) x = least;
  return is_less(most, x) ? most : x;
}

template <class Value>
Value result_of(Formula::Kind kind, Type type, Value x, Value y, Value z) {
  switch (kind) {
    case Formula::kFma: return static_cast<Value>(std::fma(x, y, z));
    case Formula::kClamp: return clamped(type, x, y, z);
    case Formula::kWhere: return z != 0 ? x : y;
    case Formula::kIsNan: return std::isnan(x);
    case Formula::kIsInf: return std::isinf(x);
    case Formula::kIsFinite: return std::isfinite(x);
    case Formula::kNot: return x == 0;
    case Formula::kAnd: return x != 0 && y != 0;
    case Formula::kOr: return x != 0 || y != 0;
    default: return (x != 0) != (y != 0);
  }
}

template <class Value>
void compute(const Formula& given, Type type, const std::array<const View*, 3>& sources, const View& target) {
  std::vector<Value> values = sources[0]->values<Value>();
  const std::vector<Value> seconds = sources[1]->values<Value>();
  const std::vector<Value> thirds = sources[2]->values<Value>();
  for (size_t index = 0; index < values.size(); ++index) {
    values[index] = result_of(given.kind, type, values[index], seconds[index], thirds[index]);
  }
  target.set(values);
}

using Words = std::array<uint32_t, 4>;

/// Philox-4×32, of Salmon, Moraes, Dror and Shaw (2011), for the counter plus `step`.
Words philox(const Philox& given, uint64_t step) {
  Words words{};
  for (size_t place = 0; place < words.size(); ++place, step >>= 32U) {
    step += given.counter[place];
    words.at(place) = static_cast<uint32_t>(step);
  }
  for (uint32_t round = 0; std::cmp_less(round, given.rounds); ++round) {
    const uint64_t first = uint64_t{0xD2511F53} * words[0];
    const uint64_t second = uint64_t{0xCD9E8D57} * words[2];
    words = {static_cast<uint32_t>(second >> 32U) ^ words[1] ^ (given.key[0] + (round * 0x9E3779B9U)),
             static_cast<uint32_t>(second),
             static_cast<uint32_t>(first >> 32U) ^ words[3] ^ (given.key[1] + (round * 0xBB67AE85U)),
             static_cast<uint32_t>(first)};
  }
  return words;
}

/// Takes the low 23 bits as a fraction.
uint32_t uniform_float(uint32_t word) {
  return std::bit_cast<uint32_t>(std::ldexp(static_cast<float>(word % (1U << 23U)), -23));
}

}  // namespace

void execute(Core& core, const Formula& given) {
  const Type type = given.first.tensor.type;
  LibraryCall call(core, given.name, type, source_types(given.kind));
  if (given.kind >= Formula::kIsNan) {
    require_type(core, given.target.type, {given.kind >= Formula::kNot ? Type::kBool : type, Type::kBool});
  }
  const auto source = [&](int32_t position, const Term& term, std::string_view role) {
    const bool is_single = position == given.single;
    return &call.source(term, role, {{given.count, is_single ? 0 : 1}}, is_single ? 1 : kBlockBytes);
  };
  const std::array sources = {source(0, given.first, "src0"), source(1, given.second, "src1"),
                              source(2, given.third, "src2")};
  const View& target = call.target(given.target, "dst", {{given.count}});
  if (!call.start()) return;
  is_float(type) ? compute<float>(given, type, sources, target) : compute<int64_t>(given, type, sources, target);
}

void execute(Core& core, const Philox& given) {
  LibraryCall call(core, "PhiloxRandom", given.target.type, {Type::kFloat32, Type::kInt32, Type::kUint32});
  const auto [rows, columns, pitch, is_nz] = given.shape;
  if (given.rounds != 7 && given.rounds != 10) {
    core.stop(Hazard::kBadArgument, "PhiloxRandom makes 7 or 10 rounds, and not {}", given.rounds);
  }
  if (rows > 1 && (columns % 4 != 0 || pitch % 4 != 0 || pitch < columns)) {
    core.stop(Hazard::kBadArgument,
              "PhiloxRandom's column is {} and its stride {}; both must be multiples of 4, and the stride no less",
              columns, pitch);
  }
  const View& target = call.target(given.target, "dst", {{rows, columns}, {columns}});
  if (!call.start()) return;
  std::vector<uint32_t> words;
  for (int64_t row = 0; row < rows; ++row) {
    for (int64_t column = 0; column < columns; column += 4) {
      std::ranges::copy(philox(given, ((row * pitch) + column) / 4), std::back_inserter(words));
    }
  }
  if (is_float(given.target.type)) std::ranges::transform(words, words.begin(), uniform_float);
  target.set_bytes(std::as_bytes(std::span(words)));
}

}  // namespace tilecalc::sim
