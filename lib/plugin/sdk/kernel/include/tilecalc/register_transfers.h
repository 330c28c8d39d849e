#ifndef TILECALC_KERNEL_REGISTER_TRANSFERS_H_
#define TILECALC_KERNEL_REGISTER_TRANSFERS_H_

// The register API's loads and stores. Each has an older name too, which starts with `DataCopy`.

#include "register_types.h"

namespace AscendC::Reg {

// clang-format off
enum class LoadDist {
  DIST_NORM, DIST_BRC_B8, DIST_BRC_B16, DIST_BRC_B32, DIST_US_B8, DIST_US_B16, DIST_DS_B8, DIST_DS_B16,
  DIST_DINTLV_B8, DIST_DINTLV_B16, DIST_DINTLV_B32, DIST_UNPACK_B8, DIST_UNPACK_B16, DIST_UNPACK_B32, DIST_UNPACK4_B8,
  DIST_BLK, DIST_E2B_B16, DIST_E2B_B32,
};

enum class StoreDist {
  DIST_NORM, DIST_NORM_B8, DIST_NORM_B16, DIST_NORM_B32,
  DIST_FIRST_ELEMENT_B8, DIST_FIRST_ELEMENT_B16, DIST_FIRST_ELEMENT_B32,
  DIST_INTLV_B8, DIST_INTLV_B16, DIST_INTLV_B32, DIST_PACK_B16, DIST_PACK_B32, DIST_PACK_B64, DIST_PACK4_B32,
};
// clang-format on

enum class MaskDist { DIST_NORM, DIST_US, DIST_DS, DIST_PACK = DIST_US };
enum class DataCopyMode { DATA_BLOCK_COPY };

}  // namespace AscendC::Reg

namespace tilecalc_kernel {

// These two are in the order of the enumerations above.

inline constexpr Distribution kLoads[] = {
    {Distribution::kPlain},          {Distribution::kSingle, 1},          {Distribution::kSingle, 2},
    {Distribution::kSingle, 4},      {Distribution::kUpsampled, 1},       {Distribution::kUpsampled, 2},
    {Distribution::kDownsampled, 1}, {Distribution::kDownsampled, 2},     {Distribution::kInterleaved, 1},
    {Distribution::kInterleaved, 2}, {Distribution::kInterleaved, 4},     {Distribution::kHalved, 1},
    {Distribution::kHalved, 2},      {Distribution::kHalved, 4},          {Distribution::kQuartered, 1},
    {Distribution::kOneBlock},       {Distribution::kOneForEachBlock, 2}, {Distribution::kOneForEachBlock, 4},
};

inline constexpr Distribution kStores[] = {
    {Distribution::kPlain},          {Distribution::kPlain, 1},       {Distribution::kPlain, 2},
    {Distribution::kPlain, 4},       {Distribution::kSingle, 1},      {Distribution::kSingle, 2},
    {Distribution::kSingle, 4},      {Distribution::kInterleaved, 1}, {Distribution::kInterleaved, 2},
    {Distribution::kInterleaved, 4}, {Distribution::kHalved, 2},      {Distribution::kHalved, 4},
    {Distribution::kHalved, 8},      {Distribution::kQuartered, 4},
};

TILECALC_UNWATCHED inline uint64_t AddressOf(const void* pointer, int64_t bytes = 0) {
  return reinterpret_cast<uintptr_t>(pointer) + bytes;
}

/// Returns the address of an access. The step either comes after it and moves the pointer, or comes before it.
template <AscendC::Reg::PostLiteral kMode, class T>
TILECALC_UNWATCHED uint64_t Stepped(T*& pointer, int64_t bytes) {
  const uint64_t address = AddressOf(pointer);
  if constexpr (kMode == AscendC::Reg::PostLiteral::POST_MODE_NORMAL) return address + bytes;
  pointer = reinterpret_cast<T*>(address + bytes);  // NOLINT(performance-no-int-to-ptr)
  return address;
}

template <class T>
inline constexpr int64_t kSizeOf = sizeof(T);

}  // namespace tilecalc_kernel

