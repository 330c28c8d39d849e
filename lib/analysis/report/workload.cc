#include "lib/analysis/report/workload.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "lib/base/files/file.h"
#include "lib/base/json/write.h"
#include "lib/base/numbers.h"
#include "lib/formats/import/source.h"

namespace tilecalc {

void Workload::add_case(const CaseText& text) {
  const json::Node& object = text.object;
  const auto name = object.find("name");
  WorkItem item{.name = name ? name->string() : "",
                .kernel = object.require("op").string(),
                .text = json::to_line(object.value()),
                .origin = text.origin,
                .form = text.form,
                .place = text.place};
  if (const auto profile = object.find("profile")) {
    if (const auto launches = profile->find("launches")) item.launches = launches->integer();
    if (const auto total = profile->find("total_us")) item.microseconds = total->real();
    if (const auto block_dim = profile->find("block_dim")) item.block_dim = block_dim->integer();
    const double time = item.microseconds.value_or(0);
    if (item.launches < 0 || !std::isfinite(time) || time < 0) profile->fail("a count or a time is not one");
  }
  json::Object call = object.object();
  std::erase_if(call, [](const json::Member& member) {
    return member.key == "name" || member.key == "note" || member.key == "expect" || member.key == "profile";
  });
  const std::string folder = path_from(text.origin, ".");
  const auto [known, is_new] = by_case_.try_emplace(
      fmt::format("{} {} {}", item.block_dim.value_or(0), folder, json::to_line(std::move(call))), items_.size());
  if (is_new) return items_.push_back(std::move(item));
  WorkItem& same = items_[known->second];
  same.launches = saturating_add(same.launches, item.launches);
  if (item.microseconds) same.microseconds = same.microseconds.value_or(0) + *item.microseconds;
}

void Workload::add_imported(Collection& collection) {
  collection.finish([&](const std::string& line, const Collection::Entry& entry) {
    WorkItem& item = items_.emplace_back();
    item.name = entry.name;
    item.kernel = entry.kernel;
    item.text = line;
    item.is_of_kernel = entry.is_same_operator;
    item.lacks_attributes = !entry.records_attributes;
    item.launches = entry.launches;
    item.microseconds = entry.microseconds;
    item.block_dim = entry.tiling.block_dim;
  });
  for (const Collection::Skipped& skipped : collection.skipped()) {
    WorkItem& item = items_.emplace_back();
    item.kernel = skipped.kernel;
    item.refusal = skipped.cause;
    item.launches = skipped.count;
    if (!skipped.launch) continue;
    item.name = skipped.launch->name;
    item.shapes = skipped.launch->shapes;
    item.microseconds = skipped.launch->microseconds;
    item.block_dim = skipped.launch->block_dim;
  }
}

std::vector<WorkItem> Workload::by_time() && {
  std::multimap<std::optional<double>, WorkItem*, std::greater<>> order;  // which keeps equal times as they came
  for (WorkItem& item : items_) order.emplace(item.microseconds, &item);
  std::vector<WorkItem> sorted;
  sorted.reserve(items_.size());
  for (const auto& [time, item] : order) sorted.push_back(std::move(*item));
  return sorted;
}

void read_cases_or_import(const std::string& path, const Catalogue& operators, CaseSink& sink, Collection& collection) {
  InputFile file = InputFile::open_argument(path);
  refuse_archive(file);
  LineReader lines(std::move(file));
  const std::string head = lines.head();
  if (head.empty()) fail("{}: the file is empty", lines.name());
  const std::optional<ImportSource> kind = kind_of_file(head);
  const bool is_plain_text = kind == ImportSource::kPlog;
  const std::string_view first_word = split(trim(std::string_view(head).substr(0, head.find('='))), " \t").front();
  if (!kind || (is_plain_text && path == "-" && operators.find(first_word) != nullptr)) {
    return read_cases(lines, path, operators, sink);
  }
  import_lines(lines, path, std::nullopt, collection);
}

}  // namespace tilecalc
