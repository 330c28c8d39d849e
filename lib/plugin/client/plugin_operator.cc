#include "lib/plugin/client/plugin_operator.h"

#include <algorithm>
#include <filesystem>

#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/formats/cases/case_writer.h"
#include "lib/formats/results/result_keys.h"
#include "lib/plugin/client/plugin.h"
#include "lib/plugin/client/request.h"

namespace tilecalc::plugin {
namespace {

/// A parcel ends once it is this long, so that values are not held for many cases at once.
constexpr size_t kParcelWords = 128 * kKiB / sizeof(uint64_t);

std::string example_of(const OperatorDescription& op, const Ports& ports) {
  std::string words = op.has_definition ? op.name : op.name + " x=1x1024:float16";
  for (const Port& port : ports.inputs) {
    if (!port.required && !port.is_list) continue;
    const std::string type = port.types.empty() ? "" : fmt::format(":{}", port.types.front());
    words += fmt::format(" {}={}{}{}", port.name, port.needs_values ? "1" : "1x1024", type,
                         port.needs_values ? ":data=1" : "");
  }
  for (const Attribute& attribute : op.attributes) {
    if (attribute.required) words += fmt::format(" {}={}", attribute.name, attribute_argument(attribute.default_value));
  }
  return words;
}

/// Tells apart the operators that cases define.
std::string outline_of(const OperatorDescription& op) {
  json::Array outline;
  for (const auto* ports : {&op.ports.inputs, &op.ports.outputs}) {
    for (const Port& port : *ports) outline.insert(outline.end(), {port.name, port.is_list});
    outline.emplace_back();
  }
  for (const Attribute& attribute : op.attributes) {
    outline.insert(outline.end(), {attribute.name, attribute.default_value.index()});
  }
  return json::to_line(outline);
}

}  // namespace

Host::Host(const std::string& file, Seconds limit)
    : path(file),
      timeout(limit),
      connection(file, limit),
      description(read_description(connection.description())),
      structs(description),
      replies(structs, limit) {}

/// The operator for one count of tensors.
struct HostedOperator::Fit {
  std::deque<std::string> texts;
  Operator op;
  std::vector<Slots> slots;  // by soc
};

/// The operator for one set of ports and attributes.
struct HostedOperator::Form {
  explicit Form(OperatorDescription defined) : description(std::move(defined)), declaration(description) {}

