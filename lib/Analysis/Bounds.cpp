//===- Bounds.cpp - What conditions tell of the code under them -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Bounds.h"

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/IR/Instructions.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;

/// What the runtime promises of the memory that it allocates.
static constexpr int64_t kAllocationAlignment = 256;
/// Of the assertions before it in a block, an op knows only the first so many
/// and the last. Else each of many launches would cost as much as all others.
static constexpr size_t kAssertionsAtEachEnd = 32;

static llvm::CmpInst::Predicate toLLVM(CmpIPredicate predicate) {
  using Inst = llvm::CmpInst;
  static constexpr Inst::Predicate kInArithOrder[] = {
      Inst::ICMP_EQ,  Inst::ICMP_NE,  Inst::ICMP_SLT, Inst::ICMP_SLE,
      Inst::ICMP_SGT, Inst::ICMP_SGE, Inst::ICMP_ULT, Inst::ICMP_ULE,
      Inst::ICMP_UGT, Inst::ICMP_UGE};
  return kInArithOrder[static_cast<int>(predicate)];
}

/// An expression that is at least zero just if the signed ordering holds.
static LinearExpr getSlack(llvm::CmpInst::Predicate ordering,
                           const LinearExpr &lhs, const LinearExpr &rhs) {
  bool isLess =
      llvm::ICmpInst::isLT(ordering) || llvm::ICmpInst::isLE(ordering);
  return (isLess ? rhs - lhs : lhs - rhs) -
         llvm::CmpInst::isStrictPredicate(ordering);
}

std::optional<bool> Bounds::compare(CmpIPredicate arithPredicate, Quantity lhs,
                                    Quantity rhs) {
  llvm::CmpInst::Predicate predicate = toLLVM(arithPredicate);
  llvm::CmpInst::Predicate inverse =
      llvm::CmpInst::getInversePredicate(predicate);
  IntegerFacts lhsFacts = getFacts(lhs), rhsFacts = getFacts(rhs);
  if (lhsFacts.getRange().icmp(predicate, rhsFacts.getRange()))
    return true;
  if (lhsFacts.getRange().icmp(inverse, rhsFacts.getRange()))
    return false;

  LinearExpr lhsExpr = linearize(lhs), rhsExpr = linearize(rhs);
  if (llvm::ICmpInst::isEquality(predicate)) {
    LinearExpr difference = lhsExpr - rhsExpr;
    if (!(lhsFacts.getCongruence() - rhsFacts.getCongruence()).contains(0) ||
        isNonNegative(difference - 1) || isNonNegative(difference * -1 - 1))
      return predicate == llvm::CmpInst::ICMP_NE;
    if (isNonNegative(difference) && isNonNegative(difference * -1))
      return predicate == llvm::CmpInst::ICMP_EQ;
    return std::nullopt;
  }
  if (llvm::CmpInst::isUnsigned(predicate) &&
      !(isNonNegative(lhsExpr) && isNonNegative(rhsExpr)))
    return std::nullopt;
  if (isNonNegative(getSlack(predicate, lhsExpr, rhsExpr)))
    return true;
  if (isNonNegative(getSlack(inverse, lhsExpr, rhsExpr)))
    return false;
  return std::nullopt;
}

void Bounds::refine(Quantity quantity, const IntegerFacts &facts) {
  assumed.facts.insert_or_assign(quantity, getFacts(quantity).meet(facts));
  for (auto [one, other] : assumed.equalities)
    if (quantity == one || quantity == other)
      assumed.facts.insert_or_assign(
          quantity == one ? other : one,
          getFacts(quantity == one ? other : one).meet(facts));
  factsCache.clear();
  linearCache.clear();
}

void Bounds::assumeComparison(CmpIPredicate arithPredicate, Value lhs,
                              Value rhs) {
  using llvm::ConstantRange;
  llvm::CmpInst::Predicate predicate = toLLVM(arithPredicate);
  IntegerFacts lhsFacts = getFacts(lhs), rhsFacts = getFacts(rhs);
  // Expanding first keeps a side that the comparison pins from becoming a mere
  // constant.
  LinearExpr lhsExpr = linearize(lhs), rhsExpr = linearize(rhs);

  if (predicate == llvm::CmpInst::ICMP_EQ) {
    refine(lhs, rhsFacts);
    refine(rhs, lhsFacts);
    if (!lhsFacts.getConstant() && !rhsFacts.getConstant())
      assumed.equalities.emplace_back(lhs, rhs);
    assumed.relations.append({lhsExpr - rhsExpr, rhsExpr - lhsExpr});
    // x = (x rem m) + k * m, as signed or as unsigned numbers.
    Operation *rem = lhs.getDefiningOp();
    if (isa_and_present<arith::RemSIOp, arith::RemUIOp>(rem)) {
      IntegerFacts x = getFacts(rem->getOperand(0)),
                   m = getFacts(rem->getOperand(1));
      Congruence congruence =
          rhsFacts.getCongruence() + m.getCongruence() * Congruence();
      if (isa<arith::RemUIOp>(rem) && !x.isNonNegative())
        congruence = congruence.wrap(x.getBits());
      if (m.getMin() > 0)
        refine(rem->getOperand(0), {x.getRange(), congruence});
    }
    return;
  }

  refine(lhs,
         ConstantRange::makeAllowedICmpRegion(predicate, rhsFacts.getRange()));
  refine(rhs, ConstantRange::makeAllowedICmpRegion(
                  llvm::CmpInst::getSwappedPredicate(predicate),
                  lhsFacts.getRange()));
  if (llvm::CmpInst::isSigned(predicate) ||
      (llvm::CmpInst::isUnsigned(predicate) && getFacts(lhs).isNonNegative() &&
       getFacts(rhs).isNonNegative()))
    assumed.relations.push_back(getSlack(predicate, lhsExpr, rhsExpr));
}

