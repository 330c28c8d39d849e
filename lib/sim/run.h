#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "lib/sim/findings.h"
#include "lib/sim/global_memory.h"

namespace tilecalc::sim {

inline constexpr int64_t kCacheLine = 64;

// Each of these ends a run, from the middle of an instruction.
struct Stopped {};      // at a problem that has been reported
struct StartAgain {};   // the `Habits` have grown
struct NeedsValues {};  // a dry run has read a value that it has not computed

/// What earlier runs of a launch have shown about the kernel.
struct Habits {
  std::set<size_t> written_inputs;  // the reads of the other inputs need no record
  std::set<Site> polling_sites;     // reads that wait for another core, and so do not race with it
};

/// What sets the runs of one launch apart.
struct Variation {
  enum class Fill : uint8_t { kFirst, kSecond, kSecondAtSite };

  Fill fill = Fill::kFirst;  // of uninitialised memory
  Site site = 0;
  bool is_backwards = false;  // the last block starts first
};

/// The first read of uninitialised memory at one site.
struct UndefinedRead {
  Origin origin;
  std::string what;
};

/// The cores that have reached one barrier, or set one flag, for the same time.
struct Round {
  int64_t arrived = 0;
  int64_t left = 0;
  CoreClocks clocks{};
};

/// What the cores of one run share.
struct Run {
  const Launch& launch;
  Variation variation;
  Habits& habits;
  AddressSpace& space;
  Sites& sites;
  std::pmr::memory_resource* shadow_memory;
  GlobalMemory memory;
  Findings findings;

  std::map<Site, UndefinedRead> undefined_reads{};
  bool has_read_in_race = false;  // such a read may be a poll that found its flag at once

  /// The cache lines that hold a scalar store which no other core can be sure to see, by their address and core.
  std::set<std::pair<uintptr_t, uint32_t>> dirty_lines{};
  bool has_scalar_stores = false;

  std::map<std::pair<int64_t, int64_t>, Round> rounds{};  // by the flag, and by how often it was set before
  std::map<uint32_t, CoreClocks> last_writes{};           // by core. It is kept only for a kernel that polls

  std::vector<std::vector<std::pair<Site, Reservation>>> stages{};
  std::string printed{};
};

}  // namespace tilecalc::sim
