//===- UpstreamForm.cpp - The form that upstream lowers -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/UpstreamForm.h"

#include "Conversion/GPUForm.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/GPU/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"
#include "llvm/ADT/StringSet.h"

using namespace mlir;
using namespace mlir::tile;

/// The global of a param has this before the param's name.
static constexpr StringLiteral kParamPrefix = "tile__param.";

static void replaceParams(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  llvm::StringSet<> declared;
  module.walk([&](ParamOp op) {
    Location loc = op.getLoc();
    std::string name = (kParamPrefix + op.getName()).str();
    auto type = MemRefType::get({}, op.getType());
    if (declared.insert(name).second) {
      rewriter.setInsertionPointToStart(module.getBody());
      auto value = DenseElementsAttr::get(
          RankedTensorType::get({}, op.getType()), op.getDefaultValue());
      memref::GlobalOp::create(rewriter, loc, name,
                               /*sym_visibility=*/StringAttr(), type, value,
                               /*constant=*/false, /*alignment=*/IntegerAttr());
    }
    rewriter.setInsertionPoint(op);
    rewriter.replaceOpWithNewOp<memref::LoadOp>(
        op, memref::GetGlobalOp::create(rewriter, loc, type, name),
        ValueRange());
  });
}

static void replaceReductions(Operation *kernels, int64_t subgroupSize) {
  RewritePatternSet patterns(kernels->getContext());
  populateGpuLowerSubgroupReduceToShufflePatterns(patterns, subgroupSize);
  populateGpuLowerClusteredSubgroupReduceToShufflePatterns(patterns,
                                                           subgroupSize);
  walkAndApplyPatterns(kernels, std::move(patterns));
}

void tile::convertToUpstreamForm(ModuleOp module, const TargetInfo &target) {
  replaceParams(module);
  // Upstream's way to NVVM takes no reduction of floats or of clusters.
  Operation *kernels = module.lookupSymbol(kKernelModuleName);
  if (kernels && target.architecture == Architecture::NVPTX)
    replaceReductions(kernels, target.subgroupSize);
}

void tile::restoreParams(ModuleOp module) {
  IRRewriter rewriter(module.getContext());
  SmallVector<memref::GetGlobalOp> addresses;
  module.walk([&](memref::GetGlobalOp op) { addresses.push_back(op); });
  for (memref::GetGlobalOp address : addresses) {
    StringRef name = address.getName();
    auto global = module.lookupSymbol<memref::GlobalOp>(name);
    if (!global || !name.consume_front(kParamPrefix) ||
        !llvm::all_of(address->getUsers(), llvm::IsaPred<memref::LoadOp>))
      continue;
    auto value =
        dyn_cast_if_present<SplatElementsAttr>(global.getInitialValueAttr());
    if (!value)
      continue;
    rewriter.setInsertionPoint(address);
    Value param =
        ParamOp::create(rewriter, address.getLoc(), name,
                        cast<TypedAttr>(value.getSplatValue<Attribute>()));
    for (Operation *load : llvm::to_vector(address->getUsers()))
      rewriter.replaceOp(load, param);
    rewriter.eraseOp(address);
  }
}
