#include "lib/formats/cases/tensor_saver.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "lib/formats/tensors/tensor_values.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) fail("{}: cannot make the folder: {}", printable(folder.string()), error.message());
}

/// Turns a case's name into a folder name that has no slash, is not hidden, and does not look like a flag.
std::string safe_name(std::string_view name) {
  constexpr size_t kLongest = 100;
  std::string safe;
  while (!name.empty() && safe.size() < kLongest) {
    const size_t length = utf8_length(name);
    const bool is_inner_mark = !safe.empty() && (name.front() == '.' || name.front() == '-');
    const bool is_kept = length > 1 || (length == 1 && (std::isalnum(name.front()) != 0 || is_inner_mark));
    safe.append(is_kept ? name.substr(0, length) : "_");
    name.remove_prefix(std::max<size_t>(length, 1));
  }
  return safe;
}

}  // namespace

TensorSaver::TensorSaver(SaveOptions options, Shard shard)
    : options_(std::move(options)),
      sharded_(shard.count > 1),
      hidden_(fs::path(options_.folder) / fmt::format(".tilecalc-{}", getpid())) {}

TensorSaver::~TensorSaver() {
  std::error_code ignored;
  fs::remove_all(hidden_, ignored);
}

fs::path TensorSaver::folder_for(const CaseEntry& entry) {
  std::string name = safe_name(entry.request.name);
  // A shard cannot know the names that the others use.
  if (name.empty() || sharded_) name = fmt::format("{}-{}", name.empty() ? "case" : name, entry.ordinal);
  while (!taken_.insert(lower_case(name)).second) name += fmt::format("-{}", entry.ordinal);
  return fs::path(options_.folder) / name;
}

void TensorSaver::save(const CaseEntry& entry, const Result& result, const GlobalMemory& memory) {
  const bool is_first = entry.ordinal == 1;
  if (!is_first) finish(true);
  const fs::path own_folder = folder_for(entry);
  const fs::path& folder = is_first ? hidden_ : own_folder;
  make_folder(options_.folder);
  make_folder(folder);
  const auto write = [&](const TensorParameter& parameter, const Tensor& tensor) {
    write_tensor_file(folder / (std::string(parameter.name) + options_.extension), tensor);
  };
  const Signature& signature = entry.request.op->signature;
  for (size_t index = 0; index < memory.inputs.size(); ++index) {
    if (entry.request.inputs[index]) write(signature.inputs[index], memory.inputs[index]);
  }
  for (size_t index = 0; index < memory.outputs.size(); ++index) {
    if (result.outputs[index].written) write(signature.outputs[index], memory.outputs[index]);
  }
  if (is_first) first_folder_ = own_folder;
}

void TensorSaver::finish(bool several_cases) {
  if (!first_folder_) return;
  const fs::path folder = several_cases ? *first_folder_ : fs::path(options_.folder);
  first_folder_.reset();
  make_folder(folder);
  for (const fs::path& file : std::vector<fs::path>(fs::directory_iterator(hidden_), {})) {
    const fs::path target = folder / file.filename();
    std::error_code error;
    fs::rename(file, target, error);
    if (error) fail("{}: cannot write: {}", printable(target.string()), error.message());
  }
}

}  // namespace tilecalc
