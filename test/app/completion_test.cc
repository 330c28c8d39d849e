#include "test/support/catch.h"
#include "test/support/terminal.h"

namespace tilecalc::test {
namespace {

TEST_CASE("the system's shells complete commands, flags, cases and files") {
  const std::string shell = GENERATE("bash", "zsh");
  const Sandbox box;
  box.write("start.bash", R"(source <(tilecalc completion bash); PS1='ready> '; bind '"\C-o": "\C-aecho @\C-e@\n"')");
  box.write(".zshrc",
            "autoload -U compinit; compinit -u -D; source <(tilecalc completion zsh); PS1='ready> '; bindkey -e; "
            "bindkey -s '^O' '^Aecho @^E@\\n'");
  Terminal terminal(box, shell == "bash" ? "env HISTFILE= bash --rcfile start.bash -i" : "env ZDOTDIR=. zsh -d -i");
  for (const auto& [keys, line] : std::initializer_list<std::pair<std::string, std::string>>{
           {"ti\tRou\tx=8:bfl\tdec\t2", "tile Round x=8:bfloat16 decimals=2"},
           {"run batchn\tis_t\tf\t--crit\tms\t-p 310P3\tx",
            "run BatchNormGrad is_training=false --criterion msopst -p 310P3 x"},
           {"tile --get=op,block_\t--set ub_\t1", "tile --get=op,block_dim --set ub_size=1"},
           {"tile --set clock\t1", "tile --set clock_mhz=1"},
           {"check examples/pin\t--upd\tx", "check examples/pinned_keys.jsonl --update x"},
           {"tile -p platforms/my\texamples/rou\tx", "tile -p platforms/my_chip.json examples/round.json x"},
           {"run Round --input x=examples/pow\tx", "run Round --input x=examples/power.json x"},
       }) {
    CAPTURE(shell, keys);
    terminal.await("ready> ");
    terminal.type("tilecalc " + keys + "\x0f");
    CHECK_NOTHROW(terminal.await("@tilecalc " + line + "@\r\n"));
  }
}

}  // namespace
}  // namespace tilecalc::test
