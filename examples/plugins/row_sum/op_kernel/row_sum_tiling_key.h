#ifndef ROW_SUM_TILING_KEY_H_
#define ROW_SUM_TILING_KEY_H_

#include "ascendc/host_api/tiling/template_argument.h"

#define ROW_SUM_ONE_TILE 10
#define ROW_SUM_MANY_TILES 20
#define ROW_SUM_SHARED_ROWS 30

ASCENDC_TPL_ARGS_DECL(RowSum,
                      ASCENDC_TPL_UINT_DECL(mode, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, ROW_SUM_ONE_TILE,
                                            ROW_SUM_MANY_TILES, ROW_SUM_SHARED_ROWS),
                      ASCENDC_TPL_BOOL_DECL(isAligned, 0, 1));

#endif
