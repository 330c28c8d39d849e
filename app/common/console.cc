#include "app/common/console.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include "lib/base/format.h"
#include "lib/base/system/process.h"

namespace tilecalc::app {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

bool takes_escapes(int descriptor) { return isatty(descriptor) != 0 && environment("TERM") != "dumb"; }

void write_to(std::FILE* stream, std::string_view text) {
  if (!text.empty()) std::fwrite(text.data(), 1, text.size(), stream);  // an empty view may hold a null pointer
}

}  // namespace

Console::Console()
    : coloured_(takes_escapes(STDOUT_FILENO) && environment("NO_COLOR").empty()),
      can_show_status_(takes_escapes(STDERR_FILENO)) {}

void Console::print(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  clear_status();
  write_to(stdout, text);
  keep_write_error();
  require_written();
}

void Console::flush() {
  const std::scoped_lock lock(mutex_);
  std::fflush(stdout);
  keep_write_error();
  require_written();
}

void Console::note(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  clear_status();
  std::fflush(stdout);
  keep_write_error();
  write_to(stderr, text);
}

// `note` does not throw, so the failure of its flush is reported later, when `errno` has changed.
void Console::keep_write_error() {
  if (write_error_ == 0 && std::ferror(stdout) != 0) write_error_ = errno != 0 ? errno : EIO;
}

void Console::require_written() const {
  if (write_error_ == 0) return;
  throw OutputError(fmt::format("cannot write to standard output: {}", std::generic_category().message(write_error_)));
}

void Console::complain(std::string_view message) { note(fmt::format("tilecalc: {}\n", message)); }

std::string Console::styled(Style style, std::string_view text) const {
  constexpr auto kCodes = std::to_array<std::string_view>({"1", "2", "32", "33", "1;31"});  // in the order of the enum
  return coloured_ ? fmt::format("\033[{}m{}\033[0m", kCodes.at(static_cast<size_t>(style)), text) : std::string(text);
}

void Console::show_status(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  write_to(stderr, fmt::format("{}{}", kEraseLine, text));
  status_shown_ = true;
}

void Console::clear_status() {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(status_shown_, false)) write_to(stderr, kEraseLine);
}

}  // namespace tilecalc::app
