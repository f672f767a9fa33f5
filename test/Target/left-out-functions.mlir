// A function that may have been meant as an entry is not dropped in silence.
// RUN: tile-compile %s --target=sm_90 -o %t 2>&1 | FileCheck %s --implicit-check-not=warning:
// RUN: tile-compile %s --target=sm_90 --entry=good -o %t 2>&1 | FileCheck %s --check-prefix=CHOSEN
// RUN: not tile-compile %s --target=sm_90 --entry=convolve 2>&1 | FileCheck %s --check-prefix=LINALG
// CHOSEN-NOT: warning:

func.func @good(%m: memref<4xf32>, %x: f32) {
  linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)
  return
}

// CHECK: :[[@LINE+1]]:1: warning: @on_host is not a legal entry, and is left out
func.func @on_host(%m: memref<f32>, %x: f32) {
  memref.store %x, %m[] : memref<f32>
  return
}

// CHECK: :[[@LINE+1]]:1: warning: @convolve is not a legal entry, and is left out
func.func @convolve(%x: tensor<?xf32>) -> tensor<?xf32> {
  // LINALG: :[[@LINE+1]]:8: error: 'linalg.conv_1d' op is not supported
  %y = linalg.conv_1d ins(%x, %x : tensor<?xf32>, tensor<?xf32>) outs(%x : tensor<?xf32>) -> tensor<?xf32>
  return %y : tensor<?xf32>
}

func.func @caller(%m: memref<4xf32>, %x: f32) -> f32 {
  func.call @good(%m, %x) : (memref<4xf32>, f32) -> ()
  return %x : f32
}
