#include "ops/batch_norm_grad/kernel/pass.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "ops/batch_norm_grad/parameters.h"

namespace tilecalc::batch_norm_grad {

void Pass::run(Launch& launch, std::string_view stage, const Recipe& recipe, const std::function<void(Pass&)>& work) {
  const Stage& statement = launch.stage(stage);
  // Some strategies have no buffer for a result, and store it from the one that it was computed in.
  const auto first_of = [&](std::initializer_list<std::string_view> names) -> const Buffer* {
    for (const std::string_view name : names) {
      if (const auto index = index_of(statement.buffers, name)) return &statement.buffers[*index];
    }
    return nullptr;
  };
  const Ports ports{.dy = {launch.input(kDy), first_of({"dy"})},
                    .x = {launch.input(kX), first_of({"x"})},
                    .scale = {launch.input(kScale), first_of({"scale"})},
                    .mean = {launch.input(kMean), first_of({"mean"})},
                    .deviation = {launch.input(kDeviation), first_of({"rstd", "variance"})},
                    .dx = {launch.output(kDx), first_of({"dx", "x"})},
                    .dgamma = {launch.output(kDgamma), first_of({"dgamma", "dgamma cache", "dgamma cascade"})},
                    .dbeta = {launch.output(kDbeta), first_of({"dbeta", "dbeta cache", "dbeta cascade"})}};
  launch.run(statement, [&](Core& core) {
    Pass pass(core, recipe, ports);
    work(pass);
  });
}

void Pass::select(Range channels) {
  channels_ = channels;
  const auto values_of = [&](const Port& port) { return static_cast<const float*>(load(port, Region::of(channels))); };
  values_ = {.mean = values_of(ports_->mean), .rstd = values_of(ports_->deviation), .scale = values_of(ports_->scale)};
  if (const auto epsilon = recipe_->epsilon) {
    rstd_from_variance_.resize(channels.size + kVectorSlack);
    std::transform(values_.rstd, values_.rstd + channels.size, rstd_from_variance_.begin(),
                   [addend = *epsilon](float variance) { return 1 / std::sqrt(variance + addend); });
    values_.rstd = rstd_from_variance_.data();
  }
}

const Sums& Pass::sum(Range rows, Range columns) {
  sum_tile(load_tile(rows, columns), values_, recipe_->order, sums_);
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
    std::copy_n(values.begin(), channels_.size, static_cast<float*>(store(port, Region::of(channels_))));
  };
  if (recipe_->writes_dgamma) write(ports_->dgamma, sums.dgamma);
  if (recipe_->writes_dbeta) write(ports_->dbeta, sums.dbeta);
}

void Pass::write_training_dx(Range rows, Range columns, const Sums& sums) {
  const float reciprocal = recipe_->reciprocal.value_or(1 / static_cast<float>(recipe_->view.values_of_channel()));
  const Tile tile = load_tile(rows, columns);
  training_dx(tile, values_, sums, reciprocal, store(ports_->dx, region_of(rows, columns)));
}

void Pass::write_inference_dx(Range rows, Range columns) {
  const Tile tile = load_tile(rows, columns);
  inference_dx(tile, values_, store(ports_->dx, region_of(rows, columns)));
}

Region Pass::region_of(Range rows, Range columns) const {
  const View& view = recipe_->view;
  const int64_t offset = (((rows.begin * view.channels) + channels_.begin) * view.columns) + columns.begin;
  const Repeat over_rows{.count = rows.size, .stride = view.channels * view.columns};
  if (view.columns == 1) return {.offset = offset, .length = channels_.size, .rows = over_rows};
  return {.offset = offset,
          .length = columns.size,
          .rows = {.count = channels_.size, .stride = view.columns},
          .planes = over_rows};
}

Tile Pass::load_tile(Range rows, Range columns) {
  const View& view = recipe_->view;
  const Region region = region_of(rows, columns);
  return {.dtype = recipe_->dtype,
          .rows = rows.size,
          .channels = channels_.size,
          .columns = columns.size,
          .row_stride = view.channels * view.columns,
          .channel_stride = view.columns,
          .dy = load(ports_->dy, region),
          .x = load(ports_->x, region)};
}

const void* Pass::load(const Port& port, const Region& region) {
  return port.buffer != nullptr ? core_->load(*port.buffer, port.tensor, region) : nullptr;
}

void* Pass::store(const Port& port, const Region& region) {
  if (port.buffer == nullptr) throw std::logic_error(fmt::format("the stage has no buffer for {}", port.tensor.name));
  return core_->store(*port.buffer, port.tensor, region);
}

}  // namespace tilecalc::batch_norm_grad
