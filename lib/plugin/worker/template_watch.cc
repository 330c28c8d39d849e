#include "lib/plugin/worker/template_watch.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "lib/base/text.h"
#include "lib/plugin/abi/demangle.h"

namespace tilecalc::worker {
namespace {

constexpr size_t kMostSlots = 256;     // of one class's table
constexpr size_t kMostWatched = 2048;  // steps in one case, so that they leave room for its answer

struct TemplateStep {
  uintptr_t function = 0;
  std::string name;
  bool is_test = false;  // it is `IsCapable`, which returns a bool
};

struct Template {
  std::string name;
  std::map<size_t, TemplateStep> steps;  // by their slot in the table
};

/// Global, because a wrapper gets nothing but the object. The key is the address of the table.
std::map<uintptr_t, Template> templates;

struct Watch {
  PostReply post = nullptr;
  size_t steps = 0;
  uintptr_t object = 0;  // the one whose step is running
};
thread_local Watch watch;

/// Reports a step from its start to its end, even if an exception ends it.
class RunningStep {
 public:
  RunningStep(uintptr_t object, const Template& owner, const TemplateStep& step)
      : outer_(std::exchange(watch.object, object)) {
    ++watch.steps;
    watch.post(protocol::StepEntered{object, owner.name, step.name});
  }
  RunningStep(const RunningStep&) = delete;
  RunningStep& operator=(const RunningStep&) = delete;
  ~RunningStep() {
    watch.object = outer_;
    watch.post(end_);
  }

  void returned(const TemplateStep& step, uint32_t value) {
    const bool declines = step.is_test && value == 0;
    end_ = {.outcome = declines ? protocol::StepOutcome::kNotCapable : protocol::StepOutcome::kStatus,
            .status = step.is_test ? 0 : value};
  }

 private:
  uintptr_t outer_;
  protocol::StepLeft end_{.outcome = protocol::StepOutcome::kThrown, .status = 0};
};

// NOLINTBEGIN(performance-no-int-to-ptr): the symbol table gives addresses as numbers
uint32_t call(const TemplateStep& step, void* self) {
  if (step.is_test) return reinterpret_cast<bool (*)(void*)>(step.function)(self) ? 1 : 0;
  return reinterpret_cast<uint32_t (*)(void*)>(step.function)(self);
}

std::span<uintptr_t> slots_of(const Symbol& table) {
  return {reinterpret_cast<uintptr_t*>(table.address), std::min(table.size / sizeof(uintptr_t), kMostSlots)};
}

bool make_writable(const Symbol& table) {
  const uintptr_t page = table.address - (table.address % getpagesize());
  return mprotect(reinterpret_cast<void*>(page), table.address + table.size - page, PROT_READ | PROT_WRITE) == 0;
}
// NOLINTEND(performance-no-int-to-ptr)

[[gnu::noinline]] uint32_t take_step(void* self, size_t slot) {
  // An object starts with a pointer into its table. Two words before that place is the distance to the whole object.
  const auto* in_table = *static_cast<const uintptr_t* const*>(self);
  const Template& owner = std::prev(templates.lower_bound(reinterpret_cast<uintptr_t>(in_table)))->second;
  const TemplateStep& step = owner.steps.at(slot);
  const uintptr_t object = reinterpret_cast<uintptr_t>(self) + in_table[-2];
  // What a step calls on its own object is a helper, whose result is the step's affair.
  if (watch.post == nullptr || watch.object == object || watch.steps >= kMostWatched) return call(step, self);
  RunningStep running(object, owner, step);
  const uint32_t value = call(step, self);
  running.returned(step, value);
  return value;
}

/// A caller that expects a bool reads the low byte of the same register.
template <size_t Slot>
uint32_t wrapper(void* self) {
  return take_step(self, Slot);
}

constexpr auto kWrappers = []<size_t... Slots>(std::index_sequence<Slots...>) {
  return std::array{&wrapper<Slots>...};
}(std::make_index_sequence<kMostSlots>());

/// Gives "Rows<optiling::Wide>" for the table of `optiling::Rows<optiling::Wide>`.
std::string class_name_of(const Symbol& table) {
  const std::string text = demangled(table.name);
  std::string_view name = text;
  drop_prefix(name, "vtable for ");
  const size_t scope = name.substr(0, name.find('<')).rfind("::");
  return std::string(scope == std::string_view::npos ? name : name.substr(scope + 2));
}

class StepFinder {
 public:
  StepFinder(const DebugInfo& debug_info, std::span<const Symbol> symbols) : debug_info_(debug_info) {
    for (const Symbol& symbol : symbols) {
      if (!symbol.name.ends_with("Ev")) continue;  // a function without parameters
      by_address_.emplace(symbol.address, symbol.name);
      by_name_.emplace(symbol.name, symbol.address);
    }
  }

