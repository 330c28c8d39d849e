#ifndef TILECALC_KERNEL_MATMUL_OBJECT_H_
#define TILECALC_KERNEL_MATMUL_OBJECT_H_

// The Matmul object. Each call notes what it is told in a `MatmulState`, or has the engine follow that.

#include "matmul_config.h"
#include "queues.h"
#include "scalars.h"

#define TILECALC_MATMUL_PARAMETERS                                                    \
  class A, class B, class C, class Bias = C, const auto& kConfig = CFG_NORM,          \
                                   class Callbacks = ::AscendC::MatmulCallBackFunc<>, \
                                   template <const auto&, class...>                   \
                                   class Policy = ::AscendC::Impl::Detail::MatmulPolicy

namespace tilecalc_kernel {

constexpr MatmulMatrix::Format FormatOf(CubeFormat format) {
  if (format == CubeFormat::ND_ALIGN) return MatmulMatrix::kAlignedRows;
  if (format == CubeFormat::COLUMN_MAJOR) return MatmulMatrix::kColumns;
  return format == CubeFormat::NZ ? MatmulMatrix::kFractals : MatmulMatrix::kRows;
}

template <class Kind>
constexpr MatmulMatrix MatrixOfKind() {
  MatmulMatrix matrix;
  matrix.tensor.bits = kBitsOf<typename Kind::T>;
  matrix.tensor.type = kTypeOf<typename Kind::T>;
  matrix.format = FormatOf(Kind::format);
  if (Kind::layout == LayoutMode::BSNGD) matrix.batching = MatmulMatrix::kRowsWithinOuter;
  if (Kind::layout == LayoutMode::SBNGD) matrix.batching = MatmulMatrix::kRowsFirst;
  matrix.is_in_l1 = MemoryOf(Kind::pos) == MemoryKind::kL1;
  return matrix;
}

template <AscendC::MatmulCopyIn kCopy>
void FetchBlock(const MatmulState& state, uint64_t target, const void* source, int row, int column, int rows,
                int columns) {
  kCopy(AscendC::LocalTensor<int8_t>({target, 0, AscendC::TOTAL_L1_SIZE}), source, row, column, rows, columns,
        state.user_words[0], state.user_words[1]);
}

inline void TakeTiling(const TCubeTiling& given, const MatmulApiStaticTiling& fixed, MatmulState& state) {
  const auto field = [&](int32_t TCubeTiling::* member) -> int64_t {
    return fixed.*member != -1 ? fixed.*member : given.*member;
  };
  using T = TCubeTiling;
  state.has_tiling = true;
  state.whole = {field(&T::M), field(&T::N), field(&T::Ka)};
  state.whole_kb = field(&T::Kb);
  state.share = {field(&T::singleCoreM), field(&T::singleCoreN), field(&T::singleCoreK)};
  state.base = {field(&T::baseM), field(&T::baseN), field(&T::baseK)};
  state.depth_a = field(&T::depthA1);
  state.depth_b = field(&T::depthB1);
  state.step_m = field(&T::stepM);
  state.step_n = field(&T::stepN);
  state.step_ka = field(&T::stepKa);
  state.step_kb = field(&T::stepKb);
  state.copies_in_l0 = field(&T::dbL0A) == 2 && field(&T::dbL0B) == 2 ? 2 : 1;
  state.copies_in_l0c = field(&T::dbL0C) == 2 ? 2 : 1;
  state.allows_bias = field(&T::isBias) != 0 && fixed.cfg.enableSetBias;
  state.goes_along_n = fixed.cfg.iterateOrder == IterateOrder::UNDEF ? field(&T::iterateOrder) == 1
                                                                     : fixed.cfg.iterateOrder == IterateOrder::ORDER_N;
  state.a.batch = {given.ALayoutInfoB, given.ALayoutInfoS, int64_t{given.ALayoutInfoN} * given.ALayoutInfoG,
                   given.ALayoutInfoD};
  state.b.batch = {given.BLayoutInfoB, given.BLayoutInfoS, int64_t{given.BLayoutInfoN} * given.BLayoutInfoG,
                   given.BLayoutInfoD};
  state.c.batch = {given.CLayoutInfoB, given.CLayoutInfoS1, int64_t{given.CLayoutInfoN} * given.CLayoutInfoG,
                   given.CLayoutInfoS2};
}

constexpr MatmulApiStaticTiling StaticTilingOf(const MatmulApiStaticTiling& tiling) { return tiling; }

constexpr MatmulApiStaticTiling StaticTilingOf(const MatmulConfig& config) {
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  return tiling;
}

/// With `kIsRemote`, it is the object of a mixed kernel, whose vector cores give the orders.
template <bool kIsRemote, TILECALC_MATMUL_PARAMETERS>
class MatmulObject {
  using Result = typename C::T;
  static constexpr MatmulApiStaticTiling kFixed = StaticTilingOf(kConfig);

