// RUN: tile-opt %s --tile-unroll | FileCheck %s
// RUN: tile-opt %s --tile-unroll=registers=4 | FileCheck %s --check-prefix=TIGHT

!buffer = memref<?xf32, strided<[1], offset: ?>>
!small = memref<4xf32, #gpu.address_space<private>>
!huge = memref<4096xf32, #gpu.address_space<private>>

gpu.module @tile__kernels {
  // CHECK-LABEL: func @small_tile(
  // CHECK-NOT: scf.for
  // CHECK-COUNT-4: memref.load %arg0
  // CHECK-COUNT-4: math.exp
  // TIGHT-LABEL: func @small_tile(
  // TIGHT-COUNT-2: memref.load %arg0
  // TIGHT-NOT: memref.load
  // TIGHT: math.exp
  // TIGHT-COUNT-2: memref.load %arg0
  gpu.func @small_tile(%from: !buffer) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4 = arith.constant 4 : index
    %tile = memref.alloca() : !small
    scf.for %r = %c0 to %c4 step %c1 {
      %x = memref.load %from[%r] : !buffer
      %y = math.exp %x : f32
      memref.store %y, %tile[%r] : !small
    }
    %last = memref.load %tile[%c1] : !small
    memref.store %last, %from[%c0] : !buffer
    gpu.return
  }

  // CHECK-LABEL: func @huge_tile(
  // CHECK: scf.for {{.*}} to %c4096 step
  gpu.func @huge_tile(%from: !buffer) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c4096 = arith.constant 4096 : index
    %tile = memref.alloca() : !huge
    scf.for %r = %c0 to %c4096 step %c1 {
      %x = memref.load %from[%r] : !buffer
      memref.store %x, %tile[%r] : !huge
    }
    gpu.return
  }

  // CHECK-LABEL: func @unknown_trips(
  // CHECK: %[[MOST:.+]] = scf.for {{.*}} to %[[SPLIT:[a-z0-9_]+]] step %c8
  // CHECK-COUNT-8: memref.load
  // CHECK-COUNT-8: arith.addf
  // CHECK: scf.for %{{[a-z0-9_]+}} = %[[SPLIT]] to %arg1 step %c1 iter_args(%{{[a-z0-9_]+}} = %[[MOST]])
  // TIGHT-LABEL: func @unknown_trips(
  // TIGHT: scf.for {{.*}} step %c2
  gpu.func @unknown_trips(%m: !buffer, %n: index {tile.range = array<i64: 0, 1000000>}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %sum = scf.for %k = %c0 to %n step %c1 iter_args(%partial = %zero) -> f32 {
      %x = memref.load %m[%k] : !buffer
      %next = arith.addf %partial, %x : f32
      scf.yield %next : f32
    }
    memref.store %sum, %m[%c0] : !buffer
    gpu.return
  }

  // CHECK-LABEL: func @loop_with_barrier(
  // CHECK: scf.for {{.*}} to %arg1 step %c1
  // CHECK-NOT: scf.for
  gpu.func @loop_with_barrier(%m: !buffer, %n: index {tile.range = array<i64: 0, 1000000>}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    scf.for %k = %c0 to %n step %c1 {
      %x = memref.load %m[%k] : !buffer
      gpu.barrier
      memref.store %x, %m[%c0] : !buffer
    }
    gpu.return
  }

  // CHECK-LABEL: func @load_stays_behind_store(
  // CHECK: memref.load %arg0
  // CHECK-NEXT: memref.store
  // CHECK-NEXT: memref.load %arg0
  gpu.func @load_stays_behind_store(%from: !buffer, %to: !buffer, %i: index, %j: index) kernel {
    %x = memref.load %from[%i] : !buffer
    memref.store %x, %to[%i] : !buffer
    %y = memref.load %from[%j] : !buffer
    memref.store %y, %to[%j] : !buffer
    gpu.return
  }

  // CHECK-LABEL: func @invariant_load_passes_store(
  // CHECK-COUNT-2: memref.load
  // CHECK-COUNT-2: memref.store
  gpu.func @invariant_load_passes_store(%from: !buffer {llvm.noalias, llvm.readonly}, %to: !buffer,
                                        %i: index, %j: index) kernel {
    %x = memref.load %from[%i] : !buffer
    memref.store %x, %to[%i] : !buffer
    %y = memref.load %from[%j] : !buffer
    memref.store %y, %to[%j] : !buffer
    gpu.return
  }

  // CHECK-LABEL: func @load_stays_behind_barrier(
  // CHECK: gpu.barrier
  // CHECK-NEXT: memref.load
  gpu.func @load_stays_behind_barrier(%m: !buffer, %i: index, %j: index) kernel {
    %x = memref.load %m[%i] : !buffer
    %e = math.exp %x : f32
    gpu.barrier
    %y = memref.load %m[%j] : !buffer
    %sum = arith.addf %e, %y : f32
    memref.store %sum, %m[%i] : !buffer
    gpu.return
  }

  // CHECK-LABEL: func @independent_trips(
  // CHECK-COUNT-2: memref.load
  // CHECK-COUNT-2: memref.store
  gpu.func @independent_trips(%m: !buffer) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    scf.for %k = %c0 to %c2 step %c1 {
      %x = memref.load %m[%k] : !buffer
      %y = arith.negf %x : f32
      memref.store %y, %m[%k] : !buffer
    } {tile.independent}
    gpu.return
  }
}
