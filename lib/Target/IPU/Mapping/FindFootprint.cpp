//===- FindFootprint.cpp - The boxes that a launch touches ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Mapping/FindFootprint.h"

#include "Analysis/Bounds.h"
#include "Conversion/TileToGPU/Host.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using ipu::Step;

namespace {
/// Translates the integers that decide addresses into steps, and names each by
/// its number. What it cannot follow gets the range that `Bounds` knows.
class FootprintFinder {
public:
  explicit FootprintFinder(LaunchOp launch)
      : launch(launch), host(launch), bounds(analysis.at(launch)) {}

  ipu::LaunchFootprint run();

private:
  using enum Step::Kind;

  /// Keeps the stack small on long chains.
  static constexpr unsigned kMaxDepth = 200;

  int64_t add(Step::Kind kind, unsigned bits, int64_t a, int64_t b = 0,
              int64_t c = 0);
  int64_t getConstant(int64_t value, unsigned bits = 64) {
    return add(Range, bits, value, value);
  }
  int64_t negate(int64_t truth) {
    return add(Xor, 1, truth, getConstant(-1, 1));
  }
  int64_t addParameter(Value value) {
    hostValues.push_back(value);
    return hostValues.size() - 1;
  }

  int64_t translate(Quantity quantity);
  std::optional<int64_t> translateArgument(BlockArgument argument);
  std::optional<int64_t> translateResult(OpResult result);
  int64_t translateBinary(IntegerOp op, Value lhs, Value rhs);
  int64_t compare(arith::CmpIPredicate predicate, Value lhs, Value rhs);

  /// Whether `op` runs.
  int64_t getCondition(Operation *op);
  /// No `indices` stand for all of the memref, and no `extents` for ones.
  void addAccess(Operation *op, Value memref, ValueRange indices,
                 ArrayRef<int64_t> extents, Value mask);

  LaunchOp launch;
  OpBuilder host;
  BoundsAnalysis analysis;
  Bounds &bounds;

  SmallVector<Value> hostValues;
  SmallVector<Operation *> accesses;
  ipu::Footprint footprint;
  DenseMap<std::tuple<unsigned, unsigned, int64_t, int64_t, int64_t>, int64_t>
      numbers;
  DenseMap<Quantity, int64_t> translated;
  DenseMap<Value, int64_t> buffers;
  unsigned depth = 0;
};
} // namespace

int64_t FootprintFinder::add(Step::Kind kind, unsigned bits, int64_t a,
                             int64_t b, int64_t c) {
  auto [entry, isNew] = numbers.try_emplace(
      {static_cast<unsigned>(kind), bits, a, b, c}, footprint.steps.size());
  if (isNew)
    footprint.steps.push_back({kind, static_cast<uint8_t>(bits), a, b, c});
  return entry->second;
}

int64_t FootprintFinder::translate(Quantity quantity) {
  if (auto known = translated.find(quantity); known != translated.end())
    return known->second;
  IntegerFacts facts = bounds.getFacts(quantity);
  unsigned bits = facts.getBits();
  auto getKnownRange = [&] {
    return add(Range, bits, facts.getMin(), facts.getMax());
  };
  Value value = quantity.getValue();
  bool isOnHost = isDefinedOutside(value, launch);
  if (facts.getConstant() || depth == kMaxDepth ||
      (isOnHost && isa<TensorType>(value.getType())))
    return getKnownRange();
  if (isOnHost)
    return translated[quantity] =
               add(Parameter, bits,
                   addParameter(quantity.materialize(host, launch.getLoc())));

  auto argument = dyn_cast<BlockArgument>(value);
  // What a loop carries may depend on itself.
  if (argument && isa<scf::ForOp>(argument.getOwner()->getParentOp()))
    translated[quantity] = getKnownRange();
  ++depth;
  std::optional<int64_t> step = argument
                                    ? translateArgument(argument)
                                    : translateResult(cast<OpResult>(value));
  --depth;
  int64_t number = step ? *step : getKnownRange();
  return translated[quantity] = number;
}

