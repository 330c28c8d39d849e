#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "lib/tiling/cube/fractals.h"

// The search of CANN's matmul tiling API. The built-in operators call it, and a plugin that uses the API has a copy. So
// this folder is C++17, and includes nothing else of the project but `lib/base/range.h`.
namespace tilecalc::cube::search {

inline constexpr int64_t kUnset = -1;

enum class Chip : uint8_t { k910, k310P, k310B, k910B, k950 };

/// The types of a and b, as far as the search tells them apart.
enum class Element : uint8_t { kFloat32, kAny16Bits, kInt8, kOther8Bits, kInt4, kOther4Bits };

enum class Arrangement : uint8_t { kNd, kNz, kOther };

/// Where a tensor lies when the product starts or ends. CANN's names are GM, TSCM and VECCALC.
enum class Place : uint8_t { kGlobal, kL1, kScratch, kOther };

struct Operand {
  Element element = Element::kFloat32;
  Arrangement arrangement = Arrangement::kNd;
  Place place = Place::kGlobal;
  bool transposed = false;

  int64_t bits() const {
    constexpr std::array<int64_t, 6> kBits = {32, 16, 8, 8, 4, 4};
    return kBits[static_cast<size_t>(element)];
  }
  int64_t bytes(int64_t elements) const { return elements * bits() / 8; }
  int64_t fractal_depth() const { return kFractalRowBytes * 8 / bits(); }
  bool wide() const { return element == Element::kFloat32; }
  bool narrow() const { return bits() <= 8; }
  bool in_l1() const { return place == Place::kL1; }
};

/// The output, or the bias.
struct Companion {
  int64_t bits = 32;
  Arrangement arrangement = Arrangement::kNd;
  Place place = Place::kGlobal;

  int64_t element_size() const { return (bits + 7) / 8; }
};

/// The bytes that the product may use.
struct Budget {
  int64_t l1;
  int64_t l0a;
  int64_t l0b;
  int64_t l0c;
  int64_t ub;
  int64_t bias_table = 1024;  // whatever the platform has
};

/// The extents B, S, N, G and D of a tensor that holds several matrices.
using BatchLayout = std::array<int32_t, 5>;

struct Batch {
  int32_t count = 0;
  bool is_plain = false;  // the matrices follow one another, and need not be in L1 all at once
  BatchLayout a{};
  BatchLayout b{};
  BatchLayout c{};

  /// As `SetBatchInfoForNormal` does.
  void lay_out_plainly(int32_t of_a, int32_t of_b, int32_t rows, int32_t columns, int32_t depth) {
    a = {of_a, rows, 1, 1, depth};
    b = {of_b, columns, 1, 1, depth};
    c = {of_a > of_b ? of_a : of_b, rows, 1, 1, columns};
    is_plain = true;
  }
};

/// All that a caller of the API has set. Extents count elements, and each may be `kUnset`.
struct Request {
  Chip chip = Chip::k910B;
  Budget budget{};
  Operand a{};
  Operand b{};
  Companion c{};
  Companion bias{};
  bool has_bias = false;
  bool scales_columns = false;  // the output is dequantised by a tensor, which also passes through L1
  bool is_sparse = false;

  Extents original{kUnset, kUnset, kUnset};  // of the tensors in memory
  int64_t original_depth_of_b = kUnset;
  Extents shape{kUnset, kUnset, kUnset};  // what the cores compute together
  Extents share{kUnset, kUnset, kUnset};  // what one of them computes
  Extents base{kUnset, kUnset, kUnset};   // its depth is checked, and then ignored
  Batch batch{};

  int64_t cores = 1;
  bool splits_depth = false;
  int64_t column_unit = 1;  // of a core's share, which counts only if b is in L1
  std::optional<int32_t> iterate_order{};
  int32_t configuration = 1;         // 0 is Norm, and 1 is MDL
  bool pairs_output_blocks = false;  // the schedule OUTER_PRODUCT
};

/// CANN's `TCubeTiling`. The defaults are what it holds for one core and no batch.
struct Fields {
  int32_t usedCoreNum = 1;
  int32_t M{}, N{}, Ka{}, Kb{}, singleCoreM{}, singleCoreN{}, singleCoreK{};
  int32_t baseM{}, baseN{}, baseK{}, depthA1{}, depthB1{}, stepM{}, stepN{};
  int32_t isBias{}, transLength{}, iterateOrder{}, shareMode{}, shareL1Size{}, shareL0CSize{}, shareUbSize{};
  int32_t batchM = 1, batchN = 1, singleBatchM = 1, singleBatchN = 1;
  int32_t stepKa{}, stepKb{}, depthAL1CacheUB{}, depthBL1CacheUB{};
  int32_t dbL0A = 2, dbL0B = 2, dbL0C = 1;
  int32_t ALayoutInfoB{}, ALayoutInfoS{}, ALayoutInfoN{}, ALayoutInfoG{}, ALayoutInfoD{};
  int32_t BLayoutInfoB{}, BLayoutInfoS{}, BLayoutInfoN{}, BLayoutInfoG{}, BLayoutInfoD{};
  int32_t CLayoutInfoB{}, CLayoutInfoS1{}, CLayoutInfoN{}, CLayoutInfoG{}, CLayoutInfoS2{};
  int32_t BatchNum{}, mxTypePara{};
};

/// Why there is no tiling. Each `{}` of the pattern stands for the next number.
struct Fault {
  enum class Kind : uint8_t {
    kRefused,  // `GetTiling` returns −1
    kNoShare,  // it returns 1
    kCrash,
    kUnknown,  // this search does not know what CANN's does. The pattern names the setting
  };

  const char* pattern;
  std::array<int64_t, 4> numbers{};
  Kind kind = Kind::kRefused;
};

struct Outcome {
  std::optional<Fault> fault{};
  std::optional<Fields> fields{};  // beside a fault if the last checks refuse them
  int64_t l1_left = 0;             // of the budget, once b has its room
  int64_t first_wrapped = 0;       // the first cost that has wrapped in 32 bits, if any has
};

Outcome tile(Request request);

}  // namespace tilecalc::cube::search
