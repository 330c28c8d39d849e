#include "lib/exec/coverage.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

namespace tilecalc {
namespace {

/// Grows `earlier` by `later` if that continues it along one axis.
bool absorb(Region& earlier, const Region& later) {
  const int64_t step = later.offset - earlier.offset;
  const auto continues = [&](const Repeat& before, const Repeat& after) {
    return before.stride == after.stride && step == before.count * before.stride;
  };
  const bool same_length = earlier.length == later.length;
  if (earlier.rows == later.rows && earlier.planes == later.planes && step == earlier.length) {
    earlier.length += later.length;
  } else if (same_length && earlier.planes == later.planes && continues(earlier.rows, later.rows)) {
    earlier.rows.count += later.rows.count;
  } else if (same_length && earlier.rows == later.rows && continues(earlier.planes, later.planes)) {
    earlier.planes.count += later.planes.count;
  } else {
    return false;
  }
  return true;
}

/// How often each of a region's strides repeats. Axes of one stride are the same axis only if all but one are trivial.
std::optional<std::map<int64_t, int64_t>> counts_by_stride(const Region& region) {
  std::map<int64_t, int64_t> counts;
  for (const Repeat& axis : {Repeat{.count = region.length, .stride = 1}, region.rows, region.planes}) {
    if (axis.count == 1) continue;
    if (axis.stride == 0 || !counts.emplace(axis.stride, axis.count).second) return std::nullopt;
  }
  return counts;
}

/// Write a set of elements as a polynomial, with the term x^i for element i. An axis of n steps of s is the factor
/// (1 - x^(n·s)) / (1 - x^s). Multiplied by every denominator in use, a region shrinks to a few signed corners.
struct Corners {
  std::set<int64_t> strides = {1};
  std::vector<int64_t> added{};
  std::vector<int64_t> taken{};

  /// Returns false if the region cannot be written in this form.
  bool add(const Region& region, bool negate) {
    auto counts = counts_by_stride(region);
    if (!counts) return false;
    for (unsigned corner = 0; corner < 1U << strides.size(); ++corner) {
      int64_t position = region.offset;
      bool negative = negate;
      unsigned bit = 1;
      for (const int64_t stride : strides) {
        if ((corner & bit) != 0) {
          position += stride * counts->try_emplace(stride, 1).first->second;
          negative = !negative;
        }
        bit <<= 1U;
      }
      (negative ? taken : added).push_back(position);
    }
    return true;
  }
};

/// The first core that wrote `element`.
int64_t first_writer(std::span<const WriteLog* const> logs, int64_t element) {
  const auto has_written = [&](const WriteLog* log) {
    bool wrote = false;
    log->for_each([&](const Region& region) {
      region.for_each_row([&](Range row) { wrote = wrote || (row.begin <= element && element < row.end()); });
    });
    return wrote;
  };
  return std::ranges::find_if(logs, has_written) - logs.begin();
}

}  // namespace

void WriteLog::add(const Region& region) {
  if (last_.length == 0) {
    last_ = region;
  } else if (!absorb(last_, region)) {
    earlier_.push_back(std::exchange(last_, region));
    return;
  }
  for (; !earlier_.empty() && absorb(earlier_.back(), last_); earlier_.pop_back()) last_ = earlier_.back();
}

void WriteLog::add(const WriteLog& later) {
  later.for_each([&](const Region& region) { add(region); });
}

// The regions hold each element exactly once if their corners cancel against the tensor's own.
bool proves_written_once(const WriteLog& log, int64_t elements) {
  constexpr size_t kMostStrides = 4;
  int64_t regions = 0;
  bool is_whole = false;
  log.for_each([&](const Region& region) {
    is_whole = ++regions == 1 && region.offset == 0 && region.length == elements && region.elements() == elements;
  });
  if (is_whole || elements == 0) return true;

  Corners corners;
  log.for_each([&](const Region& region) {
    if (region.rows.count > 1) corners.strides.insert(region.rows.stride);
    if (region.planes.count > 1) corners.strides.insert(region.planes.stride);
  });
  if (corners.strides.size() > kMostStrides) return false;
  bool has_corners = corners.add({.length = elements}, true);
  log.for_each([&](const Region& region) { has_corners = has_corners && corners.add(region, false); });
  std::ranges::sort(corners.added);
  std::ranges::sort(corners.taken);
  return has_corners && corners.added == corners.taken;
}

void report_coverage(std::string_view output, int64_t elements, std::span<const WriteLog* const> logs,
                     Warnings& problems) {
  std::vector<bool> written(elements);
  int64_t repeats = 0;
  int64_t first_repeat = 0;
  int64_t repeating_core = 0;
  for (int64_t core = 0; core < std::ssize(logs); ++core) {
    logs[core]->for_each([&](const Region& region) {
      region.for_each_row([&](Range row) {
        for (int64_t element = row.begin; element < std::min(row.end(), elements); ++element) {
          if (written[element] && repeats++ == 0) {
            first_repeat = element;
            repeating_core = core;
          }
          written[element] = true;
        }
      });
    });
  }
  if (const int64_t missing = std::ranges::count(written, false); missing > 0) {
    const int64_t first = std::ranges::find(written, false) - written.begin();
    if (first == 0) {
      warn(problems, Hazard::kUnwrittenOutput, "no core writes {} of the {} elements of {}, the first being {}[0]",
           missing, elements, output, output);
    } else {
      warn(problems, Hazard::kUnwrittenOutput,
           "no core writes {} of the {} elements of {}, the first being {}[{}], just after what core {} writes",
           missing, elements, output, output, first, first_writer(logs, first - 1));
    }
  }
  if (repeats > 0) {
    warn(problems, Hazard::kWrongResult, "{}[{}] is written twice, by core {} and by core {}; {} writes repeat in all",
         output, first_repeat, first_writer(logs, first_repeat), repeating_core, repeats);
  }
}

}  // namespace tilecalc
