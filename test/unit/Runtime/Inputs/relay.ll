target triple = "nvptx64-nvidia-cuda"

@shared = external addrspace(3) global [0 x i32], align 16

; Stores 42 by way of the given word of dynamic shared memory.
define ptx_kernel void @relay(ptr addrspace(1) %out, i64 %word) {
  %slot = getelementptr i32, ptr addrspace(3) @shared, i64 %word
  store i32 42, ptr addrspace(3) %slot
  %value = load i32, ptr addrspace(3) %slot
  store i32 %value, ptr addrspace(1) %out
  ret void
}
