#include "lib/base/format.h"
#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {
namespace {

constexpr std::string_view kKernel = R"(#include "kernel_operator.h"
template <int kFactor>
__global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, int count) {
  AscendC::GlobalTensor<float> source, target;
  source.SetGlobalBuffer((__gm__ float*)x + AscendC::GetBlockIdx() * count);
  target.SetGlobalBuffer((__gm__ float*)y + AscendC::GetBlockIdx() * count);
  AscendC::LocalTensor<float> values(AscendC::TPosition::VECCALC, 0, count);
  AscendC::DataCopy(values, source, count);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::Muls(values, values, float(kFactor), count);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(target, values, count);
}
void scale_by_three(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y) {
  scale<3><<<blocks, nullptr, stream>>>(x, y, 256);
}
)";

constexpr std::string_view kMain = R"(#include <cstdio>
#include <string>
#include <vector>
#include "acl/acl.h"
void scale_by_three(uint32_t blocks, void* stream, uint8_t* x, uint8_t* y);
int main(int count, char** arguments) {
  const std::string word = count > 1 ? arguments[1] : "";
  std::vector<float> values(512, 1);
  uint8_t *x, *y;
  aclrtMalloc((void**)&x, 2048, ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMalloc((void**)&y, 2048, ACL_MEM_MALLOC_HUGE_FIRST);
  if (word != "unset") aclrtMemcpy(x, 2048, values.data(), 2048, ACL_MEMCPY_HOST_TO_DEVICE);
  if (word == "freed") aclrtFree(x);
  scale_by_three(word == "many" ? 3 : word == "none" ? 0 : 2, nullptr, x, y);
  scale_by_three(2, nullptr, y, x);
  if (word == "long") aclrtMemcpy(x, 4096, values.data(), 2052, ACL_MEMCPY_HOST_TO_DEVICE);
  if (word == "peek") std::printf("%d\n", *(volatile uint8_t*)x);
  if (word == "crash") *(volatile int*)nullptr = 1;
  aclrtMemcpy(values.data(), 2048, x, 2048, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%g <<<1>>> %s\n", values[511], word.c_str());
  return word == "status" ? 7 : 0;
}
)";

struct Tutorial : Sandbox {
  Tutorial() {
    write("scale.cpp", kKernel);
    write("main.cpp", kMain);
  }

  std::string summary_of(std::string_view rest) const {
    return run(fmt::format(R"jq(tilecalc launch main.cpp --json {} | )jq"
                           R"jq(jq -j '[.passed, .exit_status] + [.problems[] | "\(.code) \(.line)"] | tojson')jq",
                           rest))
        .out;
  }
};

}  // namespace

TEST_CASE("launch runs a program whose kernel is in the file beside it") {
  const Tutorial tutorial;
  const Outcome outcome = tutorial.run("tilecalc launch main.cpp -- '--a b'");
  CHECK(outcome.code == 0);
  CHECK(outcome.out == "9 <<<1>>> --a b\n");
  CHECK_THAT(outcome.err, has_text("passed: 2 launches on Ascend910B1"));
  CHECK(tutorial.output_of("tilecalc launch main.cpp --json | jq -c '[.launches[] | [.kernel, .block_dim]]'") ==
        R"([["scale",2],["scale",2]])"
        "\n");
}

TEST_CASE("launch finds the faults of the host's side and of the kernel's") {
  const Tutorial tutorial;
  CHECK(tutorial.summary_of("-- status") == "[false,7]");
  CHECK(tutorial.summary_of("-- many") == R"([false,null,"out_of_bounds 8"])");
  CHECK(tutorial.summary_of("-- freed") == R"([false,null,"out_of_bounds 8"])");
  CHECK(tutorial.summary_of("-- none") == R"([false,null,"bad_argument 15"])");
  CHECK(tutorial.summary_of("-- long") == R"([false,null,"out_of_bounds 16"])");
  CHECK(tutorial.summary_of("-- peek") == R"([false,null,"kernel_crash 17"])");
  CHECK(tutorial.summary_of("-- crash") == R"([false,null,"kernel_crash 18"])");
  CHECK(tutorial.summary_of("--strict -- unset") == R"([false,0,"uninitialised 8"])");
  CHECK(tutorial.run("tilecalc launch main.cpp -- status").code == 1);
}

TEST_CASE("a program's host code may print in any way, use atomics, and poll a variable") {
  const Sandbox box;
  box.write("main.cpp", R"(#include <atomic>
#include <cstdio>
#include <iostream>
int main() {
  std::atomic<short> number{1};
  short expected = 1;
  number.compare_exchange_strong(expected, 2);
  volatile int step = 1;
  volatile int* place = &step;
  for (int count = 0; count < 100000;) count += *place;
  std::printf("%d ", number.load());
  std::cout << "joined " << std::flush;
  std::ios::sync_with_stdio(false);
  std::cout << "apart" << std::endl;
})");
  CHECK(box.output_of("tilecalc launch main.cpp") == "2 joined apart\n");
}

TEST_CASE("launch reads sources as editors save them") {
  const Tutorial tutorial;
  CHECK(tutorial.output_of(R"(sed -i '1s/^/\xEF\xBB\xBF/; s/$/\r/' main.cpp scale.cpp && mkdir '算子 $a' && )"
                           R"(mv *.cpp '算子 $a' && tilecalc launch '算子 $a/main.cpp')") == "9 <<<1>>> \n");
}

TEST_CASE("launch says why it cannot run a file") {
  const Tutorial tutorial;
  tutorial.write("broken.asc", "int main() {\n  undeclared();\n}\n");
  tutorial.write("a\"b.cpp", kMain);
  for (const auto& [arguments, cause] : std::to_array<std::pair<std::string, std::string>>({
           {"", "no program is given"},
           {"absent.asc", "absent.asc"},
           {"scale.cpp", "scale.cpp has no main"},
           {"broken.asc", "broken.asc:2"},
           {"'a\"b.cpp'", "has a quote or a line break"},
           {"main.cpp -p 310P3", "runs only on"},
       })) {
    const Outcome outcome = tutorial.run("tilecalc launch " + arguments);
    CAPTURE(arguments);
    CHECK(outcome.code == 2);
    CHECK_THAT(outcome.err, has_text(cause));
  }
}

}  // namespace tilecalc::test
