#ifndef MOVEMENT_H_
#define MOVEMENT_H_

// Trials of the instructions that compare, select, move or sort elements.

#include "bench.h"

inline bool BitAt(const uint8_t* bytes, int position) { return ((bytes[position / 8] >> (position % 8)) & 1) != 0; }

template <class T>
void Prepare(Bench& bench) {
  bench.Fill<T>(0, -99, 99);
  bench.Fill<T>(1, -3, 3);
  bench.Fill<T>(2, -3, 3);
  bench.Fill<uint8_t>(3, 0, 255);
}

template <class T>
void TryCompare(Bench& bench, int round) {
  Prepare<T>(bench);
  bench.Upload();
  Reach reach = bench.AnyReach(kLanes<T>, Reach::kCount, Reach::kBits);
  const Strides left = bench.AnyStrides<T>(reach);
  const Strides right = bench.AnyStrides<T>(reach);
  const CMPMODE mode = std::is_integral_v<T> ? CMPMODE::EQ : static_cast<CMPMODE>(round % 6);
  const bool has_scalar = round >= 6;
  const LocalTensor<uint8_t> to = bench.Tensor<uint8_t>(0);
  const int count = reach.repeats * kLanes<T>;
  if (reach.form == Reach::kCount) {
    has_scalar ? Compares(to, bench.Tensor<T>(1), 1, mode, count)
               : Compare(to, bench.Tensor<T>(1), bench.Tensor<T>(2), mode, count);
  }
  reach.Issue([&](auto /*sets*/, const auto& mask) {
    if (has_scalar) {
      return CompareScalar(to, bench.Tensor<T>(1), 1, mode, mask, reach.repeats, {1, left.block, 8, left.repeat});
    }
    Compare(to, bench.Tensor<T>(1), bench.Tensor<T>(2), mode, mask, reach.repeats,
            {1, left.block, right.block, 8, left.repeat, right.repeat});
  });
  std::memset(bench.Model<uint8_t>(0), 0, count / 8);
  for (int at = 0; at < count; ++at) {
    const float x = bench.Model<T>(1)[left.Element<T>(at / kLanes<T>, at % kLanes<T>)];
    const float y =
        has_scalar ? 1 : static_cast<float>(bench.Model<T>(2)[right.Element<T>(at / kLanes<T>, at % kLanes<T>)]);
    const bool holds[] = {(x < y), (x > y), x == y, x <= y, x >= y, x != y};
    if (holds[static_cast<int>(mode)]) bench.Model<uint8_t>(0)[at / 8] += 1 << (at % 8);
  }
  bench.Compare("Compare");
}

template <class T>
void TrySelect(Bench& bench, int round) {
  Prepare<T>(bench);
  bench.Upload();
  Reach reach = bench.AnyReach(kLanes<T>, Reach::kCount, Reach::kCoreBits);
  const Strides to = bench.AnyStrides<T>(reach, 1);
  const Strides left = bench.AnyStrides<T>(reach);
  const Strides right = bench.AnyStrides<T>(reach);
  const BinaryRepeatParams params(to.block, left.block, right.block, to.repeat, left.repeat, right.repeat);
  const auto mode = static_cast<SELMODE>(reach.form == Reach::kCoreBits ? 0 : round % 3);
  const auto call = [&](const auto&... rest) {
    if (mode == SELMODE::VSEL_TENSOR_SCALAR_MODE) {
      return Select(bench.Tensor<T>(0), bench.Tensor<uint8_t>(3), bench.Tensor<T>(1), 42, mode, rest...);
    }
    Select(bench.Tensor<T>(0), bench.Tensor<uint8_t>(3), bench.Tensor<T>(1), bench.Tensor<T>(2), mode, rest...);
  };
  if (reach.form == Reach::kCount) call(reach.count);
  reach.Issue([&](auto sets, const auto& mask) {
    if (sets) return call(mask, reach.repeats, params);
    SetCmpMask(bench.Tensor<uint8_t>(3));
    Select<T, SELMODE::VSEL_CMPMASK_SPR>(bench.Tensor<T>(0), bench.Tensor<T>(1), bench.Tensor<T>(2), reach.repeats,
                                         params);
  });
  reach.ForEach([&](int number, int lane) {
    const T otherwise =
        mode == SELMODE::VSEL_TENSOR_SCALAR_MODE ? T(42) : bench.Model<T>(2)[right.Element<T>(number, lane)];
    const bool is_chosen =
        BitAt(bench.Model<uint8_t>(3), lane + (mode == SELMODE::VSEL_CMPMASK_SPR ? 0 : number * kLanes<T>));
    bench.Model<T>(0)[to.Element<T>(number, lane)] =
        is_chosen ? bench.Model<T>(1)[left.Element<T>(number, lane)] : otherwise;
  });
  bench.Compare("Select");
}

