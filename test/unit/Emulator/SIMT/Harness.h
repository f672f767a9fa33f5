//===- Harness.h - Runs small kernels in tests ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_UNIT_EMULATOR_SIMT_HARNESS_H
#define TILE_TEST_UNIT_EMULATOR_SIMT_HARNESS_H

#include "Emulator/SIMT/Emulator.h"
#include "Target/TargetInfo.h"
#include "gtest/gtest.h"

#include <numeric>

namespace mlir::tile::simt {

struct LaunchShape {
  uint32_t threads = 32;
  std::array<uint32_t, 3> grid = {1, 1, 1};
  uint32_t dynamicSharedBytes = 0;
};

/// Has an sm_90 emulator, and two buffers `a` and `b` of 1024 words that start
/// as 0, 1, 2, ...
class EmulatorTest : public testing::Test {
protected:
  using Words = std::vector<uint32_t>;

  EmulatorTest() {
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
    std::string image = declarations + R"(
      @s = internal addrspace(3) global [1024 x i32] poison, align 16
      define void @sync() {
        call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
        ret void
      }
      define ptx_kernel void @k(ptr addrspace(1) )" +
                        attributesOfA + " %a, ptr addrspace(1) %b) " +
                        attributes + R"( {
      entry:
        %t = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
        %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
        %at = getelementptr i32, ptr addrspace(1) %a, i32 %t
        %bt = getelementptr i32, ptr addrspace(1) %b, i32 %t
        %st = getelementptr i32, ptr addrspace(3) @s, i32 %t
      )" + body + "\nret void\n}";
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

  std::unique_ptr<Emulator> device = createNVVMEmulator(*lookupTarget("sm_90"));
  uint64_t a, b;
  /// More text for `run` to put in its module.
  std::string declarations, attributes, attributesOfA;
};

} // namespace mlir::tile::simt

#define EXPECT_FINDING(message, part)                                          \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, part, message)

#endif // TILE_TEST_UNIT_EMULATOR_SIMT_HARNESS_H
