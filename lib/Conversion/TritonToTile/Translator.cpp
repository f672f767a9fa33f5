//===- Translator.cpp - Control flow and arithmetic -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Translator.h"

#include "Conversion/TritonToTile/MathFunctions.h"
#include "Dialect/Tile/Transforms/Transforms.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;

Translator::Translator(func::FuncOp kernel, LaunchOp launch)
    : kernel(kernel), entry(launch->getParentOfType<func::FuncOp>()),
      launch(launch), b(launch.getLoc(), launch.getContext()),
      buffers(findBuffers(kernel)) {
  b.setInsertionPointToEnd(launch.getBody());
}

LogicalResult Translator::run() {
  for (BlockArgument argument : kernel.getArguments())
    if (failed(translateArgument(argument)))
      return failure();
  return translateOps(kernel.front());
}

SmallVector<int64_t> Translator::getTileShape(Type type) {
  ArrayRef<int64_t> shape = getShape(type);
  if (std::ssize(shape) > kMaxTileRank)
    return {llvm::product_of(shape)};
  return llvm::to_vector(shape);
}

Type Translator::getTileType(Type type) {
  return getTileOrScalar(getTileShape(type), getElementTypeOrSelf(type));
}

SmallVector<Type> Translator::getPartTypes(TypeRange types) {
  SmallVector<Type> result;
  for (Type type : types) {
    if (!tt::isAddress(type)) {
      result.push_back(getTileType(type));
      continue;
    }
    SmallVector<int64_t> shape = getTileShape(type);
    result.append({getTileOrScalar(shape, b.getI32Type()), b.getI64Type()});
    size_t rank = getShape(tt::getPointeeType(type)).size();
    if (!shape.empty()) {
      result.push_back(getTileOrScalar(shape, b.getI64Type()));
    } else if (isa<tt::DescriptorType>(type)) {
      result.append(2 * rank, b.getI64Type());
      result.push_back(b.getI1Type());
    } else {
      result.append(3 * rank, b.getI64Type());
    }
  }
  return result;
}

Translator::Parts Translator::getParts(ValueRange values) {
  Parts result;
  for (Value value : values)
    result.append(parts.at(value));
  return result;
}

void Translator::setEach(ValueRange values, ValueRange translated) {
  for (Value value : values) {
    size_t count = getPartTypes(value.getType()).size();
    set(value, translated.take_front(count));
    translated = translated.drop_front(count);
  }
}

/// `refuse` starts an error, which the type continues.
static LogicalResult checkType(Type type,
                               function_ref<InFlightDiagnostic()> refuse) {
  Type numbers = tt::getPointeeType(type);
  if (!isScalarType(numbers) &&
      (!isTileType(numbers) || cast<RankedTensorType>(numbers).getEncoding()))
    return refuse() << type;
  uint64_t elements = 1;
  for (int64_t size : getShape(numbers))
    elements = llvm::SaturatingMultiply<uint64_t>(elements, size);
  if (elements > kMaxTileElements)
    return refuse() << type << ": a tile may have at most " << kMaxTileElements
                    << " elements";
  return success();
}

/// Triton passes the sizes and the strides of a descriptor after it.
LogicalResult Translator::translateArgument(BlockArgument argument) {
  unsigned number = argument.getArgNumber();
  Type type = argument.getType();
  if (!tt::isAddress(type)) {
    set(argument, entry.getArgument(number));
    return success();
  }
  auto refuse = [&] {
    return emitError(argument.getLoc(),
                     "'tt.func' op has an argument of the unsupported type ");
  };
  if (failed(checkType(type, refuse)))
    return failure();
  Parts address = {b.integer(b.getI32Type(), number), b.zero(b.getI64Type())};
  if (auto descriptor = dyn_cast<tt::DescriptorType>(type)) {
    int64_t rank = descriptor.getBlock().getRank();
    SmallVector<Type> expected(rank, b.getI32Type());
    expected.append(rank, b.getI64Type());
    if (kernel.getArgumentTypes().drop_front(number + 1).take_front(2 * rank) !=
        ArrayRef(expected))
      return emitError(argument.getLoc())
             << "a descriptor must be followed by its sizes and strides, ("
             << expected << ')';
    ValueRange layout = entry.getArguments().slice(number + 1, 2 * rank);
    TileBuilder host(argument.getLoc(), launch);
    cf::AssertOp::create(
        host, host.compare(arith::CmpIPredicate::eq, layout.back(), 1),
        "the last stride of a descriptor must be 1");
    for (Value extent : layout.drop_back())
      address.push_back(b.toI64(extent));
    address.append({b.integer(b.getI64Type(), 1), b.zero(b.getI1Type())});
  }
  set(argument, address);
  return success();
}

