#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>
#include <vector>

#include "lib/base/numbers.h"
#include "lib/plugin/abi/messages.h"

// How messages travel. The worker first sends a packet with its `Greeting`. From then on, tilecalc sends a packet of
// requests, and the worker's server posts replies in `SharedStatus` and answers with an empty packet.
namespace tilecalc::protocol {

// The descriptors that the worker inherits.
inline constexpr int kSocketDescriptor = 3;
inline constexpr int kSharedDescriptor = 4;

/// Sent to the worker of a plugin that counts its lines, this has a server that hangs write the counts and die.
inline constexpr int kGiveUpSignal = SIGUSR1;

/// Memory that both sides map. A message that is posted here survives a crash of the plugin, and costs no system call.
struct SharedStatus {
  // tilecalc watches these two, to tell a step that hangs from a long batch.
  std::atomic<uint64_t> steps_begun;
  std::atomic<Step> step;

  // The server's signal handler leaves its backtrace here after a crash.
  std::atomic<int> frame_count;
  std::array<void*, 64> frames;

  // These outlive a crash here, for the `Death`.
  TilecalcExtension extension;
  std::atomic<size_t> printed_size;
  std::array<char, 2 * kKiB> printed;

  std::atomic<uint64_t> units_used;
  std::array<uint64_t, 4 * kMiB / sizeof(uint64_t)> replies;

  /// Appends to `printed`, which loses its start when it is full.
  void keep_printed(std::string_view text);

  Observed observed() const;

  /// Appends an encoded reply. A reply that does not fit is dropped whole.
  void post(Units reply);

  /// Tells tilecalc that the replies are ready.
  void announce_replies();
};

SharedStatus& map_shared_status(int descriptor);
void unmap_shared_status(SharedStatus& shared);

// A packet is a length and then that many units. These return false if the other side is gone.
bool send_packet(int socket, Units units);
bool receive_packet(int socket, std::vector<uint64_t>& units);

}  // namespace tilecalc::protocol
