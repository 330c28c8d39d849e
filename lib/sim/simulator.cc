#include "lib/sim/simulator.h"

#include <algorithm>
#include <chrono>

#include "lib/sim/fiber.h"
#include "lib/sim/outputs.h"
#include "lib/sim/scheduler.h"

namespace tilecalc::sim {
namespace {

/// Each site that may be to blame for an uninitialised output costs a run.
constexpr size_t kMostSuspects = 32;

std::vector<std::vector<Reservation>> named_stages(const Run& run) {
  std::vector<std::vector<Reservation>> stages;
  for (const auto& stage : run.stages) {
    stages.emplace_back();
    for (const auto& [site, reservation] : stage) {
      stages.back().emplace_back(reservation).name = run.sites.name_at(site);
    }
  }
  return stages;
}

}  // namespace

Simulator::Simulator(AddressSpace& space, Sites& sites, std::function<void(Core&, uint8_t* const*)> kernel)
    : space_(space), sites_(sites), kernel_(std::move(kernel)), stacks_(std::make_unique<Stacks>()) {}

Simulator::~Simulator() = default;

bool Simulator::run_once(Job& job, Variation variation, bool keeps_outputs) {
  while (true) {
    run_.reset();
    job.before_run();
    run_ = std::make_unique<Run>(Run{.launch = job.launch,
                                     .variation = variation,
                                     .habits = job.habits,
                                     .space = space_,
                                     .sites = sites_,
                                     .shadow_memory = &shadow_memory_,
                                     .memory = {job.launch, space_, job.file, keeps_outputs, &shadow_memory_},
                                     .findings = Findings(sites_)});
    try {
      run_blocks(*run_, *stacks_, [&](Core& core) { kernel_(core, run_->memory.arguments()); });
      return true;
    } catch (const Stopped&) {
      return false;
    } catch (const StartAgain&) {
      continue;
    }
  }
}

Outcome Simulator::run_that_counts(Job& job) {
  bool has_finished = run_once(job, {}, true);
  if (run_->has_read_in_race) {
    // A core that waits for an earlier one never has to wait in this order, so it is not seen to poll.
    run_once(job, {.is_backwards = true}, false);
    has_finished = run_once(job, {}, true);
  }
  Outcome outcome{.end = has_finished ? Outcome::End::kFinished : Outcome::End::kStopped,
                  .printed = run_->printed,
                  .stages = named_stages(*run_)};
  describe_tensors(*run_, has_finished, outcome);
  outcome.problems = run_->findings.sorted();
  return outcome;
}

void Simulator::find_uninitialised(Job& job, Outcome& outcome) {
  struct Effect {
    std::string text;
    Origin origin;
  };
  const auto effect_of = [&](Variation variation) -> std::optional<Effect> {
    if (!run_once(job, variation, false)) return Effect{"whether the kernel reaches its end", {}};
    const auto difference = first_difference(*run_, outcome, job.file);
    if (!difference) return std::nullopt;
    const LaunchTensor& output = job.launch.tensors[difference->tensor];
    return Effect{fmt::format("element {} of {}, which is stored at {},", difference->offset / output.element_bytes,
                              output.name, sites_.place_of(difference->writer.site)),
                  difference->writer};
  };
  const std::map<Site, UndefinedRead> reads = run_->undefined_reads;
  std::optional<Effect> effect = reads.empty() ? std::nullopt : effect_of({.fill = Variation::Fill::kSecond});
  if (!effect) return;

  UndefinedRead culprit{.origin = effect->origin, .what = "the kernel reads memory"};
  size_t tried = 0;
  for (const auto& [site, read] : reads) {
    if (++tried > kMostSuspects) break;
    auto own = reads.size() == 1 ? effect : effect_of({.fill = Variation::Fill::kSecondAtSite, .site = site});
    if (!own) continue;
    culprit = read;
    effect = std::move(own);
    break;
  }
  const auto after_failures = std::ranges::find_if(
      outcome.problems, [](const RunProblem& problem) { return problem.severity != Severity::kFailure; });
  outcome.problems.insert(after_failures,
                          {.hazard = Hazard::kUninitialised,
                           .message = fmt::format("{}, which hold no defined value, and {} depends on what lies there",
                                                  culprit.what, effect->text),
                           .place = sites_.place_of(culprit.origin.site),
                           .core = culprit.origin.core,
                           .other_place = sites_.place_of(effect->origin.site),
                           .other_core = effect->origin.core});
}

Outcome Simulator::launch(const Launch& launch, int file, const std::function<void()>& before_run) {
  const auto start = std::chrono::steady_clock::now();
  Job job{.launch = launch, .file = file, .before_run = before_run};
  Outcome outcome;
  try {
    outcome = run_that_counts(job);
    if (outcome.end == Outcome::End::kFinished) find_uninitialised(job, outcome);
  } catch (const NeedsValues&) {
    outcome = {.end = Outcome::End::kNeedsValues};
  } catch (const Error& error) {
    outcome = {.end = Outcome::End::kRefused, .refusal = error.what()};
  }
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  run_.reset();
  return outcome;
}

Outcome Simulator::give_up(Hazard hazard, const std::string& message, std::span<const uintptr_t> calls) {
  Outcome outcome{.end = Outcome::End::kStopped, .ends_process = true};
  if (!run_) fail("the engine has failed outside any run: it {}", message);
  Origin origin = running_core() != nullptr ? running_core()->origin() : Origin();
  if (const Site site = sites_.of_calls(calls); site != 0) origin.site = site;
  const bool is_from_fill = run_->variation.fill != Variation::Fill::kFirst;
  run_->findings.add(hazard, Severity::kFailure, origin, {}, [&] {
    return fmt::format("the kernel {}{}", message, is_from_fill ? ", given other bytes in uninitialised memory" : "");
  });
  outcome.problems = run_->findings.sorted();
  outcome.printed = run_->printed;
  return outcome;
}

}  // namespace tilecalc::sim
