// RUN: tile-opt %s | tile-opt | FileCheck %s
// RUN: tile-opt %s --mlir-print-op-generic | tile-opt | FileCheck %s
// RUN: tile-opt %s --emit-bytecode | tile-opt | FileCheck %s

// CHECK-DAG: #[[$WIDE:.+]] = #tile.layout<registers = [4:0*1], lanes = [32:0*4], subgroups = []>
// CHECK-DAG: #[[$ALL:.+]] = #tile.layout<registers = [], lanes = [32:0*1], subgroups = [4:0*32]>
// CHECK-DAG: #[[$PARTS:.+]] = #tile.layout<registers = [], lanes = [32:0*0], subgroups = [4:0*1]>
// CHECK-DAG: #[[$ODD:.+]] = #tile.layout<registers = [3:1*1, 2:0*8], lanes = [4:1*3, 8:0*1], subgroups = [2:0*0]>
#wide = #tile.layout<registers = [4:0*1], lanes = [32:0*4], subgroups = []>
#all = #tile.layout<registers = [], lanes = [32:0*1], subgroups = [4:0*32]>
#parts = #tile.layout<registers = [], lanes = [32:0*0], subgroups = [4:0*1]>
#odd = #tile.layout<registers = [3:1*1, 2:0*8], lanes = [4:1*3, 8:0*1], subgroups = [2:0*0]>

// CHECK-LABEL: @launch(
// CHECK-SAME: %[[N:.+]]: index, %[[M:.+]]: index
func.func @launch(%n: index, %m: index) {
  // CHECK-NEXT: tile.launch (%{{[a-z0-9_]+}}) in (%[[N]]) {
  tile.launch (%i) in (%n) {}
  // CHECK: tile.launch (%[[I:[a-z0-9_]+]], %{{[a-z0-9_]+}}, %[[K:[a-z0-9_]+]]) in (%[[N]], %[[M]], %[[N]]) threads(96) {
  // CHECK-NEXT: arith.subi %[[K]], %[[I]]
  tile.launch (%i, %j, %k) in (%n, %m, %n) threads(96) {
    %gap = arith.subi %k, %i : index
  }
  // CHECK: in (%[[M]]) threads(1) attributes {general, kernel = "launch__general"} {
  tile.launch (%i) in (%m) threads(1) attributes {general, kernel = "launch__general"} {}
  return
}

// CHECK-LABEL: @host_tests(
func.func @host_tests(%a: memref<?xf32>, %b: memref<8xf32>) {
  // CHECK-NEXT: tile.aligned %arg0, 16 : memref<?xf32>
  // CHECK-NEXT: tile.disjoint %arg0, %arg1 : memref<?xf32>, memref<8xf32>
  // CHECK-NEXT: tile.disjoint %arg0, %arg1 or_same : memref<?xf32>, memref<8xf32>
  %0 = tile.aligned %a, 16 : memref<?xf32>
  %1 = tile.disjoint %a, %b : memref<?xf32>, memref<8xf32>
  %2 = tile.disjoint %a, %b or_same : memref<?xf32>, memref<8xf32>
  return
}

