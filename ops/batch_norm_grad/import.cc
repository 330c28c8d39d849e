#include "ops/batch_norm_grad/batch_norm_grad.h"

#include "lib/formats/import/recorded_call.h"
#include "ops/batch_norm_grad/problem.h"

namespace tilecalc::batch_norm_grad {

void translate_call(RecordedCall& call) {
  const auto& dy = call.inputs[kDy];
  if (!call.records_attributes && dy && dy->format) call.set_attribute("data_format", to_text(*dy->format));
}

}  // namespace tilecalc::batch_norm_grad
