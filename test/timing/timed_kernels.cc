#include "test/timing/timed_kernels.h"

#include "lib/base/numbers.h"
#include "lib/timing/costs.h"
#include "ops/matmul/matmul.h"

namespace tilecalc::test {
namespace {

constexpr int64_t kBlock = 32;

/// Where a row names no tile, this fills half of a 910B's UB.
constexpr int64_t kUsualTileBytes = 96 * kKiB;

class Describer {
 public:
  Describer(const TimingRow& row, const timing::Figures& figures)
      : row_(row), figures_(figures), size_(text("dtype").starts_with("fp16") ? 2 : 4) {}

  std::optional<TimedKernel> kernel() const {
    if (!text("dtype").starts_with("fp")) return std::nullopt;
    if (text("family") == "matmul") return product();
    if (text("family") == "copy" && has("tile")) return loads();
    if (text("family") != "vector" && text("family") != "copy") return std::nullopt;
    if (has("src0")) return additions_in_ub();
    return has("dst_block_stride") ? change_of_layout() : elementwise();
  }

 private:
  bool has(std::string_view key) const { return row_.contains(key); }
  std::string_view text(std::string_view key) const { return has(key) ? row_.find(key)->second : std::string_view(); }

  int64_t number(std::string_view key, int64_t usual = 1) const {
    return static_cast<int64_t>(parse_unsigned(text(key)).value_or(usual));
  }

  /// Of a value such as "64x1024" or "24+48".
  int64_t part(std::string_view key, size_t position) const {
    const Names parts = split(text(key), "x+");
    return position < parts.size() ? parse_integer(parts[position]).value_or(1) : 1;
  }

  int64_t cores() const { return part("cores", 0); }
  int64_t elements() const { return part("x", 0) * part("x", 1); }
  double bytes() const { return static_cast<double>(elements() * size_); }
  TileCopy plain_copy() const { return {.element_bytes = static_cast<double>(size_)}; }

  TimedKernel evenly(int64_t all, int64_t tile, Loop loop) const {
    const int64_t share = ceil_div(all, cores());
    const auto range_of = [=](int64_t core) { return Range{.begin = core * share, .size = share}; };
    return {.outline = {.divisions = {Division::along("main", {{"elements", all, tile}}, 0, range_of)},
                        .routine = std::make_shared<Routine>(Routine{.loops = {std::move(loop)}})},
            .cores = cores()};
  }

  double turns(std::initializer_list<timing::BankedOperand> operands) const {
    return bank_turns(figures_, std::span(operands), /*repeats=*/64);
  }

  TimedKernel additions_in_ub() const {
    constexpr int64_t kAdditions = 1000;
    const double bank_turns =
        turns({{number("src0") / kBlock, number("src0_block_stride"), number("src0_repeat_stride", 8)},
               {.first = number("src1") / kBlock},
               {.first = number("dst") / kBlock, .is_written = true}});
    return evenly(kAdditions * elements(), elements(),
                  {0, VectorLoop{.work = {.simple = 1, .bank_turns = bank_turns}}});
  }

  TimedKernel change_of_layout() const {
    const double bank_turns = turns({{.first = 0, .block_stride = number("dst_block_stride"), .is_written = true}});
    VectorLoop loop{.loads = {plain_copy()},
                    .work = {.simple = 1, .element_bytes = size_, .bank_turns = bank_turns},
                    .stores = {plain_copy()}};
    loop.loads[0].row_bytes = part("tile", 1) * size_;
    loop.stores[0].row_bytes = part("tile", 0) * kBlock;
    return evenly(elements(), part("tile", 0) * part("tile", 1), {0, loop});
  }

  TimedKernel elementwise() const {
    const int64_t tile = number("tile", kUsualTileBytes / (has("api") ? 4 : 1) / size_);
    VectorLoop loop{.loads = {plain_copy()},
                    .work = {.element_bytes = size_},
                    .stores = {plain_copy()},
                    .buffers = number("buffers", 2)};
    // The sources lie end to end.
    const double bank_turns = turns({{.first = 0}, {.first = tile * size_ / kBlock}});
    if (has("l2_bypass")) loop.loads[0].reuse = {.bypasses_l2 = true};
    if (has("y")) {
      loop.loads.push_back(loop.loads[0]);
      (has("compute") ? loop.work.scalar_accesses : loop.work.simple) = has("compute") ? 3 : 1;
      loop.work.bank_turns = bank_turns;
    } else if (has("api")) {
      // Two of Gelu's six simple instructions have two sources.
      const bool is_fused = text("api") == "register";
      loop.work = {.simple = 6, .slow = 2, .bank_turns = is_fused ? 1 : (2 + bank_turns) / 3, .is_fused = is_fused};
    } else if (text("family") == "vector") {
      loop.loads.clear();
      loop.work.simple = 1;
    } else {
      loop.buffers = 1;
    }
    return evenly(elements(), tile, {0, loop});
  }

