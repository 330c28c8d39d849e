#ifndef TILECALC_KEY_CONSTANTS_H_
#define TILECALC_KEY_CONSTANTS_H_

// The constants of a template key that host code and kernels both read. It includes nothing, since both see this file.

// How a parameter lists its values: as ranges, one by one, or in both ways.
#define ASCENDC_TPL_UI_RANGE 0
#define ASCENDC_TPL_UI_LIST 1
#define ASCENDC_TPL_UI_MIX 2

// The types of a kernel.
#define ASCENDC_TPL_AIV_ONLY 0
#define ASCENDC_TPL_AIC_ONLY 1
#define ASCENDC_TPL_MIX_AIV_1_0 4
#define ASCENDC_TPL_MIX_AIC_1_0 5
#define ASCENDC_TPL_MIX_AIC_1_1 6
#define ASCENDC_TPL_MIX_AIC_1_2 7

#endif
