#ifndef TILECALC_INTERFACE_H_
#define TILECALC_INTERFACE_H_

// All that passes between tilecalc and a plugin. It is plain C, so that the two may come from different compilers.
// Any change to it, or to the description's JSON, that an older plugin would not survive takes a new version.

#include <stdint.h>

#define TILECALC_INTERFACE_VERSION 1
#define TILECALC_MAX_RANK 25
#define TILECALC_DATA_CAPACITY 262144

/// How `infer_shapes` has replaced the shape that an output came with. A source that fetches the shape and writes
/// nothing leaves it a scalar, which it may mean, as when it reduces every axis, or may not.
enum TilecalcInference { TILECALC_NOT_INFERRED, TILECALC_INFERRED, TILECALC_LEFT_SCALAR };

/// One tensor of a case. `dtype` and `format` are CANN's numbers.
struct TilecalcTensor {
  int32_t dtype;
  int32_t format;
  uint64_t rank;
  int64_t extents[TILECALC_MAX_RANK];
  const void* values;    // an input's values; null if the case gives none
  uint32_t is_inferred;  // of an output: a `TilecalcInference`
};

/// The declared inputs of an operator, or its declared outputs. Each of these is called a port.
struct TilecalcPorts {
  uint32_t count;
  const uint32_t* sizes;           // how many tensors each port has
  const uint8_t* are_lists;        // which ports are dynamic, since an empty list is not an absent tensor
  struct TilecalcTensor* tensors;  // the tensors of all the ports, end to end
};

struct TilecalcList {
  uint64_t size;
  const void* items;  // in a list of lists, each is a `TilecalcList`
};

/// The sizes are those of the physical memories, before `reserved_bytes` is taken off.
struct TilecalcPlatform {
  const char* name;
  const char* soc;
  uint64_t cube_cores, vector_cores;
  uint64_t ub_size, l1_size, l0a_size, l0b_size, l0c_size, bt_size, l2_size;
  uint64_t block_size, vector_length;
  uint64_t reserved_bytes;  // the bytes of UB and of L1 that tiling is not offered
  uint64_t system_workspace;
};

/// The result of the tiling function. It starts as zeros.
struct TilecalcTiling {
  uint64_t key;
  uint64_t workspace_size;
  uint64_t data_size;  // as the source set it, which may be above the capacity
  uint32_t block_dim;
  uint32_t schedule_mode;
  uint32_t has_schedule_mode;
  uint32_t struct_number;    // a position in the description's "structs", from 1
  uint32_t key_list_number;  // likewise in "key_lists", if that list packed the key from `key_values`
  uint32_t key_value_count;
  uint64_t key_values[64];
};

enum TilecalcLevel { TILECALC_DEBUG, TILECALC_INFO, TILECALC_WARNING, TILECALC_ERROR, TILECALC_ASSUMPTION };

/// One case, which the worker passes to each step.
struct TilecalcCall {
  uint32_t op;  // a position in the description's "operators"
  uint32_t logs_every_level;
  struct TilecalcPlatform platform;
  struct TilecalcPorts inputs, outputs;
  uint32_t attribute_count;
  const void* const* attributes;  // each is a scalar in 8 bytes, a text that ends in NUL, or a `TilecalcList`
  void* data;                     // the tiling data, which starts as TILECALC_DATA_CAPACITY zero bytes
  struct TilecalcTiling tiling;
  void (*log)(uint32_t level, const char* file, uint32_t line, const char* text);
};

/// A plugin exports one of these as `tilecalc_plugin`.
struct TilecalcPlugin {
  uint32_t version;  // stays the first member in every version

  /// Constructs the definitions, and gives the operators, structs and key lists as JSON.
  const char* (*describe)(void);

  // The worker calls these steps for each case, in this order, until one returns a status other than 0.
  uint32_t (*infer_types)(struct TilecalcCall*);
  uint32_t (*infer_shapes)(struct TilecalcCall*);
  uint32_t (*parse)(struct TilecalcCall*);
  uint32_t (*tile)(struct TilecalcCall*);
};

// A plugin from an older `tilecalc build` lacks all that follows.

enum TilecalcCaller { TILECALC_BY_REGISTRATION, TILECALC_ACLNN, TILECALC_GRAPH };

/// What the source has asked for or done during a case. Each is a bit of `uses`.
enum TilecalcUse {
  TILECALC_USES_CUBE_CORES = 1,
  TILECALC_USES_VECTOR_CORES = 2,
  TILECALC_USES_COMPILE_INFO = 4,
  TILECALC_USES_MOVED_INDEX = 8,      // a flat index that would mean another input if absent ones kept their places
  TILECALC_USES_INITIAL_VALUES = 16,  // it has called `SetNeedAtomic(true)`
};

/// What `TilecalcTensor` does not say of a tensor.
struct TilecalcLayout {
  int32_t origin_format;
  uint32_t has_origin_shape;         // otherwise it is the storage shape
  struct TilecalcList origin_shape;  // of `int64_t`
  struct TilecalcList strides;       // likewise
  int64_t offset;                    // -1 unless the tensor is a view
};

/// The rest of a call, which the worker resets before each case. Members are only ever added at its end.
struct TilecalcExtension {
  uint32_t size;
  uint32_t caller;  // a `TilecalcCaller`

  // The plugin sets these.
  uint32_t uses;
  uint32_t mixed_block_dim;      // the last that was computed for cube and vector cores together
  uint32_t port_without_values;  // from 1: the last input whose values the source has asked for in vain

  // A plugin knows what follows if its description has "takes_settings", and a worker if `size` includes it.
  uint32_t tiling_only;  // nonzero if the steps of inference must not call the source
  int32_t deterministic;
  const char* compile_info;                           // null if the case gives none
  void (*reach_closed_source)(const char* function);  // ends the process
  const char* compile_info_bytes;                     // hexadecimal, with ?? for a byte that stays; or null
  const struct TilecalcLayout* layouts;               // one for each input tensor, and then each output tensor
};

/// A plugin exports one of these as `tilecalc_extend`. The worker calls it once, before any case.
typedef void TilecalcExtend(struct TilecalcExtension*);  // NOLINT(modernize-use-using): this header is C

/// A program that launches kernels exports one of these as `tilecalc_stand_by`. It has no cases, and of the call it
/// uses only the platform and the log.
typedef void TilecalcStandBy(struct TilecalcCall*);  // NOLINT(modernize-use-using): this header is C

/// A plugin that counts the lines which it runs exports one of these as `tilecalc_write_counts`. A process that ends
/// without `exit` calls it first.
typedef void TilecalcWriteCounts(void);  // NOLINT(modernize-use-using): this header is C

#endif
