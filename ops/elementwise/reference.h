#pragma once

#include "lib/base/simd/doubles.h"
#include "lib/model/operator.h"
#include "lib/tiling/split.h"

namespace tilecalc::elementwise {

/// A vector of `Answer`s.
struct Answers {
  simd::Doubles values{};
  simd::Doubles errors{};
  simd::Mask has_others{};  // other right answers, which are rare
};

/// The reference of an operator whose y is `answers_of(x)`, a vector at a time. `others_of(x)` lists the other right
/// answers of one element that has some. It is called apart, so that the first loop calls nothing.
template <class AnswersOf, class OthersOf>
Reference reference_from(const Tensor& x, AnswersOf answers_of, OthersOf others_of) {
  using simd::kDoubles;
  constexpr int64_t kBatch = 512;
  return {.fill = [=, &x](size_t /*output*/, const Runs& run, Expected& expected) {
    const AnswersOf own = answers_of;  // which no store can change, so that its figures stay in registers
    alignas(simd::Doubles) std::array<double, kBatch> inputs;
    std::array<simd::Mask, kBatch / kDoubles> has_others;
    for (const auto [first, count] : Split::by_size(run.length, kBatch)) {
      x.read(run.starts.front() + first, std::span(inputs).first(count));
      std::fill(inputs.data() + count, inputs.data() + align_up(count, kDoubles), 0);
      double* values = &expected.values[first];
      double* errors = &expected.errors[first];
      simd::Mask some_have_others{};
      for (int64_t i = 0; i < count; i += kDoubles) {
        const Answers answers = own(simd::load(&inputs[i]));
        simd::store(values + i, answers.values);
        simd::store(errors + i, answers.errors);
        some_have_others |= has_others[i / kDoubles] = answers.has_others;
      }
      if (!simd::any(some_have_others)) continue;
      for (int64_t i = 0; i < count; i += kDoubles) {
        simd::for_each_set(has_others[i / kDoubles], count - i, [&, place = first + i](int64_t lane) {
          for (const Answer& other : others_of(inputs[i + lane])) {
            expected.alternatives.push_back({place + lane, other});
          }
        });
      }
    }
  }};
}

/// The same for an operator that has one exact answer.
template <class ValuesOf>
Reference exact_reference_from(const Tensor& x, ValuesOf values_of) {
  return reference_from(
      x, [=](simd::Doubles inputs) { return Answers{.values = values_of(inputs)}; },
      [](double /*input*/) { return std::array<Answer, 0>(); });
}

}  // namespace tilecalc::elementwise
