#pragma once

#include <array>
#include <string>
#include <string_view>

#include "lib/base/system/process.h"

namespace tilecalc::app {

/// Three files in memory, which stand for the standard streams during a command. They are the same for every command,
/// since a plugin's worker inherits them and outlives the command.
class MemoryStreams {
 public:
  /// While this exists, the descriptors 0, 1 and 2 lead to the files.
  class Use {
   public:
    explicit Use(const MemoryStreams& streams);
    Use(const Use&) = delete;
    Use& operator=(const Use&) = delete;
    ~Use();

   private:
    const MemoryStreams& streams_;
  };

  MemoryStreams();

  void set_input(std::string_view text) const;

  /// These return what was written since the last call.
  std::string take_output() const;
  std::string take_errors() const;

 private:
  std::array<Descriptor, 3> real_;
  std::array<Descriptor, 3> in_memory_;
};

}  // namespace tilecalc::app
