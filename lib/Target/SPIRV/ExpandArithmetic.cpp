//===- ExpandArithmetic.cpp - Scalar ops that SPIR-V lacks ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Lowering.h"

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Conversion/ExpandMath/PortableFunctions.h"
#include "Conversion/ExpandMath/Real.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpFPredicate;
using arith::CmpIPredicate;

// Each expansion returns null to keep its op, and may use ops that need one.

/// The same op on other operands.
static Value rebuild(ElementwiseBuilder &b, Operation *op, ValueRange operands,
                     Type result) {
  Operation *copy = b.clone(*op);
  copy->setOperands(operands);
  copy->getResult(0).setType(result);
  return copy->getResult(0);
}

//===----------------------------------------------------------------------===//
// Integers
//===----------------------------------------------------------------------===//

static bool isSignedOp(Operation *op) {
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return llvm::is_contained({CmpIPredicate::slt, CmpIPredicate::sle,
                               CmpIPredicate::sgt, CmpIPredicate::sge},
                              compare.getPredicate());
  return isa<arith::CeilDivSIOp, arith::DivSIOp, arith::FloorDivSIOp,
             arith::IndexCastOp, arith::MaxSIOp, arith::MinSIOp, arith::RemSIOp,
             arith::ShRSIOp, arith::SIToFPOp>(op);
}

/// SPIR-V's booleans are no numbers, so this computes in i32.
static Value promoteBooleans(ElementwiseBuilder &b, Operation *op) {
  Type i1 = b.getI1Type(), i32 = b.getI32Type();
  Type type = op->getResult(0).getType();
  bool promotesResult = type == i1 && !isa<arith::CmpFOp, arith::CmpIOp>(op);
  if (isa<arith::AndIOp, arith::BitcastOp, arith::ExtSIOp, arith::ExtUIOp,
          arith::OrIOp, arith::SelectOp, arith::TruncIOp, arith::XOrIOp>(op) ||
      (!promotesResult && op->getOperand(0).getType() != i1))
    return nullptr;
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value x) {
    return x.getType() == i1 ? b.resize(x, i32, isSignedOp(op)) : x;
  });
  Value result = rebuild(b, op, operands, promotesResult ? i32 : type);
  return promotesResult ? b.make<arith::TruncIOp>(i1, result) : result;
}

static Value multiplyHigh(ElementwiseBuilder &b, Value x, Value y,
                          bool isSigned) {
  Type type = x.getType(), i64 = b.getI64Type();
  x = b.resize(x, i64, isSigned);
  y = b.resize(y, i64, isSigned);
  auto multiply = [&](Value x, Value y) { return b.make<arith::MulIOp>(x, y); };
  if (getBits(type) < 64)
    return b.resize(b.with<arith::ShRUIOp>(multiply(x, y), getBits(type)), type,
                    isSigned);

  auto add = [&](Value x, Value y) { return b.make<arith::AddIOp>(x, y); };
  auto low = [&](Value x) { return b.with<arith::AndIOp>(x, UINT32_MAX); };
  auto high = [&](Value x) {
    return isSigned ? b.with<arith::ShRSIOp>(x, 32)
                    : b.with<arith::ShRUIOp>(x, 32);
  };
  Value carry = b.with<arith::ShRUIOp>(multiply(low(x), low(y)), 32);
  Value first = add(multiply(high(x), low(y)), carry);
  Value second = add(multiply(low(x), high(y)), low(first));
  Value sum = add(multiply(high(x), high(y)), add(high(first), high(second)));
  return b.resize(sum, type, isSigned);
}

/// Translated to a language like C, a product of 16-bit values would overflow a
/// signed int.
static Value expandProduct(ElementwiseBuilder &b, arith::MulIOp op) {
  if (!op.getType().isInteger(16))
    return nullptr;
  Value x = b.make<arith::ExtUIOp>(b.getI32Type(), op.getLhs());
  Value y = b.make<arith::ExtUIOp>(b.getI32Type(), op.getRhs());
  return b.make<arith::TruncIOp>(op.getType(), b.make<arith::MulIOp>(x, y));
}

