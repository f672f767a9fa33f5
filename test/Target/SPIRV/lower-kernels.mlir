// RUN: tile-opt %s --pass-pipeline='builtin.module(gpu.module(convert-tile-kernels-to-spirv{chip=vulkan:8}))' | FileCheck %s
// RUN: tile-opt %examples/gelu.mlir --tile-to-spirv | tile-opt | FileCheck %s --check-prefix=PIPELINE

// PIPELINE: gpu.launch_func @tile__kernels::@gelu
// PIPELINE: spirv.module PhysicalStorageBuffer64 Vulkan
// PIPELINE: spirv.EntryPoint "GLCompute" @gelu,

!halves = memref<?xf16, strided<[1], offset: ?>>
!floats = memref<?xf32, strided<[1], offset: ?>>
!words = memref<?xi32, strided<[1], offset: ?>>
!shared = memref<64xi8, #gpu.address_space<workgroup>>

gpu.module @tile__kernels {
  // Only a buffer that nothing changes is exempt from barriers.
  // CHECK-LABEL: spirv.func @wide
  // CHECK: spirv.Load "PhysicalStorageBuffer" %{{.*}} ["Aligned", 16] : vector<4xi32>
  // CHECK: spirv.Store "PhysicalStorageBuffer" {{.*}} ["Aligned|NonPrivatePointer", 16] : vector<4xi32>
  // CHECK: spirv.EntryPoint {{.*}} @wide__LocalInvocationIndex
  // CHECK-NEXT: spirv.ExecutionMode @wide "LocalSize", 64, 1, 1
  gpu.func @wide(%x: !halves {llvm.noalias, llvm.readonly}, %y: !halves) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %v = vector.load %x[%t] {alignment = 16} : !halves, vector<8xf16>
    vector.store %v, %y[%t] {alignment = 16} : !halves, vector<8xf16>
    gpu.return
  }

  // CHECK-LABEL: spirv.func @floats
  // CHECK: spirv.GL.Fma {{.*}} {no_contraction}
  // CHECK-NEXT: spirv.FMul {{.*}} {no_contraction}
  // CHECK-NEXT: spirv.FAdd {{.*}} {no_contraction}
  // CHECK-NEXT: spirv.FAdd %{{[0-9]+}}, %{{[0-9]+}} : f32
  // CHECK: spirv.ExecutionMode @floats "RoundingModeRTE", 32
  // CHECK-NEXT: spirv.ExecutionMode @floats "SignedZeroInfNanPreserve", 32
  gpu.func @floats(%m: !floats, %x: f32) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %t = gpu.thread_id x
    %0 = arith.mulf %x, %x fastmath<contract> : f32
    %1 = arith.addf %0, %x fastmath<contract> : f32
    %2 = arith.mulf %1, %x : f32
    %3 = arith.addf %2, %x fastmath<contract> : f32
    %4 = arith.addf %3, %x fastmath<fast> : f32
    memref.store %4, %m[%t] : !floats
    gpu.return
  }

  // CHECK-LABEL: spirv.func @lanes
  // CHECK: spirv.GroupNonUniformIAdd <Subgroup> <Reduce>
  // CHECK-COUNT-2: spirv.GroupNonUniformShuffleXor
  // CHECK-NOT: spirv.GroupNonUniform
  // CHECK: spirv.EntryPoint {{.*}} @lanes__SubgroupId, @lanes__SubgroupLocalInvocationId
  gpu.func @lanes(%m: !words, %x: i32) kernel
      attributes {known_block_size = array<i32: 16, 1, 1>} {
    %t = gpu.thread_id x
    %0 = gpu.subgroup_reduce add %x uniform cluster(size = 8) : (i32) -> i32
    %1 = gpu.subgroup_reduce add %0 uniform cluster(size = 4, stride = 2) : (i32) -> i32
    memref.store %1, %m[%t] : !words
    gpu.return
  }

  // CHECK: spirv.GlobalVariable @order__shared : !spirv.ptr<!spirv.array<32 x i16>, Workgroup>
  // CHECK-LABEL: spirv.func @order
  // CHECK: spirv.Store "Workgroup" {{.*}} ["NonPrivatePointer"] : i16
  // CHECK-NEXT: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory|WorkgroupMemory|MakeAvailable|MakeVisible>
  // CHECK-COUNT-2: spirv.Load "Workgroup"
  // CHECK: spirv.MemoryBarrier <Device>, <Release|UniformMemory|MakeAvailable>
  // CHECK: spirv.AtomicUMax <Device> <None>
  // CHECK-NEXT: spirv.MemoryBarrier <Device>, <Acquire|UniformMemory|MakeVisible>
  gpu.func @order(%m: !words, %x: f16) workgroup(%bytes: !shared) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = gpu.thread_id x
    %narrow = memref.view %bytes[%c0][] : !shared to memref<32xf16, #gpu.address_space<workgroup>>
    %wide = memref.view %bytes[%c0][] : !shared to memref<16xi32, #gpu.address_space<workgroup>>
    memref.store %x, %narrow[%t] : memref<32xf16, #gpu.address_space<workgroup>>
    gpu.barrier
    %v = memref.load %wide[%t] : memref<16xi32, #gpu.address_space<workgroup>>
    llvm.fence syncscope("device") release
    %old = memref.atomic_rmw maxu %v, %m[%t] : (i32, !words) -> i32
    llvm.fence syncscope("device") acquire
    gpu.return
  }
}
