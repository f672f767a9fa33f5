// RUN: tile-opt %s | tile-opt | FileCheck %s

// What later releases spell differently is printed as Triton 3.6 does.

// CHECK: tt.func public @spellings(%{{.*}}: !tt.ptr<f32>, %{{.*}}: !tt.ptr<f32>,
// CHECK-SAME: !tt.tensordesc<tensor<8x4xui8>>, %{{.*}}: !tt.tensordesc<tensor<8x4xui8>>)
tt.func public @spellings(%x: !tt.ptr<f32, 1>, %y: !tt.ptr<f32, "constant">,
                          %old: !tt.tensordesc<tensor<8x4xui8>>, %new: !tt.tensordesc<8x4xui8>) {
  // CHECK: tt.load %{{.*}} cacheModifier = cg evictionPolicy = evict_last : !tt.ptr<f32>
  %a = tt.load %x evictionPolicy = evict_last cacheModifier = cg : !tt.ptr<f32>
  // CHECK: tt.load
  %b = tt.load %y {cachePolicy = #tt.cache_policy<cache_modifier = cg>} : !tt.ptr<f32>
  // CHECK-COUNT-2: gpu.barrier
  ttg.barrier all
  ttg.barrier local|global_read
  tt.return
}