/// Vulkan's signed remainder is undefined for negative operands.
static Value expandRemainder(ElementwiseBuilder &b, arith::RemSIOp op) {
  Value quotient = b.make<arith::DivSIOp>(op.getLhs(), op.getRhs());
  return b.make<arith::SubIOp>(op.getLhs(),
                               b.make<arith::MulIOp>(quotient, op.getRhs()));
}

/// Vulkan counts bits in 32-bit integers only.
static Value expandPopulationCount(ElementwiseBuilder &b, Value x) {
  Type type = x.getType();
  if (type.isInteger(32))
    return nullptr;
  auto countWord = [&](Value word) {
    return b.make<math::CtPopOp>(b.resize(word, b.getI32Type()));
  };
  Value count = countWord(x);
  if (getBits(type) > 32)
    count =
        b.make<arith::AddIOp>(count, countWord(b.with<arith::ShRUIOp>(x, 32)));
  return b.resize(count, type);
}

static Value expandLeadingZeros(ElementwiseBuilder &b, Value x) {
  Type type = x.getType();
  if (type.isInteger(32))
    return nullptr;
  auto countWord = [&](Value word) {
    return b.make<math::CountLeadingZerosOp>(b.resize(word, b.getI32Type()));
  };
  Value count =
      b.with<arith::AddIOp>(countWord(x), int64_t{getBits(type)} - 32);
  if (getBits(type) > 32) {
    Value high = countWord(b.with<arith::ShRUIOp>(x, 32));
    count = b.select(b.make<arith::CmpIOp>(CmpIPredicate::eq, high, b.i32(32)),
                     count, high);
  }
  return b.resize(count, type);
}

static Value expandTrailingZeros(ElementwiseBuilder &b, Value x) {
  return b.make<math::CtPopOp>(b.make<arith::AndIOp>(
      b.with<arith::XOrIOp>(x, -1), b.with<arith::SubIOp>(x, 1)));
}

//===----------------------------------------------------------------------===//
// Floats
//===----------------------------------------------------------------------===//

static Value toBits(ElementwiseBuilder &b, Value x) {
  return b.make<arith::BitcastOp>(b.getIntegerType(getBits(x.getType())), x);
}

static Value compare(ElementwiseBuilder &b, CmpFPredicate predicate, Value x,
                     Value y) {
  return b.make<arith::CmpFOp>(predicate, x, y);
}

static Value isNaN(ElementwiseBuilder &b, Value x) {
  return compare(b, CmpFPredicate::UNE, x, x);
}

/// Computes in f32: everything on bf16, and on f16 what Vulkan may round badly.
static Value promoteFloats(ElementwiseBuilder &b, Operation *op) {
  Type type = op->getResult(0).getType(), f32 = b.getF32Type();
  auto promotes = [&](Type type) {
    if (type.isF16())
      return isa<arith::DivFOp, arith::FPToSIOp, arith::FPToUIOp, arith::RemFOp,
                 arith::SIToFPOp, arith::UIToFPOp, math::FmaOp>(op);
    return type.isBF16() &&
           !isa<arith::BitcastOp, arith::ExtFOp, arith::SelectOp,
                arith::TruncFOp, math::CopySignOp>(op);
  };
  if (!promotes(type) && !promotes(op->getOperand(0).getType()))
    return nullptr;
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value x) {
    return promotes(x.getType()) ? b.make<arith::ExtFOp>(f32, x) : x;
  });
  Value result = rebuild(b, op, operands, promotes(type) ? f32 : type);
  return promotes(type) ? b.make<arith::TruncFOp>(type, result) : result;
}

static Value expandExtension(ElementwiseBuilder &b, arith::ExtFOp op) {
  if (!op.getIn().getType().isBF16())
    return nullptr;
  Value bits = b.make<arith::ExtUIOp>(b.getI32Type(), toBits(b, op.getIn()));
  Value wide = b.fromBits(b.with<arith::ShLIOp>(bits, 16));
  return op.getType().isF32() ? wide
                              : b.make<arith::ExtFOp>(op.getType(), wide);
}

