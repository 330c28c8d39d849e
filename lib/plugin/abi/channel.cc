#include "lib/plugin/abi/channel.h"

#include <sys/mman.h>
#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

#include "lib/base/system/process.h"

namespace tilecalc::protocol {
namespace {

/// This limit is above the tensor values of any case, and below what a garbled size is likely to be.
constexpr uint64_t kMostPacketUnits = 1024 * kMiB / sizeof(uint64_t);

/// Repeats a system call until it has moved all of `bytes`.
template <class Byte, class Move>
bool move_all(std::span<Byte> bytes, Move move) {
  while (!bytes.empty()) {
    const ssize_t count = move(bytes.data(), bytes.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    bytes = bytes.subspan(count);
  }
  return true;
}

}  // namespace

void SharedStatus::keep_printed(std::string_view text) {
  text.remove_prefix(text.size() - std::min(text.size(), printed.size()));
  const size_t used = std::min(printed_size.load(), printed.size());
  const size_t kept = std::min(used, printed.size() - text.size());
  std::shift_left(printed.begin(), printed.begin() + used, static_cast<ptrdiff_t>(used - kept));
  std::ranges::copy(text, printed.begin() + kept);
  printed_size = kept + text.size();
}

Observed SharedStatus::observed() const {
  return {.uses = extension.uses,
          .mixed_block_dim = extension.mixed_block_dim,
          .port_without_values = extension.port_without_values,
          .printed = {printed.data(), std::min(printed_size.load(), printed.size())}};
}

void SharedStatus::post(Units reply) {
  const size_t used = units_used;
  if (used > replies.size() || reply.size() > replies.size() - used) return;
  std::ranges::copy(reply, replies.begin() + used);
  units_used.store(used + reply.size(), std::memory_order_release);
}

void SharedStatus::announce_replies() {
  step = Step::kIdle;
  send_packet(kSocketDescriptor, {});
}

SharedStatus& map_shared_status(int descriptor) {
  void* memory = mmap(nullptr, sizeof(SharedStatus), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) fail_system_call("share memory with a plugin");
  return *static_cast<SharedStatus*>(memory);
}

void unmap_shared_status(SharedStatus& shared) { munmap(&shared, sizeof shared); }

bool send_packet(int socket, Units units) {
  // The length and the units are sent together, so that the other side is woken once.
  std::vector<uint64_t> packet(units.size() + 1, units.size());
  std::ranges::copy(units, packet.begin() + 1);
  return move_all(std::as_bytes(std::span(packet)),
                  [&](const void* bytes, size_t size) { return send(socket, bytes, size, MSG_NOSIGNAL); });
}

bool receive_packet(int socket, std::vector<uint64_t>& units) {
  const auto receive = [&](void* bytes, size_t size) { return recv(socket, bytes, size, 0); };
  uint64_t count = 0;
  if (!move_all(std::as_writable_bytes(std::span(&count, 1)), receive) || count > kMostPacketUnits) return false;
  units.resize(count);
  return move_all(std::as_writable_bytes(std::span(units)), receive);
}

}  // namespace tilecalc::protocol