 public:
  using AType = A;
  using BType = B;
  using CType = C;
  using BiasType = Bias;

  /// The cube core then runs the kernel's code too, and does the work for its own arguments.
  static constexpr bool tilecalc_has_two_masters = kIsRemote && kFixed.cfg.enableMixDualMaster;

  MatmulObject() {
    state_.is_client = kIsRemote && !tilecalc_has_two_masters;
    state_.policy = Policy<kConfig, MatmulObject, A, B, C, Bias>::tilecalc_policy;
    if (kIsShared && state_.policy == MatmulState::kWhole) state_.policy = MatmulState::kHalvesOfRows;
    state_.allows_long_rows = kFixed.cfg.intrinsicsCheck;
    state_.gives_partial_sums = kFixed.cfg.isPartialOutput;
    state_.splits_channels = kFixed.cfg.isEnableChannelSplit;
    state_.has_bias_for_each_matrix = kFixed.cfg.isBiasBatch;
    state_.has_relu = kFixed.cfg.enableRelu;
    state_.is_mdl = kFixed.cfg.doMultiDataLoad || kFixed.cfg.doSpecialMDL;
    state_.has_unit_flag = kFixed.cfg.enUnitFlag;
    state_.has_constant_tiling = kFixed.baseM != -1;
    state_.staggers_terms = kFixed.cfg.enableKdimReorderLoad;
    if constexpr (Callbacks::CopyA1Ptr != nullptr) state_.fetch_a = FetchBlock<Callbacks::CopyA1Ptr>;
    if constexpr (Callbacks::CopyB1Ptr != nullptr) state_.fetch_b = FetchBlock<Callbacks::CopyB1Ptr>;
    state_.a = MatrixOfKind<A>();
    state_.b = MatrixOfKind<B>();
    state_.c = MatrixOfKind<C>();
    state_.bias.bits = kBitsOf<typename Bias::T>;
  }

  /// Any struct with `TCubeTiling`'s fields will do, such as the one that is generated from the host's class.
  void Init(const void* tiling, AscendC::TPipe* /*pipe*/ = nullptr) {
    RefuseWhatIsLacking();
    if (tiling != nullptr || kFixed.singleCoreM != -1) {
      TakeTiling(tiling != nullptr ? *static_cast<const TCubeTiling*>(tiling) : TCubeTiling(), kFixed, state_);
    }
    Call({"Init", MatmulCall::kInit, &state_});
  }

  void SetOrgShape(Whole m, Whole n, Whole k) { SetOrgShape(m, n, k, k); }

  void SetOrgShape(Whole m, Whole n, Whole ka, Whole kb, Whole nc = 0) {
    state_.whole = {m, n, ka};
    state_.whole_kb = kb;
    state_.whole_nc = nc;
  }

  void SetSingleShape(int32_t m, int32_t n, int32_t k) { SetTail(m, n, k); }

  void SetTail(int32_t m = -1, int32_t n = -1, int32_t k = -1) {
    const ProductShape old = state_.share;
    state_.share = {m != -1 ? m : old.m, n != -1 ? n : old.n, k != -1 ? k : old.k};
    Restart();
  }

  template <template <class> class Tensor>
  void SetTensorA(const Tensor<typename A::T>& tensor, bool is_transposed = false) {
    Set(state_.a, At(tensor), is_transposed, A::isTrans);
  }

  template <template <class> class Tensor>
  void SetTensorB(const Tensor<typename B::T>& tensor, bool is_transposed = false) {
    Set(state_.b, At(tensor), is_transposed, B::isTrans);
  }

  template <class Tensor>
  void SetTensorScaleA(const Tensor& tensor, bool is_transposed = false) {
    state_.scales_a.format = FormatOf(A::scaleFormat);
    Set(state_.scales_a, At(tensor), is_transposed, true);
  }

  template <class Tensor>
  void SetTensorScaleB(const Tensor& tensor, bool is_transposed = true) {
    state_.scales_b.format = FormatOf(B::scaleFormat);
    Set(state_.scales_b, At(tensor), is_transposed, true);
  }

