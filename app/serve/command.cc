#include <unistd.h>

#include <filesystem>
#include <memory>

#include "app/common/command.h"
#include "app/common/interruption.h"
#include "app/serve/streams.h"
#include "lib/base/files/input_guard.h"
#include "lib/base/files/line_reader.h"
#include "lib/base/json/node.h"
#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/plugin/client/kept_plugins.h"

namespace tilecalc::app {
namespace {

class Server {
 public:
  explicit Server(const Catalogue& built_in) : built_in_(built_in) {}

  /// Gives the answer to a line, which is a command's exit code and all that it has printed.
  json::Value answer(std::string_view line) {
    const MemoryStreams::Use use(streams_);
    if (!console_) console_ = std::make_unique<Console>();  // only now, so that it does not see a terminal
    const ExitCode code = report_errors(*console_, [&] { return run(json::parse(line)); });
    if (code > ExitCode::kFinding) plugins_.forget();
    return json::Object{
        {"exit_code", static_cast<int>(code)}, {"stdout", streams_.take_output()}, {"stderr", streams_.take_errors()}};
  }

 private:
  ExitCode run(const json::Value& value) {
    const json::Node request(value);
    request.allow_only(Names{"arguments", "stdin", "folder"});
    const auto arguments = json::read_items(request.require("arguments"), &json::Node::string);
    const auto input = request.find("stdin");
    streams_.set_input(input ? input->string() : "");
    const auto folder = request.find("folder");
    const std::string path = first_folder_ / (folder ? folder->string() : "");
    if (chdir(path.c_str()) != 0) fail_system_call(fmt::format("enter {}", printable(path)));

    const InputScope inputs_of_this_command;
    Catalogue operators = built_in_;
    const ExitCode code = run_command_line(arguments, operators, *console_, &plugins_);
    plugins_.keep(operators);
    return code;
  }

  const Catalogue& built_in_;
  std::filesystem::path first_folder_ = std::filesystem::current_path();
  MemoryStreams streams_;
  std::unique_ptr<Console> console_;
  KeptPlugins plugins_;
};

}  // namespace

Action serve_command(Flags& /*flags*/, Context& context) {
  return [&context] {
    Server server(context.operators);
    LineReader lines(InputFile::standard_input());
    while (const auto line = lines.next()) {
      if (trim(*line).empty()) continue;
      context.console.print(json::to_line(server.answer(*line)) + '\n');
      context.console.flush();
      if (Interruption::requested()) return ExitCode::kInterrupted;
    }
    return ExitCode::kFine;
  };
}

}  // namespace tilecalc::app
