#include "lib/plugin/client/build/trees.h"

#include <algorithm>
#include <climits>

#include "lib/base/error.h"
#include "lib/base/system/process.h"
#include "lib/plugin/client/build/sources.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

bool is_header(std::string_view name) {
  return name.ends_with(".h") || name.ends_with(".hpp") || name.ends_with(".inc");
}

}  // namespace

void SourceTree::list() {
  const std::scoped_lock lock(mutex_);
  if (is_listed_) return;
  std::error_code error;
  size_t count = 0;
  int device_depth = INT_MAX;  // of the folder of other code that the walk is in. Its headers may still be included
  fs::recursive_directory_iterator entry(root_, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (++count > kMostFilesSearched) {
      fail("{} has more than {} files, which is too many to search", shown(root_), kMostFilesSearched);
    }
    if (entry.depth() <= device_depth) device_depth = INT_MAX;
    const std::string_view path = entry->path().native();
    const std::string_view name = path.substr(path.rfind('/') + 1);
    if (std::error_code ignored; entry->is_directory(ignored)) {
      if (holds_no_product(name)) entry.disable_recursion_pending();
      if (holds_other_code(name)) device_depth = std::min(device_depth, entry.depth());
    } else if (is_header(name)) {
      headers_.emplace(name, path);
    } else if (device_depth == INT_MAX && is_host_source(name)) {
      sources_.push_back(entry->path());
    }
  }
  std::ranges::sort(sources_, {}, &Path::native);
  is_listed_ = true;
}

Paths SourceTree::headers_named(const std::string& file_name) {
  list();
  const auto [first, end] = headers_.equal_range(file_name);
  Paths paths;
  for (auto header = first; header != end; ++header) paths.emplace_back(header->second);
  std::ranges::sort(paths);
  return paths;
}

Paths SourceTree::headers_ending_in(std::string_view end) {
  list();
  Paths paths;
  for (const auto& [name, path] : headers_) {
    if (name.ends_with(end)) paths.emplace_back(path);
  }
  std::ranges::sort(paths);
  return paths;
}

const Paths& SourceTree::host_sources() {
  list();
  return sources_;
}

Trees::Trees(const Path& folder, const std::vector<std::string>& with_folders)
    : repository(root_above(folder)), cmake(repository.root()) {
  Names folders(with_folders.begin(), with_folders.end());
  std::ranges::copy(split(environment("TILECALC_WITH"), ":"), std::back_inserter(folders));
  for (const std::string_view given : folders) {
    if (given.empty()) continue;
    if (!is_folder(given)) fail("{} is no folder; see --with and $TILECALC_WITH", printable(given));
    if (std::ranges::count(with, full_path(given), &SourceTree::root) == 0) with.emplace_back(full_path(given));
  }
}

SourceTree* Trees::with_tree_of(const Path& file) {
  const auto tree = std::ranges::find_if(with, [&](const SourceTree& each) {
    return lies_in(file, each.root()) && !(lies_in(file, repository.root()) && lies_in(repository.root(), each.root()));
  });
  return tree != with.end() ? &*tree : nullptr;
}

std::vector<SourceTree*> Trees::seen_from(const Path& file) {
  SourceTree* own = with_tree_of(file);
  std::vector<SourceTree*> trees = {own != nullptr ? own : &repository};
  for (SourceTree& tree : with) {
    if (&tree != own) trees.push_back(&tree);
  }
  return trees;
}

bool is_stub(const Path& file, const SourceTree& tree) {
  const Path below = file.lexically_relative(tree.root());
  return file.stem().string().ends_with("_stub") ||
         std::ranges::any_of(below, [](const Path& part) { return part == "stub" || part == "stubs"; });
}

}  // namespace tilecalc
