//===- TritonToTile.cpp - Triton kernels as entries -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Passes.h"

#include "Conversion/TritonToTile/Raise/RaiseAccesses.h"
#include "Conversion/TritonToTile/Translator.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"
#include "Support/Source.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tile {
#define GEN_PASS_DEF_CONVERTTRITONTOTILE
#include "Conversion/TritonToTile/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;

static constexpr StringLiteral kGridNames[] = {"grid_x", "grid_y", "grid_z"};
static constexpr int64_t kThreadsPerWarp = 32;

bool tile::hasTritonFunctions(ModuleOp module) {
  return !module.getOps<tt::FuncOp>().empty();
}

static FailureOr<Type> getEntryType(BlockArgument argument) {
  Type type = argument.getType();
  Type element = getElementTypeOrSelf(tt::getPointeeType(type));
  if (isScalarType(type))
    return type;
  if (isScalarType(element) &&
      (isa<tt::DescriptorType>(type) || type == tt::getBaseType(type)))
    return Type(MemRefType::get(ShapedType::kDynamic, element));
  return emitError(argument.getLoc())
         << "'tt.func' op has an argument of the unsupported type " << type;
}

/// TorchInductor's names have runs of underscores, which those of entries may
/// not.
static std::string getEntryName(StringRef kernel) {
  std::string name;
  for (char c : kernel)
    if (c != '_' || !name.ends_with('_'))
      name += c;
  return name;
}

/// An entry for `kernel` that does nothing, in no module yet.
static OwningOpRef<func::FuncOp> createEntry(func::FuncOp kernel) {
  OpBuilder builder(kernel.getContext());
  SmallVector<Type> types;
  SmallVector<Location> locs;
  for (BlockArgument argument : kernel.getArguments()) {
    FailureOr<Type> type = getEntryType(argument);
    if (failed(type))
      return nullptr;
    types.push_back(*type);
    locs.push_back(argument.getLoc());
  }
  for (StringRef name : kGridNames) {
    types.push_back(builder.getIndexType());
    locs.push_back(NameLoc::get(builder.getStringAttr(name), kernel.getLoc()));
  }

  auto entry = func::FuncOp::create(
      builder, kernel.getLoc(), getEntryName(kernel.getName()),
      builder.getFunctionType(types, kernel.getResultTypes()));
  if (entry.getName() != kernel.getName())
    entry->setAttr(kSourceNameAttrName, kernel.getNameAttr());
  builder.createBlock(&entry.getBody(), {}, types, locs);
  func::ReturnOp::create(builder, kernel.getLoc());
  return entry;
}

/// Asserts the hint `tt.divisibility`, which counts bytes for a pointer.
static LogicalResult checkDivisibility(TileBuilder &b, BlockArgument argument,
                                       Attribute hint) {
  APInt number;
  if (!hint || !matchPattern(hint, m_ConstantInt(&number)))
    return success();
  b.setLoc(argument.getLoc());
  int64_t factor = number.getLimitedValue(INT32_MAX);
  bool isPointer = isa<MemRefType>(argument.getType());
  if (isPointer ? !llvm::isPowerOf2_64(factor)
                : factor == 0 || !argument.getType().isInteger())
    return emitError(b.getLoc()) << "argument " << argument.getArgNumber()
                                 << " cannot have a divisibility of " << hint;
  Value holds = isPointer
                    ? b.make<AlignedOp>(b.getI1Type(), argument, factor)
                    : b.compare(CmpIPredicate::eq,
                                b.with<arith::RemSIOp>(
                                    getElementBytes(argument.getType()) < 4
                                        ? b.toI64(argument)
                                        : argument,
                                    factor),
                                0);
  cf::AssertOp::create(
      b, holds,
      llvm::formatv(isPointer ? "argument {0} must be aligned to {1} bytes{2}"
                              : "argument {0} must be a multiple of {1}{2}",
                    argument.getArgNumber(), factor,
                    ", as its tt.divisibility promises")
          .str());
  return success();
}

