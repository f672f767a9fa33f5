//===- ReduceOps.cpp - Reductions, scans and matrix products --------------===//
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

namespace {
/// The elements of a tile as lines along one axis, in the row-major order of
/// the other axes.
struct Lines {
  Lines(Type tile, int64_t axis)
      : length(getShape(tile)[axis]), count(getElementCount(tile) / length),
        stride(
            ShapedType::getNumElements(getShape(tile).drop_front(axis + 1))) {}

  /// The number in the tile of element `i` of `line`.
  int64_t locate(int64_t line, int64_t i) const {
    return (line / stride * length + i) * stride + line % stride;
  }

  /// What a scan leaves at the end of each line is the line's reduction.
  Elements takeLast(const Elements &tile) const {
    Elements last(count);
    for (int64_t line = 0; line < count; ++line)
      last[line] = tile[locate(line, length - 1)];
    return last;
  }

  int64_t length, count, stride;
};
} // namespace

/// Combines from the first element to the last, in a `Number`.
template <typename Number>
static Elements scanIn(vector::CombiningKind kind, ScalarFormat format,
                       Lines lines, Elements elements) {
  for (int64_t line = 0; line < lines.count; ++line) {
    auto total = format.decode<Number>(elements[lines.locate(line, 0)]);
    for (int64_t i = 1; i < lines.length; ++i) {
      uint64_t &element = elements[lines.locate(line, i)];
      total = combine(kind, total, format.decode<Number>(element));
      element = format.encode(total);
    }
  }
  return elements;
}

template <typename OpT>
static Elements scan(Interpreter &state, OpT op) {
  RankedTensorType type = op.getSource().getType();
  auto *run = type.getElementType().isFloat() ? scanIn<double> : scanIn<APInt>;
  return run(op.getKind(), ScalarFormat(type), Lines(type, op.getAxis()),
             state.getElements(op.getSource()));
}

static void runScan(Interpreter &state, ScanOp op) {
  state.set(op, scan(state, op));
}

static void runReduce(Interpreter &state, ReduceOp op) {
  Lines lines(op.getSource().getType(), op.getAxis());
  state.set(op, lines.takeLast(scan(state, op)));
}

template <typename OpT>
static llvm::Error runCombiner(Interpreter &state, OpT op) {
  Lines lines(op.getSources().front().getType(), op.getAxis());
  SmallVector<Elements> tiles = llvm::map_to_vector(
      op.getSources(), [&](Value source) { return state.getElements(source); });
  for (int64_t line = 0; line < lines.count; ++line) {
    for (int64_t i = 1; i < lines.length; ++i) {
      Data data;
      for (int64_t side : {i - 1, i})
        for (const Elements &tile : tiles)
          data.push_back(Elements{tile[lines.locate(line, side)]});
      if (llvm::Error error = state.run(op.getCombiner(), data))
        return error;
      for (auto [tile, datum] : llvm::zip_equal(tiles, data))
        tile[lines.locate(line, i)] = std::get<Elements>(datum).front();
    }
  }
  for (auto [result, tile] : llvm::zip_equal(op.getResults(), tiles))
    state.set(result, isa<ScanByOp>(op) ? tile : lines.takeLast(tile));
  return llvm::Error::success();
}

/// Floats sum in a `double`, and integers in a `uint64_t`, which wraps.
template <typename Number>
static Elements multiply(Interpreter &state, DotOp op) {
  auto decode = [&](Value tile, bool isUnsigned) {
    ScalarFormat format(tile.getType());
    return llvm::map_to_vector(
        state.getElements(tile), [&](uint64_t bits) -> Number {
          if constexpr (std::is_same_v<Number, double>)
            return format.decode<double>(bits);
          else
            return isUnsigned ? bits
                              : llvm::SignExtend64(bits, format.getWidth());
        });
  };
  SmallVector<Number> lhs = decode(op.getLhs(), op.getLhsUnsigned());
  SmallVector<Number> rhs = decode(op.getRhs(), op.getRhsUnsigned());
  SmallVector<Number> acc = decode(op.getAcc(), /*isUnsigned=*/true);

  ArrayRef<int64_t> shape = op.getType().getShape().take_back(2);
  int64_t rows = shape[0], columns = shape[1];
  int64_t depth = op.getLhs().getType().getShape().back();
  ScalarFormat format(op.getType());
  Elements elements;
  for (int64_t at = 0; at < std::ssize(acc); ++at) {
    int64_t row = at / columns, batch = row / rows;
    const Number *left = &lhs[row * depth];
    const Number *right = &rhs[batch * depth * columns + at % columns];
    Number sum = acc[at];
    for (int64_t k = 0; k < depth; ++k)
      sum += left[k] * right[k * columns];
    elements.push_back(format.encode(sum));
  }
  return elements;
}

static void runDot(Interpreter &state, DotOp op) {
  state.set(op, op.getType().getElementType().isFloat()
                    ? multiply<double>(state, op)
                    : multiply<uint64_t>(state, op));
}

void reference::addReduceRules(Rules &rules) {
  rules.add<DotOp>(runDot);
  rules.add<ReduceOp>(runReduce);
  rules.add<ReduceByOp>(runCombiner<ReduceByOp>);
  rules.add<ScanOp>(runScan);
  rules.add<ScanByOp>(runCombiner<ScanByOp>);
}
