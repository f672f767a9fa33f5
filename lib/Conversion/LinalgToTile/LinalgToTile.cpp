//===- LinalgToTile.cpp - The passes on linalg and host tensors -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/LinalgToTile.h"

#include "Conversion/LinalgToTile/Nest.h"
#include "Conversion/LinalgToTile/Stages.h"
#include "Dialect/Tile/Transforms/Entries.h"
#include "tile/Conversion/Passes.h"
#include "tile/Dialect/Tile/IR/Tile.h"
#include "tile/Dialect/Tile/Transforms/OpFilter.h"

#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Bufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tile {
#define GEN_PASS_DEF_CONVERTLINALGTOTILE
#define GEN_PASS_DEF_TILEHOSTBUFFERIZE
#define GEN_PASS_DEF_TILEHOSTELEMENTWISETOLINALG
#include "tile/Conversion/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;

static constexpr int64_t kMaxTileSize = int64_t{1} << 24;

SmallVector<Operation *>
tile::findHostOps(Operation *root, function_ref<bool(Operation *)> isWanted) {
  SmallVector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<LaunchOp>(op))
      return WalkResult::skip();
    if (isWanted(op))
      ops.push_back(op);
    return WalkResult::advance();
  });
  return ops;
}

bool tile::isLinalgOp(Operation *op) {
  return isa_and_present<linalg::LinalgDialect>(op->getDialect()) &&
         !isa<linalg::IndexOp, linalg::YieldOp>(op);
}

bool tile::isConvertible(Operation *op) {
  return isLinalgOp(op) && !whyNotConvertible(op);
}

static bool hasTensors(TypeRange types) {
  return llvm::any_of(types, llvm::IsaPred<TensorType>);
}

static bool hasTensors(FunctionType type) {
  return hasTensors(type.getInputs()) || hasTensors(type.getResults());
}

bool tile::hasLinalgInput(ModuleOp module) {
  return llvm::any_of(module.getOps<func::FuncOp>(), [](func::FuncOp function) {
    return !findHostOps(function, isLinalgOp).empty() ||
           (function.isPublic() && !hasTileOps(function) &&
            (hasTensors(function.getFunctionType()) ||
             !findHostOps(function, llvm::IsaPred<bufferization::ToTensorOp>)
                  .empty()));
  });
}

void tile::sinkTileConstants(Operation *root) {
  root->walk([](arith::ConstantOp constant) {
    if (!isa<TensorType>(constant.getType()) ||
        constant->getParentOfType<LaunchOp>())
      return;
    for (OpOperand &use : llvm::make_early_inc_range(constant->getUses()))
      if (use.getOwner()->getParentOfType<LaunchOp>())
        use.set(OpBuilder(use.getOwner()).clone(*constant)->getResult(0));
  });
}

/// Why the ops on tensors in `function` must stay, whatever they are.
static std::optional<StringRef> whyNoBuffers(func::FuncOp function) {
  FunctionType type = function.getFunctionType();
  if (!function.getBody().hasOneBlock())
    return "its function has several blocks";
  for (Type part :
       llvm::concat<const Type>(type.getInputs(), type.getResults()))
    if (auto ranked = dyn_cast<RankedTensorType>(part);
        isa<TensorType>(part) && (!ranked || ranked.getEncoding()))
      return "its function takes or returns a tensor that is unranked or has "
             "an encoding";
  if (hasTensors(type) &&
      !function.symbolKnownUseEmpty(function->getParentOp()))
    return "its function cannot change its type while other ops name it";
  return std::nullopt;
}

/// Inlines the calls that would part ops on tensors, and those in bodies.
static LogicalResult inlineHelpers(ModuleOp module) {
  SymbolTable symbols(module);
  DenseSet<Operation *> inlined;
  auto isWanted = [&](func::CallOp call) {
    auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
    bool wanted = callee && !callee.isExternal() &&
                  callee.getBody().hasOneBlock() &&
                  (hasTensors(callee.getFunctionType()) || !hasTileOps(callee));
    if (wanted && !callee.isPublic())
      inlined.insert(callee);
    return wanted;
  };
  auto hasLinalg = [](Operation *op) {
    return !findHostOps(op, isLinalgOp).empty();
  };
  auto isDevice = createDeviceOpFilter(module);
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal() || isDevice(function) ||
        !function.getBody().hasOneBlock())
      continue;
    bool needsCallees = hasLinalg(function);
    function.walk([&](func::CallOp call) {
      auto callee = symbols.lookup<func::FuncOp>(call.getCallee());
      needsCallees |=
          callee && hasTensors(callee.getFunctionType()) &&
          llvm::any_of(getPrivateCallees(callee, symbols), hasLinalg);
    });
    if (needsCallees && failed(inlineCallsIf(function, symbols, isWanted)))
      return failure();
  }
  eraseUnusedOps(module, [&](Operation *op) { return inlined.contains(op); });
  return success();
}

