#include "ascendc/host_api/tiling/template_argument.h"
#include "expect.h"

namespace unchecked {

ASCENDC_TPL_ARGS_DECL(Unchecked, ASCENDC_TPL_DTYPE_DECL(a, 0, 1),
                      ASCENDC_TPL_DATATYPE_DECL(b, C_DT_FLOAT, ASCENDC_TPL_INPUT(0)),
                      ASCENDC_TPL_FORMAT_DECL(c, C_FORMAT_ND),
                      ASCENDC_TPL_KERNEL_TYPE_DECL(d, ASCENDC_TPL_AIV_ONLY, ASCENDC_TPL_MIX_AIC_1_2),
                      ASCENDC_TPL_BOOL_DECL(e, 0, 1), );
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_BOOL_SEL(e, 0, 1)));

static void Check() {
  EXPECT(GET_TPL_TILING_KEY(1, ge::DT_BF16, ge::FORMAT_ND, ASCENDC_TPL_MIX_AIC_1_2, true) == 0x107021B01);
  EXPECT(GET_TPL_TILING_KEY(0x101, 2) == 0x301 && GET_TPL_TILING_KEY(0, 0, 0, 0, 0, 9) == 0);
}

}  // namespace unchecked

namespace listed {

ASCENDC_TPL_ARGS_DECL(EveryName, ASCENDC_TPL_UINT_DECL(list, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_LIST, 30, 10, 20),
                      ASCENDC_TPL_UINT_DECL(range, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_RANGE, 2, 1, 3, 10, 12),
                      ASCENDC_TPL_UINT_DECL(mix, ASCENDC_TPL_8_BW, ASCENDC_TPL_UI_MIX, 1, 0, 4, 64, 32));

static void Check(gert::TilingContext* context) {
  ASCENDC_TPL_SEL_PARAM(context, 20, 11, 32);
  EXPECT(context->GetTilingKey() == (2 | (4 << 2) | (6 << 6)));
}

}  // namespace listed

static_assert(ASCENDC_TPL_1_BW == 1 && ASCENDC_TPL_2_BW == 2 && ASCENDC_TPL_4_BW == 4 && ASCENDC_TPL_8_BW == 8);
static_assert(ASCENDC_TPL_UI_RANGE == 0 && ASCENDC_TPL_UI_LIST == 1 && ASCENDC_TPL_UI_MIX == 2);
static_assert(ASCENDC_TPL_AIV_ONLY == 0 && ASCENDC_TPL_AIC_ONLY == 1 && ASCENDC_TPL_MIX_AIV_1_0 == 4);
static_assert(ASCENDC_TPL_MIX_AIC_1_0 == 5 && ASCENDC_TPL_MIX_AIC_1_1 == 6 && ASCENDC_TPL_MIX_AIC_1_2 == 7);
static_assert(ASCENDC_TPL_INPUT(1) == 100000001 && ASCENDC_TPL_OUTPUT(2) == 900000002 &&
              INVALID_TILING_KEY == UINT64_MAX);

void CheckKeys(gert::TilingContext* context) {
  unchecked::Check();
  listed::Check(context);
}

IMPL_OP_OPTILING(UnlistedKey).Tiling([](gert::TilingContext* context) {
  using namespace listed;
  ASCENDC_TPL_SEL_PARAM(context, 20, 4, 32);
  return context->SetBlockDim(1);
});
