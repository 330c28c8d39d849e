#include "lib/formats/import/collection.h"

#include <cmath>
#include <utility>

#include "lib/base/characters.h"
#include "lib/base/json/parse.h"
#include "lib/base/json/write.h"
#include "lib/model/source_options.h"

namespace tilecalc {
namespace {

json::Value expectation_of(const RecordedTiling& tiling) {
  json::Value expect;
  if (tiling.key) expect.add("tiling_key", *tiling.key);
  if (tiling.block_dim) expect.add("block_dim", *tiling.block_dim);
  if (tiling.workspace_size) expect.add("workspace_size", *tiling.workspace_size);
  return expect;
}

void add_note(json::Value& object, const std::string& note) {
  if (json::Value* known = object.find("note")) {
    *known = fmt::format("{}; {}", json::Node(*known).string(), note);
  } else {
    object.add("note", note);
  }
}

}  // namespace

double rounded_total(double microseconds) { return std::round(microseconds * 1e6) / 1e6; }

void Collection::take_record(const Place& place, std::string_view kernel, const std::function<void()>& read,
                             const std::function<Launch()>& describe) {
  ++records_;
  try {
    read();
  } catch (const NoCase& error) {
    skip(place, kernel, error.what(), false, describe);
  } catch (const BuildFailure& error) {
    skip(place, kernel, error.what(), mode_ != Mode::kReport, describe);
  } catch (const json::LineError& error) {
    skip(error.line() > 0 ? Place{.file = place.file, .line = error.line()} : place, kernel, error.what(), true,
         describe);
  } catch (const Error& error) {
    skip(place, kernel, error.what(), true, describe);
  }
}

void Collection::require_known(std::string_view kernel) const {
  if (kernel.empty()) fail("the operator is not named");
  require_trusted(kernel);
  if (match(kernel).op == nullptr) throw NoCase("tilecalc has no such operator");
}

KernelMatch Collection::match(std::string_view kernel) const {
  if (mode_ == Mode::kReport && operators_.has(kernel)) return {.op = operators_.find(kernel)};
  return match_kernel(operators_, kernel);
}

void Collection::require_trusted(std::string_view text) const {
  if (has_foreign_encoding_ && !is_ascii(text)) throw Error(std::string(kNotUtf8));
}

Collection::Entry Collection::entry_of(RecordedCall call) const {
  require_known(call.kernel);
  require_trusted(call.name);
  for (const auto& [name, value] : call.attributes) {
    if (const auto* text = value.get_if<std::string>()) require_trusted(*text);
  }
  // A path starts with the folder of the imported file, which may well be in UTF-8.
  call.for_each_tensor([&](const RecordedTensor& tensor) {
    if (!is_utf8(tensor.file)) require_trusted(tensor.file);
  });
  const KernelMatch matched = match(call.kernel);
  Entry entry{.name = std::exchange(call.name, {}),
              .text = {},
              .kernel = call.kernel,
              .is_same_operator = matched.is_same(),
              .records_attributes = call.records_attributes,
              .tiling = call.tiling};
  call.wants_all_cores = mode_ != Mode::kPlain;
  entry.text = json::to_line(case_of_call(std::move(call), matched, profile_));
  return entry;
}

void Collection::add(RecordedCall call) { entries_.push_back(entry_of(std::move(call))); }

void Collection::add_case(const std::string& name, const json::Value& object) {
  entries_.push_back({.name = name, .text = json::to_line(object)});
}

void Collection::add_test(RecordedCall call) {
  const std::string name = call.name;
  Entry entry = entry_of(std::move(call));
  const auto [known, is_new] = by_test_name_.try_emplace(name, entries_.size());
  if (!is_new) {
    Entry& namesake = entries_[known->second];
    const bool has_result = entry.tiling != RecordedTiling();
    if (namesake.text == entry.text && has_result != (namesake.tiling != RecordedTiling())) {
      if (has_result) namesake.tiling = entry.tiling;
      return;
    }
    if (namesake.text != entry.text) shared_names_.insert(name);
  }
  entries_.push_back(std::move(entry));
}

void Collection::add_test_result(const Place& place, const std::string& name, const RecordedTiling& tiling) {
  require_trusted(name);
  test_results_.push_back({.name = name, .place = place, .tiling = tiling});
}

void Collection::add_launch(const std::string& text, std::optional<double> microseconds,
                            const std::function<RecordedCall()>& read_call) {
  auto known = by_launch_text_.find(text);
  if (known == by_launch_text_.end()) {
    Entry entry = entry_of(read_call());
    const auto [same, is_new] = by_launched_case_.try_emplace(
        fmt::format("{}{}", entry.tiling.block_dim.value_or(0), entry.text), entries_.size());
    if (is_new) entries_.push_back(std::move(entry));
    known = by_launch_text_.emplace(text, same->second).first;
  }
  Entry& entry = entries_[known->second];
  ++entry.launches;
  if (microseconds) entry.microseconds = entry.microseconds.value_or(0) + *microseconds;
}

void Collection::finish(const std::function<void(const std::string&, const Entry&)>& take) {
  for (const auto& [name, place, tiling] : test_results_) {
    const auto test = by_test_name_.find(name);
    if (test == by_test_name_.end()) {
      skip(place, "", "a result whose testcase_name no imported case has; give its case file too", false);
    } else if (shared_names_.contains(name)) {
      skip(place, "", "a result whose testcase_name several cases have", false);
    } else if (RecordedTiling& known = entries_[test->second].tiling; known != RecordedTiling() && known != tiling) {
      skip(place, "", "a result that differs from an earlier one of the same testcase_name", false);
    } else {
      known = tiling;
    }
  }
  for (const Entry& entry : entries_) take(line_of(entry), entry);
}

std::string Collection::line_of(const Entry& entry) const {
  json::Object members = json::Node(json::parse(entry.text)).object();
  if (!entry.name.empty()) members.insert(members.begin(), {"name", entry.name});
  json::Value object = std::move(members);
  const json::Value expect = entry.is_same_operator ? expectation_of(entry.tiling) : json::Value();
  if (!expect.is_null() && profile_ == nullptr) {
    add_note(object,
             fmt::format("the recorded {} would be the expect if -p named the platform", json::to_line(expect)));
  }
  for (const std::string& cell : entry.tiling.unread) {
    add_note(object, fmt::format("{} is left out, not being one integer in digits", cell));
  }
  if (entry.launches > 0) {
    json::Value& profile = object.add("profile", {});
    profile.add("launches", entry.launches);
    if (entry.microseconds) profile.add("total_us", rounded_total(*entry.microseconds));
    if (entry.tiling.block_dim) profile.add("block_dim", *entry.tiling.block_dim);
  }
  if (!expect.is_null() && profile_ != nullptr) object.add("expect", expect);
  return json::to_line(object);
}

void Collection::skip(const Place& place, std::string_view kernel, std::string_view cause, bool is_unreadable,
                      const std::function<Launch()>& describe) {
  constexpr size_t kMostCauses = 1000;
  std::optional<Launch> launch;
  try {
    if (mode_ == Mode::kReport && describe) launch = describe();
  } catch (const Error& error) {
    return skip(place, kernel, error.what(), true);
  }
  std::pair<std::string, std::string> key(kernel, cause);
  if (!launch && by_cause_.size() >= kMostCauses && !by_cause_.contains(key)) {
    key = {"", is_unreadable ? "unreadable in further ways" : "further operators and causes"};
  }
  const auto [known, is_new] = by_cause_.try_emplace({launch ? launch->text : key.first, key.second}, skipped_.size());
  if (is_new) {
    skipped_.push_back(
        {.kernel = key.first, .cause = key.second, .is_unreadable = is_unreadable, .first = place, .launch = launch});
  }
  Skipped& skipped = skipped_[known->second];
  if (skipped.count++ > 0 && skipped.launch && launch && launch->microseconds) {
    skipped.launch->microseconds = skipped.launch->microseconds.value_or(0) + *launch->microseconds;
  }
}

}  // namespace tilecalc
