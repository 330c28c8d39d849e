#include "lib/sim/sites.h"

#include <algorithm>
#include <fstream>

namespace tilecalc::sim {
namespace {

std::string name_given_at(const SourceLine& place) {
  std::ifstream file(place.file);
  std::string line;
  for (int64_t number = 0; number < place.line && std::getline(file, line);) ++number;
  const std::string_view text = line;
  std::string_view name;
  if (const size_t start = text.find('(', std::min(text.find("InitBuf"), text.find("aclrtMalloc")));
      start != std::string::npos) {
    name = trim(text.substr(start + 1, text.find(',', start) - start - 1));
    if (const size_t address = name.find('&'); address != std::string::npos) {
      name = name.substr(address + 1, name.find(')', address) - address - 1);
    }
  } else if (const size_t equals = text.find('='); equals < text.find("GmAlloc")) {
    name = trim(text.substr(0, equals));
    name.remove_prefix(name.find_last_of(" *") + 1);
  }
  drop_prefix(name, "this->");
  return printable(name);
}

}  // namespace

Sites::Sites(std::array<Code, 2> code, LineFinder find_line) : code_(code), find_line_(std::move(find_line)) {
  number_of({});
}

size_t Sites::Hash::operator()(const Calls& calls) const {
  size_t hash = 0;
  for (const uintptr_t address : calls) hash = (hash * 31) + address;
  return hash;
}

// On x86-64 and on AArch64, a frame starts with its caller's frame and the return address.
Site Sites::of_frame(const void* frame) {
  Calls calls{};
  for (uintptr_t& call : calls) {
    const auto* words = static_cast<const void* const*>(frame);
    const auto address = reinterpret_cast<uintptr_t>(words[1]);
    if (!is_in_kernel(address)) break;
    call = address;
    frame = words[0];
  }
  return number_of(calls);
}

Site Sites::of_calls(std::span<const uintptr_t> addresses) {
  Calls calls{};
  size_t count = 0;
  for (const uintptr_t address : addresses) {
    if (is_in_kernel(address) && count < calls.size()) calls.at(count++) = address;
  }
  return number_of(calls);
}

Site Sites::number_of(const Calls& calls) {
  const auto [entry, is_new] = numbers_.try_emplace(calls, known_.size());
  if (is_new) known_.push_back({.calls = calls});
  return entry->second;
}

const SourceLine& Sites::place_of(Site site) {
  std::optional<SourceLine>& place = known_.at(site).place;
  for (const uintptr_t address : known_[site].calls) {
    // A return address may be on the line after the call. One byte back is in the call.
    if (!place && address != 0) place = find_line_(address - 1);
  }
  return place ? *place : place.emplace();
}

const std::string& Sites::name_at(Site site) {
  std::optional<std::string>& name = known_.at(site).name;
  if (name) return *name;
  const std::string argument = name_given_at(place_of(site));
  return name.emplace(argument.empty() ? to_text(place_of(site)) : argument);
}

}  // namespace tilecalc::sim
