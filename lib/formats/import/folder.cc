#include "lib/formats/import/folder.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "lib/formats/logs/fault_log.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

class FolderImporter {
 public:
  FolderImporter(std::optional<ImportSource> source, Collection& collection)
      : source_(source), collection_(collection) {}

  /// Follows symbolic links, and visits each file once.
  void visit(const fs::path& path) {
    std::error_code error;
    const fs::path real = fs::canonical(path, error);
    if (error) return report_.passed_over.push_back(fmt::format("{}: {}", printable(path.string()), error.message()));
    if (!visited_.insert(real).second) return;
    try {
      if (fs::is_directory(real, error)) return visit_folder(path);
      if (!fs::is_regular_file(real, error) || !read(path)) report_.other_files.push_back(printable(path.string()));
    } catch (const NoCase& cause) {
      report_.passed_over.emplace_back(cause.what());
    } catch (const Error& cause) {
      report_.errors.emplace_back(cause.what());
    }
  }

  FolderReport finish() && {
    read_plog(std::move(log_).faults(), collection_);
    return std::move(report_);
  }

 private:
  void visit_folder(const fs::path& folder) {
    std::vector<fs::path> entries;
    try {
      entries.assign(fs::directory_iterator(folder), {});
    } catch (const fs::filesystem_error& error) {
      fail("{}: cannot list: {}", printable(folder.string()), error.code().message());
    }
    std::ranges::sort(entries);
    for (const fs::path& entry : entries) visit(entry);
  }

  /// Returns false if the file is of no kind that is wanted.
  bool read(const fs::path& path) {
    LineReader lines(InputFile::open_regular(path));
    const std::string head = lines.head();
    const std::optional<ImportSource> kind = kind_of_file(head);
    if (!kind || (source_ && kind != source_) || extension_of(path) == ".jsonl") return false;
    if (kind == ImportSource::kPlog) return log_.read(lines);
    if (kind == ImportSource::kMsprof) require_new_launches(path, head);
    import_file(path, kind, collection_);
    return true;
  }

  /// The same launches must not be counted twice. PyTorch's profiler makes its kernel_details.csv from the op_summary
  /// in the PROF_ folder beside it, and each export of a profile leaves another op_summary.
  void require_new_launches(const fs::path& path, std::string_view head) {
    std::error_code ignored;
    const fs::path real = fs::canonical(path, ignored);
    const fs::path derived =
        real.parent_path().parent_path().parent_path() / "ASCEND_PROFILER_OUTPUT/kernel_details.csv";
    std::string earlier = read_profiles_.contains(derived) && path.filename().string().starts_with("op_summary")
                              ? read_profiles_.at(derived)
                              : "";
    const std::tuple content(real.parent_path(), fs::file_size(real, ignored), std::hash<std::string_view>()(head));
    if (by_content_.contains(content)) earlier = by_content_.at(content);
    const std::string name = printable(path.string());
    if (!earlier.empty()) throw NoCase(fmt::format("{}: it has the launches of {}", name, earlier));
    read_profiles_[real] = by_content_[content] = name;
  }

  std::optional<ImportSource> source_;
  Collection& collection_;
  FaultLog log_;
  FolderReport report_;
  std::set<fs::path> visited_;
  std::map<fs::path, std::string> read_profiles_;  // their names in messages, by their real paths
  std::map<std::tuple<fs::path, uintmax_t, size_t>, std::string> by_content_;
};

}  // namespace

FolderReport import_folder(const std::string& folder, std::optional<ImportSource> source, Collection& collection) {
  FolderImporter importer(source, collection);
  importer.visit(folder);
  return std::move(importer).finish();
}

bool has_files_to_import(const std::string& folder) {
  std::error_code ignored;
  const auto is_imported = [&](const fs::directory_entry& entry) {
    if (!entry.is_regular_file(ignored)) return false;
    try {
      const std::string head = LineReader(InputFile::open_regular(entry.path())).head();
      const std::optional<ImportSource> kind = kind_of_file(head);
      return kind && (kind != ImportSource::kPlog || has_logger_line(head));
    } catch (const Error&) {
      return false;
    }
  };
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, ignored);
  for (std::error_code error; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (is_imported(*entry)) return true;
  }
  return false;
}

}  // namespace tilecalc