  TimedKernel loads() const {
    const int64_t times = has("share") ? cores() : number("passes");
    const int64_t row_bytes = part("tile", 1) * size_;
    TileCopy copy = plain_copy();
    copy.row_bytes = row_bytes;
    copy.alignment = alignment_of(row_bytes | (part("x", 1) * size_));
    copy.reuse = {.first_bytes = bytes(),
                  .distance = bytes() / static_cast<double>(number("column_slices")),
                  .sharers = has("share") ? static_cast<double>(cores()) : 1,
                  .is_staggered = text("order") == "rotated",
                  .bypasses_l2 = has("l2_bypass")};
    const VectorLoop loop{.loads = {copy}, .buffers = 0, .loads_into_l1 = has("nd2nz")};
    return evenly(elements() * times, part("tile", 0) * part("tile", 1), {0, loop});
  }

  CubeFeed feed_of(CubeFeed feed) const {
    const bool is_norm = text("config") == "norm";
    const auto slots_of = [&](std::string_view step, std::string_view depth) {
      const int64_t blocks_of_load = is_norm ? 1 : number(step, 4);
      return FactorSlots{.blocks_of_load = blocks_of_load, .blocks = number(depth, 2 * blocks_of_load)};
    };
    feed.a = slots_of("stepKa", "depthA1");
    feed.b = slots_of("stepKb", "depthB1");
    if (!is_norm) feed.driver = has("buffers") ? CubeFeed::Driver::kByHand : CubeFeed::Driver::kMdl;
    feed.has_unit_flag = number("unit_flag", is_norm ? 1 : 0) != 0;
    feed.has_constant_tiling = number("constant", 0) != 0;
    return feed;
  }

  TimedKernel product() const {
    const bool is_mixed = text("mode") == "mix";
    const int64_t users = is_mixed ? part("cores", 1) : cores();
    const auto narrow = [](int64_t value) { return static_cast<int32_t>(value); };
    cube::CubeTiling tiling{};
    tiling.usedCoreNum = narrow(users);
    tiling.M = narrow(number("m"));
    tiling.N = narrow(number("n"));
    tiling.Ka = tiling.Kb = tiling.singleCoreK = narrow(number("k"));
    tiling.singleCoreM = narrow(part("single", 0) * number("rounds"));
    tiling.singleCoreN = narrow(part("single", 1));
    tiling.baseM = narrow(part("base", 0));
    tiling.baseN = narrow(part("base", 1));
    tiling.baseK = narrow(part("base", 2));
    tiling.stepM = narrow(number("stepM"));
    tiling.stepN = tiling.stepKa = tiling.stepKb = tiling.dbL0C = 1;
    tiling.dbL0A = tiling.dbL0B = 2;
    // Outside the Norm configuration, L1 keeps all the terms or none.
    const auto kept = [&](std::string_view depth) {
      return narrow(number(depth) * tiling.baseK >= tiling.Ka ? number(depth) : 1);
    };
    tiling.depthA1 = kept("depthA1");
    tiling.depthB1 = kept("depthB1");

    const Plan plan{
        .block_dim = users, .data = tiling, .options = {.transpose_b = has("transpose_b")}, .dtype = Dtype::kFloat16};
    Outline outline = matmul::outline(plan, matmul::Grid::of_many_cores(tiling));
    Routine routine = *outline.routine;
    auto& loop = std::get<CubeLoop>(routine.loops.front().body);
    loop.feed = feed_of(loop.feed);
    loop.result_bytes = text("dtype").ends_with("fp32") ? 4 : 2;
    loop.clients = is_mixed ? 2 : 0;
    loop.a.reuse.distance /= static_cast<double>(number("rounds"));
    loop.b.reuse.first_bytes *= static_cast<double>(number("rounds"));
    loop.a.reuse.is_staggered = loop.b.reuse.is_staggered = text("order") == "rotated";
    outline.routine = std::make_shared<Routine>(routine);
    return {.outline = outline, .cores = users};
  }

  const TimingRow& row_;
  const timing::Figures& figures_;
  int64_t size_;
};

}  // namespace

std::optional<TimedKernel> kernel_of(const TimingRow& row, const timing::Figures& figures) {
  return Describer(row, figures).kernel();
}

}  // namespace tilecalc::test
