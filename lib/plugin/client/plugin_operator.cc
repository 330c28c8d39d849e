#include "lib/plugin/client/plugin_operator.h"

#include <algorithm>

#include "lib/base/json/write.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/results/result_keys.h"
#include "lib/plugin/client/build/macros.h"
#include "lib/plugin/client/default_types.h"
#include "lib/plugin/client/request.h"
#include "lib/plugin/client/wraps.h"

namespace tilecalc::plugin {
namespace {

/// A packet ends once it is this long, so that the values of many cases are not held at once.
constexpr size_t kPacketUnits = 128 * kKiB / sizeof(uint64_t);

std::string example_of(const OperatorDescription& op, const Ports& ports) {
  std::string shorthand = op.has_definition ? op.name : op.name + " x=1x1024:float16";
  for (const Port& port : ports.inputs) {
    if (!port.required && !port.is_list) continue;
    const std::string type = port.types.empty() ? "" : fmt::format(":{}", port.types.front());
    shorthand += fmt::format(" {}={}{}{}", port.name, port.needs_values ? "1" : "1x1024", type,
                             port.needs_values ? ":data=1" : "");
  }
  for (const Attribute& attribute : op.attributes) {
    if (attribute.required) {
      shorthand += fmt::format(" {}={}", attribute.name, attribute_argument(attribute.default_value));
    }
  }
  return shorthand;
}

Soc first_soc_of(const OperatorDescription& op) {
  for (const Config& config : op.configs) {
    if (config.soc) return *config.soc;
  }
  return Soc::kAscend910B;
}

/// Tells apart the signatures that cases give an operator without a definition.
std::string signature_key(const OperatorDescription& op) {
  json::Array key;
  for (const auto* ports : {&op.ports.inputs, &op.ports.outputs}) {
    for (const Port& port : *ports) key.insert(key.end(), {port.name, port.is_list});
    key.emplace_back();
  }
  for (const Attribute& attribute : op.attributes) {
    key.insert(key.end(), {attribute.name, attribute.default_value.index()});
  }
  return json::to_line(key);
}

std::optional<std::string_view> setting_unknown_to(const OperatorDescription& op, const Case& request) {
  const CallSettings& settings = request.call;
  if (settings.caller && !op.takes_caller) return "caller";
  if (op.takes_settings) return std::nullopt;
  if (settings.tiling_only) return "tiling_only";
  if (settings.deterministic != 0) return "deterministic";
  if (settings.compile_info || settings.compile_info_bytes) return "compile_info";
  const auto has_layout = [](const auto& given) {
    return given && (given->origin_shape || given->origin_format || given->strides);
  };
  if (std::ranges::any_of(request.inputs, has_layout) || std::ranges::any_of(request.outputs, has_layout)) {
    return "origin or strides of a tensor";
  }
  return std::nullopt;
}

}  // namespace

PluginOperator::PluginOperator(std::shared_ptr<Origin> origin, std::shared_ptr<LoadedPlugin> plugin,
                               OperatorDescription description, const std::optional<PortSizes>& sizes)
    : Operator({}),
      origin_(std::move(origin)),
      plugin_(std::move(plugin)),
      description_(std::move(description)),
      sizes_(sizes),
      declaration_(description_) {
  const Ports& ports = declaration_.all_ports();
  name = description_.name;
  summary = origin_->summary;
  // The home of an operator that can be built for any chip must not depend on the chip that it was built for first.
  const Soc home = origin_->can_build() ? first_soc_of(description_) : declaration_.home();
  example = texts_.emplace_back(example_of(description_, declaration_.on(home).ports));
  kind = description_.is_cube ? CoreKind::kCube : CoreKind::kVector;
  home_part = facts_of(home).default_part;
  signature = signature_of(ports, sizes.value_or(single_tensors(ports)), description_.attributes, texts_);
  signature.is_open = !description_.has_definition;
  hazards = {Hazard::kHostCrash,     Hazard::kHostTimeout,  Hazard::kHostError,
             Hazard::kInvalidTiling, Hazard::kMissingCores, Hazard::kNotShipped,
             Hazard::kIntegerWrap,   Hazard::kOutputShape,  Hazard::kClosedSource};
  for (const auto& each : origin_->plugins) {
    for (const Strategy* strategy : each->structs.strategies_of(name)) {
      if (std::ranges::count(strategies, strategy->name, &Strategy::name) == 0) strategies.push_back(strategy);
    }
  }
  strategies_note = "which are its tiling structs";
  source = "plugin";
  cann_revision = {};
  loading_flags = origin_->loading_flags;
  has_fixed_strategies = false;
  keeps_state = true;  // its static variables persist, as they do in CANN
  tiling_reads_values = true;
  takes_unchecked_cases = true;
  runs_source = true;
  for (size_t soc = 0; soc < soc_names().size(); ++soc) {
    slots_.emplace_back(declaration_.on(static_cast<Soc>(soc)), signature);
  }
}

bool PluginOperator::serves(Soc soc) const {
  const Variant& variant = declaration_.on(soc);
  return variant.left_out == nullptr && variant.is_shipped;
}

void PluginOperator::reload_if_changed(Catalogue& operators) const {
  for (const auto& each : origin_->plugins) each->kernels.forget();
  origin_->reload_if_changed(operators);
}

bool PluginOperator::has_unbuilt_code() const { return origin_->can_build() && !description_.left_out.empty(); }

std::unique_ptr<PluginOperator> PluginOperator::twin_in(const std::shared_ptr<Origin>& origin,
                                                        const std::shared_ptr<LoadedPlugin>& plugin) const {
  const OperatorDescription* theirs = plugin->find(name);
  if (theirs == nullptr) return nullptr;
  OperatorDescription description = *theirs;
  // Without a definition, or where the case sets that aside, the ports are the case's own on every chip.
  if (!description_.has_definition) {
    description.has_definition = false;
    for (Config& config : description.configs) config.ports = {};
    description.ports = description_.ports;
    description.attributes = description_.attributes;
  }
  const auto key_of = [](OperatorDescription op) {
    op.ports = Ports(Declaration(op).all_ports());
    return signature_key(op) +
           join(op.attributes, " ", [](const Attribute& each) { return attribute_argument(each.default_value); });
  };
  if (key_of(description) != key_of(description_)) {
    fail("{} has other inputs, outputs or attributes on this chip, so its cases need a command of their own, with -p",
         name);
  }
  return std::make_unique<PluginOperator>(origin, plugin, std::move(description), sizes_);
}

std::vector<Macro> PluginOperator::macros() const {
  std::vector<std::string> folders = origin_->host_folders();
  if (const auto& kernel = plugin_->description.kernel) std::ranges::copy(kernel->folders, std::back_inserter(folders));
  return macros_under(folders, plugin_->kernels.source_options().definitions);
}

std::shared_ptr<const Operator> PluginOperator::with_definitions(const std::vector<std::string>& definitions) const {
  const std::shared_ptr<Origin> variant = origin_->with_definitions(definitions);
  std::shared_ptr<const Operator> twin = twin_in(variant, variant->plugins.front());
  if (!twin) fail("{} is not registered under these definitions", name);
  return twin;
}

const PluginOperator& PluginOperator::for_chip_of(const Case& request) const {
  const Soc soc = request.platform.soc;
  if (!has_parts(soc) || serves(soc)) return *this;
  if (!twins_.contains(soc)) {
    const auto rank = [&](const PluginOperator& op) {
      return std::pair(op.declaration_.on(soc).left_out == nullptr, op.serves(soc));
    };
    if (!rank(*this).first) origin_->build_for(soc);
    std::unique_ptr<PluginOperator> best;
    for (const auto& other : origin_->plugins) {
      auto twin = other != plugin_ ? twin_in(origin_, other) : nullptr;
      if (twin && rank(*twin) > rank(best ? *best : *this)) best = std::move(twin);
    }
    if (best) best->twins_[soc] = nullptr;
    twins_[soc] = std::move(best);
  }
  return twins_[soc] ? *twins_[soc] : *this;
}

std::set<Hazard> PluginOperator::take_failures() const {
  std::set<Hazard> failures;
  for (const auto& each : origin_->plugins) failures.merge(std::exchange(each->failures, {}));
  return failures;
}

void PluginOperator::require_coverage() const {
  if (plugin_->counts) return;
  fail("{} is from the file {}, which counts no lines; give --plugin the folder of its sources", name,
       printable(path()));
}

// The first plugin is built before any case's chip is known, so it may be for a chip that does not concern the user.
std::vector<FileCoverage> PluginOperator::coverage() const {
  const bool has_had_a_case = std::ranges::any_of(origin_->plugins, &LoadedPlugin::has_had_a_case);
  std::vector<FileCoverage> files;
  for (const auto& each : origin_->plugins) {
    if (!each->counts || each->has_had_a_case != has_had_a_case) continue;
    each->connection.stop();
    std::ranges::move(each->counts->read(), std::back_inserter(files));
  }
  return files;
}

const Operator& PluginOperator::fitted_to(const json::Node& object) const {
  const auto fitted = [&](const OperatorDescription& description, const Ports& ports,
                          std::string key) -> const Operator& {
    const PortSizes sizes = sizes_in(object, ports, description.attributes);
    std::unique_ptr<PluginOperator>& known = fitted_[{std::move(key), sizes}];
    if (!known) known = std::make_unique<PluginOperator>(origin_, plugin_, description, sizes);
    return *known;
  };
  const auto flag = object.find("by_position");
  const bool is_by_position = flag && flag->boolean();
  if (description_.has_definition && !is_by_position) return fitted(description_, declaration_.all_ports(), {});
  const OperatorDescription defined =
      is_by_position ? redefined_by(object, description_) : defined_by(object, description_);
  return fitted(defined, defined.ports, signature_key(defined));
}

void PluginOperator::complete_shorthand(Case& request) const {
  if (has_parts(request.platform.soc)) choose_default_types(request, slots_for(request));
}

Result PluginOperator::tile(const Case& request) const {
  Result result;
  tile_batch({&request, 1}, {&result, 1});
  return result;
}

// As many cases as fit one packet go to the worker together, because an exchange costs more than a case does.
size_t PluginOperator::tile_batch(std::span<const Case> requests, std::span<Result> results) const {
  if (const PluginOperator& op = for_chip_of(requests.front()); &op != this) return op.tile_batch(requests, results);
  protocol::Encoder packet;
  RequestWriter writer;
  Binding binding;
  std::vector<size_t> sent;
  size_t prepared = 0;
  for (; prepared < requests.size() && packet.units().size() < kPacketUnits; ++prepared) {
    const Case& request = requests[prepared];
    const Soc soc = request.platform.soc;
    if (soc != requests.front().platform.soc && !serves(soc)) break;  // another plugin may serve it
    Result& result = results[prepared] = {};
    if (const auto fault = bind(request, slots_for(request), binding)) {
      result.reason = *fault;
      result.is_unanswered = slots_for(request).variant.left_out != nullptr;
      continue;
    }
    try {
      if (const auto setting = setting_unknown_to(description_, request)) {
        fail("{} was built by an older tilecalc, which knows no {}; build it again", printable(path()), *setting);
      }
      packet.write(writer.request_for(description_.number, request, slots_for(request), binding, result.assumed));
    } catch (const Error&) {
      if (prepared == 0) throw;
      break;  // this case will lead the next batch, and fail there
    }
    sent.push_back(prepared);
  }
  if (sent.empty()) return prepared;

  plugin_->has_had_a_case = true;
  const auto [units, stuck_in] = plugin_->connection.exchange(packet.units());
  protocol::Decoder replies(units);
  for (const size_t index : sent) {
    // The worker may answer before it has done the whole packet, and it does nothing after a crash.
    if (index != sent.front() && replies.at_end() && stuck_in == protocol::Step::kIdle) return index;
    plugin_->replies.read(replies, stuck_in, requests[index], slots_for(requests[index]), results[index]);
    if (const Warning* failure = host_failure_among(results[index].warnings)) {
      plugin_->failures.insert(failure->hazard);
      return index + 1;
    }
  }
  return prepared;
}

void PluginOperator::audit(const Case& request, const Plan& plan, std::span<const Output> outputs,
                           Warnings& warnings) const {
  if (const PluginOperator& op = for_chip_of(request); &op != this) return op.audit(request, plan, outputs, warnings);
  const Platform& platform = request.platform;
  if (plan.key == UINT64_MAX) {
    warn(warnings, Hazard::kInvalidTiling, "the key is 2^64 - 1, which is INVALID_TILING_KEY");
  }
  if (plan.block_dim == 0) warn(warnings, Hazard::kInvalidTiling, "block_dim is 0");
  if (plan.stated_data_size > TILECALC_DATA_CAPACITY) {
    warn(warnings, Hazard::kInvalidTiling, "the data size is {}, and the buffer holds {} bytes; the rest is cut",
         plan.stated_data_size, TILECALC_DATA_CAPACITY);
  }
  warn_of_wraps(request, plan, warnings);
  if (!slots_for(request).variant.is_shipped && !request.call.tiling_only) {
    warn(warnings, Hazard::kNotShipped, "the definition has no AddConfig for {}", platform.soc);
  }
}

Outline PluginOperator::outline(const Case& request, const Result& result) const {
  const Trace trace = result.trace ? *result.trace : Trace();
  Outline outline{.rest_of_workspace = "the kernel's own", .key = trace.key, .log = trace.log, .knows_traffic = false};
  outline.remarks = trace.remarks;
  if (!result.plan) return outline;
  const Plan& plan = *result.plan;
  if (plan.unedited && plan.unedited->key != plan.key) outline.key = for_chip_of(request).template_arguments(plan.key);
  if (plan.workspace_size != 0 && plan.workspace_size < request.platform.system_workspace()) {
    outline.has_system_workspace = false;
    outline.workspace = {{outline.rest_of_workspace, plan.workspace_size > 0 ? plan.workspace_size : INT64_MAX}};
  }
  if (const StructLayout& layout = plan.data.layout(); !layout.is_raw && layout.size != plan.data.bytes().size()) {
    outline.remarks.push_back(fmt::format("{} has {} bytes, and the source sets a data size of {}", plan.strategy->name,
                                          layout.size, plan.data.bytes().size()));
  }
  const Platform& platform = request.platform;
  if (plan.block_dim > (plan.kernel_kind == KernelKind::kVector ? platform.vector_cores : platform.cube_cores)) {
    outline.remarks.emplace_back(
        "there are more blocks than cores, so they run in turns; a kernel that is mixed, or whose blocks wait for "
        "each other, would hang");
  }
  return outline;
}

TilingStruct PluginOperator::struct_for(std::optional<uint64_t> key, std::optional<size_t> size, const Plan* expected,
                                        std::vector<std::string>& notes) const {
  if (const auto found = plugin_->structs.find(name, key, size)) return *found;
  if (expected != nullptr) {
    notes.push_back(fmt::format("the struct is taken to be the case's, {}", expected->strategy->name));
    return {.strategy = expected->strategy, .layout = &expected->data.layout()};
  }
  if (const auto found = plugin_->structs.find(name, key, std::nullopt)) return *found;
  if (size) {
    notes.push_back(fmt::format(
        "{} has no class registered for {}, and no one struct of {} bytes; --against CASE takes the case's struct",
        name, key ? "this key" : "every key", *size));
  }
  return {};
}

std::vector<json::Value> PluginOperator::result_keys() const {
  std::vector<json::Value> specimens;
  for (const auto& each : origin_->plugins) {
    std::ranges::move(each->structs.result_keys(), std::back_inserter(specimens));
  }
  const auto add_output = [&](std::string_view output, bool is_list) {
    specimens.insert(specimens.end(), {output_specimen(output, is_list), run_output_specimen(output, is_list)});
  };
  for (const Port& port : declaration_.all_ports().outputs) add_output(port.name, port.is_list);
  if (signature.is_open) {
    for (const bool is_list : {false, true}) add_output(ResultKeys::kAnyKey, is_list);
  }
  return specimens;
}

void PluginOperator::require_kernel() const { plugin_->kernels.require_sources(name); }

std::optional<Execution> PluginOperator::launch(const Case& request, const Result& result, GlobalMemory* memory,
                                                Threads& threads, Timing timing) const {
  if (const PluginOperator& op = for_chip_of(request); &op != this) {
    return op.launch(request, result, memory, threads, timing);
  }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a case that was tiled is run
  const Plan& plan = result.plan.value();
  KernelCall call{.op = description_, .request = request, .result = result, .plan = plan, .slots = slots_for(request)};
  bind(request, call.slots, call.binding);
  return plugin_->kernels.launch(call, memory, threads, timing);
}

Execution PluginOperator::execute(const Case& request, const Result& result, GlobalMemory& memory, Threads& threads,
                                  Records records) const {
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): only a dry run may give up
  return launch(request, result, &memory, threads, records.timing).value();
}

std::optional<Execution> PluginOperator::execute_dry(const Case& request, const Result& result, Threads& threads,
                                                     Timing timing) const {
  return launch(request, result, nullptr, threads, timing);
}

// An integer may be a divisor, so none is 0. Bytes that stand for another type take any value.
ValueRange PluginOperator::input_range(const Case& request, size_t input) const {
  const TensorType type = request.input(input);
  if (!is_integer(computable(type).dtype)) return {.low = -1, .high = 1};
  if (type.dtype == Dtype::kBool || !is_integer(type.dtype)) return {.low = 0, .high = UINT8_MAX};
  return {.low = 1, .high = 100};
}

}  // namespace tilecalc::plugin