static LogicalResult convert(func::FuncOp function, const TargetInfo &target,
                             ArrayRef<int64_t> tileSizes) {
  SmallVector<Operation *> ops = findHostOps(function, isConvertible);
  bool usesTensors = llvm::any_of(
      ops, [](Operation *op) { return hasTensors(op->getOperandTypes()); });
  if (ops.empty() || (usesTensors && whyNoBuffers(function)))
    return success();

  hoistSizeQueries(function);
  TensorArguments arguments;
  DenseSet<Value> unaliased;
  if (usesTensors) {
    sinkTileConstants(function);
    convertElementwiseOps(
        findHostOps(function, [](Operation *) { return true; }));
    moveElementAccessesToDevice(function);
    arguments = convertSignature(function);
    unaliased.insert_range(arguments.results);
    function.walk([&](Operation *op) {
      if (auto read = dyn_cast<bufferization::ToTensorOp>(op);
          read && read.getRestrict())
        unaliased.insert(read.getBuffer());
      if (auto write = dyn_cast<bufferization::MaterializeInDestinationOp>(op);
          write && write.getRestrict())
        unaliased.insert(write.getDest());
    });
  }
  // Fusion drops operands, and with them what their sizes demand.
  llvm::for_each(findHostOps(function, isConvertible), checkSizes);
  if (usesTensors && failed(fuseAndBufferize(function, arguments)))
    return failure();
  decomposeBufferOps(function);
  convertNests(function, arguments, unaliased, target, tileSizes);
  return success();
}

static void explainLeftovers(ModuleOp module) {
  module.walk([&](Operation *op) {
    if (!isLinalgOp(op))
      return;
    std::optional<std::string> reason = whyNotConvertible(op);
    auto function = op->getParentOfType<func::FuncOp>();
    if (!reason && function->getParentOp() != module)
      reason = "it is in a nested module";
    if (!reason)
      reason = whyNoBuffers(function).value_or("it is device code");
    emitRemark(op->getLoc())
        << "'" << op->getName() << "' is not converted: " << *reason;
  });
}

namespace {

struct LinalgToTilePass
    : tile::impl::ConvertLinalgToTileBase<LinalgToTilePass> {
  using Base::Base;

  LogicalResult run(ModuleOp module) {
    const TargetInfo *target = lookupTarget(chip, module.getLoc());
    if (!target)
      return failure();
    for (int64_t size : tileSizes)
      if (size < 0 || size > kMaxTileSize)
        return emitError(module.getLoc()) << "tile-sizes must be between 0 and "
                                          << kMaxTileSize << ", got " << size;
    if (failed(inlineHelpers(module)))
      return failure();

    DenseSet<Operation *> usersOps(llvm::from_range,
                                   llvm::make_pointer_range(*module.getBody()));
    auto isDevice = createDeviceOpFilter(module);
    for (auto function : module.getOps<func::FuncOp>())
      if (!isDevice(function) && failed(convert(function, *target, tileSizes)))
        return failure();
    // Bufferisation made globals of constants.
    eraseUnusedOps(module,
                   [&](Operation *op) { return !usersOps.contains(op); });
    explainLeftovers(module);
    return success();
  }

  void runOnOperation() override {
    if (failed(run(getOperation())))
      signalPassFailure();
  }
};

struct HostElementwiseToLinalgPass
    : tile::impl::TileHostElementwiseToLinalgBase<HostElementwiseToLinalgPass> {
  void runOnOperation() override {
    convertElementwiseOps(findHostOps(
        getOperation(), std::not_fn(createDeviceOpFilter(getOperation()))));
  }
};

struct HostBufferizePass
    : tile::impl::TileHostBufferizeBase<HostBufferizePass> {
  using Base::Base;

  void runOnOperation() override {
    using namespace bufferization;
    ModuleOp module = getOperation();
    sinkTileConstants(module);
    OneShotBufferizationOptions options;
    options.opFilter.denyOperation(createDeviceOpFilter(module));
    options.allowUnknownOps = allowUnknownOps;
    options.bufferizeFunctionBoundaries = bufferizeFunctionBoundaries;
    options.setFunctionBoundaryTypeConversion(
        LayoutMapOption::IdentityLayoutMap);
    BufferizationState state;
    if (failed(bufferizeFunctionBoundaries
                   ? runOneShotModuleBufferize(module, options, state)
                   : runOneShotBufferize(module, options, state)))
      signalPassFailure();
  }
};

} // namespace
