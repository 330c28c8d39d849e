#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "lib/sim/findings.h"
#include "lib/sim/global_memory.h"
#include "lib/sim/interface/common.h"

namespace tilecalc::sim {

inline constexpr int64_t kCacheLine = 64;

// Each of these ends a run, from the middle of an instruction.
struct Stopped {};      // at a problem that has been reported
struct StartAgain {};   // the `Habits` have grown
struct NeedsValues {};  // a dry run has read a value that it has not computed

class Recorder;

/// What earlier runs of a launch have shown about the kernel.
struct Habits {
  std::set<size_t> written_inputs;  // the reads of the other inputs need no record
  std::set<Site> polling_sites;     // reads that wait for another core, and so do not race with it
  std::optional<TypeDeclaration> type;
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
  CoreClocks clocks{};
};

/// A cross-core flag that all of its senders have set.
struct Signal {
  std::shared_ptr<const CoreClocks> clocks;
  bool is_from_other_blocks;
};

/// What passes from core to core through one word of global memory.
struct Baton {
  CoreClocks clocks{};
  std::map<int64_t, std::deque<CoreClocks>> turns{};  // those that each block has been given and has not yet taken
};

/// What the cores of one run share. They are numbered block by block, and in each the vector cores come first.
struct Run {
  int32_t block_size() const { return mix.cubes + mix.vectors; }
  bool is_cube(uint32_t core) const { return std::cmp_greater_equal(core % block_size(), mix.vectors); }

  /// Returns what `GetBlockIdx` gives on a core, by which users know it.
  int64_t index_of_core(uint32_t core) const {
    const int64_t block = core / block_size();
    return is_cube(core) ? block : (block * mix.vectors) + (core % block_size());
  }

  std::string name_of_core(uint32_t core) const {
    if (block_size() == 1) return fmt::format("core {}", core);
    return fmt::format("{} core {}", is_cube(core) ? "cube" : "vector", index_of_core(core));
  }

  Origin origin_of(const Access& access) const {
    return {.site = access.site,
            .core = index_of_core(access.core),
            .is_cube_beside_vectors = mix.vectors > 0 && is_cube(access.core)};
  }

  const Launch& launch;
  CoreMix mix;
  Variation variation;
  Habits& habits;
  AddressSpace& space;
  Sites& sites;
  std::pmr::memory_resource* shadow_memory;
  GlobalMemory memory;
  Findings findings;
  std::shared_ptr<Recorder> recorder{};  // if the run is timed

  std::map<Site, UndefinedRead> undefined_reads{};
  bool has_read_in_race = false;  // such a read may be a poll that found its flag at once

  /// The cache lines that hold a scalar store which no other core can be sure to see, by their address and core.
  std::set<std::pair<uintptr_t, uint32_t>> dirty_lines{};
  bool has_scalar_stores = false;

  /// The key is the first sender, the channel (see `Core::sent`), and how often each sender had used that before.
  std::map<std::tuple<uint32_t, int64_t, int64_t>, Round> rounds{};
  std::map<std::pair<uint32_t, int64_t>, std::deque<Signal>> signals{};  // by the receiver and the flag
  std::map<uint64_t, Baton> batons{};                                    // by the address
  std::map<uint32_t, CoreClocks> last_writes{};  // by core. It is kept only for a kernel that polls

  std::vector<std::vector<std::pair<Site, Reservation>>> stages{};
  std::string printed{};
};

}  // namespace tilecalc::sim
