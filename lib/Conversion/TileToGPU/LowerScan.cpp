//===- LowerScan.cpp - Scans within a subgroup ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Distributor.h"

#include "Dialect/Tile/IR/TileLayout.h"

#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace mlir::tile;

using Values = SmallVector<Value>;

Values Distributor::combine(Region &combiner, ValueRange left,
                            ValueRange right) {
  IRMapping mapping;
  mapping.map(combiner.getArguments().take_front(left.size()), left);
  mapping.map(combiner.getArguments().take_back(right.size()), right);
  visitUsedValuesDefinedAbove(combiner, [&](OpOperand *use) {
    mapping.map(use->get(), getScalar(use->get()));
  });
  for (Operation &op : combiner.front().without_terminator())
    builder.clone(op, mapping)->walk([&](Operation *copy) {
      allowFusion(copy);
    });
  return llvm::map_to_vector(
      combiner.front().getTerminator()->getOperands(),
      [&](Value value) { return mapping.lookup(value); });
}

Values Distributor::combineIf(Operation *op, Value reg, Value condition,
                              ValueRange left, ValueRange right,
                              ValueRange otherwise) {
  IndexBuilder build = index();
  Region &combiner = op->getRegion(0);
  if (!combiner
           .walk([](LoopLikeOpInterface) { return WalkResult::interrupt(); })
           .wasInterrupted()) {
    Values results = combine(combiner, left, right);
    for (auto [result, other] : llvm::zip_equal(results, otherwise))
      result = build.select(condition, result, other);
    return results;
  }

  // A loop may never end on values that are not the tile's own.
  Type tile = op->getOperands().back().getType();
  for (auto [dim, extent] : llvm::enumerate(getShape(tile)))
    condition = build.both(
        condition,
        build.lt(getSlotCoordinate(*getLayout(tile), dim, reg), extent));
  return scf::IfOp::create(
             builder, loc, condition,
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(builder, loc,
                                    combine(combiner, left, right));
             },
             [&](OpBuilder &, Location) {
               scf::YieldOp::create(builder, loc, otherwise);
             })
      .getResults();
}

/// Builds a loop from `first` to `end`, and returns what it carries.
static Values repeat(const IndexBuilder &build, int64_t first, int64_t end,
                     ValueRange carried,
                     function_ref<Values(Value, ValueRange)> body) {
  if (first >= end)
    return carried;
  Value lower = build.get(first);
  if (first + 1 == end)
    return body(lower, carried);
  Value upper = build.get(end), one = build.get(1);
  return scf::ForOp::create(
             build.builder, build.loc, lower, upper, one, carried,
             [&](OpBuilder &builder, Location loc, Value counter,
                 ValueRange values) {
               scf::YieldOp::create(builder, loc, body(counter, values));
             })
      .getResults();
}

/// The scan of one segment, which starts at register `first` of some lanes.
class Distributor::SegmentScan {
public:
  SegmentScan(Distributor &distributor, PartialScanOp op);

  /// Scans the `number`th segment of each thread.
  void run(Value number);

  Segment segment;

private:
  Values read(ValueRange arrays, Value reg);
  void write(ValueRange arrays, Value reg, ValueRange values);
  Values shuffle(ValueRange values, gpu::ShuffleMode mode, Value operand);
  Value getLastVisibleLane(Value first, Value position);

  Distributor &distributor;
  IndexBuilder build;
  PartialScanOp op;
  Layout layout;
  int64_t extent;
  /// An array for each tile. Results that nothing uses have none.
  Values sources, locals, totals;
};

Distributor::SegmentScan::SegmentScan(Distributor &distributor,
                                      PartialScanOp op)
    : distributor(distributor), build(distributor.index()), op(op) {
  Type type = op.getSources().front().getType();
  layout = *getLayout(type);
  extent = getShape(type)[op.getAxis()];
  segment = layout.getSegment(op.getAxis());
  for (Value source : op.getSources())
    sources.push_back(distributor.getArray(source));
  auto allocate = [&](ResultRange tiles) {
    if (tiles.use_empty())
      return Values();
    distributor.shareArrays(tiles);
    return llvm::map_to_vector(
        tiles, [&](Value tile) { return distributor.arrays.at(tile); });
  };
  locals = allocate(op.getResults().take_front(op.getSources().size()));
  totals = allocate(op.getResults().take_back(op.getSources().size()));
}

Values Distributor::SegmentScan::read(ValueRange arrays, Value reg) {
  Values values;
  for (auto [array, tile] : llvm::zip_equal(arrays, op.getSources()))
    values.push_back(
        distributor.readArray(array, reg, getElementTypeOrSelf(tile), 1));
  return values;
}

void Distributor::SegmentScan::write(ValueRange arrays, Value reg,
                                     ValueRange values) {
  for (auto [array, value] : llvm::zip_first(arrays, values))
    distributor.writeArray(array, reg, value);
}

