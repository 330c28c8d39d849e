#ifndef TILECALC_KERNEL_INTERFACE_H_
#define TILECALC_KERNEL_INTERFACE_H_

// All that passes between a user's kernel and the engine: a struct for each kind of instruction, and a table with a
// function for each struct. A kernel is compiled on demand against the installed copy of this file, in C++17, so the
// two sides always agree.
//
// Counts and strides are 64 bits wide here, so that the engine sees a value which the device's narrower field wraps.

#include <cstdint>
#include <type_traits>

namespace tilecalc::sim {

/// The first ones are in the order of `Dtype`.
enum class Type : uint8_t {
  kFloat32,
  kFloat16,
  kBfloat16,
  kFloat64,
  kInt8,
  kInt16,
  kInt32,
  kInt64,
  kUint8,
  kUint16,
  kUint32,
  kUint64,
  kBool,
  kInt4,
  kOther,
};

enum class Pipe : uint8_t { kS, kV, kMte2, kMte3, kAll, kOfCube };

/// A tensor as an instruction takes it. One that is absent, or was never given memory, has the address 0.
struct Operand {
  uint64_t address = 0;
  int32_t buffer = 0;  // the one that a local tensor was taken from, counting from 1, or 0 if there is none
  int32_t bits = 0;    // of an element
  Type type = Type::kOther;
  int64_t block_stride = 1;
  int64_t repeat_stride = 8;

