// In a package for x86-64, this stands in the place of a program, and starts the build that suits the processor.

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstring>

namespace {

const char* best_level() {
  const bool has_v3 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
  const bool has_v4 = __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd") &&
                      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  if (!has_v3) return "x86-64";
  return has_v4 ? "x86-64-v4" : "x86-64-v3";
}

}  // namespace

int main(int /*argc*/, char** argv) {
  std::array<char, PATH_MAX> path{};
  if (readlink("/proc/self/exe", path.data(), path.size() - 1) > 0) {
    char* name = std::strrchr(path.data(), '/') + 1;
    std::snprintf(name, path.end() - name, "%s/%s/%s", TILECALC_LEVELS_FOLDER, best_level(), TILECALC_PROGRAM);
    execv(path.data(), argv);
  }
  std::fprintf(stderr, "tilecalc: cannot start %s: %m\n", path[0] != '\0' ? path.data() : TILECALC_PROGRAM);
  return 2;
}
