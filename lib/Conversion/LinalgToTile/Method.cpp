//===- Method.cpp - Recognises kinds of reduction -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Nest.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using vector::CombiningKind;

static std::optional<CombiningKind> getKind(Operation *op) {
  return TypeSwitch<Operation *, std::optional<CombiningKind>>(op)
      .Case<arith::AddFOp, arith::AddIOp>(
          [](auto) { return CombiningKind::ADD; })
      .Case<arith::MulFOp, arith::MulIOp>(
          [](auto) { return CombiningKind::MUL; })
      .Case([](arith::AndIOp) { return CombiningKind::AND; })
      .Case([](arith::OrIOp) { return CombiningKind::OR; })
      .Case([](arith::XOrIOp) { return CombiningKind::XOR; })
      .Case([](arith::MaxSIOp) { return CombiningKind::MAXSI; })
      .Case([](arith::MaxUIOp) { return CombiningKind::MAXUI; })
      .Case([](arith::MinSIOp) { return CombiningKind::MINSI; })
      .Case([](arith::MinUIOp) { return CombiningKind::MINUI; })
      .Case([](arith::MaxNumFOp) { return CombiningKind::MAXNUMF; })
      .Case([](arith::MinNumFOp) { return CombiningKind::MINNUMF; })
      .Case([](arith::MaximumFOp) { return CombiningKind::MAXIMUMF; })
      .Case([](arith::MinimumFOp) { return CombiningKind::MINIMUMF; })
      .Default(std::nullopt);
}

/// The op that makes what `output` yields, if nothing else uses that.
static Operation *getUpdate(const Output &output) {
  Operation *op = output.yielded.getDefiningOp();
  return op && op->getBlock() == output.argument.getOwner() && op->hasOneUse()
             ? op
             : nullptr;
}

/// Matches an update of the form `kind(output, term)`.
static bool matchTerm(Output &output) {
  Operation *update = getUpdate(output);
  output.kind = update ? getKind(update) : std::nullopt;
  if (!output.kind || llvm::count(update->getOperands(), output.argument) != 1)
    return false;
  output.term = update->getOperand(update->getOperand(0) == output.argument);
  return true;
}

static bool lacksAllReductionLoops(const Nest &nest, const Output &output) {
  return output.place.getDims().size() + nest.reductionLoops.size() ==
         nest.sizes.size();
}

static bool matchCombination(Nest &nest) {
  return llvm::all_of(nest.outputs, [&](Output &output) {
    return !output.isReduced ||
           (lacksAllReductionLoops(nest, output) &&
            output.argument.hasOneUse() && matchTerm(output));
  });
}

//===----------------------------------------------------------------------===//
// Contractions
//===----------------------------------------------------------------------===//

static std::optional<Contraction::Factor> matchFactor(const Nest &nest,
                                                      Value factor) {
  // These keep the zeros that pad a load.
  Operation *cast = factor.getDefiningOp();
  if (isa_and_present<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp,
                      arith::SIToFPOp, arith::TruncFOp, arith::TruncIOp,
                      arith::UIToFPOp>(cast))
    factor = cast->getOperand(0);
  if (factor.getType().isInteger(1) || factor.getType().isIndex())
    return std::nullopt;
  for (auto [number, input] : llvm::enumerate(nest.inputs))
    if (input.argument == factor)
      return Contraction::Factor{static_cast<unsigned>(number), cast};
  return std::nullopt;
}

/// The last of `loops` with more than one iteration that `isWanted`.
static std::optional<unsigned> findLoop(const Nest &nest,
                                        ArrayRef<unsigned> loops,
                                        function_ref<bool(unsigned)> isWanted) {
  for (unsigned loop : llvm::reverse(loops))
    if (!isOneInteger(nest.sizes[loop]) && isWanted(loop))
      return loop;
  return std::nullopt;
}

static bool matchContraction(Nest &nest) {
  const Output &output = nest.outputs.front();
  if (nest.outputs.size() != 1 || output.kind != CombiningKind::ADD ||
      output.term.getType().isInteger(1) ||
      !llvm::all_of(nest.body->without_terminator(),
                    [](Operation &op) { return isPure(&op); }))
    return false;
  Operation *product = output.term.getDefiningOp();
  if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product))
    return false;
  auto lhs = matchFactor(nest, product->getOperand(0));
  auto rhs = matchFactor(nest, product->getOperand(1));
  if (!lhs || !rhs)
    return false;

  auto has = [&](Contraction::Factor factor, unsigned loop) {
    return llvm::is_contained(nest.inputs[factor.input].place.getDims(), loop);
  };
  SmallVector<unsigned> kept = output.place.getDims();
  auto m = findLoop(nest, kept, [&](unsigned loop) {
    return has(*lhs, loop) && !has(*rhs, loop);
  });
  auto n = findLoop(nest, kept, [&](unsigned loop) {
    return has(*rhs, loop) && !has(*lhs, loop);
  });
  auto k = findLoop(nest, nest.reductionLoops, [&](unsigned loop) {
    return has(*lhs, loop) && has(*rhs, loop);
  });
  if (!m || !n || !k)
    return false;
  // The product then needs no transposition on its way out.
  if (llvm::find(kept, *n) < llvm::find(kept, *m)) {
    std::swap(lhs, rhs);
    std::swap(m, n);
  }
  nest.contraction = {*lhs, *rhs, *m, *n, *k};
  return true;
}

