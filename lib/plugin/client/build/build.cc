#include "lib/plugin/client/build/build.h"

#include <algorithm>
#include <set>

#include "lib/base/message.h"
#include "lib/plugin/client/build/closed_source.h"
#include "lib/plugin/client/build/facts.h"
#include "lib/plugin/client/build/kernel.h"
#include "lib/plugin/client/build/line_counts.h"
#include "lib/plugin/client/build/siblings.h"

namespace tilecalc {
namespace {

std::string left_out_remark(const Alternative& alternative) {
  const std::string text =
      fmt::format("{} is left out: it has a second tiling of {}", shown(alternative.path), printable(alternative.op));
  if (alternative.socs.empty()) return text + "; to build that one, name its files";
  return fmt::format("{}, so cases for {} will be rejected; --soc {} builds that one", text,
                     join(alternative.soc_names(), ", "), alternative.socs.front());
}

std::vector<std::string> remarks_on(const std::vector<Alternative>& left_out, const std::set<std::string>& closed) {
  std::vector<std::string> remarks;
  for (const Alternative& alternative : left_out) {
    if (const std::string text = left_out_remark(alternative); std::ranges::count(remarks, text) == 0) {
      remarks.push_back(text);
    }
  }
  std::set<std::string> functions;
  for (const std::string& symbol : closed) {
    if (!is_dispensable(symbol)) functions.insert(printable(SymbolName(symbol).qualified()));
  }
  if (functions.empty()) return remarks;
  remarks.push_back(
      fmt::format("no tree has the code of {}, so a case that calls it is rejected with closed_source; if you have "
                  "that code, add it with --with",
                  join(functions, ", ")));
  return remarks;
}

}  // namespace

Built build_plugin(const BuildOptions& options, const BuildListener& listener, Threads& threads) {
  const Soc soc = options.soc.value_or(Soc::kAscend910B);
  Sources own = find_sources(options.sources);
  std::vector<Alternative> left_out = drop_alternatives(own.files, soc);
  Workspace workspace(own, options.search, listener, threads);
  const CacheEntry entry("plugin", fmt::format("{}{}", workspace.key(), soc));
  Linkage linkage(workspace, entry);
  linkage.require(workspace.compile(own.files));
  Siblings siblings(workspace, linkage, soc);
  for (const Path& source : own.files) siblings.add_dependencies_of(source);
  linkage.complete([&](const Path& source) { siblings.add_operator_of(source); });
  std::ranges::copy(siblings.left_out(), std::back_inserter(left_out));

  const Path name = operator_folder_of(own.files.front()).value_or(own.files.front()).stem();
  const Path plugin = entry / (name.string() + ".so");
  Arguments flags = {"-shared"};
  std::string generated = facts_source(left_out, own.files, kernel_record(own, options.search, workspace.trees()));
  if (options.search.coverage) {
    // With `--coverage`, clang would leave notes on the generated source in the current folder.
    flags.emplace_back("-fprofile-arcs");
    generated += kWriteCountsSource;
  }
  linkage.link(plugin, generated, own.files.size(), flags);
  Built built{.plugin = plugin,
              .sources = linkage.objects().size(),
              .own_objects = {},
              .remarks = remarks_on(left_out, linkage.closed())};
  for (size_t index = 0; index < own.files.size(); ++index) built.own_objects.push_back(linkage.objects()[index].file);
  return built;
}

}  // namespace tilecalc
