//===- Fiber.cpp - Threads that take turns --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Engine/Fiber.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Process.h"

using namespace mlir::tile::simt;
using llvm::sys::Memory;

// swapcontext would make a system call at each switch. Here the clobbers have
// the compiler save the callee-saved registers, and `from` and `to` stay in the
// first two argument registers, where `enter` finds them.
[[gnu::noinline]] void Fiber::transfer(Context *from, Context *to) {
#if defined(__x86_64__)
  asm volatile("leaq 1f(%%rip), %%rax\n"
               "movq %%rsp, 0(%0)\n"
               "movq %%rbp, 8(%0)\n"
               "movq %%rax, 16(%0)\n"
               "movq 0(%1), %%rsp\n"
               "movq 8(%1), %%rbp\n"
               "jmpq *16(%1)\n"
               "1:"
               : "+D"(from), "+S"(to)
               :
               : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12",
                 "r13", "r14", "r15", "memory", "cc");
#elif defined(__aarch64__)
  register Context *first asm("x0") = from;
  register Context *second asm("x1") = to;
  asm volatile("mov x2, sp\n"
               "adr x3, 1f\n"
               "stp x2, x29, [%0]\n"
               "str x3, [%0, 16]\n"
               "ldp x2, x29, [%1]\n"
               "ldr x3, [%1, 16]\n"
               "mov sp, x2\n"
               "ret x3\n"
               "1:"
               : "+r"(first), "+r"(second)
               :
               : "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11",
                 "x12", "x13", "x14", "x15", "x16", "x17", "x19", "x20", "x21",
                 "x22", "x23", "x24", "x25", "x26", "x27", "x28", "x30", "d8",
                 "d9", "d10", "d11", "d12", "d13", "d14", "d15", "memory",
                 "cc");
#else
#error "the SIMT emulator needs an x86-64 or AArch64 host"
#endif
}

void Fiber::enter(Context *from, Context *to) {
  Fiber &fiber = *to->fiber;
  fiber.body(fiber.argument);
  fiber.suspend();
  llvm_unreachable("a finished fiber was resumed");
}

void Fiber::reset(void (*function)(void *), void *data) {
  body = function;
  argument = data;
  // Stacks that all began at a page boundary would share a few cache sets.
  uintptr_t base = reinterpret_cast<uintptr_t>(stack.base());
  uintptr_t stagger = (base / stack.allocatedSize() % 61 + 1) * 64;
  uintptr_t top = base + stack.allocatedSize() - stagger;
#if defined(__x86_64__)
  // As if a call had pushed its return address.
  top -= sizeof(void *);
#endif
  self = {reinterpret_cast<void *>(top), nullptr,
          reinterpret_cast<void *>(&enter), this};
}

void FiberPool::reset(size_t bytes) {
  if (bytes > stackBytes) {
    stackBytes = llvm::PowerOf2Ceil(bytes);
    fibers.clear();
  }
  idle.clear();
  for (std::unique_ptr<Fiber> &fiber : fibers)
    idle.push_back(fiber.get());
}

Fiber *FiberPool::take() {
  if (!idle.empty()) {
    Fiber *fiber = idle.back();
    idle.pop_back();
    return fiber;
  }
  size_t guardBytes = llvm::sys::Process::getPageSizeEstimate();
  std::error_code error;
  llvm::sys::OwningMemoryBlock stack(
      Memory::allocateMappedMemory(guardBytes + stackBytes, nullptr,
                                   Memory::MF_READ | Memory::MF_WRITE, error));
  if (error ||
      Memory::protectMappedMemory({stack.base(), guardBytes}, Memory::MF_READ))
    return nullptr;
  return fibers.emplace_back(std::make_unique<Fiber>(std::move(stack))).get();
}
