// An operator with a base class and a registry of its own. The first extent of x decides what its templates do.

#include <cstdlib>
#include <initializer_list>
#include <stdexcept>
#include <vector>

#include "log/log.h"
#include "register/op_impl_registry.h"

namespace optiling {

class Steps {
 public:
  explicit Steps(int64_t rows) : rows_(rows) {}
  virtual ~Steps() = default;

  virtual ge::graphStatus DoTiling(gert::TilingContext* context) {
    if (const ge::graphStatus status = ReadShapes(); status != ge::GRAPH_SUCCESS) return status;
    if (!IsCapable()) return ge::GRAPH_PARAM_INVALID;
    context_ = context;
    if (const ge::graphStatus status = DoOpTiling(); status != ge::GRAPH_SUCCESS) return status;
    context->GetWorkspaceSizes(1)[0] = GetWorkspaceSize().at(1);
    return context->SetBlockDim(Blocks());
  }

 protected:
  virtual ge::graphStatus ReadShapes() {
    OP_LOGD("", "%ld rows", rows_);
    return ge::GRAPH_SUCCESS;
  }
  virtual bool IsCapable() = 0;
  virtual ge::graphStatus DoOpTiling() { return ge::GRAPH_SUCCESS; }
  // Neither of these returns a status.
  virtual std::vector<size_t> GetWorkspaceSize() { return {1, 64}; }
  virtual uint32_t Blocks() { return 3; }

  int64_t rows_;
  gert::TilingContext* context_ = nullptr;
};

template <int Limit>
class FewRows : public Steps {
 public:
  using Steps::Steps;

 protected:
  bool IsCapable() override {
    if (rows_ > Limit) OP_LOGI("", "more than %d rows", Limit);
    return rows_ <= Limit;
  }
};

namespace {

struct Unrelated {
  virtual ~Unrelated() = default;
  int64_t padding = 0;
};

class Middle : public Unrelated, public Steps {  // NOLINT(misc-multiple-inheritance): its steps need thunks
 public:
  using Steps::Steps;

 protected:
  bool IsCapable() override { return rows_ < 100; }
  virtual ge::graphStatus TryEvenSplit() { return ge::GRAPH_PARAM_INVALID; }

  ge::graphStatus DoOpTiling() override {
    TryEvenSplit();
    if (rows_ == 11) return ge::GRAPH_PARAM_INVALID;
    if (rows_ == 12) return ge::GRAPH_FAILED;
    if (rows_ == 13) throw std::range_error("no split");
    if (rows_ == 14) std::abort();
    if (rows_ != 15) return ge::GRAPH_SUCCESS;
    FewRows<1>(rows_).DoTiling(context_);
    return FewRows<20>(rows_).DoTiling(context_);
  }
};

ge::graphStatus Tile(gert::TilingContext* context) {
  const int64_t rows = context->GetInputShape(0)->GetStorageShape()[0];
  FewRows<1> first(rows);
  Middle second(rows);
  FewRows<200> third(rows);
  for (Steps* each : std::initializer_list<Steps*>{&first, &second, &third}) {
    try {
      const ge::graphStatus status = each->DoTiling(context);
      if (status != ge::GRAPH_PARAM_INVALID) return status;
    } catch (const std::range_error&) {
      continue;
    }
  }
  return ge::GRAPH_FAILED;
}

}  // namespace

IMPL_OP_OPTILING(Tried).Tiling(Tile);

}  // namespace optiling
