// The worker is the only process in which a plugin's code runs. It loads the plugin and forks a server to run the
// cases. It forks another whenever one dies, so that a crash costs only a fork, and not a new load.

#include <dlfcn.h>
#include <execinfo.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>

#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/base/text.h"
#include "lib/plugin/worker/debug_info.h"
#include "lib/plugin/worker/memory_limit.h"
#include "lib/plugin/worker/printing.h"
#include "lib/plugin/worker/server.h"

namespace tilecalc::worker {
namespace {

void prepare_process() {
  become_worker();
  redirect_printing(print_for_plugin);
  limit_growth(2048 * kMiB);
}

Exports load(const std::string& path, TilecalcExtension& extension) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    std::string_view cause = dlerror();
    drop_prefix(cause, path + ": ");
    fail("this is not a plugin that this machine can load ({}); `tilecalc build` makes one", printable(cause));
  }
  const auto* plugin = static_cast<const TilecalcPlugin*>(dlsym(library, "tilecalc_plugin"));
  if (plugin == nullptr) fail("this library is not a plugin; `tilecalc build` makes one from the operator's sources");
  if (plugin->version != TILECALC_INTERFACE_VERSION) {
    fail("this plugin has interface version {}, and this tilecalc takes {}; build it again", plugin->version,
         TILECALC_INTERFACE_VERSION);
  }
  if (auto* extend = reinterpret_cast<TilecalcExtend*>(dlsym(library, "tilecalc_extend"))) extend(&extension);
  return {.library = library,
          .plugin = plugin,
          .write_counts = reinterpret_cast<TilecalcWriteCounts*>(dlsym(library, "tilecalc_write_counts"))};
}

/// Replaces each marker among the description's structs with that struct's fields, from the debug information.
json::Value with_plain_structs(json::Value description, const DebugInfo& debug_info) {
  json::Value* structs = description.find("structs");
  if (structs == nullptr || !structs->is<json::Array>()) return description;
  for (json::Value& listed : *structs->get_if<json::Array>()) {
    const json::Value* marker = listed.find("marker");
    if (marker != nullptr && marker->is<int64_t>()) {
      listed = debug_info.template_argument_at(*marker->get_if<int64_t>());
    }
  }
  return description;
}

void send_greeting(const json::Value& description) {
  protocol::Encoder encoder;
  encoder.write(protocol::Greeting{json::to_line(description)});
  protocol::send_packet(protocol::kSocketDescriptor, encoder.units());
}

std::atomic<pid_t> current_server = 0;

void pass_to_server(int signal) {
  if (const pid_t server = current_server; server > 0) kill(server, signal);
}

/// Forks servers, and reports each that dies during a case. It returns once a server has ended outside a case.
void supervise(const Exports& exports, const DebugInfo& debug_info, protocol::SharedStatus& shared) {
  backtrace(shared.frames.data(), 1);  // the first call loads a library, which a server's signal handler must not do
  const pid_t supervisor = getpid();
  struct sigaction relay{};  // without SA_RESTART, since ThreadSanitizer holds a signal back until the call returns
  relay.sa_handler = pass_to_server;
  if (exports.write_counts != nullptr) sigaction(protocol::kGiveUpSignal, &relay, nullptr);
  while (true) {
    shared.frame_count = 0;
    const pid_t server = fork();
    if (server == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (getppid() != supervisor) std::_Exit(EXIT_FAILURE);
      serve(exports, debug_info, shared);
    }
    current_server = server;
    int status = 0;
    if (server < 0 || TEMP_FAILURE_RETRY(waitpid(server, &status, 0)) < 0) return;
    if (shared.step == protocol::Step::kIdle) return;
    current_server = 0;
    const size_t frames = std::min<size_t>(shared.frame_count, shared.frames.size());
    const std::string place = debug_info.place_of_crash(std::span(shared.frames).first(frames));
    protocol::Encoder encoder;
    encoder.write(protocol::Reply(protocol::Death{shared.step, status, place, shared.observed()}));
    shared.post(encoder.units());
    shared.announce_replies();
  }
}

}  // namespace
}  // namespace tilecalc::worker

// No try block may enclose the plugin's steps: only an uncaught exception leaves the stack as it was, for a backtrace.
int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace tilecalc;
  if (argc != 2) {
    std::fputs("tilecalc starts this program by itself, for --plugin\n", stderr);
    return EXIT_FAILURE;
  }
  worker::prepare_process();
  worker::Exports exports;
  protocol::SharedStatus* shared = nullptr;
  json::Value description;
  try {
    shared = &protocol::map_shared_status(protocol::kSharedDescriptor);
    exports = worker::load(argv[1], shared->extension);
    description = json::parse(exports.plugin->describe());
  } catch (const Error& error) {
    worker::send_greeting(json::Object{{"error", std::string(error.what())}});
    std::_Exit(EXIT_FAILURE);
  }
  const worker::DebugInfo debug_info(argv[1], exports.plugin);
  worker::send_greeting(worker::with_plain_structs(std::move(description), debug_info));
  worker::supervise(exports, debug_info, *shared);
  std::_Exit(EXIT_SUCCESS);  // the server has run the plugin's destructors
}
