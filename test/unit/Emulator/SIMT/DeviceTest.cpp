//===- DeviceTest.cpp - Images, buffers and limits ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Harness.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Bitcode/BitcodeWriter.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir::tile;
using namespace mlir::tile::simt;

using SIMTDevice = EmulatorTest;

static constexpr const char *kScalars = R"(
  define ptx_kernel void @k(ptr %out, i1 %flag, i16 %n, double %x) {
    %whole = fptosi double %x to i32
    %wide = sext i16 %n to i32
    %r = select i1 %flag, i32 %whole, i32 %wide
    store i32 %r, ptr %out
    ret void
  })";

TEST_F(SIMTDevice, RunsTextAndBitcode) {
  bool flag = false;
  int16_t n = -2;
  double x = 7.9;
  EXPECT_EQ(launch(kScalars, "k", {1}, {&a, &flag, &n, &x}), "");
  EXPECT_EQ(download<int32_t>(a, 1)[0], -2);

  llvm::LLVMContext context;
  llvm::SMDiagnostic error;
  std::string bitcode;
  llvm::raw_string_ostream stream(bitcode);
  llvm::WriteBitcodeToFile(*llvm::parseAssemblyString(kScalars, error, context),
                           stream);
  flag = true;
  EXPECT_EQ(launch(bitcode, "k", {1}, {&a, &flag, &n, &x}), "");
  EXPECT_EQ(download(a, 1)[0], 7U);
}

TEST_F(SIMTDevice, RefusesBadImages) {
  EXPECT_FINDING(launch("\n.version 8.0", "k", {}, {}),
                 "the image is not valid LLVM IR: line 2, column 1");
  EXPECT_FINDING(launch("BC\xC0\xDE", "k", {}, {}), "not valid LLVM IR");
  declarations = R"(!llvm.module.flags = !{!0}
                    !0 = !{i32 2, !"Debug Info Version", i32 3})";
  EXPECT_FINDING(run("%x = add i32 %x, 1"), "not valid LLVM IR");
  EXPECT_EQ(launch(kScalars, "other", {}, {}),
            "the image defines no kernel 'other'");
}

TEST_F(SIMTDevice, NamesWhatItDoesNotKnow) {
  declarations = R"(
    declare float @__nv_erff(float)
    @outside = external addrspace(1) global i32
    define void @again() {
      call void @again()
      ret void
    })";
  EXPECT_EQ(run("%x = call i32 @llvm.nvvm.read.ptx.sreg.smid()"),
            "cannot emulate kernel 'k': unknown intrinsic "
            "@llvm.nvvm.read.ptx.sreg.smid");
  EXPECT_FINDING(run("%x = call float @llvm.nvvm.fmax.xorsign.abs.f(float 0.0, "
                     "float 0.0)"),
                 "unknown intrinsic @llvm.nvvm.fmax.xorsign.abs.f");
  EXPECT_FINDING(run("%x = call float @__nv_erff(float 0.0)"),
                 "unknown external function @__nv_erff");
  EXPECT_FINDING(run("%x = load i32, ptr addrspace(1) @outside"),
                 "unknown external variable @outside");
  EXPECT_FINDING(run("%x = uitofp i32 %t to fp128"), "unsupported type fp128");
  EXPECT_FINDING(run("%x = alloca i32, i32 %t"), "alloca of dynamic size");
  EXPECT_FINDING(run("call void @again()"), "@again is recursive");
}

TEST_F(SIMTDevice, TranslatesOnlyWhatIsLaunchedAndSurvivesFindings) {
  std::unique_ptr<runtime::LoadedModule> module;
  ASSERT_FALSE(device
                   ->load(R"(
    declare void @unknown()
    define ptx_kernel void @bad() {
      call void @unknown()
      ret void
    }
    define ptx_kernel void @count(ptr %p) {
      call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
      atomicrmw add ptr %p, i32 1 monotonic
      ret void
    })",
                          {{"bad", 32}, {"count", 64}}, module)
                   .failed());
  uint64_t null = 0;
  void *arguments[] = {&null};
  EXPECT_EQ(module->launch(1, {1, 1, 1}, arguments, nullptr).code,
            runtime::StatusCode::DeviceError);
  arguments[0] = &a;
  EXPECT_EQ(module->launch(1, {2, 3, 4}, arguments, nullptr).message, "");
  EXPECT_EQ(download(a, 1)[0], 64U * 24);
  EXPECT_TRUE(module->launch(0, {1, 1, 1}, nullptr, nullptr).failed());
  EXPECT_TRUE(module->launch(2, {1, 1, 1}, nullptr, nullptr).failed());
}

