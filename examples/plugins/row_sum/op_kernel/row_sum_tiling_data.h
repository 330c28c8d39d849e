#ifndef ROW_SUM_TILING_DATA_H_
#define ROW_SUM_TILING_DATA_H_

#include <cstdint>

/// An extent cut into `count` pieces, of which the last has `tail` elements and the others `size`.
struct Cut {
  int64_t size;
  int64_t count;
  int64_t tail;
};

struct RowSumTilingData {
  int64_t rows;
  int64_t columns;
  Cut cores;  // of the rows, or of the columns if the cores share each row
  Cut tiles;  // of a core's columns
};

#endif
