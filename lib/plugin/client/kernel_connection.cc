#include "lib/plugin/client/kernel_connection.h"

#include <unistd.h>

#include "lib/base/system/folders.h"
#include "lib/plugin/abi/channel.h"

namespace tilecalc::plugin {

constexpr std::string_view kShare = "share tensors with a kernel";

TensorFileInMemory::TensorFileInMemory() : file_(file_in_memory(kShare)) {}

void TensorFileInMemory::resize(int64_t bytes) const {
  if (ftruncate(file_.number(), bytes) != 0) fail_system_call(kShare);
}

void TensorFileInMemory::write(int64_t offset, std::span<const std::byte> bytes) const {
  write_at(file_.number(), offset, bytes);
}
void TensorFileInMemory::read(int64_t offset, std::span<std::byte> bytes) const {
  read_at(file_.number(), offset, bytes);
}

std::vector<std::string> worker_command(const DeviceLibraries& libraries) {
  return {installed_path("libexec/tilecalc/tilecalc-kernel-worker"), libraries.vector, libraries.cube};
}

struct KernelConnection::Worker {
  Worker(const DeviceLibraries& libraries, const Descriptor& tensors, std::pair<Descriptor, Descriptor> sockets)
      : process(worker_command(libraries),
                {{&sockets.second, protocol::kSocketDescriptor}, {&tensors, protocol::kSharedDescriptor}}),
        socket(std::move(sockets.first)) {}

  Process process;
  Descriptor socket;
};

KernelConnection::KernelConnection(DeviceLibraries libraries, const TensorFileInMemory& tensors)
    : libraries_(std::move(libraries)), tensors_(tensors) {}

KernelConnection::~KernelConnection() = default;

// The worker keeps the time limit itself, since it alone knows how much of the time the machine has given it.
sim::Outcome KernelConnection::exchange(const sim::Launch& launch, const Threads& threads) {
  // The worker is kept only if it has answered, and will go on.
  std::unique_ptr<Worker> worker = std::move(worker_);
  if (!worker) worker = std::make_unique<Worker>(libraries_, tensors_.descriptor(), socket_pair("connect to a kernel"));
  protocol::Encoder encoder;
  encoder.write(launch);
  const bool is_sent = protocol::send_packet(worker->socket.number(), encoder.units());
  if (is_sent) wait_for_input(worker->socket, threads);
  sim::Outcome outcome;
  std::vector<uint64_t> packet;
  if (is_sent && protocol::receive_packet(worker->socket.number(), packet)) {
    protocol::Decoder(packet).read(outcome);
    if (!outcome.ends_process) worker_ = std::move(worker);
    return outcome;
  }
  outcome.end = sim::Outcome::End::kStopped;
  outcome.problems = {{.hazard = Hazard::kKernelCrash, .message = "the kernel " + exit_text(worker->process.wait())}};
  return outcome;
}

}  // namespace tilecalc::plugin