  template <template <class> class Tensor>
  void SetBias(const Tensor<typename Bias::T>& tensor) {
    state_.bias = At(tensor);
    state_.has_bias = true;
  }

  void DisableBias() { state_.has_bias = false; }
  void ClearBias() { DisableBias(); }
  void SetSparseIndex(const AscendC::GlobalTensor<uint8_t>& tensor) { state_.indices = At(tensor); }

  void SetQuantScalar(uint64_t scale) {
    state_.has_scale = true;
    state_.scale = scale;
    state_.scales = {};
  }

  template <template <class> class Tensor>
  void SetQuantVector(const Tensor<uint64_t>& scales) {
    state_.scales = At(scales);
  }

  template <class T>
  void SetWorkspace(const T* memory, int /*size*/ = 0) {
    state_.workspace = At(reinterpret_cast<const Result*>(memory));
  }

  template <class T>
  void SetWorkspace(const AscendC::GlobalTensor<T>& tensor) {
    SetWorkspace(tensor.GetPhyAddr());
  }

  void SetHF32(bool is_on = false, int32_t rounding = 0) {
    state_.has_hf32 = is_on;
    state_.rounds_hf32_away = rounding == 1;
  }

  void SetUserDefInfo(uint64_t word) { state_.user_words[0] = word; }
  void SetSelfDefineData(uint64_t word) { state_.user_words[1] = word; }
  void SetSubBlockIdx(uint8_t index) { sub_block_ = index; }
  uint8_t GetSubBlockIdx() const { return sub_block_; }

  /// Only older chips need it.
  void SetLocalWorkspace(const AscendC::LocalTensor<uint8_t>& /*tensor*/) {}

  void SetBatchNum(int32_t of_a, int32_t of_b) {
    batch_a_ = of_a;
    batch_b_ = of_b;
  }

  template <bool kWaits = true>
  bool Iterate(bool accumulates = false) {
    if (kFixed.cfg.scheduleType == ScheduleType::OUTER_PRODUCT) Refuse("Iterate with ScheduleType::OUTER_PRODUCT");
    return Call({"Iterate", MatmulCall::kIterate, &state_, kWaits, {}, 0, false, accumulates}) != 0;
  }

  template <bool kWaits = true, class T>
  bool Iterate(bool accumulates, const AscendC::LocalTensor<T>& sums) {
    return Call({"Iterate", MatmulCall::kIterateInto, &state_, kWaits, At(sums), 0, false, accumulates}) != 0;
  }

  template <bool kWaits = true, template <class> class Tensor>
  void GetTensorC(const Tensor<Result>& target, uint8_t atomic = 0, bool is_sequential = false) {
    Call({"GetTensorC", MatmulCall::kTake, &state_, kWaits, At(target), atomic, is_sequential});
  }

  template <bool kWaits = true>
  AscendC::GlobalTensor<Result> GetTensorC(uint8_t /*atomic*/ = 0, bool /*is_sequential*/ = false) {
    return InWorkspace(Call({"GetTensorC", MatmulCall::kTakeInPlace, &state_}));
  }

  template <bool kWaits = true, template <class> class Tensor>
  void IterateAll(const Tensor<Result>& target, uint8_t atomic = 0, bool is_sequential = false, bool is_awaited = false,
                  bool is_feigned = false) {
    // Two vector cores that share both operands ask for one product between them.
    const bool is_joint = kIsShared && std::is_same_v<Tensor<Result>, AscendC::GlobalTensor<Result>>;
    if (tilecalc_has_two_masters || is_joint) Meet(true);
    if (!is_feigned && !(is_joint && AscendC::GetSubBlockIdx() == 1)) {
      Call({"IterateAll", MatmulCall::kAll, &state_, kWaits || is_joint, At(target), atomic, is_sequential});
    }
    if (is_joint || (tilecalc_has_two_masters && (kWaits || (is_awaited && g_coreType == AscendC::AIC)))) Meet(false);
  }

  void WaitIterateAll() {
    if (tilecalc_has_two_masters && g_coreType == AscendC::AIV) Meet(false);
    Call({"WaitIterateAll", MatmulCall::kWait, &state_});
  }

  void WaitIterateBatch() { Call({"WaitIterateBatch", MatmulCall::kWait, &state_}); }
  void WaitGetTensorC() { Call({"WaitGetTensorC", MatmulCall::kWait, &state_}); }

