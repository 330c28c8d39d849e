#include "tilecalc/log_library.h"

#include <cstdarg>
#include <cstdio>
#include <string_view>

#include "current_case.h"

namespace tilecalc_host {
namespace {

void Record(int32_t level, const char* format, va_list arguments) {
  if (CheckLogLevel(OP, level) == 0) return;
  char text[2048];
  const int length = std::vsnprintf(text, sizeof text, format, arguments);
  Runtime::Get().Log(static_cast<TilecalcLevel>(level), "", 0, length < 0 ? format : text);
}

char log_library;  // its address stands for the handle of that library

}  // namespace

void Assume(const char* sentence) { Runtime::Get().Log(TILECALC_ASSUMPTION, "", 0, sentence); }

}  // namespace tilecalc_host

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names
extern "C" {

int32_t CheckLogLevel(int32_t /*module*/, int32_t level) {
  return level == DLOG_ERROR || (level >= 0 && level < DLOG_ERROR && tilecalc_host::LogsEveryLevel()) ? 1 : 0;
}

int32_t AlogCheckDebugLevel(uint32_t /*module*/, int32_t level) { return CheckLogLevel(OP, level); }

void DlogRecord(int32_t /*module*/, int32_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  tilecalc_host::Record(level, format, arguments);
  va_end(arguments);
}

int32_t AlogRecord(uint32_t /*module*/, uint32_t /*kind*/, int32_t level, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  tilecalc_host::Record(level, format, arguments);
  va_end(arguments);
  return 0;
}

// The tilings of library calls load the log library by name, and abort without it.
void* __real_dlopen(const char* file, int flags);
void* __real_dlsym(void* library, const char* name);
int __real_dlclose(void* library);

void* __wrap_dlopen(const char* file, int flags) {
  const std::string name = file != nullptr ? file : "";
  if (name == "libunified_dlog.so" || name == "libslog.so") return &tilecalc_host::log_library;
  void* library = __real_dlopen(file, flags);
  if (library == nullptr) tilecalc_host::Assume(("the source cannot load " + name + ", which CANN may have").c_str());
  return library;
}

void* __wrap_dlsym(void* library, const char* name) {
  if (library != &tilecalc_host::log_library) return __real_dlsym(library, name);
  if (std::string_view(name) == "CheckLogLevel") return reinterpret_cast<void*>(&CheckLogLevel);
  return std::string_view(name) == "DlogRecord" ? reinterpret_cast<void*>(&DlogRecord) : nullptr;
}

int __wrap_dlclose(void* library) { return library == &tilecalc_host::log_library ? 0 : __real_dlclose(library); }
}
// NOLINTEND(bugprone-reserved-identifier)
