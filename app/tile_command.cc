#include "app/batch.h"
#include "app/commands.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {

ExitCode tile_command(const CaseOptions& options, Console& console) {
  Batch batch(options, console);
  return batch.for_each_case([&](const CaseEntry& entry) { return batch.report(entry, tile(entry.request), nullptr); });
}

}  // namespace tilecalc::app
