//===- AIRTest.cpp - Apple's model ----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

using namespace mlir::tile::simt;

namespace {
class AIRTest : public EmulatorTest {
protected:
  AIRTest() : EmulatorTest("apple") {}

  /// Runs `body` on the buffer `%a`, with the thread's word `%at` of it and
  /// `%st` of a threadgroup array, and a scalar `%n` of 5.
  std::string
  runAIR(const std::string &body, uint32_t threads = 32,
         const std::string &builtin = "thread_index_in_threadgroup") {
    std::string image = llvm::formatv(R"(
      @s = internal addrspace(3) global [64 x i32] undef
      declare void @air.wg.barrier(i32, i32) {0}
      define void @k(i32 addrspace(1)* %a, i32 addrspace(2)* %scalar, i32 %t) {{
        %n = load i32, i32 addrspace(2)* %scalar
        %at = getelementptr i32, i32 addrspace(1)* %a, i32 %t
        %st = getelementptr i32, ptr addrspace(3) @s, i32 %t
        {1}
        ret void
      }
      !air.kernel = !{{!0}
      !0 = !{{ptr @k, !{{}, !{{!1, !2, !3}}
      !1 = !{{i32 0, !"air.buffer", !"air.location_index", i32 0, i32 1,
              !"air.address_space", i32 1}
      !2 = !{{i32 1, !"air.buffer", !"air.buffer_size", i32 4,
              !"air.location_index", i32 1, i32 1, !"air.address_space", i32 2,
              !"air.arg_type_align_size", i32 4}
      !3 = !{{i32 2, !"air.{2}"})",
                                      declarations, body, builtin);
    uint32_t scalar = 5;
    return launch(image, "k", {threads}, {&a, &scalar});
  }
};
} // namespace

TEST_F(AIRTest, BindsScalarsAndBuiltins) {
  ASSERT_EQ(runAIR(R"(%r = add i32 %n, %t
                      store volatile i32 %r, ptr addrspace(1) %at)",
                   96, "simdgroup_index_in_threadgroup"),
            "");
  EXPECT_EQ(download(a, 4), Words({5, 6, 7, 3}));
  EXPECT_FINDING(runAIR("%r = load i64, ptr addrspace(2) %scalar, align 4"),
                 "of the bytes of kernel parameter 1 (4 bytes)");
  EXPECT_FINDING(runAIR("", 32, "thread_index_in_quadgroup"),
                 "unknown builtin air.thread_index_in_quadgroup");
  EXPECT_FINDING(runAIR("", 32, "threadgroup_position_in_grid"),
                 "unexpected type of the builtin");
  EXPECT_FINDING(launch("define void @k() { ret void }", "k", {}, {}),
                 "air.kernel does not list it");
}

TEST_F(AIRTest, BarriersOrderOnlyTheMemoryThatTheyName) {
  auto exchange = [&](const char *space, const char *own, const char *first,
                      int flags) {
    return runAIR(llvm::formatv(R"(store i32 %t, ptr addrspace({0}) {1}
                                   call void @air.wg.barrier(i32 {3}, i32 1)
                                   %r = load i32, ptr addrspace({0}) {2})",
                                space, own, first, flags),
                  64);
  };
  EXPECT_EQ(exchange("1", "%at", "%a", 1), "");
  EXPECT_FINDING(exchange("1", "%at", "%a", 2), "data race");
  EXPECT_EQ(exchange("3", "%st", "@s", 2), "");
  EXPECT_FINDING(exchange("3", "%st", "@s", 1), "data race");
}

TEST_F(AIRTest, HasNoGenericPointersOrFences) {
  EXPECT_FINDING(runAIR(R"(%generic = addrspacecast ptr addrspace(1) %at to ptr
                           store i32 0, ptr %generic)"),
                 "wrong address space");
  EXPECT_FINDING(runAIR("fence release"), "AIR has no fence");
}

TEST_F(AIRTest, AWordMayEncloseTheEndOfABuffer) {
  declarations = R"(
    declare i32 @air.atomic.global.load.i32(ptr addrspace(1), i32, i32, i1))";
  const char *load = R"(%r = call i32 @air.atomic.global.load.i32(
                            ptr addrspace(1) %at, i32 0, i32 2, i1 true))";
  a = upload(std::vector<uint8_t>(5));
  EXPECT_EQ(runAIR(load, 2), "");
  EXPECT_FINDING(runAIR(load, 3), "out-of-bounds access");
  EXPECT_FINDING(runAIR("%r = load i32, ptr addrspace(1) %at", 2),
                 "out-of-bounds access");
  ASSERT_EQ(device->excludeLeadingBytes(a, 3).message, "");
  EXPECT_EQ(runAIR(load, 2), "");
  ASSERT_EQ(device->excludeLeadingBytes(a, 4).message, "");
  EXPECT_FINDING(runAIR(load, 2), "out-of-bounds access");
}

// Lanes 1, 2, 8 and 16 start at (0, 2), (1, 0), (0, 4) and (4, 0).
TEST_F(AIRTest, MultipliesMatrices) {
  std::string product = "<64 x float> @air.simdgroup_matrix_8x8_multiply_"
                        "accumulate.v64f32.v64f32.v64f32.v64f32";
  declarations =
      "declare " + product + "(<64 x float>, <64 x float>, <64 x float>)";
  // The left matrix has a single one, at (4, 1): it moves row 1 to row 4.
  ASSERT_EQ(runAIR(R"(%is16 = icmp eq i32 %t, 16
      %one = select i1 %is16, float 1.0, float 0.0
      %left = insertelement <64 x float> zeroinitializer, float %one, i32 1
      %lane = uitofp i32 %t to float
      %right = insertelement <64 x float> zeroinitializer, float %lane, i32 0
      %d = call )" +
                   product + R"((<64 x float> %left, <64 x float> %right,
                                 <64 x float> zeroinitializer)
      %first = extractelement <64 x float> %d, i32 0
      store float %first, ptr addrspace(1) %at)"),
            "");
  std::vector<float> expected(32);
  expected[16] = 2, expected[17] = 3, expected[24] = 10, expected[25] = 11;
  EXPECT_EQ(download<float>(a, 32), expected);
}
