#ifndef SCALE_H_
#define SCALE_H_

#include <cstdint>

struct ScaleCompileInfo {
  int32_t cores;
  int32_t ubSize;
};

struct ScaleTilingData {
  int64_t elements;
  int32_t originRank;
  int32_t ubSize;
  float factor;
  int16_t axis;
  uint8_t hasBias;
  uint8_t originFormat;
};

#endif