  /// The object of a mixed kernel takes the sizes of the batches here, and the other has them from `SetBatchNum`.
  template <bool kWaits = true, bool kIsAwaited = false, template <class> class Tensor>
  void IterateBatch(const Tensor<Result>& target, uint32_t first, uint32_t second, bool is_sequential,
                    uint32_t stride_a = 0, uint32_t stride_b = 0, uint32_t /*stride_c*/ = 0, bool accumulates = false,
                    uint8_t atomic = 0) {
    Call({"IterateBatch", MatmulCall::kBatch, &state_, kWaits, At(target), kIsRemote ? atomic : second, is_sequential,
          kIsRemote ? accumulates : first != 0, kIsRemote ? first : batch_a_, kIsRemote ? second : batch_b_, 1,
          stride_a, stride_b});
  }

  template <bool kWaits = true, bool kIsAwaited = false>
  void IterateNBatch(uint32_t rounds, uint32_t batch_a, uint32_t batch_b, bool is_sequential, uint32_t stride_a = 0,
                     uint32_t stride_b = 0, uint32_t /*stride_c*/ = 0) {
    Call({"IterateNBatch", MatmulCall::kBatch, &state_, kWaits, state_.workspace, 0, is_sequential, false, batch_a,
          batch_b, rounds, stride_a, stride_b});
  }

  template <bool kWaits = true>
  AscendC::GlobalTensor<Result> GetBatchTensorC(uint32_t batch_a, uint32_t batch_b, bool is_sequential = false) {
    return InWorkspace(Call(
        {"GetBatchTensorC", MatmulCall::kBatchInPlace, &state_, true, {}, 0, is_sequential, false, batch_a, batch_b}));
  }

  void End() { Restart(); }

 private:
  static constexpr bool kIsShared = kIsRemote && !tilecalc_has_two_masters && A::ibShare && B::ibShare;

  static int64_t Call(const MatmulCall& call) { return IssueToCube(call); }

  void RefuseWhatIsLacking() const {
    const bool fetches = state_.fetch_a != nullptr || state_.fetch_b != nullptr;
    if (Callbacks::DataCopyOutPtr != nullptr) Refuse("a Matmul object with its own function to copy out");
    if (fetches && (kIsRemote || !kFixed.cfg.doNorm))
      Refuse("a Matmul object with its own function to copy in, in a mixed kernel or outside CFG_NORM");
    if (kFixed.cfg.intraBlockPartSum) Refuse("a Matmul object with intraBlockPartSum");
    for (const CubeFormat format : {A::format, B::format, C::format}) {
      if (format == CubeFormat::ZN || format == CubeFormat::ZZ || format == CubeFormat::NN ||
          format == CubeFormat::SCALAR) {
        Refuse("a Matmul object with the format ZN, ZZ, NN or SCALAR");
      }
    }
  }

  /// CANN reads only the argument for elements of 16 bits. Others need the type's flag too, or give wrong values.
  void Set(MatmulMatrix& matrix, const Operand& tensor, bool is_transposed, bool may_transpose) {
    matrix.tensor = tensor;
    matrix.is_transposed = is_transposed && (may_transpose || tensor.bits == 16);
    Restart();
  }

  void Restart() {
    state_.steps_done = 0;
    state_.is_in_workspace = false;
  }

  AscendC::GlobalTensor<Result> InWorkspace(int64_t offset) const {
    AscendC::GlobalTensor<Result> tensor;
    tensor.SetGlobalBuffer(ValueOf<Result*>(state_.workspace.address));
    return tensor[offset];
  }

  /// Orders the cores of the block before a product that they share, or after it.
  static void Meet(bool is_before) {
    constexpr int64_t kFlag = 15;
    const bool is_cube = g_coreType == AscendC::AIC;
    const int64_t mode = tilecalc_has_two_masters ? 2 : 1;
    if (mode == 1 || is_before != is_cube)
      Issue(Meeting{Meeting::kSet, is_cube ? Pipe::kFix : Pipe::kMte3, kFlag, mode});
    if (mode == 1 || is_before == is_cube) Issue(Meeting{Meeting::kWait, Pipe::kS, kFlag, mode});
  }

  MatmulState state_;
  uint8_t sub_block_ = 0;
  uint32_t batch_a_ = 1;
  uint32_t batch_b_ = 1;
};

}  // namespace tilecalc_kernel

namespace AscendC {

template <TILECALC_MATMUL_PARAMETERS>
using MatmulImpl = tk::MatmulObject<false, A, B, C, Bias, kConfig, Callbacks, Policy>;

}  // namespace AscendC

#endif
