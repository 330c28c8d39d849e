#include "lib/plugin/client/build/twins.h"

#include "lib/base/format.h"
#include "lib/plugin/client/build/code.h"

namespace tilecalc {

// The declarations are kept as they are, and the macros get another meaning while the compiler reads them.
std::string twins_header(const Paths& headers) {
  const Names macros = {
      "BEGIN_TILING_DATA_DEF(Name) struct Name {",
      "TILING_DATA_FIELD_DEF(Type, field) Type field{};",
      "TILING_DATA_FIELD_DEF_ARR(Type, length, field) Type field[length]{};",
      "TILING_DATA_FIELD_DEF_STRUCT(Type, field) Type field;",
  };
  std::string structs;
  std::string exports;
  for (const Path& header : headers) {
    const std::string code = code_of(header);
    for (size_t at = find_word(code, "BEGIN_TILING_DATA_DEF"); at != std::string::npos;
         at = find_word(code, "BEGIN_TILING_DATA_DEF", at + 1)) {
      const std::string declaration = code.substr(at, find_word(code, "END_TILING_DATA_DEF", at) - at);
      if (calls_in(declaration, "BEGIN_TILING_DATA_DEF").contains("TCubeTiling")) continue;  // tilecalc has this one
      structs += declaration + "};\n";
      exports += fmt::format("using AscendC::tiling::{0};\n#define TILECALC_HAS_TWIN_{0}\n",
                             join(calls_in(declaration, "BEGIN_TILING_DATA_DEF"), ""));
    }
  }
  std::string text = "#pragma once\n#include \"tilecalc/core.h\"\n#include \"tilecalc/kernel_tiling.h\"\n";
  std::string restoring;
  for (const std::string_view macro : macros) {
    const std::string_view name = macro.substr(0, macro.find('('));
    text += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n#define {1}\n", name, macro);
    restoring += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  return fmt::format("{}namespace AscendC::tiling {{\n{}}}\n{}{}", text, structs, restoring, exports);
}

}  // namespace tilecalc
