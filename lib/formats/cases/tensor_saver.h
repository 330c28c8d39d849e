#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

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
  ~TensorSaver();
  TensorSaver(const TensorSaver&) = delete;
  TensorSaver& operator=(const TensorSaver&) = delete;

  void save(const CaseEntry& entry, const Result& result, const GlobalMemory& memory);

  /// Moves the first case's files from the hidden folder to their final folder.
  void finish(bool several_cases);

 private:
  std::filesystem::path folder_for(const CaseEntry& entry);

  SaveOptions options_;
  bool sharded_;
  std::filesystem::path hidden_;
  std::optional<std::filesystem::path> first_folder_;  // while the first case's files wait
  std::set<std::string> taken_;                        // folder names, in lower case as some file systems ignore case
};

}  // namespace tilecalc
