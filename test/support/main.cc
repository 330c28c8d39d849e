#define CATCH_CONFIG_RUNNER
#include "test/support/catch.h"

// NOLINTNEXTLINE(bugprone-exception-escape): Catch2 throws here only if it is misused
int main(int argc, char** argv) { return Catch::Session().run(argc, argv); }
