// RUN: tile-opt %s --split-input-file --verify-diagnostics --convert-linalg-to-tile | FileCheck %s
// RUN: tile-opt %examples/linalg/matmul.mlir --convert-linalg-to-tile | FileCheck %s --check-prefix=DOT
// RUN: tile-opt %examples/linalg/matmul.mlir --convert-linalg-to-tile=chip=vulkan | FileCheck %s --check-prefix=SMALL
// RUN: tile-opt %examples/linalg/matmul.mlir --convert-linalg-to-tile=tile-sizes=48,0,8 | FileCheck %s --check-prefix=GIVEN
// RUN: not tile-opt %examples/linalg/matmul.mlir --convert-linalg-to-tile=tile-sizes=-1 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: tile-opt %examples/linalg/bias_relu_sum.mlir --convert-linalg-to-tile | FileCheck %s --check-prefix=FUSED --implicit-check-not=tile.launch --implicit-check-not=memref.alloc --implicit-check-not=tile.store

// DOT:      func.func @matmul(%{{.*}}: memref<?x?xf16>, %{{.*}}: memref<?x?xf16>, %{{.*}}: memref<?x?xf32>) {
// DOT:      scf.for
// DOT-NEXT:   tile.load
// DOT-NEXT:   tile.load
// DOT-NEXT:   tile.dot {{.*}} : tensor<128x32xf16>, tensor<32x128xf16> -> tensor<128x128xf32>
// DOT-NEXT:   scf.yield
// SMALL: tile.dot {{.*}} -> tensor<64x64xf32>
// GIVEN: tile.dot {{.*}} : tensor<48x8xf16>, tensor<8x128xf16>
// BAD: error: tile-sizes must be between 0 and 16777216, got -1
// FUSED: tile.launch
// FUSED: tile.store {{.*}} : tensor<4xf32>

// A row that fits one tile is read once.
// CHECK-LABEL: func.func @short_rows
// CHECK-NOT:   memref.alloc
// CHECK:       tile.load {{.*}} -> tensor<1009xf32>
// CHECK-NOT:   tile.load
// CHECK:       tile.store
// CHECK-NOT:   tile.
func.func @short_rows(%x: memref<?x1009xf32>, %y: memref<?x1009xf32>) {
  linalg.softmax dimension(1) ins(%x : memref<?x1009xf32>) outs(%y : memref<?x1009xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @partly
// CHECK:       tile.launch
// CHECK:       linalg.conv_1d
func.func @partly(%x: memref<?xf32>, %w: memref<?xf32>, %y: memref<?xf32>, %zero: f32) {
  linalg.fill ins(%zero : f32) outs(%y : memref<?xf32>)
  // expected-remark @below {{'linalg.conv_1d' is not converted: there is no schedule for convolutions}}
  linalg.conv_1d ins(%x, %w : memref<?xf32>, memref<?xf32>) outs(%y : memref<?xf32>)
  return
}

// -----

// CHECK-LABEL: func.func @untouched(%{{.*}}: tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
// CHECK-NEXT:  linalg.add
func.func @untouched(%x: tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>> {
  // expected-remark @below {{tiles cannot hold complex<f32>}}
  %y = linalg.add ins(%x, %x : tensor<4xcomplex<f32>>, tensor<4xcomplex<f32>>)
      outs(%x : tensor<4xcomplex<f32>>) -> tensor<4xcomplex<f32>>
  return %y : tensor<4xcomplex<f32>>
}

// -----

func.func private @external(f32) -> f32

// CHECK-LABEL: func.func @calls
// CHECK-NEXT:  linalg.map
func.func @calls(%x: memref<4xf32>) {
  // expected-remark @below {{its body has 'func.call'}}
  linalg.map ins(%x : memref<4xf32>) outs(%x : memref<4xf32>) (%v: f32, %unused: f32) {
    %r = func.call @external(%v) : (f32) -> f32
    linalg.yield %r : f32
  }
  return
}

// -----

#all = affine_map<(i) -> (i)>

// CHECK-LABEL: func.func @refused
// CHECK-NOT:   tile.launch
func.func @refused(%x: tensor<?xindex>, %z: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-remark @below {{an indexing map has a divisor that is not positive}}
  %a = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 0)>, #all], iterator_types = ["parallel"]}
      ins(%x : tensor<?xindex>) outs(%x : tensor<?xindex>) {
  ^bb0(%v: index, %o: index):
    linalg.yield %v : index
  } -> tensor<?xindex>
  // expected-remark @below {{a map in its body has a divisor that is not positive}}
  %b = linalg.generic {indexing_maps = [#all], iterator_types = ["parallel"]} outs(%x : tensor<?xindex>) {
  ^bb0(%o: index):
    %q = affine.apply affine_map<(i) -> (i floordiv -2)>(%o)
    linalg.yield %q : index
  } -> tensor<?xindex>
  // expected-remark @below {{it takes both a tensor and a memref}}
  linalg.softmax dimension(0) ins(%z : tensor<4xf32>) outs(%m : memref<4xf32>)
  return
}
