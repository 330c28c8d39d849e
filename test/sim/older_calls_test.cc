#include "test/support/catch.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {

TEST_CASE("a cube kernel may use the older names, and place its tensors by hand") {
  const Sandbox sandbox;
  const std::string launch = "tilecalc launch $SOURCE/test/sim/kernels/older_calls/older_calls.asc -p 910B1";
  const Outcome right = sandbox.run(launch);
  CHECK(right.code == 0);
  CHECK(right.out.starts_with("0 elements are wrong"));

  const Outcome racing = sandbox.run(launch + " -- no_wait");
  CHECK(racing.code == 1);
  CHECK_THAT(racing.out + racing.err, has_text("core_race"));

  CHECK_THAT(sandbox.run(launch + " -- fixpipe").err, has_text("Fixpipe with FixpipeParams"));
  CHECK_THAT(sandbox.run(launch + " -- copy").err, has_text("DataCopy with DataCopyEnhancedParams"));
}

}  // namespace tilecalc::test
