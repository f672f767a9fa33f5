//===- BoundsFacts.cpp - The facts that follow from definitions -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Bounds.h"

#include "Conversion/GPUForm.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

std::optional<IntegerOp> tile::getIntegerOp(Operation *op) {
  auto is = [](IntegerOp kind) { return [=](Operation *) { return kind; }; };
  return TypeSwitch<Operation *, std::optional<IntegerOp>>(op)
      .Case<arith::AddIOp>(is(IntegerOp::Add))
      .Case<arith::SubIOp>(is(IntegerOp::Sub))
      .Case<arith::MulIOp>(is(IntegerOp::Mul))
      .Case<arith::DivSIOp>(is(IntegerOp::DivS))
      .Case<arith::DivUIOp>(is(IntegerOp::DivU))
      .Case<arith::CeilDivSIOp>(is(IntegerOp::CeilDivS))
      .Case<arith::CeilDivUIOp>(is(IntegerOp::CeilDivU))
      .Case<arith::FloorDivSIOp>(is(IntegerOp::FloorDivS))
      .Case<arith::RemSIOp>(is(IntegerOp::RemS))
      .Case<arith::RemUIOp>(is(IntegerOp::RemU))
      .Case<arith::AndIOp>(is(IntegerOp::And))
      .Case<arith::OrIOp>(is(IntegerOp::Or))
      .Case<arith::XOrIOp>(is(IntegerOp::Xor))
      .Case<arith::ShLIOp>(is(IntegerOp::ShL))
      .Case<arith::ShRSIOp>(is(IntegerOp::ShRS))
      .Case<arith::ShRUIOp>(is(IntegerOp::ShRU))
      .Case<arith::MinSIOp>(is(IntegerOp::MinS))
      .Case<arith::MinUIOp>(is(IntegerOp::MinU))
      .Case<arith::MaxSIOp>(is(IntegerOp::MaxS))
      .Case<arith::MaxUIOp>(is(IntegerOp::MaxU))
      .Default(std::nullopt);
}

IntegerFacts Bounds::getFacts(Quantity quantity, unsigned depth) {
  if (auto cached = factsCache.find(quantity); cached != factsCache.end())
    return cached->second;

  IntegerFacts facts = IntegerFacts::getUnknown(quantity.getBits());
  if (depth < kMaxDepth) {
    Value value = quantity.getValue();
    if (quantity.getKind() != Quantity::Kind::Value)
      facts = deriveOfMemRef(quantity, depth + 1);
    else if (auto argument = dyn_cast<BlockArgument>(value))
      facts = deriveOfArgument(argument, depth + 1);
    else
      facts = deriveOfResult(cast<OpResult>(value), depth + 1);
  }
  if (auto found = assumed.facts.find(quantity); found != assumed.facts.end())
    facts = facts.meet(found->second);
  factsCache.insert_or_assign(quantity, facts);
  return facts;
}

IntegerFacts Bounds::deriveOfMemRef(Quantity quantity, unsigned depth) {
  if (std::optional<int64_t> number = quantity.getStatic())
    return IntegerFacts::getBetween(64, *number, *number);
  if (quantity.getKind() == Quantity::Kind::Size)
    return IntegerFacts::getBetween(64, 0, kMaxMemRefSize);

  Value memref = quantity.getValue();
  if (!cast<MemRefType>(memref.getType()).getLayout().isIdentity())
    return IntegerFacts::getUnknown(64);
  unsigned next = quantity.getDim() + 1;
  return IntegerFacts::apply(IntegerOp::Mul,
                             getFacts(Quantity::getStride(memref, next), depth),
                             getFacts(Quantity::getSize(memref, next), depth));
}

/// A value that gains the same amount on every trip keeps a congruence.
IntegerFacts Bounds::deriveOfCarried(BlockArgument carried, unsigned depth) {
  auto loop = cast<scf::ForOp>(carried.getOwner()->getParentOp());
  unsigned bits = Quantity(carried).getBits();
  auto sum = loop.getTiedLoopYieldedValue(carried)
                 ->get()
                 .getDefiningOp<arith::AddIOp>();
  if (!sum || !llvm::is_contained(sum->getOperands(), carried))
    return IntegerFacts::getUnknown(bits);
  Value gain = sum.getLhs() == carried ? sum.getRhs() : sum.getLhs();
  if (!isDefinedOutside(gain, loop))
    return IntegerFacts::getUnknown(bits);
  Congruence first =
      getFacts(loop.getTiedLoopInit(carried)->get(), depth).getCongruence();
  Congruence gains = getFacts(gain, depth).getCongruence() * Congruence();
  return {llvm::ConstantRange::getFull(bits), (first + gains).wrap(bits)};
}

