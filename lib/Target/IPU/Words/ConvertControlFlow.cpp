//===- ConvertControlFlow.cpp - Branches and loops on words ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Words/WordConverter.h"

#include "Conversion/GPUForm.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;
using arith::CmpIPredicate;

SmallVector<Value> WordConverter::withVariables(ValueRange values,
                                                Operation *op) {
  SmallVector<Value> all(values);
  for (Value array : variables.keys())
    if (llvm::any_of(array.getUsers(), [&](Operation *user) {
          return op->isAncestor(user) && MemoryAccess::get(user)->isStore;
        }))
      all.push_back(array);
  return all;
}

Words WordConverter::flatten(ValueRange values) {
  Words flat;
  for (Value value : values)
    flat.append(get(value));
  return flat;
}

SmallVector<Type> WordConverter::getFlatTypes(ValueRange values) {
  SmallVector<Type> types;
  for (Value value : values)
    types.append(getWordTypes(variables.contains(value) ? variables[value]
                                                        : value.getType()));
  return types;
}

void WordConverter::bind(ValueRange values, ValueRange flat) {
  for (Value value : values) {
    size_t size = getFlatTypes(value).size();
    words[value] = Words(flat.take_front(size));
    flat = flat.drop_front(size);
  }
}

/// Converts the body of a region of `scf`, up to and including its yield.
LogicalResult WordConverter::convertRegion(Block &source, Block *target) {
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToEnd(target);
  if (failed(convertBlock(source)))
    return failure();
  scf::YieldOp::create(
      b, flatten(withVariables(source.getTerminator()->getOperands(),
                               source.getParentOp())));
  return success();
}

LogicalResult WordConverter::convert(scf::IfOp op) {
  SmallVector<Value> changed = withVariables({}, op),
                     results = withVariables(op.getResults(), op);
  Words before = flatten(changed);
  auto branch = scf::IfOp::create(b, getFlatTypes(results),
                                  get(op.getCondition()).front(),
                                  /*addThenBlock=*/true, /*addElseBlock=*/true);
  if (failed(convertRegion(*op.thenBlock(), branch.thenBlock())))
    return failure();
  bind(changed, before);
  if (!op.elseBlock()) {
    OpBuilder otherwise = OpBuilder::atBlockEnd(branch.elseBlock());
    scf::YieldOp::create(otherwise, op.getLoc(), before);
  } else if (failed(convertRegion(*op.elseBlock(), branch.elseBlock()))) {
    return failure();
  }
  bind(results, branch.getResults());
  return success();
}

/// The shared passes speak of elements, and leave private arrays out.
bool WordConverter::hasIndependentTrips(scf::ForOp op) {
  DenseSet<Value> read, written;
  bool storesPartsOfWords = false;
  op.walk([&](Operation *inner) {
    std::optional<MemoryAccess> access = MemoryAccess::get(inner);
    if (!access || variables.contains(access->memref))
      return;
    storesPartsOfWords |= access->isStore && !access->coversWholeWords();
    if (access->isPrivate())
      (access->isStore ? written : read).insert(access->memref);
  });
  return op->hasAttr(tile::kIndependentAttrName) && !storesPartsOfWords &&
         llvm::none_of(read,
                       [&](Value array) { return written.contains(array); });
}

