#ifndef TRANSFERS_H_
#define TRANSFERS_H_

#include "register_bench.h"

/// `source_of(lane)` gives the element in UB, or -1 for 0.
template <class T, Reg::LoadDist kDist, class SourceOf>
void TryLoad(Bench& bench, SourceOf source_of) {
  Try(
      bench, "LoadAlign",
      [&](const MaskReg& /*mask*/) {
        RegTensor<T> values;
        T* source = Place<T>(bench, 1);
        Reg::DataCopy<T, Reg::PostLiteral::POST_MODE_UPDATE, kDist>(values, source, kLanes<T>);
        Keep(bench, values, 0);
        Reg::LoadAlign<T, kDist>(values, source, Reg::CreateAddrReg<T>(1, kLanes<T>, 2, kLanes<T>));
        Keep(bench, values, 1);
      },
      [&] {
        for (int lane = 0; lane < 2 * kLanes<T>; ++lane) {
          const int source = source_of(lane % kLanes<T>);
          bench.Model<T>(0)[lane] = source < 0 ? 0 : bench.Model<T>(1)[(lane / kLanes<T> * 4 * kLanes<T>)+source];
        }
      });
}

/// UB gets the low part of each active element.
template <class T, class Part, Reg::StoreDist kDist>
void TryStore(Bench& bench) {
  Try(
      bench, "StoreAlign",
      [&](const MaskReg& mask) {
        RegTensor<Part> values;
        Reg::LoadAlign(values, Place<Part>(bench, 1));
        Reg::StoreAlign<Part, kDist>(Place<Part>(bench, 0), values, mask);
      },
      [&] {
        for (int lane = 0; lane < kLanes<T>; ++lane) {
          if (IsActive(bench, lane * sizeof(T))) {
            bench.Model<Part>(0)[lane] = static_cast<Part>(bench.Model<T>(1)[lane]);
          }
        }
      });
}

inline void TryDistributions(Bench& bench) {
  using Reg::LoadDist;
  using Reg::StoreDist;
  FillBytes(bench, 1);
  TryLoad<uint64_t, LoadDist::DIST_NORM>(bench, [](int lane) { return lane; });
  TryLoad<uint16_t, LoadDist::DIST_BRC_B16>(bench, [](int /*lane*/) { return 0; });
  TryLoad<uint8_t, LoadDist::DIST_US_B8>(bench, [](int lane) { return lane / 2; });
  TryLoad<uint16_t, LoadDist::DIST_DS_B16>(bench, [](int lane) { return lane * 2; });
  TryLoad<uint16_t, LoadDist::DIST_UNPACK_B16>(bench, [](int lane) { return lane % 2 == 0 ? lane / 2 : -1; });
  TryLoad<uint8_t, LoadDist::DIST_UNPACK4_B8>(bench, [](int lane) { return lane % 4 == 0 ? lane / 4 : -1; });
  TryLoad<uint32_t, LoadDist::DIST_BLK>(bench, [](int lane) { return lane % 8; });
  TryLoad<uint32_t, LoadDist::DIST_E2B_B32>(bench, [](int lane) { return lane / 8; });
  TryStore<uint8_t, uint8_t, StoreDist::DIST_NORM>(bench);
  TryStore<uint64_t, uint64_t, StoreDist::DIST_NORM>(bench);
  TryStore<uint16_t, uint8_t, StoreDist::DIST_PACK_B16>(bench);
  TryStore<uint32_t, uint16_t, StoreDist::DIST_PACK_B32>(bench);
  TryStore<uint32_t, uint8_t, StoreDist::DIST_PACK4_B32>(bench);

  const int from = bench.Between(0, 9);
  const int to = bench.Between(1, 9);
  Try(
      bench, "blocks",
      [&](const MaskReg& mask) {
        constexpr auto kBlocks = Reg::DataCopyMode::DATA_BLOCK_COPY;
        RegTensor<uint32_t> values;
        Reg::LoadAlign<uint32_t, kBlocks>(values, Place<uint32_t>(bench, 1), from, mask);
        Reg::StoreAlign<uint32_t, kBlocks>(Place<uint32_t>(bench, 0), values, to, mask);
      },
      [&] {
        for (int lane = 0; lane < 64; ++lane) {
          if (!IsActive(bench, lane * 4)) continue;
          bench.Model<uint32_t>(0)[(lane / 8 * to * 8) + (lane % 8)] =
              bench.Model<uint32_t>(1)[(lane / 8 * from * 8) + (lane % 8)];
        }
      });
}

template <class T, const Reg::RegTrait& kTrait = Reg::RegTraitNumOne>
void TryUnaligned(Bench& bench) {
  FillBytes(bench, 1);
  const int from = bench.Between(0, 40);
  const int to = bench.Between(0, 40);
  const int step = bench.Between(1, kLanes<T> * kTrait.REG_NUM);
  Try(
      bench, "unaligned",
      [&](const MaskReg& /*mask*/) {
        T* source = Place<T>(bench, 1) + from;
        T* target = Place<T>(bench, 0) + to;
        RegTensor<T, kTrait> values;
        Reg::UnalignRegForLoad before;
        Reg::UnalignRegForStore after;
        Reg::LoadUnAlignPre(before, source);
        for (int round = 0; round < 5; ++round) {
          Reg::LoadUnAlign(values, before, source, step);
          Reg::StoreUnAlign(target, values, after, step);
        }
        Reg::StoreUnAlignPost(target, after, 0);
      },
      [&] { std::memcpy(bench.Model<T>(0) + to, bench.Model<T>(1) + from, sizeof(T) * step * 5); });
}

