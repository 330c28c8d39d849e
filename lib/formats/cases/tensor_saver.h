#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "lib/base/system/temporary.h"
#include "lib/formats/cases/case_source.h"

namespace tilecalc {

struct SaveOptions {
  std::string folder;  // empty if nothing is saved
  std::string extension = ".npy";
};

/// Writes the tensors of `run --save`: DIR/NAME.npy for a single case, and DIR/CASE/NAME.npy for several. Cases are
/// streamed, so the first one's files wait in a hidden folder until it is known whether another follows.
class TensorSaver {
 public:
  TensorSaver(SaveOptions options, Shard shard);

  void save(const CaseEntry& entry, const Result& result, const GlobalMemory& memory);

  /// Moves the first case's files from the hidden folder to their final folder.
  void finish(bool several_cases);

 private:
  struct File {
    std::string name;
    std::string source;  // the file that the tensor was read from, if any
  };
  using Files = std::vector<File>;
  using Write = std::function<void(size_t index, const std::filesystem::path& target)>;

  /// Writes no file unless all may be written. An input that was read from its own target is left as it is.
  static void write_all(const Files& files, const std::filesystem::path& folder, const Write& write);

  std::filesystem::path folder_for(const CaseEntry& entry);

  SaveOptions options_;
  bool sharded_;
  TemporaryPath hidden_;
  Files first_files_;
  std::optional<std::filesystem::path> first_folder_;  // while the first case's files wait
  std::set<std::string> taken_;                        // folder names, in lower case as some file systems ignore case
};

/// Reads the cases ahead of a run, so that no case is saved over a file of a later case, or of another shard. A stream
/// cannot be read twice, and is left alone.
void protect_tensor_files(std::span<const std::string> arguments, const Catalogue& operators,
                          const CaseOverrides& overrides);

}  // namespace tilecalc
