#include <cstdio>
#include <cstdlib>

#include "current_case.h"

namespace tilecalc_host {

// The client tells this clause from a function's name by the word --with.
void ReachLacking(const char* what) {
  const std::string clause =
      std::string(what) + ", which tilecalc's own lacks; add --with FOLDER, for your checkout of CANN's asc-devkit";
  if (const auto end_case = Runtime::Get().settings.reach_closed_source) end_case(clause.c_str());
  std::fflush(nullptr);
  std::fprintf(stderr, "the program calls %s\n", clause.c_str());
  std::_Exit(EXIT_FAILURE);
}

}  // namespace tilecalc_host
