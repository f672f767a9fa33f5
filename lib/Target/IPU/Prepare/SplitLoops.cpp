//===- SplitLoops.cpp - Guards as bounds of loops -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Bounds.h"
#include "Dialect/Tile/Transforms/IndexBuilder.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"
#include "Target/IPU/Stages.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;

//===----------------------------------------------------------------------===//
// A loop over the digits of its counter
//===----------------------------------------------------------------------===//

static int64_t getDivisor(Operation *user, Value counter) {
  if (!isa<arith::DivUIOp, arith::RemUIOp>(user) ||
      user->getOperand(0) != counter)
    return 0;
  return getConstantIntValue(user->getOperand(1)).value_or(0);
}

/// A loop over the chunks of a tile divides its counter to get coordinates.
/// Each of those becomes the counter of a loop of its own.
static void delinearize(scf::ForOp loop) {
  std::optional<int64_t> trips = getConstantIntValue(loop.getUpperBound());
  if (!trips || !isZeroInteger(loop.getLowerBound()) ||
      !isOneInteger(loop.getStep()) || loop.getNumResults() > 0)
    return;
  Value counter = loop.getInductionVar();
  int64_t radix = *trips;
  for (Operation *user : counter.getUsers())
    if (int64_t divisor = getDivisor(user, counter);
        divisor > 1 && *trips % divisor == 0)
      radix = std::min(radix, divisor);
  if (radix == *trips)
    return;

  IRRewriter rewriter(loop);
  IndexBuilder build(rewriter, loop.getLoc());
  auto constant = [&](int64_t value) {
    return createIntConstant(rewriter, build.loc, counter.getType(), value);
  };
  loop.setUpperBound(constant(radix));
  auto outer = scf::ForOp::create(rewriter, build.loc, loop.getLowerBound(),
                                  constant(*trips / radix), loop.getStep());
  loop->moveBefore(outer.getBody()->getTerminator());

  auto uses = llvm::to_vector(llvm::make_pointer_range(counter.getUses()));
  rewriter.setInsertionPointToStart(loop.getBody());
  Value high = outer.getInductionVar();
  Value whole = build.add(build.mul(high, constant(radix)), counter);
  for (OpOperand *use : uses) {
    Operation *user = use->getOwner();
    int64_t divisor = getDivisor(user, counter);
    if (isa<arith::RemUIOp>(user) && divisor == radix)
      rewriter.replaceOp(user, counter);
    else if (isa<arith::DivUIOp>(user) && divisor > 0 && divisor % radix == 0)
      rewriter.replaceOp(user, build.divU(high, constant(divisor / radix)));
    else
      use->set(whole);
  }
  delinearize(outer);
}

//===----------------------------------------------------------------------===//
// Guards
//===----------------------------------------------------------------------===//

namespace {

/// A condition that holds until `room - pace * counter` turns negative.
struct Guard {
  Value condition;
  LinearExpr room;
  int64_t pace;
};

/// Splits an innermost loop into the trips in which all guards hold, those in
/// which some do, and those in which none does.
class LoopSplitter {
public:
  explicit LoopSplitter(scf::ForOp loop)
      : loop(loop), builder(loop), build(builder, loop.getLoc()) {}

  void run();

private:
  void addCondition(Value condition);
  std::optional<Guard> matchGuard(arith::CmpIOp comparison);
  SmallVector<Guard> getExtremes(bool isLast);
  Value buildEnd(ArrayRef<Guard> extremes, bool isLast);
  void peel(Value end, std::optional<bool> outcome);
  void assume(scf::ForOp copy, Value condition, bool holds);

  scf::ForOp loop;
  OpBuilder builder;
  IndexBuilder build;
  BoundsAnalysis analysis;
  DenseSet<Value> visited;
  SmallVector<Guard> guards;
  /// Conditions that are the same in all trips.
  SmallVector<Value> invariants;
};

} // namespace

std::optional<Guard> LoopSplitter::matchGuard(arith::CmpIOp comparison) {
  // Sums of such terms are far from overflow.
  constexpr int64_t kMaxTerm = int64_t{1} << 56;
  Bounds &bounds = analysis.at(loop.getBody()->getTerminator());
  Value less = comparison.getLhs(), more = comparison.getRhs();
  CmpIPredicate predicate = comparison.getPredicate();
  auto isAny = [&](auto... kinds) { return ((predicate == kinds) || ...); };
  using enum CmpIPredicate;
  if (isAny(eq, ne) || isa<VectorType>(less.getType()) ||
      (isAny(ult, ule, ugt, uge) && !(bounds.getFacts(less).isNonNegative() &&
                                      bounds.getFacts(more).isNonNegative())))
    return std::nullopt;
  if (isAny(sgt, sge, ugt, uge))
    std::swap(less, more);

  Quantity counter = loop.getInductionVar();
  LinearExpr slack = bounds.linearize(more) - bounds.linearize(less) -
                     (isAny(slt, sgt, ult, ugt) ? 1 : 0);
  auto isSimple = [&](const LinearExpr::Term &term) {
    IntegerFacts facts = bounds.getFacts(term.quantity);
    return abs(term.coefficient * facts.getMin()) < kMaxTerm &&
           abs(term.coefficient * facts.getMax()) < kMaxTerm &&
           (term.quantity == counter ||
            isDefinedOutside(term.quantity.getValue(), loop));
  };
  if (slack.getCoefficient(counter) >= 0 ||
      abs(slack.getConstant()) >= kMaxTerm ||
      !llvm::all_of(slack.getTerms(), isSimple))
    return std::nullopt;
  int64_t pace = -static_cast<int64_t>(slack.getCoefficient(counter));
  return Guard{comparison, slack + LinearExpr(counter) * pace, pace};
}