/// An f32 whose lowest bit tells whether any was lost, so that rounding it
/// further gives what rounding `x` would.
static Value roundToOdd(ElementwiseBuilder &b, Value x) {
  Value nearest = b.make<arith::TruncFOp>(b.getF32Type(), x);
  Value back = b.make<arith::ExtFOp>(x.getType(), nearest);
  auto asBit = [&](Value flag) { return b.select(flag, b.i32(1), b.i32(0)); };
  Value truncated = b.make<arith::SubIOp>(b.toBits(nearest),
                                          asBit(b.less(b.abs(x), b.abs(back))));
  return b.fromBits(b.make<arith::OrIOp>(
      truncated, asBit(compare(b, CmpFPredicate::ONE, back, x))));
}

static Value expandRounding(ElementwiseBuilder &b, arith::TruncFOp op) {
  Value x = op.getIn();
  Type type = op.getType();
  if (x.getType().isF64() && !type.isF32())
    return b.make<arith::TruncFOp>(type, roundToOdd(b, x));
  if (!type.isBF16())
    return nullptr;
  Value bits = b.toBits(x);
  Value isOdd = b.with<arith::AndIOp>(b.with<arith::ShRUIOp>(bits, 16), 1);
  Value rounded =
      b.make<arith::AddIOp>(b.with<arith::AddIOp>(bits, 0x7fff), isOdd);
  rounded =
      b.select(isNaN(b, x), b.i32(0x7fc0), b.with<arith::ShRUIOp>(rounded, 16));
  return b.make<arith::BitcastOp>(
      type, b.make<arith::TruncIOp>(b.getI16Type(), rounded));
}

/// Out of range, a narrow conversion could leave a wider value in its register,
/// and so defeat a bounds check that relies on the type.
static Value expandToInteger(ElementwiseBuilder &b, Operation *op) {
  Type type = op->getResult(0).getType();
  if (getBits(type) >= 32)
    return nullptr;
  return b.make<arith::TruncIOp>(
      type, rebuild(b, op, op->getOperands(), b.getI32Type()));
}

static Value expandCopySign(ElementwiseBuilder &b, math::CopySignOp op) {
  int64_t magnitude = llvm::maxIntN(getBits(op.getType()));
  return b.make<arith::BitcastOp>(
      op.getType(),
      b.make<arith::OrIOp>(
          b.with<arith::AndIOp>(toBits(b, op.getLhs()), magnitude),
          b.with<arith::AndIOp>(toBits(b, op.getRhs()), ~magnitude)));
}

/// Gives NaN if either operand is, and takes -0 to be less than +0.
static Value expandStrictExtreme(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0), y = op->getOperand(1);
  bool isMaximum = isa<arith::MaximumFOp>(op);
  Value tie = isMaximum ? b.make<arith::AndIOp>(toBits(b, x), toBits(b, y))
                        : b.make<arith::OrIOp>(toBits(b, x), toBits(b, y));
  Value wins = b.make<arith::OrIOp>(isMaximum ? b.less(y, x) : b.less(x, y),
                                    isNaN(b, x));
  return b.select(compare(b, CmpFPredicate::OEQ, x, y),
                  b.make<arith::BitcastOp>(x.getType(), tie),
                  b.select(wins, x, y));
}

/// Gives NaN only if both operands are.
static Value expandNumberExtreme(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0), y = op->getOperand(1);
  Value loses = isa<arith::MaxNumFOp>(op) ? b.less(x, y) : b.less(y, x);
  return b.select(b.make<arith::OrIOp>(loses, isNaN(b, x)), y, x);
}

