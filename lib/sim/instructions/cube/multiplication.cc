// `Mmad` and `Fixpipe`.

#include "lib/sim/instructions/cube/sums.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/tiling/split.h"

namespace tilecalc::sim {
namespace {

constexpr int64_t kMostExtent = 4095;

/// From so many fractals of the result on, the cube unit keeps its own accumulations in order.
constexpr int64_t kLeastSelfOrdering = 10;

Layout layout_of_left(const Core& core, const Multiplication& call) {
  const int64_t width = fractal_columns(call.left.bits);
  if (call.m == 1 && call.takes_plain_row) return Layout::of_rows(0);
  if (core.is_950()) return Layout::of_groups(width, align_up(call.m, kFractalRows) * width);
  const int64_t unit = call.kind == Multiplication::kSparse ? 2 * width : width;
  return Layout::of_bands(width,
                          kFractalRows * align_up(call.k, call.aligns_depth ? std::max(unit, kFractalRows) : unit));
}

/// An MX fractal has the scales of 64 terms, as 16 bits for each row.
Plain scales_of(Core& core, const Local& operand, Window window, int64_t k, bool is_plain_row) {
  Local pairs = companion_of(core, operand);
  pairs.bits = 16;
  const Range terms{window.columns.begin / kTermsOfScalePair, ceil_div(window.columns.size, kTermsOfScalePair)};
  const Layout layout = Layout::of_bands(1, kFractalRows * ceil_div(k, kTermsOfScalePair));
  return Place(core, pairs).load(is_plain_row ? Layout::of_rows(0) : layout, {window.rows, terms});
}

Plain first_sums(Core& core, const Multiplication& call, const Place& target, const Layout& layout, Window window) {
  if (call.start == Multiplication::kTarget) return target.load(layout, window);
  Plain sums(core, 32, window.rows.size, window.columns.size);
  if (call.start == Multiplication::kZero) return sums;
  Operand bias = call.bias;
  if (!bias.is_given()) bias.address = core.run.space.address_of(base_of(MemoryKind::kBiasTable));
  bias.bits = 32;
  const Place table(core, core.local_in(MemoryKind::kBiasTable, bias, "bias", 64));
  start_from_row(sums, target.type, table.load(Layout::of_rows(0), {{.size = 1}, window.columns}), target.type);
  return sums;
}

void add_terms(Core& core, const Multiplication& call, Range terms, Plain& sums) {
  const Local left = core.local_in(MemoryKind::kL0A, call.left, "fm", kFractalBytes);
  const Local right = core.local_in(MemoryKind::kL0B, call.right, "filter", kFractalBytes);
  const int64_t width = fractal_columns(right.bits);
  const bool is_sparse = call.kind == Multiplication::kSparse;
  const Window of_left{{.size = sums.rows}, terms};
  const Window of_right{{.size = sums.columns}, is_sparse ? Range{terms.begin / 2, ceil_div(terms.size, 2)} : terms};
  const Layout left_layout = layout_of_left(core, call);
  Factor a(core, {core, left}, left_layout, of_left);
  Factor b(core, {core, right}, Layout::of_groups(width, sums.columns * width), of_right);
  if (is_sparse) {
    const Window bytes{of_right.rows, {terms.begin / 8, ceil_div(terms.size, 8)}};
    b.spread(
        Place(core, companion_of(core, right)).load(Layout::of_groups(width / 4, sums.columns * width / 4), bytes));
  }
  if (call.kind == Multiplication::kScaled) {
    a.scale(scales_of(core, left, of_left, call.k, left_layout.is_plain()));
    b.scale(scales_of(core, right, of_right, call.k, false));
  }
  if (const CubeSettings& settings = core.cube.settings; settings.has_hf32) {
    a.round_to_hf32(settings.rounds_hf32_away);
    b.round_to_hf32(settings.rounds_hf32_away);
  }
  add_product(sums, call.target.type, a, b, terms.size);
}

Finish finish_of(Core& core, const Drain& drain) {
  const QuantMode& mode = drain.mode;
  const Type source = drain.source.type;
  const Type target = drain.target.type;
  require_type(core, source, {Type::kFloat32, Type::kInt32});
  if (mode.needs_950 && !core.is_950()) core.stop(Hazard::kUnsupportedType, "this chip has no quantPre {}", mode.name);
  const bool fits =
      mode.source == Type::kOther
          ? source == target
          : source == mode.source && (target == mode.target || (kBytes.has(target) && kBytes.has(mode.target)));
  if (!fits) {
    core.stop(Hazard::kBadArgument, "{}'s quantPre is {}, which does not turn {} into {}", drain.name, mode.name,
              source, target);
  }
  Finish finish{.source = source, .target = target, .has_relu = drain.has_relu};
  if (mode.scaling == QuantMode::kOne) finish.scales = {drain.scale};
  if (mode.scaling != QuantMode::kEachColumn) return finish;
  if (!drain.scales.is_given()) {
    core.stop(Hazard::kBadArgument, "{}'s quantPre {} needs a tensor of scales", drain.name, mode.name);
  }
  finish.scales = scales_at({core, drain.scales, "tensor of scales"}, {.size = drain.columns});
  return finish;
}

/// Stores one window of the sums as a whole matrix.
void store_matrix(Core& core, const Drain& drain, const Plain& sums, Window window, Finish finish,
                  const Place& target) {
  if (finish.scales.size() > 1) {
    finish.scales.erase(finish.scales.begin(), finish.scales.begin() + window.columns.begin);
  }
  const Plain values = finished(core, sums, window, finish, window.columns.size);
  if (drain.layout == Drain::kRows) return target.store(Layout::of_rows(drain.target_stride), values);
  if (drain.layout == Drain::kColumns) {
    return target.store(Layout::of_rows(drain.target_stride), values.transposed(core));
  }
  const int64_t width = drain.splits_channels || target.bits == 8 ? fractal_columns(target.bits) : kFractalRows;
  // Bytes come in fractals of 32 columns, apart from a last one of 16.
  const int64_t merged = target.bits == 8 ? align_down(values.columns, width) : values.columns;
  if (merged == values.columns) return target.store(Layout::of_groups(width, drain.target_stride), values);
  const Range rest{window.columns.begin + merged, window.columns.size - merged};
  target.store(Layout::of_groups(width, drain.target_stride),
               finished(core, sums, {window.rows, {window.columns.begin, merged}}, finish, merged));
  if (finish.scales.size() > 1) finish.scales.erase(finish.scales.begin(), finish.scales.begin() + merged);
  target.shifted(merged / width * drain.target_stride)
      .store(Layout::of_rows(kFractalRows), finished(core, sums, {window.rows, rest}, finish, rest.size));
}

}  // namespace

void execute(Core& core, const Multiplication& call) {
  const int64_t rows =
      call.m == 1 && call.takes_plain_row ? 1 : align_up(std::clamp<int64_t>(call.m, 0, kMostExtent), kFractalRows);
  const int64_t columns = align_up(std::clamp<int64_t>(call.n, 0, kMostExtent), kFractalRows);
  const bool orders_itself = ceil_div(rows, kFractalRows) * (columns / kFractalRows) >= kLeastSelfOrdering;
  if (orders_itself) core.clocks.order(Pipe::kM, Pipe::kM);
  // The flag makes each fractal of L0C wait until Fixpipe has taken it.
  if (call.unit_flag != 0) core.clocks.order_by_fractals(Pipe::kFix, Pipe::kM);
  core.begin(call.name, Pipe::kM);
  core.require_range(call.m, 0, kMostExtent, "m");
  core.require_range(call.n, 0, kMostExtent, "n");
  core.require_range(call.k, 0, kMostExtent, "k");
  if (call.m == 0 || call.n == 0 || call.k == 0) return;
  require_type(core, call.target.type,
               {type_of_sums(core, call.left.type, call.right.type, call.kind == Multiplication::kScaled)});

  const Place target(core, core.local_in(MemoryKind::kL0C, call.target, "dst", 64));
  target.require_room(rows * columns * 4);
  const Layout layout = Layout::of_groups(kFractalRows, align_up(rows, kFractalRows) * kFractalRows);
  Plain sums = first_sums(core, call, target, layout, {{.size = rows}, {.size = columns}});
  for (const Range terms : pieces_of({.size = call.k}, kMostTerms)) add_terms(core, call, terms, sums);
  target.store(layout, sums);
  if (orders_itself) core.clocks.order(Pipe::kM, Pipe::kM);
}

void execute(Core& core, const Drain& given) {
  if (given.unit_flag != 0) core.clocks.order_by_fractals(Pipe::kM, Pipe::kFix);
  core.begin(given.name, Pipe::kFix);
  Drain drain = given;
  core.require_range(drain.columns, 0, kMostExtent, "nSize");
  drain.rows = core.narrowed(drain.rows, 16, "mSize");
  drain.matrices = core.narrowed(drain.matrices, 16, "ndNum");
  core.require_range(drain.target_stride, 0, int64_t{1} << 37, "dstStride");
  if (drain.rows == 0 || drain.columns == 0 || drain.matrices == 0) return;
  const std::optional<MemoryKind> memory = memory_of(core, drain.target);
  if (memory && memory != MemoryKind::kL1 && (memory != MemoryKind::kUb || !core.is_950())) {
    core.stop(Hazard::kBadArgument, "this chip has no {} into {}", drain.name, facts_of(*memory, core.run.launch).name);
  }
  const Finish finish = finish_of(core, drain);
  const Place source(core, core.local_in(MemoryKind::kL0C, drain.source, "src", 64));
  source.require_room(drain.rows * drain.columns * 4);
  const int64_t row_step = core.narrowed(drain.source_row_stride, 16, "srcNzC0Stride") * kFractalRows;
  const Layout layout{kFractalRows, row_step, kFractalRows * row_step,
                      core.narrowed(drain.source_stride, 16, "srcStride") * kFractalRows};
  const int64_t source_step =
      drain.matrices > 1 ? core.narrowed(drain.source_matrix_stride, 20, "srcNdStride") * kFractalRows : 0;
  const int64_t target_step =
      drain.matrices > 1 ? core.narrowed(drain.target_matrix_stride, core.is_950() ? 32 : 16, "dstNdStride") : 0;
  const Drain::Sharing sharing = memory == MemoryKind::kUb ? drain.sharing : Drain::kFirstCore;
  const int32_t first_slot = sharing == Drain::kSecondCore ? 1 : 0;
  const int32_t last_slot = sharing == Drain::kFirstCore ? 0 : 1;
  for (int64_t matrix = 0; matrix < drain.matrices; ++matrix) {
    const Window whole{{.size = drain.rows}, {.size = drain.columns}};
    const Plain sums = source.shifted(matrix * source_step).load(layout, whole);
    for (int32_t slot = first_slot; slot <= last_slot; ++slot) {
      Window part = whole;
      if (sharing == Drain::kHalvesOfRows) part.rows = {slot * (drain.rows / 2), drain.rows / 2};
      if (sharing == Drain::kHalvesOfColumns) part.columns = {slot * (drain.columns / 2), drain.columns / 2};
      store_matrix(core, drain, sums, part, finish,
                   Place(core, drain.target, "dst", slot).shifted(matrix * target_step));
    }
  }
}

}  // namespace tilecalc::sim
