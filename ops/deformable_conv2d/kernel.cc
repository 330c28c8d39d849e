#include "ops/deformable_conv2d/deformable_conv2d.h"

#include <algorithm>

#include "lib/exec/launch.h"
#include "ops/cube/kernel/schedule.h"
#include "ops/deformable_conv2d/sampler.h"

namespace tilecalc::deformable_conv2d {
namespace {

struct Tensors {
  Global x;
  Global weight;
  Global offset;
  Global bias;
  Global out;
  Global deform_out;
  Global workspace;
};

/// One vector core's work on a row: it samples the row, and has its cube core multiply the samples by the weights.
class RowWorker {
 public:
  RowWorker(Core& core, const Tiling& tiling, const Plan& plan, const Stage& stage, const Tensors& tensors)
      : core_(core),
        tiling_(tiling),
        options_(plan.options),
        tensors_(tensors),
        offsets_(stage.buffer("offsets")),
        samples_(stage.buffer("samples")),
        schedule_(core, tiling.mmTilingData, cube::Operands::of(plan), stage),
        taps_(core.positive(tiling.kH, "kH") * core.positive(tiling.kW, "kW")),
        block_elements_(elements_of_block(plan.dtype)),
        sampled_channels_(core.positive(tiling.inC, "inC") /
                          core.positive(tiling.deformableGroups, "deformableGroups")),
        group_channels_(tiling.inC / core.positive(tiling.groups, "groups")),
        packed_columns_(packed_columns(tiling, plan.dtype)) {
    core.positive(tiling.outH, "outH");
    if (tiling.inC % tiling.groups != 0) {
      core.stop(Hazard::kOutOfBounds,
                Message("core {} writes samples outside their row of the workspace: groups {} does not divide inC {}",
                        core.index(), tiling.groups, tiling.inC));
    }
  }

  void work_on(int64_t row) {
    if (sampled_channels_ > 0) sample_row(row);
    const cube::CubeTiling& product = tiling_.mmTilingData;
    const int64_t out_channels = tiling_.outC / tiling_.groups;
    for (int64_t group = 0; group < tiling_.groups; ++group) {
      const int64_t first_channel = group * out_channels;
      const cube::Arguments arguments{
          .a = {&tensors_.weight, first_channel * taps_ * group_channels_},
          .b = {&tensors_.workspace, ((row * tiling_.groups) + group) * tiling_.outW * taps_ * group_channels_},
          .c = {&tensors_.out, ((row * tiling_.outC) + first_channel) * tiling_.outW},
          .late_row_bias = {tiling_.hasBias != 0 ? &tensors_.bias : nullptr, first_channel}};
      schedule_.check(arguments, {.size = schedule_.output_blocks()});
      cube::multiply(product, options_, arguments, {{.size = product.singleCoreM}, {.size = product.singleCoreN}});
    }
  }

 private:
  void sample_row(int64_t row) {
    const int64_t image_size = tiling_.inH * tiling_.inW * tiling_.inC;
    const int64_t row_size = tiling_.outW * taps_ * tiling_.inC;
    const bool packed = packed_columns_ > 0;
    const ReadView image =
        image_size != 0 ? core_.load(tensors_.x, {.offset = row / tiling_.outH * image_size, .length = image_size})
                        : ReadView();
    const WriteView workspace = core_.store(tensors_.workspace, {.offset = row * row_size, .length = row_size});
    const int64_t slide_columns = packed ? packed_columns_ : core_.positive(tiling_.slideSizeW, "slideSizeW");
    for (const Range columns : Split::by_size(tiling_.outW, slide_columns)) {
      for (const Range groups :
           Split::by_size(tiling_.deformableGroups, core_.positive(tiling_.groupLen, "groupLen"))) {
        core_.hold(samples_, kFloatBytes * (packed ? columns.size * taps_ * tiling_.inC
                                                   : std::min(sampled_channels_, kMostSamples)));
        const Region samples{.offset = (row * row_size) + (columns.begin * tiling_.kW * tiling_.inC) +
                                       (groups.begin * sampled_channels_),
                             .length = groups.size * sampled_channels_,
                             .rows = {.count = columns.size * tiling_.kW, .stride = tiling_.inC},
                             .planes = {.count = tiling_.kH, .stride = tiling_.outW * tiling_.kW * tiling_.inC}};
        sample(tiling_, {.row = row % tiling_.outH,
                         .columns = columns,
                         .groups = groups,
                         .packed = packed,
                         .image = image,
                         .offsets = load_offsets(row, columns, groups),
                         .deform_out = core_.store(tensors_.deform_out, samples),
                         .workspace = workspace});
      }
    }
  }

  ReadView load_offsets(int64_t row, Range columns, Range groups) {
    const int64_t plane = tiling_.deformableGroups * taps_;
    core_.hold(offsets_, kFloatBytes * columns.size * align_up(groups.size * taps_, block_elements_));
    return core_.load(tensors_.offset, {.offset = (((row * tiling_.outW) + columns.begin) * kOffsetPlanes * plane) +
                                                  (groups.begin * taps_),
                                        .length = groups.size * taps_,
                                        .rows = {.count = columns.size * kOffsetPlanes, .stride = plane}});
  }

  Core& core_;
  const Tiling& tiling_;
  KernelOptions options_;
  const Tensors& tensors_;
  const Buffer& offsets_;
  const Buffer& samples_;
  cube::Schedule schedule_;
  int64_t taps_;
  int64_t block_elements_;
  int64_t sampled_channels_;  // of a deformable group
  int64_t group_channels_;    // of a group of the convolution
  int64_t packed_columns_;
};

}  // namespace

void kernel(Launch& launch, const Plan& plan) {
  const auto tiling = plan.data.as<Tiling>();
  const Stage& stage = launch.stage("main");
  const Tensors tensors{.x = launch.input(kX),
                        .weight = launch.input(kWeight),
                        .offset = launch.input(kOffset),
                        .bias = launch.input(kBias),
                        .out = launch.output(kOut),
                        .deform_out = launch.output(kDeformOut),
                        .workspace = launch.workspace(plan.dtype)};
  const Shares shares = tiling.row_shares();
  launch.run_in_portions(stage, [&](Core& core, Portion portion) {
    const Range share = shares[core.index()];
    const Range rows = portion.of(share.size).shifted(share.begin);
    if (rows.size <= 0) return;
    RowWorker worker(core, tiling, plan, stage, tensors);
    for (int64_t row = rows.begin; row < rows.end(); ++row) worker.work_on(row);
  });
}

}  // namespace tilecalc::deformable_conv2d
