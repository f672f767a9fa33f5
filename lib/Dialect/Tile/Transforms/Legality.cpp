//===- Legality.cpp - What a program may contain --------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/Entries.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr unsigned kMaxNesting = 100;
static constexpr int64_t kMaxHeavyOps = int64_t{1} << 14;
/// As in NumPy. Upstream takes cubic time over the strides of a memref.
static constexpr int64_t kMaxMemRefRank = 64;

static LogicalResult checkTileType(Location loc, RankedTensorType type) {
  if (!isTileType(type))
    return emitError(loc) << "a tile must be static, non-empty, of rank 1 or "
                             "more and of a supported element type, got "
                          << type;
  if (type.getEncoding() && !isa<LayoutAttr>(type.getEncoding()))
    return emitError(loc) << "a tile's encoding must be a layout, got " << type;
  uint64_t elements = 1;
  for (int64_t size : type.getShape())
    elements = llvm::SaturatingMultiply<uint64_t>(elements, size);
  if (type.getRank() > kMaxTileRank || elements > kMaxTileElements)
    return emitError(loc) << "a tile may have at most " << kMaxTileRank
                          << " axes and " << kMaxTileElements
                          << " elements, got " << type;
  return success();
}

static LogicalResult checkMemRefType(Location loc, MemRefType type) {
  if (type.getRank() > kMaxMemRefRank)
    return emitError(loc) << "a memref may have at most " << kMaxMemRefRank
                          << " dimensions, got " << type.getRank();
  if (!isBufferType(type))
    return emitError(loc) << "a memref must be strided and of a supported "
                             "element type, got "
                          << type;
  if (auto space =
          dyn_cast_if_present<gpu::AddressSpaceAttr>(type.getMemorySpace());
      space && space.getValue() != gpu::AddressSpace::Global)
    return emitError(loc) << "a memref must be in global memory, got " << type;
  if (llvm::any_of(type.getShape(),
                   [](int64_t size) { return size > kMaxMemRefSize; }))
    return emitError(loc) << "a memref's sizes may be at most "
                          << kMaxMemRefSize << ", got " << type;
  return success();
}

static LogicalResult checkType(Location loc, Type type) {
  if (auto tile = dyn_cast<RankedTensorType>(type))
    return checkTileType(loc, tile);
  if (auto memref = dyn_cast<MemRefType>(type))
    return checkMemRefType(loc, memref);
  if (isScalarType(type))
    return success();
  return emitError(loc)
         << "unsupported type " << type
         << "; expected i1, i8, i16, i32, i64, index, f16, bf16, "
            "f32, f64, or a tile or ranked memref of them";
}

static bool isView(Operation *op) {
  return isa<memref::CastOp, memref::CollapseShapeOp, memref::ExpandShapeOp,
             memref::SubViewOp, memref::TransposeOp, ViewOp>(op);
}

static bool isGlobalAccess(Operation *op) {
  return isa<BlockAccessOpInterface, IndexedAccessOpInterface, MaskedLoadOp,
             MaskedStoreOp>(op);
}

static bool isHostOnly(Operation *op) {
  return isa<memref::AllocOp, memref::DeallocOp, LaunchOp, AlignedOp,
             DisjointOp>(op);
}

static bool isKnown(Operation *op) {
  if (isa_and_present<arith::ArithDialect, math::MathDialect, TileDialect>(
          op->getDialect()))
    return !isa<arith::ScalingExtFOp, arith::ScalingTruncFOp>(op);
  return isView(op) || isHostOnly(op) ||
         isa<cf::AssertOp, func::ReturnOp, memref::DimOp, scf::ConditionOp,
             scf::ExecuteRegionOp, scf::ForOp, scf::IfOp, scf::IndexSwitchOp,
             scf::WhileOp, scf::YieldOp>(op);
}

static LogicalResult checkPlacement(Operation *op, bool isOnDevice) {
  if (isOnDevice) {
    if (isHostOnly(op))
      return op->emitOpError("cannot be inside a launch");
    if (!isView(op) && !isa<SharedAllocOp>(op) &&
        (llvm::any_of(op->getResultTypes(), llvm::IsaPred<MemRefType>) ||
         (isa<scf::WhileOp>(op) &&
          llvm::any_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>))))
      return op->emitOpError("cannot choose or carry a memref inside a launch");
    return success();
  }
  if (isGlobalAccess(op))
    return op->emitOpError("must be inside a tile.launch: memrefs are device "
                           "memory, which the host cannot access");
  if (isa<arith::ConstantOp>(op) || isView(op) || isHostOnly(op))
    return success();
  if ((isa<TileDialect>(op->getDialect()) && !isa<ParamOp, PrintOp>(op)) ||
      llvm::any_of(op->getResultTypes(), isTileType) ||
      llvm::any_of(op->getOperandTypes(), isTileType))
    return op->emitOpError("must be inside a tile.launch: of tiles, the host "
                           "can only define constants");
  return success();
}

static LogicalResult checkAttributes(Operation *op) {
  if (auto constant = dyn_cast<arith::ConstantOp>(op);
      constant &&
      !isa<IntegerAttr, FloatAttr, DenseElementsAttr>(constant.getValue()))
    return op->emitOpError("must have a scalar or a dense value");
  if (auto truncation = dyn_cast<arith::TruncFOp>(op);
      truncation && truncation.getRoundingmode().value_or(
                        arith::RoundingMode::to_nearest_even) !=
                        arith::RoundingMode::to_nearest_even)
    return op->emitOpError("can only round to nearest even");
  if (isa<AtomicOp, AtomicCASOp>(op) &&
      getElementTypeOrSelf(op->getResult(0)).isIndex())
    return op->emitOpError("cannot work on index; use a memref of i64");
  if (auto alloc = dyn_cast<memref::AllocOp>(op);
      alloc && !alloc.getType().getLayout().isIdentity())
    return op->emitOpError("must have the identity layout; take a view of it");
  return success();
}

