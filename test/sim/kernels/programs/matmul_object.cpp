// Products through the Matmul object, in which each core takes `singleCoreM` rows. The first argument is the form of
// the kernel, and the others replace fields of the tiling, as FIELD=VALUE.

#include <map>
#include <string>

#include "kernel_operator.h"
#include "lib/matmul_intf.h"
#include "product.h"

using namespace AscendC;

struct Job {
  uint8_t* a;
  uint8_t* b;
  uint8_t* bias;
  uint8_t* c;
  TCubeTiling tiling;
};

template <class In, class Sum, bool kTransposes = false, TPosition kTarget = TPosition::GM>
struct Share {
  /// Returns false on a core that has no rows.
  bool Start(const Job& job) {
    const TCubeTiling& tiling = job.tiling;
    const int64_t row = GetBlockIdx() * tiling.singleCoreM;
    if (row >= tiling.M) return false;
    object.SetTensorA(TensorAt<In>(job.a)[row * tiling.Ka]);
    object.SetTensorB(TensorAt<In>(job.b), kTransposes);
    object.SetBias(TensorAt<Sum>(job.bias));
    object.SetTail(min(tiling.singleCoreM, static_cast<int>(tiling.M - row)));
    c = TensorAt<Sum>(job.c)[row * tiling.N];
    return true;
  }

  Matmul<MatmulType<TPosition::GM, CubeFormat::ND, In>,
         MatmulType<TPosition::GM, CubeFormat::ND, In, kTransposes && sizeof(In) != 2>,
         MatmulType<kTarget, CubeFormat::ND, Sum>, MatmulType<TPosition::GM, CubeFormat::ND, Sum>>
      object;
  GlobalTensor<Sum> c;
};

template <class In, class Sum, bool kTransposes>
__global__ __aicore__ void at_once(Job job) {
  TPipe pipe;
  Share<In, Sum, kTransposes> share;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), share.object, &job.tiling);
  if (share.Start(job)) share.object.IterateAll(share.c);
}

__global__ __aicore__ void tile_by_tile(Job job) {
  TPipe pipe;
  Share<half, float> share;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), share.object, &job.tiling);
  if (!share.Start(job)) return;
  while (share.object.Iterate()) share.object.GetTensorC(share.c);
}

/// Takes each tile into UB, and doubles it there. It needs whole tiles, in the order that `iterateOrder` 0 gives.
__global__ __aicore__ void through_ub(Job job) {
  const TCubeTiling& tiling = job.tiling;
  const int size = tiling.baseM * tiling.baseN;
  TPipe pipe;
  TQue<TPosition::VECOUT, 1> queue;
  pipe.InitBuffer(queue, 1, size * sizeof(float));
  Share<half, float, false, TPosition::VECIN> share;
  REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), share.object, &job.tiling);
  if (!share.Start(job)) return;
  const int down = tiling.singleCoreM / tiling.baseM;
  for (int step = 0; share.object.Iterate(); ++step) {
    LocalTensor<float> tile = queue.AllocTensor<float>();
    share.object.GetTensorC(tile, 0, true);
    Add(tile, tile, tile, size);
    queue.EnQue(tile);
    tile = queue.DeQue<float>();
    const int first = (step % down * tiling.baseM * tiling.N) + (step / down * tiling.baseN);
    DataCopy(share.c[first], tile, DataCopyParams(tiling.baseM, tiling.baseN / 8, 0, (tiling.N - tiling.baseN) / 8));
    queue.FreeTensor(tile);
  }
}

template <class In, class Sum>
Job JobOf(const Product& product, const TCubeTiling& tiling) {
  return {OnDevice<In>(product.a), OnDevice<In>(product.b), OnDevice<Sum>(product.bias), product.Room<Sum>(), tiling};
}

template <class In, class Sum, bool kTransposes = false>
void RunAtOnce(Product product, const TCubeTiling& tiling, int blocks) {
  product.has_transposed_b = kTransposes;
  const Job job = JobOf<In, Sum>(product, tiling);
  ICPU_RUN_KF((at_once<In, Sum, kTransposes>), blocks, job);
  product.Judge<Sum>(job.c, [](int sum) { return sum; });
}

int main(int count, char** arguments) {
  std::map<std::string, int> given;
  for (int index = 2; index < count; ++index) {
    const std::string word = arguments[index];
    given[word.substr(0, word.find('='))] = std::stoi(word.substr(word.find('=') + 1));
  }
  const auto value = [&](const char* name, int usual) { return given.emplace(name, usual).first->second; };
  const Product product(value("m", 128), value("n", 96), value("k", 80));
  TCubeTiling tiling;
#define FIELD(name, usual) tiling.name = value(#name, usual)
  FIELD(M, product.m);
  FIELD(N, product.n);
  FIELD(Ka, product.k);
  FIELD(Kb, product.k);
  FIELD(singleCoreM, (product.m + 3) / 4);
  FIELD(singleCoreN, product.n);
  FIELD(singleCoreK, product.k);
  FIELD(baseM, 16);
  FIELD(baseN, 32);
  FIELD(baseK, 32);
  FIELD(depthA1, 1);
  FIELD(depthB1, 1);
  FIELD(stepM, 1);
  FIELD(stepN, 1);
  FIELD(dbL0A, 2);
  FIELD(dbL0B, 2);
  FIELD(dbL0C, 1);
  FIELD(isBias, 1);
  FIELD(iterateOrder, 0);

  const std::string form = arguments[1];
  const int blocks = value("blocks", 2);
  if (form == "float16") RunAtOnce<half, float>(product, tiling, blocks);
  if (form == "transposed") RunAtOnce<half, float, true>(product, tiling, blocks);
  if (form == "float32") RunAtOnce<float, float, true>(product, tiling, blocks);
  if (form == "int8") RunAtOnce<int8_t, int32_t>(product, tiling, blocks);
  if (form != "tiles" && form != "ub") return 0;
  const Job job = JobOf<half, float>(product, tiling);
  if (form == "tiles") ICPU_RUN_KF(tile_by_tile, blocks, job);
  if (form == "ub") ICPU_RUN_KF(through_ub, blocks, job);
  product.Judge<float>(job.c, [&](int sum) { return form == "ub" ? 2 * sum : sum; });
}
