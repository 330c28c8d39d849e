#include "app/commands.h"
#include "app/common/batch.h"
#include "app/tile/json_rows.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {

ExitCode tile_command(const CaseOptions& options, Console& console) {
  Batch batch(options, console);
  if (!options.json) {
    return batch.for_each_case(
        [&](const CaseEntry& entry) { return batch.report(entry, tile(entry.request), nullptr); });
  }
  JsonRows rows(console, options.threads);
  batch.listen({.catch_up = [&] { rows.print_all(); }});
  return batch.for_each_text({}, [&](const CaseText& text) {
    const JsonRows::Row& row = rows.add(batch.reader().read(text.object, text.origin, text.form), text.object.value());
    return batch.judge({text, row.request}, row.result, nullptr);
  });
}

}  // namespace tilecalc::app