std::optional<int64_t>
FootprintFinder::translateArgument(BlockArgument argument) {
  Operation *owner = argument.getOwner()->getParentOp();
  if (owner == launch)
    return add(ProgramId, 64, argument.getArgNumber());
  auto loop = dyn_cast<scf::ForOp>(owner);
  if (!loop)
    return std::nullopt;
  unsigned bits = Quantity(argument).getBits();
  int64_t lower = translate(loop.getLowerBound());
  int64_t step = translate(loop.getStep());
  if (argument == loop.getInductionVar()) {
    int64_t upper = translate(loop.getUpperBound());
    int64_t counter = add(Counter, bits, lower, upper, step);
    return loop.getUnsignedCmp()
               ? add(IfNonNegative, bits, lower, upper, counter)
               : counter;
  }

  // An offset to which each trip adds something.
  auto sum = loop.getTiedLoopYieldedValue(argument)
                 ->get()
                 .getDefiningOp<arith::AddIOp>();
  if (!sum || !llvm::is_contained(sum->getOperands(), argument))
    return std::nullopt;
  int64_t increment =
      translate(sum.getLhs() == argument ? sum.getRhs() : sum.getLhs());
  int64_t start = translate(loop.getTiedLoopInit(argument)->get());
  unsigned loopBits = Quantity(loop.getStep()).getBits();
  int64_t distance =
      add(Sub, loopBits, translate(loop.getInductionVar()), lower);
  int64_t trips = add(IfNonNegative, 64, distance, step,
                      add(Div, loopBits, distance, step));
  return add(Add, bits, start, add(Mul, bits, trips, increment));
}

int64_t FootprintFinder::translateBinary(IntegerOp op, Value lhs, Value rhs) {
  unsigned bits = Quantity(lhs).getBits();
  int64_t a = translate(lhs), b = translate(rhs);
  auto asSigned = [&](Step::Kind kind) { return add(kind, bits, a, b); };
  auto asUnsigned = [&](Step::Kind kind) {
    return add(IfNonNegative, bits, a, b, asSigned(kind));
  };
  if (llvm::is_contained({IntegerOp::ShL, IntegerOp::ShRS, IntegerOp::ShRU},
                         op))
    b = add(PowerOfTwo, bits, b);
  switch (op) {
    // clang-format off
  case IntegerOp::Add:       return asSigned(Add);
  case IntegerOp::Sub:       return asSigned(Sub);
  case IntegerOp::Mul:
  case IntegerOp::ShL:       return asSigned(Mul);
  case IntegerOp::DivS:      return asSigned(Div);
  case IntegerOp::DivU:
  case IntegerOp::ShRU:      return asUnsigned(Div);
  case IntegerOp::CeilDivS:  return asSigned(CeilDiv);
  case IntegerOp::CeilDivU:  return asUnsigned(CeilDiv);
  case IntegerOp::FloorDivS:
  case IntegerOp::ShRS:      return asSigned(FloorDiv);
  case IntegerOp::RemS:      return asSigned(Rem);
  case IntegerOp::RemU:      return asUnsigned(Rem);
  case IntegerOp::And:       return asSigned(And);
  case IntegerOp::Or:        return asSigned(Or);
  case IntegerOp::Xor:       return asSigned(Xor);
  case IntegerOp::MinS:      return asSigned(Min);
  case IntegerOp::MinU:      return asUnsigned(Min);
  case IntegerOp::MaxS:      return asSigned(Max);
  case IntegerOp::MaxU:      return asUnsigned(Max);
    // clang-format on
  }
  llvm_unreachable("unknown integer op");
}

int64_t FootprintFinder::compare(arith::CmpIPredicate predicate, Value lhs,
                                 Value rhs) {
  using enum arith::CmpIPredicate;
  if (llvm::is_contained({ne, sle, sge, ule, uge}, predicate))
    return negate(compare(arith::invertPredicate(predicate), lhs, rhs));
  int64_t a = translate(lhs), b = translate(rhs);
  if (predicate == sgt || predicate == ugt)
    std::swap(a, b);
  int64_t truth = add(predicate == eq ? Equal : Less, 1, a, b);
  return predicate == ult || predicate == ugt
             ? add(IfNonNegative, 1, a, b, truth)
             : truth;
}

