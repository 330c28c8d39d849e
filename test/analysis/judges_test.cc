#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

// The judges of a user's kernel, and the commands that run one.
namespace tilecalc::test {
namespace {

constexpr std::string_view kAffine = "--plugin examples/plugins/affine";
constexpr std::string_view kReference = "--reference examples/plugins/affine/reference.py";

Outcome run_affine(const Sandbox& box, std::string_view arguments) {
  return box.run(fmt::format("tilecalc run Affine {} {}", arguments, kAffine));
}

}  // namespace

TEST_CASE("a Python function judges a kernel, and a built-in one too") {
  const Sandbox box;
  CHECK(run_affine(box, fmt::format("x=100001:fp16 scale=-3 {} --get run.passed,run.against", kReference)).out ==
        "true\treference\n");
  CHECK(run_affine(box, "x=5 --get run.passed,run.against").out == "true\tnone\n");
  box.write("ref.py", R"(import sys
print("loaded")
def as_dict(x, scale, shift): return {"y": x * scale + shift}
def as_tuple(x, scale, shift): return ((x * scale + shift).tolist(),)
def power(x, power, scale, shift): return (scale * x + shift) ** power
def last_is_off(x, scale, shift):
    y = x * scale + shift
    y[-1] += 0.001
    return y
)");
  CHECK(run_affine(box, "x=3x5 --reference ref.py:as_dict").code == 0);
  CHECK(run_affine(box, "x=3x5 --reference ref.py:as_tuple").code == 0);
  CHECK_THAT(run_affine(box, "x=9000 --reference ref.py:last_is_off").out,
             has_text("wrong_result at affine.cpp:") && has_text("core 4: y: 1 of 9000 values differ; element 8999"));
  CHECK(box.run("tilecalc run Power x=100 power=2 --reference ref.py").code == 0);

  const Outcome sweep =
      box.run(fmt::format("tilecalc sweep Affine x=N --vary N=1..30 --run --reference ref.py:as_dict {}", kAffine));
  CHECK(sweep.code == 0);
  CHECK(sweep.err == "loaded\n");  // once, by one process

  box.write(
      "suite/case.json",
      R"({"op": "Affine", "inputs": {"x": {"shape": [9], "dtype": "float32"}}, "reference": "../ref.py:last_is_off"})");
  CHECK(box.run(fmt::format("tilecalc run suite/case.json {} --get run.passed", kAffine)).out == "false\n");
}

TEST_CASE("a reference that cannot judge is an error that names its cause") {
  const Sandbox box;
  box.write("ref.py", R"(import os
def raises(**rest):
    return 1 / 0
def flat(x, **rest): return x.ravel()
def nothing(**rest): pass
def misnamed(x, **rest): return {"z": x}
def dies(**rest): os._exit(3)
)");
  for (const auto& [name, cause] : {std::pair("ref.py:raises", "ref.py: line 3: ZeroDivisionError"),
                                    {"ref.py:flat", "gives y the shape [6], and it has [2, 3]"},
                                    {"ref.py:nothing", "returns nothing"},
                                    {"ref.py:misnamed", "returns z, and the outputs are y"},
                                    {"ref.py:dies", "exits with status 3"},
                                    {"ref.py", "there is no function affine"},
                                    {"absent.py", "absent.py"}}) {
    const Outcome outcome = run_affine(box, fmt::format("x=2x3 --reference {}", name));
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text(cause));
  }
}

TEST_CASE("the tolerance follows the type, and a few huge values excuse no others") {
  const Sandbox box;
  box.write("ref.py", R"(def off(by): return lambda x, scale, shift: (x * scale + shift) * (1 + by)
slightly, clearly, grossly = off(2e-5), off(1e-3), off(2e-2)
def beside_a_huge_one(x, scale, shift): return x * scale + shift + (x < 9) * 0.01
)");
  CHECK(run_affine(box, "x=999 --reference ref.py:slightly").code == 0);
  CHECK(run_affine(box, "x=999 --reference ref.py:clearly").code == 1);
  CHECK(run_affine(box, "x=999:fp16 --reference ref.py:clearly").code == 0);
  CHECK(run_affine(box, "x=999:fp16 --reference ref.py:grossly").code == 1);
  CHECK(run_affine(box, "x=4:data=1,2,3,1000000000 --reference ref.py:beside_a_huge_one").code == 1);
}