/// Whether `op` needs more axes than a tile has. Others work on flat tiles.
static bool hasTooManyAxes(Operation &op) {
  bool needsAxes = isa<tt::DotOp, tt::GatherOp, tt::TransOp>(op);
  return llvm::any_of(op.getOperandTypes(), [&](Type type) {
    bool isBlock = tt::isAddress(type) && !tt::isPointers(type);
    return (needsAxes || isBlock) &&
           std::ssize(getShape(tt::getPointeeType(type))) > kMaxTileRank;
  });
}

/// Leaves the terminator to the caller.
LogicalResult Translator::translateOps(Block &block) {
  for (Operation &op : block.without_terminator()) {
    // Constants lose their place when Triton merges them.
    if (!op.getLoc()->findInstanceOf<FileLineColLoc>())
      op.setLoc(b.getLoc());
    b.setLoc(op.getLoc());
    auto refuse = [&] { return op.emitOpError("has the unsupported type "); };
    for (Type type : op.getResultTypes())
      if (failed(checkType(type, refuse)))
        return failure();
    if (hasTooManyAxes(op))
      return op.emitOpError("is supported on at most ")
             << kMaxTileRank << " axes";
    if (failed(translateOp(&op)))
      return failure();
  }
  return success();
}

LogicalResult Translator::translateRegion(Region &source, Region &target) {
  if (source.empty())
    return success();
  OpBuilder::InsertionGuard guard(b);
  SmallVector<Type> types = getPartTypes(source.getArgumentTypes());
  Block *block = b.createBlock(&target, {}, types,
                               SmallVector<Location>(types.size(), b.getLoc()));
  setEach(source.getArguments(), block->getArguments());
  if (failed(translateOps(source.front())))
    return failure();
  return translateAlike(source.front().getTerminator());
}

/// Makes the same op on the parts of its operands, without Triton's hints.
LogicalResult Translator::translateAlike(Operation *op) {
  OperationState state(op->getLoc(), op->getName(), getParts(op->getOperands()),
                       getPartTypes(op->getResultTypes()));
  state.propertiesAttr = op->getPropertiesAsAttribute();
  for (Region &region : op->getRegions())
    if (failed(translateRegion(region, *state.addRegion())))
      return failure();
  setEach(op->getResults(), b.insert(Operation::create(state))->getResults());
  return success();
}

