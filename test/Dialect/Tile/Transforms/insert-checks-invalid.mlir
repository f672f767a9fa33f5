// RUN: tile-opt %s --tile-insert-checks --split-input-file --verify-diagnostics

// expected-error @below {{the entry name 'two__parts' contains '__'}}
func.func @two__parts() {
  return
}

// -----

// expected-error @below {{the entry name '_' needs a letter or a digit}}
func.func @_() {
  return
}

// -----

// expected-error @below {{the entry name 'a.b' must be ASCII letters, digits and '_'}}
func.func @"a.b"() {
  return
}

// -----

// expected-error @below {{not led by a digit}}
func.func @"1st"() {
  return
}

// -----

// expected-error @below {{the entry @result cannot return values}}
func.func @result(%x: f32) -> f32 {
  return %x : f32
}

// -----

// expected-error @below {{an entry takes only memrefs and scalars, got 'tensor<4xf32>'}}
func.func @tile_argument(%t: tensor<4xf32>) {
  return
}

// -----

// expected-error @below {{unsupported type 'i4'; expected i1, i8,}}
func.func @scalar_type(%x: i4) {
  return
}

// -----

// expected-error @below {{unsupported type 'memref<*xf32>'}}
func.func @unranked_memref(%m: memref<*xf32>) {
  return
}

// -----

// expected-error @below {{a memref must be strided}}
func.func @memref_layout(%m: memref<8xf32, affine_map<(i) -> (i floordiv 2)>>) {
  return
}

// -----

// expected-error @below {{a memref must be in global memory}}
func.func @memref_space(%m: memref<8xf32, #gpu.address_space<workgroup>>) {
  return
}

// -----

// expected-error @below {{a memref's sizes may be at most 281474976710656}}
func.func @memref_size(%m: memref<281474976710657xi8>) {
  return
}

// -----

func.func @tile_of_rank_0() {
  // expected-error @below {{a tile must be static, non-empty, of rank 1 or more}}
  %0 = arith.constant dense<1> : tensor<i32>
  return
}

// -----

func.func @tile_encoding() {
  // expected-error @below {{a tile's encoding must be a layout}}
  %0 = arith.constant dense<1> : tensor<4xi32, "other">
  return
}

// -----

func.func @tile_elements() {
  // expected-error @below {{at most 8 axes and 16777216 elements}}
  %0 = arith.constant dense<1> : tensor<4096x4097xi32>
  return
}

// -----

func.func @tile_axes() {
  // expected-error @below {{at most 8 axes and 16777216 elements}}
  %0 = arith.constant dense<1> : tensor<1x1x1x1x1x1x1x1x1xi32>
  return
}

// -----

func.func @sparse_constant() {
  // expected-error @below {{must have a scalar or a dense value}}
  %0 = arith.constant sparse<[[1]], [2]> : tensor<4xi32>
  return
}

// -----

func.func @rounding(%x: f32) {
  // expected-error @below {{can only round to nearest even}}
  %0 = arith.truncf %x toward_zero : f32 to f16
  return
}

// -----

func.func @foreign_op() {
  // expected-error @below {{'memref.alloca' op is not supported in a tile program}}
  %0 = memref.alloca() : memref<4xf32>
  return
}

// -----

func.func @memref_load(%m: memref<f32>) {
  // expected-error @below {{elements are accessed by tile.load and tile.store}}
  %0 = memref.load %m[] : memref<f32>
  return
}

// -----

func.func @host_access(%m: memref<f32>) {
  // expected-error @below {{must be inside a tile.launch: memrefs are device memory}}
  %0 = tile.load %m[] : memref<f32> -> f32
  return
}

// -----

func.func @host_tile() {
  %t = arith.constant dense<1> : tensor<4xi32>
  // expected-error @below {{the host can only define constants}}
  %0 = arith.addi %t, %t : tensor<4xi32>
  return
}

// -----

func.func @strided_alloc() {
  // expected-error @below {{must have the identity layout}}
  %0 = memref.alloc() : memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @device_alloc(%n: index) {
  tile.launch (%i) in (%n) {
    // expected-error @below {{'memref.alloc' op cannot be inside a launch}}
    %0 = memref.alloc() : memref<4xf32>
  }
  return
}

// -----

func.func @device_choice(%a: memref<f32>, %b: memref<f32>, %first: i1, %n: index) {
  tile.launch (%i) in (%n) {
    // expected-error @below {{cannot choose or carry a memref inside a launch}}
    %0 = arith.select %first, %a, %b : memref<f32>
  }
  return
}

// -----

func.func @region_of_blocks() {
  // expected-error @below {{must have a single block}}
  scf.execute_region {
    cf.br ^next
    ^next:
    scf.yield
  }
  return
}

// -----

// expected-error @below {{@blocks has several blocks; write its control flow with scf}}
func.func @blocks() {
  cf.br ^next
^next:
  return
}

// -----

func.func private @elsewhere()
func.func @external_call() {
  // expected-error @below {{cannot call @elsewhere, which has no body to inline}}
  call @elsewhere() : () -> ()
  return
}

// -----

func.func private @back() {
  // expected-error @below {{cannot inline the recursive call of @recursion}}
  call @recursion() : () -> ()
  return
}
func.func @recursion() {
  call @back() : () -> ()
  return
}

// -----

func.func private @inner(%n: index) {
  // expected-error @below {{'tile.launch' op cannot be inside a launch}}
  tile.launch (%i) in (%n) {}
  return
}
func.func @launch_through_call(%n: index) {
  tile.launch (%i) in (%n) {
    func.call @inner(%n) : (index) -> ()
  }
  return
}

// -----

func.func @frees_an_argument(%m: memref<4xf32>) {
  %view = memref.cast %m : memref<4xf32> to memref<?xf32>
  // expected-error @below {{cannot free an argument of the entry}}
  memref.dealloc %view : memref<?xf32>
  return
}

// -----

func.func @uses_freed_memory(%n: index) {
  %m = memref.alloc() : memref<4xindex>
  %view = memref.cast %m : memref<4xindex> to memref<?xindex>
  // expected-note @below {{freed here}}
  memref.dealloc %m : memref<4xindex>
  tile.launch (%i) in (%n) {
    // expected-error @below {{uses a memref that has been freed}}
    tile.store %i, %view[%i] : index, memref<?xindex>
  }
  return
}
