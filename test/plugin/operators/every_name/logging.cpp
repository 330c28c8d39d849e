#include "base/err_msg.h"
#include "expect.h"

namespace {

ge::graphStatus Guard([[maybe_unused]] gert::TilingContext* context, const int* pointer) {
  OP_CHECK_NULL_WITH_CONTEXT(context, pointer);
  OP_CHECK_IF(unlikely(*pointer == 1), OP_LOGE(context, "it is one"), return ge::GRAPH_PARAM_INVALID);
  return likely(*pointer == 2) ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

/// The key is how many arguments below the error level were evaluated.
ge::graphStatus Log(gert::TilingContext* context) {
  const std::string who = Ops::Base::GetOpInfo(context);
  int evaluated = 0;
  OP_LOGD(context, "%d", ++evaluated);
  OP_LOGI(who, "%d", ++evaluated);
  OP_LOGW("op", "%d", ++evaluated);
  D_OP_LOGD(context, "%s", Ops::Base::GetSafeStr(who));
  D_OP_LOGI(context, "i");
  D_OP_LOGW(context, "w");
  OP_LOGD("no format");
  OP_LOGI("no format");
  OP_LOGW("no format");
  OP_LOGE(context->GetNodeName(), "%s", Ops::Base::ToString(gert::Shape({2, 3})).c_str());
  D_OP_LOGE(who, "%s", Ops::Base::ToString(ge::DT_BF16).c_str());
  OP_LOGE_WITHOUT_REPORT(who, "%s", Ops::Base::ToString(ge::FORMAT_NHWC).c_str());
  OP_LOGE_FOR_INVALID_DTYPE(who, "x", 1, "2");
  OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_FORMAT(who, "x", std::to_string(1), "2");
  OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_SHAPE(who, "x", 1, "2");
  OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_SHAPEDIM(who, "x", std::to_string(1), "2");
  OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_SHAPESIZE(who, "x", 1, "2");
  OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_VALUE(who, "x", std::to_string(1), "2");
  OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_VALUES_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_LISTSIZE(who, "x", 1, "2");
  OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_LISTSIZES_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_TENSORNUM(who, "x", std::to_string(1), "2");
  OP_LOGE_FOR_INVALID_TENSORNUM_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_STRIDE(who, "x", 1, "2");
  OP_LOGE_FOR_INVALID_STRIDE_WITH_REASON(context, "x", "1", "why");
  OP_LOGE_FOR_INVALID_STRIDES_WITH_REASON("op", "x and y", "1", who);
  OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(who, "x", "why");
  OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(who, "1", "x", "file", "why");
  OP_LOGE_WITH_INVALID_ATTR(who, "x", "1", "2");
  OP_LOGE_WITH_INVALID_ATTR_SIZE(who, "x", 1, 2);
  OP_LOGE_WITH_INVALID_INPUT_DTYPE(who, "x", "1", "2");
  OP_LOGE_WITH_INVALID_INPUT(who, "x");
  REPORT_INNER_ERR_MSG("E19999", "%s", who.c_str());
  const int numbers[] = {1, 2};
  EXPECT(Guard(context, nullptr) == ge::GRAPH_FAILED && Guard(context, numbers) == ge::GRAPH_PARAM_INVALID &&
         Guard(context, numbers + 1) == ge::GRAPH_SUCCESS);
  context->SetTilingKey(evaluated);
  return context->SetBlockDim(1);
}

IMPL_OP_OPTILING(Logging).Tiling(Log);

}  // namespace
