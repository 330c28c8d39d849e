#include "ops/batch_norm_grad/kernel/pass.h"

#include <algorithm>
#include <stdexcept>

namespace tilecalc::batch_norm_grad {

Region region_of(const View& view, Range channels, Range rows, Range columns) {
  const int64_t offset = (((rows.begin * view.channels) + channels.begin) * view.columns) + columns.begin;
  const Repeat over_rows{.count = rows.size, .stride = view.channels * view.columns};
  if (view.columns == 1) return {.offset = offset, .length = channels.size, .rows = over_rows};
  return {.offset = offset,
          .length = columns.size,
          .rows = {.count = channels.size, .stride = view.columns},
          .planes = over_rows};
}

Tile tile_at(const View& view, Range channels, Range rows, Range columns, ReadView dy, ReadView x) {
  return {.rows = rows.size,
          .channels = channels.size,
          .columns = columns.size,
          .row_stride = view.channels * view.columns,
          .channel_stride = view.columns,
          .dy = dy,
          .x = x};
}

Stores stores_of_dx(const Global& dy) { return stores_for(3 * dy.elements * dy.element_size); }

template <class RegionOf>
ReadView Pass::load(const Port& port, RegionOf region_of_channels) {
  if (port.buffer == nullptr) return {};
  ReadView first;
  for (const auto& [core, channels] : pieces_) {
    const ReadView view = core->load(*port.buffer, port.tensor, region_of_channels(channels));
    if (first.is_null()) first = view;
  }
  return first;
}

template <class RegionOf>
WriteView Pass::store(const Port& port, RegionOf region_of_channels) {
  if (port.buffer == nullptr) throw std::logic_error(fmt::format("the stage has no buffer for {}", port.tensor.name));
  WriteView first;
  for (const auto& [core, channels] : pieces_) {
    const WriteView view = core->store(*port.buffer, port.tensor, region_of_channels(channels));
    if (first.is_null()) first = view;
  }
  return first;
}

Pass::Ports Pass::ports_of(Launch& launch, const Stage& stage) {
  // Some strategies have no buffer for a result, and store it from the one that it was computed in.
  const auto first_of = [&](std::initializer_list<std::string_view> names) -> const Buffer* {
    for (const std::string_view name : names) {
      if (const auto index = index_of(stage.buffers, name)) return &stage.buffers[*index];
    }
    return nullptr;
  };
  return {.dy = {launch.input(kDy), first_of({"dy"})},
          .x = {launch.input(kX), first_of({"x"})},
          .scale = {launch.input(kScale), first_of({"scale"})},
          .mean = {launch.input(kMean), first_of({"mean"})},
          .deviation = {launch.input(kDeviation), first_of({"rstd", "variance"})},
          .dx = {launch.output(kDx), first_of({"dx", "x"})},
          .dgamma = {launch.output(kDgamma), first_of({"dgamma", "dgamma cache", "dgamma cascade"})},
          .dbeta = {launch.output(kDbeta), first_of({"dbeta", "dbeta cache", "dbeta cascade"})}};
}

void Pass::run(Launch& launch, std::string_view stage, const Recipe& recipe, const std::function<void(Pass&)>& work) {
  const Ports ports = ports_of(launch, launch.stage(stage));
  launch.run(launch.stage(stage), [&](Core& core) {
    Pass pass(core, recipe, ports);
    work(pass);
  });
}

void Pass::run_on_pieces(Launch& launch, std::string_view stage, const Recipe& recipe,
                         const std::function<Split::Iterator(Core&)>& pieces_of_core,
                         const std::function<void(Pass&)>& work) {
  constexpr int64_t kLeastTasks = 4;
  constexpr int64_t kWideBytes = 1024;
  const int64_t wide = kWideBytes / element_size(recipe.dtype);
  const int64_t tasks = std::max(recipe.view.channels / wide, kLeastTasks);
  const Ports ports = ports_of(launch, launch.stage(stage));
  launch.run_together(
      launch.stage(stage), std::max<int64_t>(ceil_div(launch.cores(), tasks), 1), [&](std::span<Core> cores) {
        Pass pass(cores.front(), recipe, ports);
        const auto work_on_selected = [&] {
          if (pass.pieces_.empty()) return;
          pass.load_values();
          work(pass);
          pass.pieces_.clear();
        };
        for (Core& core : cores) {
          for (const Range channels : pieces_of_core(core)) {
            const bool joins = !pass.pieces_.empty() && channels.begin == pass.pieces_.back().channels.end() &&
                               channels.end() - pass.pieces_.front().channels.begin <= 2 * wide;
            if (!joins) work_on_selected();
            pass.pieces_.push_back({.core = &core, .channels = channels});
          }
        }
        work_on_selected();
      });
}

void Pass::select(Range channels) {
  pieces_ = {{.core = core_, .channels = channels}};
  load_values();
}

void Pass::load_values() {
  core_ = pieces_.front().core;
  const int64_t first = pieces_.front().channels.begin;
  channels_ = {.begin = first, .size = pieces_.back().channels.end() - first};
  const auto values_of = [&](const Port& port) { return load(port, Region::of).as<float>(); };
  values_ = {.mean = values_of(ports_->mean), .rstd = values_of(ports_->deviation), .scale = values_of(ports_->scale)};
  if (const auto epsilon = recipe_->epsilon) {
    reciprocal_roots(values_.rstd, channels_.size, *epsilon, rstd_from_variance_);
    values_.rstd = rstd_from_variance_.data();
  }
}

const Sums& Pass::sum(Range rows, Range columns) {
  const Tile tile = load_tile(rows, columns);
  const BlockSums* known = recipe_->known;
  if (known == nullptr || rows.begin >= known->blocks.extent() || channels_.end() > known->channels) {
    sum_tile(tile, values_, recipe_->order, sums_);
    return sums_;
  }
  const int64_t first = (rows.begin / known->blocks.inner * known->channels) + channels_.begin;
  sums_.resize(channels_.size);
  std::copy_n(&known->sums.dbeta[first], channels_.size, sums_.dbeta.begin());
  std::copy_n(&known->sums.dgamma[first], channels_.size, sums_.dgamma.begin());
  return sums_;
}

const Sums& Pass::sum_as_row(Range rows, Range columns, const RowSum& row_sum) {
  if (const int64_t values = rows.size * columns.size; values > row_sum.longest_row()) {
    core_->stop(Hazard::kWrongResult,
                Message("core {} sums a row of {} values, and binaryAddQuotient {} reaches {}", core_->index(), values,
                        row_sum.binaryAddQuotient, row_sum.longest_row()));
  }
  return sum(rows, columns);
}

void Pass::write_sums(const Sums& sums) {
  const auto write = [&](const Port& port, const std::vector<float>& values) {
    std::copy_n(values.begin(), channels_.size, store(port, Region::of).as<float>());
  };
  if (recipe_->writes_dgamma) write(ports_->dgamma, sums.dgamma);
  if (recipe_->writes_dbeta) write(ports_->dbeta, sums.dbeta);
}

void Pass::write_training_dx(Range rows, Range columns, const Sums& sums) {
  const float reciprocal = recipe_->reciprocal.value_or(1 / static_cast<float>(recipe_->view.values_of_channel()));
  const Tile tile = load_tile(rows, columns);
  training_dx(tile, values_, sums, reciprocal, store_dx(rows, columns), stores_of_dx(ports_->dy.tensor));
}

void Pass::check_inference_dx(Range rows, Range columns) {
  load_tile(rows, columns);
  store_dx(rows, columns);
}

Tile Pass::load_tile(Range rows, Range columns) {
  const auto region = [&](Range channels) { return region_of(recipe_->view, channels, rows, columns); };
  const ReadView dy = load(ports_->dy, region);
  return tile_at(recipe_->view, channels_, rows, columns, dy, load(ports_->x, region));
}

WriteView Pass::store_dx(Range rows, Range columns) {
  return store(ports_->dx, [&](Range channels) { return region_of(recipe_->view, channels, rows, columns); });
}

}  // namespace tilecalc::batch_norm_grad