// CHECK-LABEL: @load_store(
func.func @load_store(%m: memref<?x?xf32>, %cell: memref<i1>, %i: index, %j: index, %pad: f32) {
  // CHECK-NEXT: %0 = tile.load %arg0[%arg2, %arg3] pad %arg4 : memref<?x?xf32> -> tensor<5x7xf32>
  // CHECK-NEXT: tile.store %0, %arg0[%arg3, %arg2] : tensor<5x7xf32>, memref<?x?xf32>
  %0 = tile.load %m[%i, %j] pad %pad : memref<?x?xf32> -> tensor<5x7xf32>
  tile.store %0, %m[%j, %i] : tensor<5x7xf32>, memref<?x?xf32>
  // CHECK-NEXT: %1 = tile.load %arg1[] : memref<i1> -> i1
  // CHECK-NEXT: tile.store %1, %arg1[] : i1, memref<i1>
  %1 = tile.load %cell[] : memref<i1> -> i1
  tile.store %1, %cell[] : i1, memref<i1>
  // CHECK-NEXT: %2 = tile.load %arg0[%arg2, %arg3] {in_bounds = array<i1: true, false>, width = 4 : i64} : memref<?x?xf32> -> tensor<128xf32, #[[$WIDE]]>
  // CHECK-NEXT: tile.store %2, %arg0[%arg2, %arg3] {in_bounds = array<i1: false, true>, width = 2 : i64} : tensor<128xf32, #[[$WIDE]]>, memref<?x?xf32>
  %2 = tile.load %m[%i, %j] {in_bounds = array<i1: true, false>, width = 4} : memref<?x?xf32> -> tensor<128xf32, #wide>
  tile.store %2, %m[%i, %j] {in_bounds = array<i1: false, true>, width = 2} : tensor<128xf32, #wide>, memref<?x?xf32>
  return
}

// CHECK-LABEL: @view(
func.func @view(%m: memref<?xf32>, %a: index, %b: index, %valid: i1) {
  // CHECK-NEXT: tile.view %arg0 offset %arg1 sizes [%arg1, %arg2] strides [%arg2, %arg1] if %arg3 : memref<?xf32> -> memref<?x?xf32, strided<[?, ?], offset: ?>>
  // CHECK-NEXT: tile.view %arg0 offset %arg2 sizes [] strides [] : memref<?xf32> -> memref<f32, strided<[], offset: ?>>
  %0 = tile.view %m offset %a sizes [%a, %b] strides [%b, %a] if %valid : memref<?xf32> -> memref<?x?xf32, strided<[?, ?], offset: ?>>
  %1 = tile.view %m offset %b sizes [] strides [] : memref<?xf32> -> memref<f32, strided<[], offset: ?>>
  return
}

// CHECK-LABEL: @shapes(
func.func @shapes(%s: bf16, %t: tensor<3x1xi8>, %u: tensor<128xf32, #all>) {
  // CHECK-NEXT: tile.iota : tensor<1009xindex>
  // CHECK-NEXT: tile.broadcast %arg0 : bf16 -> tensor<13x11xbf16, #[[$ODD]]>
  // CHECK-NEXT: tile.broadcast %arg1 dims [2, 0] : tensor<3x1xi8> -> tensor<5x4x3xi8>
  // CHECK-NEXT: tile.convert_layout %arg2 : tensor<128xf32, #[[$ALL]]> -> tensor<128xf32, #[[$WIDE]]>
  %0 = tile.iota : tensor<1009xindex>
  %1 = tile.broadcast %s : bf16 -> tensor<13x11xbf16, #odd>
  %2 = tile.broadcast %t dims [2, 0] : tensor<3x1xi8> -> tensor<5x4x3xi8>
  %3 = tile.convert_layout %u : tensor<128xf32, #all> -> tensor<128xf32, #wide>
  return
}

// CHECK-LABEL: @reductions(
func.func @reductions(%t: tensor<5x7xi16>, %u: tensor<128xf32, #all>) {
  // CHECK-NEXT: tile.reduce minui %arg0 axis 1 : tensor<5x7xi16> -> tensor<5xi16>
  // CHECK-NEXT: tile.reduce maximumf %arg1 axis 0 : tensor<128xf32, #[[$ALL]]> -> f32
  // CHECK-NEXT: tile.partial_reduce add %arg1 axis 0 : tensor<128xf32, #[[$ALL]]> -> tensor<4xf32, #[[$PARTS]]>
  %0 = tile.reduce minui %t axis 1 : tensor<5x7xi16> -> tensor<5xi16>
  %1 = tile.reduce maximumf %u axis 0 : tensor<128xf32, #all> -> f32
  %2 = tile.partial_reduce add %u axis 0 : tensor<128xf32, #all> -> tensor<4xf32, #parts>
  return
}