#define TILECALC_LOAD(Name, address, dst, second) \
  tk::Issue(tk::RegisterLoad{#Name, tk::kLoads[static_cast<int>(kDist)], address, tk::In(dst), second})

#define TILECALC_STORE(Name, address, src, second) \
  tk::Issue(tk::RegisterStore{#Name, tk::kStores[static_cast<int>(kDist)], address, tk::In(src), &mask, second})

#define TILECALC_LOAD_MASK(Name, address) \
  tk::Issue(tk::MaskTransfer{#Name, static_cast<tk::MaskTransfer::Kind>(kDist), &mask, address})

#define TILECALC_STORE_MASK(Name, address)                                                          \
  tk::Issue(tk::MaskTransfer{#Name, tk::MaskTransfer::kStore, const_cast<MaskReg*>(&mask), address, \
                             kDist == MaskDist::DIST_PACK ? 2 : 1})

#define TILECALC_ALIGNED_LOADS(Name)                                                                             \
  template <class T = DefaultType, LoadDist kDist = LoadDist::DIST_NORM, class U, tk::IfRegister<U> = 0>         \
  TILECALC_UNWATCHED void Name(U& dst, T* src, AddrReg offset = {}) {                                            \
    TILECALC_LOAD(Name, tk::AddressOf(src, offset.bytes), dst, nullptr);                                         \
  }                                                                                                              \
  template <class T = DefaultType, PostLiteral kPost, LoadDist kDist = LoadDist::DIST_NORM, class U,             \
            tk::IfRegister<U> = 0>                                                                               \
  TILECALC_UNWATCHED void Name(U& dst, T*& src, int32_t step) {                                                  \
    TILECALC_LOAD(Name, tk::Stepped<kPost>(src, step * tk::kSizeOf<T>), dst, nullptr);                           \
  }                                                                                                              \
  template <class T = DefaultType, LoadDist kDist, class U>                                                      \
  TILECALC_UNWATCHED void Name(U& dst0, U& dst1, T* src, AddrReg offset = {}) {                                  \
    TILECALC_LOAD(Name, tk::AddressOf(src, offset.bytes), dst0, &dst1);                                          \
  }                                                                                                              \
  template <class T = DefaultType, PostLiteral kPost, LoadDist kDist, class U>                                   \
  TILECALC_UNWATCHED void Name(U& dst0, U& dst1, T*& src, int32_t step) {                                        \
    TILECALC_LOAD(Name, tk::Stepped<kPost>(src, step * tk::kSizeOf<T>), dst0, &dst1);                            \
  }                                                                                                              \
  template <class T = DefaultType, DataCopyMode kMode, class U>                                                  \
  TILECALC_UNWATCHED void Name(U& dst, T* src, uint32_t block_stride, const MaskReg& mask) {                     \
    tk::Issue(tk::RegisterLoad{                                                                                  \
        #Name, {tk::Distribution::kBlocks}, tk::AddressOf(src), tk::In(dst), nullptr, &mask, block_stride});     \
  }                                                                                                              \
  template <class T = DefaultType, DataCopyMode kMode, PostLiteral kPost, class U>                               \
  TILECALC_UNWATCHED void Name(U& dst, T*& src, uint32_t block_stride, uint32_t step, const MaskReg& mask) {     \
    Name<T, kMode>(dst, tk::ValueOf<T*>(tk::Stepped<kPost>(src, static_cast<int16_t>(step) * 32)), block_stride, \
                   mask);                                                                                        \
  }                                                                                                              \
  template <class T, MaskDist kDist = MaskDist::DIST_NORM>                                                       \
  TILECALC_UNWATCHED void Name(MaskReg& mask, T* src, AddrReg offset = {}) {                                     \
    TILECALC_LOAD_MASK(Name, tk::AddressOf(src, offset.bytes));                                                  \
  }                                                                                                              \
  template <class T, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM>                                    \
  TILECALC_UNWATCHED void Name(MaskReg& mask, T*& src, int32_t bytes) {                                          \
    TILECALC_LOAD_MASK(Name, tk::Stepped<kPost>(src, bytes));                                                    \
  }

#define TILECALC_ALIGNED_STORES(Name)                                                                              \
  template <class T = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, class U, tk::IfRegister<U> = 0>         \
  TILECALC_UNWATCHED void Name(T* dst, const U& src, const MaskReg& mask) {                                        \
    TILECALC_STORE(Name, tk::AddressOf(dst), src, nullptr);                                                        \
  }                                                                                                                \
  template <class T = DefaultType, StoreDist kDist = StoreDist::DIST_NORM, class U>                                \
  TILECALC_UNWATCHED void Name(T* dst, const U& src, AddrReg offset, const MaskReg& mask) {                        \
    TILECALC_STORE(Name, tk::AddressOf(dst, offset.bytes), src, nullptr);                                          \
  }                                                                                                                \
  template <class T = DefaultType, PostLiteral kPost, StoreDist kDist = StoreDist::DIST_NORM, class U>             \
  TILECALC_UNWATCHED void Name(T*& dst, const U& src, int32_t step, const MaskReg& mask) {                         \
    TILECALC_STORE(Name, tk::Stepped<kPost>(dst, step * tk::kSizeOf<T>), src, nullptr);                            \
  }                                                                                                                \
  template <class T = DefaultType, StoreDist kDist, class U>                                                       \
  TILECALC_UNWATCHED void Name(T* dst, const U& src0, const U& src1, const MaskReg& mask) {                        \
    TILECALC_STORE(Name, tk::AddressOf(dst), src0, &src1);                                                         \
  }                                                                                                                \
  template <class T = DefaultType, StoreDist kDist, class U>                                                       \
  TILECALC_UNWATCHED void Name(T* dst, const U& src0, const U& src1, AddrReg offset, const MaskReg& mask) {        \
    TILECALC_STORE(Name, tk::AddressOf(dst, offset.bytes), src0, &src1);                                           \
  }                                                                                                                \
  template <class T = DefaultType, DataCopyMode kMode, class U>                                                    \
  TILECALC_UNWATCHED void Name(T* dst, const U& src, uint32_t block_stride, const MaskReg& mask) {                 \
    tk::Issue(tk::RegisterStore{                                                                                   \
        #Name, {tk::Distribution::kBlocks}, tk::AddressOf(dst), tk::In(src), &mask, nullptr, block_stride});       \
  }                                                                                                                \
  template <class T = DefaultType, DataCopyMode kMode, PostLiteral kPost, class U>                                 \
  TILECALC_UNWATCHED void Name(T*& dst, const U& src, uint32_t block_stride, uint32_t step, const MaskReg& mask) { \
    Name<T, kMode>(tk::ValueOf<T*>(tk::Stepped<kPost>(dst, static_cast<int16_t>(step) * 32)), src, block_stride,   \
                   mask);                                                                                          \
  }                                                                                                                \
  template <class T, MaskDist kDist = MaskDist::DIST_NORM>                                                         \
  TILECALC_UNWATCHED void Name(T* dst, const MaskReg& mask, AddrReg offset = {}) {                                 \
    TILECALC_STORE_MASK(Name, tk::AddressOf(dst, offset.bytes));                                                   \
  }                                                                                                                \
  template <class T, PostLiteral kPost, MaskDist kDist = MaskDist::DIST_NORM>                                      \
  TILECALC_UNWATCHED void Name(T*& dst, const MaskReg& mask, int32_t bytes) {                                      \
    TILECALC_STORE_MASK(Name, tk::Stepped<kPost>(dst, bytes));                                                     \
  }

#define TILECALC_LOAD_UNALIGNED(Name, address, bytes) \
  tk::Issue(tk::RegisterLoad{                         \
      #Name, {tk::Distribution::kUnaligned}, address, tk::In(dst), nullptr, nullptr, bytes, &carried})

#define TILECALC_UNALIGNED_LOADS(Name)                                                                     \
  template <class T>                                                                                       \
  TILECALC_UNWATCHED void Name##Pre(UnalignReg& carried, T* src, AddrReg offset = {}) {                    \
    carried.address = tk::AddressOf(src, offset.bytes);                                                    \
  }                                                                                                        \
  template <class T = DefaultType, class U>                                                                \
  TILECALC_UNWATCHED void Name(U& dst, UnalignReg& carried, T* src) {                                      \
    TILECALC_LOAD_UNALIGNED(Name, tk::AddressOf(src), tk::kSizeOf<U>);                                     \
  }                                                                                                        \
  template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U>             \
  TILECALC_UNWATCHED void Name(U& dst, UnalignReg& carried, T*& src, uint32_t step) {                      \
    TILECALC_LOAD_UNALIGNED(Name, tk::Stepped<kPost>(src, step * tk::kSizeOf<T>), step* tk::kSizeOf<T>);   \
  }                                                                                                        \
  template <class T = DefaultType, class U>                                                                \
  TILECALC_UNWATCHED void Name(U& dst, UnalignReg& carried, T* src, AddrReg offset, uint32_t /*unused*/) { \
    TILECALC_LOAD_UNALIGNED(Name, tk::AddressOf(src, offset.bytes), offset.stride);                        \
  }

#define TILECALC_UNALIGNED_STORES(Name)                                                                                \
  template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U>                         \
  TILECALC_UNWATCHED void Name(T*& dst, const U& src, UnalignReg& carried, uint32_t count) {                           \
    tk::Issue(tk::UnalignedStore{#Name, &carried, tk::AddressOf(dst), tk::In(src), count * tk::kSizeOf<T>});           \
    tk::Stepped<kPost>(dst, count * tk::kSizeOf<T>);                                                                   \
  }                                                                                                                    \
  template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U>                         \
  TILECALC_UNWATCHED void Name(T* dst, const U& src, UnalignReg& carried, AddrReg offset) {                            \
    tk::Issue(tk::UnalignedStore{#Name, &carried, tk::AddressOf(dst, offset.bytes), tk::In(src),                       \
                                 ::min(offset.stride, tk::kSizeOf<U>)});                                               \
  }                                                                                                                    \
  template <class T = DefaultType, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE, class U, tk::IfRegister<U> = 0>  \
  TILECALC_UNWATCHED void Name(T* dst, const U& src, UnalignReg& carried) {                                            \
    tk::Issue(tk::UnalignedStore{#Name, &carried, tk::AddressOf(dst), tk::In(src), tk::UnalignedStore::kSqueezed});    \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  TILECALC_UNWATCHED void Name(T*& dst, const MaskReg& mask, UnalignReg& carried) {                                    \
    tk::Issue(tk::MaskTransfer{#Name, tk::MaskTransfer::kStore, const_cast<MaskReg*>(&mask),                           \
                               tk::Stepped<PostLiteral::POST_MODE_UPDATE>(dst, 32 / sizeof(T)), sizeof(T), &carried}); \
  }                                                                                                                    \
  template <class T, PostLiteral kPost = PostLiteral::POST_MODE_UPDATE>                                                \
  TILECALC_UNWATCHED void Name##Post(T*& dst, UnalignReg& carried, int32_t step) {                                     \
    tk::Issue(tk::UnalignedStore{#Name "Post", &carried});                                                             \
    tk::Stepped<kPost>(dst, step * tk::kSizeOf<T>);                                                                    \
  }                                                                                                                    \
  template <class T>                                                                                                   \
  TILECALC_UNWATCHED void Name##Post(T* /*dst*/, UnalignReg& carried, AddrReg /*offset*/ = {}) {                       \
    tk::Issue(tk::UnalignedStore{#Name "Post", &carried});                                                             \
  }

#define TILECALC_INDEXED(Gather, GatherB, Scatter)                                                                  \
  template <class T = DefaultType, class Element, class Index = DefaultType, class U, class V>                      \
  TILECALC_UNWATCHED void Gather(U& dst, Element* base, const V& indices, const MaskReg& mask) {                    \
    tk::Issue(tk::IndexedAccess{#Gather, tk::IndexedAccess::kGather, tk::AddressOf(base), sizeof(Element),          \
                                tk::In(dst), tk::In(indices), &mask});                                              \
  }                                                                                                                 \
  template <class T = DefaultType, class U, class V>                                                                \
  TILECALC_UNWATCHED void GatherB(U& dst, T* base, const V& indices, const MaskReg& mask) {                         \
    tk::Issue(tk::IndexedAccess{#GatherB, tk::IndexedAccess::kGatherBlocks, tk::AddressOf(base), sizeof(T),         \
                                tk::In(dst), tk::In(indices), &mask});                                              \
  }                                                                                                                 \
  template <class T = DefaultType, class Index = DefaultType, class U, class V>                                     \
  TILECALC_UNWATCHED void Scatter(T* base, const U& src, const V& indices, const MaskReg& mask) {                   \
    tk::Issue(tk::IndexedAccess{#Scatter, tk::IndexedAccess::kScatter, tk::AddressOf(base), sizeof(T), tk::In(src), \
                                tk::In(indices), &mask});                                                           \
  }

namespace AscendC::Reg {

/// It takes up to four pairs of an index and a stride, from the outermost loop on.
template <class T, class... Inner>
TILECALC_UNWATCHED AddrReg CreateAddrReg(uint16_t index, uint32_t stride, Inner... inner) {
  const int64_t bytes = static_cast<int32_t>(stride) * tk::kSizeOf<T>;
  AddrReg offset{0, bytes};
  if constexpr (sizeof...(Inner) > 0) offset = CreateAddrReg<T>(inner...);
  offset.bytes += index * bytes;
  return offset;
}

TILECALC_ALIGNED_LOADS(LoadAlign)
TILECALC_ALIGNED_LOADS(DataCopy)
TILECALC_ALIGNED_STORES(StoreAlign)
TILECALC_ALIGNED_STORES(DataCopy)
TILECALC_UNALIGNED_LOADS(LoadUnAlign)
TILECALC_UNALIGNED_LOADS(DataCopyUnAlign)
TILECALC_UNALIGNED_STORES(StoreUnAlign)
TILECALC_UNALIGNED_STORES(DataCopyUnAlign)
TILECALC_INDEXED(Gather, GatherB, Scatter)
TILECALC_INDEXED(DataCopyGather, DataCopyGatherB, DataCopyScatter)

template <class T = DefaultType, class U>
TILECALC_UNWATCHED void Load(U& dst, T* src) {
  tk::Issue(tk::RegisterLoad{"Load", {tk::Distribution::kUnaligned}, tk::AddressOf(src), tk::In(dst)});
}

template <class T = DefaultType, class U>
TILECALC_UNWATCHED void Store(T* dst, const U& src, uint32_t count = tk::kVectorBytes / sizeof(T)) {
  UnalignReg carried;
  tk::Issue(tk::UnalignedStore{"Store", &carried, tk::AddressOf(dst), tk::In(src), count * tk::kSizeOf<T>});
  tk::Issue(tk::UnalignedStore{"Store", &carried});
}

}  // namespace AscendC::Reg

#endif
