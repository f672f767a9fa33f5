// RUN: tile-opt %s --split-input-file --verify-diagnostics

func.func @shared_alloc_c1_dynamic() {
  // expected-error @below {{expects static, positive sizes and strides}}
  %0 = tile.shared_alloc : memref<?xf32>
  return
}

// -----

func.func @shared_alloc_c1_stride() {
  // expected-error @below {{expects static, positive sizes and strides}}
  %0 = tile.shared_alloc : memref<4xf32, strided<[-1]>>
  return
}

// -----

func.func @shared_alloc_c1_offset() {
  // expected-error @below {{no offset in its type}}
  %0 = tile.shared_alloc : memref<4xf32, strided<[1], offset: 2>>
  return
}

// -----

func.func @shared_alloc_c2_misaligned() {
  // expected-error @below {{a non-negative multiple of 4, got 6}}
  %0 = tile.shared_alloc {offset = 6} : memref<4xf32>
  return
}

// -----

func.func @shared_alloc_c2_negative() {
  // expected-error @below {{a non-negative multiple of 4, got -4}}
  %0 = tile.shared_alloc {offset = -4} : memref<4xf32>
  return
}

// -----

func.func @shared_alloc_c3_no_shift() {
  // expected-error @below {{expects a swizzle [mask, shift]}}
  %0 = tile.shared_alloc {swizzle = array<i64: 7>} : memref<64xf32>
  return
}

// -----

func.func @shared_alloc_c3_overlap() {
  // expected-error @below {{does not meet itself shifted, got [7, 2]}}
  %0 = tile.shared_alloc {swizzle = array<i64: 7, 2>} : memref<64xf32>
  return
}

// -----

func.func @shared_store_c1(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @below {{expects a buffer from tile.shared_alloc}}
  tile.shared_store %t, %m : tensor<4xf32>, memref<4xf32>
  return
}

// -----

func.func @shared_store_c2(%t: tensor<2xf32>) {
  %s = tile.shared_alloc : memref<4xf32>
  // expected-error @below {{expects the shape and element type of 'memref<4xf32>', got 'tensor<2xf32>'}}
  tile.shared_store %t, %s : tensor<2xf32>, memref<4xf32>
  return
}

// -----

func.func @shared_load_c1(%m: memref<4xf32>) {
  // expected-error @below {{expects a buffer from tile.shared_alloc}}
  %0 = tile.shared_load %m : memref<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @shared_load_c2() {
  %s = tile.shared_alloc : memref<4xf32>
  // expected-error @below {{expects the shape and element type of 'memref<4xf32>', got 'tensor<4xi32>'}}
  %0 = tile.shared_load %s : memref<4xf32> -> tensor<4xi32>
  return
}

// -----

func.func @shared_alloc_c4(%x: f32) {
  %s = tile.shared_alloc : memref<f32>
  // expected-error @below {{cannot use a shared buffer}}
  tile.store %x, %s[] : f32, memref<f32>
  return
}

// -----

func.func private @shared_store_part_c1(%t: tensor<8xi32>, %m: memref<4xi32>, %i: index) {
  // expected-error @below {{expects a buffer from tile.shared_alloc}}
  tile.shared_store_part %t, %m part %i axis 0 : tensor<8xi32>, memref<4xi32>
  return
}

// -----

func.func private @shared_store_part_c2(%t: tensor<8x8xi32>, %i: index) {
  %s = tile.shared_alloc : memref<4x4xi32>
  // expected-error @below {{expects the shape and element type of 'memref<4x4xi32>'}}
  tile.shared_store_part %t, %s part %i axis 0 : tensor<8x8xi32>, memref<4x4xi32>
  return
}
