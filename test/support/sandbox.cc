#include "test/support/sandbox.h"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include "lib/base/format.h"
#include "lib/base/text.h"

namespace tilecalc::test {

namespace fs = std::filesystem;

Sandbox::Sandbox() {
  std::string name = fs::temp_directory_path() / "tilecalc-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  root_ = name;
  fs::create_directory(root_ / "work");
  for (const char* folder : {"examples", "platforms"}) {
    fs::copy(source_folder() / folder, root_ / "work" / folder, fs::copy_options::recursive);
  }
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

Outcome Sandbox::run(std::string_view script) const {
  write("../script", script);
  const std::string command = shell_line("timeout 300 bash -eo pipefail ../script </dev/null >../out 2>../err");
  const int status = std::system(command.c_str());  // NOLINT(bugprone-command-processor): the tests are shell lines
  return {.code = WEXITSTATUS(status), .out = read("../out"), .err = read("../err")};
}

std::string Sandbox::shell_line(std::string_view command) const {
  return fmt::format(R"(cd {} && export PATH={}:"$PATH" SOURCE={} XDG_CACHE_HOME={} PYTHON={} && {})",
                     shell_quoted((root_ / "work").string()), shell_quoted(TILECALC_BINARY_DIR),
                     shell_quoted(TILECALC_SOURCE_DIR), shell_quoted(TILECALC_BINARY_DIR "/test/cache"),
                     shell_quoted(TILECALC_PYTHON), command);
}

std::string Sandbox::output_of(std::string_view script) const {
  Outcome outcome = run(script);
  if (outcome.code != 0) {
    throw std::runtime_error(
        fmt::format("exit code {} from: {}\n{}{}", outcome.code, script, outcome.out, outcome.err));
  }
  return std::move(outcome.out);
}

void Sandbox::write(const std::string& name, std::string_view content) const {
  const fs::path path = root_ / "work" / name;
  fs::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << content;
}

std::string Sandbox::read(const std::string& name) const { return read_file(root_ / "work" / name); }

fs::path source_folder() { return TILECALC_SOURCE_DIR; }
fs::path build_folder() { return TILECALC_BINARY_DIR; }

std::string read_file(const fs::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error(fmt::format("cannot read {}", path.string()));
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

}  // namespace tilecalc::test