void Bounds::assume(Value condition, bool holds, unsigned depth) {
  if (assumed.facts.contains(condition))
    return;
  assumed.facts.try_emplace(condition,
                            IntegerFacts::getConstant(APInt(1, holds)));
  factsCache.erase(condition);
  Operation *op = condition.getDefiningOp();
  if (!op || depth > 4 * kMaxDepth)
    return;

  if (holds ? isa<arith::AndIOp>(op) : isa<arith::OrIOp>(op)) {
    for (Value operand : op->getOperands())
      assume(operand, holds, depth + 1);
  } else if (auto flip = dyn_cast<arith::XOrIOp>(op)) {
    if (matchPattern(flip.getRhs(), m_One()))
      assume(flip.getLhs(), !holds, depth + 1);
  } else if (auto cmp = dyn_cast<arith::CmpIOp>(op)) {
    assumeComparison(holds ? cmp.getPredicate()
                           : arith::invertPredicate(cmp.getPredicate()),
                     cmp.getLhs(), cmp.getRhs());
  } else if (auto aligned = dyn_cast<AlignedOp>(op); aligned && holds) {
    int64_t &known = assumed.alignments[aligned.getMemref()];
    known = std::max<int64_t>(known, aligned.getBytes());
  } else if (auto apart = dyn_cast<DisjointOp>(op); apart && holds) {
    Value lhs = apart.getLhs(), rhs = apart.getRhs();
    Overlap overlap =
        std::min(getOverlap(lhs, rhs),
                 apart.getOrSame() ? Overlap::SameOrNone : Overlap::None);
    assumed.overlaps[{lhs, rhs}] = assumed.overlaps[{rhs, lhs}] = overlap;
  }
}

int64_t Bounds::getAlignment(Value root) const {
  if (root.getDefiningOp<memref::AllocOp>())
    return kAllocationAlignment;
  return std::max(getElementBytes(root.getType()),
                  assumed.alignments.lookup(root));
}

Overlap Bounds::getOverlap(Value lhsRoot, Value rhsRoot) const {
  if (lhsRoot == rhsRoot)
    return Overlap::SameOrNone;
  auto isFresh = [](Value root) {
    // The only global is the log of prints, which an entry gets once.
    return isa_and_present<memref::AllocOp, memref::GetGlobalOp>(
        root.getDefiningOp());
  };
  auto isArgument = [](Value root) {
    return isa<BlockArgument>(root) &&
           isa<func::FuncOp>(root.getParentRegion()->getParentOp());
  };
  if ((isFresh(lhsRoot) && (isFresh(rhsRoot) || isArgument(rhsRoot))) ||
      (isFresh(rhsRoot) && isArgument(lhsRoot)))
    return Overlap::None;
  return assumed.overlaps.lookup_or({lhsRoot, rhsRoot}, Overlap::Any);
}

Bounds *BoundsAnalysis::assume(Bounds *outer, Value condition, bool holds) {
  Bounds &inner = storage.emplace_back();
  inner.assumed = outer->assumed;
  inner.assume(condition, holds);
  return &inner;
}

/// A failed assertion on the device does not stop the kernel, so it tells
/// nothing; and a private function may be called from a launch.
static bool stopsAtAssertions(Block *block) {
  Operation *parent = block->getParentOp();
  while (parent && !isa<LaunchOp, FunctionOpInterface>(parent))
    parent = parent->getParentOp();
  auto function = dyn_cast_if_present<func::FuncOp>(parent);
  return function && function.isPublic();
}

const BoundsAnalysis::BlockBounds &
BoundsAnalysis::getBlockBounds(Block *block) {
  if (auto found = blocks.find(block); found != blocks.end())
    return found->second;

  Operation *parent = block->getParentOp();
  BlockBounds result;
  if (parent->hasTrait<OpTrait::IsIsolatedFromAbove>())
    result.entry = &storage.emplace_back();
  else if (auto branch = dyn_cast<scf::IfOp>(parent))
    result.entry =
        assume(&at(parent), branch.getCondition(), block == branch.thenBlock());
  else
    result.entry = &at(parent);

  // The bounds after an assertion are found when they are first needed.
  if (stopsAtAssertions(block))
    for (auto assertion : block->getOps<cf::AssertOp>())
      result.afterAssertions.emplace_back(assertion, nullptr);
  return blocks[block] = std::move(result);
}

Bounds &BoundsAnalysis::at(Operation *op) {
  const BlockBounds &bounds = getBlockBounds(op->getBlock());
  MutableArrayRef after = blocks[op->getBlock()].afterAssertions;
  size_t count =
      llvm::partition_point(
          after,
          [&](const auto &entry) { return entry.first->isBeforeInBlock(op); }) -
      after.begin();
  if (count == 0)
    return *bounds.entry;
  Bounds *&found = after[count - 1].second;
  if (found)
    return *found;

  // Start from the nearest point that has taken every assertion before it.
  size_t next =
      count <= 2 * kAssertionsAtEachEnd ? count : kAssertionsAtEachEnd;
  while (next > 0 && !after[next - 1].second)
    --next;
  found = &storage.emplace_back();
  found->assumed = (next > 0 ? after[next - 1].second : bounds.entry)->assumed;
  for (; next < count; ++next) {
    if (next == kAssertionsAtEachEnd)
      next = std::max(next, count - kAssertionsAtEachEnd);
    found->factsCache.clear();
    found->linearCache.clear();
    found->assume(cast<cf::AssertOp>(after[next].first).getArg(),
                  /*holds=*/true);
  }
  return *found;
}
