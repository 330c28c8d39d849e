#ifndef TILECALC_INTERFACE_H_
#define TILECALC_INTERFACE_H_

// All that passes between tilecalc and a plugin. It is plain C, so that the two may come from different compilers.
// Any change to it, or to the description's JSON, that an older plugin would not survive takes a new version.

#include <stdint.h>

#define TILECALC_INTERFACE_VERSION 1
#define TILECALC_MAX_RANK 25
#define TILECALC_DATA_CAPACITY 262144

/// Types and formats are CANN's numbers.
struct TilecalcTensor {
  int32_t dtype;
  int32_t format;
  uint64_t rank;
  int64_t extents[TILECALC_MAX_RANK];
  const void* values;    // of an input; null if the case gives none
  uint32_t is_inferred;  // of an output: its shape is from `infer_shapes`, and not the one that it came with
};

/// The declared inputs, or outputs.
struct TilecalcPorts {
  uint32_t count;
  const uint32_t* sizes;           // how many tensors each has
  const uint8_t* are_lists;        // an empty list is not an absent tensor
  struct TilecalcTensor* tensors;  // of all, end to end
};

struct TilecalcList {
  uint64_t size;
  const void* items;  // in a list of lists, each is a `TilecalcList`
};

/// Sizes are physical.
struct TilecalcPlatform {
  const char* name;
  const char* soc;
  uint64_t cube_cores, vector_cores;
  uint64_t ub_size, l1_size, l0a_size, l0b_size, l0c_size, bt_size, l2_size;
  uint64_t block_size, vector_length;
  uint64_t reserved_bytes;  // of UB and of L1: kept from tiling
  uint64_t system_workspace;
};

/// It starts as zeros.
struct TilecalcTiling {
  uint64_t key;
  uint64_t workspace_size;
  uint64_t data_size;  // as the source set it, which may be above the capacity
  uint32_t block_dim;
  uint32_t schedule_mode;
  uint32_t has_schedule_mode;
  uint32_t struct_number;    // from 1, among the description's "structs"
  uint32_t key_list_number;  // from 1, among its "key_lists", if that list packed the key from `key_values`
  uint32_t key_value_count;
  uint64_t key_values[64];
};

enum TilecalcLevel { TILECALC_DEBUG, TILECALC_INFO, TILECALC_WARNING, TILECALC_ERROR, TILECALC_ASSUMPTION };

/// One case.
struct TilecalcCall {
  uint32_t op;  // among the description's "operators"
  uint32_t logs_every_level;
  struct TilecalcPlatform platform;
  struct TilecalcPorts inputs, outputs;
  uint32_t attribute_count;
  const void* const* attributes;  // each is a scalar in 8 bytes, a text that ends in NUL, or a `TilecalcList`
  void* data;                     // TILECALC_DATA_CAPACITY zeros
  struct TilecalcTiling tiling;
  void (*log)(uint32_t level, const char* file, uint32_t line, const char* text);
};

/// A plugin exports one of these as `tilecalc_plugin`.
struct TilecalcPlugin {
  uint32_t version;  // first in every version

  /// Constructs the definitions, and gives the operators, structs and key lists as JSON.
  const char* (*describe)(void);

  // The steps of a case, called in this order until one gives a status other than 0.
  uint32_t (*infer_types)(struct TilecalcCall*);
  uint32_t (*infer_shapes)(struct TilecalcCall*);
  uint32_t (*parse)(struct TilecalcCall*);
  uint32_t (*tile)(struct TilecalcCall*);
};

#endif
