#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

#include <array>
#include <string>
#include <vector>

namespace tilecalc::test {
namespace {

TEST_CASE("no command writes over a file that it reads") {
  const Sandbox box;
  box.output_of(R"(tilecalc run Power x=6 power=2 --save d; tilecalc platforms 910B3 --json > chip.txt
    mkdir -p hard many/b; ln d/y.npy hard/y.npy; ln -s d soft; cp d/y.npy many/b/y.npy)");
  box.write("cases.txt", R"({"op": "Round", "inputs": {"x": {"shape": [8], "dtype": "fp16"}}})");
  box.write("later.jsonl", R"({"name": "a", "op": "Power", "inputs": {"x": {"shape": [6], "dtype": "fp32"}}}
    {"name": "b", "op": "Power", "inputs": {"x": {"shape": [6], "dtype": "fp32"}}}
    {"name": "c", "op": "Power", "inputs": {"x": {"file": "many/b/y.npy"}}})");
  const std::string sums = "cksum d/* many/b/* chip.txt cases.txt";
  const std::string before = box.output_of(sums);
  for (const std::string_view command :
       {"run Power x=6 power=3 --golden y=d/y.npy --save d", "run Power x=6 power=3 --golden y=d/y.npy --save soft",
        "run Power x=6 power=3 --golden y=hard/y.npy --save d --no-verify", "run Power x=@d/y.npy power=3 --save d",
        "run later.jsonl --save many", "explain cases.txt --html ./cases.txt", "explain - --html cases.txt < cases.txt",
        "sweep Round x=N --vary N=1..4 -p ./chip.txt --html chip.txt", "explain Round x=@d/x.npy --html d/x.npy",
        "shell <<< $'Round x=8 platform=./chip.txt\\nsave chip.txt'", "tile cases.txt --json >> cases.txt"}) {
    CAPTURE(command);
    const Outcome outcome = box.run(fmt::format("tilecalc {}", command));
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text("reads that file") || has_text("also an input"));
    CHECK(box.output_of(sums) == before);
  }
  // An input that is saved to its own file is there already.
  CHECK(box.output_of("tilecalc run Power x=@d/x.npy power=3 --save d --get run.passed") == "true\n");
  CHECK(box.output_of(sums) != before);
}

TEST_CASE("a signal leaves no temporary file, and an ignored one stays ignored") {
  const Sandbox box;
  for (const std::string_view signal : {"INT", "TERM", "HUP"}) {
    CAPTURE(signal);
    // The first case's files wait in a hidden folder while the pipe is open.
    CHECK(box.output_of(fmt::format(R"(set -m; rm -rf in out rows; mkfifo in rows
      tilecalc run - --save out --get status < in > rows & exec 5> in 6< rows
      echo Round x=8 >&5; read -r <&6; ls -A out | wc -l; kill -{} $!; wait $! || ls -A out | wc -l)",
                                    signal)) == "1\n0\n");
  }
  CHECK(box.output_of(R"(trap '' INT; rm -f rows; mkfifo rows
    tilecalc sweep Round x=N --vary N=1..200000 --get block_dim > rows & exec 6< rows
    read -r <&6; kill -INT $!; wc -l <&6; wait $!)") == "199999\n");
}

TEST_CASE("a failed write to standard output gives its own cause") {
  const Outcome outcome = Sandbox().run(R"(mkfifo pipe; exec 5<> pipe 6> pipe 5<&-
    tilecalc tile examples/round.json missing.json examples/round.json >&6)");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text("cannot write to standard output: Broken pipe"));
}

TEST_CASE("a file in another format is not taken for raw values, although its size fits") {
  using namespace std::string_literals;
  const Sandbox box;
  const std::string zip = "PK\x03\x04"s + std::string(26, '\0');
  for (auto [name, content, format] :
       std::vector<std::array<std::string, 3>>{{"x.npz", zip + "arr_0.npy", ".npz archive"},
                                               {"x.bin", zip + "arr_0.npy", ".npz archive"},
                                               {"x.npy", zip + "arr_0.npy", ".npz archive"},
                                               {"x.bin", zip + "archive/data.pkl", "PyTorch"},
                                               {"x.PT", "\x01\x02", "PyTorch"},
                                               {"x.bin", "\x80\x04\x95 numpy.core", "pickle"},
                                               {"x", "\x20\0\0\0\0\0\0\0{\"w\":"s, "safetensors"},
                                               {"x.bin", "1.5\r\n2.5\r\n-3e2\r\n4\r\n", "text"},
                                               {"x.dat",
                                                "\xEF\xBB\xBF"
                                                "value\n1,2,3,4\n",
                                                "text"},
                                               {"x.csv", "a", "text"}}) {
    CAPTURE(name, format);
    content.resize(64, ' ');
    box.write(name, content);
    for (const std::string_view use :
         {"run Power x=16 --input x={}", "run Power x=16 --golden y={}", "tile Power x=@{}"}) {
      const Outcome outcome = box.run("tilecalc " + fmt::format(fmt::runtime(use), name));
      CHECK(outcome.code == 2);
      CHECK_THAT(outcome.err, has_text(format));
    }
  }
  // Each byte of these constant tensors happens to be printable.
  for (const char byte : {'0', ' ', '<'}) {
    box.write("x.bin", std::string(64, byte));
    CHECK(box.output_of("tilecalc run Power x=@x.bin:fp16 --get run.passed") == "true\n");
  }
}

}  // namespace
}  // namespace tilecalc::test
