#include "app/commands.h"
#include "app/common/batch.h"
#include "app/common/interruption.h"
#include "app/run/tensor_saver.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {

ExitCode run_command(const CaseOptions& options, const RunOptions& run_options, const SaveOptions& save,
                     Console& console) {
  Threads threads(options.threads, Interruption::requested);
  std::optional<TensorSaver> saver;
  if (!save.folder.empty()) saver.emplace(save, options.shard);
  Batch batch(options, console);
  const ExitCode code = batch.for_each_case([&](const CaseEntry& entry) {
    require_kernel(*entry.request.op);
    const Result result = tile(entry.request);
    if (!result.accepted()) return batch.report(entry, result, nullptr);
    console.flush();  // the results so far need not wait for a long run
    const RunReport report = run(entry.request, result, run_options, threads);
    if (saver && !report.outputs.empty()) saver->save(entry, result, report.memory);
    return batch.report(entry, result, &report);
  });
  if (saver) saver->finish(batch.cases() > 1);
  return code;
}

}  // namespace tilecalc::app
