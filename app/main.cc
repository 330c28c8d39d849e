#include <csignal>

#include "app/common/command.h"
#include "lib/base/system/temporary.h"
#include "ops/operators.h"

int main(int argc, char** argv) {
  using namespace tilecalc;
  // With these signals ignored, a closed pipe or a full quota makes the write fail, and that failure is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if the parent left it ignored, waitpid could not get a child's status
  remove_temporaries_on_signals();
  app::Console console;
  return static_cast<int>(app::report_errors(console, [&] {
    Catalogue operators = built_in_operators();
    return app::run_command_line({argv + 1, argv + argc}, operators, console);
  }));
}
