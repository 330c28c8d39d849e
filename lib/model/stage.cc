#include "lib/model/stage.h"

#include <algorithm>
#include <stdexcept>

#include "lib/base/numbers.h"

namespace tilecalc {
namespace {

int64_t total_bytes(const Buffer& buffer) { return saturating_multiply(buffer.bytes, buffer.copies); }

}  // namespace

const Buffer& Stage::buffer(std::string_view buffer_name) const {
  const auto index = index_of(buffers, buffer_name);
  if (!index) throw std::logic_error(fmt::format("stage '{}' has no buffer '{}'", name, buffer_name));
  return buffers[*index];
}

int64_t Stage::bytes() const {
  int64_t total = 0;
  for (const Buffer& buffer : buffers) total = saturating_add(total, total_bytes(buffer));
  return total;
}

void check_capacity(const Stage& stage, const Platform& platform, Warnings& warnings) {
  const int64_t used = stage.bytes();
  const int64_t offered = platform.ub_offered();
  if (used <= offered) return;
  // Buffers lie in order, so this is the first one that ends outside.
  int64_t end = 0;
  const auto outside = std::ranges::find_if(stage.buffers, [&](const Buffer& buffer) {
    end = saturating_add(end, total_bytes(buffer));
    return end > offered;
  });
  if (offered == platform.ub_size) {
    warn(warnings, Hazard::kUbOverflow, "stage '{}' reserves {} bytes of a core's {} of UB: buffer '{}' does not fit",
         stage.name, used, offered, outside->name);
  } else {
    warn(warnings, Hazard::kUbOverflow,
         "stage '{}' reserves {} bytes of a core's {} of UB, of which {} are offered: buffer '{}' does not fit",
         stage.name, used, platform.ub_size, offered, outside->name);
  }
}

}  // namespace tilecalc
