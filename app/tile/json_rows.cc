#include "app/tile/json_rows.h"

#include <utility>

#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/results/result_json.h"
#include "lib/tiling/tile.h"

namespace tilecalc::app {

const JsonRows::Row& JsonRows::add(Case request, const json::Value& object, const TestAssertions& test) {
  // A group is measured in bytes of input, and not in cases, because a case may hold the values of its tensors.
  constexpr size_t kGroupBytes = 32 * kKiB;
  constexpr size_t kLeastCaseBytes = 256;
  if (gathered_bytes_ >= kGroupBytes) {
    print_written();
    gathered_.swap(being_written_);
    gathered_bytes_ = 0;
    written_ = std::async(policy_, [this] { return lines_of(being_written_); });
  }
  auto row = std::make_unique<Row>();
  row->request = std::move(request);
  row->result = tile(row->request);
  if (const json::Value* profile = object.find("profile")) row->profile = *profile;
  row->failures = test({row->request, row->result, nullptr, object.find("profile")});
  gathered_bytes_ += std::max<size_t>(object.span().end - object.span().begin, kLeastCaseBytes);
  return *gathered_.emplace_back(std::move(row));
}

void JsonRows::print_all() {
  print_written();
  gathered_bytes_ = 0;
  console_.print(lines_of(std::exchange(gathered_, {})));
}

std::string JsonRows::lines_of(const Rows& rows) {
  std::string lines;
  for (const auto& row : rows) {
    const auto& [request, result, profile, failures] = *row;
    json::Value object = result_json(request, result, nullptr, profile ? &*profile : nullptr);
    add_failures(object, failures);
    lines += json::to_line(object);
    lines += '\n';
  }
  return lines;
}

void JsonRows::print_written() {
  if (written_.valid()) console_.print(written_.get());
  being_written_.clear();
}

}  // namespace tilecalc::app
