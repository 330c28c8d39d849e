// Each trial copies its core's 64 elements from x to y. If `is_faulty`, it has one fault, on the line that names the
// trial after an at sign. Otherwise it comes as near to that fault as a right kernel can.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "../../probe_tiling.h"
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr int64_t kCount = 64;
constexpr int64_t kBytes = kCount * sizeof(float);
constexpr int64_t kOffered = (192 * 1024) - 256;

template <HardEvent kEvent>
void Order() {
  SetFlag<kEvent>(EVENT_ID7);
  WaitFlag<kEvent>(EVENT_ID7);
}

void Flush(const GlobalTensor<float>& place) { DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(place); }

struct Trials {
  Trials(GM_ADDR input, GM_ADDR output, GM_ADDR shared, bool is_faulty) : bad(is_faulty) {
    x.SetGlobalBuffer(reinterpret_cast<float*>(input) + (core * kCount));
    y.SetGlobalBuffer(reinterpret_cast<float*>(output) + (core * kCount));
    workspace.SetGlobalBuffer(reinterpret_cast<float*>(shared));
    pipe.InitBuffer(first, kBytes);
    pipe.InitBuffer(second, kBytes);
    a = first.Get<float>();
    b = second.Get<float>();
    DataCopy(a, x, kCount);
    PipeBarrier<PIPE_ALL>();
  }

  void Store(const LocalTensor<float>& values) const {
    PipeBarrier<PIPE_ALL>();
    DataCopy(y, values, kCount);
  }

  bool bad;
  char* leaked = nullptr;
  int64_t core = GetBlockIdx();
  GlobalTensor<float> x;
  GlobalTensor<float> y;
  GlobalTensor<float> workspace;
  TPipe pipe;
  TBuf<> first;
  TBuf<> second;
  TBuf<> third;
  TQue<TPosition::VECIN, 1> queue;
  LocalTensor<float> a;
  LocalTensor<float> b;
};

// clang-format off
void Descend(Trials& t, int depth, int step) { if (depth > 0) Descend(t, depth - step, step); }  // @recursion NOLINT
// clang-format on

struct Trial {
  const char* name;
  void (*run)(Trials& t, int more);  // `more` is 1 in a faulty run, and else 0
  bool stores = false;
};