// CHECK-LABEL: @shared(
func.func @shared(%t: tensor<32x32xf32>) {
  // CHECK-NEXT: tile.shared_alloc : memref<4xf32>
  // CHECK-NEXT: %1 = tile.shared_alloc {offset = 16 : i64, swizzle = array<i64: 31, 5>} : memref<32x32xf32>
  // CHECK-NEXT: tile.shared_store %arg0, %1 : tensor<32x32xf32>, memref<32x32xf32>
  // CHECK-NEXT: tile.barrier
  // CHECK-NEXT: tile.shared_load %1 : memref<32x32xf32> -> tensor<32x32xf32>
  %0 = tile.shared_alloc : memref<4xf32>
  %1 = tile.shared_alloc {offset = 16, swizzle = array<i64: 31, 5>} : memref<32x32xf32>
  tile.shared_store %t, %1 : tensor<32x32xf32>, memref<32x32xf32>
  tile.barrier
  %2 = tile.shared_load %1 : memref<32x32xf32> -> tensor<32x32xf32>
  return
}

// CHECK-LABEL: @indexed(
func.func @indexed(%m: memref<?x?xf32>, %i: tensor<4xi32>, %j: index, %k: tensor<4xi1>, %x: f32, %t: tensor<4xf32>, %cell: memref<f32>) {
  // CHECK-NEXT: tile.gather %arg0[%arg1, %arg2] mask %arg3 pad %arg4 : memref<?x?xf32>[tensor<4xi32>, index] -> tensor<4xf32>
  %0 = tile.gather %m[%i, %j] mask %k pad %x : memref<?x?xf32>[tensor<4xi32>, index] -> tensor<4xf32>
  // CHECK-NEXT: tile.gather %arg0[%arg2, %arg2] : memref<?x?xf32>[index, index] -> f32
  %1 = tile.gather %m[%j, %j] : memref<?x?xf32>[index, index] -> f32
  // CHECK-NEXT: tile.scatter %arg5, %arg0[%arg1, %arg2] mask %arg3 : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  tile.scatter %t, %m[%i, %j] mask %k : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  // CHECK-NEXT: tile.atomic add %arg5, %arg0[%arg1, %arg2] mask %arg3 : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  %3 = tile.atomic add %t, %m[%i, %j] mask %k : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  // CHECK-NEXT: tile.atomic maximumf %arg4, %arg6[] : f32, memref<f32>[]
  %4 = tile.atomic maximumf relaxed %x, %cell[] : f32, memref<f32>[]
  // CHECK-NEXT: tile.atomic exchange acq_rel %arg4, %arg6[] : f32, memref<f32>[]
  %5 = tile.atomic exchange acq_rel %x, %cell[] : f32, memref<f32>[]
  // CHECK-NEXT: tile.atomic_cas %arg5, %arg5, %arg0[%arg1, %arg2] mask %arg3 : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  %6 = tile.atomic_cas %t, %t, %m[%i, %j] mask %k : tensor<4xf32>, memref<?x?xf32>[tensor<4xi32>, index]
  // CHECK-NEXT: tile.atomic_cas release %arg4, %arg4, %arg6[] : f32, memref<f32>[]
  %7 = tile.atomic_cas release %x, %x, %cell[] : f32, memref<f32>[]
  // CHECK-NEXT: tile.masked_load %arg0[%arg2, %arg2] mask %arg3 pad %arg4 : memref<?x?xf32> -> tensor<4xf32>
  %8 = tile.masked_load %m[%j, %j] mask %k pad %x : memref<?x?xf32> -> tensor<4xf32>
  // CHECK-NEXT: tile.masked_store %arg5, %arg0[%arg2, %arg2] mask %arg3 : tensor<4xf32>, memref<?x?xf32>
  tile.masked_store %t, %m[%j, %j] mask %k : tensor<4xf32>, memref<?x?xf32>
  return
}

