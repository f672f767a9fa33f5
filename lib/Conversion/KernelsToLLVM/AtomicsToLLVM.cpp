//===- AtomicsToLLVM.cpp - Atomic updates ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/KernelsToLLVM/MemoryToLLVM.h"

#include "Conversion/CompareAndSwap.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr auto kRelaxed = LLVM::AtomicOrdering::monotonic;

/// Where the chip lacks one of these, or lacks it for a narrow type, LLVM's
/// back end makes a loop on the enclosing word.
static std::optional<LLVM::AtomicBinOp> getBinOp(arith::AtomicRMWKind kind) {
  using Kind = arith::AtomicRMWKind;
  using BinOp = LLVM::AtomicBinOp;
  static constexpr std::pair<Kind, BinOp> kBinOps[] = {
      {Kind::addf, BinOp::fadd},         {Kind::addi, BinOp::add},
      {Kind::andi, BinOp::_and},         {Kind::assign, BinOp::xchg},
      {Kind::maximumf, BinOp::fmaximum}, {Kind::maxnumf, BinOp::fmax},
      {Kind::maxs, BinOp::max},          {Kind::maxu, BinOp::umax},
      {Kind::minimumf, BinOp::fminimum}, {Kind::minnumf, BinOp::fmin},
      {Kind::mins, BinOp::min},          {Kind::minu, BinOp::umin},
      {Kind::ori, BinOp::_or},           {Kind::xori, BinOp::_xor}};
  for (auto [known, binOp] : kBinOps)
    if (known == kind)
      return binOp;
  return std::nullopt;
}

namespace {

/// Builds compare-and-swap on one element, which compares bits.
class SwapBuilder {
public:
  SwapBuilder(RewriterBase &rewriter, Location loc, Value address, Type type,
              StringRef scope)
      : rewriter(rewriter), loc(loc), address(address), type(type),
        bitsType(rewriter.getIntegerType(type.getIntOrFloatBitWidth())),
        scope(scope) {}

  /// Returns the old value.
  Value swap(Value expected, Value desired) {
    return cast(type, extract(attempt(expected, desired), kOldBits));
  }

  /// Stores `combine(old)` once no other thread comes between; returns `old`.
  Value update(function_ref<Value(Value)> combine) {
    Value first = LLVM::LoadOp::create(
        rewriter, loc, bitsType, address, bitsType.getWidth() / 8,
        /*isVolatile=*/false, /*isNonTemporal=*/false, /*isInvariant=*/false,
        /*isInvariantGroup=*/false, kRelaxed, scope);
    Block *head = rewriter.getInsertionBlock();
    Block *tail = rewriter.splitBlock(head, rewriter.getInsertionPoint());
    Block *loop = rewriter.createBlock(tail, bitsType, loc);
    Value old = cast(type, loop->getArgument(0));
    Value outcome = attempt(loop->getArgument(0), combine(old));
    Value found = extract(outcome, kOldBits);
    LLVM::CondBrOp::create(rewriter, loc, extract(outcome, kSucceeded), tail,
                           loop, found);
    rewriter.setInsertionPointToEnd(head);
    LLVM::BrOp::create(rewriter, loc, first, loop);
    return old;
  }

private:
  enum Field : int64_t { kOldBits, kSucceeded };

  Value cast(Type to, Value value) {
    return value.getType() == to
               ? value
               : LLVM::BitcastOp::create(rewriter, loc, to, value);
  }
  Value extract(Value outcome, Field field) {
    return LLVM::ExtractValueOp::create(rewriter, loc, outcome, int64_t{field});
  }
  Value attempt(Value expected, Value desired) {
    Value expectedBits = cast(bitsType, expected);
    return LLVM::AtomicCmpXchgOp::create(rewriter, loc, address, expectedBits,
                                         cast(bitsType, desired), kRelaxed,
                                         kRelaxed, scope);
  }

  RewriterBase &rewriter;
  Location loc;
  Value address;
  Type type;
  IntegerType bitsType;
  StringRef scope;
};

struct UpdateLowering : MemoryPattern<memref::AtomicRMWOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(memref::AtomicRMWOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Value value = adaptor.getValue();
    Value address = getAddress(rewriter, loc, op.getMemRefType(),
                               adaptor.getMemref(), adaptor.getIndices());
    if (std::optional<LLVM::AtomicBinOp> binOp = getBinOp(op.getKind())) {
      rewriter.replaceOpWithNewOp<LLVM::AtomicRMWOp>(
          op, *binOp, address, value, kRelaxed, model.deviceScope);
      return success();
    }
    SwapBuilder builder(rewriter, loc, address, value.getType(),
                        model.deviceScope);
    rewriter.replaceOp(op, builder.update([&](Value old) {
      return arith::getReductionOp(op.getKind(), rewriter, loc, old, value);
    }));
    return success();
  }
};

struct GenericUpdateLowering : MemoryPattern<memref::GenericAtomicRMWOp> {
  using MemoryPattern::MemoryPattern;

  LogicalResult
  matchAndRewrite(memref::GenericAtomicRMWOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    SwapBuilder builder(rewriter, loc,
                        getAddress(rewriter, loc, op.getMemref().getType(),
                                   adaptor.getMemref(), adaptor.getIndices()),
                        op.getType(), model.deviceScope);
    if (std::optional<CompareAndSwap> swap = matchCompareAndSwap(op))
      rewriter.replaceOp(op, builder.swap(swap->expected, swap->desired));
    else
      rewriter.replaceOp(op, builder.update([&](Value old) {
        return cloneUpdate(rewriter, op, old);
      }));
    return success();
  }
};

} // namespace

void tile::populateAtomicsToLLVMPatterns(const LLVMTypeConverter &converter,
                                         RewritePatternSet &patterns,
                                         const MemoryModel &model) {
  patterns.add<GenericUpdateLowering, UpdateLowering>(converter, model);
}
