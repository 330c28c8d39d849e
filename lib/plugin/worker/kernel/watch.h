#pragma once

#include <functional>

#include "lib/plugin/abi/channel.h"
#include "lib/sim/simulator.h"

// Turns a crash, a hang or an endless allocation of the user's code into an outcome.
namespace tilecalc::worker {

/// What a kernel prints goes into the outcome, which has a limit. What a program prints outside its kernels is shown.
void print_for_kernel(int descriptor, std::string_view text);

/// From now on, a signal gives `answer` an outcome, and ends the process.
void watch(sim::Simulator& simulator, sim::Sites& sites, std::function<void(const sim::Outcome&)> answer);

/// After `watch`, stops a kernel that sleeps without end too. That takes SIGALRM, which a program may want for itself.
void limit_sleep();

/// Runs a launch under its limits of time and memory.
sim::Outcome launch_in_time(const sim::Launch& launch, int file);

template <class Message>
void send(const Message& message) {
  protocol::Encoder encoder;
  encoder.write(message);
  protocol::send_packet(protocol::kSocketDescriptor, encoder.units());
}

}  // namespace tilecalc::worker
