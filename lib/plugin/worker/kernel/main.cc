// The kernel's worker is the only process in which a user's kernel runs. It loads one compiled kernel, and answers each
// `Launch` with an `Outcome`. If the kernel crashes or hangs, it answers from the signal's handler, and ends.

#include <cstdio>

#include "lib/plugin/abi/program_messages.h"
#include "lib/plugin/worker/kernel/program.h"
#include "lib/plugin/worker/kernel/sides.h"
#include "lib/plugin/worker/kernel/watch.h"
#include "lib/plugin/worker/printing.h"
#include "lib/sim/instructions/instructions.h"

namespace tilecalc::worker {
namespace {

void serve(std::array<const char*, 2> libraries) {
  sim::AddressSpace space;
  Sides sides(libraries, {.table = sim::instruction_table(),
                          .first_address = space.address_of(0),
                          .address_count = sim::AddressSpace::kAddresses});
  const auto entries = sides.exported<sim::Entry>("tilecalc_entry");
  sim::Simulator simulator(space, sides.sites(), [&](sim::Core& core, uint8_t* const* arguments) {
    side_of(core, entries)(arguments);
    finish_block(core);
  });
  watch(simulator, sides.sites(), send<sim::Outcome>);
  limit_sleep();
  sim::Launch next;
  for (std::vector<uint64_t> packet; protocol::receive_packet(protocol::kSocketDescriptor, packet);) {
    protocol::Decoder(packet).read(next);
    send(launch_in_time(next, protocol::kSharedDescriptor));
  }
  std::_Exit(EXIT_SUCCESS);  // a kernel's static objects would call the engine as they end
}

}  // namespace
}  // namespace tilecalc::worker

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the handler of SIGABRT reports it
  using namespace tilecalc;
  const bool is_program = argc == 4 && argv[3] == protocol::kRunProgram;
  if (argc != 3 && !is_program) {
    std::fputs("tilecalc starts this program by itself, to run a kernel\n", stderr);
    return EXIT_FAILURE;
  }
  become_worker();
  worker::redirect_printing(worker::print_for_kernel);
  if (is_program) worker::run_program({argv[1], argv[2]});
  try {
    worker::serve({argv[1], argv[2]});
  } catch (const Error& error) {
    std::vector<uint64_t> packet;
    protocol::receive_packet(protocol::kSocketDescriptor, packet);
    worker::send(sim::Outcome{.end = sim::Outcome::End::kRefused, .refusal = error.what(), .ends_process = true});
  }
  return EXIT_FAILURE;
}
