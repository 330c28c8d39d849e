#ifndef TILECALC_MATMUL_STATE_H_
#define TILECALC_MATMUL_STATE_H_

#include "lib/tiling/cube/search.h"
#include "tilecalc/matmul_tiling.h"

namespace tilecalc_host {

/// The bits of an element, or 0 for a type that the matmul tiling API does not know.
int32_t MatmulBitsOf(matmul_tiling::DataType type);

/// Ends the case, since no answer would be CANN's.
[[noreturn]] inline void LackMatmulSetting(const std::string& setting) {
  ReachLacking(("the matmul tiling API with " + setting).c_str());
}

}  // namespace tilecalc_host

struct matmul_tiling::MatmulApiTilingBase::State {
  /// It lacks the chip, and the types of a and b. Those may have values that the search does not know.
  tilecalc::cube::search::Request request;
  platform_ascendc::SocVersion soc;
  DataType a_type = DataType::DT_FLOAT;
  DataType b_type = DataType::DT_FLOAT;
  MatrixMadType mad_type = MatrixMadType::NORMAL;
  MatmulConfigParams configuration{};
  AscendC::tiling::TCubeTiling last{};  // the fields of the last search that has made any
};

#endif