  bool is_given() const { return bits != 0; }
};

/// Says which elements a vector instruction works on.
struct Extent {
  enum Form : uint8_t { kCount, kLeading, kBits, kCoreMask };
  Form form = kCount;
  uint64_t low = 0;  // the count, the number of leading elements of a repeat, or the bits of the first 64
  uint64_t high = 0;
  int64_t repeats = 1;
};

/// A number that is already of the operands' type.
struct Scalar {
  uint64_t bytes = 0;
};

/// The scratch memory of a library call. Without a `tensor`, it is the UB above the last buffer.
struct Scratch {
  Operand tensor{};
  int64_t bytes = 0;
};

// The scalar unit.

struct Query {
  enum What : uint8_t {
    kBlockIndex,
    kBlockCount,
    kWorkspace,
    kSystemWorkspace,
    kSum,
    kExtreme,
    kExtremeIndex,
    kMerged,
    kNextTurn
  };
  What what;
};

/// Comes just before the kernel loads or stores the bytes itself.
struct ScalarAccess {
  const char* name;
  uint64_t address;
  int32_t buffer;
  int32_t bytes;
  bool is_store;
  const void* value;  // of a store, if it is known
};

struct Setting {
  enum What : uint8_t { kCounterMode, kMaskBits, kMaskLength, kDequantScale, kPadding };
  What what;
  uint64_t low = 0;  // a length counts elements, of which a repeat has `high`
  uint64_t high = 0;
};

enum class Fold : uint8_t { kNone, kSum, kMax, kMin, kMean, kProduct };

struct AtomicMode {
  Fold fold;
  Type type;
};

struct Print {
  const char* text;
};

/// Ends the run: as a fault of the kernel, or because it needs what the engine lacks.
struct Halt {
  bool is_fault;
  const char* text;
};

// Order.

struct Event {
  enum Step : uint8_t { kSet, kWait, kAllocate, kRelease, kFetch };
  Step step;
  Pipe from;
  Pipe to;
  int64_t id = 0;
};

struct Barrier {
  Pipe pipe;
};

struct Meeting {
  enum Step : uint8_t { kSyncAll, kSet, kWait };
  Step step;
  Pipe pipe;
  int64_t number;  // the flag; or the cores that take part in a `SyncAll`, where 0 means all
};

struct Flush {
  uint64_t address;
  bool is_whole_cache;
};

// Buffers. A pool or a queue is known by a number from 1, which the engine gives it. `TPipe` is pool 0.

struct PoolStep {
  enum Step : uint8_t { kCreate, kDestroy, kReset };
  Step step;
  int32_t pool = 0;
};

/// Gives the number of the new queue or pool. A `TBuf` is a queue of one buffer.
struct Reserve {
  const void* pipe;  // tells one `TPipe` from another, or is null
  int32_t pool;
  int64_t count;
  int64_t bytes;
  int32_t depth = 0;
  bool is_pool = false;
  int32_t shared_with = 0;  // a pool whose memory the new one takes too
};

struct LocalBuffer {
  uint64_t address = 0;
  int32_t number = 0;
  uint32_t bytes = 0;
};

struct QueueStep {
  enum Step : uint8_t { kAllocate, kEnqueue, kDequeue, kFree, kFreeEvents, kGet, kCountQueued, kCountIdle, kPopStack };
  Step step;
  int32_t queue;
  Pipe producer;
  Pipe consumer;
  LocalBuffer* buffer;  // given or taken
};

// Copies.

struct Copy {
  enum Way : uint8_t { kIn, kOut, kWithin };
  enum Form : uint8_t { kCount, kBlocks, kBytes, kLongBytes };  // what `length` counts; the last two are padded
  const char* name;
  Way way;
  Form form;
  Operand target;
  Operand source;
  int64_t length;
  int64_t rows = 1;
  int64_t source_gap = 0;
  int64_t target_gap = 0;
  bool has_padding_value = false;
  int64_t left_padding = 0;
  int64_t right_padding = 0;
  Scalar padding{};
};

struct FillGlobal {
  const char* name;
  Operand target;
  int64_t count;
  Scalar value;
  bool ends_with_barrier;
};

// The vector unit.

// clang-format off
enum class Function : uint8_t {
  kAdd, kSub, kMul, kDiv, kMax, kMin, kAnd, kOr, kNot, kShiftLeft, kShiftRight, kShiftRightRounded,
  kAbs, kRelu, kLeakyRelu, kExp, kLn, kSqrt, kRsqrt, kReciprocal,
  kAddRelu, kSubRelu, kAddReluCast, kSubReluCast, kMulCast, kAxpy, kMulAddDst, kFusedMulAdd, kMulAddRelu,
  // The library.
  kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh, kErf, kErfc, kLgamma,
  kLog, kLog2, kLog10, kPower, kFmod, kXor, kSign, kFloor, kCeil, kRound, kTrunc, kFrac, kClampMax, kClampMin,
  kSigmoid, kSilu, kSwish, kGelu, kFasterGelu, kReGlu, kSwiGlu, kGeGlu,
};
// clang-format on

/// A source that is not given stands for the scalar.
struct Elementwise {
  const char* name;
  Function function;
  Operand target;
  Operand left;
  Operand right;
  Extent extent;
  Scalar scalar{};
  Scratch scratch{};
};

/// Copies the source, or else repeats the scalar.
struct Move {
  const char* name;
  Operand target;
  Operand source;
  Extent extent;
  Scalar scalar{};
};

struct Progression {
  const char* name;
  Operand target;
  Extent extent;
  Scalar first;
  Scalar step;
};

enum class Rounding : uint8_t { kNone, kNearestEven, kDown, kUp, kNearestAway, kToZero, kOdd };

struct Conversion {
  Operand target;
  Operand source;
  Rounding rounding;
  Extent extent;
};

enum class Relation : uint8_t { kLess, kGreater, kEqual, kLessOrEqual, kGreaterOrEqual, kUnequal };

/// Without a target, the bits go into the compare register.
struct Comparison {
  const char* name;
  Operand target;
  Operand left;
  Operand right;
  Relation relation;
  Extent extent;
  Scalar scalar{};
};

struct CompareRegister {
  Operand tensor;
  bool is_loaded;  // from the tensor
};

/// Whichever of the bits and the scalar is missing comes from the compare register.
struct Selection {
  Operand target;
  Operand bits;
  Operand chosen;
  Operand otherwise;
  int32_t mode;
  Extent extent;
  Scalar scalar{};
  bool has_scalar = false;
};

struct Reduction {
  enum Group : uint8_t { kPair, kBlock, kRepeat, kAll };
  enum Layout : uint8_t { kValueIndex, kIndexValue, kValue, kIndex };
  const char* name;
  Fold fold;
  Group group;
  Layout layout;
  Operand target;
  Operand source;
  Extent extent;
  Operand work{};
};

/// `Brcb`.
struct Spread {
  Operand target;
  Operand source;
  int64_t repeats;
};

struct Gathering {
  Operand target;
  Operand source;
  Operand offsets;
  int64_t base;
  Extent extent;
  bool takes_blocks;
};

/// `GatherMask`, which gives the number of elements that it kept.
struct Compaction {
  Operand target;
  Operand source;
  Operand bits;
  int64_t pattern;  // if there are no bits
  bool has_count;
  int64_t count;
  int64_t repeats;
};

/// Transposes sixteen blocks in each repeat. The operands give the type and the repeat strides.
struct BlockTranspose {
  const char* name;
  const Operand* targets;
  const Operand* sources;
  int64_t repeats;
  bool to_high_half;
  bool from_high_half;
};

/// Sorts runs of 32 values with their indices, or all of them together.
struct Sorting {
  const char* name;
  Operand target;
  Operand values;
  Operand indices;
  int64_t repeats;
  bool is_whole;
  Operand work{};
};

struct Merging {
  Operand target;
  const Operand* sources;   // four
  const uint16_t* lengths;  // likewise
  int64_t valid_bits;
  bool stops_when_one_ends;
  int64_t repeats;
};

struct Extraction {
  Operand values;
  Operand indices;
  Operand pairs;
  int64_t repeats;
};

// The library's calls on matrices.

struct Matrix {
  int64_t rows;
  int64_t columns;
  int64_t pitch;  // the elements from one row to the next
};

struct MatrixReduction {
  const char* name;
  Fold fold;
  bool is_along_rows;  // each row gives one result
  bool spoils_source;
  Operand target;
  Operand source;
  Matrix shape;
  Scratch scratch;
};

struct Broadcasting {
  Operand target;
  Operand source;
  Matrix target_shape;
  Matrix source_shape;
  Scratch scratch;
};

struct RunningSum {
  Operand target;
  Operand last_row;
  Operand source;
  Matrix shape;
  bool is_along_rows;
  Scratch scratch;
};

struct Softmax {
  Operand target;
  Operand sums;
  Operand maxima;
  Operand source;
  Matrix shape;
  bool fills_blocks;  // each sum and maximum is repeated over a block
  Scratch scratch;
};

/// RMS normalisation, or with a `shift`, layer normalisation.
struct Normalisation {
  const char* name;
  Operand target;
  Operand source;
  Operand scale;
  Operand shift;
  Operand means;
  Operand variances;
  Matrix shape;
  Scalar epsilon;
  Scratch scratch;
};

/// Where a byte of the mask is 0, this takes the first source, and elsewhere the second. One of them is the scalar.
struct ByteSelection {
  Operand target;
  Operand first;
  Operand second;
  Operand mask;
  Scalar scalar;
  Matrix shape;
  int64_t mask_pitch;
  Scratch scratch;
};

template <class... Kinds>
struct KindList {
  template <class Kind>
  static constexpr int position_of() {
    int position = 0;
    static_cast<void>(((std::is_same_v<Kind, Kinds> || (++position, false)) || ...));
    return position;
  }
};

using InstructionKinds =
    KindList<Query, ScalarAccess, Setting, AtomicMode, Print, Halt, Event, Barrier, Meeting, Flush, PoolStep, Reserve,
             QueueStep, Copy, FillGlobal, Elementwise, Move, Progression, Conversion, Comparison, CompareRegister,
             Selection, Reduction, Spread, Gathering, Compaction, BlockTranspose, Sorting, Merging, Extraction,
             MatrixReduction, Broadcasting, RunningSum, Softmax, Normalisation, ByteSelection>;

using Handler = int64_t (*)(const void* instruction);

/// The kernel exports one of these as `tilecalc_engine`, and the engine fills it in.
struct Engine {
  uint64_t size = sizeof(Engine);
  const Handler* table = nullptr;  // in the order of `InstructionKinds`
  uint64_t first_address = 0;      // of the device's memories. UB starts here, at a multiple of 2^32
  uint64_t address_count = 0;
};

/// The kernel exports one of these as `tilecalc_entry`.
using Entry = void(uint8_t* const* arguments);

}  // namespace tilecalc::sim

#endif
