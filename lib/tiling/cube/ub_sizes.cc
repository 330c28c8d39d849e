#include <algorithm>

#include "lib/tiling/cube/steps.h"

// The extents of this file count elements.
namespace tilecalc::cube::search {
namespace {

/// A rectangle of an operand as it lies in memory.
struct Stored {
  int64_t lines;
  int64_t length;

  static Stored of(int64_t side, int64_t depth, bool depth_is_inner) {
    return depth_is_inner ? Stored{side, depth} : Stored{depth, side};
  }
};

/// The bytes in which a block is rearranged, or under MDL a panel. A spare column of fractals avoids bank conflicts.
int64_t rearranged_bytes(const Request& request, const Operand& operand, const Stored& block, const Stored& panel) {
  const Stored& piece = request.configuration == 1 ? panel : block;
  const bool has_conflict = ceil_div(panel.length, kFractalRows) % 16 == 0;
  return operand.bytes((piece.lines * piece.length) + (has_conflict ? panel.lines * kFractalRows : 0));
}

int64_t largest_rearranged(const Request& request, const Fields& fields) {
  const Operand& a = request.a;
  const Operand& b = request.b;
  const auto bytes = [&](const Operand& operand, bool depth_is_inner, int64_t side, int64_t blocks, int64_t steps) {
    return rearranged_bytes(request, operand, Stored::of(side, fields.baseK, depth_is_inner),
                            Stored::of(side * blocks, fields.baseK * steps, depth_is_inner));
  };
  int64_t most = a.bits() == 8 ? fields.baseN * kScaleBytes : 0;
  if (a.arrangement == Arrangement::kNd) {
    most = std::max(most, bytes(a, !a.transposed, fields.baseM, fields.stepM, fields.stepKa));
  }
  if (b.arrangement == Arrangement::kNd || (b.arrangement == Arrangement::kNz && b.bits() == 8 && !b.transposed)) {
    most = std::max(most, bytes(b, b.transposed, fields.baseN, fields.stepN, fields.stepKb));
  }
  if (request.c.arrangement == Arrangement::kNd || request.c.place == Place::kGlobal) {
    most = std::max(most, request.c.element_size() * fields.baseM * fields.baseN);
  }
  if (request.has_bias && request.bias.place != Place::kScratch) {
    most = std::max(most, request.bias.element_size() * fields.baseN);
  }
  return most;
}

/// The ends of lines that do not fill a block of 32 bytes are padded in UB.
int64_t padding_bytes(const Request& request, const Fields& fields) {
  if (request.a.arrangement != Arrangement::kNd && request.b.arrangement != Arrangement::kNd) return 0;
  const auto bytes = [&](const Operand& operand, bool depth_is_inner, int64_t side, int64_t base) -> int64_t {
    const int64_t line = operand.bytes(Stored::of(side, fields.singleCoreK, depth_is_inner).length);
    if (operand.in_l1() || line % kFractalRowBytes == 0) return 0;
    return Stored::of(base, fields.baseK, depth_is_inner).lines * kFractalRowBytes;
  };
  return std::max(bytes(request.a, !request.a.transposed, fields.singleCoreM, fields.baseM),
                  bytes(request.b, request.b.transposed, fields.singleCoreN, fields.baseN));
}

/// An output block passes through UB, except on Ascend310B.
int64_t output_bytes(const Request& request, const Fields& fields) {
  if (request.chip == Chip::k310B) return 0;
  const Companion& c = request.c;
  const bool is_nz = c.arrangement == Arrangement::kNz;
  const bool passes = c.place == Place::kGlobal || (c.place == Place::kScratch && !is_nz);
  const bool has_tail = c.place == Place::kGlobal && c.arrangement == Arrangement::kNd &&
                        fields.singleCoreN * c.element_size() % kFractalRowBytes != 0;
  return (passes ? c.element_size() * fields.baseM * fields.baseN : 0) + (has_tail ? kFractalRowBytes : 0) +
         (request.scales_columns && is_nz ? fields.baseN * kScaleBytes : 0);
}

}  // namespace

void add_ub_sizes(const Request& request, Fields& fields) {
  fields.transLength = static_cast<int32_t>(largest_rearranged(request, fields));
  fields.shareUbSize = static_cast<int32_t>(padding_bytes(request, fields) + output_bytes(request, fields));
}

}  // namespace tilecalc::cube::search
