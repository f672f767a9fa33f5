//===- BoundsRelations.cpp - Linear relations between values --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Bounds.h"

#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallBitVector.h"

using namespace mlir;
using namespace mlir::tile;

/// Limits that keep one proof cheap. Passing them loses precision only.
static constexpr size_t kMaxTerms = 8;
static constexpr size_t kMaxUnknowns = 16;
static constexpr size_t kMaxRows = 48;
static constexpr unsigned kMaxCaseSplits = 2;

std::optional<LinearExpr> Bounds::expand(Operation *op, unsigned depth) {
  auto operand = [&](unsigned number) {
    return linearize(op->getOperand(number), depth);
  };

  if (isa<BroadcastOp, vector::BroadcastOp>(op)) {
    // The elements of a tile do not line up with those of its broadcast.
    if (isa<ShapedType>(op->getOperand(0).getType()))
      return std::nullopt;
    return operand(0);
  }
  if (isa<arith::ExtSIOp, arith::ExtUIOp, arith::TruncIOp, arith::IndexCastOp,
          arith::IndexCastUIOp>(op)) {
    IntegerFacts source = getFacts(op->getOperand(0));
    if (!source.fitsSigned(Quantity(op->getResult(0)).getBits()) ||
        (isa<arith::ExtUIOp, arith::IndexCastUIOp>(op) &&
         !source.isNonNegative()))
      return std::nullopt;
    return operand(0);
  }

  if (!isa<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::ShLIOp>(op))
    return std::nullopt;
  IntegerOp kind = *getIntegerOp(op);
  IntegerFacts lhs = getFacts(op->getOperand(0)),
               rhs = getFacts(op->getOperand(1));
  if (!IntegerFacts::neverWraps(kind, lhs, rhs))
    return std::nullopt;
  if (kind == IntegerOp::Add)
    return operand(0) + operand(1);
  if (kind == IntegerOp::Sub)
    return operand(0) - operand(1);
  if (kind == IntegerOp::Mul && rhs.getConstant())
    return operand(0) * *rhs.getConstant();
  if (kind == IntegerOp::Mul && lhs.getConstant())
    return operand(1) * *lhs.getConstant();
  if (kind == IntegerOp::ShL && rhs.getConstant() && rhs.getMax() < 63)
    return operand(0) * (int64_t{1} << rhs.getMax());
  return std::nullopt;
}

LinearExpr Bounds::linearize(Quantity quantity, unsigned depth) {
  if (auto cached = linearCache.find(quantity); cached != linearCache.end())
    return cached->second;
  if (std::optional<int64_t> constant = getConstant(quantity))
    return *constant;

  std::optional<LinearExpr> expanded;
  Operation *op = quantity.getValue().getDefiningOp();
  if (op && quantity.getKind() == Quantity::Kind::Value && depth < kMaxDepth)
    expanded = expand(op, depth + 1);
  if (!expanded || expanded->getTerms().size() > kMaxTerms)
    expanded = LinearExpr(quantity);
  return linearCache[quantity] = *expanded;
}

