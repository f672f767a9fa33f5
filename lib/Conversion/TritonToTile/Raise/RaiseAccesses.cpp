//===- RaiseAccesses.cpp - Gathers as block loads -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Raise/RaiseAccesses.h"

#include "Analysis/Accesses.h"
#include "Conversion/GPUForm.h"
#include "Conversion/TritonToTile/Raise/Blocks.h"
#include "Conversion/TritonToTile/TileBuilder.h"
#include "Dialect/Tile/Transforms/Utils.h"

using namespace mlir;
using namespace mlir::tile;

/// Each op that moves to the host may become a parameter of the kernel.
static constexpr unsigned kMaxOpsForHost = 192;

static bool isIntegerArithmetic(Operation *op) {
  auto isInteger = [](Type type) { return type.isIntOrIndex(); };
  return isa<arith::ArithDialect>(op->getDialect()) &&
         llvm::all_of(op->getOperandTypes(), isInteger) &&
         llvm::all_of(op->getResultTypes(), isInteger);
}

/// Moves views and arithmetic on scalar integers, neither of which can trap,
/// out of the loops that they do not depend on, and out of the launch.
static void hoistInvariants(LaunchOp launch) {
  unsigned onHost = 0;
  launch.getBody()->walk<WalkOrder::PostOrder>([&](Operation *op) {
    if (!isa<ViewOp>(op) && !isIntegerArithmetic(op))
      return;
    bool isFree = isa<arith::ConstantOp>(op);
    Operation *outermost = nullptr;
    for (Operation *parent = op->getParentOp();
         launch->isAncestor(parent) &&
         llvm::all_of(op->getOperands(),
                      [&](Value x) { return isDefinedOutside(x, parent); });
         parent = parent->getParentOp())
      if (isa<LoopLikeOpInterface>(parent) ||
          (parent == launch && (isFree || onHost++ < kMaxOpsForHost)))
        outermost = parent;
    if (outermost)
      op->moveBefore(outermost);
  });
}

static bool isArgumentOfEntry(Value memref) {
  return isa<BlockArgument>(memref);
}

static Value buildView(const IndexBuilder &build, Value memref, Value offset,
                       ValueRange sizes, ValueRange strides, Value valid) {
  auto getStatic = [](Value number) {
    return getConstantIntValue(number).value_or(ShapedType::kDynamic);
  };
  auto type = MemRefType::get(
      SmallVector<int64_t>(sizes.size(), ShapedType::kDynamic),
      getElementTypeOrSelf(memref),
      StridedLayoutAttr::get(memref.getContext(), ShapedType::kDynamic,
                             llvm::map_to_vector(strides, [&](Value stride) {
                               // A type cannot spell a stride of zero.
                               int64_t number = getStatic(stride);
                               return number > 0 ? number
                                                 : ShapedType::kDynamic;
                             })));
  return ViewOp::create(build.builder, build.loc, type, memref, offset, sizes,
                        strides, valid);
}

static void replaceByBlock(IndexedAccessOpInterface access,
                           const ViewBlock &block, const Symbols &symbols) {
  IRRewriter rewriter(access);
  IndexBuilder build(rewriter, access.getLoc());
  SmallVector<Value> indices, sizes, strides;
  SmallVector<bool> inBounds;
  for (const ViewBlock::Dimension &dimension : block.dimensions) {
    indices.push_back(symbols.build(build, dimension.index));
    sizes.push_back(symbols.build(build, dimension.size));
    strides.push_back(symbols.build(build, dimension.stride));
    inBounds.push_back(dimension.isInBounds);
  }
  Value valid = build.getTrue();
  for (const Conjunct &guard : block.guards)
    valid = build.both(
        valid, guard.scalar ? guard.scalar
                            : build.le(0, symbols.build(build, *guard.slack)));
  Value view =
      buildView(build, access.getMemref(), symbols.build(build, block.offset),
                sizes, strides, matchPattern(valid, m_One()) ? nullptr : valid);

  DenseBoolArrayAttr proven = rewriter.getDenseBoolArrayAttr(inBounds);
  if (auto gather = dyn_cast<GatherOp>(*access))
    rewriter.replaceOpWithNewOp<LoadOp>(gather, gather.getType(), view, indices,
                                        gather.getPad(), proven);
  else
    rewriter.replaceOpWithNewOp<StoreOp>(access, access.getValue(), view,
                                         indices, proven);
}

bool tile::raiseToBlockAccesses(LaunchOp launch, bool checkBounds) {
  hoistInvariants(launch);
  SmallVector<IndexedAccessOpInterface> accesses;
  launch.walk([&](IndexedAccessOpInterface access) {
    if (isa<GatherOp, ScatterOp>(access) &&
        isArgumentOfEntry(access.getMemref()) &&
        isTileType(access.getValue().getType()))
      accesses.push_back(access);
  });

  OpBuilder host(launch);
  IndexBuilder build(host, launch.getLoc());
  Forms forms(launch);
  DenseMap<Value, std::optional<Polynomial>> sizes;
  SmallVector<std::pair<IndexedAccessOpInterface, ViewBlock>, 0> blocks;
  for (IndexedAccessOpInterface access : accesses) {
    std::optional<Polynomial> &size = sizes[access.getMemref()];
    if (checkBounds && !size)
      size = forms.symbols.get(build.getSize(access.getMemref(), 0));
    if (std::optional<ViewBlock> block = findBlock(forms, access, size))
      blocks.emplace_back(access, *block);
  }
  if (blocks.empty())
    return false;

  auto branch = scf::IfOp::create(
      host, build.loc, forms.symbols.buildTest(build, forms.getAssumed()),
      /*withElseRegion=*/true);
  launch->moveBefore(branch.thenYield());
  branch.getElseBodyBuilder().clone(*launch);
  for (const auto &[access, block] : blocks)
    replaceByBlock(access, block, forms.symbols);
  eliminateCommonSubexpressions(launch);
  hoistInvariants(launch);
  return true;
}

/// Each argument becomes the middle of the largest memref there can be.
void tile::dropBoundsChecks(func::FuncOp entry) {
  constexpr int64_t kMiddle = kMaxMemRefSize / 2;
  entry.walk([&](Operation *op) {
    Value memref = getAccessedMemRef(op);
    if (!memref || !isArgumentOfEntry(memref))
      return;
    OpBuilder host(op->getParentOfType<LaunchOp>());
    IndexBuilder build(host, op->getLoc());
    Value view = buildView(build, memref, build.get(-kMiddle),
                           build.get(kMaxMemRefSize), build.get(1), nullptr);
    // In each kind of access, the index follows the memref.
    unsigned number = llvm::find(op->getOperands(), memref).getIndex();
    op->setOperand(number, view);
    op->setOperand(number + 1, TileBuilder(op->getLoc(), op)
                                   .with<arith::AddIOp>(
                                       op->getOperand(number + 1), kMiddle));
  });
}
