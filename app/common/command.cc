#include "app/common/command.h"

#include <exception>
#include <new>

namespace tilecalc::app {

ExitCode report_errors(Console& console, const Action& action) {
  try {
    const ExitCode code = action();
    console.flush();
    return code;
  } catch (const Error& error) {
    console.complain(error.what());
  } catch (const OutputError& error) {
    console.complain(error.what());
  } catch (const std::bad_alloc&) {
    console.complain("out of memory");
  } catch (const std::exception& error) {
    console.complain(fmt::format("internal error: {}", error.what()));
  }
  return ExitCode::kError;
}

}  // namespace tilecalc::app