template <class T>
void TryGatherMask(Bench& bench, int round) {
  constexpr uint8_t kPatterns[] = {0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
  Prepare<T>(bench);
  bench.Upload();
  const bool has_count = bench.Between(0, 1) == 1;
  const int count = has_count ? bench.Between(1, 150) : kLanes<T>;
  const Strides from{bench.Between(0, 2), bench.Between(0, 20)};
  const GatherMaskParams params(from.block, bench.Between(1, 4), from.repeat, bench.Between(0, 3));
  uint64_t kept = 0;
  if (round < 7) GatherMask(bench.Tensor<T>(0), bench.Tensor<T>(1), round + 1, has_count, count, params, kept);
  if (round >= 7) {
    GatherMask(bench.Tensor<T>(0), bench.Tensor<T>(1), bench.Tensor<uint32_t>(3), has_count, count, params, kept);
  }
  uint64_t next = 0;
  for (int at = 0; at < params.repeatTimes * count; ++at) {
    const int lane = at % count;
    const bool is_kept = round < 7 ? BitAt(&kPatterns[round], lane % 8)
                                   : BitAt(bench.Model<uint8_t>(3) + (at / count * params.src1RepeatStride * 32), lane);
    if (is_kept) bench.Model<T>(0)[next++] = bench.Model<T>(1)[from.Element<T>(at / count, lane)];
  }
  if (next != kept) AscendC::printf("GatherMask's count differs\n");
  bench.Compare("GatherMask");
}

/// In counter mode, each of Copy's repeats has the whole count.
template <class T>
void TryCountedCopy(Bench& bench) {
  Prepare<T>(bench);
  bench.Upload();
  const int count = bench.Between(1, 3 * kLanes<T>);
  const int repeats = bench.Between(1, 4);
  const Strides to{bench.Between(1, 2), bench.Between(0, 24)};
  const Strides from{bench.Between(0, 2), bench.Between(0, 24)};
  SetMaskCount();
  SetVectorMask<T, MaskMode::COUNTER>(count);
  Copy<T, false>(bench.Tensor<T>(0), bench.Tensor<T>(1), MASK_PLACEHOLDER, repeats,
                 {to.block, from.block, to.repeat, from.repeat});
  SetMaskNorm();
  for (int number = 0; number < repeats; ++number) {
    for (int lane = 0; lane < count; ++lane) {
      bench.Model<T>(0)[to.Element<T>(number, lane)] = bench.Model<T>(1)[from.Element<T>(number, lane)];
    }
  }
  bench.Compare("Copy in counter mode");
}

template <class T>
void TryFills(Bench& bench, int round) {
  Prepare<T>(bench);
  for (int at = 0; at < 700; ++at) bench.Model<uint32_t>(3)[at] = bench.Between(0, 900) * sizeof(T);
  bench.Upload();
  const int kind = round % 4;
  const Reach::Form last_forms[] = {Reach::kCounter, Reach::kCoreBits, Reach::kBits, Reach::kBits};
  Reach reach = bench.AnyReach(kLanes<T>, kind == 1 ? Reach::kLeading : Reach::kCount, last_forms[kind]);
  Strides to = bench.AnyStrides<T>(reach, 1);
  if (kind == 3) to.block = 1;
  const Strides from = bench.AnyStrides<T>(reach);
  const LocalTensor<T> target = bench.Tensor<T>(0);
  if (reach.form == Reach::kCount && kind == 0) Duplicate(target, 5, reach.count);
  if (reach.form == Reach::kCount && kind == 2) CreateVecIndex(target, 5, reach.count);
  if (reach.form == Reach::kCount && kind == 3) {
    Gather(target, bench.Tensor<T>(1), bench.Tensor<uint32_t>(3), 5 * sizeof(T), reach.count);
  }
  reach.Issue([&](auto sets, const auto& mask) {
    constexpr bool kSets = decltype(sets)::value;
    if (kind == 0) Duplicate<T, kSets>(target, 5, mask, reach.repeats, to.block, to.repeat);
    if (kind == 1) {
      Copy<T, kSets>(target, bench.Tensor<T>(1), mask, reach.repeats, {to.block, from.block, to.repeat, from.repeat});
    }
    if (kind == 2) CreateVecIndex(target, 5, mask, reach.repeats, to.block, to.repeat);
    if (kind == 3) {
      Gather(target, bench.Tensor<T>(1), bench.Tensor<uint32_t>(3), 5 * sizeof(T), mask, reach.repeats, to.repeat);
    }
  });
  reach.ForEach([&](int number, int lane) {
    const int at = (number * kLanes<T>)+lane;
    const T values[] = {T(5), bench.Model<T>(1)[from.Element<T>(number, lane)], T(5 + at),
                        bench.Model<T>(1)[5 + (bench.Model<uint32_t>(3)[at] / sizeof(T))]};
    bench.Model<T>(0)[to.Element<T>(number, lane)] = values[kind];
  });
  bench.Compare("Duplicate, Copy, CreateVecIndex or Gather");

  Arange(target, 3, 2, 300);
  for (int at = 0; at < 300; ++at) bench.Model<T>(0)[at] = 3 + (2 * at);
  bench.Compare("Arange");
}

template <class T>
void TryBlocks(Bench& bench, int round) {
  constexpr int kOfBlock = 32 / sizeof(T);
  Prepare<T>(bench);
  for (int at = 0; at < 64; ++at) bench.Model<uint32_t>(3)[at] = bench.Between(0, 100) * 32;
  bench.Upload();
  const Strides to{bench.Between(1, 2), bench.Between(0, 20)};
  const int repeats = bench.Between(1, 5);
  if (round % 2 == 0) Brcb(bench.Tensor<T>(0), bench.Tensor<T>(1), repeats, {to.block, to.repeat});
  if (round % 2 == 1) {
    Gatherb(bench.Tensor<T>(0), bench.Tensor<T>(1), bench.Tensor<uint32_t>(3), repeats, {to.block, to.repeat});
  }
  for (int at = 0; at < repeats * kLanes<T>; ++at) {
    const int source =
        round % 2 == 0 ? at / kOfBlock : (bench.Model<uint32_t>(3)[at / kOfBlock] / sizeof(T)) + (at % kOfBlock);
    bench.Model<T>(0)[to.Element<T>(at / kLanes<T>, at % kLanes<T>)] = bench.Model<T>(1)[source];
  }
  bench.Compare("Brcb or Gatherb");
}

/// Transposes a matrix of 16 rows, as kernels do: each repeat takes the next block of every row.
template <class T>
void TryTranspose(Bench& bench, int round) {
  constexpr int kOfBlock = 32 / sizeof(T);
  Prepare<T>(bench);
  bench.Upload();
  const int repeats = sizeof(T) == 1 ? 1 : bench.Between(1, 4);
  const TransDataTo5HDParams params(round % 2 == 1, round % 4 >= 2, repeats, repeats == 1 ? 0 : 16,
                                    repeats == 1 ? 0 : 1);
  LocalTensor<T> targets[16];
  LocalTensor<T> sources[16];
  uint64_t addresses[2][16];
  for (int row = 0; row < 16; ++row) {
    targets[row] = bench.Tensor<T>(0)[row * kOfBlock];
    sources[row] = bench.Tensor<T>(1)[row * repeats * kOfBlock];
    addresses[0][row] = targets[row].GetPhyAddr();
    addresses[1][row] = sources[row].GetPhyAddr();
  }
  if (sizeof(T) == 2 && repeats == 1) {
    Transpose(targets[0], sources[0]);
  } else {
    round < 6 ? TransDataTo5HD(targets, sources, params) : TransDataTo5HD<T>(addresses[0], addresses[1], params);
  }
  const int columns = sizeof(T) == 1 ? 16 : repeats * kOfBlock;
  for (int at = 0; at < 16 * columns; ++at) {
    const int row = at / columns;
    const int column = at % columns;
    if (sizeof(T) == 1) {
      bench.Model<T>(0)[(column * 32) + row + (params.dstHighHalf ? 16 : 0)] =
          bench.Model<T>(1)[(row * 32) + column + (params.srcHighHalf ? 16 : 0)];
    } else {
      bench.Model<T>(0)[(column * 16) + row] = bench.Model<T>(1)[at];
    }
  }
  bench.Compare("TransDataTo5HD");
}

/// Sorts 128 values in one call, or in runs of 32 that are then merged, and takes the pairs apart.
template <class T>
void TrySort(Bench& bench, int round) {
  constexpr int kCount = 128;
  Prepare<T>(bench);
  for (int at = 0; at < kCount; ++at) bench.Model<uint32_t>(2)[at] = at;
  bench.Upload();
  const LocalTensor<T> runs = bench.Tensor<T>(kRegions);
  const LocalTensor<T> sorted = bench.Tensor<T>(kRegions + 1);
  if (round % 2 == 0) {
    Sort<T, true>(sorted, bench.Tensor<T>(1), bench.Tensor<uint32_t>(2), runs, 4);
  } else {
    const uint16_t lengths[] = {32, 32, 32, 32};
    Sort32(runs, bench.Tensor<T>(1), bench.Tensor<uint32_t>(2), 4);
    MrgSort(sorted, MrgSortSrcList<T>(runs, runs[GetSortLen<T>(32)], runs[GetSortLen<T>(64)], runs[GetSortLen<T>(96)]),
            MrgSort4Info(lengths, false, 15, 1));
  }
  Extract(bench.Tensor<T>(0), bench.Tensor<uint32_t>(3), sorted, 4);
  const T* values = bench.Model<T>(1);
  for (int at = 0; at < kCount; ++at) {
    int rank = 0;
    for (int other = 0; other < kCount; ++other) {
      rank += values[other] > values[at] || (values[other] == values[at] && other < at) ? 1 : 0;
    }
    bench.Model<T>(0)[rank] = values[at];
    bench.Model<uint32_t>(3)[rank] = at;
  }
  bench.Compare("Sort");
}

/// Copies rows out to the workspace with gaps, and back with other gaps and with padding.
template <class T>
void TryPaddedCopies(Bench& bench, int round, const GlobalTensor<T>& workspace) {
  constexpr int kOfBlock = 32 / sizeof(T);
  Prepare<T>(bench);
  bench.Upload();
  const int rows = bench.Between(1, 5);
  const int length = bench.Between(1, 40);
  const int gaps[] = {bench.Between(0, 2), bench.Between(0, 9) * static_cast<int>(sizeof(T)), bench.Between(0, 2)};
  const int left = round % 3 == 0 ? 0 : bench.Between(0, kOfBlock);
  const int right = round % 3 == 0 ? 0 : bench.Between(1, kOfBlock);
  DataCopyPad(workspace[3], bench.Tensor<T>(1), DataCopyExtParams(rows, length * sizeof(T), gaps[0], gaps[1], 0));
  PipeBarrier<PIPE_ALL>();
  DataCopyPad(bench.Tensor<T>(0), workspace[3], DataCopyExtParams(rows, length * sizeof(T), gaps[1], gaps[2], 0),
              {true, left, right, T(9)});
  const int width = AlignUp(left + length + right, kOfBlock);
  for (int at = 0; at < rows * width; ++at) {
    const T* source = bench.Model<T>(1) + (at / width * (AlignUp(length, kOfBlock) + (gaps[0] * kOfBlock)));
    const int column = (at % width) - left;
    const T padding = left + right == 0 ? source[0] : T(9);
    bench.Model<T>(0)[at + (at / width * gaps[2] * kOfBlock)] =
        0 <= column && column < length ? source[column] : padding;
  }
  bench.Compare("DataCopyPad");
}

/// Copies blocks within UB, and then out and back. The second copy out is atomic.
template <class T>
void TryBlockCopies(Bench& bench, int round, const GlobalTensor<T>& workspace) {
  constexpr int kOfBlock = 32 / sizeof(T);
  Prepare<T>(bench);
  bench.Upload();
  const DataCopyParams params(bench.Between(1, 4), bench.Between(1, 4), bench.Between(0, 3), bench.Between(0, 3));
  DataCopy(workspace, bench.Tensor<T>(0), 32 * kOfBlock);
  DataCopy(bench.Tensor<T>(kRegions), bench.Tensor<T>(1), {params.blockCount, params.blockLen, params.srcStride, 1});
  PipeBarrier<PIPE_ALL>();
  void (*const modes[])() = {SetAtomicNone, SetAtomicAdd<T>, SetAtomicMax<T>, SetAtomicMin<T>};
  modes[round % 4]();
  DataCopy(workspace, bench.Tensor<T>(kRegions), {params.blockCount, params.blockLen, 1, params.dstStride});
  SetAtomicNone();
  PipeBarrier<PIPE_ALL>();
  DataCopy(bench.Tensor<T>(0), workspace, 32 * kOfBlock);
  const int length = params.blockLen * kOfBlock;
  for (int at = 0; at < params.blockCount * length; ++at) {
    T& target = bench.Model<T>(0)[at + (at / length * params.dstStride * kOfBlock)];
    const T source = bench.Model<T>(1)[at + (at / length * params.srcStride * kOfBlock)];
    const T results[] = {source, T(target + source), source > target ? source : target,
                         source < target ? source : target};
    target = results[round % 4];
  }
  bench.Compare("DataCopy");
}

template <class T>
void TryMovement(Bench& bench, GM_ADDR shared) {
  GlobalTensor<T> workspace;
  workspace.SetGlobalBuffer(reinterpret_cast<T*>(shared));
  for (int round = 0; round < kRounds; ++round) {
    TryTranspose<T>(bench, round);
    TryPaddedCopies<T>(bench, round, workspace);
    TryBlockCopies<T>(bench, round, workspace);
    if constexpr (sizeof(T) > 1) {
      TryCompare<T>(bench, round);
      TryGatherMask<T>(bench, round);
      TryFills<T>(bench, round);
      TryCountedCopy<T>(bench);
      TryBlocks<T>(bench, round);
    }
    if constexpr (!std::is_integral_v<T>) {
      TrySelect<T>(bench, round);
      TrySort<T>(bench, round);
    }
  }
}

#endif
