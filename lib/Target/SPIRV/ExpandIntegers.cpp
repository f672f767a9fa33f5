//===- ExpandIntegers.cpp - Integer ops that SPIR-V lacks -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Expansions.h"

#include "Target/SPIRV/ScalarBuilder.h"

#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;

static bool isSignedOp(Operation *op) {
  if (auto compare = dyn_cast<arith::CmpIOp>(op))
    return llvm::is_contained({CmpIPredicate::slt, CmpIPredicate::sle,
                               CmpIPredicate::sgt, CmpIPredicate::sge},
                              compare.getPredicate());
  return isa<arith::CeilDivSIOp, arith::DivSIOp, arith::FloorDivSIOp,
             arith::IndexCastOp, arith::MaxSIOp, arith::MinSIOp, arith::RemSIOp,
             arith::ShRSIOp, arith::SIToFPOp>(op);
}

Value tile::promoteBooleans(ElementwiseBuilder &b, Operation *op) {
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

Value tile::multiplyHigh(ElementwiseBuilder &b, Value x, Value y,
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

Value tile::expandIntegerOp(ElementwiseBuilder &b, Operation *op) {
  Value x = op->getOperand(0);
  return TypeSwitch<Operation *, Value>(op)
      .Case([&](arith::CmpIOp op) { return expandWideOrder(b, op); })
      .Case([&](arith::MulIOp op) { return expandProduct(b, op); })
      .Case([&](arith::RemSIOp op) { return expandRemainder(b, op); })
      .Case([&](math::CountLeadingZerosOp) { return expandLeadingZeros(b, x); })
      .Case(
          [&](math::CountTrailingZerosOp) { return expandTrailingZeros(b, x); })
      .Case([&](math::CtPopOp) { return expandPopulationCount(b, x); })
      .Default(Value());
}
