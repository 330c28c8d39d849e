#include "lib/plugin/client/connection.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "lib/base/system/folders.h"
#include "lib/base/system/process.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

using namespace std::chrono_literals;

constexpr auto kTimeToWriteCounts = 10s;

Descriptor new_shared_status() {
  constexpr std::string_view kAction = "share memory with a plugin";
  Descriptor memory = file_in_memory(kAction);
  if (ftruncate(memory.number(), sizeof(protocol::SharedStatus)) != 0) fail_system_call(kAction);
  return memory;
}

}  // namespace

struct Connection::Worker {
  Worker(const std::string& path, const Descriptor& memory, std::pair<Descriptor, Descriptor> sockets,
         std::vector<std::string> settings)
      : process({installed_path("libexec/tilecalc/tilecalc-worker"), path},
                {{&sockets.second, protocol::kSocketDescriptor}, {&memory, protocol::kSharedDescriptor}},
                std::move(settings)),
        socket(std::move(sockets.first)),
        shared(protocol::map_shared_status(memory.number())) {}
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() { protocol::unmap_shared_status(shared); }

  /// Returns false if any one step takes longer. It counts slices of time, so a suspended job does not time out.
  bool answers_within(Seconds patience) const {
    constexpr auto kSlice = 10ms;
    pollfd watched{.fd = socket.number(), .events = POLLIN, .revents = 0};
    uint64_t steps = shared.steps_begun;
    for (Seconds waited{}; waited < patience;) {
      if (poll(&watched, 1, kSlice.count()) > 0) return true;
      const uint64_t before = std::exchange(steps, shared.steps_begun);
      waited = steps == before ? Seconds(waited + kSlice) : Seconds();
    }
    return false;
  }

  /// The worker answers once its server has written its counts and died.
  void give_up() const {
    process.send(protocol::kGiveUpSignal);
    answers_within(kTimeToWriteCounts);
  }

  Process process;
  Descriptor socket;
  protocol::SharedStatus& shared;
};

Connection::Connection(const std::string& path, Seconds timeout, std::string counts_folder)
    : path_(std::filesystem::absolute(path)),
      timeout_(timeout),
      counts_folder_(std::move(counts_folder)),
      description_(start()) {}

Connection::~Connection() { stop(); }

// The worker's end of the socket closes when it has ended, which counts as an answer.
void Connection::stop() {
  if (worker_ && shutdown(worker_->socket.number(), SHUT_WR) == 0) {
    worker_->answers_within(counts_folder_.empty() ? 1s : kTimeToWriteCounts);
  }
  worker_.reset();
}

std::string Connection::start() {
  std::vector<std::string> settings;
  if (!counts_folder_.empty()) settings = {"GCOV_PREFIX=" + counts_folder_, "GCOV_PREFIX_STRIP=0"};
  auto worker =
      std::make_unique<Worker>(path_, new_shared_status(), socket_pair("connect to a plugin"), std::move(settings));
  const Seconds patience = timeout_ + 2s;  // allows for starting a process and reading debug information
  if (!worker->answers_within(patience)) {
    fail("the plugin is still loading after {:g} s; see --timeout", patience.count());
  }
  std::vector<uint64_t> packet;
  if (!protocol::receive_packet(worker->socket.number(), packet)) {
    fail("the plugin {} while it loads", exit_text(worker->process.wait()));
  }
  worker_ = std::move(worker);
  protocol::Greeting greeting;
  protocol::Decoder(packet).read(greeting);
  return std::string(greeting.json);
}

Connection::Answer Connection::exchange(protocol::Units requests) {
  // A signal, or a thread of the plugin's, can end the worker between cases. A new worker then gets one try.
  for (int attempt = 0; attempt < 2; ++attempt) {
    if (!worker_ && start() != description_) {
      worker_.reset();
      fail("{}: the plugin has changed since it was loaded", printable(path_));
    }
    protocol::SharedStatus& shared = worker_->shared;
    shared.units_used = 0;
    const bool is_sent = protocol::send_packet(worker_->socket.number(), requests);
    // A delay outside any step is this machine's and not the plugin's, so the worker gets more time.
    const bool is_late = is_sent && !worker_->answers_within(timeout_) &&
                         (shared.step != protocol::Step::kIdle || !worker_->answers_within(timeout_ + 2s));
    const bool is_answered = is_sent && !is_late && protocol::receive_packet(worker_->socket.number(), replies_);
    const protocol::Step stuck_in = is_late ? shared.step.load() : protocol::Step::kIdle;
    replies_.assign(shared.replies.begin(),
                    shared.replies.begin() + std::min<size_t>(shared.units_used, shared.replies.size()));
    if (is_late && !counts_folder_.empty()) worker_->give_up();
    if (!is_answered) worker_.reset();
    if (is_answered || stuck_in != protocol::Step::kIdle) return {.replies = replies_, .stuck_in = stuck_in};
  }
  fail("{}: the plugin's process has ended twice without an answer", printable(path_));
}

}  // namespace tilecalc
