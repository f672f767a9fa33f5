// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @load_c1(%m: memref<?x?xf32>, %i: index) {
  // expected-error @below {{expects 2 indices for 'memref<?x?xf32>', got 1}}
  %0 = tile.load %m[%i] : memref<?x?xf32> -> f32
  return
}

// -----

func.func @load_c2(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{expects the memref's element type 'f32', got 'f16'}}
  %0 = tile.load %m[%i] : memref<?xf32> -> tensor<4xf16>
  return
}

// -----

func.func @load_c3(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{expects a tile of rank at most 1, got 'tensor<4x4xf32>'}}
  %0 = tile.load %m[%i] : memref<?xf32> -> tensor<4x4xf32>
  return
}

// -----

func.func @load_c4(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{expects 1 in_bounds flags, got 2}}
  %0 = tile.load %m[%i] {in_bounds = array<i1: true, true>} : memref<?xf32> -> f32
  return
}

// -----

func.func @load_c5_no_layout(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{divides the layout's run of 1, got 2}}
  %0 = tile.load %m[%i] {width = 2} : memref<?xf32> -> tensor<4xf32>
  return
}

// -----

func.func @load_c5_zero(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{divides the layout's run of 1, got 0}}
  %0 = tile.load %m[%i] {width = 0} : memref<?xf32> -> tensor<4xf32>
  return
}

// -----

func.func @load_c5_three(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{a power of two and divides the layout's run of 3, got 3}}
  %0 = tile.load %m[%i] {width = 3} : memref<?xf32> -> tensor<96xf32, #tile.layout<registers = [3:0*1], lanes = [32:0*3], subgroups = []>>
  return
}

// -----

func.func @load_pad_type(%m: memref<f32>, %pad: f16) {
  // expected-error @below {{pad has the element type}}
  %0 = "tile.load"(%m, %pad) <{operandSegmentSizes = array<i32: 1, 0, 1>}> : (memref<f32>, f16) -> f32
  return
}

// -----

func.func @load_dynamic_tile(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{a static, non-empty tensor}}
  %0 = tile.load %m[%i] : memref<?xf32> -> tensor<?xf32>
  return
}

// -----

func.func @load_element_type(%m: memref<i4>) {
  // expected-error @below {{must be strided memref of scalars, but got 'memref<i4>'}}
  %0 = tile.load %m[] : memref<i4> -> i8
  return
}

// -----

func.func @store_c1(%m: memref<?x?xf32>, %i: index, %s: f32) {
  // expected-error @below {{expects 2 indices for 'memref<?x?xf32>', got 3}}
  tile.store %s, %m[%i, %i, %i] : f32, memref<?x?xf32>
  return
}

// -----

func.func @store_c2(%m: memref<f32>, %s: i32) {
  // expected-error @below {{expects the memref's element type 'f32', got 'i32'}}
  tile.store %s, %m[] : i32, memref<f32>
  return
}

// -----

func.func @store_c3(%m: memref<f32>, %t: tensor<1xf32>) {
  // expected-error @below {{expects a tile of rank at most 0, got 'tensor<1xf32>'}}
  tile.store %t, %m[] : tensor<1xf32>, memref<f32>
  return
}

// -----

func.func @store_c4(%m: memref<f32>, %s: f32) {
  // expected-error @below {{expects 0 in_bounds flags, got 1}}
  tile.store %s, %m[] {in_bounds = array<i1: true>} : f32, memref<f32>
  return
}

// -----

func.func @store_c5(%m: memref<f32>, %s: f32) {
  // expected-error @below {{divides the layout's run of 1, got 4}}
  tile.store %s, %m[] {width = 4} : f32, memref<f32>
  return
}

// -----

func.func @view_c1(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{expects 2 sizes and strides, got 2 and 1}}
  %0 = tile.view %m offset %i sizes [%i, %i] strides [%i] : memref<?xf32> -> memref<?x?xf32>
  return
}

// -----

func.func @view_c2(%m: memref<?xf32>, %i: index) {
  // expected-error @below {{expects the source's element type 'f32', got 'i32'}}
  %0 = tile.view %m offset %i sizes [%i] strides [%i] : memref<?xf32> -> memref<?xi32>
  return
}

// -----

func.func @masked_load_c3(%m: memref<?xf32>, %i: index, %k: tensor<2x2xi1>) {
  // expected-error @below {{expects a tile of rank at most 1, got 'tensor<2x2xf32>'}}
  %0 = tile.masked_load %m[%i] mask %k : memref<?xf32> -> tensor<2x2xf32>
  return
}

// -----

func.func @masked_store_c2(%m: memref<?xf32>, %i: index, %k: i1) {
  // expected-error @below {{expects the memref's element type 'f32', got 'index'}}
  tile.masked_store %i, %m[%i] mask %k : index, memref<?xf32>
  return
}
