#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/base/error.h"
#include "lib/base/json/node.h"
#include "lib/model/case.h"
#include "lib/model/execution.h"
#include "lib/model/outline.h"
#include "lib/model/reference.h"
#include "lib/model/result.h"

namespace tilecalc {

class Catalogue;
class Threads;
struct RecordedCall;

/// Which kind of core an operator's blocks run on.
enum class CoreKind : uint8_t { kVector, kCube };

/// What an operator says about itself.
struct OperatorFacts {
  std::string_view name;
  std::string_view summary;
  std::string_view example;  // a case in shorthand
  CoreKind kind;
  std::string_view home_part;  // the platform of a case that names none
  Signature signature;
  std::vector<Hazard> hazards;  // those that its results can warn of
  Names related_kernels{};      // CANN's kernels that have this operator's arithmetic and another tiling

  std::vector<const Strategy*> strategies{};
  std::string_view strategies_note = "in the order tried";  // follows "Strategies, " in `tilecalc ops`
  std::string_view source = "cann";                         // the `source` of its results
  std::string_view cann_revision = kCannRevision;           // empty if it follows no known revision
  std::vector<std::string> loading_flags{};                 // what another command needs to know this operator

  /// False if `strategies` may be incomplete, and if the fields of its structs may change between two commands.
  bool has_fixed_strategies = true;
  /// True if a result may depend on the cases before it. One thread must then tile all the cases, in order.
  bool keeps_state = false;
  /// True if its tiling may read the values of inputs, and not only their shapes and types.
  bool tiling_reads_values = false;
  /// False if it can be tiled from a platform's figures alone, and so for a family that has no built-in part.
  bool needs_known_soc = true;
  /// True if its tiling can be given a case that breaks the signature's rules, as `tiling_only` asks.
  bool takes_unchecked_cases = false;
  /// True if its kernel is a source that the engine of `lib/sim/` runs. Such a kernel may take tensors of any type, and
  /// only a run tells its buffers, its shares and its traffic.
  bool runs_source = false;
};

/// The struct that some raw tiling data holds, and the strategy that writes it. Each is null if it is not known.
struct TilingStruct {
  const Strategy* strategy = nullptr;
  const StructLayout* layout = nullptr;
};

/// The lines of one source file that hold code, and whether any case has reached each.
struct FileCoverage {
  std::string path;
  std::map<int64_t, bool> lines;
};

/// A whole number in an operator's source that `-D` can change.
struct Macro {
  std::string name;
  int64_t value;
};

/// An accepted case cannot be run. `reason` continues "3 cases not run, " in a summary.
class NotRun : public Error {
 public:
  NotRun(const std::string& message, std::string_view why) : Error(message), reason(why) {}
  std::string_view reason;
};

class TooLarge : public NotRun {
 public:
  using NotRun::NotRun;
};

/// All that a command knows of an operator, whoever wrote it. A case passes through these methods from top to bottom.
class Operator : public OperatorFacts {
 public:
  explicit Operator(OperatorFacts facts) : OperatorFacts(std::move(facts)) {}
  Operator(const Operator&) = delete;
  Operator& operator=(const Operator&) = delete;
  virtual ~Operator() = default;

  /// If the file that it came from has changed, puts that file's present operators in place of its old ones.
  virtual void reload_if_changed(Catalogue& /*operators*/) const {}

  /// True while its code for some chips has not been built, so that `result_keys` may lack some.
  virtual bool has_unbuilt_code() const { return false; }

  /// The macros that its sources define only if they are not defined yet.
  virtual std::vector<Macro> macros() const { return {}; }

  /// This operator as it is compiled with further definitions, each NAME=VALUE. It has the same signature.
  virtual std::shared_ptr<const Operator> with_definitions(const std::vector<std::string>& /*definitions*/) const {
    fail("{} is built in, so it has no source in which a macro could be defined", name);
  }

  // Reading a case.

  /// This operator, with a parameter for each tensor of the case in `object`. A dynamic input `x` is thus expanded to
  /// one input for each of its tensors before a command sees it. The result lives as long as this operator.
  virtual const Operator& fitted_to(const json::Node& /*object*/) const { return *this; }

