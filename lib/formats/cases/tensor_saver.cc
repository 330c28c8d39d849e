#include "lib/formats/cases/tensor_saver.h"

#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "lib/base/files/output_file.h"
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

/// Tensors that have the same name need files of their own: those of a dynamic port, and an input that is an output
/// too.
std::string stem_of(const TensorParameter& parameter, bool is_input, const Signature& signature) {
  const auto count_in = [&](const auto& list) {
    return std::ranges::count(list, parameter.name, &TensorParameter::name);
  };
  std::string stem(parameter.name);
  if (count_in(is_input ? signature.inputs : signature.outputs) > 1) {
    stem += fmt::format(".{}", parameter.position.value_or(0));
  }
  return is_input && count_in(signature.outputs) > 0 ? stem + ".before" : stem;
}

}  // namespace

TensorSaver::TensorSaver(SaveOptions options, Shard shard)
    : options_(std::move(options)),
      sharded_(shard.count > 1),
      hidden_(fs::path(options_.folder) / fmt::format(".tilecalc-{}", getpid())) {}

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
  const Signature& signature = entry.request.op->signature;
  Files files;
  std::vector<const Tensor*> tensors;
  const auto add = [&](const std::string& stem, const Tensor& tensor, const std::string& source) {
    files.push_back({.name = stem + options_.extension, .source = source});
    tensors.push_back(&tensor);
  };
  for (size_t index = 0; index < memory.inputs.size(); ++index) {
    if (const auto& given = entry.request.inputs[index]) {
      add(stem_of(signature.inputs[index], true, signature), memory.inputs[index], given->file);
    }
  }
  for (size_t index = 0; index < memory.outputs.size(); ++index) {
    if (result.outputs[index].written) {
      add(stem_of(signature.outputs[index], false, signature), memory.outputs[index], {});
    }
  }
  const fs::path own_folder = folder_for(entry);
  make_folder(options_.folder);
  write_all(files, is_first ? hidden_.path() : own_folder,
            [&](size_t index, const fs::path& target) { write_tensor_file(target, *tensors[index]); });
  if (!is_first) return;
  first_folder_ = own_folder;
  first_files_ = std::move(files);
}

void TensorSaver::finish(bool several_cases) {
  if (!first_folder_) return;
  const fs::path folder = several_cases ? *first_folder_ : fs::path(options_.folder);
  first_folder_.reset();
  write_all(first_files_, folder, [&](size_t index, const fs::path& target) {
    std::error_code error;
    fs::rename(hidden_.path() / first_files_[index].name, target, error);
    if (error) fail("{}: cannot write: {}", printable(target.string()), error.message());
  });
}

void TensorSaver::write_all(const Files& files, const fs::path& folder, const Write& write) {
  make_folder(folder);
  std::vector<size_t> wanted;
  for (size_t index = 0; index < files.size(); ++index) {
    const auto& [name, source] = files[index];
    if (std::error_code ignored; fs::equivalent(source, folder / name, ignored)) continue;
    require_writable(folder / name);
    wanted.push_back(index);
  }
  for (const size_t index : wanted) write(index, folder / files[index].name);
}

void protect_tensor_files(std::span<const std::string> arguments, const Catalogue& operators,
                          const CaseOverrides& overrides) {
  // Reading a case protects its files. The run itself reports the errors.
  struct Reading final : CaseSink {
    explicit Reading(CaseReader case_reader) : reader(std::move(case_reader)) {}
    void take(const CaseText& text) override { reader.read(text.object, text.origin, text.form); }
    void bad_case(const Place& /*place*/, std::string_view /*cause*/) override {}
    void bad_file(std::string_view /*message*/) override {}

    CaseReader reader;
  } reading(CaseReader(operators, overrides));
  if (is_shorthand(arguments, operators)) return;
  for (const std::string& argument : arguments) {
    if (!is_stream(argument)) read_cases({&argument, 1}, operators, {}, {}, reading);
  }
}

}  // namespace tilecalc
