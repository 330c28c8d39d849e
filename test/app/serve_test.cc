#include "test/support/catch.h"
#include "test/support/sandbox.h"

// The Python module's tests cover the rest.
namespace tilecalc::test {
namespace {

TEST_CASE("serve answers each line, also a bad one, and each starts afresh") {
  const Sandbox box;
  box.write("requests", R"({"arguments": ["tile", "round.json", "--get", "op"], "folder": "examples"}
{"arguments": ["tile", "round.json"]}

not JSON
{"argument": []}
{"arguments": ["ops"], "folder": "nowhere"}
{"arguments": ["tile", "-", "--get", "op"], "stdin": "Power x=8"}
{"arguments": ["tile", "-"]}
)");
  CHECK(box.output_of(R"(tilecalc serve < requests | jq -c '[.exit_code, .stdout, .stderr != ""]')") ==
        R"([0,"Round\n",false]
[2,"",true]
[2,"",true]
[2,"",true]
[2,"",true]
[0,"Power\n",false]
[2,"",true]
)");
}

}  // namespace
}  // namespace tilecalc::test