static FailureOr<LaunchOp> createLaunch(func::FuncOp kernel, func::FuncOp entry,
                                        int64_t threads) {
  auto b = TileBuilder(kernel.getLoc(), entry.front().getTerminator());
  for (unsigned number : llvm::seq(kernel.getNumArguments()))
    if (failed(checkDivisibility(b, entry.getArgument(number),
                                 kernel.getArgAttr(number, "tt.divisibility"))))
      return failure();

  b.setLoc(kernel.getLoc());
  ValueRange grid = entry.getArguments().take_back(std::size(kGridNames));
  for (auto [extent, name] : llvm::zip_equal(grid, kGridNames))
    cf::AssertOp::create(b, b.compare(CmpIPredicate::sle, extent, INT32_MAX),
                         (name + " must be less than 2^31").str());
  auto launch = LaunchOp::create(
      b, grid, threads ? b.getI64IntegerAttr(threads) : nullptr,
      /*kernel=*/nullptr);
  b.createBlock(&launch.getRegion(), {}, grid.getTypes(),
                SmallVector<Location>(grid.size(), kernel.getLoc()));
  return launch;
}

/// Stops a loop from advancing a value that nothing reads, as an address is
/// once its accesses have become blocks.
static LogicalResult stopUnusedAdvances(scf::ForOp loop,
                                        PatternRewriter &rewriter) {
  for (BlockArgument carried : loop.getRegionIterArgs()) {
    OpOperand *yielded = loop.getTiedLoopYieldedValue(carried);
    Value value = carried;
    while (value.hasOneUse() &&
           isa<arith::AddIOp, arith::SubIOp>(*value.user_begin()))
      value = value.user_begin()->getResult(0);
    if (value == carried || value != yielded->get() || !value.hasOneUse() ||
        !loop.getTiedLoopResult(carried).use_empty())
      continue;
    rewriter.modifyOpInPlace(loop, [&] { yielded->set(carried); });
    return success();
  }
  return failure();
}

/// Beyond folding, drops the parts of addresses that loops need not carry.
/// These patterns assume positive steps, as Triton does.
static void simplify(func::FuncOp entry) {
  MLIRContext *context = entry.getContext();
  RewritePatternSet patterns(context);
  scf::ForOp::getCanonicalizationPatterns(patterns, context);
  scf::WhileOp::getCanonicalizationPatterns(patterns, context);
  patterns.add(stopUnusedAdvances);
  (void)applyPatternsGreedily(
      entry, std::move(patterns),
      GreedyRewriteConfig().setRegionSimplificationLevel(
          GreedySimplifyRegionLevel::Disabled));
  Simplifier{context}(entry);
}

namespace {
struct ConvertTritonToTilePass
    : tile::impl::ConvertTritonToTileBase<ConvertTritonToTilePass> {
  using Base::Base;

  int64_t getThreads() {
    auto warps = getOperation()->getAttrOfType<IntegerAttr>("ttg.num-warps");
    if (threads != 0 || !warps)
      return threads;
    return warps.getValue().getLimitedValue(INT32_MAX) * kThreadsPerWarp;
  }

  OwningOpRef<func::FuncOp> convert(func::FuncOp kernel) {
    if (kernel.getNumResults() != 0) {
      emitError(kernel.getLoc()) << "a public 'tt.func' cannot return values";
      return nullptr;
    }
    OwningOpRef<func::FuncOp> entry = createEntry(kernel);
    if (!entry)
      return nullptr;
    FailureOr<LaunchOp> launch = createLaunch(kernel, *entry, getThreads());
    if (failed(launch) || failed(Translator(kernel, *launch).run()) ||
        failed(verify(*entry)))
      return nullptr;

    simplify(*entry);
    if (failed(checkLegality(*entry)))
      return nullptr;
    if (raiseAccesses && raiseToBlockAccesses(*launch, checkBounds))
      simplify(*entry);
    if (!checkBounds)
      dropBoundsChecks(*entry);
    return entry;
  }

  void runOnOperation() override {
    FailureOr<SmallVector<func::FuncOp>> functions =
        flattenTritonFunctions(getOperation());
    if (failed(functions))
      return signalPassFailure();
    for (func::FuncOp function : *functions) {
      if (function.isPublic()) {
        OwningOpRef<func::FuncOp> entry = convert(function);
        if (!entry)
          return signalPassFailure();
        OpBuilder(function).insert(entry.release());
      }
      function.erase();
    }
    for (NamedAttribute attribute :
         llvm::to_vector(getOperation()->getDiscardableAttrs()))
      if (attribute.getName().strref().starts_with("ttg."))
        getOperation()->removeAttr(attribute.getName());
  }
};
} // namespace