void Bounds::addDefinition(Quantity quantity,
                           SmallVectorImpl<LinearExpr> &rows) {
  if (quantity.getKind() != Quantity::Kind::Value)
    return;
  LinearExpr self(quantity);
  auto addBetween = [&](const LinearExpr &least, const LinearExpr &middle,
                        const LinearExpr &most) {
    rows.append({middle - least, most - middle});
  };

  if (auto argument = dyn_cast<BlockArgument>(quantity.getValue())) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (auto launch = dyn_cast<LaunchOp>(owner))
      rows.push_back(linearize(launch.getGrid()[argument.getArgNumber()]) -
                     self - 1);
    auto loop = dyn_cast<scf::ForOp>(owner);
    if (loop && argument == loop.getInductionVar() &&
        (!loop.getUnsignedCmp() ||
         getFacts(loop.getUpperBound()).isNonNegative()))
      addBetween(linearize(loop.getLowerBound()), self,
                 linearize(loop.getUpperBound()) - 1);
    return;
  }

  Operation *op = quantity.getValue().getDefiningOp();
  std::optional<IntegerOp> kind = getIntegerOp(op);
  if (!kind)
    return;
  IntegerFacts lhsFacts = getFacts(op->getOperand(0)),
               rhsFacts = getFacts(op->getOperand(1));
  LinearExpr lhs = linearize(op->getOperand(0)),
             rhs = linearize(op->getOperand(1));
  // The signed and the unsigned form of an op agree on such operands.
  bool isNatural = lhsFacts.isNonNegative() && rhsFacts.isNonNegative();
  int64_t divisor = rhsFacts.getConstant().value_or(0);

  switch (*kind) {
  case IntegerOp::MinS:
  case IntegerOp::MinU:
    if (isNatural || *kind == IntegerOp::MinS)
      rows.append({lhs - self, rhs - self});
    return;
  case IntegerOp::MaxS:
  case IntegerOp::MaxU:
    if (isNatural || *kind == IntegerOp::MaxS)
      rows.append({self - lhs, self - rhs});
    return;
  case IntegerOp::ShRS:
  case IntegerOp::ShRU:
    divisor = divisor > 0 && divisor + 1 < lhsFacts.getBits()
                  ? int64_t{1} << divisor
                  : 0;
    [[fallthrough]];
  case IntegerOp::DivS:
  case IntegerOp::DivU:
  case IntegerOp::FloorDivS:
    if (divisor > 0 && (isNatural || *kind == IntegerOp::FloorDivS))
      addBetween(0, lhs - self * divisor, divisor - 1);
    return;
  case IntegerOp::CeilDivS:
  case IntegerOp::CeilDivU:
    if (divisor > 0 && (isNatural || *kind == IntegerOp::CeilDivS))
      addBetween(0, self * divisor - lhs, divisor - 1);
    return;
  case IntegerOp::RemS:
  case IntegerOp::RemU:
    if (isNatural && rhsFacts.getMin() > 0)
      rows.append({lhs - self, rhs - self - 1});
    return;
  default:
    return;
  }
}

bool Bounds::isNonNegative(const LinearExpr &expr, unsigned splits) {
  if (followsFromRelations(expr))
    return true;
  // No inequality bounds a minimum from below, but it is one of its operands.
  for (const LinearExpr::Term &term : expr.getTerms()) {
    Operation *op = term.quantity.getValue().getDefiningOp();
    bool addsMinimum = term.coefficient == 1 &&
                       isa_and_present<arith::MinSIOp, arith::MinUIOp>(op);
    bool takesMaximum = term.coefficient == -1 &&
                        isa_and_present<arith::MaxSIOp, arith::MaxUIOp>(op);
    if (!(addsMinimum || takesMaximum) || splits == kMaxCaseSplits)
      continue;
    return llvm::all_of(op->getOperands(), [&](Value operand) {
      LinearExpr change = linearize(operand) - LinearExpr(term.quantity);
      return isNonNegative(expr + change * (addsMinimum ? 1 : -1), splits + 1);
    });
  }
  return false;
}

bool Bounds::followsFromRelations(const LinearExpr &expr) {
  auto lookup = [&](Quantity quantity) { return getFacts(quantity); };
  if (impliesNonNegative({}, expr, lookup))
    return true;

  // Gather the inequalities that are connected to the goal, nearest first.
  llvm::SmallSetVector<Quantity, kMaxUnknowns> unknowns;
  auto addUnknowns = [&](const LinearExpr &row) {
    for (const LinearExpr::Term &term : row.getTerms())
      unknowns.insert(term.quantity);
  };
  addUnknowns(expr);
  SmallVector<LinearExpr> rows;
  llvm::SmallBitVector isTaken(assumed.relations.size());
  for (size_t next = 0; next < std::min(unknowns.size(), kMaxUnknowns);
       ++next) {
    Quantity unknown = unknowns[next];
    size_t firstNew = rows.size();
    addDefinition(unknown, rows);
    for (auto [number, relation] : llvm::enumerate(assumed.relations)) {
      if (isTaken[number] || rows.size() >= kMaxRows ||
          relation.getCoefficient(unknown) == 0)
        continue;
      isTaken.set(number);
      rows.push_back(relation);
    }
    llvm::for_each(ArrayRef(rows).drop_front(firstNew), addUnknowns);
  }
  return impliesNonNegative(rows, expr, lookup);
}

bool Bounds::isMultipleOf(const LinearExpr &expr, int64_t factor) {
  return tile::isMultipleOf(
      expr, factor, [&](Quantity quantity) { return getFacts(quantity); });
}