TEST_F(SIMTDevice, ChecksLaunchLimits) {
  EXPECT_EQ(run("", {1024}), "");
  EXPECT_EQ(run("", {1025}), "cannot launch kernel 'k': a block has 1025 "
                             "threads, but sm_90 allows 1 to 1024");
  EXPECT_FINDING(run("", {32, {1, 65536, 1}}), "65536 blocks in y");
  EXPECT_FINDING(run("", {32, {0, 1, 1}}), "0 blocks in x");

  constexpr uint32_t room = 227 * 1024 - 4096;
  EXPECT_EQ(run("", {32, {1, 1, 1}, room}), "");
  EXPECT_FINDING(run("", {32, {1, 1, 1}, room + 1}),
                 "232449 bytes of shared memory, but sm_90 allows 232448");
  declarations = "@big = addrspace(3) global [45057 x i8] poison";
  EXPECT_FINDING(run("%p = getelementptr i8, ptr addrspace(3) @big, i32 %t"),
                 "49153 bytes of static shared memory");
  EXPECT_FINDING(run("%p = alloca [524289 x i8]"), "bytes of private memory");

  attributes = R"("nvvm.reqntid"="64,1,1")";
  EXPECT_EQ(run("", {64}), "");
  EXPECT_FINDING(run("", {32}), "32 threads, but reqntid is 64 x 1 x 1");
  attributes = R"("nvvm.maxntid"="64")";
  EXPECT_EQ(run("", {32}), "");
  EXPECT_FINDING(run("", {96}), "96 threads, but maxntid is 64");
  EXPECT_FINDING(launch("define void @f() { ret void }", "f", {}, {}),
                 "it is a device function");
}

TEST_F(SIMTDevice, ChecksCopiesAndFrees) {
  EXPECT_EQ(a % 256, 0U);
  uint32_t word = 0;
  EXPECT_FALSE(device->copyToHost(&word, a + 4092, 4, nullptr).failed());
  EXPECT_EQ(word, 1023U);
  EXPECT_TRUE(device->copyToHost(&word, a + 4093, 4, nullptr).failed());
  EXPECT_TRUE(device->copyToDevice(a - 1, &word, 4, nullptr).failed());
  EXPECT_TRUE(device->excludeLeadingBytes(a, 4097).failed());
  EXPECT_TRUE(device->deallocate(a + 4, nullptr).failed());
  EXPECT_FALSE(device->deallocate(a, nullptr).failed());
  EXPECT_TRUE(device->deallocate(a, nullptr).failed());
  EXPECT_EQ(device->allocate(UINT64_MAX, nullptr, a).code,
            runtime::StatusCode::OutOfMemory);

  ASSERT_FALSE(device->allocate(4, nullptr, a).failed());
  EXPECT_EQ(download(a, 1)[0], UINT32_MAX);
}

TEST_F(SIMTDevice, HandlesBuffersPastTwoGigabytes) {
  constexpr uint64_t offset = uint64_t{1} << 31;
  ASSERT_EQ(device->allocate(offset + 128, nullptr, a).message, "");
  std::string body = R"(
    %p = getelementptr i8, ptr addrspace(1) %at, i64 2147483648
    store i32 %t, ptr addrspace(1) %p)";
  EXPECT_EQ(run(body), "");
  EXPECT_EQ(download(a + offset + 120, 2), (Words{30, 31}));
  EXPECT_FINDING(run(body, {33}), "at offset 2147483776");
  EXPECT_FINDING(run(R"(
    %p = getelementptr i8, ptr addrspace(1) %at, i32 2147483648
    store i32 %t, ptr addrspace(1) %p)"),
                 "at offset -2147483648 of the buffer of kernel parameter 0");
}
