#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

TEST_CASE("the installed product runs its own examples, and its completions load") {
  const Sandbox box;
  box.output_of(
      fmt::format(R"(cmake --install '{}' --prefix "$PWD/usr"; rm -r examples platforms)", build_folder().string()));
  CHECK(box.output_of("cd usr/share/tilecalc; ../../bin/tilecalc run examples/round.json -p platforms/my_chip.json "
                      "--get run.passed") == "true\n");
  CHECK(box.output_of("ls usr/share/tilecalc/schemas usr/share/man/man1/* usr/share/doc/tilecalc/docs/plugins.md | "
                      "grep -c '\\.'") == "5\n");
  CHECK_THAT(box.output_of("source usr/share/bash-completion/completions/tilecalc; complete -p tilecalc"),
             has_text("_tilecalc"));
  CHECK(
      box.output_of(
          R"(zsh -fc 'fpath+=usr/share/zsh/site-functions; autoload compinit; compinit -u -D; echo $_comps[tilecalc]')") ==
      "_tilecalc\n");
}

TEST_CASE("the man page names every command and flag") {
  CHECK(Sandbox()
            .output_of(R"sh(sed 's/\\-/-/g; s/\\f./ /g' "$SOURCE/docs/tilecalc.1" > page
    for command in $(tilecalc completion --line 'tilecalc ' | tail -n +2); do
      echo "$command"
      tilecalc completion --line "tilecalc $command -" | tail -n +2
    done | sort -u > names
    (($(wc -l < names) > 50))
    while read -r name; do grep -qw -e "$name" page || echo "$name"; done < names)sh")
            .empty());
}

}  // namespace
}  // namespace tilecalc::test
