//===- AIRVerifierTest.cpp - What AIR may not contain ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"

#include "llvm/AsmParser/Parser.h"
#include "llvm/Support/SourceMgr.h"
#include "gtest/gtest.h"

using namespace llvm;
using namespace mlir::tile;

/// Returns the verifier's message for a kernel with `body`, or nothing.
static std::string verify(const std::string &body,
                          const std::string &declarations = "") {
  LLVMContext context;
  SMDiagnostic error;
  std::unique_ptr<Module> module = parseAssemblyString(
      declarations +
          "\ndefine void @k(ptr addrspace(1) %p, <3 x i32> %id, i32 %t) {\n"
          "%f = bitcast i32 %t to float\n" +
          body + "\nret void }",
      error, context);
  if (!module)
    return "it does not parse: " + error.getMessage().str();
  air::describeModule(*module);
  air::describeKernel(*module->getFunction("k"), Type::getFloatTy(context));
  return toString(air::verify(*module));
}

#define EXPECT_REFUSED(message, part)                                          \
  EXPECT_PRED_FORMAT2(testing::IsSubstring, part, message)

TEST(AIRVerifierTest, AcceptsWhatAppleEmits) {
  EXPECT_EQ(verify(R"(
    %x = extractelement <3 x i32> %id, i64 0
    %at = getelementptr float, ptr addrspace(1) %p, i32 %x
    %v = load <4 x float>, ptr addrspace(1) %at
    %sum = call float @air.simd_sum.f32(float %f)
    store float %sum, ptr addrspace(3) @s)",
                   R"(
    @s = internal addrspace(3) global [8 x float] undef
    declare float @air.simd_sum.f32(float))"),
            "");
}

TEST(AIRVerifierTest, RefusesConstructs) {
  for (const char *body : {
           "%r = fpext float %f to double",
           "%r = zext i32 %t to i128",
           "%r = trunc i32 %t to i2",
           "%r = extractelement <64 x float> zeroinitializer, i32 2",
           "%r = freeze i32 %t",
           "%r = fneg float %f",
           "%r = frem float %f, %f",
           "%r = sitofp i32 %t to float",
           "%r = fadd bfloat 1.0, 1.0",
           "%r = fpext <2 x half> zeroinitializer to <2 x float>",
           "%r = bitcast <8 x i1> zeroinitializer to i8",
           "%r = extractelement <3 x i32> %id, i32 %t",
           "%r = load <8 x half>, ptr addrspace(1) %p",
           "%r = load {i32, i32}, ptr addrspace(1) %p",
           "%r = load i1, ptr addrspace(1) %p",
           "%r = load atomic i32, ptr addrspace(1) %p monotonic, align 4",
           "%r = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic",
           "fence release",
           "%r = addrspacecast ptr addrspace(1) %p to ptr",
           "%r = select i1 true, ptr addrspace(1) %p, ptr addrspace(1) %p",
           "store i32 0, ptr addrspace(1) null",
           "%r = alloca i32, i32 %t",
           "call void asm \"\", \"\"()",
           "unreachable\nnext:",
           R"(%a = getelementptr i8, ptr addrspace(1) %p, i32 %t
              %b = getelementptr i8, ptr addrspace(1) %a, i64 1)",
       })
    EXPECT_REFUSED(verify(body), "@k has the unsupported instruction") << body;
}

TEST(AIRVerifierTest, RefusesNamesAndSignatures) {
  EXPECT_REFUSED(verify("", "declare float @air.erf.f32(float)"),
                 "unknown function 'air.erf.f32'");
  EXPECT_REFUSED(verify("", "declare float @llvm.fabs.f32(float)"),
                 "unknown function 'llvm.fabs.f32'");
  for (const char *declaration :
       {"float @air.simd_shuffle_xor.f32(float, i32)",
        "void @air.wg.barrier(i32)",
        "i32 @air.atomic.global.load.i32(ptr addrspace(3), i32, i32, i1)"})
    EXPECT_REFUSED(verify("", std::string("declare ") + declaration),
                   "has the wrong type");
}

TEST(AIRVerifierTest, RefusesVariablesAndHelpers) {
  for (const char *variable : {"internal addrspace(1) constant i32 1",
                               "internal addrspace(3) global i32 0",
                               "external addrspace(3) global [0 x i8]"})
    EXPECT_REFUSED(verify("", std::string("@v = ") + variable),
                   "unsupported variable 'v'");
  EXPECT_REFUSED(verify("call void @g()", "define void @g() { ret void }"),
                 "@g is no kernel");
}