  bool is_test(uintptr_t function) const {
    const auto found = by_address_.find(function);
    return found != by_address_.end() && found->second.ends_with("9IsCapableEv");
  }

  const std::optional<TemplateStep>& step_at(uintptr_t function) {
    const auto [known, is_new] = steps_.try_emplace(function);
    if (is_new) known->second = read_step(function);
    return known->second;
  }

 private:
  /// The slot of a second base class holds a thunk, which has no debug information. "_ZThn8_N1A1fEv" calls "_ZN1A1fEv".
  uintptr_t body_of(uintptr_t function, std::string_view symbol) const {
    if (!drop_prefix(symbol, "_ZThn")) return function;
    const auto body = by_name_.find("_Z" + std::string(symbol.substr(symbol.find('_') + 1)));
    return body != by_name_.end() ? body->second : function;
  }

  // A symbol does not tell what a function returns, and a wrapper of the wrong type would corrupt the call.
  std::optional<TemplateStep> read_step(uintptr_t function) const {
    const auto symbol = by_address_.find(function);
    if (symbol == by_address_.end()) return std::nullopt;
    std::string name = demangled(symbol->second);
    name = name.substr(name.rfind(':') + 1);
    name = name.substr(0, name.find('('));
    if (name == "DoTiling") return std::nullopt;  // it calls the steps
    const auto types = debug_info_.return_type_at(body_of(function, symbol->second));
    const bool is_right_type = is_test(function)
                                   ? !types.empty() && types.back() == "bool"
                                   : std::ranges::count(types, "graphStatus") > 0 && types.back() == "unsigned int";
    if (!is_right_type) return std::nullopt;
    return TemplateStep{.function = function, .name = std::move(name), .is_test = is_test(function)};
  }

  const DebugInfo& debug_info_;
  std::map<uintptr_t, std::string_view> by_address_;
  std::map<std::string_view, uintptr_t> by_name_;
  std::map<uintptr_t, std::optional<TemplateStep>> steps_;  // classes share the steps that they inherit
};

void wrap_steps(const DebugInfo& debug_info) {
  const std::vector<Symbol> symbols = debug_info.symbols();
  StepFinder finder(debug_info, symbols);
  for (const Symbol& table : symbols) {
    if (!table.name.starts_with("_ZTV") || templates.contains(table.address)) continue;
    const std::span slots = slots_of(table);
    const auto is_test = [&](uintptr_t function) { return finder.is_test(function) && finder.step_at(function); };
    if (std::ranges::none_of(slots, is_test) || !make_writable(table)) continue;
    Template& wrapped = templates[table.address] = {.name = class_name_of(table), .steps = {}};
    for (size_t slot = 0; slot < slots.size(); ++slot) {
      const std::optional<TemplateStep>& step = finder.step_at(slots[slot]);
      if (!step) continue;
      wrapped.steps.emplace(slot, *step);
      slots[slot] = reinterpret_cast<uintptr_t>(kWrappers[slot]);
    }
  }
}

}  // namespace

void watch_templates(const DebugInfo& debug_info, PostReply post) {
  static bool are_wrapped = false;
  if (!std::exchange(are_wrapped, true)) wrap_steps(debug_info);
  watch = {.post = post};
}

void stop_watching_templates() { watch = {}; }

}  // namespace tilecalc::worker