template <class T, class Index>
void TryIndices(Bench& bench) {
  FillBytes(bench, 1);
  const int step = (2 * bench.Between(0, 50)) + 1;
  for (int lane = 0; lane < kLanes<Index>; ++lane) bench.Model<Index>(2)[lane] = (lane * step) % 512;
  Try(
      bench, "Gather and Scatter",
      [&](const MaskReg& mask) {
        RegTensor<T> values;
        Reg::Gather(values, Place<T>(bench, 1), Loaded<Index>(bench, 2), mask);
        Reg::Scatter(Place<T>(bench, 0), values, Loaded<Index>(bench, 2), mask);
      },
      [&] {
        for (int lane = 0; lane < kLanes<T>; ++lane) {
          const Index index = bench.Model<Index>(2)[lane];
          if (IsActive(bench, lane * sizeof(T))) bench.Model<T>(0)[index] = bench.Model<T>(1)[index];
        }
      });
}

inline void TrySqueeze(Bench& bench) {
  FillBytes(bench, 1);
  FillBytes(bench, 2);
  Try(
      bench, "Squeeze",
      [&](const MaskReg& mask) {
        RegTensor<int32_t> kept;
        Reg::UnalignReg carried;
        Reg::ClearSpr<SpecialPurposeReg::AR>();
        for (const int region : {1, 2}) {
          Reg::Squeeze<int32_t, Reg::GatherMaskMode::STORE_REG>(kept, Loaded<int32_t>(bench, region), mask);
          Reg::StoreUnAlign(Place<int32_t>(bench, 0) + 1, kept, carried);
        }
        Reg::StoreUnAlignPost(Place<int32_t>(bench, 0) + 1, carried);
        *Place<int32_t>(bench, 0) = static_cast<int32_t>(GetSpr<SpecialPurposeReg::AR>());
      },
      [&] {
        int count = 0;
        for (int lane = 0; lane < 128; ++lane) {
          if (IsActive(bench, lane % 64 * 4)) {
            bench.Model<int32_t>(0)[++count] = bench.Model<int32_t>(1 + (lane / 64))[lane % 64];
          }
        }
        bench.Model<int32_t>(0)[0] = 4 * count;
      });
}

inline void TryShuffles(Bench& bench) {
  FillBytes(bench, 1);
  FillBytes(bench, 2);
  Try(
      bench, "shuffles",
      [&](const MaskReg& /*mask*/) {
        RegTensor<int16_t> first;
        RegTensor<int16_t> second;
        Reg::Interleave(first, second, Loaded<int16_t>(bench, 1), Loaded<int16_t>(bench, 2));
        Keep(bench, second, 0);
        Reg::DeInterleave(first, second, Loaded<int16_t>(bench, 1), Loaded<int16_t>(bench, 2));
        Keep(bench, second, 1);
        Reg::UnPack<int16_t, int8_t, Reg::HighLowPart::HIGHEST>(first, Loaded<int8_t>(bench, 1));
        Keep(bench, first, 2);
        Reg::Gather(first, Loaded<int16_t>(bench, 1), Loaded<uint16_t>(bench, 2));
        Keep(bench, first, 3);
        Reg::Arange<int16_t, Reg::IndexOrder::DECREASE_ORDER>(first, 5);
        Keep(bench, first, 4);
        Reg::Pack<int16_t, int32_t, Reg::HighLowPart::HIGHEST>(first, Loaded<int32_t>(bench, 1));
        Keep(bench, first, 5);
      },
      [&] {
        for (int lane = 0; lane < 128; ++lane) {
          int16_t* results = bench.Model<int16_t>(0) + lane;
          results[0] = bench.Model<int16_t>(1 + (lane % 2))[64 + (lane / 2)];
          results[128] = bench.Model<int16_t>(1 + (lane / 64))[(lane % 64 * 2) + 1];
          results[256] = int16_t{bench.Model<int8_t>(1)[128 + lane]};
          results[384] = bench.Model<int16_t>(1)[bench.Model<uint16_t>(2)[lane] % 128];
          results[512] = static_cast<int16_t>(5 + 127 - lane);
          results[640] = static_cast<int16_t>(lane < 64 ? 0 : bench.Model<int32_t>(1)[lane - 64]);
        }
      });
}

inline void TryMasks(Bench& bench) {
  const int count = bench.Between(0, 300);
  Try(
      bench, "masks",
      [&](const MaskReg& mask) {
        MaskReg results[6];
        uint32_t remaining = count;
        results[0] = Reg::UpdateMask<half>(remaining);
        results[0] = Reg::UpdateMask<half>(remaining);
        Reg::Not(results[1], mask, Reg::CreateMask<uint8_t, Reg::MaskPattern::M3>());
        Reg::Pack<Reg::HighLowPart::HIGHEST>(results[2], mask);
        Reg::MaskUnPack(results[3], mask);
        Reg::DeInterleave<float>(results[4], results[5], mask, mask);
        for (int index = 0; index < 6; ++index) {
          Reg::StoreAlign(Place<uint8_t>(bench, 0) + (32L * index), results[index]);
        }
      },
      [&] {
        std::memset(bench.Model<uint8_t>(0), 0, 192);
        for (int bit = 0; bit < 256; ++bit) {
          const int even = (bit % 128 / 4 * 8) + (bit % 4);
          const bool results[] = {bit % 2 == 0 && 128 + (bit / 2) < count,
                                  bit % 3 == 0 && !IsActive(bench, bit),
                                  bit >= 128 && IsActive(bench, (bit - 128) * 2),
                                  bit % 2 == 0 && IsActive(bench, bit / 2),
                                  IsActive(bench, even),
                                  IsActive(bench, even + 4)};
          for (int index = 0; index < 6; ++index) {
            bench.Model<uint8_t>(0)[(32 * index) + (bit / 8)] |= int{results[index]} << (bit % 8);
          }
        }
      });
}

#endif
