#include "lib/plugin/worker/printing.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <streambuf>

namespace tilecalc::worker {
namespace {

Printer current_printer = show;

template <int kDescriptor>
std::FILE* open_stream() {
  const auto pass_on = [](void* /*cookie*/, const char* bytes, size_t size) {
    current_printer(kDescriptor, {bytes, size});
    return static_cast<ssize_t>(size);
  };
  std::FILE* stream = fopencookie(nullptr, "w", {.read = nullptr, .write = pass_on, .seek = nullptr, .close = nullptr});
  stream->_fileno = kDescriptor;  // for code that goes by `fileno`, as `sync_with_stdio(false)` does
  std::setvbuf(stream, nullptr, _IONBF, 0);
  return stream;
}

/// The standard streams hold the `FILE` that they started with, and would not follow `stdout` to a new one.
class FileBuffer final : public std::streambuf {
 public:
  explicit FileBuffer(std::FILE* file) : file_(file) {}

 protected:
  std::streamsize xsputn(const char* bytes, std::streamsize size) override {
    return static_cast<std::streamsize>(std::fwrite(bytes, 1, size, file_));
  }
  int_type overflow(int_type letter) override { return letter == traits_type::eof() ? 0 : std::fputc(letter, file_); }

 private:
  std::FILE* file_;
};

}  // namespace

void redirect_printing(Printer printer) {
  current_printer = printer;
  stdout = open_stream<STDOUT_FILENO>();
  stderr = open_stream<STDERR_FILENO>();
  // They are never destroyed, since the library's destructors may print. `volatile` keeps them from counting as leaks.
  static auto* volatile output = new FileBuffer(stdout);
  static auto* volatile errors = new FileBuffer(stderr);
  std::cout.rdbuf(output);
  std::clog.rdbuf(errors);
  std::cerr.rdbuf(errors);
}

void show(int descriptor, std::string_view text) {
  for (ssize_t written = 0; !text.empty() && written >= 0; text.remove_prefix(std::max<ssize_t>(written, 0))) {
    written = write(descriptor, text.data(), text.size());
  }
}

}  // namespace tilecalc::worker
