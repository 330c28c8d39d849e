#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <vector>

#include "lib/base/numbers.h"
#include "lib/plugin/abi/messages.h"

// How messages travel. The worker first sends a packet with its `Greeting`. From then on, tilecalc sends a packet of
// requests, and the worker posts its replies in `SharedStatus` and answers with an empty packet.
namespace tilecalc::protocol {

// The descriptors that the worker inherits.
inline constexpr int kSocketDescriptor = 3;
inline constexpr int kSharedDescriptor = 4;

/// Memory that both sides map. What the plugin's code has logged here outlives a crash of that code, and costs no
/// system call.
struct SharedStatus {
  // tilecalc watches these two, to tell a step that hangs from a long batch.
  std::atomic<uint64_t> steps_begun;
  std::atomic<Step> step;

  // The return addresses at a fatal signal.
  std::atomic<int> frame_count;
  std::array<void*, 64> frames;

  std::atomic<uint64_t> units_used;
  std::array<uint64_t, 4 * kMiB / sizeof(uint64_t)> replies;

  /// Appends an encoded reply, whole or not at all.
  void post(Units reply);

  /// Tells tilecalc that the replies are ready.
  void announce_replies();
};

SharedStatus& map_shared_status(int descriptor);
void unmap_shared_status(SharedStatus& shared);

// A packet is a length and then that many units. Each of these returns false if the other side is gone.
bool send_packet(int socket, Units units);
bool receive_packet(int socket, std::vector<uint64_t>& units);

}  // namespace tilecalc::protocol
