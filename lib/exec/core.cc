#include "lib/exec/core.h"

#include <algorithm>
#include <stdexcept>

namespace tilecalc {

ReadView Core::load(const Buffer& buffer, const Global& source, const Region& region) {
  check(buffer, source, region, "reads");
  spend(&Allowance::reads, region);
  return source.readable.from(region.offset);
}

WriteView Core::store(const Buffer& buffer, const Global& target, const Region& region) {
  return record_write(target, check(buffer, target, region, "writes"));
}

ReadView Core::load(const Global& source, const Region& region) {
  check_bounds(source, region, "reads", false);
  return source.readable.from(region.offset);
}

WriteView Core::store(const Global& target, const Region& region) {
  return record_write(target, check_bounds(target, region, "writes", false));
}

void Core::hold(const Buffer& buffer, int64_t bytes) {
  if (bytes <= buffer.bytes) return;
  report(buffer.name, overflow_of(buffer.memory),
         Message("core {} puts a tile of {} bytes in buffer '{}', which holds {}", index_, bytes, buffer.name,
                 buffer.bytes));
}

void Core::absorb(const Core& stand_in) {
  for (size_t output = 0; output < logs_.size(); ++output) logs_[output].add(stand_in.logs_[output]);
  listed_tiles_.insert(listed_tiles_.end(), stand_in.listed_tiles_.begin(), stand_in.listed_tiles_.end());
  for (const auto& [subject, warning] : stand_in.problems_) report(subject, warning.hazard, warning.message);
}

void Core::spend(std::atomic<int64_t> Allowance::* account, const Region& region) {
  if (allowance_ == nullptr) return;
  allowance_->*account -= region.elements();
  if (allowance_->is_spent()) throw Stopped();
}

WriteView Core::record_write(const Global& target, const Region& inside) {
  if (target.writable.is_null()) throw std::logic_error("a kernel writes to an input");
  if (target.output && inside.length > 0) {
    spend(&Allowance::writes, inside);
    logs_[*target.output].add(inside);
    if (target.lists_tiles) listed_tiles_.push_back(inside);
  }
  return target.writable.from(inside.offset);
}

Region Core::check(const Buffer& buffer, const Global& tensor, const Region& region, std::string_view verb) {
  // Only the copies to and from UB move whole blocks.
  const Region inside = check_bounds(tensor, region, verb, buffer.memory == Memory::kUb);
  if (const int64_t bytes = region.elements() * tensor.element_size; bytes > buffer.bytes) {
    report(buffer.name, overflow_of(buffer.memory),
           Message("core {} {} a tile of {} bytes of {} through buffer '{}', which holds {}", index_, verb, bytes,
                   tensor.name, buffer.name, buffer.bytes));
  }
  return inside;
}

Region Core::check_bounds(const Global& tensor, const Region& region, std::string_view verb, bool in_whole_blocks) {
  if (std::min({region.length, region.rows.count, region.planes.count}) <= 0) {
    stop(Hazard::kUnwrittenOutput, Message("core {} {} a tile of {} that has no elements, at element {}", index_, verb,
                                           tensor.name, region.offset));
  }
  const int64_t end = region.end();
  const bool runs_backwards = std::min({region.offset, region.rows.stride, region.planes.stride}) < 0;
  if (!runs_backwards && end <= tensor.elements) return region;
  const bool may_overrun = in_whole_blocks && region.elements() == region.length;
  if (runs_backwards || !may_overrun || end > align_up(tensor.elements, block_size_ / tensor.element_size)) {
    stop(Hazard::kOutOfBounds, Message("core {} {} elements {} to {} of {}, which has {}", index_, verb, region.offset,
                                       end - 1, tensor.name, tensor.elements));
  }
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
