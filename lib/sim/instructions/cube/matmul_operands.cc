#include "lib/sim/instructions/cube/matmul_operands.h"

#include "lib/tiling/split.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kLongestRow = 65535;

struct Extents {
  int64_t rows;
  int64_t columns;
};

/// One of the two factors, with a row for each row or column of the result.
struct Side {
  const MatmulMatrix& matrix;
  const MatmulMatrix& scales;
  BlockFetcher fetch;
  std::string_view role;
  Extents whole;
  Extents share;
  int64_t base;
  bool has_terms_as_rows;  // in its plain form
  int64_t index;
  int64_t stride;
};

int64_t batch_offset(const MatmulMatrix& matrix, int64_t index, int64_t whole_stride) {
  const auto [outer, rows, inner, columns] = matrix.batch;
  if (matrix.batching == MatmulMatrix::kWhole) return index * whole_stride;
  if (matrix.batching == MatmulMatrix::kRowsFirst || inner <= 0) return index * columns;
  return ((index / inner * rows * inner) + (index % inner)) * columns;
}

int64_t pitch_of(const MatmulMatrix& matrix, int64_t own) {
  if (matrix.batching == MatmulMatrix::kWhole) return own;
  return matrix.batch.inner * matrix.batch.columns *
         (matrix.batching == MatmulMatrix::kRowsFirst ? matrix.batch.outer : 1);
}

/// A client's reads are made on a pipe that its own core lacks, since they stand for the cube core's.
void begin_reading(Core& core, const MatmulState& state, const Operand& operand) {
  core.begin(core.name(), state.is_client || memory_of(core, operand) ? Pipe::kMte1 : Pipe::kMte2);
}

Place place_of(Core& core, const MatmulState& state, const Operand& operand, std::string_view role) {
  if (operand.address == 0) {
    core.stop(Hazard::kBadArgument, "{} is called before the object has its {}", core.name(), role);
  }
  begin_reading(core, state, operand);
  return {core, operand, role};
}

/// Lets the kernel's own function put the block into L1, above the kernel's buffers.
Factor fetched_factor(Core& core, const MatmulState& state, const Side& side, Window window) {
  const bool is_transposed = side.has_terms_as_rows != side.matrix.is_transposed;
  const Pool& pool = core.buffers.pools[static_cast<size_t>(MemoryKind::kL1)];
  Operand block = side.matrix.tensor;
  block.address = core.run.space.address_of(pool.bytes.begin + pool.used);
  Window number{{window.rows.begin / side.base, window.rows.size},
                {window.columns.begin / state.base.k, window.columns.size}};
  if (side.has_terms_as_rows) number = number.transposed();
  const std::string_view name = core.name();
  const Site site = core.origin().site;
  core.clocks.order(Pipe::kMte1, Pipe::kMte2);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  side.fetch(state, block.address, reinterpret_cast<const void*>(side.matrix.tensor.address),
             static_cast<int>(number.rows.begin), static_cast<int>(number.columns.begin),
             static_cast<int>(number.rows.size), static_cast<int>(number.columns.size));
  core.clocks.order(Pipe::kMte2, Pipe::kMte1);
  core.enter(site);
  core.begin(name, Pipe::kMte1);
  const int64_t width = fractal_columns(block.bits);
  const int64_t rows = align_up((is_transposed ? window.columns : window.rows).size, kFractalRows);
  return {core,
          {core, block, side.role},
          Layout::of_groups(width, rows * width),
          {{.size = window.rows.size}, {.size = window.columns.size}},
          is_transposed};
}

/// What lies in a core's own memory is only this core's share.
Extents extents_of(const Core& core, const Side& side, const Operand& operand) {
  return memory_of(core, operand) ? side.share : side.whole;
}

