#pragma once

#include <cstdint>
#include <variant>

#include "ops/batch_norm_grad/kernel/cache_tree.h"
#include "ops/built_in.h"

// What the two inference strategies share. There dx does not depend on the sums, so it has tiles of its own.
namespace tilecalc::batch_norm_grad {

struct EnableFlags {
  static constexpr bool kInPlace = true;
  int32_t enableDx, enableDgamma, enableDbeta;
  TILECALC_FIELDS(enableDx, enableDgamma, enableDbeta)

  static EnableFlags of(const Problem& problem);
  bool dx() const { return enableDx != 0; }
  bool sums() const { return enableDgamma != 0 || enableDbeta != 0; }
};

struct TileShares {
  static constexpr bool kInPlace = true;
  int64_t totalTiles, tilesPerCore, usedCoreNums;
  TILECALC_FIELDS(totalTiles, tilesPerCore, usedCoreNums)

  static TileShares among(int64_t tiles, int64_t cores);
  Range of_core(int64_t core) const;
};

/// Tiles are numbered as in the grid, one piece of channels after another.
struct DxTiles {
  TileShares shares;
  Grid grid;
  Split channels;
};

/// How many vectors of dy fit, each with one of dx. It is positive.
std::variant<int64_t, Refusal> dx_budget(const Units& units, int64_t ub);
void audit_dx_budget(const Units& units, int64_t ub, Warnings& warnings);

Stage inference_dx_stage(const DxTiles& tiles, const Units& units);
Recipe inference_recipe(Dtype dtype, const View& view, float epsilon, const EnableFlags& flags);

/// Checks the tiles of dx. If they make up the whole of it, this returns true, and leaves the caller to compute that.
/// Otherwise it computes them one by one.
bool run_inference_dx(Launch& launch, const Recipe& recipe, const DxTiles& tiles);

/// `sums` is the pass that computes dβ and dγ, if the flags ask for one.
Outline inference_outline(const View& view, Dtype dtype, const DxTiles& tiles, const Division& sums,
                          const EnableFlags& flags);

}  // namespace tilecalc::batch_norm_grad
