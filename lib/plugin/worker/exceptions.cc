#include "lib/plugin/worker/exceptions.h"

#include <cxxabi.h>
#include <dlfcn.h>

#include <cstdlib>
#include <exception>
#include <typeinfo>

#include "lib/base/format.h"
#include "lib/plugin/abi/demangle.h"

namespace tilecalc::worker {
namespace {

/// A packaged worker has its C++ runtime linked in, and the library loads the system's. Only that one knows of the
/// library's exceptions, so its functions are looked up through the library.
struct Runtime {
  decltype(abi::__cxa_current_exception_type)* current_type = nullptr;
  decltype(abi::__cxa_rethrow)* rethrow = nullptr;
  void (*report)(const std::string&) = nullptr;
} runtime;

std::string describe_exception(const std::type_info& type) {
  std::string text = demangled(type.name());
  try {
    runtime.rethrow();
  } catch (const std::exception& error) {
    return fmt::format("{} ({:.4096})", text, error.what());
  } catch (...) {
    return text;
  }
  return text;
}

[[noreturn]] void on_terminate() {
  if (const std::type_info* type = runtime.current_type()) runtime.report(describe_exception(*type));
  std::abort();
}

template <class Function>
Function* function_in(void* library, const char* symbol, Function* own) {
  void* found = dlsym(library, symbol);
  return found != nullptr ? reinterpret_cast<Function*>(found) : own;
}

}  // namespace

void watch_for_exceptions(void* library, void (*report)(const std::string&)) {
  runtime = {.current_type = function_in(library, "__cxa_current_exception_type", abi::__cxa_current_exception_type),
             .rethrow = function_in(library, "__cxa_rethrow", abi::__cxa_rethrow),
             .report = report};
  function_in(library, "_ZSt13set_terminatePFvvE", std::set_terminate)(on_terminate);
}

}  // namespace tilecalc::worker
