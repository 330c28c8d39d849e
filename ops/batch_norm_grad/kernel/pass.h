#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include "lib/exec/launch.h"
#include "ops/batch_norm_grad/kernel/arithmetic.h"
#include "ops/batch_norm_grad/tiling/field_groups.h"

namespace tilecalc::batch_norm_grad {

/// The sums of each block of rows, for channels that come last.
struct BlockSums {
  Split blocks;
  int64_t channels;
  Sums sums;  // block by block
};

/// What a kernel knows besides its tiles. All of it follows from the plan.
struct Recipe {
  Dtype dtype;
  View view;
  std::optional<float> epsilon{};     // makes it inference
  std::optional<float> reciprocal{};  // of a channel's count of values, if the struct has it
  TermOrder order = TermOrder::kDyFirst;
  bool writes_dgamma = true;
  bool writes_dbeta = true;
  const BlockSums* known = nullptr;  // then the tiles that are summed are its blocks, and need only be checked
};

Region region_of(const View& view, Range channels, Range rows, Range columns);
Tile tile_at(const View& view, Range channels, Range rows, Range columns, ReadView dy, ReadView x);
Stores stores_of_dx(const Global& dy);

/// The only column of a tensor whose channels come last.
inline constexpr Range kOneColumn{.begin = 0, .size = 1};

/// One core in one stage. It selects some channels, and then takes tiles of them through the stage's buffers.
class Pass {
 public:
  /// Runs `work` on every core.
  static void run(Launch& launch, std::string_view stage, const Recipe& recipe, const std::function<void(Pass&)>& work);

  /// For channels that come last, where a core's piece is a short stretch of each row. Adjacent pieces, of one core or
  /// of neighbours, are selected as one for `work`. Each is still checked on its own core, and no lane's sum changes.
  static void run_on_pieces(Launch& launch, std::string_view stage, const Recipe& recipe,
                            const std::function<Split::Iterator(Core&)>& pieces_of_core,
                            const std::function<void(Pass&)>& work);

  /// The first, if pieces of several are selected.
  Core& core() { return *core_; }

  /// Loads those of the channels' values for which the stage has a buffer.
  void select(Range channels);

  /// The result lasts until the next call.
  const Sums& sum(Range rows, Range columns);

  /// The same, for a tile that the device takes as one row of values.
  const Sums& sum_as_row(Range rows, Range columns, const RowSum& row_sum);

  void write_sums(const Sums& sums);
  void write_training_dx(Range rows, Range columns, const Sums& sums);

  /// Takes a tile of inference through the buffers, and leaves its arithmetic to `InferenceArithmetic`.
  void check_inference_dx(Range rows, Range columns);

 private:
  /// A tensor, and the buffer that it passes through in this stage, if any.
  struct Port {
    Global tensor;
    const Buffer* buffer;
  };
  struct Ports {
    Port dy, x, scale, mean, deviation, dx, dgamma, dbeta;
  };

  struct Piece {
    Core* core;
    Range channels;
  };

  static Ports ports_of(Launch& launch, const Stage& stage);
  Pass(Core& core, const Recipe& recipe, const Ports& ports) : core_(&core), recipe_(&recipe), ports_(&ports) {}

  void load_values();
  Tile load_tile(Range rows, Range columns);

  /// Each takes the region of every piece, and gives the view of the first.
  template <class RegionOf>
  ReadView load(const Port& port, RegionOf region_of_channels);
  template <class RegionOf>
  WriteView store(const Port& port, RegionOf region_of_channels);
  WriteView store_dx(Range rows, Range columns);

  Core* core_;
  const Recipe* recipe_;
  const Ports* ports_;
  std::vector<Piece> pieces_;
  Range channels_;  // of them all
  ChannelValues values_;
  std::vector<float> rstd_from_variance_;
  Sums sums_;
};

}  // namespace tilecalc::batch_norm_grad
