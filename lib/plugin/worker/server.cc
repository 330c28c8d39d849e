#include "lib/plugin/worker/server.h"

#include <execinfo.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <utility>

#include "lib/plugin/worker/call.h"
#include "lib/plugin/worker/data_buffer.h"
#include "lib/plugin/worker/exceptions.h"
#include "lib/plugin/worker/printing.h"
#include "lib/plugin/worker/template_watch.h"

namespace tilecalc::worker {
namespace {

using protocol::Step;

constexpr size_t kMostLogUnits = 512 * kKiB / sizeof(uint64_t);  // of one case
constexpr size_t kMostTextBytes = 4 * kKiB;
constexpr size_t kMostShownBytes = 4 * kMiB;  // of what one case prints, so that a loop does not flood a CI log

/// The state that the log callback and the signal handlers need. It is global because they get no user pointer.
struct Serving {
  protocol::SharedStatus* shared = nullptr;
  DataBuffer* data = nullptr;
  TilecalcWriteCounts* write_counts = nullptr;
  size_t log_units = 0;
  size_t shown_bytes = 0;
  protocol::Encoder encoder;  // a member only so that its memory is reused
} serving;

void post(const protocol::Reply& reply) {
  serving.encoder.clear();
  serving.encoder.write(reply);
  serving.shared->post(serving.encoder.units());
}

std::string_view cut_short(const char* text) {
  return text != nullptr ? std::string_view(text, strnlen(text, kMostTextBytes)) : "";
}

void post_log(uint32_t level, const char* file, uint32_t line, const char* text) {
  // A plugin's threads may log at once, so they must not share an encoder.
  protocol::Encoder encoder;
  encoder.write(protocol::Reply(protocol::LogLine{level, line, cut_short(file), cut_short(text)}));
  serving.log_units += encoder.units().size();
  serving.shared->post(encoder.units());
}

// Errors may use twice the space of other messages, since they give the reason for a rejection.
void log(uint32_t level, const char* file, uint32_t line, const char* text) {
  const size_t allowance = level >= TILECALC_ERROR ? kMostLogUnits : kMostLogUnits / 2;
  if (serving.log_units >= allowance) return;
  post_log(level, file, line, text);
  if (serving.log_units >= allowance) {
    post_log(TILECALC_WARNING, "", 0, "the log is full, and further messages are left out");
  }
}

/// A signal handler may not do this, strictly. But the server is lost anyway, and with it the counts of all its cases.
void write_counts() {
  if (const auto write = std::exchange(serving.write_counts, nullptr)) write();
}

// An exception could be swallowed, and would leave static variables half set for the next case. Ending the server does
// neither. The status is a success, so that the trial without compile info draws no conclusion.
[[noreturn]] void reach_closed_source(const char* function) {
  protocol::Encoder encoder;
  encoder.write(protocol::Reply(protocol::ClosedSource{cut_short(function)}));
  serving.shared->post(encoder.units());
  write_counts();
  std::_Exit(EXIT_SUCCESS);
}

void on_fatal_signal(int signal, siginfo_t* info, void* /*context*/) {
  if (signal == SIGSEGV && serving.data->open_for(info->si_addr)) return;
  protocol::SharedStatus& shared = *serving.shared;
  shared.frame_count = backtrace(shared.frames.data(), static_cast<int>(shared.frames.size()));
  std::signal(signal, SIG_DFL);
  write_counts();
  std::raise(signal);
}

void watch_for_crashes() {
  static std::array<std::byte, 256 * kKiB> spare_stack;  // for the handler, after a stack overflow
  const stack_t stack{.ss_sp = spare_stack.data(), .ss_flags = 0, .ss_size = spare_stack.size()};
  sigaltstack(&stack, nullptr);
  struct sigaction action{};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP}) sigaction(signal, &action, nullptr);
  if (serving.write_counts != nullptr) sigaction(protocol::kGiveUpSignal, &action, nullptr);
}

/// Tries the tiling as a launcher without compile info would call it. A child process does that, since it may crash,
/// and since the plugin's static variables must see each case once.
bool fails_without_compile_info(const TilecalcPlugin& plugin, TilecalcCall& argument) {
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    alarm(1);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    serving.shared = new protocol::SharedStatus;  // the child's reports go nowhere
    serving.write_counts = nullptr;
    argument.tiling = {};
    argument.data = serving.data->zeroed();
    std::_Exit(plugin.infer_types(&argument) == 0 && plugin.tile(&argument) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) return false;
  return status != 0 && (!WIFSIGNALED(status) || WTERMSIG(status) != SIGALRM);
}

