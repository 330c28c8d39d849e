#include <csignal>
#include <exception>
#include <new>

#include "app/common/command.h"
#include "ops/operators.h"

int main(int argc, char** argv) {
  using namespace tilecalc;
  // A closed pipe or a full quota then fails the write, which is reported.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);  // if the caller ignores it, no child's status can be had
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