//===----------------------------------------------------------------------===//
// Selections
//===----------------------------------------------------------------------===//

/// The extreme that the left operand of `comparison` must approach to win.
/// There is none if that is no order, or if a NaN could win.
static std::optional<CombiningKind> getExtreme(Operation *comparison,
                                               bool swapSides) {
  auto choose = [&](bool isGreater, CombiningKind max, CombiningKind min) {
    return isGreater != swapSides ? max : min;
  };
  if (auto floats = dyn_cast<arith::CmpFOp>(comparison)) {
    using enum arith::CmpFPredicate;
    arith::CmpFPredicate is = floats.getPredicate();
    if (!llvm::is_contained({OGT, OGE, OLT, OLE}, is))
      return std::nullopt;
    return choose(is == OGT || is == OGE, CombiningKind::MAXIMUMF,
                  CombiningKind::MINIMUMF);
  }
  using enum arith::CmpIPredicate;
  arith::CmpIPredicate is = cast<arith::CmpIOp>(comparison).getPredicate();
  if (llvm::is_contained({sgt, sge, slt, sle}, is))
    return choose(is == sgt || is == sge, CombiningKind::MAXSI,
                  CombiningKind::MINSI);
  if (llvm::is_contained({ugt, uge, ult, ule}, is))
    return choose(is == ugt || is == uge, CombiningKind::MAXUI,
                  CombiningKind::MINUI);
  return std::nullopt;
}

/// Matches an update of the form `select(comparison, term, output)`.
static bool matchChoice(Output &output, Operation *comparison) {
  auto choice = dyn_cast_if_present<arith::SelectOp>(getUpdate(output));
  if (!choice || choice.getCondition() != comparison->getResult(0) ||
      choice.getFalseValue() != output.argument)
    return false;
  output.term = choice.getTrueValue();
  output.kind = std::nullopt;
  return output.term != choice.getCondition();
}

static bool matchSelection(Nest &nest, unsigned best, OpOperand &use) {
  Operation *comparison = use.getOwner();
  if (!isa<arith::CmpFOp, arith::CmpIOp>(comparison) ||
      comparison->getBlock() != nest.body)
    return false;
  unsigned keyOperand = 1 - use.getOperandNumber();
  std::optional<CombiningKind> extreme = getExtreme(comparison, keyOperand);
  if (!extreme)
    return false;

  // No other use may let a key or a term depend on an output.
  unsigned choices = 0;
  for (auto [number, output] : llvm::enumerate(nest.outputs)) {
    bool isChoice = matchChoice(output, comparison);
    choices += isChoice;
    bool matches =
        number == best
            ? (isChoice || (matchTerm(output) && output.kind == extreme)) &&
                  output.term == comparison->getOperand(keyOperand)
            : isChoice;
    if (!matches || !lacksAllReductionLoops(nest, output) ||
        !output.argument.hasNUses(number == best ? 2 : 1))
      return false;
  }
  nest.selection = {best, comparison, keyOperand};
  return comparison->getResult(0).hasNUses(choices);
}

static bool matchSelection(Nest &nest) {
  for (auto [number, output] : llvm::enumerate(nest.outputs))
    for (OpOperand &use : output.argument.getUses())
      if (matchSelection(nest, number, use))
        return true;
  return false;
}

/// Whether an operand plainly reaches elements that another iteration writes.
static bool seesOwnOutput(const Nest &nest) {
  return llvm::any_of(nest.outputs, [&](const Output &output) {
    auto isSameBuffer = [&](Value memref) {
      return getViewedBuffer(memref) == getViewedBuffer(output.place.memref);
    };
    return llvm::any_of(nest.gathered, isSameBuffer) ||
           llvm::any_of(nest.getOperands(), [&](const Operand *other) {
             return other != &output && isSameBuffer(other->place.memref) &&
                    (output.isReduced || other->place != output.place);
           });
  });
}

void tile::chooseMethod(Nest &nest) {
  if (nest.reductionLoops.empty())
    nest.method = Method::Map;
  else if (seesOwnOutput(nest))
    nest.method = Method::InMemory;
  else if (matchCombination(nest))
    nest.method = matchContraction(nest) ? Method::Contract : Method::Combine;
  else
    nest.method = matchSelection(nest) ? Method::Select : Method::InOrder;
}