LogicalResult WordConverter::convert(scf::ForOp op) {
  Bounds &bounds = analysis.at(op);
  IntegerFacts lower = bounds.getFacts(op.getLowerBound()),
               upper = bounds.getFacts(op.getUpperBound()),
               step = bounds.getFacts(op.getStep());
  Type type = op.getStep().getType();
  if (getElementBits(type) > kWordBits &&
      !(lower.fitsSigned(kWordBits) && upper.fitsSigned(kWordBits) &&
        step.fitsSigned(kWordBits) &&
        llvm::isInt<kWordBits>(upper.getMax() - 1 + step.getMax())))
    return convertWideLoop(op);

  auto getWord = [&](Value bound) {
    return widen(get(bound), type, /*isSigned=*/true).front();
  };
  Value begin = getWord(op.getLowerBound()), end = getWord(op.getUpperBound()),
        stride = getWord(op.getStep());
  Words inits = flatten(withVariables(op.getInitArgs(), op));
  OpBuilder::InsertionGuard guard(b);
  // The test comes first, so that what leaves the loop later stays behind it.
  scf::IfOp test;
  if (bounds.compare(CmpIPredicate::slt, op.getLowerBound(),
                     op.getUpperBound()) != true) {
    Value runs = getConstantWord(begin) == 0U && upper.isNonNegative()
                     ? b.isNonZero(end)
                     : b.compare(CmpIPredicate::slt, begin, end);
    test = scf::IfOp::create(b, ValueRange(inits).getTypes(), runs,
                             /*addThenBlock=*/true, /*addElseBlock=*/true);
    b.setInsertionPointToEnd(test.elseBlock());
    scf::YieldOp::create(b, inits);
    b.setInsertionPointToEnd(test.thenBlock());
  }
  auto loop =
      scf::ForOp::create(b, begin, end, stride, inits,
                         [](OpBuilder &, Location, Value, ValueRange) {});
  if (upper.getMax() - lower.getMin() <= kMaxRepeatTrips)
    loop->setAttr(kShortAttrName, b.getUnitAttr());
  if (hasIndependentTrips(op))
    loop->setAttr(ipu::kIndependentAttrName, b.getUnitAttr());
  if (test)
    scf::YieldOp::create(b, loop.getResults());

  b.setInsertionPointToStart(loop.getBody());
  words[op.getInductionVar()] = narrow(
      integers.resize({loop.getInductionVar()}, 2, !lower.isNonNegative()),
      type);
  bind(withVariables(op.getRegionIterArgs(), op), loop.getRegionIterArgs());
  if (failed(convertRegion(*op.getBody(), loop.getBody())))
    return failure();
  bind(withVariables(op.getResults(), op),
       test ? test.getResults() : loop.getResults());
  return success();
}

/// A counter of two words is carried like any other value.
LogicalResult WordConverter::convertWideLoop(scf::ForOp op) {
  Words inits = get(op.getLowerBound());
  inits.append(flatten(withVariables(op.getInitArgs(), op)));
  auto loop = scf::WhileOp::create(b, ValueRange(inits).getTypes(), inits,
                                   /*beforeBuilder=*/nullptr,
                                   /*afterBuilder=*/nullptr);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBeforeBody());
  ValueRange carried = loop.getBeforeArguments();
  scf::ConditionOp::create(b,
                           integers.compare(CmpIPredicate::slt,
                                            Words(carried.take_front(2)),
                                            get(op.getUpperBound())),
                           carried);

  bind(withVariables(op.getBody()->getArguments(), op),
       loop.getAfterArguments());
  if (failed(convertRegion(*op.getBody(), loop.getAfterBody())))
    return failure();
  b.setInsertionPoint(loop.getYieldOp());
  loop.getYieldOp()->insertOperands(
      0, integers.add(get(op.getInductionVar()), get(op.getStep())));
  bind(withVariables(op.getResults(), op), loop.getResults().drop_front(2));
  return success();
}

LogicalResult WordConverter::convert(scf::WhileOp op) {
  SmallVector<Value> results = withVariables(op.getResults(), op);
  auto loop = scf::WhileOp::create(
      b, getFlatTypes(results), flatten(withVariables(op.getInits(), op)),
      /*beforeBuilder=*/nullptr, /*afterBuilder=*/nullptr);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBeforeBody());
  bind(withVariables(op.getBeforeArguments(), op), loop.getBeforeArguments());
  if (failed(convertBlock(*op.getBeforeBody())))
    return failure();
  scf::ConditionOp test = op.getConditionOp();
  scf::ConditionOp::create(b, get(test.getCondition()).front(),
                           flatten(withVariables(test.getArgs(), op)));

  bind(withVariables(op.getAfterArguments(), op), loop.getAfterArguments());
  if (failed(convertRegion(*op.getAfterBody(), loop.getAfterBody())))
    return failure();
  bind(results, loop.getResults());
  return success();
}
