#include "lib/sim/simulator.h"

#include <algorithm>
#include <chrono>

#include "lib/sim/fiber.h"
#include "lib/sim/outputs.h"
#include "lib/sim/recorder.h"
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
    const auto start = std::chrono::steady_clock::now();
    const CoreMix presumed{.cubes = job.launch.block_cubes, .vectors = job.launch.block_vectors};
    run_ =
        std::make_unique<Run>(Run{.launch = job.launch,
                                  .mix = job.habits.type ? job.habits.type->mix : presumed,
                                  .variation = variation,
                                  .habits = job.habits,
                                  .space = space_,
                                  .sites = sites_,
                                  .shadow_memory = &shadow_memory_,
                                  .memory = {job.launch, allocations, space_, job.file, keeps_outputs, &shadow_memory_},
                                  .findings = Findings(sites_)});
    job.preparing += std::chrono::steady_clock::now() - start;
    if (keeps_outputs && job.launch.timing != Timing::kNone) run_->recorder = std::make_shared<Recorder>(job.launch);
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
                  .cores = job.launch.block_dim * run_->block_size(),
                  .printed = run_->printed,
                  .stages = named_stages(*run_)};
  describe_tensors(*run_, has_finished, job.file, outcome);
  outcome.problems = run_->findings.sorted();
  if (has_finished && run_->recorder) outcome.estimate = run_->recorder->estimate(sites_);
  return outcome;
}

std::vector<Simulator::Effect> Simulator::effects_of(Job& job, Variation variation, const Outcome& outcome) {
  if (!run_once(job, variation, false)) return {{.text = "whether the kernel reaches its end"}};
  std::vector<Effect> effects;
  for (const auto& [number, offset, writer] : first_differences(*run_, outcome, job.file)) {
    const GlobalTensor& tensor = run_->memory.tensors()[number];
    const std::string part = tensor.allocation != nullptr
                                 ? fmt::format("byte {}", offset)
                                 : fmt::format("element {}", offset / job.launch.tensors[number].element_bytes);
    effects.push_back(
        {.text = fmt::format("{} of {}, which is stored at {},", part, tensor.name, sites_.place_of(writer.site)),
         .origin = writer,
         .allocation = tensor.allocation,
         .offset = offset});
  }
  return effects;
}

void Simulator::report_uninitialised(const UndefinedRead& culprit, const Effect& effect, Outcome& outcome) {
  RunProblem problem{.hazard = Hazard::kUninitialised,
                     .message = fmt::format("{}, which hold no defined value, and {} depends on what lies there",
                                            culprit.what, effect.text),
                     .place = sites_.place_of(culprit.origin.site),
                     .core = culprit.origin.core,
                     .other_place = sites_.place_of(effect.origin.site),
                     .other_core = effect.origin.core};
  if (effect.allocation != nullptr) {
    effect.allocation->doubt = {effect.offset, std::move(problem)};
    return;
  }
  const auto after_failures = std::ranges::find_if(
      outcome.problems, [](const RunProblem& each) { return each.severity != Severity::kFailure; });
  outcome.problems.insert(after_failures, std::move(problem));
}

void Simulator::find_uninitialised(Job& job, Outcome& outcome) {
  const std::map<Site, UndefinedRead> reads = run_->undefined_reads;
  if (reads.empty()) return;
  std::vector<Effect> unexplained = effects_of(job, {.fill = Variation::Fill::kSecond}, outcome);
  size_t tried = 0;
  for (const auto& [site, read] : reads) {
    if (unexplained.empty() || ++tried > kMostSuspects) break;
    const std::vector<Effect> effects =
        reads.size() == 1 ? unexplained
                          : effects_of(job, {.fill = Variation::Fill::kSecondAtSite, .site = site}, outcome);
    for (const Effect& effect : effects) {
      const auto is_same = [&](const Effect& other) { return other.allocation == effect.allocation; };
      if (std::erase_if(unexplained, is_same) > 0) report_uninitialised(read, effect, outcome);
    }
  }
  for (const Effect& effect : unexplained) {
    report_uninitialised({.origin = effect.origin, .what = "the kernel reads memory"}, effect, outcome);
  }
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
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start - job.preparing).count();
  run_.reset();
  return outcome;
}

Outcome Simulator::give_up(Hazard hazard, const std::string& message, std::span<const uintptr_t> calls) {
  Outcome outcome{.end = Outcome::End::kStopped, .ends_process = true};
  if (!run_) {
    outcome.problems = {
        {.hazard = hazard, .message = "the program " + message, .place = sites_.place_of(sites_.of_calls(calls))}};
    return outcome;
  }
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