/// Catches the misuses of `dealloc` that show without following control flow.
static LogicalResult checkDeallocation(memref::DeallocOp dealloc) {
  Value root = dealloc.getMemref();
  while (root.getDefiningOp() && isView(root.getDefiningOp()))
    root = root.getDefiningOp()->getOperand(0);
  if (isa<BlockArgument>(root) &&
      isa<func::FuncOp>(root.getParentBlock()->getParentOp()))
    return dealloc.emitOpError("cannot free an argument of the entry");

  SmallVector<Value> aliases = {root};
  while (!aliases.empty()) {
    for (Operation *user : aliases.pop_back_val().getUsers()) {
      if (isView(user))
        aliases.push_back(user->getResult(0));
      Operation *outer = dealloc->getBlock()->findAncestorOpInBlock(*user);
      if (!outer || !dealloc->isBeforeInBlock(outer) ||
          !(isGlobalAccess(user) || isa<memref::DeallocOp>(user)))
        continue;
      InFlightDiagnostic error =
          user->emitOpError("uses a memref that has been freed");
      error.attachNote(dealloc.getLoc()) << "freed here";
      return error;
    }
  }
  return success();
}

/// Each of these takes many instructions, and passes compare them in pairs.
static LogicalResult checkHeavyOps(LaunchOp launch) {
  int64_t count = 0;
  launch.walk([&](Operation *op) {
    count += isGlobalAccess(op) ||
             isa<DotOp, ReduceOp, ReduceByOp, ScanOp, ScanByOp>(op);
  });
  if (count <= kMaxHeavyOps)
    return success();
  return emitError(launch.getLoc())
         << "the launch has " << count
         << " accesses, reductions, scans and dots, but the limit is "
         << kMaxHeavyOps << "; use loops, or split it into several launches";
}

static LogicalResult checkRegion(Region &region, bool isOnDevice,
                                 unsigned nesting) {
  if (region.empty())
    return success();
  Operation *parent = region.getParentOp();
  if (!region.hasOneBlock())
    return parent->emitOpError("must have a single block");
  if (nesting > kMaxNesting)
    return parent->emitOpError("is nested more than ")
           << kMaxNesting << " deep";
  for (BlockArgument argument : region.getArguments())
    if (failed(checkType(argument.getLoc(), argument.getType())))
      return failure();

  for (Operation &op : region.front()) {
    if (isa<memref::LoadOp, memref::StoreOp>(op))
      return op.emitOpError("is not supported: elements are accessed by "
                            "tile.load and tile.store, inside a tile.launch");
    if (!isKnown(&op))
      return op.emitOpError("is not supported in a tile program");
    for (Type type : op.getResultTypes())
      if (failed(checkType(op.getLoc(), type)))
        return failure();
    if (failed(checkPlacement(&op, isOnDevice)) || failed(checkAttributes(&op)))
      return failure();
    if (auto dealloc = dyn_cast<memref::DeallocOp>(op);
        dealloc && failed(checkDeallocation(dealloc)))
      return failure();
    if (auto launch = dyn_cast<LaunchOp>(op);
        launch && failed(checkHeavyOps(launch)))
      return failure();
    // Each case of a switch becomes one more level of branches.
    unsigned levels = isa<scf::IndexSwitchOp>(op) ? op.getNumRegions() : 1;
    for (Region &inner : op.getRegions())
      if (failed(checkRegion(inner, isOnDevice || isa<LaunchOp>(op),
                             nesting + levels)))
        return failure();
  }
  return success();
}

/// Kernels and C functions are named after their entry.
static LogicalResult checkName(func::FuncOp entry) {
  StringRef name = entry.getName();
  if (name.contains("__"))
    return entry.emitError() << "the entry name '" << name
                             << "' contains '__', which kernel names reserve";
  if (name == "_")
    return entry.emitError("the entry name '_' needs a letter or a digit");
  if (name.empty() || llvm::isDigit(name.front()) ||
      !llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || c == '_'; }))
    return entry.emitError()
           << "the entry name '" << name
           << "' must be ASCII letters, digits and '_', not led by a digit";
  return success();
}

bool tile::hasOnlyLegalOps(func::FuncOp function) {
  auto isLegalType = [](Type type) {
    return isScalarType(type) || isBufferType(type);
  };
  if (!function.getBody().hasOneBlock() ||
      !llvm::all_of(function.getArgumentTypes(), isLegalType))
    return false;
  WalkResult walk = function.getBody().walk([&](Operation *op) -> WalkResult {
    return success((isKnown(op) || isa<func::CallOp>(op)) &&
                   (isa<arith::ConstantOp>(op) ||
                    llvm::all_of(op->getResultTypes(), isLegalType)));
  });
  return !walk.wasInterrupted();
}

LogicalResult tile::checkLegality(func::FuncOp entry) {
  if (failed(checkName(entry)))
    return failure();
  if (entry.getNumResults() != 0)
    return entry.emitError()
           << "the entry @" << entry.getName()
           << " cannot return values; write them to a memref, or make a helper "
              "function private";
  for (BlockArgument argument : entry.getArguments())
    if (isa<TensorType>(argument.getType()))
      return emitError(argument.getLoc())
             << "an entry takes only memrefs and scalars, got "
             << argument.getType();
  return checkRegion(entry.getBody(), /*isOnDevice=*/false, /*nesting=*/0);
}
