#include "lib/formats/cases/case_folder.h"

#include <algorithm>
#include <deque>
#include <set>
#include <utility>

#include "lib/base/error.h"
#include "lib/base/files/file.h"
#include "lib/base/files/input_guard.h"
#include "lib/base/text.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

bool is_hidden(const fs::path& path) {
  return std::ranges::any_of(path, [](const fs::path& name) { return name.native().starts_with('.'); });
}

}  // namespace

CaseFolder list_case_folder(const std::string& folder) {
  CaseFolder listed;
  std::set<fs::path> entered;
  // Links wait until the end, so that a folder which is also reached directly goes by its own name.
  std::deque<fs::path> waiting = {folder};
  try {
    while (!waiting.empty()) {
      const fs::path current = waiting.front();
      waiting.pop_front();
      if (!entered.insert(fs::canonical(current)).second) continue;
      for (const fs::directory_entry& entry : std::set<fs::directory_entry>(fs::directory_iterator(current), {})) {
        const std::string extension = extension_of(entry.path());
        if (std::error_code ignored; entry.is_directory(ignored)) {
          waiting.insert(entry.is_symlink() ? waiting.end() : waiting.begin(), entry.path());
        } else if (extension == ".json" || extension == ".jsonl") {
          listed.case_files.push_back(entry.path());
        } else if (!is_hidden(entry.path().lexically_relative(folder))) {
          listed.other_files.push_back(entry.path());
        }
      }
    }
  } catch (const fs::filesystem_error& error) {
    fail("{}: cannot list: {}", printable(error.path1().empty() ? folder : error.path1().string()),
         error.code().message());
  }
  std::ranges::sort(listed.case_files);
  return listed;
}

std::string unread_files_text(const std::string& folder, const CaseFolder& listed) {
  constexpr size_t kMostNamed = 20;
  std::vector<std::string> names;
  for (const fs::path& path : listed.other_files) {
    if (!is_input(path)) names.push_back(printable(path.lexically_relative(folder).string()));
  }
  if (names.empty()) return {};
  // Names such as cases.jsonc and cases.json.txt are the likeliest to hold cases.
  std::ranges::sort(names, {}, [](const std::string& name) {
    return std::pair(lower_case(name).find("json") == std::string::npos, std::string_view(name));
  });
  if (const size_t count = names.size(); count > kMostNamed) {
    names.resize(kMostNamed);
    names.push_back(fmt::format("and {} more", count - kMostNamed));
  }
  return fmt::format("{}: not read, since a folder's cases are in its .json and .jsonl files: {}", printable(folder),
                     join(names, ", "));
}

}  // namespace tilecalc
