#include "lib/plugin/abi/messages.h"
#include "test/support/catch.h"

namespace tilecalc::test {
namespace {

TEST_CASE("a reply comes back as it was written, and one that is cut short or overwritten is refused") {
  const std::vector<int64_t> extents = {3, -1};
  protocol::Tiling sent{};
  sent.key = UINT64_MAX;
  sent.schedule_mode = 0;
  sent.outputs = {{.dtype = -1, .format = 2, .is_inferred = true, .rank = 2, .extents = extents}};
  protocol::Encoder encoder;
  encoder.write(protocol::Reply(sent));

  protocol::Reply reply;
  protocol::Decoder decoder(encoder.units());
  decoder.read(reply);
  CHECK(decoder.at_end());
  const auto& tiling = std::get<protocol::Tiling>(reply);
  CHECK(std::tuple(tiling.key, tiling.schedule_mode, tiling.outputs.at(0).dtype) ==
        std::tuple(UINT64_MAX, sent.schedule_mode, -1));
  CHECK(std::ranges::equal(tiling.outputs[0].extents, extents));

  for (size_t size = 0; size < encoder.units().size(); ++size) {
    CHECK_THROWS_AS(protocol::Decoder(encoder.units().first(size)).read(reply), protocol::Garbled);
  }
  // A `LogLine` whose file has 2^64 - 1 letters, and a kind of reply that there is not.
  for (const std::vector<uint64_t>& units : {std::vector<uint64_t>{0, 0, 0, UINT64_MAX, 0}, {99, 0, 0}}) {
    CHECK_THROWS_AS(protocol::Decoder(units).read(reply), protocol::Garbled);
  }
}

}  // namespace

}  // namespace tilecalc::test
