#pragma once

#include <string>
#include <string_view>

#include "lib/base/format.h"
#include "test/support/sandbox.h"

namespace tilecalc::test {

/// The key of its operator is `key`, which may be any expression.
inline std::string source_of(std::string_view op, std::string_view key, std::string_view preamble = "") {
  return fmt::format(R"({}
#include "register/op_impl_registry.h"
ge::graphStatus Tile{}(gert::TilingContext* context) {{ context->SetBlockDim(1); return context->SetTilingKey({}); }}
IMPL_OP_OPTILING({}).Tiling(Tile{});
)",
                     preamble, op, key, op, op);
}

/// A sandbox with one plugin from `test/plugin/operators/`. In its scripts, `with COMMAND …` is tilecalc with that
/// plugin.
class PluginBox : public Sandbox {
 public:
  explicit PluginBox(std::string_view source) {
    Sandbox::output_of(fmt::format(R"(tilecalc build "$SOURCE/test/plugin/operators/{}" -o own.so)", source));
  }

  Outcome run_with(std::string_view script) const { return run(preceded(script)); }

  /// The standard output, whatever the exit code.
  std::string says(std::string_view script) const { return run_with(script).out; }

 private:
  static std::string preceded(std::string_view script) {
    return fmt::format("with() {{ tilecalc \"$@\" --plugin own.so; }}\n{}", script);
  }
};

}  // namespace tilecalc::test
