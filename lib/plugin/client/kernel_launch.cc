#include <algorithm>

#include "lib/base/numbers.h"
#include "lib/formats/platforms/time_figures.h"
#include "lib/plugin/client/kernel_call.h"

namespace tilecalc::plugin {
namespace {

class LaunchWriter {
 public:
  explicit LaunchWriter(const KernelCall& call) : call_(call), prepared_{.launch = launch_on(call.request.platform)} {
    prepared_.inputs.resize(call.request.inputs.size());
    prepared_.outputs.resize(call.request.outputs.size());
    prepared_.initial_values.resize(call.request.outputs.size());
  }

  PreparedLaunch write() && {
    for (const Slot& slot : call_.slots.inputs) add_port(slot, &LaunchWriter::add_input);
    for (const Slot& slot : call_.slots.outputs) add_port(slot, &LaunchWriter::add_output);
    if (shape_slots_ > 0) {
      const size_t shapes = add_tensor("the output shapes", sim::Role::kShapes,
                                       {.shape = {shape_slots_ * sim::kShapeWords}, .dtype = Dtype::kUint64});
      prepared_.launch.arguments.push_back({.tensors = {shapes}});
    }
    return std::move(prepared_);
  }

 private:
  using Add = std::optional<size_t> (LaunchWriter::*)(const Slot&, size_t position);

  void add_port(const Slot& slot, Add add) {
    sim::Argument argument{.is_list = slot.port->is_list};
    for (size_t position = 0; position < slot.count; ++position) {
      if (const auto tensor = (this->*add)(slot, position)) argument.tensors.push_back(*tensor);
    }
    prepared_.launch.arguments.push_back(std::move(argument));
  }

  static std::string name_of(const Slot& slot, size_t position) {
    return slot.port->is_list ? fmt::format("{}[{}]", slot.port->name, position) : slot.port->name;
  }

  int64_t take_room(int64_t bytes) {
    const int64_t room = align_up(std::min(bytes, INT64_MAX / 2) + sim::kSlackBytes, sim::kFileAlignment);
    return std::exchange(prepared_.file_bytes, saturating_add(prepared_.file_bytes, room));
  }

  size_t add_tensor(std::string name, sim::Role role, const TensorType& type) {
    const TensorType stored = computable(type);
    prepared_.launch.tensors.push_back({.name = std::move(name),
                                        .role = role,
                                        .shape = {type.shape.begin(), type.shape.end()},
                                        .bytes = stored.bytes(),
                                        .element_bytes = std::max<int64_t>(element_size(type.dtype), 1),
                                        .file_offset = take_room(stored.bytes())});
    return prepared_.launch.tensors.size() - 1;
  }

  std::optional<size_t> add_input(const Slot& slot, size_t position) {
    const size_t index = slot.first + position;
    const auto& given = call_.request.inputs[index];
    if (!given) return std::nullopt;
    if (given->strides) {
      throw NotRun(fmt::format("{} is a view, and a kernel is given only whole tensors", slot.port->name),
                   "having a view");
    }
    return prepared_.inputs[index] =
               add_tensor(name_of(slot, position), sim::Role::kInput, call_.binding.inputs[index]);
  }

  /// An output that is named like an input is that input's memory.
  std::optional<size_t> input_in_place_of(const Slot& output, size_t position) const {
    for (const Slot& slot : call_.slots.inputs) {
      if (slot.port->name == output.port->name && position < slot.count) return prepared_.inputs[slot.first + position];
    }
    return std::nullopt;
  }

  std::optional<size_t> add_output(const Slot& slot, size_t position) {
    const size_t index = slot.first + position;
    const Port& port = *slot.port;
    const auto& [type, is_written] = call_.result.outputs[index];
    if (!is_written) return std::nullopt;
    auto& tensors = prepared_.launch.tensors;
    if (const auto input = input_in_place_of(slot, position)) {
      sim::LaunchTensor& tensor = tensors[*input];
      if (tensor.bytes != computable(type).bytes()) {
        throw NotRun(fmt::format("the output {} is the input's memory, but has the shape {}; give it the input's",
                                 port.name, type.shape),
                     "having an output of unknown shape");
      }
      tensor.role = sim::Role::kOutput;
      tensor.initial_offset = std::exchange(tensor.file_offset, take_room(tensor.bytes));
      return prepared_.outputs[index] = input;
    }
    prepared_.outputs[index] = add_tensor(name_of(slot, position), sim::Role::kOutput, type);
    tensors.back().is_optional = !port.required && !port.is_list;
    if (port.is_shaped_by_kernel) tensors.back().shape_slot = shape_slots_++;
    if (call_.plan.presets_outputs && !port.initial_values.empty()) {
      const size_t column = std::ranges::find(port.types, type.dtype) - port.types.begin();
      prepared_.initial_values[index] = port.initial_values[std::min(column, port.initial_values.size() - 1)];
      tensors.back().initial_offset = take_room(tensors.back().bytes);
    }
    return prepared_.outputs[index];
  }

  const KernelCall& call_;
  PreparedLaunch prepared_;
  int64_t shape_slots_ = 0;
};

}  // namespace

void ask_for(Timing timing, const Platform& platform, sim::Launch& launch) {
  if (timing == Timing::kNone) return;
  const timing::FigureValues values = time_figures(platform);
  launch.timing = timing;
  launch.time_figures.assign(values.begin(), values.end());
  launch.l2_size = platform.l2_size;
}

sim::Launch launch_on(const Platform& platform) {
  constexpr std::string_view kOtherChip = "being for a chip whose kernels tilecalc cannot run";
  if (platform.soc != Soc::kAscend910B && platform.soc != Soc::kAscend91093 && platform.soc != Soc::kAscend950) {
    throw NotRun(
        fmt::format("a user's kernel runs only on Ascend910B, Ascend910_93 and Ascend950, and the case is for {}",
                    platform.soc),
        kOtherChip);
  }
  if (platform.block_size != kCannBlockSize || platform.vector_cores == 0) {
    throw NotRun("a user's kernel needs vector cores, and blocks of 32 bytes", kOtherChip);
  }
  return {.architecture = platform.soc == Soc::kAscend950 ? sim::Architecture::k950 : sim::Architecture::k910B,
          .cube_cores = platform.cube_cores,
          .vector_cores = platform.vector_cores,
          .ub_size = platform.ub_size,
          .ub_offered = platform.ub_offered(),
          .l1_size = platform.l1_size,
          .l1_offered = platform.l1_offered(),
          .l0a_size = platform.l0a_size,
          .l0b_size = platform.l0b_size,
          .l0c_size = platform.l0c_size,
          .bt_size = platform.bt_size,
          .system_workspace = platform.system_workspace()};
}

PreparedLaunch prepare_launch(const KernelCall& call) {
  const Plan& plan = call.plan;
  if (plan.block_dim > kMostBlocks) {
    throw NotRun(fmt::format("block_dim is {}, and a launch takes at most {}", plan.block_dim, kMostBlocks),
                 "having too many blocks");
  }
  PreparedLaunch prepared = LaunchWriter(call).write();
  sim::Launch& launch = prepared.launch;
  launch.block_dim = plan.block_dim;
  launch.workspace_size = plan.workspace_size;
  launch.key = plan.key;
  launch.starts_together = plan.schedule_mode == 1;
  launch.tiling_data.assign(reinterpret_cast<const char*>(plan.data.bytes().data()), plan.data.bytes().size());
  return prepared;
}

}  // namespace tilecalc::plugin
