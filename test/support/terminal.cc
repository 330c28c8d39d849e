#include "test/support/terminal.h"

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>
#include <utility>

#include "lib/base/format.h"

namespace tilecalc::test {

constexpr int kPatience = 120'000;  // milliseconds

Terminal::Terminal(const Sandbox& box, std::string_view command) {
  const std::string line =
      box.shell_line(fmt::format("TERM=xterm NO_COLOR=1 XDG_STATE_HOME=$PWD/state exec {}", command));
  const winsize size{.ws_row = 50, .ws_col = 200, .ws_xpixel = 0, .ws_ypixel = 0};
  child_ = forkpty(&descriptor_, nullptr, nullptr, &size);
  if (child_ < 0) throw std::runtime_error("cannot open a pseudo-terminal");
  if (child_ > 0) return;
  execlp("bash", "bash", "-c", line.c_str(), nullptr);
  _exit(127);
}

Terminal::~Terminal() {
  if (child_ > 0) {
    kill(child_, SIGKILL);
    waitpid(child_, nullptr, 0);
  }
  close(descriptor_);
}

void Terminal::type(std::string_view keys) const {
  const auto is_reading = [&] {
    termios modes{};
    return tcgetattr(descriptor_, &modes) == 0 && (modes.c_lflag & ICANON) == 0 &&
           read_file(fmt::format("/proc/{}/stat", child_)).find(") S ") != std::string::npos;
  };
  for (int waited = 0; !is_reading(); ++waited) {
    if (waited == kPatience) throw std::runtime_error("no line editor is reading");
    usleep(1000);
  }
  send(keys);
}

void Terminal::send(std::string_view keys) const {
  if (write(descriptor_, keys.data(), keys.size()) != std::ssize(keys)) throw std::runtime_error("cannot type");
}

std::string Terminal::await(std::string_view text) {
  while (unseen_.find(text) == std::string::npos) {
    if (!read_more()) throw std::runtime_error(fmt::format("'{}' did not come after:\n{}", text, unseen_));
  }
  const size_t end = unseen_.find(text) + text.size();
  return std::exchange(unseen_, unseen_.substr(end)).substr(0, end);
}

int Terminal::finish() {
  while (read_more()) {
  }
  int status = 0;
  waitpid(std::exchange(child_, 0), &status, 0);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

bool Terminal::read_more() {
  pollfd request{.fd = descriptor_, .events = POLLIN, .revents = 0};
  if (poll(&request, 1, kPatience) <= 0) {
    throw std::runtime_error(fmt::format("the terminal is silent after:\n{}", unseen_));
  }
  std::array<char, 4096> chunk{};
  const ssize_t count = read(descriptor_, chunk.data(), chunk.size());
  if (count > 0) unseen_.append(chunk.data(), count);
  return count > 0;
}

}  // namespace tilecalc::test