void LoopSplitter::addCondition(Value condition) {
  if (!visited.insert(condition).second)
    return;
  if (isDefinedOutside(condition, loop))
    return invariants.push_back(condition);
  if (auto both = condition.getDefiningOp<arith::AndIOp>()) {
    addCondition(both.getLhs());
    addCondition(both.getRhs());
  } else if (auto comparison = condition.getDefiningOp<arith::CmpIOp>()) {
    if (std::optional<Guard> guard = matchGuard(comparison))
      guards.push_back(*guard);
  }
}

/// Of guards that differ by a constant, only the one that fails first, or last,
/// can bound a loop.
SmallVector<Guard> LoopSplitter::getExtremes(bool isLast) {
  SmallVector<Guard> extremes;
  for (const Guard &guard : guards) {
    Guard *twin = llvm::find_if(extremes, [&](const Guard &other) {
      return other.pace == guard.pace &&
             (other.room - guard.room).getTerms().empty();
    });
    if (twin == extremes.end())
      extremes.push_back(guard);
    else if ((twin->room.getConstant() < guard.room.getConstant()) == isLast)
      *twin = guard;
  }
  return extremes;
}

/// The counter at which the first, or the last, of the guards fails, within the
/// loop's bounds.
Value LoopSplitter::buildEnd(ArrayRef<Guard> extremes, bool isLast) {
  Value end;
  for (const Guard &guard : extremes) {
    Value room =
        build.get(static_cast<int64_t>(guard.room.getConstant()) + guard.pace);
    for (const auto &[quantity, coefficient] : guard.room.getTerms()) {
      Value term = build.mul(build.toIndex(quantity.getValue()),
                             static_cast<int64_t>(abs(coefficient)));
      room = coefficient < 0 ? build.sub(room, term) : build.add(room, term);
    }
    Value own = build.divU(build.max(room, 0), guard.pace);
    end = !end ? own : isLast ? build.max(end, own) : build.min(end, own);
  }
  end = build.max(build.min(end, build.toIndex(loop.getUpperBound())),
                  build.toIndex(loop.getLowerBound()));
  Type type = loop.getStep().getType();
  return type.isIndex()
             ? end
             : builder.createOrFold<arith::IndexCastOp>(build.loc, type, end);
}

void LoopSplitter::assume(scf::ForOp copy, Value condition, bool holds) {
  OpBuilder before(copy);
  condition.replaceUsesWithIf(
      arith::ConstantIntOp::create(before, build.loc, holds, 1),
      [&](OpOperand &use) { return copy->isProperAncestor(use.getOwner()); });
}

/// Gives the trips up to `end` to a copy in which the guards have `outcome`.
void LoopSplitter::peel(Value end, std::optional<bool> outcome) {
  IRMapping mapping;
  auto copy = cast<scf::ForOp>(builder.clone(*loop, mapping));
  copy.setUpperBound(end);
  loop.setLowerBound(end);
  loop.getInitArgsMutable().assign(copy.getResults());
  if (!outcome)
    return;
  for (const Guard &guard : guards)
    assume(copy, mapping.lookup(guard.condition), *outcome);
  for (Value condition : invariants)
    assume(copy, condition, *outcome);
}

void LoopSplitter::run() {
  Value begin = loop.getLowerBound();
  if (!isOneInteger(loop.getStep()) || !isZeroInteger(begin))
    return;
  loop.walk([&](Operation *op) {
    if (isa<scf::IfOp>(op) || (isa<arith::SelectOp>(op) &&
                               !isDefinedOutside(op->getOperand(0), loop)))
      addCondition(op->getOperand(0));
  });
  if (guards.empty() && invariants.empty())
    return;

  SmallVector<Guard> first = getExtremes(/*isLast=*/false),
                     last = getExtremes(/*isLast=*/true);
  Value allHold =
      guards.empty() ? loop.getUpperBound() : buildEnd(first, /*isLast=*/false);
  for (Value condition : invariants)
    allHold = build.select(condition, allHold, begin);
  Value someHold = guards.empty() ? nullptr : buildEnd(last, /*isLast=*/true);
  peel(allHold, true);
  if (guards.empty())
    return;
  if (!invariants.empty() || first.size() > 1 ||
      first.front().room.getConstant() != last.front().room.getConstant())
    peel(someHold, std::nullopt);
  for (const Guard &guard : guards)
    assume(loop, guard.condition, false);
}

void ipu::splitLoops(gpu::GPUFuncOp kernel) {
  Simplifier simplify(kernel.getContext());
  llvm::for_each(getInnermostLoops(kernel), delinearize);
  // Guards on parameters that have become one now merge.
  foldByBounds(kernel);
  simplify(kernel);
  for (scf::ForOp loop : getInnermostLoops(kernel)) {
    moveLoopInvariantCode(loop);
    LoopSplitter(loop).run();
  }
  simplify(kernel);
}
