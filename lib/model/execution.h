#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "lib/base/range.h"
#include "lib/model/run_problem.h"
#include "lib/model/tensor.h"

namespace tilecalc {

struct Repeat {
  int64_t count = 1;
  int64_t stride = 0;

  bool operator==(const Repeat&) const = default;
};

/// The elements that one copy instruction moves: planes of rows of `length` adjacent elements.
struct Region {
  int64_t offset = 0;
  int64_t length = 0;
  Repeat rows{};
  Repeat planes{};

  static Region of(Range run) { return {.offset = run.begin, .length = run.size}; }

  int64_t elements() const { return length * rows.count * planes.count; }
  int64_t end() const {
    return offset + ((planes.count - 1) * planes.stride) + ((rows.count - 1) * rows.stride) + length;
  }

  template <class Function>
  void for_each_row(Function function) const {
    for (int64_t plane = 0; plane < planes.count; ++plane) {
      for (int64_t row = 0; row < rows.count; ++row) {
        function(Range{.begin = offset + (plane * planes.stride) + (row * rows.stride), .size = length});
      }
    }
  }
};

/// The device's global memory. The lists follow the operator's signature.
struct GlobalMemory {
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  Tensor workspace;  // the kernel's own section of it, as bytes
};

/// Whether an execution keeps the tiles of its first output, from which a sample can be drawn.
enum class ListTiles : uint8_t { kNo, kYes };

/// How much is wanted of the time model.
enum class Timing : uint8_t { kNone, kEstimate, kTimeline };

struct Estimate;

/// What a kernel has done with one tensor.
struct TensorTrace {
  int64_t moved_bytes = 0;
  int64_t longest_write = 0;          // in bytes, of one instruction
  std::vector<WrittenRun> writers{};  // of an output, in order, unless there are too many
  std::optional<std::vector<int64_t>> computed_shape{};
  TILECALC_MESSAGE(moved_bytes, longest_write, writers, computed_shape)
};

/// What one call of `InitBuffer` has reserved.
struct Reservation {
  std::string name;
  int64_t bytes = 0;
  int64_t copies = 1;
  TILECALC_MESSAGE(name, bytes, copies)
};

/// What the engine has seen of a kernel that it has run from its source. The lists follow the signature.
struct KernelTrace {
  std::vector<TensorTrace> inputs{};
  std::vector<TensorTrace> outputs{};
  int64_t workspace_bytes = 0;                     // that it has moved
  std::vector<SourceLine> places{};                // those that the writers refer to
  std::vector<std::vector<Reservation>> stages{};  // each on the core that reserves the most
  double seconds = 0;                              // without the time to compile it, or to hand over the tensors
  std::string printed{};
  std::shared_ptr<const Estimate> estimate{};  // if one was asked for, and the kernel has reached its end
};

/// What an execution keeps beside the outputs.
struct Records {
  ListTiles tiles = ListTiles::kNo;
  Timing timing = Timing::kNone;  // only a kernel that is run from its source is timed by a run
};

/// What happened while a kernel ran. It says nothing of whether the values are right.
struct Execution {
  std::vector<RunProblem> problems;
  bool stopped = false;  // the kernel did not reach its end
  int64_t cores = 0;
  std::vector<Region> tiles{};  // filled only under `ListTiles::kYes`
  std::shared_ptr<const KernelTrace> trace{};
};

}  // namespace tilecalc
