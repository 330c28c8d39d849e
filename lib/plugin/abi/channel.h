#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "lib/base/error.h"
#include "lib/base/numbers.h"

// What passes between tilecalc and its worker, which always come from one build.
//
// The worker first sends a parcel with the plugin's description. Then tilecalc sends a parcel of cases, the worker
// writes its records on the board and sends an empty parcel, and so on. The board is shared memory, so that what the
// plugin's code logged outlives that code's crash, and costs no system call.
namespace tilecalc::wire {

inline constexpr int kSocketDescriptor = 3;
inline constexpr int kSharedDescriptor = 4;

using Words = std::span<const uint64_t>;

/// Where the worker is. From `kInferTypes` on, it is inside a case.
enum class Step : uint8_t { kIdle, kInferTypes, kInferShapes, kParse, kTile };

/// The first word of a record. A case has any number of the first two, and then one of the others.
enum class Record : uint8_t {
  kLog,        // level, line, file, text
  kException,  // what it says
  kFailure,    // step, status
  kDeath,      // step, wait status, place
  kTiling,  // `TilecalcTiling` up to its key values, those, the data; each output's type, format, is_inferred, extents
};

enum class AttributeForm : uint8_t { kBytes, kList, kListOfLists };

struct SharedStatus {
  static constexpr size_t kWords = 4 * kMiB / sizeof(uint64_t);

  std::atomic<uint64_t> steps_begun;
  std::atomic<Step> step;
  std::atomic<uint64_t> words_used;

  // The return addresses at a fatal signal.
  std::atomic<int> frame_count;
  std::array<void*, 64> frames;

  std::array<uint64_t, kWords> words;
};

/// It stays mapped until `unmap_shared_status`.
SharedStatus& map_shared_status(int descriptor);
void unmap_shared_status(SharedStatus& shared);

/// Each of these is false if the other side is gone.
bool send_parcel(int socket, Words words);
bool receive_parcel(int socket, std::vector<uint64_t>& words);

class Writer {
 public:
  template <class... Numbers>
  void add(Numbers... numbers) {
    (words_.push_back(static_cast<uint64_t>(numbers)), ...);
  }

  /// A size, the bytes, and at least one NUL.
  void add_bytes(std::span<const std::byte> bytes) {
    add(bytes.size());
    const size_t first = words_.size();
    words_.resize(first + (bytes.size() / sizeof(uint64_t)) + 1);
    if (!bytes.empty()) std::memcpy(&words_[first], bytes.data(), bytes.size());
  }

  void add_text(std::string_view text) { add_bytes(std::as_bytes(std::span(text))); }

  Words words() const { return words_; }
  void keep_first(size_t count) { words_.resize(count); }

 private:
  std::vector<uint64_t> words_;
};

/// The plugin's code can write anywhere on the board, so every size is checked.
class Reader {
 public:
  class Garbled : public Error {
   public:
    Garbled() : Error("the plugin's code has overwritten its own answer") {}
  };

  explicit Reader(Words words) : words_(words) {}

  bool at_end() const { return words_.empty(); }

  template <class Number = uint64_t>
  Number next() {
    return static_cast<Number>(take(1).front());
  }

  /// They are aligned to 8, and a NUL follows them.
  std::span<const std::byte> bytes() {
    const uint64_t size = next();
    return std::as_bytes(take((size / sizeof(uint64_t)) + 1)).first(size);
  }

  std::string_view text() {
    const auto letters = bytes();
    return {reinterpret_cast<const char*>(letters.data()), letters.size()};
  }

  const char* c_string() { return reinterpret_cast<const char*>(bytes().data()); }

  Words take(size_t count) {
    if (count > words_.size()) throw Garbled();
    const Words taken = words_.first(count);
    words_ = words_.subspan(count);
    return taken;
  }

 private:
  Words words_;
};

}  // namespace tilecalc::wire
