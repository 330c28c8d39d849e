#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "lib/analysis/explain.h"
#include "lib/base/json/parse.h"
#include "lib/base/numbers.h"
#include "lib/formats/cases/case_reader.h"
#include "lib/tiling/tile.h"
#include "ops/cube/tiling/traffic.h"
#include "ops/operators.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"
#include "test/support/trial.h"

namespace tilecalc::test {
namespace {

std::vector<Case> committed_vectors() {
  std::vector<Case> cases;
  CaseReader reader(built_in_operators());
  for (const auto& entry : std::filesystem::directory_iterator(source_folder() / "test/vectors")) {
    if (entry.is_directory()) continue;
    const std::string text = read_file(entry.path());
    for (const std::string_view line : split(trim(text), "\n")) {
      cases.push_back(reader.read(json::Node(json::parse(line))));
    }
  }
  return cases;
}

/// None if the case is too large, or its kernel does not write the first output whole.
std::optional<std::vector<Region>> stored_tiles(const Case& request, const Result& result) {
  const bool is_slow = result.plan && request.op->multiply_adds(request) > 50'000'000;
  if (!result.plan || !result.outputs.front().written || is_slow) return std::nullopt;
  Threads threads(2);
  try {
    RunReport report = run(request, result, {.verify = false, .max_memory = 24 * kMiB}, threads);
    if (report.execution.stopped || codes_of(report.execution.problems).find("unwritten") != std::string::npos) {
      return std::nullopt;
    }
    return request.op->execute(request, result, report.memory, threads, {.tiles = ListTiles::kYes}).tiles;
  } catch (const NotRun&) {
    return std::nullopt;
  }
}

/// Walks the tiles, which are in the order of the cores, and returns the first core whose share they contradict.
std::optional<int64_t> first_wrong_core(std::span<const Region> tiles, const Sharing& sharing, int64_t overrun) {
  int64_t busy_core = 0;
  for (const auto& [first, count, work, tile_count] : sharing.groups) {
    for (int64_t core = first; core < first + count && work > 0; ++core) {
      if (std::ssize(tiles) < tile_count) return core;
      int64_t stored = 0;
      for (const Region& tile : tiles.first(tile_count)) stored += tile.elements();
      tiles = tiles.subspan(tile_count);
      if (stored != work - (tiles.empty() ? overrun : 0)) return core;
      busy_core = core;
    }
  }
  return tiles.empty() ? std::nullopt : std::optional(busy_core);
}

TEST_CASE("each core's share in an explanation is what its kernel stores, for every strategy") {
  std::set<std::string_view> reached;
  for (const Case& request : committed_vectors()) {
    const Result result = tile(request);
    const auto tiles = stored_tiles(request, result);
    if (!tiles) continue;
    const Explanation explanation = explain(request, result);
    const TensorType& output = result.outputs.front().type;
    const int64_t block = request.platform.block_size / element_size(output.dtype);
    const int64_t elements = output.shape.elements();
    const int64_t overrun = result.strategy_name() == "big_small_core" ? align_up(elements, block) - elements : 0;
    CAPTURE(request.op->name, request.name);
    CHECK(first_wrong_core(*tiles, explanation.sharings.at(explanation.principal), overrun).value_or(-1) == -1);
    reached.insert(result.strategy_name());
  }
  for (const Operator* op : built_in_operators()) {
    for (const Strategy* strategy : op->strategies) {
      CAPTURE(strategy->name);
      CHECK(reached.contains(strategy->name));
    }
  }
}

TEST_CASE("an explanation shows a memory over its capacity exactly where the result warns of that") {
  for (const Case& request : committed_vectors()) {
    const Result result = tile(request);
    std::set<Hazard> shown;
    for (const MemoryUse& use : explain(request, result).memory) {
      if (use.used > use.capacity) shown.insert(overflow_of(use.memory));
    }
    std::set<Hazard> warned;
    for (const Warning& warning : result.warnings) {
      if (to_text(warning.hazard).ends_with("_overflow")) warned.insert(warning.hazard);
    }
    CAPTURE(request.op->name, request.name);
    CHECK((shown == warned));
  }
}

TEST_CASE("the boxes of a run of tiles hold those tiles and no others") {
  Random random(5);
  for (int round = 0; round < 300; ++round) {
    std::vector<Dimension> dimensions;
    std::vector<Split> splits;
    for (const char* name : {"a", "b", "c"}) {
      dimensions.push_back({name, random.between(1, 9), random.between(1, 4)});
      splits.push_back(Split::by_size(dimensions.back().extent, dimensions.back().tile));
    }
    const int64_t all = splits[0].outer * splits[1].outer * splits[2].outer;
    const int64_t first = random.between(0, all - 1);
    const Range run{.begin = first, .size = random.between(1, all - first)};
    const Division division = Division::by_tiles("main", dimensions, [=](int64_t /*core*/) { return run; });
    const std::vector<Box> boxes = division.share_of(0);
    for (int64_t tile = 0; tile < all; ++tile) {
      const Box own = {splits[0][tile / splits[2].outer / splits[1].outer],
                       splits[1][tile / splits[2].outer % splits[1].outer], splits[2][tile % splits[2].outer]};
      const auto holds = [&](const Box& box) {
        return std::ranges::equal(own, box,
                                  [](Range inner, Range outer) { return inner.within(outer).size == inner.size; });
      };
      REQUIRE(std::ranges::count_if(boxes, holds) == (tile >= run.begin && tile < run.end() ? 1 : 0));
    }
  }
}

/// One operand's slots in L1.
class Slots {
 public:
  Slots(int64_t depth, int64_t step, int64_t steps) : kept_(depth) {
    if (depth < steps * step) {
      kept_ = depth - 2;
    } else if (steps == 1 && depth == 2) {
      kept_ = 0;
    }
  }

