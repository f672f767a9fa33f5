// RUN: tile-opt %s --pass-pipeline='builtin.module(gpu.module(convert-tile-kernels-to-spirv{chip=vulkan:8}))' | FileCheck %s

!words = memref<?xi32>
!shared = memref<64xi8, #gpu.address_space<workgroup>>

// The variables of ops that turn out to be dead still need their capabilities.
// CHECK: spirv.module {{.*}}[Shader, Int64, Int8, GroupNonUniform, Vulkan
// CHECK-DAG: !spirv.array<64 x i8>, Workgroup
// CHECK-DAG: built_in("SubgroupId")
// CHECK-NOT: spirv.GroupNonUniform
gpu.module @kernels {
  gpu.func @dead(%m: !words, %x: i32, %y: f32) workgroup(%bytes: !shared) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %view = memref.view %bytes[%c0][] : !shared to !shared
    %unread = memref.load %view[%t] : !shared
    %unused = gpu.subgroup_reduce maxnumf %y uniform cluster(size = 8) : (f32) -> f32
    memref.store %x, %m[%t] : !words
    gpu.return
  }
}
