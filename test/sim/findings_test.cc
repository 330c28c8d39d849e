#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/marks.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kPlugin = " --plugin $SOURCE/test/sim/kernels/faults";

int64_t line_of(std::string_view mark) { return line_marked("faults/op_kernel/faults.cpp", mark); }

struct Planted {
  std::string_view trial;
  std::string_view finding;  // the code and the severity
};

constexpr auto kPlanted = std::to_array<Planted>({
    {"ub_overflow", "ub_overflow failure"},
    {"ub_reserve", "ub_overflow warning"},
    {"ub_access", "ub_overflow failure"},
    {"no_stack", "ub_overflow failure"},
    {"ub_reserved", "ub_reserved warning"},
    {"overwrite", "buffer_overrun failure"},
    {"overread", "buffer_overrun warning"},
    {"tail", "tail_overrun note"},
    {"near_end", "out_of_bounds warning"},
    {"far", "out_of_bounds failure"},
    {"before", "out_of_bounds failure"},
    {"raw", "out_of_bounds failure"},
    {"workspace", "out_of_bounds failure"},
    {"misaligned", "misaligned failure"},
    {"bad_argument", "bad_argument failure"},
    {"no_buffer", "bad_argument failure"},
    {"type", "unsupported_type failure"},
    {"rounding", "unsupported_type failure"},
    {"short_copy", "truncated warning"},
    {"repeats", "truncated warning"},
    {"short_compare", "truncated warning"},
    {"unwritten", "unwritten_output failure"},
    {"uninitialised", "uninitialised failure"},
    {"atomic_start", "uninitialised failure"},
    {"scratch", "scratch_overlap warning"},
    {"overlap", "scratch_overlap warning"},
    {"pipe_race", "pipe_race failure"},
    {"reuse", "pipe_race failure"},
    {"queue_order", "pipe_race failure"},
    {"auto_sync", "needs_auto_sync note"},
    {"core_race", "core_race failure"},
    {"shared_block", "core_race failure"},
    {"same_value", "core_race note"},
    {"atomics", "core_race failure"},
    {"written_input", "core_race failure"},
    {"unflushed", "core_race failure"},
    {"shared_line", "shared_line failure"},
    {"lone_barrier", "deadlock failure"},
    {"lone_wait", "deadlock failure"},
    {"cross_core", "deadlock failure"},
    {"polling", "deadlock failure"},
    {"no_free_buffer", "queue_misuse failure"},
    {"full_queue", "queue_misuse failure"},
    {"empty_queue", "queue_misuse failure"},
    {"free_twice", "queue_misuse failure"},
    {"foreign", "queue_misuse failure"},
    {"ninth_event", "queue_misuse failure"},
    {"many_buffers", "queue_misuse failure"},
    {"second_pipe", "queue_misuse failure"},
    {"set_twice", "queue_misuse warning"},
    {"left_set", "queue_misuse warning"},
    {"many_sets", "queue_misuse warning"},
    {"division", "kernel_crash failure"},
    {"null", "kernel_crash failure"},
    {"trap", "kernel_crash failure"},
});

/// Runs a command whose results are JSON, and gives a line for each: whether it passed, and its problems.
std::string problems_of(const Sandbox& sandbox, std::string_view command) {
  constexpr std::string_view kFilter =
      R"jq( --json | jq -r '[.run.passed] + [.run.problems[] | "\(.code) \(.severity) \(.line)"] | join(", ")')jq";
  return sandbox.run(fmt::format("tilecalc {}{}{}", command, kPlugin, kFilter)).out;
}

std::string sweep_of_trials(std::string_view rest) {
  return fmt::format("sweep Faults x=128 --vary trial={} --run {}",
                     join(kPlanted, ",", [](const Planted& each) { return each.trial; }), rest);
}

}  // namespace

TEST_CASE("each planted fault is found on its line, and a sweep goes on after it") {
  const Sandbox sandbox;
  const bool is_dry = GENERATE(false, true);
  const std::string output = problems_of(sandbox, sweep_of_trials(is_dry ? "faulty=true --dry" : "faulty=true"));
  const Names lines = lines_of(output);
  REQUIRE(lines.size() == kPlanted.size());
  for (size_t index = 0; index < lines.size(); ++index) {
    const auto& [trial, finding] = kPlanted.at(index);
    CAPTURE(trial, is_dry);
    const bool needs_values = is_dry && finding.starts_with("uninitialised");
    CHECK(lines[index] ==
          (needs_values ? "true" : fmt::format("{}, {} {}", !finding.ends_with("failure"), finding, line_of(trial))));
  }
}

TEST_CASE("the near miss of each planted fault has no problem, and the right values") {
  const Sandbox sandbox;
  const std::string output = problems_of(sandbox, sweep_of_trials("faulty=false --strict --no-auto-sync"));
  const Names lines = lines_of(output);
  REQUIRE(lines.size() == kPlanted.size());
  for (size_t index = 0; index < lines.size(); ++index) {
    CAPTURE(kPlanted.at(index).trial);
    CHECK(lines[index] == "true");
  }
}

TEST_CASE("a race names the other access") {
  const Sandbox sandbox;
  for (const std::string_view trial : {"pipe_race", "reuse", "queue_order", "auto_sync", "core_race", "unflushed"}) {
    const Outcome outcome = sandbox.run(fmt::format(
        "tilecalc run Faults x=128 trial={} faulty=true --get run.problems.0.other.line,run.problems.0.message{}",
        trial, kPlugin));
    const int64_t other = line_of(fmt::format("other:{}", trial));
    CHECK_THAT(outcome.out, Catch::Matchers::StartsWith(fmt::format("{}\t", other)) &&
                                has_text(fmt::format("at faults.cpp:{}", other)));
  }
}

