#include "lib/model/warning.h"

#include <array>

#include "lib/base/enum_table.h"
#include "lib/base/error.h"

namespace tilecalc {
namespace {

struct HazardFacts {
  std::string_view name;
  std::string_view meaning;
};

// In the order of the enum.
constexpr auto kHazards = std::to_array<HazardFacts>({
    {"ub_overflow", "a stage reserves more UB than there is"},
    {"l1_overflow", "a stage reserves more L1 than there is"},
    {"l0_overflow", "a stage reserves more L0A, L0B or L0C than there is"},
    {"bt_overflow", "a stage reserves more of the bias table than there is"},
    {"tail_overrun", "the final block reaches beyond the tensor, by under one block"},
    {"out_of_bounds", "an access leaves a tensor or the workspace in some other way"},
    {"unwritten_output", "some output elements get no value, or a stale one"},
    {"wrong_result", "the kernel departs from the operator's definition"},
    {"missing_cores", "the tiling uses cores that the platform lacks"},
    {"integer_wrap", "a number overflows, or differs from host to host"},
    {"not_shipped", "CANN has this kernel for another family of chips only"},
    {"block_size_ignored", "the strategy assumes 32-byte blocks, and the platform has another size"},
    {"stride_limit", "the copy instruction cannot step over so long a row"},
    {"l1_size_ignored", "the route assumes 512 KiB of L1, and the platform has another size"},
    {"ub_underflow", "UB is so small that the route's limit for it wraps"},
    {"padding_overread", "CANN reads beyond the padding list, and may refuse the case"},
    {"no_model_plan", "CANN routes the case, but tilecalc's model has no tile that fits"},
    {"host_crash", "the plugin's code dies of a signal or an exception, or exits"},
    {"host_timeout", "the plugin's code does not answer in time"},
    {"host_error", "the plugin's code logs an error, and succeeds all the same"},
    {"invalid_tiling", "no kernel could be launched with this key, block dim or size of data"},
    {"output_shape", "the plugin's InferShape gives an output another shape than the case does"},
    {"closed_source", "the plugin's code calls a function that is not published, so the case has no answer"},
    {"ub_reserved", "an instruction's hidden scratch memory falls in a buffer"},
    {"buffer_overrun", "an access leaves its buffer"},
    {"misaligned", "an operand breaks its memory's alignment"},
    {"bad_argument", "a parameter is outside its range, or a tensor is in the wrong memory"},
    {"unsupported_type", "the chip lacks the instruction for this type or rounding mode"},
    {"truncated", "an instruction drops elements, or a count or a stride wraps"},
    {"uninitialised", "an output depends on memory that nothing has written"},
    {"scratch_overlap", "operands overlap each other or the scratch memory, as is forbidden"},
    {"pipe_race", "two unordered instructions of a core touch one byte, and one writes"},
    {"needs_auto_sync", "only the compiler's automatic synchronisation orders two such instructions"},
    {"core_race", "two unordered cores touch one byte, and one writes"},
    {"shared_line", "a scalar store dirties a cache line that another core writes"},
    {"deadlock", "a core waits for something that never happens"},
    {"needs_schedule_mode", "the cores meet at a barrier, and the tiling does not ask that they start together"},
    {"queue_misuse", "a queue, a flag or a TPipe is used against its rules"},
    {"kernel_crash", "the kernel dies of a signal, or fails an assertion"},
    {"kernel_timeout", "the kernel does not end in time"},
});
static_assert(kHazards.size() == static_cast<size_t>(Hazard::kKernelTimeout) + 1);

}  // namespace

std::string_view to_text(Hazard hazard) { return kHazards[static_cast<size_t>(hazard)].name; }
std::string_view meaning_of(Hazard hazard) { return kHazards[static_cast<size_t>(hazard)].meaning; }

std::optional<Hazard> parse_hazard(std::string_view code) {
  return find_enum<Hazard>(kHazards, lower_case(trim(code)), &HazardFacts::name);
}

Names hazard_codes() { return names_of(kHazards); }

std::vector<std::string> strict_failures(const Warnings& warnings, const WarningPolicy& policy) {
  std::vector<std::string> failures;
  for (const auto& [hazard, message] : warnings) {
    if (policy.fails_strict(hazard)) failures.push_back(fmt::format("{} fails --strict: {}", hazard, message.text()));
  }
  return failures;
}

bool has_warning(const Warnings& warnings, Hazard hazard) {
  return std::ranges::count(warnings, hazard, &Warning::hazard) > 0;
}

const Warning* host_failure_among(const Warnings& warnings) {
  const auto found = std::ranges::find_if(warnings, is_host_failure, &Warning::hazard);
  return found == warnings.end() ? nullptr : &*found;
}

void read_hazards(std::string_view text, std::vector<Hazard>& hazards) {
  for (const std::string_view code : split(text, ",")) {
    const auto hazard = parse_hazard(code);
    if (!hazard) throw Error(unknown_name("warning code", code, hazard_codes()));
    hazards.push_back(*hazard);
  }
}

}  // namespace tilecalc
