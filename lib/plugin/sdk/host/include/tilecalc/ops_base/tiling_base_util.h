#ifndef TILECALC_OPS_BASE_TILING_BASE_UTIL_H_
#define TILECALC_OPS_BASE_TILING_BASE_UTIL_H_

#include "tilecalc/core.h"

namespace Ops::Base {

inline bool IsRegbaseSocVersion(const gert::TilingContext* /*context*/) {
  return platform_ascendc::PlatformAscendCManager::GetInstance()->GetCurNpuArch() == NpuArch::DAV_3510;
}

inline bool IsRegbaseSocVersion(const gert::TilingParseContext* /*context*/) {
  return IsRegbaseSocVersion(static_cast<const gert::TilingContext*>(nullptr));
}

inline const gert::Shape& EnsureNotScalar(const gert::Shape& shape) {
  static const gert::Shape kOneElement{1};
  return shape.IsScalar() ? kOneElement : shape;  // NOLINT(bugprone-return-const-ref-from-parameter): as in CANN
}

}  // namespace Ops::Base

#endif
