//===- Harness.h - Runs small kernels in tests ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_UNIT_EMULATOR_SIMT_HARNESS_H
#define TILE_TEST_UNIT_EMULATOR_SIMT_HARNESS_H

#include "Emulator/SIMT/Emulator.h"
#include "Target/TargetInfo.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

#include <numeric>

namespace mlir::tile::simt {

struct LaunchShape {
  uint32_t threads = 32;
  std::array<uint32_t, 3> grid = {1, 1, 1};
  uint32_t dynamicSharedBytes = 0;
};

/// How one architecture spells the frame of a kernel.
struct KernelSyntax {
  std::string layout, convention, threadId, blockId, barrier;
};

inline KernelSyntax getKernelSyntax(Architecture architecture) {
  if (architecture == Architecture::NVPTX)
    return {"e", "ptx_kernel", "llvm.nvvm.read.ptx.sreg.tid.x",
            "llvm.nvvm.read.ptx.sreg.ctaid.x",
            "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)"};
  return {"e-p3:32:32-p5:32:32-p8:128:128:128:48", "amdgpu_kernel",
          "llvm.amdgcn.workitem.id.x", "llvm.amdgcn.workgroup.id.x", R"(
          fence syncscope("workgroup") release
          call void @llvm.amdgcn.s.barrier()
          fence syncscope("workgroup") acquire)"};
}

/// Has an emulator, and two buffers `a` and `b` of 1024 words that start as
/// 0, 1, 2, ...
class EmulatorTest : public testing::Test {
protected:
  using Words = std::vector<uint32_t>;

  explicit EmulatorTest(StringRef chip = "sm_90") { useChip(chip); }

  /// Starts afresh.
  void useChip(StringRef chip) {
    const TargetInfo &target = *lookupTarget(chip);
    device = createEmulator(target);
    syntax = getKernelSyntax(target.architecture);
    Words words(1024);
    std::iota(words.begin(), words.end(), 0);
    a = upload(words);
    b = upload(words);
  }

  template <typename T>
  uint64_t upload(const std::vector<T> &values) {
    uint64_t address = 0, bytes = values.size() * sizeof(T);
    EXPECT_EQ(device->allocate(bytes, nullptr, address).message, "");
    EXPECT_EQ(
        device->copyToDevice(address, values.data(), bytes, nullptr).message,
        "");
    return address;
  }

  template <typename T = uint32_t>
  std::vector<T> download(uint64_t address, size_t count) {
    std::vector<T> values(count);
    EXPECT_EQ(
        device->copyToHost(values.data(), address, count * sizeof(T), nullptr)
            .message,
        "");
    return values;
  }

  /// Returns the error, or nothing.
  std::string launch(std::string_view image, const std::string &kernel,
                     LaunchShape shape, std::vector<void *> arguments) {
    std::unique_ptr<runtime::LoadedModule> module;
    runtime::Status status = device->load(
        image, {{kernel, shape.threads, shape.dynamicSharedBytes}}, module);
    if (!status.failed())
      status = module->launch(0, shape.grid, arguments.data(), nullptr);
    EXPECT_EQ(status.failed(), !status.message.empty());
    return status.message;
  }

  /// Runs `body` as kernel `k`. It may use the buffers `%a` and `%b`, its
  /// thread and block `%t` and `%block`, its own words `%at` and `%bt` of the
  /// buffers and `%st` of the 1024-word shared array `@s`, and `@sync()`.
  std::string run(const std::string &body, LaunchShape shape = {}) {
    std::string image = llvm::formatv(
        R"(target datalayout = "{8}" {0}
      @s = internal addrspace(3) global [1024 x i32] poison, align 16
      define void @sync() {{
        {1}
        ret void
      }
      define {2} void @k(ptr addrspace(1) {3} %a, ptr addrspace(1) %b) {4} {{
      entry:
        %t = call i32 @{5}()
        %block = call i32 @{6}()
        %at = getelementptr i32, ptr addrspace(1) %a, i32 %t
        %bt = getelementptr i32, ptr addrspace(1) %b, i32 %t
        %st = getelementptr i32, ptr addrspace(3) @s, i32 %t
        {7}
        ret void
      })",
        declarations, syntax.barrier, syntax.convention, attributesOfA,
        attributes, syntax.threadId, syntax.blockId, body, syntax.layout);
    return launch(image, "k", shape, {&a, &b});
  }

  /// Runs `body`, and returns the i32 `%r` of each thread.
  Words compute(const std::string &body, uint32_t threads) {
    EXPECT_EQ(run(body + "\nstore i32 %r, ptr addrspace(1) %bt", {threads}),
              "");
    return download(b, threads);
  }

  /// Runs `body` in one thread, and returns the bits of `%r` of `type`.
  uint64_t computeBits(const std::string &type, const std::string &body) {
    EXPECT_EQ(run(body + "\nstore i64 0, ptr addrspace(1) %b\nstore " + type +
                      " %r, ptr addrspace(1) %b",
                  {1}),
              "");
    return download<uint64_t>(b, 1)[0];
  }

  std::unique_ptr<Emulator> device;
  KernelSyntax syntax;
  uint64_t a, b;
  /// More text for `run` to put in its module.
  std::string declarations, attributes, attributesOfA;
};

} // namespace mlir::tile::simt

#define EXPECT_FINDING(message, part)                                          \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, part, message)

#endif // TILE_TEST_UNIT_EMULATOR_SIMT_HARNESS_H
