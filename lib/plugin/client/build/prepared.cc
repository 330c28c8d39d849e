#include "lib/plugin/client/build/prepared.h"

#include <array>
#include <chrono>
#include <map>
#include <set>

#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/base/files/output_file.h"
#include "lib/base/system/folders.h"
#include "lib/plugin/client/build/cache.h"
#include "lib/plugin/client/build/symbols.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

Prepared prepared_in(const Path& folder) {
  return {.key = folder.filename(),
          .header = folder / "core.h",
          .runtime = folder / "runtime.o",
          .runtime_symbols = folder / "runtime.symbols"};
}

std::set<Path> files_under(const Path& folder) {
  std::set<Path> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.insert(entry.path());
  }
  return files;
}

// The contents count and not the times, so that a cache which CI restores beside a new installation still fits.
std::string key_of(const Compiler& compiler, const Arguments& definitions) {
  std::string facts = compiler.identity() + join(definitions, "\n");
  for (const Path& file : files_under(compiler.kit())) facts += file.string() + read_bytes(file);
  return fingerprint(facts);
}

/// Removes all but the latest sets, as each takes up to 60 MB. One used within the hour stays: a build may need it.
void prune_sets() {
  constexpr size_t kMostKept = 10;
  std::error_code ignored;
  std::multimap<fs::file_time_type, Path, std::greater<>> by_use;
  for (const fs::directory_entry& entry : fs::directory_iterator(cache_folder(), ignored)) {
    if (entry.path().filename() != "built") by_use.emplace(entry.last_write_time(ignored), entry.path());
  }
  size_t rank = 0;
  for (const auto& [used, entry] : by_use) {
    if (++rank > kMostKept && fs::file_time_type::clock::now() - used > std::chrono::hours(1)) {
      fs::remove_all(entry, ignored);
    }
  }
}

/// Describes the contents of a set, so that one which a full disk or a cleaner has damaged is told apart. The
/// precompiled header is too large to read for each build, but any write changes its time.
std::string seal_of(const Path& folder) {
  const Prepared set = prepared_in(folder);
  const InputFile precompiled = InputFile::open_regular(set.header.string() + ".gch");
  return fmt::format("{} {} {}\n",
                     fingerprint(read_bytes(set.header) + read_bytes(set.runtime) + read_bytes(set.runtime_symbols)),
                     precompiled.size().value_or(0), precompiled.version());
}

bool is_intact(const Path& folder) {
  try {
    return read_bytes(folder / "seal") == seal_of(folder);
  } catch (const Error&) {
    return false;
  }
}

void make(const Path& folder, const Compiler& compiler, const Arguments& definitions, Threads& threads) {
  const Prepared set = prepared_in(folder);
  const Path sources = compiler.kit() / "runtime";
  std::string whole_runtime;
  for (const Path& file : files_under(sources)) {
    if (file.extension() == ".cc") whole_runtime += fmt::format("#include \"{}\"\n", file.filename().string());
  }
  write_text(folder / "runtime.cc", whole_runtime);
  write_text(set.header, "#include \"tilecalc/core.h\"\n");
  // Without debug information of its own, the runtime is never named as the place of a crash.
  std::array<Arguments, 2> jobs = {
      Arguments{"-O1", "-g0", "-iquote", sources, "-c", folder / "runtime.cc", "-o", set.runtime},
      Arguments{"-x", "c++-header", compiler.stand_ins() / "tilecalc/core.h", "-o", set.header.string() + ".gch"}};
  std::array<ToolOutcome, 2> outcomes;
  threads.for_each(jobs.size(), [&](int64_t job) {
    jobs.at(job).insert(jobs.at(job).end(), definitions.begin(), definitions.end());
    outcomes.at(job) = compiler.run(jobs.at(job));
  });
  if (threads.must_stop()) throw Interrupted();
  for (const auto& [succeeded, messages] : outcomes) {
    if (!succeeded) fail("the compiler fails on tilecalc's own headers; check $CXX and $CXXFLAGS:\n{}", trim(messages));
  }
  write_text(set.runtime_symbols, list_symbols(set.runtime));
  write_text(folder / "seal", seal_of(folder));
}

}  // namespace

Prepared prepare(const Compiler& compiler, const Arguments& definitions, Threads& threads) {
  // A macro with a reserved name may configure the standard library, so the header and the runtime need it too.
  Arguments reserved;
  for (const std::string& definition : definitions) {
    if (definition.starts_with('_')) reserved.push_back("-D" + definition);
  }
  const Path folder = cache_folder() / key_of(compiler, reserved);
  const CacheEntry turn("set", folder.string());
  std::error_code ignored;
  if (!is_intact(folder)) {
    fs::remove_all(folder, ignored);
    const ScratchFolder draft(cache_folder());
    make(draft.path(), compiler, reserved, threads);
    fs::rename(draft.path(), folder, ignored);
    prune_sets();
  }
  fs::last_write_time(folder, fs::file_time_type::clock::now(), ignored);
  return prepared_in(folder);
}

}  // namespace tilecalc