  OperatorDescription description;
  Declaration declaration;
  std::map<PortSizes, Fit> fits;
};

HostedOperator::HostedOperator(Host& host, const OperatorDescription& description)
    : host_(host),
      own_form_(std::make_unique<Form>(description)),
      summary_(fmt::format("from the plugin {}", printable(host.path))),
      example_(example_of(description, own_form_->declaration.on(own_form_->declaration.home()).ports)),
      declared_(&fit(*own_form_, single_tensors(own_form_->declaration.all_ports())).op) {}

HostedOperator::~HostedOperator() = default;

const Operator& HostedOperator::declared() const { return *declared_; }

const HostedOperator::Fit& HostedOperator::fit(Form& form, const PortSizes& sizes) const {
  const auto [entry, is_new] = form.fits.try_emplace(sizes);
  Fit& made = entry->second;
  if (!is_new) return made;
  Operator& op = made.op;
  op.name = form.description.name;
  op.summary = summary_;
  op.example = example_;
  op.kind = CoreKind::kVector;
  op.home_part = facts_of(form.declaration.home()).default_part;
  op.signature = signature_of(form.declaration.all_ports(), sizes, form.description.attributes, made.texts);
  op.signature.is_open = !form.description.has_definition;
  op.strategies = host_.structs.strategies_of(op.name);
  op.hazards = {Hazard::kHostCrash,     Hazard::kHostTimeout,  Hazard::kHostError,
                Hazard::kInvalidTiling, Hazard::kMissingCores, Hazard::kNotShipped};
  op.tile = [this](const Case& request) {
    Result result;
    tile_some({&request, 1}, {&result, 1});
    return result;
  };
  op.further_keys = [this] { return result_keys(); };
  op.plugin = this;
  for (size_t soc = 0; soc < soc_names().size(); ++soc) {
    made.slots.emplace_back(form.declaration.on(static_cast<Soc>(soc)), op.signature);
  }
  fits_.emplace(&op, &made);
  return made;
}

const Operator& HostedOperator::fitted_to(const json::Node& object) const {
  Form* form = own_form_.get();
  if (!form->description.has_definition) {
    OperatorDescription defined = defined_by(object, form->description);
    std::unique_ptr<Form>& known = forms_of_cases_[outline_of(defined)];
    if (!known) known = std::make_unique<Form>(std::move(defined));
    form = known.get();
  }
  return fit(*form, sizes_in(object, form->declaration.all_ports(), form->description.attributes)).op;
}

const Slots& HostedOperator::slots_of(const Case& request) const {
  return fits_.at(request.op)->slots.at(static_cast<size_t>(request.platform.soc));
}

size_t HostedOperator::tile_some(std::span<const Case> requests, std::span<Result> results) const {
  wire::Writer parcel;
  Binding binding;
  std::vector<size_t> sent;
  size_t prepared = 0;
  for (; prepared < requests.size() && parcel.words().size() < kParcelWords; ++prepared) {
    const Case& request = requests[prepared];
    Result& result = results[prepared] = {};
    if (const auto fault = bind(request, slots_of(request), binding)) {
      result.reason = *fault;
      continue;
    }
    const size_t before = parcel.words().size();
    try {
      write_request(own_form_->description.number, request, slots_of(request), binding, parcel, result.assumed);
    } catch (const Error&) {
      if (prepared == 0) throw;  // otherwise it leads the next call
      parcel.keep_first(before);
      break;
    }
    sent.push_back(prepared);
  }
  if (sent.empty()) return prepared;

  auto [words, stuck_in] = host_.connection.exchange(parcel.words());
  wire::Reader records(words);
  for (const size_t index : sent) {
    if (index != sent.front() && records.at_end() && stuck_in == wire::Step::kIdle) return index;
    host_.replies.read(records, stuck_in, requests[index], slots_of(requests[index]), results[index]);
    if (const Warning* failure = host_failure_among(results[index].warnings)) {
      host_.failures.insert(failure->hazard);
      return index + 1;
    }
  }
  return prepared;
}

std::optional<PluginOperator::Struct> HostedOperator::struct_for(std::optional<uint64_t> key,
                                                                 std::optional<size_t> size) const {
  return host_.structs.find(declared_->name, key, size);
}

std::vector<TemplateArgument> HostedOperator::template_arguments(uint64_t key) const {
  return host_.structs.unpack(declared_->name, key);
}

std::vector<std::string> HostedOperator::loading_flags() const {
  std::vector<std::string> flags = {"--plugin", host_.path};
  if (host_.timeout != kDefaultTimeout) {
    flags.insert(flags.end(), {"--timeout", fmt::format("{}", host_.timeout.count())});
  }
  return flags;
}

std::vector<json::Value> HostedOperator::result_keys() const {
  std::vector<json::Value> specimens;
  host_.structs.add_result_keys(specimens);
  const json::Value tensor = json::parse(R"({"shape": [0], "dtype": 0})");
  const auto add_output = [&](std::string_view name, bool is_list) {
    specimens.emplace_back().add("outputs", {}).add(name, is_list ? json::Array{tensor} : tensor);
  };
  for (const Port& port : own_form_->declaration.all_ports().outputs) add_output(port.name, port.is_list);
  if (declared_->signature.is_open) {
    add_output(ResultKeys::kAnyKey, false);
    add_output(ResultKeys::kAnyKey, true);
  }
  return specimens;
}

}  // namespace tilecalc::plugin
