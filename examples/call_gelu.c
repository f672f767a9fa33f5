// Calls examples/gelu.mlir from C, directly and then as a CUDA graph:
//
//   tile-compile gelu.mlir --target=sm_90 --emit=library -o libgelu.so
//   cc call_gelu.c -I. -I/usr/local/cuda/include -L. -lgelu -lcuda -o call_gelu
//   LD_LIBRARY_PATH=. ./call_gelu

#include "libgelu.h"

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { Length = 5 };

static void check(TileStatus status) {
  if (status == TILE_OK)
    return;
  fprintf(stderr, "gelu: %s\n", gelu_message());
  exit(1);
}

static void checkCuda(CUresult result) {
  const char *name = "unknown error";
  if (result == CUDA_SUCCESS)
    return;
  cuGetErrorName(result, &name);
  fprintf(stderr, "CUDA: %s\n", name);
  exit(1);
}

static void print(const char *label, CUdeviceptr data, CUstream stream) {
  uint16_t values[Length];
  checkCuda(cuMemcpyDtoHAsync(values, data, sizeof values, stream));
  check(gelu_status(stream));
  printf("%s:", label);
  for (int i = 0; i < Length; ++i) {
    // A bf16 is the upper half of a float.
    uint32_t bits = (uint32_t)values[i] << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    printf(" %.3f", value);
  }
  printf("\n");
}

int main(void) {
  // The thread has no CUDA context yet, so this also gives it one.
  check(gelu_init());

  // -2, -1, 0, 1 and 2.
  const uint16_t input[Length] = {0xc000, 0xbf80, 0x0000, 0x3f80, 0x4000};
  CUstream stream;
  CUdeviceptr data;
  checkCuda(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  checkCuda(cuMemAllocAsync(&data, sizeof input, stream));
  checkCuda(cuMemcpyHtoDAsync(data, input, sizeof input, stream));

  check(gelu(stream, (void *)data, Length));
  print("gelu(x)", data, stream);

  CUgraph graph;
  CUgraphExec executable;
  checkCuda(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
  check(gelu(stream, (void *)data, Length));
  checkCuda(cuStreamEndCapture(stream, &graph));
  checkCuda(cuGraphInstantiate(&executable, graph, 0));
  checkCuda(cuGraphLaunch(executable, stream));
  print("gelu(gelu(x))", data, stream);

  checkCuda(cuGraphExecDestroy(executable));
  checkCuda(cuGraphDestroy(graph));
  checkCuda(cuMemFreeAsync(data, stream));
  checkCuda(cuStreamDestroy(stream));
  return 0;
}
