//===- RearrangeOps.cpp - Ops that move a tile's elements -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/Reference/Interpreter.h"
#include "tile/Dialect/Tile/IR/Tile.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::reference;

static void runTranspose(Interpreter &state, TransposeOp op) {
  const Elements &source = state.getElements(op.getSource());
  ArrayRef<int64_t> shape = op.getSource().getType().getShape();
  SmallVector<int64_t> from(shape.size());
  Elements elements;
  forEachPosition(op.getType().getShape(), [&](ArrayRef<int64_t> position) {
    for (auto [axis, coordinate] : llvm::zip(op.getPermutation(), position))
      from[axis] = coordinate;
    elements.push_back(source[*getElementNumber(shape, from)]);
  });
  state.set(op, std::move(elements));
}

static void runReshape(Interpreter &state, ReshapeOp op) {
  state.set(op, Elements(state.getElements(op.getSource())));
}

/// Calls `visit` with the number in the part and the number in the whole of
/// each element that lies in both.
template <typename OpT>
static void forEachInBoth(Interpreter &state, OpT op, Type part, Type whole,
                          function_ref<void(int64_t, int64_t)> visit) {
  SmallVector<int64_t, 4> offsets = state.getAllSigned(op.getOffsets());
  int64_t inPart = 0;
  forEachPosition(getShape(part), [&](ArrayRef<int64_t> position) {
    SmallVector<int64_t> steps(position);
    for (auto [axis, step] : llvm::enumerate(steps))
      step *= op.getStride(axis);
    if (std::optional<int64_t> inWhole =
            getElementNumber(getShape(whole), advance(offsets, steps)))
      visit(inPart, *inWhole);
    ++inPart;
  });
}

static void runSlice(Interpreter &state, SliceOp op) {
  const Elements &whole = state.getElements(op.getSource());
  Elements part = state.getPadding(op.getType(), op.getPad());
  forEachInBoth(
      state, op, op.getType(), op.getSource().getType(),
      [&](int64_t inPart, int64_t inWhole) { part[inPart] = whole[inWhole]; });
  state.set(op, std::move(part));
}

static void runUpdate(Interpreter &state, UpdateOp op) {
  const Elements &part = state.getElements(op.getValue());
  Elements whole = state.getElements(op.getTarget());
  forEachInBoth(
      state, op, op.getValue().getType(), op.getType(),
      [&](int64_t inPart, int64_t inWhole) { whole[inWhole] = part[inPart]; });
  state.set(op, std::move(whole));
}

static void runConcatenate(Interpreter &state, ConcatenateOp op) {
  int64_t rounds = ShapedType::getNumElements(
      op.getType().getShape().take_front(op.getAxis()));
  Elements elements;
  for (int64_t round = 0; round < rounds; ++round) {
    for (Value value : op.getSources()) {
      ArrayRef<uint64_t> source = state.getElements(value);
      size_t share = source.size() / rounds;
      llvm::append_range(elements, source.slice(round * share, share));
    }
  }
  state.set(op, std::move(elements));
}

/// Where the map points outside, the element is the source's first.
static void runRemap(Interpreter &state, RemapOp op) {
  const Elements &source = state.getElements(op.getSource());
  SmallVector<int64_t, 4> symbols = state.getAllSigned(op.getSymbols());
  AffineMap map = op.getMap().replaceDimsAndSymbols(
      /*dimReplacements=*/{}, getAffineConstantExprs(symbols, op.getContext()),
      op.getMap().getNumDims(), /*numResultSyms=*/0);
  Elements elements;
  forEachPosition(getShape(op.getType()), [&](ArrayRef<int64_t> position) {
    elements.push_back(
        source[getElementNumber(op.getSource().getType().getShape(),
                                map.compose(position))
                   .value_or(0)]);
  });
  state.set(op, std::move(elements));
}

void reference::addRearrangeRules(Rules &rules) {
  rules.add<ConcatenateOp>(runConcatenate);
  rules.add<RemapOp>(runRemap);
  rules.add<ReshapeOp>(runReshape);
  rules.add<SliceOp>(runSlice);
  rules.add<TransposeOp>(runTranspose);
  rules.add<UpdateOp>(runUpdate);
}
