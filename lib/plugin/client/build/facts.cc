#include "lib/plugin/client/build/facts.h"

#include "lib/base/format.h"
#include "lib/base/json/write.h"
#include "lib/plugin/client/build/sources.h"

namespace tilecalc {
namespace {

std::string json_constant(std::string_view name, const json::Value& value) {
  std::string escaped;
  for (const unsigned char letter : json::to_line(value)) escaped += fmt::format("\\{:03o}", letter);
  return fmt::format("namespace tilecalc_host {{ extern const char* const {} = \"{}\"; }}\n", name, escaped);
}

}  // namespace

std::string facts_source(const std::vector<Alternative>& alternatives, const Paths& files, const json::Value& kernel) {
  json::Array list;
  for (const Alternative& other : alternatives) {
    list.emplace_back(json::Object{{"op", other.op},
                                   {"folder", printable(other.path.filename().string())},
                                   {"socs", json::array_of(other.soc_names())}});
  }
  return json_constant("kLeftOut", list) + json_constant("kKernel", kernel) +
         json_constant("kCubeOperators", json::array_of(cube_operators_in(files))) +
         "namespace tilecalc_host { bool EndOwnSources(); static bool ended = EndOwnSources(); }\n";
}

}  // namespace tilecalc
