#include "lib/plugin/client/program.h"

#include <unistd.h>

#include "lib/plugin/abi/channel.h"
#include "lib/plugin/client/build/launchable.h"
#include "lib/plugin/client/kernel_call.h"
#include "lib/plugin/client/kernel_connection.h"
#include "lib/plugin/client/request.h"

namespace tilecalc {

Soc usual_soc_of(const std::string& source) {
  const std::string text = text_of(full_path(source).parent_path() / "CMakeLists.txt");
  for (const std::string_view line : split(text, "\n")) {
    const size_t at = line.find("dav-");
    if (at == std::string_view::npos || trim(line).starts_with('#')) continue;
    return line.substr(at).starts_with("dav-3510") ? Soc::kAscend950 : Soc::kAscend910B;
  }
  return Soc::kAscend910B;
}

int run_user_program(const UserProgram& program, const Platform& platform, const PluginOptions& options,
                     const std::function<void(const protocol::ProgramNews&)>& on_news, Threads& threads) {
  protocol::ProgramStart start{
      .chip = plugin::launch_on(platform), .platform = plugin::platform_for(platform), .arguments = program.arguments};
  start.arguments.insert(start.arguments.begin(), Path(program.source).stem());
  sim::Launch& chip = start.chip;
  const DeviceLibraries libraries =
      build_launchable(full_path(program.source), chip.architecture, options.sources, options.listener, threads);
  chip.block_cubes = libraries.mix.cubes;
  chip.block_vectors = libraries.mix.vectors;
  chip.workspace_size = chip.system_workspace;
  chip.starts_together = true;  // a program has no tiling function that could ask for it
  chip.has_auto_sync = options.has_auto_sync;
  chip.time_limit = options.timeout.count();
  chip.is_dry = program.is_dry;
  plugin::ask_for(program.timing, platform, chip);

  constexpr std::string_view kConnect = "connect to the program";
  auto [socket, their_end] = socket_pair(kConnect);
  std::optional<Descriptor> theirs(std::move(their_end));
  const Descriptor input(dup(STDIN_FILENO), kConnect);
  const Descriptor output(dup(program.prints_to_error ? STDERR_FILENO : STDOUT_FILENO), kConnect);
  std::vector<std::string> command = plugin::worker_command(libraries);
  command.emplace_back(protocol::kRunProgram);
  Process worker(
      command,
      {{&*theirs, protocol::kSocketDescriptor}, {&input, STDIN_FILENO}, {&output, protocol::kOutputDescriptor}});
  theirs.reset();  // so that the worker's end is seen

  protocol::Encoder encoder;
  encoder.write(start);
  protocol::send_packet(socket.number(), encoder.units());
  for (std::vector<uint64_t> packet;
       wait_for_input(socket, threads), protocol::receive_packet(socket.number(), packet);) {
    protocol::ProgramNews news;
    protocol::Decoder(packet).read(news);
    if (news.outcome.end == sim::Outcome::End::kRefused) throw Error(news.outcome.refusal);
    if (news.outcome.end == sim::Outcome::End::kNeedsValues) {
      fail("{} reads a value that a kernel computes, so it cannot be run with --dry", printable(news.kernel));
    }
    on_news(news);
  }
  return worker.wait();
}

}  // namespace tilecalc
