//===- ReduceOps.cpp - Reductions -----------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Interpreter.h"
#include "Emulator/Reference/Scalars.h"
#include "tile/Dialect/Tile/IR/Tile.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::reference;
using vector::CombiningKind;

static APInt combine(CombiningKind kind, const APInt &a, const APInt &b) {
  switch (kind) {
  case CombiningKind::ADD:
    return a + b;
  case CombiningKind::MUL:
    return a * b;
  case CombiningKind::MINSI:
    return llvm::APIntOps::smin(a, b);
  case CombiningKind::MINUI:
    return llvm::APIntOps::umin(a, b);
  case CombiningKind::MAXSI:
    return llvm::APIntOps::smax(a, b);
  case CombiningKind::MAXUI:
    return llvm::APIntOps::umax(a, b);
  case CombiningKind::AND:
    return a & b;
  case CombiningKind::OR:
    return a | b;
  case CombiningKind::XOR:
    return a ^ b;
  default:
    llvm_unreachable("not a kind for integers");
  }
}

static double combine(CombiningKind kind, double a, double b) {
  switch (kind) {
  case CombiningKind::ADD:
    return a + b;
  case CombiningKind::MUL:
    return a * b;
  case CombiningKind::MINNUMF:
    return minimumNumber(a, b);
  case CombiningKind::MAXNUMF:
    return maximumNumber(a, b);
  case CombiningKind::MINIMUMF:
    return minimum(a, b);
  case CombiningKind::MAXIMUMF:
    return maximum(a, b);
  default:
    llvm_unreachable("not a kind for floats");
  }
}

/// Combines from the first element to the last, in a `Number`.
template <typename Number>
static Elements reduce(ReduceOp op, const Elements &source) {
  ScalarFormat format(op.getType());
  CombiningKind kind = op.getKind();
  ArrayRef<int64_t> shape = op.getSource().getType().getShape();
  int64_t length = shape[op.getAxis()];
  int64_t stride =
      ShapedType::getNumElements(shape.drop_front(op.getAxis() + 1));
  Elements elements(getElementCount(op.getType()));
  for (int64_t at = 0; at < std::ssize(elements); ++at) {
    int64_t first = at / stride * stride * length + at % stride;
    auto total = format.decode<Number>(source[first]);
    for (int64_t i = 1; i < length; ++i)
      total = combine(kind, total,
                      format.decode<Number>(source[first + i * stride]));
    elements[at] = format.encode(total);
  }
  return elements;
}

static void runReduce(Interpreter &state, ReduceOp op) {
  const Elements &source = state.getElements(op.getSource());
  state.set(op, isa<FloatType>(getElementTypeOrSelf(op.getType()))
                    ? reduce<double>(op, source)
                    : reduce<APInt>(op, source));
}

void reference::addReduceRules(Rules &rules) { rules.add<ReduceOp>(runReduce); }
