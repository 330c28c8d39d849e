#include "lib/plugin/worker/server.h"

#include <cxxabi.h>
#include <execinfo.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <exception>

#include "lib/plugin/worker/call.h"
#include "lib/plugin/worker/data_buffer.h"
#include "lib/plugin/worker/records.h"

namespace tilecalc::worker {
namespace {

using wire::Record;
using wire::Step;

constexpr size_t kMostLogWords = 512 * kKiB / sizeof(uint64_t);  // of one case
constexpr size_t kMostTextBytes = 4 * kKiB;

/// What the plugin's callback and the handlers need.
struct Serving {
  wire::SharedStatus* shared = nullptr;
  DataBuffer* data = nullptr;
  size_t log_words = 0;
} serving;

std::string_view cut_short(const char* text) {
  return text != nullptr ? std::string_view(text, strnlen(text, kMostTextBytes)) : "";
}

void post_log(uint32_t level, const char* file, uint32_t line, const char* text) {
  wire::Writer record;
  record.add(Record::kLog, level, line);
  record.add_text(cut_short(file));
  record.add_text(cut_short(text));
  serving.log_words += record.words().size();
  post(*serving.shared, record);
}

// Errors have an allowance beyond the others', since they are the reason for a rejection.
void log(uint32_t level, const char* file, uint32_t line, const char* text) {
  const size_t allowance = level >= TILECALC_ERROR ? kMostLogWords : kMostLogWords / 2;
  if (serving.log_words >= allowance) return;
  post_log(level, file, line, text);
  if (serving.log_words >= allowance) {
    post_log(TILECALC_WARNING, "", 0, "the log is full, and further messages are left out");
  }
}

void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGSEGV && serving.data->open_for(info->si_addr)) return;
  wire::SharedStatus& shared = *serving.shared;
  shared.frame_count = backtrace(shared.frames.data(), static_cast<int>(shared.frames.size()));
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

std::string current_exception_text() {
  const char* mangled = abi::__cxa_current_exception_type()->name();
  const char* readable = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);  // the process is about to end
  std::string text = readable != nullptr ? readable : mangled;
  try {
    throw;
  } catch (const std::exception& error) {
    return fmt::format("{} ({})", text, cut_short(error.what()));
  } catch (...) {
    return text;
  }
}

[[noreturn]] void on_terminate() {
  if (std::current_exception()) {
    wire::Writer record;
    record.add(Record::kException);
    record.add_text(current_exception_text());
    post(*serving.shared, record);
  }
  std::abort();
}

void watch_for_crashes() {
  static std::array<std::byte, 256 * kKiB> spare_stack;  // for when the plugin's code has used up its own
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) sigaction(signal, &action, nullptr);
  std::set_terminate(on_terminate);
}

void write_tiling(const Call& call, wire::Writer& record) {
  const TilecalcTiling& tiling = call.get().tiling;
  record.add(Record::kTiling, tiling.key, tiling.workspace_size, tiling.data_size, tiling.block_dim,
             tiling.has_schedule_mode, tiling.schedule_mode, tiling.struct_number, tiling.key_list_number);
  const size_t key_value_count = std::min<size_t>(tiling.key_value_count, std::size(tiling.key_values));
  record.add(key_value_count);
  for (const uint64_t value : std::span(tiling.key_values, key_value_count)) record.add(value);
  record.add_bytes(serving.data->first(tiling.data_size));
  for (const TilecalcTensor& output : call.outputs()) {
    record.add(output.dtype, output.format, output.is_inferred, output.rank);
    for (size_t axis = 0; axis < std::min<size_t>(output.rank, TILECALC_MAX_RANK); ++axis) {
      record.add(output.extents[axis]);
    }
  }
}

void run_case(const TilecalcPlugin& plugin, Call& call, wire::Writer& record) {
  wire::SharedStatus& shared = *serving.shared;
  serving.log_words = 0;
  call.get().data = serving.data->zeroed();
  call.get().log = log;
  for (const auto& [step, function] :
       {std::pair(Step::kInferTypes, plugin.infer_types), std::pair(Step::kInferShapes, plugin.infer_shapes),
        std::pair(Step::kParse, plugin.parse), std::pair(Step::kTile, plugin.tile)}) {
    shared.step.store(step, std::memory_order_relaxed);
    shared.steps_begun.store(shared.steps_begun.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    if (const uint32_t status = function(&call.get()); status != 0) return record.add(Record::kFailure, step, status);
  }
  write_tiling(call, record);
}

}  // namespace

void prepare_servers() {
  std::array<void*, 1> frame{};
  backtrace(frame.data(), 1);  // its first call loads a library, which a signal handler may not
}

void serve(const TilecalcPlugin& plugin, wire::SharedStatus& shared) {
  // The rest of a parcel is dropped, and sent again: tilecalc has a progress line to show, and Ctrl-C to heed.
  constexpr auto kLongestSilence = std::chrono::milliseconds(50);
  DataBuffer data;
  serving = {.shared = &shared, .data = &data};
  watch_for_crashes();
  std::vector<uint64_t> parcel;
  Call call;
  wire::Writer record;
  while (wire::receive_parcel(wire::kSocketDescriptor, parcel)) {
    const auto start = std::chrono::steady_clock::now();
    for (wire::Reader cases(parcel); !cases.at_end();) {
      call.read(cases);
      record.keep_first(0);
      run_case(plugin, call, record);
      post(shared, record);
      if (shared.words_used > shared.words.size() / 4 || std::chrono::steady_clock::now() - start > kLongestSilence) {
        break;
      }
    }
    answer(shared);
  }
  std::exit(EXIT_SUCCESS);  // a plugin that was built for coverage writes its counts now
}

}  // namespace tilecalc::worker
