#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

// What a kernel does for each tile of its outline, as far as that decides its time.
namespace tilecalc {

/// The largest power of two, up to this, that divides each start of a row is that row's alignment.
inline constexpr int64_t kFullAlignment = 512;

constexpr int64_t alignment_of(uint64_t offsets) {
  offsets |= kFullAlignment;
  return static_cast<int64_t>(offsets & -offsets);
}

/// How a loop comes back to the bytes of a tensor, which decides what L2 serves.
struct Reuse {
  double first_bytes = 0;  // that no earlier copy has touched
  double distance = 0;     // the bytes that the chip touches before a core returns to one
  double sharers = 1;      // the cores that read each byte at about the same time
  bool is_staggered = false;
  bool bypasses_l2 = false;
};

/// One tensor's copy between global memory and UB, for each tile.
struct TileCopy {
  double element_bytes;   // for each element of the tile
  int64_t row_bytes = 0;  // or 0 if the tile is one row
  int64_t alignment = kFullAlignment;
  std::optional<Reuse> reuse{};  // without it, each byte moves once
};

/// The vector instructions that each element of a tile passes through.
struct VectorWork {
  double simple = 0;
  double slow = 0;  // such as Exp and Div
  double reductions = 0;
  int64_t element_bytes = 4;
  double bank_turns = 1;       // of each repeat of a simple instruction
  double scalar_accesses = 0;  // GetValue and SetValue
  bool is_fused = false;       // they form one vector function
};

struct VectorLoop {
  std::vector<TileCopy> loads{};
  VectorWork work{};
  std::vector<TileCopy> stores{};
  int64_t buffers = 2;  // for each copy; with 0, nothing waits for one
  bool loads_into_l1 = false;
};

/// How one factor of a product passes through L1.
struct FactorSlots {
  int64_t blocks_of_load = 1;
  int64_t blocks = 1;
};

/// How the cube is fed for a product. The Matmul object follows this, and so do the built-in operators.
struct CubeFeed {
  enum class Driver : uint8_t { kByHand, kNorm, kMdl };

  int64_t bits = 16;  // of a factor's element
  int64_t base_k = 16;
  FactorSlots a{};
  FactorSlots b{};
  int64_t l0_copies = 2;
  int64_t l0c_copies = 1;
  Driver driver = Driver::kNorm;
  bool has_unit_flag = true;
  bool has_constant_tiling = false;
  bool has_hf32 = false;
};

/// How a matrix lies in global memory.
struct MatrixRows {
  enum class Run : uint8_t { kAlongTerms, kAcrossTerms, kFractals };

  Run run = Run::kAlongTerms;
  int64_t alignment = kFullAlignment;
};

struct CubeFactor {
  double loaded_bytes = 0;  // by all the cores
  MatrixRows rows{};
  Reuse reuse{};
};

/// A tile's columns are one axis of the division, and its rows are all the others.
struct CubeLoop {
  size_t column_axis = 0;
  int64_t base_m = 16;
  int64_t base_n = 16;
  int64_t terms = 0;
  CubeFeed feed{};
  CubeFactor a{};
  CubeFactor b{};
  double result_bytes = 2;  // of an element
  int64_t result_alignment = kFullAlignment;
  int64_t clients = 0;  // the vector cores that give one cube core its orders, if any do
};

struct Loop {
  size_t division;
  std::variant<VectorLoop, CubeLoop> body;
  bool follows_barrier = false;  // all the cores have ended the loops before it
};

// Kinds of kernel that no device timing covers.
inline constexpr std::string_view kConvolutions = "convolutions";
inline constexpr std::string_view kReductions = "reductions";
inline constexpr std::string_view kFloat32Products = "products in float32";

struct Routine {
  std::vector<Loop> loops{};     // in the order in which a core runs them
  std::string_view unchecked{};  // the kind of kernel, if no device timing covers it
};

}  // namespace tilecalc
