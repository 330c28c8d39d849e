#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "lib/model/run_problem.h"

namespace tilecalc::sim {

/// Stands for one chain of calls in the kernel. 0 is an unknown one.
using Site = uint32_t;

/// Numbers the sites from which instructions come. Only when a site is reported is its line looked up.
class Sites {
 public:
  /// Gives the line of an address of code, unless that is in tilecalc's headers or the system's.
  using LineFinder = std::function<std::optional<SourceLine>(uintptr_t address)>;

  /// The addresses of the kernel's code for one side. It keeps frame pointers.
  struct Code {
    uintptr_t first = 0;
    uintptr_t end = 0;
  };

  Sites(std::array<Code, 2> code, LineFinder find_line);

  bool is_in_kernel(uintptr_t address) const {
    return (code_[0].first <= address && address < code_[0].end) ||
           (code_[1].first <= address && address < code_[1].end);
  }

  /// `frame` is that of a function which the kernel has called.
  Site of_frame(const void* frame);

  /// Takes return addresses, the innermost first.
  Site of_calls(std::span<const uintptr_t> addresses);

  const SourceLine& place_of(Site site);

  /// Returns what the site's line calls the buffer or the memory that it reserves.
  const std::string& name_at(Site site);

 private:
  using Calls = std::array<uintptr_t, 8>;  // enough to get out of the headers

  struct Hash {
    size_t operator()(const Calls& calls) const;
  };

  struct Known {
    Calls calls{};
    std::optional<SourceLine> place{};
    std::optional<std::string> name{};
  };

  Site number_of(const Calls& calls);

  std::array<Code, 2> code_;
  LineFinder find_line_;
  std::unordered_map<Calls, Site, Hash> numbers_;
  std::vector<Known> known_;
};

}  // namespace tilecalc::sim
