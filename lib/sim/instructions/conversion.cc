// `Cast`.

#include "lib/sim/instructions/casts.h"
#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {

int64_t execute(Core& /*core*/, const NumberConversion& call) {
  return static_cast<int64_t>(scalar_of(value_at<float>(call.source, &call.value), call.target).bytes);
}

void execute(Core& core, const Conversion& call) {
  core.begin("Cast", Pipe::kV);
  Cast cast = tensor_cast(core, call.target.type, call.source.type, call.rounding);
  const Lanes lanes(core, call.extent, std::max(call.target.bits, call.source.bits));
  if (lanes.count() == 0) return;
  if (call.source.type == Type::kInt32 && call.target.type == Type::kFloat16) {
    const std::optional<Scalar> scale = core.registers.dequant_scale;
    if (!scale) {
      core.stop(Hazard::kBadArgument, "Cast from int32_t to half multiplies by a scale, and SetDeqScale has set none");
    }
    cast.scale = value_at<float>(Type::kFloat16, &*scale);
    cast.rounding = Rounding::kNone;
  }
  const Local target = lanes.operand(call.target, "dst");
  const Local source = lanes.operand(call.source, "src");
  lanes.read(source);
  lanes.write(target);
  if (core.is_dry()) return;
  BatchBytes room;
  lanes.for_each_batch(target, {&source}, [&](Range batch) {
    const std::byte* elements = lanes.view(source, batch, room);
    lanes.update(target, batch, [&](std::byte* results) { convert(cast, elements, results, batch.size); });
  });
}

}  // namespace tilecalc::sim
