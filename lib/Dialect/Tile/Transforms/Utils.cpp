//===- Utils.cpp - Small tools that transforms share ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Utils.h"
#include "Conversion/GPUForm.h"
#include "Dialect/Tile/IR/TileLayout.h"
#include "Dialect/Tile/Transforms/MatrixDots.h"
#include "Dialect/Tile/Transforms/Rewrite.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"

using namespace mlir;
using namespace mlir::tile;

SmallVector<LaunchOp> tile::getLaunches(Operation *root) {
  SmallVector<LaunchOp> launches;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (auto function = dyn_cast<func::FuncOp>(op))
      return function.isPublic() ? WalkResult::advance() : WalkResult::skip();
    if (auto launch = dyn_cast<LaunchOp>(op))
      launches.push_back(launch);
    return op == root || isa_and_present<scf::SCFDialect>(op->getDialect())
               ? WalkResult::advance()
               : WalkResult::skip();
  });
  return launches;
}

SmallVector<gpu::GPUFuncOp> tile::getKernels(ModuleOp module) {
  auto device = module.lookupSymbol<gpu::GPUModuleOp>(kKernelModuleName);
  if (!device)
    return {};
  return llvm::to_vector(device.getOps<gpu::GPUFuncOp>());
}

int64_t tile::countSharedBytes(gpu::GPUFuncOp kernel) {
  int64_t bytes = 0;
  for (Type type : ValueRange(kernel.getWorkgroupAttributions()).getTypes())
    if (auto buffer = cast<MemRefType>(type); buffer.hasStaticShape())
      bytes += buffer.getNumElements() * getElementBytes(buffer);
  return bytes;
}

/// Aims at 8 elements of the largest tile per thread. Past 256 threads, more of
/// them mostly cost occupancy, so each first takes up to 32 elements.
static int64_t chooseThreads(LaunchOp launch, const TargetInfo &target) {
  int64_t largest = 1;
  launch.walk([&](Operation *op) {
    for (Value operand : op->getOperands())
      largest =
          std::max(largest, llvm::product_of(getShape(operand.getType())));
  });
  largest = llvm::PowerOf2Ceil(largest);
  int64_t threads =
      std::max(std::clamp<int64_t>(largest / 8, 1, 256), largest / 32);

  // A matrix unit wants fewer, with as much in registers as fits. A tile that
  // is larger than all of the products' own still has its say.
  SmallVector<DotOp> dots = getMatrixDots(launch, target);
  if (dots.empty())
    return threads;
  bool isOfDot = llvm::any_of(dots, [&](DotOp dot) {
    return llvm::any_of(dot->getOperandTypes(), [&](Type type) {
      return 2 * llvm::product_of(getShape(type)) > largest;
    });
  });
  return std::max(chooseMatrixThreads(dots, target),
                  isOfDot ? largest / 128 : threads);
}

FailureOr<int64_t> tile::getThreads(LaunchOp launch, const TargetInfo &target) {
  if (target.hasFixedThreads)
    return target.maxThreads;
  int64_t threads =
      launch.getThreads()
          ? *launch.getThreads()
          : std::min(chooseThreads(launch, target), target.maxThreads);
  if (threads > target.maxThreads)
    return launch.emitError()
           << "the launch asks for " << threads << " threads, but "
           << target.chip << " has at most " << target.maxThreads;
  return static_cast<int64_t>(llvm::alignTo(threads, target.subgroupSize));
}

Value tile::createIntConstant(OpBuilder &builder, Location loc, Type type,
                              int64_t value) {
  Type element = getElementTypeOrSelf(type);
  unsigned bits = element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
  TypedAttr attr = builder.getIntegerAttr(
      element, APInt(bits, value, /*isSigned=*/true, /*implicitTrunc=*/true));
  if (auto shaped = dyn_cast<ShapedType>(type))
    attr = DenseElementsAttr::get(shaped, Attribute(attr));
  return arith::ConstantOp::create(builder, loc, attr);
}

Type tile::withElementType(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? Type(shaped.clone(element)) : element;
}

Value tile::convertLayout(OpBuilder &builder, Location loc, Value tile,
                          const Layout &layout) {
  return ConvertLayoutOp::create(builder, loc,
                                 withLayout(tile.getType(), layout), tile);
}

Value tile::convertElements(OpBuilder &builder, Location loc, Value tile,
                            Type element, bool isUnsigned) {
  Type from = getElementTypeOrSelf(tile);
  Type type = withElementType(tile.getType(), element);
  if (from == element)
    return tile;
  if (from.isIndex() || element.isIndex()) {
    if (isUnsigned)
      return arith::IndexCastUIOp::create(builder, loc, type, tile);
    return arith::IndexCastOp::create(builder, loc, type, tile);
  }
  bool widens = from.getIntOrFloatBitWidth() < element.getIntOrFloatBitWidth();
  if (element.isFloat()) {
    if (widens)
      return arith::ExtFOp::create(builder, loc, type, tile);
    return arith::TruncFOp::create(builder, loc, type, tile);
  }
  if (!widens)
    return arith::TruncIOp::create(builder, loc, type, tile);
  if (isUnsigned)
    return arith::ExtUIOp::create(builder, loc, type, tile);
  return arith::ExtSIOp::create(builder, loc, type, tile);
}

void Hoister::append(Operation *op) {
  if (!point)
    point = op;
  positions[op] = numAppended++;
}

LogicalResult Hoister::hoist(Operation *op,
                             function_ref<bool(Operation *)> canMove) {
  SetVector<Operation *> slice;
  auto include = [&](Operation *member) {
    if (positions.contains(member))
      slice.insert(member);
  };
  include(op);
  // NOLINTNEXTLINE(modernize-loop-convert): the slice grows meanwhile.
  for (size_t next = 0; next < slice.size(); ++next) {
    if (slice[next] == point || !canMove(slice[next]))
      return failure();
    slice[next]->walk([&](Operation *user) {
      for (Value operand : user->getOperands())
        include(operand.getDefiningOp());
    });
  }
  SmallVector<Operation *> ordered = slice.takeVector();
  llvm::sort(ordered, [&](Operation *lhs, Operation *rhs) {
    return positions.at(lhs) < positions.at(rhs);
  });
  for (Operation *member : ordered) {
    member->moveBefore(point);
    positions.erase(member);
  }
  return success();
}

void tile::eliminateCommonSubexpressions(Operation *root) {
  IRRewriter rewriter(root->getContext());
  DominanceInfo dominance;
  eliminateCommonSubExpressions(rewriter, dominance, root);
}

Simplifier::Simplifier(MLIRContext *context) {
  RewritePatternSet set(context);
  cf::AssertOp::getCanonicalizationPatterns(set, context);
  LaunchOp::getCanonicalizationPatterns(set, context);
  scf::IfOp::getCanonicalizationPatterns(set, context);
  patterns = std::move(set);
}

void Simplifier::operator()(Operation *root) const {
  foldAndRewrite(root, patterns);
}
