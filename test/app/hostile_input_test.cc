#include <algorithm>
#include <vector>

#include "lib/base/format.h"
#include "lib/formats/tensors/npy.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

using Table = std::vector<std::pair<std::string, std::string>>;

/// With 1.5 GB of address space, unless a sanitizer needs it all. A hang gives exit code 124.
Outcome run_confined(const Sandbox& box, std::string_view script) {
  return box.run(fmt::format("{} set +o pipefail; t() {{ timeout 60 tilecalc \"$@\"; }}; {}",
                             kIsSanitized ? "" : "ulimit -v 1500000;", script));
}

void require_refused(const Sandbox& box, const Table& table) {
  for (const auto& [script, cause] : table) {
    CAPTURE(script);
    const Outcome outcome = run_confined(box, script);
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text(cause));
  }
}

TEST_CASE("input past each limit is refused, and the limit is named") {
  require_refused(
      Sandbox(),
      {
          {"t tile Round x=1x1x1x1x1x1x1x1x1", "limit of 8"},
          {R"(echo '{"op": "Round", "inputs": {"x": {"dtype": "fp16", "data": [[[[[[[[[1]]]]]]]]]}}}' | t tile -)",
           "limit of 8"},
          {"head -c 1000000 /dev/zero | tr '\\0' '[' > deep.json; t tile deep.json", "64"},
          {"yes '{\"a\":' | head -n 100000 > deep.json; t tile Round x=1 -p deep.json", "64"},
          {R"({ printf '{"name": "'; yes | tr -d '\n'; } | t tile -)", "256 MiB"},
          {"{ echo '{'; yes '\"name\": 1,'; } | t tile -", "256 MiB"},
          {"yes 'Op Name' | tr -d '\\n' | t import - --from msprof", "256 MiB"},
          {"yes 00 | head -n 400000 | t decode Round -", "limit of 1 MiB"},
          {"t decode Round /dev/zero", "limit of 1 MiB"},
          {"t tile Round x=1 -p /dev/zero", "/dev/zero"},
          {"t tile /dev/zero", "/dev/zero"},
          {"t tile Round x=1 --set vector_cores=65537", "limit of 65536"},
          {"t tile Matmul a=1x1 b=1x1 --set core_count=9223372036854775807", "limit of 65536"},
          {"t tile Round x=1 --set ub_size=2GiB", "limit of 2147483647"},
          {"t sweep Round x=1 --vary l1_size=1..9223372036854775807", "limit of 2147483647"},
          {"t sweep Round x=N --vary N=1..1000000001", "limit of 1000000000"},
          {"t sweep Round x=N,M --vary N=0..9223372036854775807 --vary M=1..9223372036854775807", "--max-points"},
          {"t sweep Power x=1 --vary power=0..1:1e-12", "100000"},
          {"t run Round x=1 --threads 1025", "1024"},
          {"t run Round x=1000000 --max-memory 1MiB", "--max-memory"},
          {"t run Round x=1000000000000000", "--max-memory"},
          {"t run Matmul a=3000000x1 b=1x3000000", "--max-memory"},
          {"t tile Round x=9223372036854775808", "64 bits"},
      });
}

TEST_CASE("a run that the system has no memory or threads for gets an error") {
  if (kIsSanitized) return;  // which cannot start under ulimit -v
  const Sandbox box;
  require_refused(box, {{"t run Round x=400000000 --max-memory 8GiB", "memory"},
                        {"ulimit -s 8192; t run Round x=4000000 --threads 1024", "lower --threads"}});
}

TEST_CASE("extreme extents and platforms give a result or a reason in every command") {
  const Sandbox box;
  std::string cases;
  for (const char* pattern :
       {"Round x={}:fp16", "Round x={0},{0}:int32 platform=950", "Power x={} power=2.5",
        "BatchNormGrad x={},3,1,1:NCHW", "BatchNormGrad x=2,{},5,1:fp16:NHWC", "Matmul a={},1 b=1,1",
        "Matmul a=1,{0} b={0},1", "Conv2d x=1,1,{},3 weight=1,1,3,3",
        "Conv2d x=1,1,9,9 weight=1,1,3,3 padding={0} stride={0}", "DeformableConv2d x={},4,4,64 weight=8,3,3,64"}) {
    for (const int64_t extent :
         {int64_t{0}, int64_t{16}, int64_t{1} << 31, int64_t{1} << 62, INT64_MAX - 1, INT64_MAX}) {
      cases += fmt::format(fmt::runtime(pattern), extent) + '\n';
    }
  }
  box.write("cases.txt", cases);
  for (const char* figure : {"l2_size=0", "core_count=0", "core_count=65536", "ub_size=1", "ub_size=2147483647",
                             "l1_size=0", "l0c_size=1", "vector_length=0"}) {
    for (const char* command : {"tile", "explain --html /dev/null", "run --max-memory 1MiB --threads 2"}) {
      CAPTURE(figure, command);
      const Outcome outcome =
          run_confined(box, fmt::format("t {} - --set {} --get status < cases.txt", command, figure));
      CHECK(outcome.code <= 2);
      CHECK(std::ranges::count(outcome.out, '\n') == 60);
      CHECK_THAT(outcome.err, !has_text("internal error") && !has_text("out of memory"));
    }
  }
}

TEST_CASE("a .npy file that is cut short or lies is refused") {
  const Sandbox box;
  const std::string whole = npy_header_for({.shape = {2, 3}}) + std::string(24, '\0');
  for (size_t size = 0; size < whole.size(); size += size < 12 ? 1 : 7) {
    box.write("x.npy", whole.substr(0, size));
    require_refused(box, {{"t run Round x=@x.npy", "x.npy"}});
  }
  for (const Shape& shape : {Shape{INT64_MAX}, Shape{1LL << 32, 1LL << 32}, Shape{-6}, Shape{5}, Shape{1LL << 40}}) {
    box.write("x.npy", npy_header_for({.shape = shape}) + std::string(24, '\0'));
    require_refused(box, {{"t run Round x=@x.npy", "x.npy"}, {"t run Round x=2x3 --golden y=x.npy", "x.npy"}});
  }
  box.write("x.npy", std::string(kNpyMagic) + "\x02\x01\xFF\xFF\xFF\xFF{}");
  require_refused(box, {{"t tile Round x=@x.npy", "claims 4294967295 bytes"}});
}

TEST_CASE("a closed pipe or a full disk ends each command with a message") {
  const Sandbox box;
  for (const char* command :
       {"tile examples --json", "run examples/round.json", "explain examples", "check examples",
        "sweep Round x=N --vary N=1..9", "import examples/import/op_summary.csv", "decode examples/import/plog.txt",
        "ops", "platforms", "completion bash", "--help", "shell 'Round x=1'"}) {
    require_refused(box, {{fmt::format("t {} > /dev/full", command), "No space left"},
                          {fmt::format("t {} >&-", command), "standard output"}});
  }
  require_refused(box, {
                           {R"(t sweep Round x=N --vary N=1..1000000000 --json | head -n 1; exit "${PIPESTATUS[0]}")",
                            "Broken pipe"},
                           {R"(yes 'Round x=1' | t tile - --json | head -n 1; exit "${PIPESTATUS[1]}")", "Broken pipe"},
                           {"t explain Round x=1 --html /dev/full", "/dev/full: cannot write"},
                           {"t sweep Round x=N --vary N=1..2 --html /dev/full", "/dev/full: cannot write"},
                           {"t check examples --junit /dev/full", "/dev/full: cannot write"},
                           {"echo 'save /dev/full' | t shell 'Round x=1'", "/dev/full: cannot write"},
                           {"t build examples/plugins/row_norm -o /dev/full", "/dev/full: cannot write"},
                       });
}

}  // namespace
}  // namespace tilecalc::test
