//===- Loops.cpp - Trip counts that cannot wrap ---------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Loops.h"

using namespace mlir;
using namespace mlir::tile;

bool tile::isPlainLoop(Bounds &bounds, scf::ForOp loop) {
  IntegerFacts upper = bounds.getFacts(loop.getUpperBound()),
               step = bounds.getFacts(loop.getStep());
  return !loop.getUnsignedCmp() && step.getMin() > 0 &&
         upper.getMax() <= llvm::maxIntN(upper.getBits()) - step.getMax() + 1;
}

Value tile::buildTripCount(const IndexBuilder &build, scf::ForOp loop) {
  auto widen = [&](Value value) -> Value {
    if (!loop.getUnsignedCmp() || value.getType().isIndex())
      return build.toIndex(value);
    return build.builder.createOrFold<arith::IndexCastUIOp>(
        build.loc, build.builder.getIndexType(), value);
  };
  Value lower = widen(loop.getLowerBound()),
        upper = widen(loop.getUpperBound()), step = widen(loop.getStep());
  arith::CmpIPredicate less = loop.getUnsignedCmp() ? arith::CmpIPredicate::ult
                                                    : arith::CmpIPredicate::slt;
  Value runs = build.both(build.compare(less, lower, upper),
                          build.compare(less, 0, step));
  Value laterTrips = build.divU(build.sub(build.sub(upper, lower), 1),
                                build.apply<arith::MaxUIOp>(step, 1));
  // No program outlives the cap.
  laterTrips = build.apply<arith::MinUIOp>(laterTrips, INT64_MAX - 1);
  return build.select(runs, build.add(laterTrips, 1), 0);
}

Value tile::buildCounter(const IndexBuilder &build, scf::ForOp loop,
                         Value trips) {
  Type type = loop.getStep().getType();
  if (trips.getType() != type)
    trips =
        build.builder.createOrFold<arith::IndexCastOp>(build.loc, type, trips);
  return build.add(loop.getLowerBound(), build.mul(trips, loop.getStep()));
}

void tile::makeLoopsPlain(Operation *root) {
  SmallVector<scf::ForOp> loops;
  BoundsAnalysis analysis;
  root->walk([&](scf::ForOp loop) {
    if (!isPlainLoop(analysis.at(loop), loop))
      loops.push_back(loop);
  });

  for (scf::ForOp loop : loops) {
    OpBuilder builder(loop);
    IndexBuilder build(builder, loop.getLoc());
    Value trips = buildTripCount(build, loop), zero = build.get(0),
          one = build.get(1);
    Value trip = loop.getInductionVar();
    SmallVector<OpOperand *> uses(llvm::make_pointer_range(trip.getUses()));
    trip.setType(builder.getIndexType());
    builder.setInsertionPointToStart(loop.getBody());
    Value counter = buildCounter(build, loop, trip);
    for (OpOperand *use : uses)
      use->set(counter);
    loop.setLowerBound(zero);
    loop.setUpperBound(trips);
    loop.setStep(one);
    loop.setUnsignedCmp(false);
  }
}