TEST_CASE("a problem gives its core, its count and its numbers") {
  const Sandbox sandbox;
  const auto text_of = [&](std::string_view trial) {
    return sandbox.run(fmt::format("tilecalc run Faults x=128 faulty=true trial={}{}", trial, kPlugin)).out;
  };
  CHECK_THAT(
      text_of("overwrite"),
      has_text(fmt::format("buffer_overrun at faults.cpp:{}, core 0, 2 times: Duplicate writes bytes 0 to 259 of "
                           "second, which has 256 bytes, and so overwrites t.third",
                           line_of("overwrite"))));
  CHECK_THAT(text_of("near_end"), has_text("core 1: DataCopy reads bytes 288 to 543 of x, which has 512 bytes"));
  CHECK_THAT(text_of("unwritten"), has_text("2 of the 128 elements of y are never written, from element 63 on"));
  CHECK_THAT(text_of("workspace workspace=4096"), has_text("which has 0 bytes for the kernel: the host asks for 4096"));
}

TEST_CASE("flags decide what a warning and automatic sync mean") {
  const Sandbox sandbox;
  CHECK(problems_of(sandbox, "run Faults x=128 trial=auto_sync faulty=true --no-auto-sync") ==
        fmt::format("false, pipe_race failure {}\n", line_of("auto_sync")));
  const auto code_of = [&](std::string_view rest) {
    return sandbox.run(fmt::format("tilecalc run Faults x=128 faulty=true {}{}", rest, kPlugin)).code;
  };
  CHECK(code_of("trial=short_copy") == 0);
  CHECK(code_of("trial=short_copy --strict") == 1);
  CHECK(code_of("trial=short_copy --strict --allow truncated") == 0);
  CHECK(code_of("trial=tail --strict") == 0);
  CHECK(code_of("trial=reuse --allow pipe_race") == 0);
  CHECK(code_of("trial=misaligned --allow misaligned") == 1);  // it has not reached its end
}

TEST_CASE("a barrier needs the schedule mode, and no more blocks than cores") {
  const Sandbox sandbox;
  const int64_t line = line_of("barrier");
  CHECK(problems_of(sandbox, "run Faults x=128 trial=barrier schedule=0") ==
        fmt::format("true, needs_schedule_mode warning {}\n", line));
  CHECK(problems_of(sandbox, "run Faults x=64 trial=barrier schedule=0 blocks=1") == "true\n");
  CHECK(problems_of(sandbox, "run Faults x=48x64 trial=barrier blocks=48") == "true\n");
  CHECK(problems_of(sandbox, "run Faults x=49x64 trial=barrier blocks=49") ==
        fmt::format("false, deadlock failure {}\n", line));
  CHECK(problems_of(sandbox, "run Faults x=100x64 trial=tail blocks=100") == "true\n");
}

TEST_CASE("a kernel that hangs is a finding on the line of its loop") {
  const Sandbox sandbox;
  const std::string_view trial = GENERATE("scalar_loop", "vector_loop", "sleep_loop");
  if (kDefersSignals && trial == "scalar_loop") return;
  const std::string command = fmt::format("sweep Faults x=128 trial={} --vary faulty=true,false --run", trial);
  CHECK(problems_of(sandbox, command + " --timeout 0.5") ==
        fmt::format("false, kernel_timeout failure {}\ntrue\n", line_of(trial)));
}

TEST_CASE("a kernel that allocates, recurses or prints without end is stopped on its line") {
  const Sandbox sandbox;
  const auto [trial, code, words] = GENERATE(table<std::string_view, std::string_view, std::string>({
      {"new_loop", "kernel_crash", "keeps allocating"},
      {"malloc_loop", "kernel_crash", "keeps allocating"},
      {"recursion", "kernel_crash", "recurse without end"},
      {"print_loop", "kernel_timeout", "the rest of what the kernel prints is left out"},
      {"c_print_loop", "kernel_timeout", "the rest of what the kernel prints is left out"},
  }));
  if (kIsSanitized && words == "keeps allocating") return;  // the sanitizer's allocator ends the process by itself
  if (kDefersSignals && trial == "c_print_loop") return;
  CAPTURE(trial);
  const std::string command = fmt::format("run Faults x=128 trial={} --timeout 0.5", trial);
  CHECK(problems_of(sandbox, command) == "true\n");
  const Outcome outcome = sandbox.run(fmt::format("tilecalc {} faulty=true{}", command, kPlugin));
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out, has_text(fmt::format("{} at faults.cpp:{},", code, line_of(trial))) && has_text(words));
  CHECK(outcome.out.size() + outcome.err.size() < 1 << 20);
}

TEST_CASE("a wrong result names the store of its first wrong element") {
  const Sandbox sandbox;
  sandbox.output_of(fmt::format("tilecalc run Faults x=128 trial=wrong --save right{}", kPlugin));
  const std::string command = "run Faults x=128 trial=wrong --golden y=right/x.npy";
  CHECK(problems_of(sandbox, command) == "true\n");
  CHECK(problems_of(sandbox, command + " faulty=true") ==
        fmt::format("false, wrong_result failure {}\n", line_of("wrong")));
  CHECK_THAT(sandbox.run(fmt::format("tilecalc {} faulty=true{}", command, kPlugin)).out,
             has_text("core 1, 64 times: y: 64 of 128 values differ; element 64"));
}

TEST_CASE("a kernel for a chip that the engine lacks is refused") {
  const Sandbox sandbox;
  CHECK_THAT(sandbox.run(fmt::format("tilecalc run Faults x=128 trial=none -p 310P3{}", kPlugin)).err,
             has_text("runs only on Ascend910B, Ascend910_93 and Ascend950"));
}

}  // namespace tilecalc::test
