// RUN: tile-opt %s --tile-coalesce --mlir-print-local-scope | FileCheck %s \
// RUN:   --implicit-check-not=tile.convert_layout

// Width follows what the host has established.
// CHECK-LABEL: func @alignment(
// CHECK: tile.store %{{[a-z0-9_]+}}, %arg0[%c0] : {{.*}} lanes = [32:0*1]
// CHECK: tile.store {{.*}} {width = 4 : i64} {{.*}} lanes = [32:0*4]
// CHECK: tile.store {{.*}} {width = 8 : i64} {{.*}} lanes = [32:0*8]
func.func @alignment(%m: memref<?xf16>, %n: index) {
  %c0 = arith.constant 0 : index
  %t = arith.constant dense<1.0> : tensor<1024xf16>
  tile.launch (%i) in (%n) threads(128) { tile.store %t, %m[%c0] : tensor<1024xf16>, memref<?xf16> }
  %by8 = tile.aligned %m, 8 : memref<?xf16>
  cf.assert %by8, "misaligned"
  tile.launch (%i) in (%n) threads(128) { tile.store %t, %m[%c0] : tensor<1024xf16>, memref<?xf16> }
  %by64 = tile.aligned %m, 64 : memref<?xf16>
  cf.assert %by64, "misaligned"
  tile.launch (%i) in (%n) threads(128) { tile.store %t, %m[%c0] : tensor<1024xf16>, memref<?xf16> }
  return
}

// The buffers are aligned, but these accesses are not.
// CHECK-LABEL: func @misaligned(
// CHECK-NOT: width
// CHECK: return
func.func @misaligned(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %t = arith.constant dense<1.0> : tensor<1024xf32>
  %odd = memref.alloc() : memref<8x1009xf32>
  %even = memref.alloc() : memref<8x2048xf32>
  tile.launch (%i) in (%n) threads(128) {
    tile.store %t, %odd[%i, %c0] : tensor<1024xf32>, memref<8x1009xf32>
    tile.store %t, %even[%i, %c1] : tensor<1024xf32>, memref<8x2048xf32>
  }
  return
}

!columns = memref<64x64xf32, strided<[1, 64]>>

// CHECK-LABEL: func @column_major(
// CHECK: tile.store {{.*}} lanes = [32:0*1]
func.func @column_major(%m: !columns, %n: index) {
  %t = arith.constant dense<1.0> : tensor<64x64xf32>
  tile.launch (%i) in (%n) threads(128) { tile.store %t, %m[%i, %i] : tensor<64x64xf32>, !columns }
  return
}

// CHECK-LABEL: func @accesses_disagree(
// CHECK: %[[ROWS:.+]] = tile.load {{.*}} lanes = [{{[0-9]+}}:1*1
// CHECK: %[[COLUMNS:.+]] = tile.convert_layout %[[ROWS]]
// CHECK: tile.store %[[COLUMNS]], {{.*}} lanes = [{{[0-9]+}}:0*1
func.func @accesses_disagree(%from: memref<64x64xf32>, %to: !columns, %n: index) {
  tile.launch (%i) in (%n) threads(128) {
    %t = tile.load %from[%i, %i] : memref<64x64xf32> -> tensor<64x64xf32>
    tile.store %t, %to[%i, %i] : tensor<64x64xf32>, !columns
  }
  return
}

// CHECK-LABEL: func @cheap_tiles_are_recomputed(
// CHECK-COUNT-2: tile.iota
func.func @cheap_tiles_are_recomputed(%a: memref<64x64xi32>, %n: index) {
  tile.launch (%i) in (%n) threads(128) {
    %numbers = tile.iota : tensor<64xi32>
    %rows = tile.broadcast %numbers dims [0] : tensor<64xi32> -> tensor<64x64xi32>
    %columns = tile.broadcast %numbers dims [1] : tensor<64xi32> -> tensor<64x64xi32>
    %t = arith.subi %rows, %columns : tensor<64x64xi32>
    tile.store %t, %a[%i, %i] : tensor<64x64xi32>, memref<64x64xi32>
  }
  return
}

// A loop's tiles, a reduction's result and a broadcast's source all follow the access.
// CHECK-LABEL: func @one_layout_throughout(
// CHECK: scf.for {{.*}} -> (tensor<16x64xf32, [[LAYOUT:#tile.layout<[^>]+>]]>)
// CHECK: tile.load {{.*}} -> tensor<16x64xf32, [[LAYOUT]]>
// CHECK: tile.store {{.*}} : tensor<16x64xf32, [[LAYOUT]]>
func.func @one_layout_throughout(%m: !columns, %n: index) {
  %c1 = arith.constant 1 : index
  %zero = arith.constant dense<0.0> : tensor<16x64xf32>
  tile.launch (%i) in (%n) threads(128) {
    %sum = scf.for %k = %i to %n step %c1 iter_args(%partial = %zero) -> tensor<16x64xf32> {
      %t = tile.load %m[%k, %i] : !columns -> tensor<16x64xf32>
      %next = arith.addf %partial, %t : tensor<16x64xf32>
      scf.yield %next : tensor<16x64xf32>
    }
    %most = tile.reduce maxnumf %sum axis 1 : tensor<16x64xf32> -> tensor<16xf32>
    %spread = tile.broadcast %most dims [0] : tensor<16xf32> -> tensor<16x64xf32>
    %result = arith.subf %sum, %spread : tensor<16x64xf32>
    tile.store %result, %m[%i, %i] : tensor<16x64xf32>, !columns
  }
  return
}

// CHECK-LABEL: func @threads(
// CHECK: tile.launch {{.*}} threads(64)
// CHECK: tile.launch {{.*}} threads(128)
func.func @threads(%m: memref<?xf32>, %n: index) {
  %t = arith.constant dense<1.0> : tensor<1024xf32>
  tile.launch (%i) in (%n) threads(33) { tile.store %t, %m[%i] : tensor<1024xf32>, memref<?xf32> }
  tile.launch (%i) in (%n) { tile.store %t, %m[%i] : tensor<1024xf32>, memref<?xf32> }
  return
}