/// Rounds towards zero, or to the nearest with ties away from it.
static Value expandToWhole(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0), magnitude = b.abs(x);
  Value whole = b.make<math::FloorOp>(magnitude);
  if (isa<math::RoundOp>(op))
    whole = b.select(b.less(b.sub(magnitude, whole), b.floatLike(x, 0.5)),
                     whole, b.add(whole, b.floatLike(x, 1)));
  return b.make<math::CopySignOp>(whole, x);
}

/// Lavapipe's instruction rounds ties away from zero when a subgroup is wider
/// than the CPU's vectors. Adding a number whose ulp is 1 drops the fraction.
static Value expandRoundEven(ElementwiseBuilder &b, Value operand) {
  double whole = std::ldexp(
      1.0, cast<FloatType>(operand.getType()).getFPMantissaWidth() - 1);
  Real x(b, operand), magnitude = abs(x);
  return select(magnitude < whole, copySign(magnitude + whole - whole, x), x);
}

/// In the same case, its `ceil` and `floor` lose the sign of a zero result.
static void restoreSign(Operation *op) {
  OpBuilder b(op->getContext());
  b.setInsertionPointAfter(op);
  Value whole = op->getResult(0);
  auto restored =
      math::CopySignOp::create(b, op->getLoc(), whole, op->getOperand(0));
  whole.replaceAllUsesExcept(restored, restored);
}

/// Mesa 22 gets the signed order of a constant and a sign-extended i32 wrong,
/// and may find either where we see none. Flipping the signs makes it unsigned.
static Value expandWideOrder(ElementwiseBuilder &b, arith::CmpIOp op) {
  Type type = op.getLhs().getType();
  if (!isSignedOp(op) || (!type.isIndex() && !type.isInteger(64)))
    return nullptr;
  auto flip = [&](Value x) { return b.with<arith::XOrIOp>(x, INT64_MIN); };
  Value x = flip(op.getLhs()), y = flip(op.getRhs());
  CmpIPredicate order = op.getPredicate();
  if (order == CmpIPredicate::sgt || order == CmpIPredicate::sge)
    std::swap(x, y);
  bool isStrict = order == CmpIPredicate::slt || order == CmpIPredicate::sgt;
  return b.make<arith::CmpIOp>(
      isStrict ? CmpIPredicate::ult : CmpIPredicate::ule, x, y);
}

static Value expandComparison(ElementwiseBuilder &b, arith::CmpFOp op) {
  Value x = op.getLhs(), y = op.getRhs();
  switch (op.getPredicate()) {
  case CmpFPredicate::AlwaysFalse:
    return b.constant(b.getBoolAttr(false));
  case CmpFPredicate::AlwaysTrue:
    return b.constant(b.getBoolAttr(true));
  case CmpFPredicate::ONE:
    // SPIRV-Cross would make it true for a NaN.
    return b.make<arith::OrIOp>(b.less(x, y), b.less(y, x));
  case CmpFPredicate::ORD:
    return b.both(compare(b, CmpFPredicate::OEQ, x, x),
                  compare(b, CmpFPredicate::OEQ, y, y));
  case CmpFPredicate::UNO:
    return x == y ? isNaN(b, x)
                  : b.make<arith::OrIOp>(isNaN(b, x), isNaN(b, y));
  default:
    return nullptr;
  }
}

/// Vulkan's own functions are too coarse, unless `afn` asks for them.
static Value expandFunction(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0);
  if (isa<math::CosOp, math::Exp2Op, math::Log2Op, math::SinOp>(op) &&
      isApproximate(op))
    return nullptr;
  if (isa<math::RsqrtOp>(op) && x.getType().isF64())
    return b.make<arith::DivFOp>(b.floatLike(x, 1), b.make<math::SqrtOp>(x));
  Value expansion = expandExponential(b, op);
  return expansion ? expansion : expandPeriodic(b, op);
}

//===----------------------------------------------------------------------===//
// Driver
//===----------------------------------------------------------------------===//

