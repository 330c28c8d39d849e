#include "app/serve/streams.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <span>

namespace tilecalc::app {
namespace {

constexpr std::string_view kAction = "keep a command's input and output";

Descriptor copy_of(int stream) { return {dup(stream), kAction}; }

/// Workers write to it at the same time as the command does.
Descriptor stream_in_memory() {
  Descriptor file = file_in_memory(kAction);
  fcntl(file.number(), F_SETFL, O_APPEND);
  return file;
}

void make_standard(const std::array<Descriptor, 3>& files) {
  std::fflush(stdout);
  for (int stream = 0; const Descriptor& file : files) dup2(file.number(), stream++);
}

void make_empty(const Descriptor& file) {
  if (ftruncate(file.number(), 0) != 0 || lseek(file.number(), 0, SEEK_SET) != 0) fail_system_call(kAction);
}

std::string take_text(const Descriptor& file) {
  std::fflush(stdout);
  std::string text = text_in(file);
  make_empty(file);
  return text;
}

}  // namespace

MemoryStreams::Use::Use(const MemoryStreams& streams) : streams_(streams) { make_standard(streams.in_memory_); }
MemoryStreams::Use::~Use() { make_standard(streams_.real_); }

MemoryStreams::MemoryStreams()
    : real_{copy_of(STDIN_FILENO), copy_of(STDOUT_FILENO), copy_of(STDERR_FILENO)},
      in_memory_{stream_in_memory(), stream_in_memory(), stream_in_memory()} {}

void MemoryStreams::set_input(std::string_view text) const {
  make_empty(in_memory_[STDIN_FILENO]);
  write_at(in_memory_[STDIN_FILENO].number(), 0, std::as_bytes(std::span(text)));
}

std::string MemoryStreams::take_output() const { return take_text(in_memory_[STDOUT_FILENO]); }
std::string MemoryStreams::take_errors() const { return take_text(in_memory_[STDERR_FILENO]); }

}  // namespace tilecalc::app