Values Distributor::SegmentScan::shuffle(ValueRange values,
                                         gpu::ShuffleMode mode, Value operand) {
  return llvm::map_to_vector(values, [&](Value value) {
    return distributor.shuffle(value, mode, operand);
  });
}

/// The lane of the segment that holds its last element, given this thread's
/// `position` among its lanes.
Value Distributor::SegmentScan::getLastVisibleLane(Value first,
                                                   Value position) {
  Value last = build.get(segment.lanes.count - 1);
  if (extent % segment.getLength() != 0) {
    Value start =
        build.sub(distributor.getSlotCoordinate(layout, op.getAxis(), first),
                  build.mul(position, segment.registers.count));
    Value rest = build.max(build.sub(extent - 1, start), 0);
    last = build.min(last, build.divU(rest, segment.registers.count));
  }
  Value lane = build.remU(distributor.kernel.getThreadId(),
                          distributor.target.subgroupSize);
  return build.add(lane,
                   build.mul(build.sub(last, position), segment.lanes.step));
}

void Distributor::SegmentScan::run(Value number) {
  auto [count, step] = segment.registers;
  Value first = build.remU(number, step);
  first = build.add(first, build.mul(build.divU(number, step), step * count));
  auto getRegister = [&](IndexBuilder::Operand element) {
    return build.add(first, build.mul(element, step));
  };

  // Hidden slots come last, so they could only ever spoil a total.
  Values running = read(sources, first);
  write(locals, first, running);
  running =
      repeat(build, 1, count, running, [&](Value element, ValueRange left) {
        Value reg = getRegister(element);
        Value matters = build.getTrue();
        if (!totals.empty() && extent % count != 0)
          matters = build.lt(
              distributor.getSlotCoordinate(layout, op.getAxis(), reg), extent);
        Values next = distributor.combineIf(op, reg, matters, left,
                                            read(sources, reg), left);
        write(locals, reg, next);
        return next;
      });
  if (segment.lanes.count == 1)
    return write(totals, number, running);

  Value position = build.remU(
      build.divU(distributor.kernel.getThreadId(), segment.lanes.step),
      segment.lanes.count);
  auto getEarlier = [&](int64_t distance) {
    return shuffle(running, gpu::ShuffleMode::UP,
                   build.get(distance * segment.lanes.step));
  };
  auto prepend = [&](int64_t distance, Value reg, ValueRange left,
                     ValueRange right) {
    return distributor.combineIf(op, reg, build.le(distance, position), left,
                                 right, right);
  };
  for (int64_t distance = 1; distance < segment.lanes.count; distance *= 2)
    running = prepend(distance, first, getEarlier(distance), running);

  if (!totals.empty())
    write(totals, number,
          shuffle(running, gpu::ShuffleMode::IDX,
                  getLastVisibleLane(first, position)));
  if (locals.empty())
    return;
  write(locals, getRegister(count - 1), running);
  if (count == 1)
    return;
  Values before = getEarlier(1);
  repeat(build, 0, count - 1, {}, [&](Value element, ValueRange) {
    Value reg = getRegister(element);
    write(locals, reg, prepend(1, reg, before, read(locals, reg)));
    return Values();
  });
}

void Distributor::lower(PartialScanOp op) {
  SegmentScan scan(*this, op);
  leaveLoop();
  int64_t registers =
      getLayout(op.getSources().front().getType())->getNumRegisters();
  repeat(index(), 0, registers / scan.segment.registers.count, {},
         [&](Value number, ValueRange) {
           scan.run(number);
           return Values();
         });
}

void Distributor::lower(FinishScanOp op) {
  ValueRange prefixes = op.getSources().take_front(op.getNumResults()),
             locals = op.getSources().take_back(op.getNumResults());
  Values prefixArrays =
      llvm::map_to_vector(prefixes, [&](Value tile) { return getArray(tile); });
  leaveLoop();
  enterLoop(op.getResult(0));
  IndexBuilder build = index();
  Segment segment = loop->layout.getSegment(op.getAxis());
  auto [count, step] = segment.registers;

  SmallVector<Values> results(op.getNumResults());
  for (int64_t element : llvm::seq(loop->size)) {
    Value reg = build.add(getFirstRegister(), element);
    Value number = build.remU(reg, step);
    number = build.add(number, build.mul(build.divU(reg, step * count), step));
    Values left, right;
    for (auto [array, local] : llvm::zip_equal(prefixArrays, locals)) {
      left.push_back(readArray(array, number, getElementTypeOrSelf(local), 1));
      right.push_back(slice(getChunk(local), element, 1));
    }
    Value hasPrefix =
        build.le(segment.getLength(), getCoordinate(op.getAxis(), element));
    Values both = combineIf(op, reg, hasPrefix, left, right, right);
    for (auto [elements, value] : llvm::zip_equal(results, both))
      elements.push_back(value);
  }
  for (auto [tile, elements] : llvm::zip_equal(op.getResults(), results))
    setChunk(tile, concatenate(elements));
}