static Value expandOneResult(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0);
  if (Value promoted = promoteFloats(b, op))
    return promoted;
  Value expansion =
      TypeSwitch<Operation *, Value>(op)
          .Case([&](arith::CmpFOp op) { return expandComparison(b, op); })
          .Case([&](arith::CmpIOp op) { return expandWideOrder(b, op); })
          .Case([&](arith::ExtFOp op) { return expandExtension(b, op); })
          .Case<arith::FPToSIOp, arith::FPToUIOp>(
              [&](Operation *op) { return expandToInteger(b, op); })
          .Case<arith::MaximumFOp, arith::MinimumFOp>(
              [&](Operation *op) { return expandStrictExtreme(b, op); })
          .Case<arith::MaxNumFOp, arith::MinNumFOp>(
              [&](Operation *op) { return expandNumberExtreme(b, op); })
          .Case([&](arith::MulIOp op) { return expandProduct(b, op); })
          .Case([&](arith::RemSIOp op) { return expandRemainder(b, op); })
          .Case([&](arith::TruncFOp op) { return expandRounding(b, op); })
          .Case([&](math::CopySignOp op) { return expandCopySign(b, op); })
          .Case([&](math::CountLeadingZerosOp) {
            return expandLeadingZeros(b, x);
          })
          .Case([&](math::CountTrailingZerosOp) {
            return expandTrailingZeros(b, x);
          })
          .Case([&](math::CtPopOp) { return expandPopulationCount(b, x); })
          .Case([&](math::RoundEvenOp) { return expandRoundEven(b, x); })
          .Case<math::RoundOp, math::TruncOp>(
              [&](Operation *op) { return expandToWhole(b, op); })
          .Default([&](Operation *op) { return expandFunction(b, op); });
  return expansion ? expansion : promoteBooleans(b, op);
}

static SmallVector<Value, 2> expandOp(ElementwiseBuilder &b, Operation *op) {
  if (isa<arith::MulSIExtendedOp, arith::MulUIExtendedOp>(op)) {
    Value x = op->getOperand(0), y = op->getOperand(1);
    return {b.make<arith::MulIOp>(x, y),
            multiplyHigh(b, x, y, isa<arith::MulSIExtendedOp>(op))};
  }
  if (Value expansion =
          op->getNumResults() == 1 ? expandOneResult(b, op) : nullptr)
    return {expansion};
  return {};
}

/// By now bf16 is only moved, selected and taken apart.
static void carryBF16AsInteger(Operation *op) {
  for (Value result : op->getResults()) {
    if (!result.getType().isBF16())
      continue;
    result.setType(getNativeType(result.getType()));
    if (auto constant = dyn_cast<arith::ConstantOp>(op))
      constant.setValueAttr(IntegerAttr::get(
          result.getType(),
          cast<FloatAttr>(constant.getValue()).getValue().bitcastToAPInt()));
  }
}

namespace {
struct Worklist : OpBuilder::Listener {
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    add(op);
  }
  void add(Operation *op) {
    if (isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
        !isa<arith::ConstantOp>(op))
      ops.push_back(op);
  }

  SmallVector<Operation *> ops;
};
} // namespace

void tile::expandArithmetic(Operation *function) {
  function->walk([](Operation *op) {
    if (isa<math::CeilOp, math::FloorOp>(op))
      restoreSign(op);
  });
  Worklist worklist;
  function->walk([&](Operation *op) { worklist.add(op); });
  while (!worklist.ops.empty()) {
    Operation *op = worklist.ops.pop_back_val();
    ElementwiseBuilder b(op);
    b.setListener(&worklist);
    SmallVector<Value, 2> results = expandOp(b, op);
    if (results.empty())
      continue;
    op->replaceAllUsesWith(results);
    op->erase();
  }
  function->walk(carryBF16AsInteger);
}

void tile::emulateFusion(Operation *function) {
  function->walk([](math::FmaOp op) {
    if (op.getFastmath() != arith::FastMathFlags::none)
      return;
    ElementwiseBuilder b(op);
    replaceOp(op, expandFusedMultiplyAdd(b, op));
  });
}
