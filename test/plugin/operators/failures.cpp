// Every way in which a user's code can fail. The attribute `how` chooses one, and acts when x has `at` elements.

#include <unistd.h>

#include <cstdlib>
#include <stdexcept>

#include "log/log.h"
#include "register/op_def_registry.h"

namespace {

int Descend(int depth) {
  volatile int next = depth + 1;
  return next > 0 ? Descend(next) + next : 0;
}

bool Asks(const gert::ExtendedKernelContext* context, const gert::Shape& x, const std::string& how) {
  return how == context->GetAttrs()->GetStr(0) && x.GetShapeSize() == *context->GetAttrs()->GetInt(1);
}

void Die(const std::function<bool(const char*)>& asks, gert::TilingContext* context) {
  int* volatile nowhere = nullptr;
  if (asks("segfault")) *nowhere = 1;
  if (asks("abort")) std::abort();
  if (asks("throw")) throw std::out_of_range("no such tile");
  if (asks("throw_number")) throw 7;
  if (asks("exit")) std::exit(0);
  if (asks("recurse")) Descend(0);
  if (asks("overrun")) {
    std::memset(context->GetRawTilingData()->GetData(), 1, context->GetRawTilingData()->GetCapacity() + 1);
  }
  for (volatile bool forever = asks("loop"); forever;) {
  }
  while (asks("sleep")) pause();
  while (asks("chatter")) OP_LOGE(context, "still here");
}

ge::graphStatus Tile(gert::TilingContext* context) {
  static uint64_t calls = 0;
  const auto asks = [&](const char* how) { return Asks(context, context->GetInputShape(0)->GetStorageShape(), how); };
  Die(asks, context);
  if (asks("status")) return 7;
  if (asks("fail") || asks("grumble")) OP_LOGE(context, "%d is too %s", 3, "few\n");
  if (asks("fail")) return ge::GRAPH_FAILED;
  if (asks("print")) std::cout << "printed\n";
  while (asks("flood")) std::cout << std::string(1 << 20, 'x') << '\n';

  // A later case must find zeros again, also beyond the first page.
  auto* data = static_cast<uint8_t*>(context->GetRawTilingData()->GetData());
  if (data[0] != 0 || data[200000] != 0) return ge::GRAPH_FAILED;
  if (asks("dirty")) data[0] = data[200000] = 1;
  context->GetRawTilingData()->SetDataSize(asks("oversize") ? 262145 : 4);
  context->SetTilingKey(asks("bad_key") ? UINT64_MAX : ++calls);
  context->SetBlockDim(asks("no_blocks") ? 0 : 1 + (asks("many_blocks") ? 65535 : 0));
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  const gert::Shape& x = *context->GetInputShape(0);
  if (Asks(context, x, "abort_in_shapes")) std::abort();
  *context->GetOutputShape(0) = Asks(context, x, "high_rank") ? gert::Shape{1, 1, 1, 1, 1, 1, 1, 1, 1} : x;
  return Asks(context, x, "fail_in_shapes") ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

class Fail : public ops::OpDef {
 public:
  explicit Fail(const char* name) : OpDef(name) {
    Input("x");
    Output("y");
    Attr("how").AttrType(ops::OPTIONAL).String("");
    Attr("at").AttrType(ops::OPTIONAL).Int(1);
    SetInferShape(InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};

OP_ADD(Fail);

}  // namespace
