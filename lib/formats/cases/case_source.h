#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "lib/formats/cases/case_reader.h"
#include "lib/formats/cases/shorthand.h"

namespace tilecalc {

/// Where a case stands in the input.
struct Place {
  std::string file{};      // empty for words on the command line
  int64_t line = 0;        // from 1; 0 if there is none
  int64_t array_item = 0;  // from 1; 0 if the case is in no array
};

/// "cases.json:12: case 3: ", to stand before a message.
std::string message_prefix(const Place& place);

/// Whole lines of the input, ended by line feeds.
struct Excerpt {
  std::string_view text{};
  int64_t first_line = 0;
  int64_t version = 0;  // of the file
};

/// A case as it was given. Valid during the call that receives it.
struct CaseText {
  json::Node object;
  Excerpt source;             // in which the spans of `object` count; empty for words
  const std::string& origin;  // the file that its paths are relative to
  CaseForm form;
  Place place;
  int64_t ordinal;  // in the whole input, from 1, whatever the shard
};

/// The same, once it has been read.
struct CaseEntry : CaseText {
  Case request;
};

/// Every `count`-th case, from the `index`-th.
struct Shard {
  int64_t index = 1;
  int64_t count = 1;
};

class CaseSink {
 public:
  virtual ~CaseSink() = default;

  /// An `Error` that this throws belongs to the case, and comes back through `bad_case`.
  virtual void take(const CaseText& text) = 0;
  virtual void bad_case(const Place& place, std::string_view cause) = 0;

  /// A file that cannot be read, or read on. The message names it.
  virtual void bad_file(std::string_view message) = 0;

  /// All of a file has been given, or has been reported as bad.
  virtual void file_done() {}

  /// The input is about to be awaited, so the answers so far must go out.
  virtual void before_waiting() {}
};

/// Whether the arguments are one case in words, and not files.
bool is_shorthand(std::span<const std::string> arguments, const Catalogue& operators);

/// Streams the cases of files, folders, `-` or words into `sink`, in order. Returns how many there were, in all shards.
int64_t read_cases(std::span<const std::string> arguments, const Catalogue& operators, Variables variables, Shard shard,
                   CaseSink& sink);

}  // namespace tilecalc
