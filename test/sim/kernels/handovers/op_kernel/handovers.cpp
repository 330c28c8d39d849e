// Ways to pass data between cores or pipes. Each trial prints a number that is right only if the order held. If
// `is_faulty`, it leaves out or spoils the call that gives the order.

#include "../../probe_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

struct Stage {
  Stage(GM_ADDR workspace, bool faulty) : is_faulty(faulty) {
    data.SetGlobalBuffer(reinterpret_cast<int32_t*>(workspace));
    flags = data[512];
    if (block == 0) InitGlobalMemory(data, 1024, 0);
    SyncAll();
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 1024);
    own = buffer.Get<int32_t>();
    room = own[64];
  }

  /// Appends the block's digit to the number in global memory, and returns the result.
  int32_t Append() const {
    DataCopy(own, data, 8);
    const int32_t number = (own.GetValue(0) * 10) + block + 1;
    own.SetValue(0, number);
    DataCopy(data, own, 8);
    return number;
  }

  TPipe pipe;
  GlobalTensor<int32_t> data;
  GlobalTensor<int32_t> flags;
  LocalTensor<int32_t> own;
  LocalTensor<int32_t> room;
  int32_t block = GetBlockIdx();
  bool is_faulty;
};

void PassFlagsDown(const Stage& stage) {
  if (stage.block < 2 && !stage.is_faulty) IBWait(stage.flags, stage.room, stage.block + 1, 1);
  const int32_t number = stage.Append();
  stage.block > 0 ? IBSet(stage.flags, stage.room, stage.block, 1) : AscendC::printf("%d\n", number);
}

void WaitForEvent(const Stage& stage) {
  if (stage.block == 0) IBWait(stage.flags, stage.room, 1, stage.is_faulty ? 1 : 0);
  if (stage.block == 1) IBSet(stage.flags, stage.room, 1, 0);
  if (stage.block == 0) AscendC::printf("1\n");
}

void TakeTurns(const Stage& stage) {
  InitDetermineComputeWorkspace(stage.flags, stage.room);
  for (int round = 0; round < 2; ++round) {
    if (!stage.is_faulty || round == 0) WaitPreBlock(stage.flags, stage.room);
    const int32_t number = stage.Append();
    NotifyNextBlock(stage.flags, stage.room);
    if (stage.block == 2 && round == 1) AscendC::printf("%d\n", number);
  }
}

/// The blocks store to one cache line.
void BypassCache(const Stage& stage) {
  int32_t* words = stage.data.GetPhyAddr();
  stage.is_faulty ? stage.data.SetValue(stage.block, 7) : WriteGmByPassDCache(words + stage.block, stage.block + 1);
  SyncAll();
  if (stage.block == 0) AscendC::printf("%d%d\n", ReadGmByPassDCache(words + 1), ReadGmByPassDCache(words + 2));
}

class BackwardPool {
 public:
  void InitBuffer(TBuf<>& buffer, uint32_t offset) {
    buffer.InitStartBufHandle(GetBufHandle(0), 1, 64);
    buffer.InitBufHandle(this, 0, GetBufHandle(0), GetCurAddr() + offset, 64);
  }

  EXTERN_IMPL_BUFPOOL(BackwardPool, TPosition::VECCALC, 2);
};

void PlaceBuffers(Stage& stage) {
  BackwardPool pool;
  TBuf<> high;
  TBuf<> low;
  stage.pipe.InitBufPool(pool, 128);
  pool.InitBuffer(high, 64);
  pool.InitBuffer(low, 0);
  Duplicate(low.Get<int32_t>(), 0, stage.is_faulty ? 17 : 16);
  if (stage.block == 0) AscendC::printf("%u\n", static_cast<uint32_t>(high.Get<int32_t>().GetPhyAddr()));
}

#if __NPU_ARCH__ == 3510
/// The last block to arrive adds up what all have written.
void CountArrivals(const Stage& stage) {
  Duplicate(stage.own, stage.block + 1, 8);
  PipeBarrier<PIPE_ALL>();
  DataCopy(stage.data[stage.block * 8], stage.own, 8);
  if (!stage.is_faulty) PipeBarrier<PIPE_ALL>();
  AtomicMax(stage.flags.GetPhyAddr(1), 2 - stage.block);
  AtomicMin(stage.flags.GetPhyAddr(2), stage.block - 2);
  if (AtomicAdd(stage.flags.GetPhyAddr(), 1) < 2) return;
  DataCopy(stage.room, stage.data, 24);
  AscendC::printf("%d %d %d\n", stage.room.GetValue(0) + stage.room.GetValue(8) + stage.room.GetValue(16),
                  ReadGmByPassDCache(stage.flags.GetPhyAddr(1)), ReadGmByPassDCache(stage.flags.GetPhyAddr(2)));
}

/// Each block spins until the word has its number, from the last one down.
void SpinOnWord(const Stage& stage) {
  auto* word = reinterpret_cast<uint32_t*>(stage.flags.GetPhyAddr());
  const uint32_t turn = 2 - stage.block;
  while (!stage.is_faulty && AtomicCas(word, turn, 9) != turn) {
  }
  const int32_t number = stage.Append();
  PipeBarrier<PIPE_ALL>();
  if (!stage.is_faulty) AtomicExch(word, turn + 1);
  if (stage.block == 0) AscendC::printf("%d\n", number);
}

void LockPipes(const Stage& stage) {
  const MutexID first = AllocMutexID();
  const MutexID second = AllocMutexID();
  Mutex::Lock<PIPE_MTE2>(first);
  DataCopy(stage.own, stage.data, 8);
  Mutex::Unlock<PIPE_MTE2>(first);
  Mutex::Lock<PIPE_V>(stage.is_faulty ? second : first);
  Adds(stage.own, stage.own, 5, 8);
  Mutex::Unlock<PIPE_V>(stage.is_faulty ? second : first);
  if (stage.block == 0) AscendC::printf("%d\n", stage.own.GetValue(0));
}

void UnlockOnOtherPipe(const Stage& stage) {
  Mutex::Lock<PIPE_V>(3);
  stage.is_faulty ? Mutex::Unlock<PIPE_MTE3>(3) : Mutex::Unlock<PIPE_V>(3);
  if (stage.block == 0) AscendC::printf("1\n");
}
#endif

extern "C" __global__ __aicore__ void handovers(GM_ADDR /*x*/, GM_ADDR /*y*/, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ProbeTiling);
  GET_TILING_DATA(plan, tiling);
  Stage stage(workspace, plan.is_faulty);
  if (plan.Is("flags")) PassFlagsDown(stage);
  if (plan.Is("event")) WaitForEvent(stage);
  if (plan.Is("turns")) TakeTurns(stage);
  if (plan.Is("bypass")) BypassCache(stage);
  if (plan.Is("pool")) PlaceBuffers(stage);
#if __NPU_ARCH__ == 3510
  if (plan.Is("arrivals")) CountArrivals(stage);
  if (plan.Is("spin")) SpinOnWord(stage);
  if (plan.Is("mutex")) LockPipes(stage);
  if (plan.Is("unlock")) UnlockOnOtherPipe(stage);
#endif
}
