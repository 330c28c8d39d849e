#include "lib/base/format.h"
#include "lib/base/text.h"
#include "test/support/catch.h"
#include "test/support/plugins.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kTwoChips = "tilecalc diff Round x=N:fp16 --vary N=1..30000:7 -p 910B1 --to-platform 910B3";

/// Writes the folder `name`, with an operator Own whose key is `key` for an input of `n` elements.
void write_operator(const Sandbox& box, const std::string& name, std::string_view key) {
  box.output_of("mkdir -p " + name);
  const std::string body = fmt::format("[](int64_t n) -> uint64_t {{ {} }}", key);
  box.write(name + "/own.cpp", source_of("Own", body + "(context->GetInputShape(0)->GetStorageShape().GetShapeSize())",
                                         "#include <cstdlib>"));
}

TEST_CASE("diff finds the points at which two sweeps differ") {
  const Sandbox box;
  const std::string wanted = box.output_of(R"(
    rows() { tilecalc sweep Round x=N:fp16 --vary N=1..30000:7 -p $1 --get N,block_dim,tiling_bytes,warnings.0.code; }
    diff <(rows 910B1) <(rows 910B3) | sed -n 's/^> \([0-9]*\).*/\1/p' || true)");
  REQUIRE(split(wanted, "\n").size() > 100);
  const Outcome outcome = box.run(fmt::format("{} --json | jq .point.N; exit ${{PIPESTATUS[0]}}", kTwoChips));
  CHECK(outcome.code == 1);
  CHECK(outcome.out == wanted);
  CHECK(box.run(fmt::format("for i in 1 2 3; do {} --get N --shard $i/3 || true; done | sort -n", kTwoChips)).out ==
        wanted);
  CHECK_THAT(box.run(kTwoChips).out, has_text(fmt::format("{} of 4286 points differ", split(wanted, "\n").size() - 1)));
}

TEST_CASE("the first side of a difference is what is expected, and equal sides pass") {
  const Sandbox box;
  const std::string diff = "tilecalc diff Round x=100000:fp16 --set vector_cores=8 --to-set ";
  CHECK(box.run(diff + "vector_cores=4 --json | jq -c .differences[0]").out ==
        R"({"key":"block_dim","expected":8,"actual":4})"
        "\n");
  CHECK_THAT(box.output_of(diff + "vector_cores=8"), has_text("0 of 1 case differ"));
  CHECK_THAT(box.run("tilecalc diff Round x=8").err, has_text("the two sides are the same"));
  CHECK_THAT(box.run("tilecalc diff Round x=8 --vary ub_size=1K,2K --to-set ub_size=4K").err,
             has_text("would change nothing"));
}

TEST_CASE("diff of two folders puts the worst change first, each with its smallest case") {
  const Sandbox box;
  write_operator(box, "old", "return n / 100;");
  write_operator(box, "new", "if (n % 400 == 333) std::abort(); return (n + 2) / 100;");
  const Outcome outcome = box.run("tilecalc diff Own x=N --vary N=1..999 --plugin old --to-plugin new");
  CHECK(outcome.code == 1);
  const size_t crash = outcome.out.find("Own: newly has host_crash: 2 points; smallest at N=333\n  at N=333,733\n");
  const size_t key = outcome.out.find("Own: another tiling key: 20 points; smallest at N=98\n  at N=98..99,198..199,");
  CAPTURE(outcome.out);
  CHECK(crash < key);
  CHECK(key != std::string::npos);
  CHECK_THAT(outcome.out, has_text("tiling_key: 0 -> 1\n") && has_text("--plugin new"));
  CHECK(box.run("tilecalc diff Own x=N --vary N=1..999 --plugin old --to-plugin old").code == 0);
}

TEST_CASE("diff --run finds a kernel whose values have changed under the same tiling") {
  const Sandbox box;
  box.output_of("cp -r examples/plugins/centre/ new; sed -i 's/-sum.GetValue/sum.GetValue/' new/op_kernel/centre.cpp");
  const std::string diff = "tilecalc diff Centre x=4,100 --plugin examples/plugins/centre --to-plugin ";
  CHECK(box.run(diff + "new").code == 0);
  CHECK(box.run(diff + "examples/plugins/centre --run").code == 0);
  const Outcome outcome = box.run(diff + "new --run");
  CHECK(outcome.code == 1);
  CHECK_THAT(outcome.out, has_text("the outputs have other values"));
}

TEST_CASE("the Markdown of a diff is short, and a name in it stays text") {
  const Sandbox box;
  const std::string many = box.run("tilecalc diff \"$SOURCE\"/test/vectors/*.jsonl --to-set ub_size=9K --markdown").out;
  CHECK_THAT(many, has_text("of change beside these"));
  CHECK(many.size() < 10000);
  const std::string name = "<img src=x> | `[a](b)` @all\\";
  const Outcome outcome = box.run(
      fmt::format("tilecalc diff Round x=99999 {} --to-set core_count=2 --markdown", shell_quoted("name=" + name)));
  CHECK_THAT(outcome.out, has_text("<code>&#60;img src=x&#62; &#124; &#96;&#91;a&#93;&#40;b&#41;&#96; &#64;all"));
  CHECK_THAT(outcome.out, !has_text("<img") && !has_text("@all"));
}

TEST_CASE("a case that one side cannot read makes the diff incomplete") {
  const Sandbox box;
  write_operator(box, "old", "return n;");
  const Outcome outcome = box.run(R"(printf 'Round x=8\nOwn x=8\n' |
      tilecalc diff - --plugin old --to-plugin examples/plugins/centre --markdown)");
  CHECK(outcome.code == 2);
  CHECK_THAT(outcome.err, has_text(":2: on the second side: "));
  CHECK_THAT(outcome.out, has_text("This is incomplete"));
}

TEST_CASE("the example jobs compare a branch with its base") {
  const std::string job = GENERATE("github-actions.yml", "gitlab-ci.yml");
  const Sandbox box;
  write_operator(box, "origin/ops", "return 1;");
  box.output_of(
      R"(cd origin; mkdir tiling; echo '{"op": "Own", "inputs": {"x": {"shape": [1], "dtype": "fp16"}}}' > tiling/a.json
    git init -q; git add .; git -c user.name=test -c user.email= commit -qm base; git clone -q . ../branch)");
  write_operator(box, "branch/ops", "return 2;");
  box.output_of(
      fmt::format(R"sh(grep -oE '(git (fetch|worktree add)|tilecalc diff tiling) .*' examples/regression/{} > job
    cd branch; BASE=$(git rev-parse HEAD) OPERATORS=ops bash -e ../job)sh",
                  job));
  CHECK_THAT(box.read("branch/diff.md"), has_text("`tiling_key: 1 -> 2`"));
}

}  // namespace
}  // namespace tilecalc::test
