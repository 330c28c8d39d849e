#include "lib/sim/instructions/cube/sums.h"

#include <bit>
#include <cmath>
#include <cstring>

#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kTermsOfScale = 32;

constexpr Types kEightBitFloats = {Type::kFloat8E4m3, Type::kFloat8E5m2};
constexpr Types kFourBitFloats = {Type::kFloat4E2m1, Type::kFloat4E1m2};

bool is_taken_as_it_is(Type type) { return type <= Type::kBfloat16; }

template <class T>
std::span<T> row_of(Plain& sums, int64_t row) {
  return {reinterpret_cast<T*>(sums.at(row, 0)), static_cast<size_t>(sums.columns)};
}

/// One of Fixpipe's parameters of quantisation.
struct Scale {
  Scale(uint64_t bits, bool is_950)
      : factor(std::bit_cast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000U)),
        shift(!is_950 && ((bits >> 36U) & 1U) != 0 ? static_cast<int>((bits >> 32U) & 15U) + 1 : 0),
        offset(static_cast<float>(static_cast<int>(((bits >> 37U) & 511U) ^ 256U) - 256)),
        is_signed(((bits >> 46U) & 1U) != 0) {}

  float factor;
  int shift;
  float offset;
  bool is_signed;
};

void finish_row(const std::byte* sums, const Finish& finish, std::span<const Scale> scales, std::span<float> values,
                std::byte* target) {
  widen(finish.source, sums, values);
  if (finish.has_relu) std::ranges::replace_if(values, [](float value) { return value < 0; }, 0.0F);
  const bool is_byte = kBytes.has(finish.target);
  for (size_t column = 0; !scales.empty() && column < values.size(); ++column) {
    const Scale& scale = scales[scales.size() == 1 ? 0 : column];
    float& value = values[column];
    if (scale.shift > 0 && finish.source == Type::kInt32) {
      value = std::clamp(std::floor(std::ldexp(value, -scale.shift)), -32768.0F, 32767.0F);
    }
    value *= scale.factor;
    if (!is_byte) continue;
    const float whole = static_cast<float>(saturated(std::nearbyint(value), {-256, 255})) + scale.offset;
    target[column] = static_cast<std::byte>(saturated(whole, limits_of(scale.is_signed ? Type::kInt8 : Type::kUint8)));
  }
  if (!is_byte || scales.empty()) narrow(values, finish.target, target);
}

}  // namespace

Factor::Factor(Core& core, const Place& place, const Layout& layout, Window window, bool is_transposed)
    : core_(core),
      type_(place.type),
      window_(is_transposed ? window.transposed() : window),
      is_transposed_(is_transposed) {
  const bool is_aligned = reinterpret_cast<uintptr_t>(place.data()) % std::max<int64_t>(place.bits / 8, 1) == 0;
  if (layout.is_plain() && is_taken_as_it_is(type_) && is_aligned) {
    place.read(layout, window_);
    first_ = place.shifted(layout.offset_of(window_.rows.begin, window_.columns.begin)).data();
    pitch_ = layout.row_step;
    return;
  }
  first_ = stored_.emplace(place.load(layout, window_)).bytes.data();
  pitch_ = stored_->pitch * 8 / place.bits;
  if (!is_taken_as_it_is(type_) && !core.is_dry()) widen_all();
}

void Factor::widen_all() {
  if (!floats_.empty()) return;
  const int64_t columns = window_.columns.size;
  floats_.resize(window_.rows.size * columns);
  for (int64_t row = 0; row < window_.rows.size; ++row) {
    widen(type_, first_ + (row * pitch_ * bits_of(type_) / 8), std::span(floats_).subspan(row * columns, columns));
  }
  pitch_ = columns;
}

cube::Matrix Factor::matrix() const {
  const cube::Matrix stored{floats_.empty() ? ReadView(dtype_of(type_), first_) : view_of(floats_.data()), pitch_, 1};
  return is_transposed_ ? stored.transposed() : stored;
}

void Factor::scale(const Plain& exponents) {
  if (core_.is_dry()) return;
  widen_all();
  const cube::Matrix steps = matrix();
  const int64_t terms = (is_transposed_ ? window_.rows : window_.columns).size;
  std::vector<float> factors(exponents.pitch);
  for (int64_t row = 0; row < exponents.rows; ++row) {
    widen(Type::kFloat8E8m0, exponents.at(row, 0), factors);
    for (int64_t term = 0; term < terms; ++term) {
      floats_[(row * steps.row_step) + (term * steps.column_step)] *= factors[term / kTermsOfScale];
    }
  }
}