LogicalResult Translator::translateOp(Operation *op) {
  auto give = [&](Value result) {
    set(op->getResult(0), result);
    return success();
  };
  auto giveAxis = [&](ValueRange grid, tt::Axis axis) {
    return give(b.resize(grid[llvm::to_underlying(axis)], b.getI32Type(),
                         /*isSigned=*/true));
  };
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case<scf::ForOp, scf::IfOp, tt::AtomicCASOp, tt::AtomicLoadOp,
            tt::AtomicRMWOp, tt::AtomicStoreOp, tt::DescriptorReduceOp,
            tt::ExternOp, tt::MapOp, tt::ReduceOp, tt::ScanOp>(
          [&](auto typed) { return translate(typed); })
      .Case<arith::ConstantOp, arith::DivFOp, arith::SelectOp, tt::AddPtrOp,
            tt::AdvanceOp, tt::AssertOp, tt::BitcastOp, tt::BroadcastOp,
            tt::CatOp, tt::ClampOp, tt::DescriptorGatherOp,
            tt::DescriptorLoadOp, tt::DescriptorScatterOp,
            tt::DescriptorStoreOp, tt::DotOp, tt::ExpandDimsOp, tt::GatherOp,
            tt::HistogramOp, tt::JoinOp, tt::LoadOp, tt::MakeBlockPointerOp,
            tt::MakeDescriptorOp, tt::MakeRangeOp, tt::PrintOp, tt::ReshapeOp,
            tt::SplatOp, tt::SplitOp, tt::StoreOp, tt::TransOp, tt::UnsplatOp,
            ub::PoisonOp>([&](auto typed) {
        translate(typed);
        return success();
      })
      // Accesses and launches are in order already; assumptions are not
      // trusted.
      .Case<gpu::BarrierOp, LLVM::AssumeOp, tt::LaunchDependentsOp,
            tt::WaitForGridOp>([](Operation *) { return success(); })
      .Case([&](tt::ProgramIdOp id) {
        return giveAxis(launch.getIds(), id.getAxis());
      })
      .Case([&](tt::NumProgramsOp count) {
        return giveAxis(launch.getGrid(), count.getAxis());
      })
      .Case([&](tt::FpToFpOp cast) {
        return give(buildFloatConversion(
            b, get(cast.getSource()), getTileType(cast.getType()),
            cast.getRounding() == tt::Rounding::Rtz));
      })
      .Case([&](tt::PreciseSqrtOp root) {
        return give(buildPreciseSqrt(b, get(root.getSource())));
      })
      .Case([&](tt::PreciseDivOp quotient) {
        return give(b.make<arith::DivFOp>(get(quotient.getLhs()),
                                          get(quotient.getRhs())));
      })
      .Case([&](tt::ApproxDivOp quotient) {
        return give(b.make<arith::DivFOp>(get(quotient.getLhs()),
                                          get(quotient.getRhs()),
                                          arith::FastMathFlags::afn));
      })
      .Case([&](tt::MulHighOp product) {
        return give(arith::MulUIExtendedOp::create(b, get(product.getLhs()),
                                                   get(product.getRhs()))
                        .getHigh());
      })
      .Default([&](Operation *) -> LogicalResult {
        if (isa_and_present<arith::ArithDialect, math::MathDialect>(
                op->getDialect()) ||
            isa<cf::AssertOp, scf::ExecuteRegionOp, scf::IndexSwitchOp,
                scf::WhileOp>(op))
          return translateAlike(op);
        return op->emitOpError("is not supported in an imported Triton kernel");
      });
}

static SmallVector<Value> selectEach(TileBuilder &b, Value condition,
                                     ValueRange ifTrue, ValueRange ifFalse) {
  SmallVector<Value> chosen;
  for (auto [x, y] : llvm::zip_equal(ifTrue, ifFalse))
    chosen.push_back(b.select(condition, x, y));
  return chosen;
}

/// The loop counts in `index`, as those do that later passes split and
/// pipeline.
LogicalResult Translator::translate(scf::ForOp op) {
  bool isSigned = !op.getUnsignedCmp();
  auto getBound = [&](Value bound) {
    return b.resize(get(bound), b.getIndexType(), isSigned);
  };
  Value lower = getBound(op.getLowerBound());
  Value upper = getBound(op.getUpperBound());
  Value step = getBound(op.getStep());
  auto loop = scf::ForOp::create(
      b, lower, upper, step, getParts(op.getInitArgs()),
      [](OpBuilder &, Location, Value, ValueRange) {}, !isSigned);
  setEach(op.getResults(), loop.getResults());

  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBody());
  set(op.getInductionVar(),
      b.resize(loop.getInductionVar(), op.getStep().getType(),
               /*isSigned=*/true));
  setEach(op.getRegionIterArgs(), loop.getRegionIterArgs());
  if (failed(translateOps(*op.getBody())))
    return failure();
  return translateAlike(op.getBody()->getTerminator());
}