// CHECK-LABEL: @rearrange(
func.func @rearrange(%t: tensor<4x8xf32>, %i: index, %x: f32) {
  // CHECK-NEXT: tile.transpose %arg0 [1, 0] : tensor<4x8xf32> -> tensor<8x4xf32>
  %0 = tile.transpose %t [1, 0] : tensor<4x8xf32> -> tensor<8x4xf32>
  // CHECK-NEXT: tile.reshape %arg0 : tensor<4x8xf32> -> tensor<32xf32>
  %1 = tile.reshape %t : tensor<4x8xf32> -> tensor<32xf32>
  // CHECK-NEXT: tile.slice %arg0[%arg1, %arg1] : tensor<4x8xf32> -> f32
  %2 = tile.slice %t[%i, %i] : tensor<4x8xf32> -> f32
  // CHECK-NEXT: tile.slice %arg0[%arg1, %arg1] strides [1, 2] pad %arg2 : tensor<4x8xf32> -> tensor<4x4xf32>
  %3 = tile.slice %t[%i, %i] strides [1, 2] pad %x : tensor<4x8xf32> -> tensor<4x4xf32>
  // CHECK-NEXT: tile.update %arg2, %arg0[%arg1, %arg1] : f32, tensor<4x8xf32>
  %4 = tile.update %x, %t[%i, %i] : f32, tensor<4x8xf32>
  // CHECK-NEXT: tile.update %arg0, %arg0[%arg1, %arg1] strides [2, 3] : tensor<4x8xf32>, tensor<4x8xf32>
  %5 = tile.update %t, %t[%i, %i] strides [2, 3] : tensor<4x8xf32>, tensor<4x8xf32>
  // CHECK-NEXT: tile.concatenate %arg0, %arg0 axis 1 : tensor<4x8xf32>, tensor<4x8xf32> -> tensor<4x16xf32>
  %6 = tile.concatenate %t, %t axis 1 : tensor<4x8xf32>, tensor<4x8xf32> -> tensor<4x16xf32>
  return
}

// CHECK-LABEL: @scan_and_dot(
func.func @scan_and_dot(%t: tensor<4x8xf32>, %a: tensor<2x2xi8>, %c: tensor<2x2xi32>) {
  // CHECK-NEXT: tile.scan maxnumf %arg0 axis 1 : tensor<4x8xf32>
  %0 = tile.scan maxnumf %t axis 1 : tensor<4x8xf32>
  // CHECK-NEXT: tile.dot %arg1, unsigned %arg1, %arg2 : tensor<2x2xi8>, tensor<2x2xi8> -> tensor<2x2xi32>
  %1 = tile.dot signed %a, unsigned %a, %c : tensor<2x2xi8>, tensor<2x2xi8> -> tensor<2x2xi32>
  // CHECK-NEXT: tile.dot unsigned %arg1, %arg1, %arg2 : tensor<2x2xi8>, tensor<2x2xi8> -> tensor<2x2xi32>
  %2 = tile.dot unsigned %a, %a, %c : tensor<2x2xi8>, tensor<2x2xi8> -> tensor<2x2xi32>
  return
}

// CHECK-LABEL: @combiners(
func.func @combiners(%x: tensor<4xf32>, %n: tensor<4xi32>) {
  // CHECK-NEXT: tile.reduce_by %arg0, %arg1 axis 0 : tensor<4xf32>, tensor<4xi32> -> f32, i32 {
  // CHECK-NEXT: ^bb0(%[[A:.+]]: f32, %{{.+}}: i32, %{{.+}}: f32, %[[J:.+]]: i32):
  // CHECK-NEXT: tile.yield %[[A]], %[[J]] : f32, i32
  %0:2 = tile.reduce_by %x, %n axis 0 : tensor<4xf32>, tensor<4xi32> -> f32, i32 {
  ^bb0(%a: f32, %i: i32, %b: f32, %j: i32):
    tile.yield %a, %j : f32, i32
  }
  // CHECK: tile.scan_by %arg0 axis 0 : tensor<4xf32> {
  %1 = tile.scan_by %x axis 0 : tensor<4xf32> {
  ^bb0(%a: f32, %b: f32):
    tile.yield %b : f32
  }
  return
}
