#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "lib/formats/cases/case_reader.h"
#include "lib/formats/cases/shorthand.h"

namespace tilecalc {

class LineReader;

/// Where a case stands in the input.
struct Place {
  std::string file{};      // empty for shorthand on the command line
  int64_t line = 0;        // from 1; 0 if there is none
  int64_t array_item = 0;  // from 1; 0 if the case is in no array
};

/// Formats a place as in "cases.json:12: case 3: ", to go before a message.
std::string message_prefix(const Place& place);

/// Whole lines of the input, joined by line feeds.
struct Excerpt {
  std::string_view text{};
  int64_t first_line = 0;
  int64_t version = 0;  // the file's `InputFile::version`
};

/// A case that is parsed but not yet checked. It is valid only during the call that receives it.
struct CaseText {
  json::Node object;
  Excerpt source;             // the text that the spans of `object` refer to; empty for shorthand
  const std::string& origin;  // the file that its paths are relative to
  CaseForm form;
  Place place;
  int64_t ordinal;  // its position in the whole input, from 1, counting all shards
};

/// A case's text together with the `Case` that was read from it.
struct CaseEntry : CaseText {
  Case request;
};

/// Selects every `count`-th case, starting with the `index`-th.
struct Shard {
  int64_t index = 1;
  int64_t count = 1;
};

class CaseSink {
 public:
  virtual ~CaseSink() = default;

  /// Receives one case. If it throws an `Error`, that is passed to `bad_case`, and reading goes on.
  virtual void take(const CaseText& text) = 0;
  virtual void bad_case(const Place& place, std::string_view cause) = 0;

  /// Reports a file that cannot be opened or read to its end. The message names the file.
  virtual void bad_file(std::string_view message) = 0;

  /// Tells of files that gave no case, although nothing is wrong with them.
  virtual void remark(std::string_view /*message*/) {}

  /// Is called after the last case of a file, or after `bad_file`.
  virtual void file_done() {}

  /// Is called before a read that may block, so that the sink can flush its output.
  virtual void before_waiting() {}
};

/// Returns true if the arguments are one case in shorthand, and false if they name files.
bool is_shorthand(std::span<const std::string> arguments, const Catalogue& operators);

/// Returns true if the argument names standard input, a pipe or a device, which can be read only once.
bool is_stream(const std::string& argument);

/// Streams the cases of files, folders, `-` or shorthand into `sink`, in order. Returns the count over all shards.
int64_t read_cases(std::span<const std::string> arguments, const Catalogue& operators, Variables variables, Shard shard,
                   CaseSink& sink);

/// The same for a file that the caller has opened, to see what kind it is. `path` may be "-".
void read_cases(LineReader& lines, const std::string& path, const Catalogue& operators, CaseSink& sink);

}  // namespace tilecalc