LogicalResult Translator::translate(scf::IfOp op) {
  if (!isInScalarBody)
    return translateAlike(op);
  for (Region *region : op.getRegions())
    if (!region->empty() && failed(translateOps(region->front())))
      return failure();
  if (op.getNumResults() != 0)
    setEach(op.getResults(),
            selectEach(b, get(op.getCondition()),
                       getParts(op.thenYield().getOperands()),
                       getParts(op.elseYield().getOperands())));
  return success();
}

void Translator::translate(arith::ConstantOp op) {
  TypedAttr value = op.getValue();
  if (auto elements = dyn_cast<DenseElementsAttr>(value))
    value = elements.reshape(cast<ShapedType>(getTileType(op.getType())));
  set(op, b.make<arith::ConstantOp>(value));
}

/// Triton allows this division of f32 two ulp. A product with the reciprocal is
/// that close if the divisor is a constant in the usual range.
void Translator::translate(arith::DivFOp op) {
  arith::FastMathFlags flags = op.getFastmath();
  APFloat divisor(0.0F);
  if (getElementTypeOrSelf(op.getType()).isF32() &&
      matchPattern(op.getRhs(), m_ConstantFloat(&divisor)) &&
      divisor.isNormal() && (APFloat(1.0F) / divisor).isNormal())
    flags = flags | arith::FastMathFlags::arcp;
  set(op, b.make<arith::DivFOp>(get(op.getLhs()), get(op.getRhs()), flags));
}

void Translator::translate(arith::SelectOp op) {
  Value condition = get(op.getCondition());
  auto select = [&](Value x, Value y) { return b.select(condition, x, y); };
  if (isTileType(condition.getType()))
    return set(op, zipTiles(op.getTrueValue(), op.getFalseValue(), select));
  set(op, selectEach(b, condition, parts.at(op.getTrueValue()),
                     parts.at(op.getFalseValue())));
}

void Translator::translate(ub::PoisonOp op) {
  set(op, llvm::map_to_vector(getPartTypes(op.getType()),
                              [&](Type type) { return b.zero(type); }));
}

/// Those in a combiner come from Triton's check for overflow, and are dropped.
void Translator::translate(tt::AssertOp op) {
  if (!isInScalarBody)
    cf::AssertOp::create(
        b, b.reduceAll(vector::CombiningKind::AND, get(op.getCondition())),
        op.getMessage());
}

void Translator::translate(tt::PrintOp op) {
  std::string format = "pid ({}, {}, {}) ";
  for (char c : op.getPrefix().ltrim(' '))
    format.append(c == '{' || c == '}' ? 2 : 1, c);
  SmallVector<Value> values(launch.getIds());
  llvm::ListSeparator comma;
  for (auto [number, source] : llvm::enumerate(op.getValues())) {
    Value value = get(source);
    Type element = getElementTypeOrSelf(value);
    bool isUnsigned = element.isInteger() && !element.isInteger(1) &&
                      number < op.getIsSigned().size() &&
                      !op.getIsSigned()[number];
    values.push_back(isUnsigned ? b.resize(value, b.getI64Type(), false)
                                : value);
    format += (StringRef(comma) + "{}").str();
  }
  PrintOp::create(b, format, values);
}

void Translator::translate(tt::ClampOp op) {
  Value x = get(op.getSource()), min = get(op.getMin()), max = get(op.getMax());
  set(op,
      op.getPropagateNan() == tt::Propagation::All
          ? b.make<arith::MinimumFOp>(b.make<arith::MaximumFOp>(x, min), max)
          : b.make<arith::MinNumFOp>(b.make<arith::MaxNumFOp>(x, min), max));
}

LogicalResult Translator::translate(tt::ExternOp op) {
  Value result = buildLibraryCall(b, op.getSymbol(), getParts(op.getInputs()),
                                  getTileType(op.getType()));
  if (!result)
    return op.emitOpError("calls '")
           << op.getSymbol() << "', which is not supported as ("
           << op.getOperandTypes() << ") -> " << op.getType();
  set(op, result);
  return success();
}