// clang-format off
constexpr Trial kTrials[] = {
    {"ub_overflow", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.third, kOffered - (2 * kBytes) + (more * 257));  // @ub_overflow
     }},
    {"ub_reserve", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.third, kOffered - (2 * kBytes) + more);  // @ub_reserve
     }},
    {"ub_access", [](Trials&, int more) {
       const LocalTensor<float> last(TPosition::VECCALC, kOffered - kBytes + (more * 512), kCount);
       Duplicate(last, 0, kCount);  // @ub_access
     }},
    {"no_stack", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.third, kOffered - (3 * kBytes) + (more * kBytes));
       Sin(t.b, t.a, kCount);  // @no_stack
     }},
    {"ub_reserved", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.third, (184 * 1024) - (2 * kBytes) + more);
       Select(t.b, t.a.ReinterpretCast<uint8_t>(), t.a, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, kCount);  // @ub_reserved
     }},
    {"overwrite", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.third, kBytes);
       Duplicate(t.b, 0, kCount + more);  // @overwrite
     }},
    {"overread", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.third, 2 * kBytes);
       Abs(t.third.Get<float>(), t.a, kCount + more);  // @overread
     }},
    {"tail", [](Trials& t, int more) {
       DataCopy(t.b, t.x[more * 7], kCount);  // @tail
     }},
    {"near_end", [](Trials& t, int more) {
       DataCopy(t.b, t.x[more * 8], kCount);  // @near_end
     }},
    {"far", [](Trials& t, int more) {
       DataCopy(t.b, t.x[more * int64_t{UINT32_MAX}], kCount);  // @far
     }},
    {"before", [](Trials& t, int more) {
       DataCopy(t.b, t.x[-more], kCount);  // @before
     }},
    {"raw", [](Trials& t, int more) {
       t.b.SetValue(0, t.x.GetPhyAddr()[more * 1000]);  // @raw
     }},
    {"workspace", [](Trials& t, int more) {
       if (t.core == 0) DataCopy(t.workspace[1024 - kCount + (more * 128)], t.a, kCount);  // @workspace
     }},
    {"misaligned", [](Trials& t, int more) {
       Abs(t.b[8 + more], t.a, 8);  // @misaligned
     }},
    {"bad_argument", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.third, kBytes);
       DataCopyPad(t.b, t.x, DataCopyExtParams(1, 4, 0, 0, 0), {true, 8 + more, 0, 0});  // @bad_argument
     }},
    {"no_buffer", [](Trials& t, int) {
       Abs(t.bad ? LocalTensor<float>() : t.b, t.a, kCount);  // @no_buffer
     }},
    {"type", [](Trials& t, int) {
       if (t.bad) Abs(t.b.ReinterpretCast<int32_t>(), t.a.ReinterpretCast<int32_t>(), kCount);  // @type
       Relu(t.b.ReinterpretCast<int32_t>(), t.a.ReinterpretCast<int32_t>(), kCount);
     }},
    {"rounding", [](Trials& t, int) {
       Cast(t.b.ReinterpretCast<int32_t>(), t.a, t.bad ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, kCount);  // @rounding
     }},
    {"short_copy", [](Trials& t, int more) {
       DataCopy(t.b, t.x, 8 + more);  // @short_copy
     }},
    {"repeats", [](Trials& t, int more) {
       Duplicate(t.b, 0, kCount, 255 + more, 1, 0);  // @repeats
     }},
    {"short_compare", [](Trials& t, int more) {
       Compare(t.b.ReinterpretCast<uint8_t>(), t.a, t.a, CMPMODE::EQ, kCount - more);  // @short_compare
     }},
    {"unwritten", [](Trials& t, int more) {
       DataCopyPad(t.y, t.a, DataCopyExtParams(1, kBytes - (more * 4), 0, 0, 0));  // @unwritten
     }, true},
    {"uninitialised", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.third, 2 * kBytes);
       const LocalTensor<float> c = t.third.Get<float>();
       Abs(c[kCount], c[kCount], kCount);  // padding, which reaches no output
       Duplicate(t.b, 0, kCount - more);
       PipeBarrier<PIPE_V>();
       Add(c, t.a, t.b, kCount);  // @uninitialised
       t.Store(c);
     }, true},
    {"atomic_start", [](Trials& t, int) {
       if (!t.bad) InitGlobalMemory(t.y, kCount, 0);
       SetAtomicAdd<float>();
       DataCopy(t.y, t.a, kCount);  // @atomic_start
     }, true},
    {"scratch", [](Trials& t, int) {
       t.pipe.InitBuffer(t.third, kBytes);
       Tanh(t.b, t.a, t.bad ? t.second.Get<uint8_t>() : t.third.Get<uint8_t>(), kCount);  // @scratch
     }},
    {"overlap", [](Trials& t, int more) {
       Duplicate(t.b, 0, kCount);
       PipeBarrier<PIPE_V>();
       Abs(t.b, t.b[8], 8 + more);  // @overlap
     }},
    {"pipe_race", [](Trials& t, int) {
       Adds(t.b, t.a, 0, kCount);  // @other:pipe_race
       t.bad ? Order<HardEvent::V_MTE2>() : Order<HardEvent::V_MTE3>();
       DataCopy(t.y, t.b, kCount);  // @pipe_race
     }, true},
    {"reuse", [](Trials& t, int) {
       DataCopy(t.y, t.a, kCount);  // @other:reuse
       if (!t.bad) Order<HardEvent::MTE3_MTE2>();
       DataCopy(t.a, t.x, kCount);  // @reuse
     }, true},
    {"queue_order", [](Trials& t, int) {
       TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> through;
       t.pipe.InitBuffer(t.queue, 1, kBytes);
       t.pipe.InitBuffer(through, 1, kBytes);
       const LocalTensor<float> values = t.bad ? t.queue.AllocTensor<float>() : through.AllocTensor<float>();
       DataCopy(values, t.x, kCount);  // @other:queue_order
       t.bad ? t.queue.EnQue(values) : through.EnQue(values);
       DataCopy(t.y, t.bad ? t.queue.DeQue<float>() : through.DeQue<float>(), kCount);  // @queue_order
     }, true},
    {"auto_sync", [](Trials& t, int) {
       Adds(t.b, t.a, 1, kCount);  // @other:auto_sync
       if (!t.bad) PipeBarrier<PIPE_V>();
       Adds(t.b, t.b, 1, kCount);  // @auto_sync
     }},
    {"core_race", [](Trials& t, int) {
       DataCopy(t.workspace[t.core * kCount], t.a, kCount);  // @other:core_race
       if (!t.bad) SyncAll();
       if (t.core == 1) DataCopy(t.b, t.workspace, kCount);  // @core_race
     }},
    {"shared_block", [](Trials& t, int more) {
       DataCopyPad(t.workspace[t.core], t.a, DataCopyExtParams(1, 4 + (more * 4), 0, 0, 0));  // @shared_block
     }},
    {"same_value", [](Trials& t, int) {
       Duplicate(t.b, 1, kCount);
       Order<HardEvent::V_MTE3>();
       DataCopy(t.workspace[t.bad ? 0 : t.core * kCount], t.b, kCount);  // @same_value
     }},
    {"atomics", [](Trials& t, int) {
       if (t.core == 0 || !t.bad) SetAtomicAdd<float>();
       DataCopy(t.workspace, t.a, kCount);  // @atomics
       SetAtomicNone();
     }},
    {"written_input", [](Trials& t, int more) {
       if (t.core == 1) DataCopy(t.x[-more], t.a, 8);  // @written_input
     }},
    {"unflushed", [](Trials& t, int) {
       if (t.core == 0) t.workspace.SetValue(0, 1);  // @other:unflushed
       if (!t.bad) Flush(t.workspace);
       SyncAll();
       if (t.core == 1) DataCopy(t.b, t.workspace, 8);  // @unflushed
     }},
    {"shared_line", [](Trials& t, int more) {
       t.workspace.SetValue(t.core * (16 - more), 1);  // @shared_line
     }},
    {"lone_barrier", [](Trials& t, int) {
       if (t.core == 0 || !t.bad) SyncAll();  // @lone_barrier
     }},
    {"lone_wait", [](Trials& t, int more) {
       SetFlag<HardEvent::V_MTE3>(0);
       WaitFlag<HardEvent::V_MTE3>(0);
       if (!t.bad) SetFlag<HardEvent::V_MTE3>(more);
       WaitFlag<HardEvent::V_MTE3>(0);  // @lone_wait
     }},
    {"cross_core", [](Trials& t, int more) {
       DataCopy(t.workspace[t.core * kCount], t.a, kCount);
       CrossCoreSetFlag<0, PIPE_MTE3>(3 + (more * t.core));
       CrossCoreWaitFlag(3);  // @cross_core
       DataCopy(t.b, t.workspace[(1 - t.core) * kCount], kCount);
     }},
    {"polling", [](Trials& t, int) {
       // Each core waits for the other in turn, and the data is ordered only through the flags.
       for (int64_t turn = 0; turn < 2; ++turn) {
         const GlobalTensor<float> flag = t.workspace[512 + (16 * turn)];
         if (t.core == turn) {
           DataCopy(t.workspace[turn * kCount], t.a, kCount);
           Order<HardEvent::MTE3_S>();
           flag.SetValue(0, t.bad ? 6 : 7);
           Flush(flag);
           continue;
         }
         while (flag.GetValue(0) != 7) Flush(flag);  // @polling
         DataCopy(t.b, t.workspace[turn * kCount], kCount);
       }
     }},
    {"barrier", [](Trials&, int) {
       SyncAll();  // @barrier
     }},
    {"no_free_buffer", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.queue, 2 - more, kBytes);
       t.queue.AllocTensor<float>();
       t.queue.AllocTensor<float>();  // @no_free_buffer
     }},
    {"full_queue", [](Trials& t, int) {
       t.pipe.InitBuffer(t.queue, 2, kBytes);
       t.queue.EnQue(t.queue.AllocTensor<float>());
       if (!t.bad) t.queue.DeQue<float>();
       t.queue.EnQue(t.queue.AllocTensor<float>());  // @full_queue
     }},
    {"empty_queue", [](Trials& t, int) {
       t.pipe.InitBuffer(t.queue, 1, kBytes);
       if (!t.bad) t.queue.EnQue(t.queue.AllocTensor<float>());
       t.queue.DeQue<float>();  // @empty_queue
     }},
    {"free_twice", [](Trials& t, int) {
       t.pipe.InitBuffer(t.queue, 1, kBytes);
       const LocalTensor<float> values = t.queue.AllocTensor<float>();
       if (t.bad) t.queue.FreeTensor(values);
       t.queue.FreeTensor(values);  // @free_twice
     }},
    {"foreign", [](Trials& t, int) {
       t.pipe.InitBuffer(t.queue, 1, kBytes);
       t.queue.FreeTensor(t.bad ? t.b : t.queue.AllocTensor<float>());  // @foreign
     }},
    {"ninth_event", [](Trials& t, int more) {
       for (int event = 0; event < 8 + more; ++event) t.pipe.AllocEventID<HardEvent::V_S>();  // @ninth_event
     }},
    {"many_buffers", [](Trials& t, int more) {
       t.pipe.InitBuffer(t.queue, 62 + more, 32);  // @many_buffers
     }},
    {"second_pipe", [](Trials& t, int) {
       t.Store(t.a);
       if (!t.bad) t.pipe.Destroy();
       const TPipe other;  // @second_pipe
     }, true},
    {"set_twice", [](Trials&, int more) {
       SetFlag<HardEvent::V_S>(0);
       SetFlag<HardEvent::V_S>(1 - more);  // @set_twice
       WaitFlag<HardEvent::V_S>(0);
       WaitFlag<HardEvent::V_S>(1 - more);
     }},
    {"left_set", [](Trials& t, int) {
       SetFlag<HardEvent::V_S>(0);  // @left_set
       if (!t.bad) WaitFlag<HardEvent::V_S>(0);
     }},
    {"many_sets", [](Trials&, int more) {
       for (int set = 0; set < 15 + more; ++set) CrossCoreSetFlag<0, PIPE_V>(1);  // @many_sets
     }},
    {"division", [](Trials& t, int more) {
       t.b.SetValue(0, t.core % (1 - more));  // @division
     }},
    {"null", [](Trials& t, int) {
       float own = 0;
       *(t.bad ? nullptr : &own) = 1;  // @null
     }},
    {"trap", [](Trials& t, int) {
       ascendc_assert(!t.bad);  // @trap
     }},
    {"scalar_loop", [](Trials&, int more) {
       for (uint8_t step = 0; step < 255 + more; ++step) continue;  // @scalar_loop NOLINT
     }},
    {"vector_loop", [](Trials& t, int more) {
       for (uint8_t step = 0; step < 255 + more; ++step) Duplicate(t.b, 0, 0);  // @vector_loop NOLINT
     }},
    {"sleep_loop", [](Trials& t, int) {
       do usleep(1000); while (t.bad);  // @sleep_loop
     }},
    {"new_loop", [](Trials& t, int) {
       do t.leaked = new char[1 << 24]; while (t.bad);  // @new_loop NOLINT
       delete[] t.leaked;
     }},
    {"malloc_loop", [](Trials& t, int) {
       do *(t.leaked = static_cast<char*>(malloc(1 << 24))) = 1; while (t.bad);  // @malloc_loop NOLINT
       free(t.leaked);
     }},
    {"recursion", [](Trials& t, int more) {
       Descend(t, 1000, 1 - more);
     }},
    {"print_loop", [](Trials& t, int) {
       do PRINTF("core %d\n", t.core); while (t.bad);  // @print_loop
     }},
    {"c_print_loop", [](Trials& t, int) {
       do printf("here\n"); while (t.bad);  // @c_print_loop
     }},
    {"wrong", [](Trials& t, int more) {
       Adds(t.b, t.a, static_cast<float>(more * t.core) / 64, kCount);
       PipeBarrier<PIPE_ALL>();
       DataCopy(t.y, t.b, kCount);  // @wrong
     }, true},
};
// clang-format on

}  // namespace

extern "C" __global__ __aicore__ void faults(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ProbeTiling);
  GET_TILING_DATA(plan, tiling);
  Trials trials(x, y, workspace, plan.is_faulty);
  for (const Trial& trial : kTrials) {
    if (!plan.Is(trial.name)) continue;
    trial.run(trials, plan.is_faulty ? 1 : 0);
    if (!trial.stores) trials.Store(trials.a);
  }
}