std::optional<int64_t> FootprintFinder::translateResult(OpResult result) {
  Operation *op = result.getOwner();
  if (std::optional<IntegerOp> kind = getIntegerOp(op))
    return translateBinary(*kind, op->getOperand(0), op->getOperand(1));
  unsigned bits = Quantity(result).getBits();
  auto select = [&](Value condition, Value yes, Value no) {
    int64_t a = translate(condition), b = translate(yes);
    return add(Select, bits, a, b, translate(no));
  };
  return TypeSwitch<Operation *, std::optional<int64_t>>(op)
      .Case<BroadcastOp, ReshapeOp, TransposeOp>(
          [&](auto) { return translate(op->getOperand(0)); })
      .Case<arith::ExtSIOp, arith::IndexCastOp, arith::TruncIOp>(
          [&](auto cast) {
            return add(Convert, bits, translate(cast.getIn()));
          })
      .Case<arith::ExtUIOp, arith::IndexCastUIOp>([&](auto cast) {
        return add(ConvertUnsigned, bits, translate(cast.getIn()));
      })
      .Case([&](arith::CmpIOp test) {
        return compare(test.getPredicate(), test.getLhs(), test.getRhs());
      })
      .Case([&](arith::SelectOp choice) {
        return select(choice.getCondition(), choice.getTrueValue(),
                      choice.getFalseValue());
      })
      .Case([&](scf::IfOp branch) {
        unsigned number = result.getResultNumber();
        return select(branch.getCondition(),
                      branch.thenYield().getOperand(number),
                      branch.elseYield().getOperand(number));
      })
      .Default(std::nullopt);
}

int64_t FootprintFinder::getCondition(Operation *op) {
  Operation *parent = op->getParentOp();
  if (parent == launch)
    return getConstant(-1, 1);
  int64_t outer = getCondition(parent);
  if (auto branch = dyn_cast<scf::IfOp>(parent)) {
    int64_t test = translate(branch.getCondition());
    return add(And, 1, outer,
               op->getBlock() == branch.thenBlock() ? test : negate(test));
  }
  if (auto loop = dyn_cast<scf::ForOp>(parent))
    return add(And, 1, outer,
               compare(loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                             : arith::CmpIPredicate::slt,
                       loop.getLowerBound(), loop.getUpperBound()));
  return outer;
}

void FootprintFinder::addAccess(Operation *op, Value memref, ValueRange indices,
                                ArrayRef<int64_t> extents, Value mask) {
  Value root = getRoot(memref);
  auto [buffer, isNew] = buffers.try_emplace(root);
  if (isNew)
    buffer->second = addParameter(buildFlatView({host, launch.getLoc()}, root));

  auto type = cast<MemRefType>(memref.getType());
  ipu::Access access;
  access.buffer = buffer->second;
  access.elementBytes = getElementBytes(type);
  access.isWrite = hasEffect<MemoryEffects::Write>(op, memref);
  access.condition = getCondition(op);
  access.offset = getConstant(0);
  auto require = [&](Value condition) {
    if (condition)
      access.condition = add(And, 1, access.condition, translate(condition));
  };
  require(mask);
  for (auto view = memref.getDefiningOp<ViewOp>(); view;
       view = view.getSource().getDefiningOp<ViewOp>()) {
    access.offset = add(Add, 64, access.offset, translate(view.getOffset()));
    require(view.getValid());
  }
  for (unsigned dim : llvm::seq<unsigned>(type.getRank()))
    access.dimensions.push_back({indices.empty() ? add(Range, 64, 0, INT64_MAX)
                                                 : translate(indices[dim]),
                                 extents.empty() ? 1 : extents[dim],
                                 translate(Quantity::getSize(memref, dim)),
                                 translate(Quantity::getStride(memref, dim))});
  footprint.accesses.push_back(std::move(access));
  accesses.push_back(op);
}

ipu::LaunchFootprint FootprintFinder::run() {
  launch.walk([&](Operation *op) {
    if (auto block = dyn_cast<BlockAccessOpInterface>(op))
      return addAccess(op, block.getMemref(), block.getIndices(),
                       block.getExtents(), /*mask=*/nullptr);
    if (auto indexed = dyn_cast<IndexedAccessOpInterface>(op))
      return addAccess(op, indexed.getMemref(), indexed.getIndices(), {},
                       indexed.getMask());
    for (Value operand : op->getOperands())
      if (isa<MemRefType>(operand.getType()) &&
          isDefinedOutside(getRoot(operand), launch) &&
          (hasEffect<MemoryEffects::Read>(op, operand) ||
           hasEffect<MemoryEffects::Write>(op, operand)))
        addAccess(op, operand, {}, {}, /*mask=*/nullptr);
  });
  return {std::move(footprint), hostValues, accesses};
}

ipu::LaunchFootprint ipu::findFootprint(LaunchOp launch) {
  return FootprintFinder(launch).run();
}
