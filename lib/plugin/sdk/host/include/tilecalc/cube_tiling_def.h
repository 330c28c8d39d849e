#ifndef TILECALC_CUBE_TILING_DEF_H_
#define TILECALC_CUBE_TILING_DEF_H_

#include "tilecalc/tiling_def.h"

// clang-format off
#define TILECALC_CUBE_FIELDS(X) \
  X(usedCoreNum) X(M) X(N) X(Ka) X(Kb) X(singleCoreM) X(singleCoreN) X(singleCoreK) X(baseM) X(baseN) X(baseK) \
  X(depthA1) X(depthB1) X(stepM) X(stepN) X(isBias) X(transLength) X(iterateOrder) X(shareMode) X(shareL1Size) \
  X(shareL0CSize) X(shareUbSize) X(batchM) X(batchN) X(singleBatchM) X(singleBatchN) X(stepKa) X(stepKb) \
  X(depthAL1CacheUB) X(depthBL1CacheUB) X(dbL0A) X(dbL0B) X(dbL0C) X(ALayoutInfoB) X(ALayoutInfoS) X(ALayoutInfoN) \
  X(ALayoutInfoG) X(ALayoutInfoD) X(BLayoutInfoB) X(BLayoutInfoS) X(BLayoutInfoN) X(BLayoutInfoG) X(BLayoutInfoD) \
  X(CLayoutInfoB) X(CLayoutInfoS1) X(CLayoutInfoN) X(CLayoutInfoG) X(CLayoutInfoS2) X(BatchNum) X(mxTypePara)
// clang-format on
#define TILECALC_CUBE_FIELD(field) TILING_DATA_FIELD_DEF(int32_t, field)

namespace optiling {

/// The tiling of a matrix product, as a class of BEGIN_TILING_DATA_DEF. Its constructors are templates, so that a
/// source which only includes this header neither compiles it nor lists it among its structs.
class TCubeTiling : public TilingDef {
 public:
  template <class Self = TCubeTiling>
  TCubeTiling() : TilingDef("TCubeTiling", ::tilecalc_host::kMacroStruct<Self>) {}

  template <class Self = TCubeTiling>
  explicit TCubeTiling(void* target) : TilingDef("TCubeTiling", ::tilecalc_host::kMacroStruct<Self>) {
    SetDataPtr(target);
  }

  TILECALC_CUBE_FIELDS(TILECALC_CUBE_FIELD)
};

}  // namespace optiling

#undef TILECALC_CUBE_FIELD
#undef TILECALC_CUBE_FIELDS

#endif
