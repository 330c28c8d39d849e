#include "lib/plugin/worker/kernel/program.h"

#include <unistd.h>

#include <cstdio>

#include "lib/plugin/abi/program_messages.h"
#include "lib/plugin/worker/kernel/sides.h"
#include "lib/plugin/worker/kernel/watch.h"
#include "lib/plugin/worker/printing.h"
#include "lib/sim/device.h"
#include "lib/sim/instructions/instructions.h"

namespace tilecalc::worker {
namespace {

using End = sim::Outcome::End;

/// The program goes no further than a kernel that has stopped, since its outputs are not there.
void tell(const protocol::ProgramNews& news) {
  show(STDOUT_FILENO, news.outcome.printed);
  send(news);
  if (news.outcome.end != End::kFinished) std::_Exit(EXIT_FAILURE);
}

void refuse(const Error& error) { tell({.outcome = {.end = End::kRefused, .refusal = error.what()}}); }

void log(uint32_t level, const char* /*file*/, uint32_t /*line*/, const char* text) {
  if (level == TILECALC_ERROR) fmt::print(stderr, "{}\n", text);
}

class Program {
 public:
  Program(std::array<const char*, 2> libraries, const protocol::ProgramStart& start)
      : sides_(libraries, {.table = sim::instruction_table(),
                           .first_address = space_.address_of(0),
                           .address_count = sim::AddressSpace::kAddresses,
                           .serve_host = serve_host}),
        simulator_(space_, sides_.sites(),
                   [this](sim::Core& core, uint8_t* const* /*arguments*/) {
                     side_of(core, bodies_)(packed_arguments_);
                     finish_block(core);
                   }),
        device_(start.chip, space_, sides_.sites(), simulator_.allocations, std::bind_front(&Program::launch, this),
                [](const RunProblem& problem) {
                  tell({.outcome = {.end = problem.severity == Severity::kFailure ? End::kStopped : End::kFinished,
                                    .problems = {problem}}});
                }) {
    running = this;
    call_.platform = static_cast<const TilecalcPlatform&>(start.platform);
    call_.log = log;
    for (TilecalcStandBy* stand_by : sides_.exported<TilecalcStandBy>("tilecalc_stand_by")) {
      if (stand_by != nullptr) stand_by(&call_);
    }
    watch(simulator_, sides_.sites(), [this](const sim::Outcome& outcome) {
      news_.outcome = outcome;
      tell(news_);
    });
  }

  int run_main(std::vector<std::string> arguments) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) pointers.push_back(argument.data());
    pointers.push_back(nullptr);
    const auto [of_vector, of_cube] = sides_.exported<sim::Main>("tilecalc_main");
    return (of_vector != nullptr ? of_vector : of_cube)(static_cast<int>(arguments.size()), pointers.data());
  }

 private:
  static int64_t serve_host(const sim::HostCall* call) {
    try {
      return running->device_.serve(*call, running->sides_.sites().of_frame(__builtin_frame_address(0)));
    } catch (const Error& error) {
      refuse(error);
      return 0;
    }
  }

  void launch(const sim::HostCall& call, const sim::Launch& launch, int file) {
    const auto finders = sides_.exported<sim::LaunchFinder>("tilecalc_find_launch");
    for (size_t side = 0; side < finders.size(); ++side) {
      bodies_[side] = finders[side] != nullptr ? finders[side](call.id) : nullptr;
    }
    packed_arguments_ = call.source;
    news_ = {.kernel = call.name, .block_dim = launch.block_dim};
    news_.outcome = launch_in_time(launch, file);
    tell(std::exchange(news_, {}));
  }

  static inline Program* running = nullptr;

  sim::AddressSpace space_;
  Sides sides_;
  sim::Simulator simulator_;
  sim::Device device_;
  TilecalcCall call_{};
  std::array<sim::LaunchBody, 2> bodies_{};
  const void* packed_arguments_ = nullptr;
  protocol::ProgramNews news_;
};

}  // namespace

void run_program(std::array<const char*, 2> libraries) {
  dup2(protocol::kOutputDescriptor, STDOUT_FILENO);
  std::vector<uint64_t> packet;
  protocol::ProgramStart start{};
  try {
    if (protocol::receive_packet(protocol::kSocketDescriptor, packet)) {
      protocol::Decoder(packet).read(start);
      // The program's static objects may still call the device as it exits.
      Program program(libraries, start);
      std::exit(program.run_main(start.arguments));
    }
  } catch (const Error& error) {
    refuse(error);
  }
  std::_Exit(EXIT_FAILURE);
}

}  // namespace tilecalc::worker
