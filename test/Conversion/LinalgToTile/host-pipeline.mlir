// DEFINE: %{stock} = mlir-opt %s --load-dialect-plugin=%build/lib/TilePlugin.so --load-pass-plugin=%build/lib/TilePlugin.so
// DEFINE: %{passes} = --pass-pipeline='builtin.module(tile-host-elementwise-to-linalg,tile-host-bufferize{bufferize-function-boundaries})'
// RUN: tile-opt %s %{passes} | FileCheck %s
// RUN: %{stock} %{passes} | FileCheck %s

// Without the filter, upstream's pass does reach into the launch.
// RUN: %{stock} --convert-elementwise-to-linalg | FileCheck %s --check-prefix=UNFILTERED
// UNFILTERED-COUNT-3: linalg.generic

// CHECK-LABEL: func.func private @square(%{{.*}}: tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT:    arith.mulf {{.*}} : tensor<4xf32>
func.func private @square(%t: tensor<4xf32>) -> tensor<4xf32> {
  %u = arith.mulf %t, %t : tensor<4xf32>
  return %u : tensor<4xf32>
}

// CHECK-LABEL: func.func @both(%{{.*}}: memref<4xf32>, %{{.*}}: memref<4xf32>, %{{.*}}: index) -> memref<4xf32>
// CHECK:         memref.get_global
// CHECK:         tile.launch
// CHECK-NEXT:      tile.load
// CHECK-NEXT:      func.call @square
// CHECK-NEXT:      arith.constant dense
// CHECK-NEXT:      arith.addf {{.*}} : tensor<4xf32>
// CHECK-NEXT:      tile.store
// CHECK:         linalg.generic {{.*}} outs(%{{.*}} : memref<4xf32>)
func.func @both(%host: tensor<4xf32>, %m: memref<4xf32>, %n: index) -> tensor<4xf32> {
  %shared = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
  tile.launch (%i) in (%n) {
    %t = tile.load %m[%i] : memref<4xf32> -> tensor<4xf32>
    %u = func.call @square(%t) : (tensor<4xf32>) -> tensor<4xf32>
    %v = arith.addf %u, %shared : tensor<4xf32>
    tile.store %v, %m[%i] : tensor<4xf32>, memref<4xf32>
  }
  %r = arith.subf %host, %shared : tensor<4xf32>
  return %r : tensor<4xf32>
}