void Factor::spread(const Plain& indices) {
  if (core_.is_dry()) return;
  widen_all();
  const cube::Matrix steps = matrix();
  if (is_transposed_) window_ = window_.transposed();
  const int64_t terms = align_up(2 * window_.columns.size, 4);
  std::vector<float> wide(window_.rows.size * terms);
  for (int64_t row = 0; row < window_.rows.size; ++row) {
    for (int64_t term = 0; term < window_.columns.size; ++term) {
      // The first of a pair is among the first three of its four, and the second among the last three.
      const int index = std::to_integer<int>(*indices.at(row, term / 4) >> (term % 4 * 2)) & 3;
      wide[(row * terms) + (term / 2 * 4) + std::min<int64_t>(index + (term % 2), 3)] +=
          floats_[(row * steps.row_step) + (term * steps.column_step)];
    }
  }
  floats_ = std::move(wide);
  pitch_ = terms;
  is_transposed_ = false;
}

void Factor::round_to_hf32(bool is_away) {
  if (core_.is_dry() || type_ != Type::kFloat32) return;
  widen_all();
  const uint32_t dropped = core_.is_950() ? 13 : 12;
  for (float& value : floats_) {
    const auto bits = std::bit_cast<uint32_t>(value);
    const uint32_t half = (1U << (dropped - 1)) - (is_away || ((bits >> dropped) & 1U) != 0 ? 0 : 1);
    if (std::isfinite(value)) value = std::bit_cast<float>((bits + half) >> dropped << dropped);
  }
}

Type type_of_sums(const Core& core, Type left, Type right, bool is_scaled) {
  const Types of_chip = core.is_950() ? kEightBitFloats | Types{Type::kHifloat8} : Types{Type::kInt4};
  require_type(core, left,
               is_scaled ? kEightBitFloats | kFourBitFloats : kFloats | Types{Type::kBfloat16, Type::kInt8} | of_chip);
  const bool are_kin = (kEightBitFloats.has(left) && kEightBitFloats.has(right)) ||
                       (kFourBitFloats.has(left) && kFourBitFloats.has(right));
  if (left != right && !are_kin) {
    core.stop(Hazard::kUnsupportedType, "this chip has no {} of {} and {}", core.name(), left, right);
  }
  return is_float(left) ? Type::kFloat32 : Type::kInt32;
}

void start_from_row(Plain& sums, Type type, const Plain& row, Type source) {
  if (sums.bytes.empty()) return;
  if (source == type) {
    std::memcpy(sums.at(0, 0), row.at(0, 0), row.pitch);
  } else {
    widen(source, row.at(0, 0), row_of<float>(sums, 0).first(row.columns));
  }
  repeat_element(sums.at(0, 0), sums.pitch, sums.at(1, 0), (sums.rows - 1) * sums.pitch);
}

void add_product(Plain& sums, Type type, const Factor& left, const Factor& right, int64_t terms) {
  if (sums.bytes.empty()) return;
  cube::Product& product = cube::Product::of_this_thread();
  product.start(sums.rows, sums.columns, terms);
  const WriteView own(Dtype::kFloat32, sums.at(0, 0));
  if (type == Type::kFloat32) product.start_from({view_of(own.as<float>()), sums.columns, 1});
  product.add(left.matrix(), right.matrix().transposed());
  if (type == Type::kFloat32) return product.store(own, sums.columns);
  std::vector<float> parts(sums.rows * sums.columns);
  product.store({Dtype::kFloat32, reinterpret_cast<std::byte*>(parts.data())}, sums.columns);
  auto* totals = reinterpret_cast<uint32_t*>(sums.at(0, 0));
  for (size_t index = 0; index < parts.size(); ++index) totals[index] += static_cast<int32_t>(parts[index]);
}

Plain finished(const Core& core, const Plain& sums, Window window, const Finish& finish, int64_t columns) {
  Plain result(core, bits_of(finish.target), window.rows.size, columns);
  if (core.is_dry()) return result;
  std::vector<Scale> scales;
  scales.reserve(finish.scales.size());
  for (const uint64_t bits : finish.scales) scales.emplace_back(bits, core.is_950());
  const bool is_copy = finish.source == finish.target && scales.empty();
  std::vector<float> values(window.columns.size);
  for (int64_t row = 0; row < result.rows; ++row) {
    const std::byte* source = sums.at(window.rows.begin + row, window.columns.begin);
    if (!is_copy || (finish.has_relu && finish.source == Type::kFloat32)) {
      finish_row(source, finish, scales, values, result.at(row, 0));
      continue;
    }
    std::memcpy(result.at(row, 0), source, values.size() * sizeof(float));
    if (finish.has_relu) {
      std::ranges::replace_if(row_of<int32_t>(result, row), [](int32_t value) { return value < 0; }, 0);
    }
  }
  return result;
}

std::vector<uint64_t> scales_at(const Place& place, Range columns) {
  const Plain bytes = place.load(Layout::of_rows(0), {.rows = {.size = 1}, .columns = columns});
  std::vector<uint64_t> scales(columns.size);
  std::ranges::copy(bytes.bytes, reinterpret_cast<std::byte*>(scales.data()));
  return scales;
}

}  // namespace tilecalc::sim