  /// Adds to a case in shorthand whatever follows from the rest of it.
  virtual void complete_shorthand(Case& /*request*/) const {}

  /// Puts a call from another tool's file into the signature's terms. The required inputs are present.
  virtual void translate_call(RecordedCall& /*call*/) const {}

  // Tiling. Commands reach these three through `lib/tiling/tile.h`, which adds the checks that all operators share.

  /// Chooses a plan. The required inputs and attributes are present, and no extent is negative, unless the case is
  /// `tiling_only` and the operator `takes_unchecked_cases`.
  virtual Result tile(const Case& request) const = 0;

  /// The same for as many of the leading cases as suits the operator. It returns that number, which is at least 1.
  virtual size_t tile_batch(std::span<const Case> requests, std::span<Result> results) const {
    results.front() = tile(requests.front());
    return 1;
  }

  /// Warns of the hazards that are particular to this operator. Anyone may have written the plan.
  virtual void audit(const Case& request, const Plan& plan, std::span<const Output> outputs,
                     Warnings& warnings) const = 0;

  /// The kinds of crash and timeout that its code has had since the last call.
  virtual std::set<Hazard> take_failures() const { return {}; }

  /// Throws an error unless the operator counts the lines of its source that cases reach.
  virtual void require_coverage() const { fail("{} is built in, so it has no source whose lines are counted", name); }

  /// The lines that all the cases so far have reached.
  virtual std::vector<FileCoverage> coverage() const { return {}; }

  // Describing a result.

  /// The buffers that a core reserves under this plan, or nothing if the operator cannot state them.
  virtual std::optional<Stages> stages(const Plan& /*plan*/) const { return std::nullopt; }

  /// What the operator can tell `explain` about a result, which may have no plan.
  virtual Outline outline(const Case& request, const Result& result) const = 0;

  /// The template arguments that a tiling key packs. Empty if it packs none, or if they are not known.
  virtual std::vector<TemplateArgument> template_arguments(uint64_t /*key*/) const { return {}; }

  /// Finds the struct of raw tiling data from its key and size, where those are known, or else from the plan that it is
  /// expected to match, which may be null. Each guess is added to the notes.
  virtual TilingStruct struct_for(std::optional<uint64_t> /*key*/, std::optional<size_t> /*size*/,
                                  const Plan* /*expected*/, std::vector<std::string>& /*notes*/) const {
    return {};
  }

  /// Specimens of results, which between them have every key that is particular to this operator.
  virtual std::vector<json::Value> result_keys() const = 0;

  // Running.

  /// Throws `NotRun` if the operator has no kernel.
  virtual void require_kernel() const {}

  /// Runs the kernel under the result's plan, from the inputs in `memory` to its outputs.
  virtual Execution execute(const Case& request, const Result& result, GlobalMemory& memory, Threads& threads,
                            Records records) const = 0;

  /// Makes the checks of `execute` without any tensor. It gives nothing if the kernel needs values for that.
  virtual std::optional<Execution> execute_dry(const Case& /*request*/, const Result& /*result*/, Threads& /*threads*/,
                                               Timing /*timing*/) const {
    return std::nullopt;
  }

  /// Where generated values of an input make a sensible test.
  virtual ValueRange input_range(const Case& /*request*/, size_t /*input*/) const { return {.low = -1, .high = 1}; }

  /// The operator's definition in float64, which knows nothing of tiles; empty if there is none. It refers to `inputs`.
  virtual Reference reference(const Case& /*request*/, std::span<const Tensor> /*inputs*/, Threads& /*threads*/) const {
    return {};
  }

  /// The bytes that its reference holds beside the tensors, if they grow with the case.
  virtual int64_t reference_bytes(const Case& /*request*/) const { return 0; }

  /// How many products the first output sums in all, if it is a sum of products. Of too many, a sample is verified.
  virtual std::optional<int64_t> multiply_adds(const Case& /*request*/) const { return std::nullopt; }
};

}  // namespace tilecalc
