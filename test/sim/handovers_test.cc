#include <array>

#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

struct Trial {
  std::string_view name;
  std::string_view part;
  std::string_view printed;
  std::string_view fault;  // the code that the faulty form raises
};

constexpr auto kTrials = std::to_array<Trial>({
    {"flags", "Ascend910B1", "321", "core_race"},
    {"event", "Ascend910B1", "1", "deadlock"},
    {"turns", "Ascend910B1", "123123", "core_race"},
    {"bypass", "Ascend910B1", "23", "shared_line"},
    {"pool", "Ascend910B1", "1088", "buffer_overrun"},
    {"arrivals", "Ascend950", "6 2 -2", "core_race"},
    {"spin", "Ascend950", "321", "core_race"},
    {"mutex", "Ascend950", "5", "pipe_race"},
    {"unlock", "Ascend950", "1", "queue_misuse"},
});

}  // namespace

TEST_CASE("words in global memory and mutexes give order, and leaving them out is found") {
  const Sandbox sandbox;
  for (const Trial& trial : kTrials) {
    CAPTURE(trial.name);
    const auto outcome = [&](bool is_faulty) {
      return sandbox.output_of(fmt::format(
          "{{ tilecalc run Handovers x=0 blocks=3 trial={} faulty={} -p {} --plugin $SOURCE/test/sim/kernels/handovers "
          "--json || true; }} | jq -r 'if .run.passed then .run.printed[] else .run.problems[].code end'",
          trial.name, is_faulty, trial.part));
    };
    CHECK(outcome(false) == fmt::format("{}\n", trial.printed));
    CHECK_THAT(outcome(true), has_text(std::string(trial.fault)));
  }
}

}  // namespace tilecalc::test
