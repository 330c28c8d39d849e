#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "lib/analysis/report/workload.h"

namespace tilecalc {

/// What a report says of one item.
struct ReportRow {
  const WorkItem* item;
  std::string op{};
  std::string shapes{};
  std::string reason{};  // why it was skipped; empty if it was tiled
  double time_share = 0;

  std::optional<uint64_t> key{};
  std::optional<int64_t> block_dim{};
  std::optional<int64_t> idle_cores{};
  Memory fullest = Memory::kUb;
  std::optional<double> fill{};
  std::vector<Hazard> hazards{};
  std::optional<double> estimate{};  // of all the launches, in microseconds
  bool is_estimate_checked = false;

  /// The tiling is the kernel's own for this chip, so a device should have recorded the same block dim.
  bool has_own_tiling = false;

  const std::string& kernel() const { return item->is_of_kernel ? op : item->kernel; }
  bool is_skipped() const { return !reason.empty(); }
  bool is_compared() const { return has_own_tiling && block_dim && item->block_dim; }
  bool disagrees() const { return is_compared() && block_dim != item->block_dim; }
};

struct TiledItem {
  ReportRow row;
  json::Value result{};
  std::string error{};  // if the case is not readable, beside being skipped
};

struct RowWishes {
  bool runs_kernels = true;             // a user's kernel is compiled and run dry, which alone tells its buffers
  std::span<const std::string> keys{};  // those of `explain` are in a result only if they are among these
};

/// Reads and tiles an item. Whatever goes wrong with that, such as a failed build, makes the row a skipped one.
TiledItem tile_item(const WorkItem& item, double all_microseconds, CaseReader& reader, const RowWishes& wishes);

struct ReportTotals {
  struct Time {
    double all = 0;  // each in microseconds
    double covered = 0;
    double with_own_tiling = 0;
  };

  Time time{};
  std::map<std::string, Time> by_kernel{};
  int64_t rows = 0;
  int64_t tiled = 0;
  int64_t compared = 0;  // block dims
  int64_t equal = 0;

  void add(const ReportRow& row);
};

}  // namespace tilecalc
