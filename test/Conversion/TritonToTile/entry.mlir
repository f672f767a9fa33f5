// RUN: tile-opt %s --split-input-file --convert-triton-to-tile | FileCheck %s
// RUN: tile-opt %s --split-input-file --convert-triton-to-tile='raise-accesses=false threads=64' \
// RUN:   | FileCheck %s --check-prefix=GATHERS --implicit-check-not=tile.view

// CHECK-LABEL: func.func @fused_copy(
// CHECK-SAME: %[[X:.*]]: memref<?xf16>, %[[N:.*]]: i32, %[[GX:[a-z0-9]*]]: index, %[[GY:.*]]: index, %[[GZ:.*]]: index)
// CHECK-SAME: tile.source_name = "fused__copy"
// CHECK: tile.aligned %[[X]], 16
// CHECK: cf.assert {{.*}} "argument 1 must be a multiple of 8,
// CHECK: %[[SIZE:.*]] = arith.index_cast %[[N]]
// CHECK: scf.if
// CHECK-NEXT: %[[VIEW:.*]] = tile.view %[[X]] offset %c0 sizes [%[[SIZE]]] strides [%c1]
// CHECK-NEXT: tile.launch (%[[ID:[a-z0-9]*]], {{.*}}) in (%[[GX]], %[[GY]], %[[GZ]]) threads(256)
// CHECK-NEXT: %[[AT:.*]] = arith.muli %[[ID]], %c64
// CHECK-NEXT: tile.load %[[VIEW]][%[[AT]]]
// CHECK: tile.store {{.*}}, %[[VIEW]][%[[AT]]]
// CHECK: else
// CHECK: %[[SUM:.*]] = arith.addi {{.*}} : tensor<64xi32>
// CHECK: %[[WIDE:.*]] = arith.extsi %[[SUM]]
// CHECK: tile.gather %[[X]][%[[WIDE]]] mask
// GATHERS: threads(64)
// GATHERS: tile.gather
module attributes {"ttg.num-warps" = 8 : i32} {
  tt.func public @fused__copy(%x: !tt.ptr<f16> {tt.divisibility = 16 : i32},
                              %n: i32 {tt.divisibility = 8 : i32}) {
    %c64 = arith.constant 64 : i32
    %id = tt.get_program_id x : i32
    %first = arith.muli %id, %c64 : i32
    %firsts = tt.splat %first : i32 -> tensor<64xi32>
    %range = tt.make_range {end = 64 : i32, start = 0 : i32} : tensor<64xi32>
    %i = arith.addi %firsts, %range : tensor<64xi32>
    %ns = tt.splat %n : i32 -> tensor<64xi32>
    %mask = arith.cmpi slt, %i, %ns : tensor<64xi32>
    %xs = tt.splat %x : !tt.ptr<f16> -> tensor<64x!tt.ptr<f16>>
    %at = tt.addptr %xs, %i : tensor<64x!tt.ptr<f16>>, tensor<64xi32>
    %v = tt.load %at, %mask : tensor<64x!tt.ptr<f16>>
    %w = arith.negf %v : tensor<64xf16>
    tt.store %at, %w, %mask : tensor<64x!tt.ptr<f16>>
    tt.return
  }
}

// -----

// A loop that moves all pointers alike carries one scalar, and none in blocks.
// A store that repeats an address stays a scatter.

// CHECK-LABEL: func.func @carried(
// CHECK: scf.for %[[K:[a-z0-9]*]] = %c0 to %{{.*}} step %c16 {
// CHECK-NEXT: tile.load %{{.*}}[%[[K]]] {in_bounds = array<i1: true>}
// CHECK: tile.scatter
// CHECK: else
// CHECK: scf.for {{.*}} -> (i64) {
tt.func public @carried(%x: !tt.ptr<f32>, %y: !tt.ptr<f32>, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c16 = arith.constant 16 : i32
  %step = arith.constant dense<16> : tensor<16xi32>
  %range = tt.make_range {end = 16 : i32, start = 0 : i32} : tensor<16xi32>
  %xs = tt.splat %x : !tt.ptr<f32> -> tensor<16x!tt.ptr<f32>>
  %ys = tt.splat %y : !tt.ptr<f32> -> tensor<16x!tt.ptr<f32>>
  %first = tt.addptr %xs, %range : tensor<16x!tt.ptr<f32>>, tensor<16xi32>
  %last = scf.for %k = %c0 to %n step %c16 iter_args(%at = %first) -> (tensor<16x!tt.ptr<f32>>) : i32 {
    %v = tt.load %at : tensor<16x!tt.ptr<f32>>
    tt.store %ys, %v : tensor<16x!tt.ptr<f32>>
    %next = tt.addptr %at, %step : tensor<16x!tt.ptr<f32>>, tensor<16xi32>
    scf.yield %next : tensor<16x!tt.ptr<f32>>
  }
  tt.return
}

// -----

// Elements that wrap round are read as they are where the kernel uses them.

// CHECK-LABEL: func.func @wrapped_and_stored(
// CHECK: arith.remsi
// CHECK: tile.gather
// CHECK: tile.store
// CHECK: else
tt.func public @wrapped_and_stored(%x: !tt.ptr<f32>, %y: !tt.ptr<f32>, %n: i32) {
  %range = tt.make_range {end = 16 : i32, start = 0 : i32} : tensor<16xi32>
  %ns = tt.splat %n : i32 -> tensor<16xi32>
  %i = arith.remsi %range, %ns : tensor<16xi32>
  %xs = tt.splat %x : !tt.ptr<f32> -> tensor<16x!tt.ptr<f32>>
  %ys = tt.splat %y : !tt.ptr<f32> -> tensor<16x!tt.ptr<f32>>
  %from = tt.addptr %xs, %i : tensor<16x!tt.ptr<f32>>, tensor<16xi32>
  %to = tt.addptr %ys, %range : tensor<16x!tt.ptr<f32>>, tensor<16xi32>
  %v = tt.load %from : tensor<16x!tt.ptr<f32>>
  %mask = arith.cmpi sle, %range, %ns : tensor<16xi32>
  tt.store %to, %v, %mask : tensor<16x!tt.ptr<f32>>
  tt.return
}
