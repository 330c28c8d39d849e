#include "lib/exec/core.h"

#include <algorithm>
#include <stdexcept>

namespace tilecalc {

const void* Core::load(const Buffer& buffer, const Global& source, const Region& region) {
  check(buffer, source, region, "reads");
  return source.readable + (region.offset * source.element_size);
}

void* Core::store(const Buffer& buffer, const Global& target, const Region& region) {
  if (target.writable == nullptr) throw std::logic_error("a kernel writes to an input");
  const Region inside = check(buffer, target, region, "writes");
  if (target.output && inside.length > 0) logs_[*target.output].add(inside);
  return target.writable + (region.offset * target.element_size);
}

Region Core::check(const Buffer& buffer, const Global& tensor, const Region& region, std::string_view verb) {
  if (std::min({region.length, region.rows.count, region.planes.count}) <= 0) {
    stop(Hazard::kUnwrittenOutput, Message("core {} {} a tile of {} that has no elements, at element {}", index_, verb,
                                           tensor.name, region.offset));
  }
  const int64_t end = region.end();
  const bool is_run = region.elements() == region.length;
  const int64_t last_block_end = align_up(tensor.elements, block_size_ / tensor.element_size);
  if (std::min({region.offset, region.rows.stride, region.planes.stride}) < 0 ||
      end > (is_run ? last_block_end : tensor.elements)) {
    stop(Hazard::kOutOfBounds, Message("core {} {} elements {} to {} of {}, which has {}", index_, verb, region.offset,
                                       end - 1, tensor.name, tensor.elements));
  }
  if (const int64_t bytes = region.elements() * tensor.element_size; bytes > buffer.bytes) {
    report(buffer.name, Hazard::kUbOverflow,
           Message("core {} {} a tile of {} bytes of {} through buffer '{}', which holds {}", index_, verb, bytes,
                   tensor.name, buffer.name, buffer.bytes));
  }
  if (end <= tensor.elements) return region;
  report(tensor.name, Hazard::kTailOverrun,
         Message("core {} {} {} bytes past the end of {}", index_, verb, (end - tensor.elements) * tensor.element_size,
                 tensor.name));
  return {.offset = region.offset, .length = tensor.elements - region.offset};
}

int64_t Core::positive(int64_t value, std::string_view field) {
  if (value <= 0) {
    stop(Hazard::kUnwrittenOutput, Message("core {} divides its work by {}, which is {}", index_, field, value));
  }
  return value;
}

void Core::stop(Hazard hazard, const Message& message) {
  report({}, hazard, message);
  throw Stopped();
}

void Core::report(std::string_view subject, Hazard hazard, const Message& message) {
  const auto is_same = [&](const Problem& known) { return known.subject == subject && known.warning.hazard == hazard; };
  if (std::ranges::none_of(problems_, is_same)) {
    problems_.push_back({.subject = subject, .warning = {.hazard = hazard, .message = message}});
  }
}

}  // namespace tilecalc
