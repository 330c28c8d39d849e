#include <csignal>
#include <exception>
#include <new>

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
  try {
    Catalogue operators = built_in_operators();
    const app::ExitCode code = app::run_command_line({argv + 1, argv + argc}, operators, console);
    console.flush();
    return static_cast<int>(code);
  } catch (const Error& error) {
    console.complain(error.what());
  } catch (const app::OutputError& error) {
    console.complain(error.what());
  } catch (const std::bad_alloc&) {
    console.complain("out of memory");
  } catch (const std::exception& error) {
    console.complain(fmt::format("internal error: {}", error.what()));
  }
  return static_cast<int>(app::ExitCode::kError);
}
