//===- ScalarBuilder.cpp - Scalars, their bits and vectors ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/ScalarBuilder.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace mlir::tile;

unsigned tile::getBits(Type type) {
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

static Type getBitsType(Type type) {
  return IntegerType::get(type.getContext(), getBits(type));
}

Type tile::getNativeType(Type type) {
  return type.isBF16() || type.isIndex() ? getBitsType(type) : type;
}

Type tile::getStoredType(Type type) {
  return type.isInteger(1) ? IntegerType::get(type.getContext(), 8)
                           : getNativeType(type);
}

int64_t tile::getStoredBytes(Type type) {
  return getBits(getStoredType(getElementTypeOrSelf(type))) / 8;
}

int64_t tile::getNumElements(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.getNumElements() : 1;
}

void tile::replaceOp(Operation *op, Value replacement) {
  op->getResult(0).replaceAllUsesWith(replacement);
  op->erase();
}

Value ScalarBuilder::integer(Type type, int64_t value) {
  return arith::ConstantOp::create(
      *this, getIntegerAttr(type, APInt(64, value).trunc(getBits(type))));
}

Value ScalarBuilder::reinterpret(Value x, Type type) {
  if (x.getType() == type)
    return x;
  if (x.getType().isIndex()) {
    // The bounds analysis leaves many indices that were just widened.
    auto widened = x.getDefiningOp<arith::IndexCastOp>();
    if (widened && widened.getIn().getType() == type)
      return widened.getIn();
    x = make<arith::IndexCastOp>(getI64Type(), x);
  } else if (isa<FloatType>(x.getType())) {
    x = make<arith::BitcastOp>(getBitsType(x.getType()), x);
  }

  if (getBits(x.getType()) < getBits(type))
    x = make<arith::ExtUIOp>(getBitsType(type), x);
  else if (getBits(x.getType()) > getBits(type))
    x = make<arith::TruncIOp>(getBitsType(type), x);

  if (type.isIndex())
    return make<arith::IndexCastOp>(type, x);
  return isa<FloatType>(type) ? make<arith::BitcastOp>(type, x) : x;
}

Value ScalarBuilder::getIndex(ValueRange indices, Type type) {
  return indices.empty() ? integer(type, 0)
                         : reinterpret(indices.front(), type);
}

SmallVector<Value> ScalarBuilder::repack(ValueRange values, Type type) {
  Type source = values.front().getType();
  unsigned from = getBits(source), to = getBits(type);
  SmallVector<Value> results;
  if (from == to) {
    for (Value value : values)
      results.push_back(reinterpret(value, type));
    return results;
  }
  if (from > to) {
    for (Value value : values) {
      Value bits = reinterpret(value, getBitsType(source));
      for (unsigned shift = 0; shift < from; shift += to)
        results.push_back(reinterpret(with<arith::ShRUIOp>(bits, shift), type));
    }
    return results;
  }
  for (; !values.empty(); values = values.drop_front(to / from)) {
    Value bits = reinterpret(values.front(), getBitsType(type));
    for (unsigned part = 1; part < to / from; ++part)
      bits = make<arith::OrIOp>(
          bits, with<arith::ShLIOp>(reinterpret(values[part], bits.getType()),
                                    int64_t{part} * from));
    results.push_back(reinterpret(bits, type));
  }
  return results;
}

SmallVector<Value> ScalarBuilder::split(Value x) {
  if (!isa<VectorType>(x.getType()))
    return {x};
  if (auto joined = x.getDefiningOp<vector::FromElementsOp>())
    return joined.getElements();
  return vector::ToElementsOp::create(*this, x).getElements();
}

Value ScalarBuilder::join(ValueRange elements, Type type) {
  if (!isa<VectorType>(type))
    return elements.front();
  return vector::FromElementsOp::create(*this, type, elements);
}
