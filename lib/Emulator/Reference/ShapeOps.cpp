//===- ShapeOps.cpp - Ops that make and rearrange tiles -------------------===//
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

static void runIota(Interpreter &state, IotaOp op) {
  ScalarFormat format(op.getType());
  Elements elements(getElementCount(op.getType()));
  for (uint64_t at = 0; at < elements.size(); ++at)
    elements[at] = format.encode(at);
  state.set(op, std::move(elements));
}

static void runBroadcast(Interpreter &state, BroadcastOp op) {
  const Elements &source = state.getElements(op.getSource());
  if (source.size() == 1)
    return state.set(op, Elements(getElementCount(op.getType()), source[0]));
  ArrayRef<int64_t> sizes = getShape(op.getSource().getType());
  ArrayRef<int64_t> dims = op.getDims();
  Elements elements;
  forEachPosition(op.getType().getShape(), [&](ArrayRef<int64_t> position) {
    int64_t from = 0;
    for (auto [size, dim] : llvm::zip_equal(sizes, dims))
      from = from * size + (size == 1 ? 0 : position[dim]);
    elements.push_back(source[from]);
  });
  state.set(op, std::move(elements));
}

void reference::addShapeRules(Rules &rules) {
  rules.add<IotaOp>(runIota);
  rules.add<BroadcastOp>(runBroadcast);
}
