// RUN: tile-opt %s --pass-pipeline='builtin.module(gpu.module(gpu.func(ipu-split-loops,ipu-take-turns)))' | FileCheck %s

gpu.module @kernels {
  // Trips past the guard would do nothing, so they go.
  // CHECK-LABEL: @guard_becomes_bound
  // CHECK:      %[[END:.*]] = arith.maxsi %{{.*}}, %c0
  // CHECK:      scf.for %{{.*}} = %c0 to %{{.*}} step
  // CHECK-NEXT:   arith.muli
  // CHECK-NEXT:   memref.store
  // CHECK-NOT:  scf.
  gpu.func @guard_becomes_bound(%x: memref<?xf32>, %v: f32, %n: index {tile.range = array<i64: 0, 99>}) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c6 = arith.constant 6 : index
    scf.for %i = %c0 to %c6 step %c1 {
      %at = arith.muli %i, %c6 : index
      %inside = arith.cmpi slt, %at, %n : index
      scf.if %inside {
        memref.store %v, %x[%at] : memref<?xf32>
      }
    }
    gpu.return
  }

  // CHECK-LABEL: @digits_become_loops
  // CHECK:      scf.for %[[ROW:.*]] = %c0 to %c2
  // CHECK-NEXT:   scf.for %[[COLUMN:.*]] = %c0 to %c3
  // CHECK-NEXT:     memref.load %{{.*}}[%[[ROW]]]
  // CHECK-NEXT:     memref.store %{{.*}}[%[[COLUMN]]]
  gpu.func @digits_become_loops(%x: memref<?xf32>, %y: memref<?xf32>) kernel {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %c6 = arith.constant 6 : index
    scf.for %i = %c0 to %c6 step %c1 {
      %row = arith.divui %i, %c3 : index
      %column = arith.remui %i, %c3 : index
      %v = memref.load %x[%row] : memref<?xf32>
      memref.store %v, %y[%column] : memref<?xf32>
    }
    gpu.return
  }

  // CHECK-LABEL: @half_a_word
  // CHECK:      vector.store
  // CHECK:      scf.for %{{.*}} = %c-1 to %[[WORKER:.*]] step
  // CHECK-NEXT:   gpu.barrier
  // CHECK:      memref.store
  // CHECK-NEXT: memref.load
  // CHECK-NEXT: arith.addi
  // CHECK-NEXT: memref.store
  // CHECK:      scf.for %{{.*}} = %[[WORKER]] to %c6
  // CHECK-NEXT:   gpu.barrier
  gpu.func @half_a_word(%x: memref<?xf16>, %counts: memref<?xi32>, %both: vector<2xf16>, %one: f16, %n: i32) kernel {
    %t = gpu.thread_id x
    vector.store %both, %x[%t] {alignment = 4} : memref<?xf16>, vector<2xf16>
    memref.store %one, %x[%t] : memref<?xf16>
    %old = memref.atomic_rmw addi %n, %counts[%t] : (i32, memref<?xi32>) -> i32
    gpu.return
  }
}
