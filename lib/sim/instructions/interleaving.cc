// The 950's `Interleave`, `DeInterleave` and `Scatter` on tensors.

#include <cstring>

#include "lib/sim/instructions/instructions.h"
#include "lib/sim/instructions/lanes.h"

namespace tilecalc::sim {

void execute(Core& core, const Interleaving& call) {
  core.begin(call.is_undone ? "DeInterleave" : "Interleave", Pipe::kV);
  require_type(core, call.targets[0].type, kReals);
  core.require_range(call.count, 0, INT32_MAX, "count");
  if (call.count % 2 != 0) {
    core.stop(Hazard::kBadArgument, "{}'s count is {}, and must be even", core.name(), call.count);
  }
  const int64_t size = call.targets[0].bits / 8;
  std::vector<std::byte> sources;
  for (const Operand& given : call.sources) {
    if (!given.is_given()) continue;
    const Local source = core.local(given, "src");
    core.read(source, {.size = call.count * size});
    sources.insert(sources.end(), source.data, source.data + (call.count * size));
  }
  const int64_t bytes = std::ssize(sources) / 2;  // of each target
  const int64_t count = bytes / size;
  for (int64_t side = 0; side < 2; ++side) {
    const Local target = core.local(call.targets[side], "dst");
    core.write(target, {.size = bytes});
    if (core.is_dry()) continue;
    if (call.is_undone) {
      copy_strided(target.data, size, sources.data() + (side * size), 2 * size, size, count);
      continue;
    }
    for (int64_t from = 0; from < 2; ++from) {
      copy_strided(target.data + (from * size), 2 * size, sources.data() + (from * bytes) + (side * bytes / 2), size,
                   size, count / 2);
    }
  }
}

void execute(Core& core, const Scattering& call) {
  core.begin("Scatter", Pipe::kV);
  require_type(core, call.target.type, kReals);
  const Lanes lanes(core, call.extent, call.target.bits);
  if (lanes.count() == 0) return;
  core.need_values();
  const int64_t size = call.target.bits / 8;
  const Local target = core.local(call.target, "dst");
  const Local source = lanes.operand(call.source, "src");
  const Local offsets = core.local(call.offsets, "dstOffset");
  lanes.read(source);
  lanes.for_each_piece(source, {.size = lanes.count()}, [&](Range piece, int64_t element) {
    core.read(offsets, offsets.bytes_of(piece));
    for (int64_t index = 0; index < piece.size; ++index) {
      const int64_t offset = call.base + reinterpret_cast<const uint32_t*>(offsets.data)[piece.begin + index];
      if (offset % size != 0) {
        core.stop(Hazard::kMisaligned, "Scatter's offset number {} is {}, which is no multiple of {}",
                  piece.begin + index, offset, size);
      }
      core.write(target, {offset, size});
      std::memmove(target.data + offset, source.data + ((element + index) * size), size);
    }
  });
}

}  // namespace tilecalc::sim
