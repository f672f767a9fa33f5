//===- library-client.c - Calls the library of program.mlir ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// The command line includes the library's header.

#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status) {
  if (status == 0)
    return;
  printf("failed with %d: %s\n", status, frozen_message());
  exit(1);
}

int main(void) {
  const int32_t given[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}};
  int32_t result[12][4] = {{0}};
  CUstream stream;
  CUdeviceptr in, out;
  check(frozen_init());
  check(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
  check(cuMemAllocAsync(&in, sizeof given, stream));
  check(cuMemAllocAsync(&out, sizeof result, stream));
  check(cuMemcpyHtoDAsync(in, given, sizeof given, stream));
  check(cuMemcpyHtoDAsync(out, result, sizeof result, stream));

  check(frozen_set_param("offset", 40));
  check(program(stream, (void *)in, 2, (void *)out, 12, 4, -1));
  check(cuMemcpyDtoHAsync(result, out, sizeof result, stream));
  check(frozen_status(stream));
  for (int i = 0; i < 8; ++i)
    printf("%d ", result[i / 4][i % 4]);
  printf("%d\n", result[6][0]);

  TileStatus status = program(stream, (void *)in, 1, (void *)out, 12, 4, -1);
  check(status != TILE_ASSERTION_FAILED);
  printf("%d %s\n", status, frozen_message());
  status = frozen_set_float_param("offset", 0.5);
  check(status != TILE_INVALID_ARGUMENT);
  printf("%d %s\n", status, frozen_message());
  return TILE_OK;
}
