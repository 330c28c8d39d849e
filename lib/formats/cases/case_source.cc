#include "lib/formats/cases/case_source.h"

#include <algorithm>
#include <filesystem>
#include <new>

#include "lib/base/json/parse.h"
#include "lib/formats/cases/case_folder.h"
#include "lib/formats/cases/record_reader.h"

namespace tilecalc {
namespace {

namespace fs = std::filesystem;

Framing framing_of(const std::string& path) {
  if (path == "-") return Framing::kStandardInput;
  return extension_of(path) == ".jsonl" ? Framing::kLines : Framing::kDocuments;
}

class Source {
 public:
  Source(const Catalogue& operators, Variables variables, Shard shard, CaseSink& sink)
      : operators_(operators), variables_(variables), shard_(shard), sink_(sink) {}

  int64_t count() const { return count_; }

  void read_shorthand(const std::function<std::vector<std::string>()>& get_arguments, const Place& place) {
    if_in_shard(place, [&] {
      deliver(shorthand_to_json(get_arguments(), operators_, variables_), {}, place, {}, CaseForm::kShorthand);
    });
  }

  void read_argument(const std::string& argument) {
    std::error_code ignored;
    guard_file([&] {
      if (argument == "-") {
        read_stream(InputFile::standard_input(), {}, Framing::kStandardInput);
      } else if (fs::is_directory(argument, ignored)) {
        read_folder(argument);
      } else if (!is_on_disk(argument) && argument.find_first_of("./") == std::string::npos) {
        fail("no such file, and {}", operators_.unknown(argument));
      } else {
        read_file(InputFile::open_stream(argument), argument);
      }
    });
  }

  void read_lines(LineReader& lines, const std::string& origin, Framing framing) {
    RecordReader records(lines, framing);
    while (const auto record = records.next()) {
      const Place place{.file = lines.name(), .line = record->line};
      if (record->is_shorthand) {
        read_shorthand([&] { return split_arguments(record->text); }, place);
      } else {
        read_json(record->text, place, origin);
      }
    }
  }

 private:
  void guard_file(const std::function<void()>& read) {
    try {
      read();
    } catch (const Error& error) {
      sink_.bad_file(error.what());
    }
    sink_.file_done();
  }

  void read_folder(const std::string& folder) {
    const CaseFolder listed = list_case_folder(folder);
    for (const fs::path& path : listed.case_files) guard_file([&] { read_file(InputFile::open_regular(path), path); });
    if (const std::string unread = unread_files_text(folder, listed); !unread.empty()) sink_.remark(unread);
    if (listed.case_files.empty()) fail("{}: the folder has no .json or .jsonl file", printable(folder));
  }

  void read_file(InputFile file, const std::string& path) {
    // A pipe, as from <(...), has no folder for its paths to be relative to.
    const std::string origin = file.size() ? path : "";
    const int64_t before = count_;
    read_stream(std::move(file), origin, framing_of(path));
    if (count_ == before) sink_.remark(fmt::format("{}: the file holds no case", printable(path)));
  }

  void read_stream(InputFile file, const std::string& origin, Framing framing) {
    version_ = file.version();
    LineReader lines(std::move(file), [&] { sink_.before_waiting(); });
    read_lines(lines, origin, framing);
  }

  void read_json(std::string_view text, const Place& place, const std::string& origin) {
    const Excerpt source{.text = text, .first_line = place.line, .version = version_};
    // An object is exactly one case, so it need not be parsed if it belongs to another shard.
    if (text.starts_with('{')) {
      return if_in_shard(place,
                         [&] { deliver(json::parse(text, place.line), source, place, origin, CaseForm::kJson); });
    }
    json::Value document;
    try {
      document = json::parse(text, place.line);
    } catch (const json::LineError& error) {
      return if_in_shard(place, [&] { throw error; });
    }
    const auto take_case = [&](const json::Value& value, int64_t array_item) {
      const Place own{.file = place.file, .line = value.line(), .array_item = array_item};
      if_in_shard(own, [&] { deliver(value, source, own, origin, CaseForm::kJson); });
    };
    const auto* items = document.get_if<json::Array>();
    if (items == nullptr) return take_case(document, 0);
    int64_t number = 0;
    for (const json::Value& item : *items) take_case(item, ++number);
  }

  /// Counts a case, and calls `work` if the case is in this shard. An error is reported, and stops no other case.
  void if_in_shard(Place place, const std::function<void()>& work) {
    if (count_++ % shard_.count != shard_.index - 1) return;
    try {
      work();
    } catch (const json::LineError& error) {
      if (error.line() > 0) place.line = error.line();
      sink_.bad_case(place, error.what());
    } catch (const Error& error) {
      sink_.bad_case(place, error.what());
    } catch (const std::bad_alloc&) {
      sink_.bad_case(place, "out of memory");
    }
  }

  void deliver(const json::Value& value, Excerpt source, const Place& place, const std::string& origin, CaseForm form) {
    sink_.take({.object = json::Node(value),
                .source = source,
                .origin = origin,
                .form = form,
                .place = place,
                .ordinal = count_});
  }

  const Catalogue& operators_;
  Variables variables_;
  Shard shard_;
  CaseSink& sink_;
  int64_t count_ = 0;
  int64_t version_ = 0;
};

}  // namespace

std::string message_prefix(const Place& place) {
  if (place.file.empty()) return {};
  const std::string item = place.array_item > 0 ? fmt::format("case {}: ", place.array_item) : "";
  return fmt::format("{}:{}: {}", place.file, place.line, item);
}

bool is_shorthand(std::span<const std::string> arguments, const Catalogue& operators) {
  if (arguments.empty() || arguments.front() == "-") return false;
  const std::string& first = arguments.front();
  const bool assigns = std::ranges::any_of(arguments, [](const std::string& argument) {
    return argument.find('=') != std::string::npos && !is_on_disk(argument);
  });
  if (operators.find(first) != nullptr) return assigns || !is_on_disk(first);
  return assigns && !is_on_disk(first) && first.substr(0, first.find('=')).find_first_of("./") == std::string::npos;
}

bool is_stream(const std::string& argument) {
  std::error_code ignored;
  return argument == "-" || argument == "/dev/stdin" || fs::is_other(argument, ignored);
}

int64_t read_cases(std::span<const std::string> arguments, const Catalogue& operators, Variables variables, Shard shard,
                   CaseSink& sink) {
  Source source(operators, variables, shard, sink);
  if (is_shorthand(arguments, operators)) {
    // One argument may hold the whole shorthand, as it does from xargs -I or GNU parallel.
    const auto get_arguments = [&] {
      return arguments.size() == 1 ? split_arguments(arguments.front())
                                   : std::vector(arguments.begin(), arguments.end());
    };
    source.read_shorthand(get_arguments, {});
  } else {
    for (const std::string& argument : arguments) source.read_argument(argument);
  }
  return source.count();
}

void read_cases(LineReader& lines, const std::string& path, const Catalogue& operators, CaseSink& sink) {
  Source(operators, {}, {}, sink).read_lines(lines, lines.is_stream() || path == "-" ? "" : path, framing_of(path));
}

}  // namespace tilecalc
