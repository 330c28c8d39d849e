#ifndef BENCH_H_
#define BENCH_H_

// What the trials of instructions share. A trial fills UB at random, issues an instruction, does the same to a plain
// copy of UB element by element, and compares the two.

#include <cmath>
#include <cstring>

#include "kernel_operator.h"

using namespace AscendC;

constexpr int kRegionBytes = 4096;
constexpr int kRegions = 4;  // a target, two sources, and one for bits or offsets. Scratch memory follows them
constexpr int kRounds = 12;

/// Where an operand's lanes lie.
struct Strides {
  int block;
  int repeat;

  template <class T>
  int Element(int number, int lane) const {
    constexpr int kOfBlock = 32 / sizeof(T);
    return (((number * repeat) + (lane / kOfBlock * block)) * kOfBlock) + (lane % kOfBlock);
  }
};

/// One way to say which lanes are active.
struct Reach {
  enum Form : uint8_t { kCount, kLeading, kBits, kCoreBits, kCounter };

  bool IsActive(int number, int lane) const {
    if (form == kCount || form == kCounter) return (number * lanes) + lane < count;
    return form == kLeading ? lane < leading : ((bits[lane / 64] >> (lane % 64)) & 1U) != 0;
  }

  template <class Visit>
  void ForEach(Visit visit) const {
    for (int number = 0; number < repeats; ++number) {
      for (int lane = 0; lane < lanes; ++lane) {
        if (IsActive(number, lane)) visit(number, lane);
      }
    }
  }

  /// Calls `masked(sets_mask, mask)` in whichever way this form needs, unless it is a count.
  template <class Masked>
  void Issue(Masked masked) {
    if (form == kLeading) masked(std::true_type(), leading);
    if (form == kBits) masked(std::true_type(), bits);
    if (form == kCoreBits) SetVectorMask<half>(bits[1], bits[0]);
    if (form == kCounter) {
      SetMaskCount();
      SetVectorMask<half, MaskMode::COUNTER>(count);
    }
    if (form >= kCoreBits) masked(std::false_type(), MASK_PLACEHOLDER);
    SetMaskNorm();
  }

  Form form;
  int lanes;
  int repeats;
  int count;
  int leading;
  uint64_t bits[2];
};

class Bench {
 public:
  Bench(uint64_t seed, bool is_faulty) : state_(seed), is_faulty_(is_faulty) {}

  uint64_t Bits() {
    state_ = (state_ * 6364136223846793005U) + 1442695040888963407U;
    return (state_ ^ (state_ >> 29U)) * 0xBF58476D1CE4E5B9U;
  }

  int Between(int least, int most) { return least + static_cast<int>((Bits() >> 33U) % (most - least + 1)); }
  double Real(double least, double most) {
    return least + ((most - least) * static_cast<double>(Bits() >> 11U) * 0x1p-53);
  }

  template <class T>
  LocalTensor<T> Tensor(int region) const {
    return {TPosition::VECCALC, static_cast<uint32_t>(region * kRegionBytes), kRegionBytes / sizeof(T)};
  }

  template <class T>
  T* Model(int region) {
    return reinterpret_cast<T*>(model_[region]);
  }

  /// Some values are whole or halves, so that there are ties.
  template <class T>
  void Fill(int region, double least, double most) {
    for (size_t index = 0; index < kRegionBytes / sizeof(T); ++index) {
      const double value = Real(least, most);
      Model<T>(region)[index] = static_cast<T>(index % 4 == 0 && most - least > 4 ? std::floor(2 * value) / 2 : value);
    }
  }

  Reach AnyReach(int lanes, Reach::Form least = Reach::kCount, Reach::Form most = Reach::kCounter) {
    Reach reach{static_cast<Reach::Form>(Between(least, most)),
                lanes,
                Between(1, 5),
                0,
                Between(1, lanes),
                {Bits(), lanes > 64 ? Bits() : 0}};
    reach.count = ((reach.repeats - 1) * lanes) + Between(1, lanes);
    return reach;
  }

  /// A count has no strides, so its lanes lie end to end.
  template <class T>
  Strides AnyStrides(const Reach& reach, int least_block = 0) {
    const Strides dense{1, static_cast<int>(reach.lanes * sizeof(T) / 32)};
    return reach.form == Reach::kCount || Between(0, 3) == 0 ? dense : Strides{Between(least_block, 2), Between(0, 20)};
  }

  /// Gives UB the model's bytes, behind the engine's back.
  void Upload() {
    PipeBarrier<PIPE_ALL>();
    Duplicate(Tensor<int32_t>(0), 0, sizeof model_ / sizeof(int32_t));
    PipeBarrier<PIPE_ALL>();
    std::memcpy(Ub(), model_, size_);
  }

  /// The first region may differ by this fraction, if it holds floats.
  template <class T = uint8_t>
  void Compare(const char* name, double tolerance = 0) {
    std::memcpy(seen_, Ub(), size_);
    if (is_faulty_) model_[0][sizeof(T) - 1] ^= 0x40U;
    for (size_t index = 0; tolerance > 0 && index < kRegionBytes / sizeof(T); ++index) {
      T& actual = reinterpret_cast<T*>(seen_)[index];
      const double wanted = Model<T>(0)[index];
      if (std::isfinite(wanted) && std::abs(actual - wanted) <= tolerance * (std::abs(wanted) + 0.1)) {
        actual = Model<T>(0)[index];
      }
    }
    ++trials;
    if (std::memcmp(seen_, model_, size_) != 0) AscendC::printf("%s differs in trial %d\n", name, trials);
  }

  int trials = 0;

 private:
  void* Ub() const {
    return reinterpret_cast<void*>(Tensor<uint8_t>(0).GetPhyAddr());  // NOLINT(performance-no-int-to-ptr)
  }

  uint64_t state_;
  bool is_faulty_;
  size_t size_ = sizeof model_;  // a variable, so that the compiler makes no checked copy of its own
  alignas(8) uint8_t model_[kRegions][kRegionBytes] = {};
  alignas(8) uint8_t seen_[kRegions * kRegionBytes] = {};
};

template <class T>
constexpr int kLanes = 256 / sizeof(T);

/// Passes on all the arguments of an instruction, which is a template and so cannot be passed itself.
#define COUNTED(Name) [](const auto&... arguments) { Name(arguments...); }
#define MASKED(Name, ...) \
  [](auto sets_mask, const auto&... arguments) { Name<__VA_ARGS__, decltype(sets_mask)::value>(arguments...); }

#endif
