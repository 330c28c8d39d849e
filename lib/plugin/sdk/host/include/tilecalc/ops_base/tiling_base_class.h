#ifndef TILECALC_OPS_BASE_TILING_BASE_CLASS_H_
#define TILECALC_OPS_BASE_TILING_BASE_CLASS_H_

#include "tilecalc/log.h"

namespace Ops::Base {

struct AiCoreParams {
  uint64_t ubSize, numBlocks, aicNum, l1Size, l0aSize, l0bSize, l0cSize;
};

struct CompileInfoCommon {
  uint32_t aivNum, aicNum;
  uint64_t ubSize, l1Size, l0aSize, l0bSize, l0cSize, l2CacheSize;
  int64_t coreNum;
  int32_t socVersion;
  uint32_t rsvd;
};

class TilingBaseClass {
 public:
  explicit TilingBaseClass(gert::TilingContext* context) : context_(context) {}
  virtual ~TilingBaseClass() = default;

  virtual void Reset(gert::TilingContext* context) { context_ = context; }

  /// `GRAPH_PARAM_INVALID` tells a registry to try its next template.
  ge::graphStatus DoTiling() {
    ge::graphStatus status = GetShapeAttrsInfo();
    if (status == ge::GRAPH_SUCCESS) status = GetPlatformInfo();
    if (status == ge::GRAPH_SUCCESS) status = IsCapable() ? DoOpTiling() : ge::GRAPH_PARAM_INVALID;
    if (status == ge::GRAPH_SUCCESS) status = DoLibApiTiling();
    if (status == ge::GRAPH_SUCCESS) status = GetWorkspaceSize();
    if (status == ge::GRAPH_SUCCESS) status = PostTiling();
    if (status != ge::GRAPH_SUCCESS) return status;
    context_->SetTilingKey(GetTilingKey());
    DumpTilingInfo();
    return status;
  }

 protected:
  virtual ge::graphStatus GetShapeAttrsInfo() = 0;
  virtual ge::graphStatus GetPlatformInfo() = 0;
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus DoOpTiling() = 0;
  virtual ge::graphStatus DoLibApiTiling() = 0;
  virtual ge::graphStatus GetWorkspaceSize() = 0;
  virtual ge::graphStatus PostTiling() = 0;
  virtual uint64_t GetTilingKey() const = 0;
  virtual void DumpTilingInfo() {}

  gert::TilingContext* context_;
  std::unique_ptr<platform_ascendc::PlatformAscendC> ascendcPlatform_;
  uint32_t blockDim_ = 0;
  uint64_t workspaceSize_ = 0;
  uint64_t tilingKey_ = 0;
  AiCoreParams aicoreParams_{};
};

}  // namespace Ops::Base

#endif
