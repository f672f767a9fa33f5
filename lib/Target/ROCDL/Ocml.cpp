//===- Ocml.cpp - AMD's math library --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/ROCDL/Ocml.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/TargetParser/TargetParser.h"

using namespace llvm;
using namespace mlir::tile;

Expected<std::string> mlir::tile::findOcml(const ToolkitPaths &paths) {
  if (!paths.ocml.empty())
    return paths.ocml;
  for (StringRef root : paths.rocmRoots) {
    std::string path = (root + "/amdgcn/bitcode/ocml.bc").str();
    if (sys::fs::exists(path))
      return path;
  }
  return createStringError(
      "ocml from ROCm's device libraries, which was not found; install the "
      "package rocm-device-libs or name ocml.bc with --ocml");
}

/// ocml reads its options from constants that it only declares.
static void defineOptions(Module &module, const TargetInfo &target) {
  AMDGPU::IsaVersion isa = AMDGPU::getIsaVersion(target.chip);
  const std::pair<StringRef, unsigned> options[] = {
      {"__oclc_ISA_version", isa.Major * 1000 + isa.Minor * 100 + isa.Stepping},
      {"__oclc_correctly_rounded_sqrt32", true},
      {"__oclc_daz_opt", false},
      {"__oclc_finite_only_opt", false},
      {"__oclc_unsafe_math_opt", false}};
  for (auto [name, value] : options) {
    GlobalVariable *option = module.getGlobalVariable(name);
    if (!option)
      continue;
    option->setInitializer(ConstantInt::get(option->getValueType(), value));
    option->setConstant(true);
    option->setLinkage(GlobalValue::PrivateLinkage);
  }
}

/// `expm1` and `log1p` have the sign of their operand, which ocml loses for -0.
static void restoreSigns(Module &module) {
  for (StringRef name : {"expm1_f16", "expm1_f32", "expm1_f64", "log1p_f16",
                         "log1p_f32", "log1p_f64"}) {
    Function *function = module.getFunction(("__ocml_" + name).str());
    if (!function)
      continue;
    for (BasicBlock &block : *function)
      if (auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
        exit->setOperand(0, IRBuilder<>(exit).CreateCopySign(
                                exit->getReturnValue(), function->getArg(0)));
  }
}

void mlir::tile::configureOcml(Module &module, const TargetInfo &target) {
  defineOptions(module, target);
  restoreSigns(module);
  for (Function &function : module) {
    if (!function.hasLocalLinkage())
      continue;
    function.removeFnAttr(llvm::Attribute::NoInline);
    function.addFnAttr(llvm::Attribute::AlwaysInline);
  }
}