TEST_CASE("retile finds an answer that depends on the tiling") {
  const Sandbox box;
  CHECK(run_affine(box, "x=300000 --reference retile --get run.passed,run.against").out == "true\tretile\n");
  box.output_of(
      "cp -rL examples/plugins/affine own && sed -i 's/source\\[first\\]/source[begin]/' own/op_kernel/affine.cpp");
  CHECK(box.run("tilecalc run Affine x=300000 --plugin own").code == 0);  // each core has one tile
  CHECK_THAT(box.run("tilecalc run Affine x=300000 --plugin own --reference retile").out,
             has_text("wrong_result") && has_text("under the tiling of --set vector_cores=1"));
  CHECK_THAT(
      box.output_of(
          "tilecalc run Centre x=1x8 --plugin examples/plugins/centre --reference retile --get run.against,assumed"),
      has_text("none\t") && has_text("nothing is compared"));
}

TEST_CASE("a dry run computes only if the kernel reads a computed value") {
  const Sandbox box;
  CHECK(run_affine(box, "x=100000 --dry --get run.passed,run.dry,run.outputs").out == "true\ttrue\t{}\n");
  CHECK(box.output_of("tilecalc run Centre x=2x8 --plugin examples/plugins/centre --dry --json | jq -c '.run | [.dry, "
                      ".outputs.y.nans]'") == "[null,0]\n");
  CHECK(run_affine(box, "x=8 --dry --save out").code == 2);
}

TEST_CASE("a sweep groups a kernel's problems by line, and its commands reproduce them") {
  const Sandbox box;
  const Outcome outcome =
      box.run("tilecalc sweep Centre x=2,C --vary C=24025..24070 --run --dry --plugin examples/plugins/centre");
  CHECK(outcome.code == 1);
  // 196,352 bytes are offered and 196,608 exist. 4,096 go to the sums, and a row takes two buffers of whole blocks.
  CHECK_THAT(outcome.out,
             has_text("Warnings in the kernel\n  ub_overflow at centre.cpp:20: 32 points; smallest at C=24033"));
  CHECK_THAT(outcome.out,
             has_text("Failures in the kernel\n  ub_overflow at centre.cpp:20: 6 points; smallest at C=24065"));
  const size_t command = outcome.out.find("tilecalc run");
  CHECK_THAT(box.run(outcome.out.substr(command, outcome.out.find('\n', command) - command)).out,
             has_text("ub_overflow at centre.cpp:20"));
}

TEST_CASE("explain shows a kernel's buffers, shares and traffic") {
  const Sandbox box;
  const auto explained = [&](std::string_view filter) {
    return box.output_of(
        fmt::format("tilecalc explain Affine x=5000:fp16 {} --json | jq -c '.explain | {}'", kAffine, filter));
  };
  CHECK(explained(".memory[0] | [.used, .buffers[].name]") == "[196352,\"inputs\",\"outputs\"]\n");
  CHECK(explained("[.cores[] | [.count, .work]]") == "[[2,2048],[1,904]]\n");
  CHECK(explained("[.. | .moved? | numbers] | max") == "20000\n");
  box.output_of(fmt::format("tilecalc explain Affine x=5000 {} --html page.html", kAffine));
  CHECK_THAT(box.read("page.html"), has_text("Cores and tiles") && has_text("inputs"));
}

TEST_CASE("check pins a kernel's problems") {
  const Sandbox box;
  box.write(
      "suite.jsonl",
      R"({"op": "Centre", "inputs": {"x": {"shape": [2, 24040], "dtype": "float32"}}, "expect": {"run": {"problems": ["ub_overflow"]}}})");
  CHECK(box.run("tilecalc check suite.jsonl --run --plugin examples/plugins/centre").code == 0);
  box.output_of("cp -rL examples/plugins/centre own && sed -i 's/4096/64/' own/op_kernel/centre.cpp");
  CHECK(box.run("tilecalc check suite.jsonl --run --plugin own").code == 1);
}

}  // namespace tilecalc::test
