#include "lib/plugin/worker/printing.h"

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <streambuf>

namespace tilecalc::worker {
namespace {

void (*current_listener)(std::string_view) = nullptr;

ssize_t pass_on(void* /*cookie*/, const char* bytes, size_t size) {
  const ssize_t written = write(STDERR_FILENO, bytes, size);
  const size_t taken = written > 0 ? written : size;  // the listener has a use for text that cannot be shown
  current_listener({bytes, taken});
  return static_cast<ssize_t>(taken);
}

/// The standard streams hold the `FILE` that they started with, and would not follow `stdout` to a new one.
class StdoutBuffer final : public std::streambuf {
 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    return static_cast<std::streamsize>(std::fwrite(bytes, 1, size, stdout));
  }
  int_type overflow(int_type letter) override { return letter == traits_type::eof() ? 0 : std::fputc(letter, stdout); }
};

}  // namespace

void listen_to_printing(void (*listener)(std::string_view text)) {
  current_listener = listener;
  std::FILE* stream = fopencookie(nullptr, "w", {.read = nullptr, .write = pass_on, .seek = nullptr, .close = nullptr});
  if (stream == nullptr) return;
  std::setvbuf(stream, nullptr, _IONBF, 0);
  stdout = stderr = stream;
  static auto* const buffer = new StdoutBuffer();  // never destroyed, since the plugin's destructors may print
  for (std::ostream* each : {&std::cout, &std::cerr, &std::clog}) each->rdbuf(buffer);
}

}  // namespace tilecalc::worker