protocol::Reply run_case(const TilecalcPlugin& plugin, const protocol::Request& request, Call& call) {
  protocol::SharedStatus& shared = *serving.shared;
  serving.log_units = 0;
  serving.shown_bytes = 0;
  shared.extension = {};
  shared.extension.size = sizeof shared.extension;
  shared.extension.caller = request.caller;
  shared.extension.tiling_only = request.tiling_only ? 1 : 0;
  shared.extension.deterministic = request.deterministic;
  shared.extension.compile_info = request.compile_info.value_or(nullptr);
  shared.extension.reach_closed_source = reach_closed_source;
  shared.extension.compile_info_bytes = request.compile_info_bytes.value_or(nullptr);
  TilecalcCall& argument = call.prepare(request);
  shared.extension.layouts = call.layouts();
  argument.data = serving.data->zeroed();
  argument.log = log;
  for (const auto& [step, function] :
       {std::pair(Step::kInferTypes, plugin.infer_types), std::pair(Step::kInferShapes, plugin.infer_shapes),
        std::pair(Step::kParse, plugin.parse), std::pair(Step::kTile, plugin.tile)}) {
    shared.step.store(step, std::memory_order_relaxed);
    shared.steps_begun.store(shared.steps_begun.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    shared.printed_size.store(0, std::memory_order_relaxed);
    uint32_t status = function(&argument);
    // A plugin reads the shapes of a call only in its first step, so that one is repeated.
    if (status == 0 && step == Step::kInferShapes && call.restore_given_shapes(request)) {
      status = plugin.infer_types(&argument);
    }
    if (status != 0) return protocol::Failure{step, status, shared.observed()};
  }
  protocol::Tiling tiling = call.tiling(serving.data->first(argument.tiling.data_size));
  tiling.observed = shared.observed();
  tiling.observed.printed = {};
  if (request.logs_every_level && (tiling.observed.uses & TILECALC_USES_COMPILE_INFO) != 0) {
    tiling.needs_compile_info = fails_without_compile_info(plugin, argument);
  }
  return tiling;
}

}  // namespace

void print_for_plugin(int /*descriptor*/, std::string_view text) {
  static std::mutex mutex;  // a plugin's threads may print at once
  const std::scoped_lock lock(mutex);
  if (serving.shared != nullptr) serving.shared->keep_printed(text);
  if (serving.shown_bytes > kMostShownBytes) return;
  show(STDERR_FILENO, text.substr(0, kMostShownBytes - serving.shown_bytes));
  serving.shown_bytes += text.size();
  if (serving.shown_bytes > kMostShownBytes) show(STDERR_FILENO, "\n(the rest of what this case prints is left out)\n");
}

void serve(const Exports& exports, const DebugInfo& debug_info, protocol::SharedStatus& shared) {
  // After this long the server answers, so tilecalc can show progress and heed Ctrl-C before it resends the rest.
  constexpr auto kLongestSilence = std::chrono::milliseconds(50);
  DataBuffer data;
  serving.shared = &shared;
  serving.data = &data;
  serving.write_counts = exports.write_counts;
  watch_for_crashes();
  watch_for_exceptions(exports.library, [](const std::string& text) { post(protocol::Exception{text}); });

  std::vector<uint64_t> packet;
  protocol::Request request{};
  Call call;
  while (protocol::receive_packet(protocol::kSocketDescriptor, packet)) {
    const auto start = std::chrono::steady_clock::now();
    for (protocol::Decoder requests(packet); !requests.at_end();) {
      requests.read(request);
      if (request.logs_every_level) watch_templates(debug_info, post);
      post(run_case(*exports.plugin, request, call));
      stop_watching_templates();
      if (shared.units_used > shared.replies.size() / 4 || std::chrono::steady_clock::now() - start > kLongestSilence) {
        break;
      }
    }
    shared.announce_replies();
  }
  std::exit(EXIT_SUCCESS);  // a plugin that was built for coverage writes its counts now
}

}  // namespace tilecalc::worker
