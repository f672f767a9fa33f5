//===- SelectControlFlow.cpp - Branches and loops as blocks ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Select/Selector.h"

#include "Target/IPU/Stages.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

Block *Selector::createBlock() { return &code.emplaceBlock(); }

void Selector::startBlock(Block *block) {
  code.getBlocks().splice(code.end(), code.getBlocks(), block->getIterator());
  b.setInsertionPointToEnd(block);
}

void Selector::branchUnless(Value condition, Block *target) {
  Test test = getTest(condition);
  Block *next = createBlock();
  b.branch(test.isInverted ? "brnz" : "brz",
           {test.word, Operand::getSuccessor()}, {target, next});
  startBlock(next);
}

void Selector::pass(ValueRange from, ValueRange to) {
  SmallVector<Register> temporaries;
  for (Value source : from) {
    temporaries.push_back(create(source.getType()));
    copy(temporaries.back(), source);
  }
  for (auto [target, temporary] : llvm::zip_equal(to, temporaries))
    for (unsigned word : llvm::seq<unsigned>(temporary.words))
      b.emit(Instruction::getCopy(registers.at(target).getPart(word),
                                  temporary.getPart(word)));
}

void Selector::alias(ValueRange values, ValueRange sources) {
  for (auto [value, source] : llvm::zip_equal(values, sources)) {
    Register reg = get(source);
    registers[value] = reg;
  }
}

LogicalResult Selector::select(scf::IfOp op) {
  for (Value result : op.getResults())
    define(result);
  Block *join = createBlock();
  auto selectSide = [&](Block &side, Block *next) {
    scopes.emplace_back();
    if (failed(selectBlock(side)))
      return failure();
    pass(side.getTerminator()->getOperands(), op.getResults());
    scopes.pop_back();
    b.jump(join);
    startBlock(next);
    return success();
  };
  // A side that computes nothing needs no block, and no jump over it.
  if (!op.elseBlock() || llvm::hasSingleElement(*op.elseBlock())) {
    if (op.elseBlock())
      pass(op.elseYield().getOperands(), op.getResults());
    branchUnless(op.getCondition(), join);
    return selectSide(*op.thenBlock(), join);
  }
  Block *otherwise = createBlock();
  branchUnless(op.getCondition(), otherwise);
  return failure(failed(selectSide(*op.thenBlock(), otherwise)) ||
                 failed(selectSide(*op.elseBlock(), join)));
}

/// A loop that steps by one counts its trips down, and then seldom needs its
/// counter.
LogicalResult Selector::select(scf::ForOp op) {
  Value lower = op.getLowerBound(), upper = op.getUpperBound();
  Register counter = define(op.getInductionVar()), remaining = createMain();
  bool countsDown = getConstantWord(op.getStep()) == 1U;
  std::optional<uint32_t> first = getConstantWord(lower),
                          end = getConstantWord(upper);
  if (countsDown && first && end) {
    b.emitConstant(remaining, *end - *first - 1);
  } else if (countsDown && first == 0U) {
    b.emit("add", {remaining, get(upper), -1});
  } else if (countsDown) {
    emit("sub", remaining, {upper, lower});
    b.emit("add", {remaining, remaining, -1});
  }
  copy(counter, lower);
  for (auto [carried, init] :
       llvm::zip_equal(op.getRegionIterArgs(), op.getInitArgs()))
    copy(define(carried), init);

  Block *body = createBlock(), *exit = createBlock();
  b.jump(body);
  if (isInnermost(op)) {
    loopEntry = &b.getInsertionBlock()->back();
    loopScope = scopes.size();
  }
  startBlock(body);
  scopes.emplace_back();
  if (failed(selectBlock(*op.getBody())))
    return failure();
  b.setLoc(op.getLoc());
  pass(op.getYieldedValues(), op.getRegionIterArgs());
  emit("add", counter, {op.getInductionVar(), op.getStep()});
  if (!countsDown)
    emit("cmpslt", remaining, {op.getInductionVar(), upper});
  BranchOp latch = b.branch(countsDown ? "brnzdec" : "brnz",
                            {remaining, Operand::getSuccessor()}, {body, exit});
  for (StringRef name : {kShortAttrName, ipu::kIndependentAttrName})
    if (op->hasAttr(name))
      latch->setAttr(name, b.getUnitAttr());
  scopes.pop_back();
  loopEntry = nullptr;

  startBlock(exit);
  alias(op.getResults(), op.getRegionIterArgs());
  return success();
}

LogicalResult Selector::select(scf::WhileOp op) {
  for (auto [carried, init] :
       llvm::zip_equal(op.getBeforeArguments(), op.getInits()))
    copy(define(carried), init);
  Block *head = createBlock(), *exit = createBlock();
  b.jump(head);
  startBlock(head);
  if (failed(selectBlock(*op.getBeforeBody())))
    return failure();
  scf::ConditionOp test = op.getConditionOp();
  alias(op.getAfterArguments(), test.getArgs());
  alias(op.getResults(), test.getArgs());
  branchUnless(test.getCondition(), exit);

  scopes.emplace_back();
  if (failed(selectBlock(*op.getAfterBody())))
    return failure();
  pass(op.getYieldOp().getOperands(), op.getBeforeArguments());
  scopes.pop_back();
  b.jump(head);
  startBlock(exit);
  return success();
}