Factor factor_of(Core& core, const MatmulState& state, const Side& side, Window window) {
  if (side.fetch != nullptr) return fetched_factor(core, state, side, window);
  const MatmulMatrix& matrix = side.matrix;
  const Place place = place_of(core, state, matrix.tensor, side.role);
  const bool is_transposed =
      (side.has_terms_as_rows != matrix.is_transposed) != (matrix.format == MatmulMatrix::kColumns);
  const auto stored = [&](Extents extents) { return is_transposed ? Extents{extents.columns, extents.rows} : extents; };
  const Extents whole = stored(extents_of(core, side, matrix.tensor));
  const Extents share = stored(side.share);
  const int64_t width = fractal_columns(place.bits);
  const bool has_fractals = matrix.format == MatmulMatrix::kFractals;
  // In UB, each row of a matrix starts a block of 32 bytes.
  const int64_t row = place.is_global() ? whole.columns : align_up(whole.columns, width);
  const Layout layout = has_fractals ? Layout::of_groups(width, align_up(whole.rows, kFractalRows) * width)
                                     : Layout::of_rows(pitch_of(matrix, row));
  if (layout.row_step > kLongestRow && !core.is_950() && !state.allows_long_rows) {
    core.report(Hazard::kStrideLimit, Severity::kFailure,
                "a row of {} has {} elements, and above {} the Matmul object needs intrinsicsCheck", side.role,
                layout.row_step, kLongestRow);
  }
  const int64_t size =
      has_fractals ? align_up(share.rows, kFractalRows) * align_up(share.columns, width) : share.rows * share.columns;
  return {core, place.shifted(batch_offset(matrix, side.index, side.stride != 0 ? side.stride : size)), layout, window,
          is_transposed};
}

/// The scales of 64 terms are a pair of bytes, which stay together in every format.
Plain scales_of(Core& core, const MatmulState& state, const Side& side, Window window) {
  Operand pairs = side.scales.tensor;
  pairs.bits = 16;
  const Place place = place_of(core, state, pairs, "scales");
  const Extents whole = extents_of(core, side, pairs);
  const int64_t count = ceil_div(whole.columns, kTermsOfScalePair);
  window.columns = {window.columns.begin / kTermsOfScalePair, ceil_div(window.columns.size, kTermsOfScalePair)};
  if (side.scales.format == MatmulMatrix::kFractals) {
    return place.load(Layout::of_bands(1, kFractalRows * count), window);
  }
  if (side.has_terms_as_rows == side.scales.is_transposed) return place.load(Layout::of_rows(count), window);
  return place.load(Layout::of_rows(whole.rows), window.transposed()).transposed(core);
}

void add_terms(Core& core, const MatmulState& state, const std::array<Side, 2>& sides, Window tile, Range terms,
               Plain& sums) {
  const bool is_sparse = state.indices.is_given();
  Factor a = factor_of(core, state, sides[0], {tile.rows, terms});
  Factor b = factor_of(core, state, sides[1],
                       {tile.columns, is_sparse ? Range{terms.begin / 2, ceil_div(terms.size, 2)} : terms});
  if (is_sparse) {
    constexpr int64_t kWidth = 8;
    const Layout layout = Layout::of_groups(kWidth, align_up(state.whole.n, kFractalRows) * kWidth);
    b.spread(place_of(core, state, state.indices, "index")
                 .load(layout, {tile.columns, {terms.begin / 8, ceil_div(terms.size, 8)}}));
  }
  const bool is_scaled = state.scales_a.tensor.is_given();
  if (is_scaled) {
    a.scale(scales_of(core, state, sides[0], {tile.rows, terms}));
    b.scale(scales_of(core, state, sides[1], {tile.columns, terms}));
  }
  if (state.has_hf32) {
    a.round_to_hf32(state.rounds_hf32_away);
    b.round_to_hf32(state.rounds_hf32_away);
  }
  add_product(sums, type_of_sums(core, state.a.tensor.type, state.b.tensor.type, is_scaled), a, b, terms.size);
}

Type sum_type(const MatmulState& state) { return is_float(state.a.tensor.type) ? Type::kFloat32 : Type::kInt32; }

int64_t stored_columns(const MatmulState& state, int64_t columns) {
  return state.c.format == MatmulMatrix::kAlignedRows ? align_up(columns, fractal_columns(state.c.tensor.bits))
                                                      : columns;
}

}  // namespace