IntegerFacts Bounds::deriveOfArgument(BlockArgument argument, unsigned depth) {
  Operation *owner = argument.getOwner()->getParentOp();
  unsigned bits = Quantity(argument).getBits();

  if (auto launch = dyn_cast<LaunchOp>(owner)) {
    int64_t extent =
        getFacts(launch.getGrid()[argument.getArgNumber()], depth).getMax();
    return IntegerFacts::getBetween(bits, 0, std::max<int64_t>(extent, 1) - 1);
  }

  if (auto loop = dyn_cast<scf::ForOp>(owner)) {
    if (argument != loop.getInductionVar())
      return deriveOfCarried(argument, depth);
    IntegerFacts lower = getFacts(loop.getLowerBound(), depth),
                 upper = getFacts(loop.getUpperBound(), depth),
                 step = getFacts(loop.getStep(), depth);
    Congruence congruence =
        lower.getCongruence() + step.getCongruence() * Congruence();
    if (loop.getUnsignedCmp() &&
        !(lower.isNonNegative() && upper.isNonNegative() &&
          step.isNonNegative()))
      return {llvm::ConstantRange::getFull(bits), congruence.wrap(bits)};
    if (upper.getMax() <= lower.getMin())
      return IntegerFacts::getUnknown(bits);
    return IntegerFacts::getBetween(bits, lower.getMin(), upper.getMax() - 1,
                                    congruence);
  }

  auto kernel = dyn_cast<gpu::GPUFuncOp>(owner);
  if (kernel && argument.getOwner()->isEntryBlock() &&
      argument.getArgNumber() < kernel.getNumArguments()) {
    auto range = kernel.getArgAttrOfType<DenseI64ArrayAttr>(
        argument.getArgNumber(), kRangeAttrName);
    if (range && range.size() == 2 && llvm::isIntN(bits, range[0]) &&
        llvm::isIntN(bits, range[1]))
      return IntegerFacts::getBetween(bits, range[0], range[1]);
  }
  return IntegerFacts::getUnknown(bits);
}

static IntegerFacts getFactsOfConstant(Attribute constant, unsigned bits) {
  APInt splat;
  if (matchPattern(constant, m_ConstantInt(&splat)))
    return IntegerFacts::getConstant(splat);
  auto elements = dyn_cast<DenseIntElementsAttr>(constant);
  if (!elements || elements.empty())
    return IntegerFacts::getUnknown(bits);
  IntegerFacts facts = IntegerFacts::getConstant(*elements.begin());
  for (const APInt &element : elements)
    facts = facts.join(IntegerFacts::getConstant(element));
  return facts;
}

IntegerFacts Bounds::deriveOfResult(OpResult result, unsigned depth) {
  unsigned bits = Quantity(result).getBits();
  IntegerFacts unknown = IntegerFacts::getUnknown(bits);
  Operation *owner = result.getOwner();
  auto of = [&](Value value) { return getFacts(value, depth); };
  auto castOperand = [&](bool isSigned) {
    return of(owner->getOperand(0)).cast(bits, isSigned);
  };

  if (std::optional<IntegerOp> op = getIntegerOp(owner))
    return IntegerFacts::apply(*op, of(owner->getOperand(0)),
                               of(owner->getOperand(1)));
  return TypeSwitch<Operation *, IntegerFacts>(owner)
      .Case([&](arith::ConstantOp op) {
        return getFactsOfConstant(op.getValue(), bits);
      })
      .Case<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>(
          [&](Operation *) { return castOperand(/*isSigned=*/true); })
      .Case<arith::ExtUIOp, arith::IndexCastUIOp>(
          [&](Operation *) { return castOperand(/*isSigned=*/false); })
      .Case([&](arith::SelectOp op) {
        if (std::optional<int64_t> known = of(op.getCondition()).getConstant())
          return of(*known ? op.getTrueValue() : op.getFalseValue());
        return of(op.getTrueValue()).join(of(op.getFalseValue()));
      })
      .Case([&](scf::IfOp op) {
        unsigned number = result.getResultNumber();
        return of(op.thenYield().getOperand(number))
            .join(of(op.elseYield().getOperand(number)));
      })
      .Case([&](scf::ForOp op) {
        return deriveOfCarried(op.getTiedLoopRegionIterArg(
                                   op.getTiedLoopInit(cast<OpResult>(result))),
                               depth);
      })
      .Case([&](IotaOp op) {
        int64_t last = op.getType().getDimSize(0) - 1;
        return IntegerFacts::getBetween(64, 0, last).cast(bits, true);
      })
      .Case<BroadcastOp, ConvertLayoutOp, RemapOp, ReshapeOp, TransposeOp,
            vector::BroadcastOp, vector::ExtractOp>(
          [&](Operation *op) { return of(op->getOperand(0)); })
      .Case([&](vector::FromElementsOp op) {
        IntegerFacts facts = of(op.getElements().front());
        for (Value element : op.getElements().drop_front())
          facts = facts.join(of(element));
        return facts;
      })
      .Case<gpu::ThreadIdOp, gpu::BlockIdOp>([&](auto op) {
        std::optional<APInt> limit = op.getUpperBound();
        return IntegerFacts::getBetween(
            bits, 0, limit ? limit->getSExtValue() - 1 : UINT32_MAX);
      })
      .Default([&](Operation *) { return unknown; });
}
