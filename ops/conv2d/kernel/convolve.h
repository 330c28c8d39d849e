#pragma once

#include <cstdint>
#include <optional>

#include "lib/exec/launch.h"
#include "ops/conv2d/plan.h"

// The arithmetic of outputs whose tiles have been checked. It takes them in blocks that suit this machine.
namespace tilecalc::conv2d {

struct Operands {
  const Tiling& tiling;
  bool transposed;  // then a group's weights are [ci, co, kh, kw], and their taps run backwards
  ReadView x;
  ReadView weight;
  ReadView bias;
  std::optional<Dtype> bias_dtype;  // what the bias is rounded to, if there is one
  WriteView y;
};

/// A part of y. The channels count within a group.
struct Block {
  Range samples;
  Range groups;
  Range channels;
  Range rows;
  Range columns;
};

/// What the lanes of a vector hold: adjacent channels at one position, or adjacent positions in one channel.
enum class Across : uint8_t { kChannels, kPositions };

/// Cuts a block to fit the cache and the threads, and computes the pieces.
void convolve(const Operands& operands, const Block& block, const Launch& launch);

/// Computes one such piece, as a product of the weights and of the pixels under it.
void convolve_piece(const Operands& operands, const Block& block, Across across);

}  // namespace tilecalc::conv2d
