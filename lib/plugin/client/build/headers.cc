#include "lib/plugin/client/build/headers.h"

#include <algorithm>
#include <tuple>

#include "lib/base/format.h"
#include "lib/plugin/client/build/sources.h"
#include "lib/plugin/client/build/twins.h"

namespace tilecalc {
namespace {

constexpr std::string_view kTwins = "kernel_tiling/kernel_tiling.h";

std::optional<Path> first_with(const Paths& folders, const std::string& name) {
  const auto folder = std::ranges::find_if(folders, [&](const Path& each) { return is_file(each / name); });
  return folder != folders.end() ? std::optional(*folder / name) : std::nullopt;
}

Paths ending_in(std::string_view name, SourceTree& tree) {
  while (drop_prefix(name, "./")) {
  }
  Paths paths = tree.headers_named(Path(name).filename());
  std::erase_if(paths, [&](const Path& path) { return !path.native().ends_with(fmt::format("/{}", name)); });
  return paths;
}

/// CANN installs the tilings of library calls under `tiling/` and `lib/`, in other folders than its checkout has.
Paths library_headers_for(std::string_view name, SourceTree& tree) {
  if (!name.starts_with("tiling/") && !name.starts_with("lib/")) return {};
  const Paths tops = tree.headers_named("tiling_api.h");
  Paths paths = tree.headers_named(Path(name).filename());
  std::erase_if(paths, [&](const Path& path) {
    return std::ranges::none_of(tops, [&](const Path& top) { return lies_in(path, top.parent_path()); });
  });
  return paths;
}

/// CANN installs each `op_kernel` folder under the name of the folder above it, and all of those side by side. So a
/// kernel finds another's header as "../NAME/HEADER".
Paths installed_kernel_headers_for(std::string_view name, SourceTree& tree) {
  if (!name.starts_with("../")) return {};
  while (name.starts_with("../")) name.remove_prefix(3);
  Paths paths = tree.headers_named(Path(name).filename());
  std::erase_if(paths, [&](const Path& path) {
    constexpr std::string_view kFolder = "/op_kernel";
    std::string installed = path;
    const size_t at = installed.rfind(fmt::format("{}/", kFolder));
    return at == std::string::npos || !installed.erase(at, kFolder.size()).ends_with(fmt::format("/{}", name));
  });
  return paths;
}

}  // namespace

class HeaderFinder::Walk {
 public:
  Walk(HeaderFinder& finder, const Path& source, const HeaderFolders& folders)
      : finder_(finder), trees_(finder.trees_), source_(source), folders_(folders) {}

  // Depth first, as the compiler goes, since the first file that includes a name decides what it means.
  FoundHeaders run() {
    std::vector<std::pair<Path, size_t>> open = {{source_, 0}};
    for (const Path& header : folders_.forced) {
      open.emplace_back(header, 0);
      found_.arguments.insert(found_.arguments.end(), {"-include", header});
    }
    while (!open.empty()) {
      const Path file = open.back().first;
      const std::vector<Include>& includes = finder_.includes_of(file);
      if (open.back().second == includes.size()) {
        open.pop_back();
      } else if (const auto next = follow(includes[open.back().second++], file)) {
        if (const Path full = full_path(*next); visited_.insert(full).second) open.emplace_back(full, 0);
      }
    }
    return std::move(found_);
  }

 private:
  /// Returns the header whose own includes are to be followed, if any.
  std::optional<Path> follow(const Include& include, const Path& includer) {
    const std::string& name = include.name;
    const Path beside = includer.parent_path() / name;
    if (include.is_quoted && is_file(beside)) return stand_in_for(beside) ? std::nullopt : std::optional(beside);
    if (include.is_quoted && trees_.with_tree_of(includer) == nullptr) found_.consulted.insert(beside);
    if (!names_.insert(name).second) return std::nullopt;
    if (auto path = first_with(folders_.first, name)) return path;
    if (const auto stand_in = finder_.compiler_.stand_in_for(name)) {
      return gives_way(*stand_in) ? replacement_for(name) : std::nullopt;
    }
    if (auto path = first_with(folders_.given, name)) return path;
    if (auto path = first_with(folders_.likely, name)) return forward(name, *path);
    if (first_with(finder_.compiler_.own_folders(), name)) return std::nullopt;
    const std::vector<SourceTree*> trees = trees_.seen_from(includer);
    for (Path folder = includer.parent_path(); lies_in(folder, trees.front()->root()) && folder.has_relative_path();
         folder = folder.parent_path()) {
      if (is_file(folder / name)) return forward(name, folder / name);
    }
    return search(name, includer, trees);
  }

