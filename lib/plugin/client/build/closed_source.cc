#include "lib/plugin/client/build/closed_source.h"

#include <array>
#include <optional>

#include "lib/base/format.h"
#include "lib/plugin/client/build/symbols.h"

namespace tilecalc {
namespace {

struct Dispensable {
  std::string_view name;
  std::string_view answer;  // a statement of the stub
};

// A tiling asks the bank of tuned tilings first, and computes its own if the answer is 1, for "not there". What the
// other functions prepare or register is read only by functions that are not published either.
constexpr auto kDispensable = std::to_array<Dispensable>({
    {"QueryBank", R"(tilecalc_host::Assume("CANN's bank of tuned tilings has none for this case"); return 1;)"},
    {"TilingPrepareForOpCache", "return true;"},
    {"RegisterTilingData", "return 0;"},
    {"OpBankKeyFuncRegistry", "return 0;"},
    {"OpBankKeyFuncRegistryV2", "return 0;"},
});

std::optional<size_t> dispensable_index(const std::string& symbol) {
  return index_of(kDispensable, SymbolName(symbol).parts.back());
}

}  // namespace

bool is_dispensable(const std::string& symbol) { return dispensable_index(symbol).has_value(); }

std::string closed_source_stubs(const std::set<std::string>& symbols) {
  std::string source = "namespace tilecalc_host { void Assume(const char*); void ReachClosedSource(const char*); }\n";
  size_t number = 0;
  for (const std::string& symbol : symbols) {
    const auto index = dispensable_index(symbol);
    const std::string body =
        index ? std::string(kDispensable.at(*index).answer)
              : fmt::format(R"(tilecalc_host::ReachClosedSource("{}"); return 0;)", SymbolName(symbol).qualified());
    source += fmt::format("int stub{0}() __asm__(\"{1}\");\nint stub{0}() {{ {2} }}\n", number++, symbol, body);
  }
  return source;
}

}  // namespace tilecalc
