#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

using namespace std::string_literals;

std::string npy(std::string_view descriptor, std::string_view order, std::string_view shape,
                const std::string& values) {
  const std::string dict =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': {}, }}\n", descriptor, order, shape);
  return "\x93NUMPY\x01\x00"s + static_cast<char>(dict.size()) + '\0' + dict + values;
}

std::string little_endian_int32(std::initializer_list<char> values) {
  std::string bytes;
  for (const char value : values) bytes += std::string{value, 0, 0, 0};
  return bytes;
}

TEST_CASE("a .npy file gives its values in row-major order, however it holds them") {
  const std::string file =
      GENERATE(npy("<i4", "False", "(2, 3)", little_endian_int32({1, 2, 3, 4, 5, 6})),
               npy("<i4", "True", "(2, 3)", little_endian_int32({1, 4, 2, 5, 3, 6})),
               npy(">i4", "False", "(2, 3)", ("\0\0\0"s + little_endian_int32({1, 2, 3, 4, 5, 6})).substr(0, 24)));
  const Sandbox box;
  box.write("x.npy", file);
  CHECK(box.output_of("tilecalc run Round x=@x.npy --get outputs.y.shape,run.outputs.y.values") ==
        "[2,3]\t[1,2,3,4,5,6]\n");
}

TEST_CASE("a tensor file that does not fit is refused") {
  const auto [name, file, cause] = GENERATE(table<std::string, std::string, std::string>({
      {"x.npy", "", "not a .npy file"},
      {"x.npy", npy("<i4", "False", "(2,)", little_endian_int32({1})), "8 bytes, and 4 follow"},
      {"x.npy", npy("<i4", "False", "(1,)", little_endian_int32({1})), "holds int32 [1]"},
      {"x.npy", npy("<f4", "False", "(2,)", little_endian_int32({1, 2})), "holds float32 [2]"},
      {"x.npy", npy("|O", "False", "(2,)", ""), "not a type of tensor"},
      {"x.bin", "1234567", "has 7 bytes"},
  }));
  const Sandbox box;
  box.write(name, file);
  const Outcome outcome = box.run("tilecalc run Round x=2:int32 --input x=" + name);
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(name) && has_text(cause));
}

TEST_CASE("what --save writes reads back as input and as golden values") {
  const std::string dtype = GENERATE("fp32", "fp16", "bf16", "int32");
  const std::string format = GENERATE("npy", "bin");
  const Sandbox box;
  const std::string command = fmt::format("tilecalc run Round x=5x7:{} --get run.against", dtype);
  CHECK(box.output_of(fmt::format("{} --seed 3 --save out --save-format {}; ls -A out", command, format)) ==
        fmt::format("reference\nx.{0}\ny.{0}\n", format));
  CHECK(box.output_of(fmt::format("{0} --input x=out/x.{1} --golden y=out/y.{1}", command, format)) == "golden\n");
  CHECK(box.run(fmt::format("{} --golden y=out/y.{}", command, format)).code == 1);
}

TEST_CASE("a saved file has NumPy's header, padded to 64 bytes") {
  const Sandbox box;
  box.output_of("tilecalc run Round x=3:fp16 --save .");
  const std::string file = box.read("y.npy");
  CHECK(file.starts_with("\x93NUMPY\x01\x00\x76\x00{'descr': '<f2', 'fortran_order': False, 'shape': (3, ), } "s));
  CHECK(file.size() == 128 + 6);
}

TEST_CASE("each of several saved cases gets a safe folder of its own") {
  const Sandbox box;
  box.write("cases", "Round x=8 name=../up\nRound x=8 name=same\nRound x=8 name=Same\nRound x=8\n");
  CHECK(box.output_of("tilecalc run - --save out <cases >/dev/null; find out -name y.npy | LC_ALL=C sort") ==
        "out/Same-3/y.npy\nout/_._up/y.npy\nout/case-4/y.npy\nout/same/y.npy\n");
}

TEST_CASE("a save that fails leaves the old file whole") {
  const Sandbox box;
  box.write("out/x.npy", "old");
  const Outcome outcome = box.run("ulimit -f 1; tilecalc run Round x=100000 --save out");
  CHECK(outcome.code == 2);
  CHECK(box.output_of("ls -A out; cat out/x.npy") == "x.npy\nold");
}

}  // namespace
}  // namespace tilecalc::test
