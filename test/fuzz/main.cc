// For libFuzzer. $FUZZ_TARGET names the target; without it, the names are listed.

#include <cstdint>
#include <cstdlib>
#include <filesystem>

#include "lib/base/error.h"
#include "lib/base/files/output_file.h"
#include "lib/base/system/process.h"
#include "test/fuzz/targets.h"

namespace {

const tilecalc::fuzz::Target* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

/// Writes the target's seeds into the folder $FUZZ_SEEDS.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace tilecalc;
  const auto index = index_of(fuzz::targets(), environment("FUZZ_TARGET"));
  if (!index) {
    fmt::print("{}\n", join(names_of(fuzz::targets()), "\n"));
    std::exit(EXIT_SUCCESS);
  }
  chosen = &fuzz::targets()[*index];
  const std::filesystem::path folder = environment("FUZZ_SEEDS");
  for (size_t seed = 0; !folder.empty() && seed < chosen->seeds.size(); ++seed) {
    write_text(folder / fmt::format("seed-{}", seed), chosen->seeds[seed]);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    chosen->take({reinterpret_cast<const char*>(data), size});
  } catch (const tilecalc::Error&) {
    return 0;  // a refusal is an answer
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming)
