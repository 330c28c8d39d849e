// Tiling data of every kind of layout. The first extent of x chooses one.

#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Inner)
TILING_DATA_FIELD_DEF(uint32_t, count)
END_TILING_DATA_DEF

BEGIN_TILING_DATA_DEF(Outer)
TILING_DATA_FIELD_DEF(uint8_t, mode);
TILING_DATA_FIELD_DEF_ARR(uint16_t, 3, steps);
TILING_DATA_FIELD_DEF(uint32_t, rows);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Structs_7, Outer)

enum class Mode : int16_t { kBackward = -2 };

struct Base {
  int8_t first;
};

struct Pair {
  uint8_t low, high;
};

struct Plain : Base {
  static constexpr int kNotAField = 3;
  static int notOneEither;
  Mode mode;
  bool flag;
  union {
    uint32_t word;
    float other;
  };
  double real;
  int32_t grid[2][2];
  std::array<Pair, 2> pairs;
  uint32_t three : 3;
  int32_t nine : 9;
  uint64_t large;
};

#pragma pack(push, 1)
typedef struct {
  uint8_t tag;
  uint32_t value;
} Packed;
#pragma pack(pop)

namespace {

void Fill(Outer& tiling) {
  uint16_t steps[] = {2, 3, 4};
  tiling.set_mode(1);
  tiling.set_steps(steps);
  tiling.get_steps()[2] = 5;
  tiling.set_rows(6);
  tiling.inner.set_count(tiling.get_rows() + 1);
  tiling.set_scale(0.5F);
}

ge::graphStatus Tile(gert::TilingContext* context) {
  gert::TilingData& raw = *context->GetRawTilingData();
  const int64_t choice = context->GetInputShape(0)->GetStorageShape()[0];
  Outer saved;
  if (choice == 1) {
    Fill(saved);
    saved.SaveToBuffer(raw.GetData(), raw.GetCapacity());
  } else if (choice == 2) {
    saved.set_mode(9);
    saved.SetDataPtr(raw.GetData());
    saved.inner.set_count(7);
  } else if (choice == 3) {
    Outer placed(raw.GetData());
    Fill(placed);
  } else if (choice == 4) {
    *context->GetTilingData<Plain>() = {{-1}, Mode::kBackward, true, {7}, 0.1, {{1, 2}, {3, 4}}, {{{5, 6}, {7, 8}}}, 5,
                                        -200, UINT64_MAX};
  } else if (choice == 5) {
    *context->GetTilingData<Packed>() = {1, 2};
  } else if (choice == 6) {
    const int32_t words[] = {-1, 2};
    raw.Append(words, 2);
    raw.Append(uint32_t{3});
  } else {
    saved.SaveToBuffer(raw.GetData(), 8);
  }
  if (choice <= 3) raw.SetDataSize(saved.GetDataSize());
  return context->SetBlockDim(1);
}

}  // namespace

IMPL_OP_OPTILING(Structs).Tiling(Tile);

}  // namespace optiling