  void use(int64_t position, int64_t elements) {
    if (position >= kept_ || filled_.insert(position).second) loaded_ += elements;
  }
  void clear() { filled_.clear(); }
  int64_t loaded() const { return loaded_; }

 private:
  int64_t kept_;
  std::set<int64_t> filled_;
  int64_t loaded_ = 0;
};

/// The elements of a and of b that the schedule loads, block by block.
std::pair<int64_t, int64_t> simulated_loads(const cube::CubeTiling& tiling) {
  const Split depths = Split::by_size(tiling.Ka, tiling.baseK);
  const Split rows = Split::by_size(tiling.M, tiling.baseM);
  const Split columns = Split::by_size(tiling.N, tiling.baseN);
  Slots a(tiling.depthA1, tiling.stepM, depths.outer);
  Slots b(tiling.depthB1, tiling.stepN, depths.outer);
  const bool groups_b = tiling.iterateOrder == 0;
  Slots& grouped = groups_b ? b : a;
  Slots& passing = groups_b ? a : b;
  const Split& members = groups_b ? columns : rows;
  for (const Range group : Split::by_size(members.outer, groups_b ? tiling.stepN : tiling.stepM)) {
    grouped.clear();
    for (const Range passer : groups_b ? rows : columns) {
      passing.clear();
      for (int64_t position = 0; position < group.size * depths.outer; ++position) {
        const int64_t step = position % depths.outer;
        grouped.use(position, members[group.begin + (position / depths.outer)].size * depths[step].size);
        passing.use(step, passer.size * depths[step].size);
      }
    }
  }
  return {a.loaded(), b.loaded()};
}

TEST_CASE("the loads of a Matmul equal those of a simulation of its slots") {
  Random random(11);
  std::set<int> orders;
  for (int round = 0; round < 400; ++round) {
    const int64_t depth = random.extent(6000);
    const std::string shorthand =
        fmt::format("Matmul a={}x{}:{} b={}x{} +l1_size={}", random.extent(3000), depth,
                    random.one_of({"fp16", "fp32"}), depth, random.extent(3000), random.one_of({"128K", "512K"}));
    const Trial trial(shorthand);
    if (!trial.result.plan) continue;
    const auto tiling = trial.result.plan->data.as<cube::CubeTiling>();
    const cube::Loads loads = cube::loads_of(tiling);
    CAPTURE(shorthand);
    CHECK((std::pair(loads.a, loads.b) == simulated_loads(tiling)));
    orders.insert(tiling.iterateOrder);
  }
  CHECK(orders.size() == 2);
}

TEST_CASE("the loads of a Matmul on many cores are the sums of its shares, for each matrix") {
  Trial trial("Matmul a=3x1000x3000:fp16 b=1x3000x700 multi_core=true");
  const auto tiling = trial.plan().data.as<cube::CubeTiling>();
  std::vector<int64_t> loads = {0, 0, 0};
  for (const Range rows : Split::by_size(tiling.M, tiling.singleCoreM)) {
    for (const Range columns : Split::by_size(tiling.N, tiling.singleCoreN)) {
      cube::CubeTiling share = tiling;
      share.M = rows.size;
      share.N = columns.size;
      const auto [a, b] = simulated_loads(share);
      loads[0] += 3 * a;
      loads[1] += 3 * b;
    }
  }
  CHECK(trial.request.op->outline(trial.request, trial.result).traffic.inputs == loads);
}

TEST_CASE("the bytes that a tensor moves count each pass over it") {
  const auto [shorthand, tensor, moved, least] = GENERATE(table<std::string, std::string, int64_t, int64_t>({
      {"Round x=100:fp16", "x", 224, 200},
      {"Power x=1000 power=0", "x", 0, 0},
      {"BatchNormGrad x=2,8,10,10:NCHW", "x", 6400, 6400},
      {"BatchNormGrad x=32,64,56,56:fp16:NCHW", "x", 25690112, 12845056},
      // Each of 64 cores reads the 8 means in two passes.
      {"BatchNormGrad x=256,8,56,56:fp16:NCHW", "reserve_space_1", 2 * 64 * 32, 32},
      {"BatchNormGrad x=2,8,10,10:NCHW is_training=0", "x", 0, 0},
      {"BatchNormGrad x=2,8,10,10:NCHW is_training=0 output_mask=1,1,0", "y_backprop", 12800, 6400},
      // Two tiles of 16 outputs, which are two rows each. Each needs three of the four rows of x.
      {"Conv2d x=1x16x4x8:fp16 weight=16x16x3x3 padding=1 +core_count=2", "x", 2 * 3 * 8 * 32, 1024},
      {"Conv2d x=1x16x4x8:fp16 weight=16x16x3x3 padding=1 +core_count=2", "weight", 2 * 4608, 4608},
      {"DeformableConv2d x=1x4x4x16:fp16 weight=16x3x3x16 padding=1", "weight", 4 * 4608, 4608},
      {"DeformableConv2d x=1x4x4x16:fp16 weight=16x3x3x16 padding=1", "workspace", 2 * 16 * 9 * 32, 0},
  }));
  const Trial trial(shorthand);
  std::map<std::string_view, std::pair<int64_t, int64_t>> transfers;
  for (const Transfer& transfer : explain(trial.request, trial.result).transfers) {
    transfers[transfer.tensor] = {transfer.moved, transfer.least};
  }
  CAPTURE(shorthand, tensor);
  CHECK(transfers[tensor].first == moved);
  CHECK(transfers[tensor].second == least);
}

TEST_CASE("explain gives the key's parameters, the cores and the memories as JSON") {
  CHECK(Sandbox().output_of(
            "tilecalc explain Power x=1000000:fp16 power=2 --get explain.key,explain.cores,explain.memory.0.used,"
            "explain.memory.0.capacity,explain.memory.0.buffers.0,explain.declined.2") ==
        R"({"schMode":0,"culType":3,"dType":1})"
        "\t"
        R"([{"first":0,"count":69,"work":14336,"tiles":2},{"first":69,"count":1,"work":10816,"tiles":2}])"
        "\t251904\t253952\t"
        R"({"name":"input","bytes":83968,"copies":2})"
        "\t"
        R"({"strategy":"linear","reason":"power 2 is not near 1"})"
        "\n");
}

TEST_CASE("all the keys of a row come from one explanation, whatever their order") {
  const std::string command = GENERATE("tile Round x=8", "tile Round x=8 --csv", "sweep Round x=N --vary N=8");
  const std::string keys = GENERATE("explain,explain.estimate.bound", "explain.estimate.bound,explain");
  CAPTURE(command, keys);
  CHECK_THAT(Sandbox().output_of("tilecalc " + command + " --get " + keys), has_text("microseconds"));
}

TEST_CASE("every command that prints keys gives those of the explanation") {
  const Sandbox box;
  box.write("a.jsonl",
            R"({"op": "Round", "inputs": {"x": {"shape": [99999], "dtype": "fp32"}}, "expect": {"status": "ok"}})");
  const std::string keys = " --get explain.cores.0,explain.estimate.bound";
  const std::string expected = box.output_of("tilecalc explain a.jsonl --set core_count=2" + keys);
  CHECK_THAT(expected, has_text("work"));
  for (const char* command : {"check a.jsonl --set", "report a.jsonl --set", "diff a.jsonl --to-set"}) {
    CHECK(box.run(fmt::format("tilecalc {} core_count=2{}", command, keys)).out == expected);
  }
}

TEST_CASE("explain says what is particular to a case") {
  const auto [shorthand, code, text] = GENERATE(table<std::string, int, std::string>({
      {"Round x=800 decimals=-2 -p 950", 0, "9: schMode 1, dType 4 (scale_down)"},
      {"Round x=8:int8", 1, "this is a rule of the operator"},
      {"Round x=800 --set ub_size=300", 1, "big_small_core took the case and failed"},
      {"BatchNormGrad x=1,1,1,5265:NCHW", 0, "254080 of 253952 bytes (100.1%, 128 over)"},
      {"BatchNormGrad x=256,8,56,56:NCHW", 0,
       "partial sums of dbeta 2 KiB, partial sums of dgamma 2 KiB, unused 16 MiB"},
      {"BatchNormGrad x=957,8,1,1:NCHW --set ub_size=192K", 0, "in 0 tiles"},
      {"Matmul a=1x1 b=1x1", 0, "shareL1Size says 1024 bytes, and the slots in L1 take 1536"},
      {"Matmul a=160x22 b=4589x22 transpose_b=1", 0, "invalid for the MDL configuration: depthB1 13"},
      {"Matmul a=2000000000x2000000000:fp16 b=2000000000x2000000000", 0, "8 EiB or more"},
      {"Conv2d x=1x16x4x8192:fp16 weight=16x16x3x3", 0, "m_mode: the route splits W"},
      {"Conv2d x=2x16x8x8:fp16 weight=16x16x3x3 -p 950", 0, "the strides of x are not [16, 1, 256, 32]"},
      {"Conv2d x=0x16x4x8 weight=16x16x3x3", 0, "empty: y has no elements"},
      {"Conv2d x=1x1x40000x40000:fp16 weight=1x1x3x3", 0, "the bytes of x are estimated"},
      {"Round x=100000000000000000:fp16 --set core_count=65536", 0, "of 65536 vector cores"},
  }));
  const Outcome outcome = Sandbox().run("tilecalc explain " + shorthand);
  CAPTURE(shorthand, outcome.err);
  CHECK(outcome.code == code);
  CHECK_THAT(outcome.out, has_text(text));
}

}  // namespace
}  // namespace tilecalc::test
