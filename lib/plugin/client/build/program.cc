#include "lib/plugin/client/build/program.h"

#include "lib/plugin/client/build/facts.h"
#include "lib/plugin/client/build/linkage.h"

namespace tilecalc {

Path build_program(const ProgramSources& sources, const SourceOptions& options, const BuildListener& listener,
                   Threads& threads) {
  Workspace workspace(find_sources({sources.source}), options, listener, threads, {full_path(sources.stand_ins)});
  const CacheEntry entry("program", workspace.key());
  Paths files = workspace.own().files;
  for (const Path& file : sources.support) files.push_back(full_path(file));
  Linkage linkage(workspace, entry);
  linkage.require(workspace.compile(files));
  linkage.complete([](const Path& /*source*/) {});
  Path program = entry / "program";
  linkage.link(program, facts_source({}, {}), files.size(), {});
  return program;
}

}  // namespace tilecalc