void compute_tile(Core& core, const MatmulState& state, Window tile, Range terms, const BatchIndex& batch,
                  bool continues, Plain& sums) {
  if (continues && (sums.rows != tile.rows.size || sums.columns != tile.columns.size)) {
    core.stop(Hazard::kBadArgument, "{} is to add to the sums in L0C, and those are of another tile", core.name());
  }
  if (!continues) sums = Plain(core, 32, tile.rows.size, tile.columns.size);
  if (!continues && terms.begin == 0 && state.has_bias && state.allows_bias) {
    const int64_t first = state.has_bias_for_each_matrix ? batch.c * state.share.n : 0;
    const Place bias = place_of(core, state, state.bias, "bias");
    require_type(core, bias.type, sum_type(state) == Type::kInt32 ? Types{Type::kInt32} : kFloatsAndBfloat16);
    start_from_row(sums, sum_type(state), bias.load(Layout::of_rows(0), {{.size = 1}, tile.columns.shifted(first)}),
                   bias.type);
  }
  const int64_t halving = state.indices.is_given() ? 2 : 1;
  const std::array<Side, 2> sides = {Side{state.a,
                                          state.scales_a,
                                          state.fetch_a,
                                          "A",
                                          {state.whole.m, state.whole.k},
                                          {state.share.m, state.share.k},
                                          state.base.m,
                                          false,
                                          batch.a,
                                          batch.stride_a},
                                     Side{state.b,
                                          state.scales_b,
                                          state.fetch_b,
                                          "B",
                                          {state.whole.n, state.whole_kb / halving},
                                          {state.share.n, state.share.k / halving},
                                          state.base.n,
                                          true,
                                          batch.b,
                                          batch.stride_b}};
  const bool fetches = state.fetch_a != nullptr || state.fetch_b != nullptr;
  for (const Range piece : pieces_of(terms, fetches ? std::min(state.base.k, kMostTerms) : kMostTerms)) {
    add_terms(core, state, sides, tile, piece, sums);
  }
}

int64_t result_offset(const MatmulState& state, int64_t matrix) {
  MatmulMatrix c = state.c;
  c.batch.columns = stored_columns(state, c.batch.columns);
  const int64_t unit = c.format == MatmulMatrix::kFractals ? kFractalRows : 1;
  return batch_offset(c, matrix, align_up(state.share.m, unit) * align_up(stored_columns(state, state.share.n), unit));
}

void store_tile(Core& core, const MatmulState& state, Window tile, const Plain& sums, const Place& target,
                bool is_sequential) {
  Finish finish{.source = sum_type(state), .target = target.type, .has_relu = state.has_relu};
  const Pipe pipe = core.pipe();
  if (state.has_scale) finish.scales = {state.scale};
  if (state.scales.is_given()) finish.scales = scales_at(place_of(core, state, state.scales, "scales"), tile.columns);
  core.clocks.order(core.pipe(), pipe);
  core.begin(core.name(), pipe);
  if (finish.scales.empty() &&
      (finish.source == Type::kInt32 ? finish.target != Type::kInt32 : finish.target > Type::kBfloat16)) {
    core.stop(Hazard::kBadArgument, "sums of {} become {} only after SetQuantScalar or SetQuantVector", finish.source,
              finish.target);
  }
  Window part{{.size = sums.rows}, {.size = sums.columns}};
  if (state.policy == MatmulState::kHalvesOfRows && !target.is_global()) {
    part.rows = Range{core.slot() * ceil_div(sums.rows, 2), ceil_div(sums.rows, 2)}.within(part.rows);
    tile.rows.begin /= 2;
  }
  const bool halves_columns = state.policy == MatmulState::kHalvesOfColumns;
  if (halves_columns) part.columns = {core.slot() * (sums.columns / 2), sums.columns / 2};
  if (is_sequential || halves_columns) tile = {{.size = part.rows.size}, {.size = part.columns.size}};

  MatmulMatrix c = state.c;
  c.batch.columns = stored_columns(state, c.batch.columns);
  const int64_t rows = is_sequential ? sums.rows : state.whole.m;
  if (c.format == MatmulMatrix::kColumns) {
    const Plain values = finished(core, sums, part, finish, part.columns.size).transposed(core);
    return target.store(Layout::of_rows(rows), values, tile.columns.begin, tile.rows.begin);
  }
  const int64_t width = state.splits_channels || target.bits == 8 ? fractal_columns(target.bits) : kFractalRows;
  const int64_t columns = c.format == MatmulMatrix::kFractals ? align_up(part.columns.size, width)
                                                              : stored_columns(state, part.columns.size);
  const int64_t whole_pitch = pitch_of(c, stored_columns(state, state.whole_nc != 0 ? state.whole_nc : state.whole.n));
  const Layout layout =
      c.format == MatmulMatrix::kFractals
          ? Layout::of_groups(width, align_up(rows, is_sequential || state.splits_channels ? kFractalRows : 1) * width)
          : Layout::of_rows(is_sequential ? columns : whole_pitch / (halves_columns ? 2 : 1));
  target.store(layout, finished(core, sums, part, finish, columns), tile.rows.begin, tile.columns.begin);
}

}  // namespace tilecalc::sim
