#pragma once

#include <sys/stat.h>

#include <filesystem>
#include <set>
#include <utility>

// Keeps a command from writing over a file that it reads, whatever names or links the two go by. `InputFile` reports
// each file that it opens, and the functions of `output_file.h` ask before they write.
namespace tilecalc {

/// The device and the inode of a file.
using FileId = std::pair<dev_t, ino_t>;

void protect_input(FileId file);

/// Protects a file that the command names, even if it does not open it or has not opened it yet.
void protect_input(const std::filesystem::path& path);

bool is_input(const std::filesystem::path& path);

/// The destructor forgets the inputs that came after the constructor. Each line of the shell has one, since a later
/// line may write what an earlier one has read.
class InputScope {
 public:
  InputScope();
  InputScope(const InputScope&) = delete;
  InputScope& operator=(const InputScope&) = delete;
  ~InputScope();

 private:
  std::set<FileId> earlier_;
};

}  // namespace tilecalc
