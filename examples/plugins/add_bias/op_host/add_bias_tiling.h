#ifndef ADD_BIAS_TILING_H_
#define ADD_BIAS_TILING_H_

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(AddBiasTilingData)
TILING_DATA_FIELD_DEF(uint64_t, rows);
TILING_DATA_FIELD_DEF(uint64_t, columns);
TILING_DATA_FIELD_DEF(uint64_t, rowsOfCore);
TILING_DATA_FIELD_DEF(uint32_t, rowsOfTile);
TILING_DATA_FIELD_DEF(uint32_t, columnsOfTile);
TILING_DATA_FIELD_DEF(float, alpha);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(AddBias, AddBiasTilingData)

}  // namespace optiling

#endif