  /// `sdk/host/CMakeLists.txt` writes these words into each stand-in that the runtime does not implement.
  static bool gives_way(const Path& stand_in) { return text_of(stand_in).find("--with") != std::string::npos; }

  std::optional<Path> replacement_for(const std::string& name) {
    std::vector<SourceTree*> trees = trees_.seen_from(source_);
    std::erase(trees, &trees_.repository);
    if (auto path = search(name, source_, trees)) return path;
    if (name != kTwins) return std::nullopt;
    Paths classes;
    for (SourceTree* tree : trees) {
      if (classes.empty() && !tree->headers_named("tiling_api.h").empty()) {
        classes = tree->headers_ending_in("tilingdata.h");
      }
    }
    if (!classes.empty()) found_.made[name] = twins_header(classes);
    found_.consulted.insert(classes.begin(), classes.end());
    return std::nullopt;
  }

  /// A tree of `--with` may include its own copy of a header that the runtime implements by a relative path, which no
  /// folder can override. Defining that copy's guard makes it empty.
  bool stand_in_for(const Path& header) {
    if (trees_.with_tree_of(header) == nullptr) return false;
    const Path full = header.lexically_normal();
    const auto stand_in = finder_.compiler_.stand_in_for(full.parent_path().filename() / full.filename());
    if (!stand_in || gives_way(*stand_in)) return false;
    const std::string guard = guard_of(text_of(full));
    if (!guard.empty()) found_.arguments.insert(found_.arguments.end(), {"-D" + guard, "-include", *stand_in});
    return !guard.empty();
  }

  bool is_of_strange_operator(const Path& header, std::string_view name) const {
    const auto folder = operator_folder_of(header);
    // A name such as "norm/rms_norm/op_host/x.h" says whose header it is.
    if (!folder || header.native().size() - name.size() <= folder->native().size()) return false;
    return !lies_in(source_, *folder) && std::ranges::count(folders_.siblings, *folder) == 0;
  }

  std::optional<Path> search(const std::string& name, const Path& includer, const std::vector<SourceTree*>& trees) {
    std::multimap<std::tuple<bool, bool, size_t, int64_t, int64_t>, Path> ranked;
    for (const auto look : {ending_in, library_headers_for, installed_kernel_headers_for}) {
      for (size_t tree = 0; tree < trees.size(); ++tree) {
        for (const Path& path : look(name, *trees[tree])) {
          const bool is_with = trees[tree] != &trees_.repository;
          ranked.emplace(std::tuple(is_stub(path, *trees[tree]), is_of_strange_operator(path, name), tree,
                                    -shared_depth(path, includer), is_with ? std::ranges::distance(path) : 0),
                         path);
        }
      }
      if (!ranked.empty()) break;
    }
    if (ranked.empty()) return std::nullopt;
    const auto [best, end] = ranked.equal_range(ranked.begin()->first);
    if (std::all_of(std::next(best), end,
                    [&](const auto& other) { return text_of(other.second) == text_of(best->second); })) {
      return forward(name, best->second);
    }
    for (auto rival = best; rival != end; ++rival) found_.ambiguous[name].push_back(rival->second);
    return std::nullopt;
  }

  Path forward(const std::string& name, const Path& header) {
    found_.made[name] = fmt::format("#include \"{}\"\n", full_path(header).string());
    return header;
  }

  HeaderFinder& finder_;
  Trees& trees_;
  const Path& source_;
  const HeaderFolders& folders_;
  std::set<Path> visited_;
  std::set<std::string> names_;
  FoundHeaders found_;
};

FoundHeaders HeaderFinder::find_for(const Path& source, const HeaderFolders& folders) {
  return Walk(*this, source, folders).run();
}

const std::vector<Include>& HeaderFinder::includes_of(const Path& file) {
  const std::scoped_lock lock(mutex_);
  const auto [known, is_new] = includes_.try_emplace(file.native());
  if (is_new) known->second = includes_in(text_of(file), compiler_.is_for_device());
  return known->second;
}

}  // namespace tilecalc
