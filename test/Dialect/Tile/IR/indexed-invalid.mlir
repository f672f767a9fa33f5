// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @gather_c1(%m: memref<?x?xf32>, %i: index) {
  // expected-error @below {{expects 2 indices for 'memref<?x?xf32>', got 1}}
  %0 = tile.gather %m[%i] : memref<?x?xf32>[index] -> f32
  return
}

// -----

func.func @gather_c2(%m: memref<?xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{expects the memref's element type 'f32', got 'f16'}}
  %0 = tile.gather %m[%i] : memref<?xf32>[tensor<4xi32>] -> tensor<4xf16>
  return
}

// -----

func.func @gather_c3_shape(%m: memref<?xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{have the shape and layout of 'tensor<8xf32>', got 'tensor<4xi32>'}}
  %0 = tile.gather %m[%i] : memref<?xf32>[tensor<4xi32>] -> tensor<8xf32>
  return
}

// -----

func.func @gather_c3_scalar(%m: memref<?xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{have the shape and layout of 'f32', got 'tensor<4xi32>'}}
  %0 = tile.gather %m[%i] : memref<?xf32>[tensor<4xi32>] -> f32
  return
}

// -----

func.func @gather_c3_layout(%m: memref<?xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{expects indices that are scalars or have the shape and layout of}}
  %0 = tile.gather %m[%i] : memref<?xf32>[tensor<4xi32>]
      -> tensor<4xf32, #tile.layout<registers = [4:0*1], lanes = [], subgroups = []>>
  return
}

// -----

func.func @gather_c4(%m: memref<?xf32>, %i: tensor<4xi32>) {
  // expected-error @below {{divides the layout's run of 1, got 4}}
  %0 = tile.gather %m[%i] {width = 4} : memref<?xf32>[tensor<4xi32>] -> tensor<4xf32>
  return
}

// -----

func.func @gather_float_index(%m: memref<?xf32>, %i: f32) {
  // expected-error @below {{integer or index, or a tile of them, but got 'f32'}}
  %0 = tile.gather %m[%i] : memref<?xf32>[f32] -> f32
  return
}

// -----

func.func @gather_mask(%m: memref<?xf32>, %i: tensor<4xi32>, %k: tensor<8xi1>) {
  // expected-error @below {{mask has the value's shape and layout}}
  %0 = "tile.gather"(%m, %i, %k) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}>
      : (memref<?xf32>, tensor<4xi32>, tensor<8xi1>) -> tensor<4xf32>
  return
}

// -----

func.func @scatter_c3(%m: memref<?xf32>, %i: tensor<4xi32>, %t: tensor<2x2xf32>) {
  // expected-error @below {{have the shape and layout of 'tensor<2x2xf32>'}}
  tile.scatter %t, %m[%i] : tensor<2x2xf32>, memref<?xf32>[tensor<4xi32>]
  return
}

// -----

func.func @scatter_c4(%m: memref<?xf32>, %i: tensor<4xi32>, %t: tensor<4xf32>) {
  // expected-error @below {{expects a width that is a power of two}}
  tile.scatter %t, %m[%i] {width = 0} : tensor<4xf32>, memref<?xf32>[tensor<4xi32>]
  return
}

// -----

func.func @atomic_c1(%m: memref<?xf32>, %x: f32) {
  // expected-error @below {{expects 1 indices for 'memref<?xf32>', got 0}}
  %0 = tile.atomic add %x, %m[] : f32, memref<?xf32>[]
  return
}

// -----

func.func @atomic_c3(%m: memref<?xf32>, %i: tensor<4xi32>, %x: f32) {
  // expected-error @below {{have the shape and layout of 'f32'}}
  %0 = tile.atomic add %x, %m[%i] : f32, memref<?xf32>[tensor<4xi32>]
  return
}

// -----

func.func @atomic_c4(%m: memref<i1>, %x: i1) {
  // expected-error @below {{cannot update i1 elements; use i8}}
  %0 = tile.atomic or %x, %m[] : i1, memref<i1>[]
  return
}

// -----

func.func @atomic_c5(%m: memref<f32>, %x: f32) {
  // expected-error @below {{cannot combine 'f32' by 'xor'}}
  %0 = tile.atomic xor %x, %m[] : f32, memref<f32>[]
  return
}

// -----

func.func @atomic_kind(%m: memref<f32>, %x: f32) {
  // expected-error @below {{one of the following enum values for attribute 'kind' [add, mul,}}
  %0 = tile.atomic sub %x, %m[] : f32, memref<f32>[]
  return
}

// -----

func.func @atomic_cas_c4(%m: memref<i1>, %x: i1) {
  // expected-error @below {{cannot update i1 elements; use i8}}
  %0 = tile.atomic_cas %x, %x, %m[] : i1, memref<i1>[]
  return
}
