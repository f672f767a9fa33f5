//===- HostToLLVM.cpp - Lowers host code to LLVM --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Conversion/HostToLLVM/Lowering.h"
#include "Conversion/HostToLLVM/Passes.h"
#include "Conversion/TileToGPU/UpstreamForm.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/ReconcileUnrealizedCasts/ReconcileUnrealizedCasts.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Pass/PassManager.h"

namespace mlir::tile {
#define GEN_PASS_DEF_CONVERTTILEHOSTTOLLVM
#include "Conversion/HostToLLVM/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;

/// Keeps the entries. Any other function could take a name from libm.
static void eraseOtherFunctions(ModuleOp module) {
  for (auto function :
       llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
    if (!function->hasAttr(kEntryAttrName))
      function.erase();
}

/// Removes the kernels and the globals, and returns each kernel's number.
static llvm::StringMap<unsigned> eraseDeviceSymbols(ModuleOp module) {
  llvm::StringMap<unsigned> kernelNumbers;
  for (Operation &op : llvm::make_early_inc_range(*module.getBody())) {
    if (auto kernels = dyn_cast<gpu::GPUModuleOp>(op))
      for (auto function : kernels.getOps<FunctionOpInterface>())
        if (!function.isExternal())
          kernelNumbers.try_emplace(function.getName(), kernelNumbers.size());
    if (isa<gpu::GPUModuleOp, memref::GlobalOp>(op))
      op.erase();
  }
  return kernelNumbers;
}

static void populateUpstreamPatterns(const LLVMTypeConverter &converter,
                                     RewritePatternSet &patterns) {
  arith::populateCeilFloorDivExpandOpsPatterns(patterns);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateFuncToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  // libm comes first, because the other patterns trade accuracy for speed.
  populateMathToLibmConversionPatterns(patterns, /*benefit=*/2);
  populateMathToLLVMConversionPatterns(converter, patterns,
                                       /*approximateLog1p=*/false);
}

namespace {
struct ConvertTileHostToLLVM
    : tile::impl::ConvertTileHostToLLVMBase<ConvertTileHostToLLVM> {
  void runOnOperation() override {
    if (failed(convert(getOperation())))
      signalPassFailure();
  }

  LogicalResult convert(ModuleOp module);
};
} // namespace

LogicalResult ConvertTileHostToLLVM::convert(ModuleOp module) {
  MLIRContext *context = module.getContext();

  LLVMTypeConverter converter(context);
  // To the host, an address in any memory space is just a number.
  converter.addTypeAttributeConversion([&](BaseMemRefType, Attribute) {
    return Builder(context).getI64IntegerAttr(0);
  });
  RuntimeCalls runtime(module);
  restoreParams(module);
  eraseOtherFunctions(module);
  for (func::FuncOp entry : llvm::to_vector(module.getOps<func::FuncOp>())) {
    if (failed(lowerEntrySignature(entry, converter, runtime)))
      return failure();
    expandWhatLibmLacks(entry);
  }

  // Only unstructured code can return from the middle of a loop.
  OpPassManager flatten(ModuleOp::getOperationName());
  flatten.addPass(createSCFToControlFlowPass());
  if (failed(runPipeline(flatten, module)) ||
      failed(uncastDescribedTensors(module)))
    return failure();

  llvm::StringMap<unsigned> kernelNumbers = eraseDeviceSymbols(module);
  defineParamWords(module);
  RewritePatternSet patterns(context);
  populateUpstreamPatterns(converter, patterns);
  populateRuntimePatterns(converter, runtime, kernelNumbers, patterns);
  populateTensorMapPatterns(converter, runtime, patterns);
  LLVMConversionTarget target(*context);
  target.addLegalOp<ModuleOp>();
  // The folder of extract_strided_metadata adds ops without telling the driver.
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  if (failed(applyFullConversion(module, target, std::move(patterns), config)))
    return failure();
  module->setDiscardableAttrs(ArrayRef<NamedAttribute>());

  OpPassManager cleanUp(ModuleOp::getOperationName());
  cleanUp.addPass(createReconcileUnrealizedCastsPass());
  if (failed(runPipeline(cleanUp, module)))
    return failure();
  makeArithmeticTotal(module);
  return success();
}
