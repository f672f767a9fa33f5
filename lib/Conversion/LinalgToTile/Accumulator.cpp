//===- Accumulator.cpp - Runs a nest tile by tile -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/LinalgToTile/Accumulator.h"

#include "Dialect/Tile/Transforms/Identity.h"
#include "tile/Dialect/Tile/IR/Tile.h"

using namespace mlir;
using namespace mlir::tile;

/// Narrow floats accumulate in f32, as in `tile.reduce`.
static Type getSumType(Type type) {
  return type.isF16() || type.isBF16() ? Float32Type::get(type.getContext())
                                       : type;
}

namespace {

class AccumulatorBase : public Accumulator {
public:
  AccumulatorBase(const Member &member, const TileBuilder &build,
                  TileMemory &memory)
      : member(member), nest(*member.nest), build(build), memory(memory) {
    for (unsigned loop : nest.reductionLoops)
      reductionDims.push_back(member.dims[loop]);
  }

protected:
  Tile read(const Operand &operand) {
    return memory.read(member.getPlace(operand));
  }
  void write(const Output &output, const Tile &tile) {
    memory.write(member.getPlace(output), tile);
  }
  /// `tile` with all the axes of `dims`.
  Tile spread(const Tile &tile, ArrayRef<unsigned> dims) const {
    SmallVector<unsigned, 4> axes = build.getAxes(dims);
    return {build.arrange(tile, axes), axes};
  }
  Tile spreadLike(const Tile &tile, const Output &output) const {
    return spread(tile, member.getPlace(output).getDims());
  }
  TileMap readInputs() {
    TileMap tiles;
    for (const Operand &input : nest.inputs)
      tiles[input.argument] = read(input);
    return tiles;
  }

  const Member &member;
  const Nest &nest;
  const TileBuilder &build;
  TileMemory &memory;
  SmallVector<unsigned> reductionDims;
};

/// Runs the body as it stands. A tile has only one iteration of each reduction
/// loop.
class InOrderAccumulator : public AccumulatorBase {
public:
  using AccumulatorBase::AccumulatorBase;

  void start() override {
    for (const Output &output : nest.outputs) {
      if (nest.method != Method::InOrder ||
          !memory.isInvariant(member.getPlace(output)))
        continue;
      carried.push_back(&output);
      state.push_back(spreadLike(read(output), output));
    }
  }

  void step() override {
    TileMap tiles = readInputs();
    for (auto [output, tile] : llvm::zip_equal(carried, state))
      tiles[output->argument] = tile;
    for (const Output &output : nest.outputs)
      if (!output.argument.use_empty() && !tiles.contains(output.argument))
        tiles[output.argument] = read(output);
    build.evaluate(member, tiles);
    for (auto [output, tile] : llvm::zip_equal(carried, state))
      tile = spreadLike(lookupTile(tiles, output->yielded), *output);
    for (const Output &output : nest.outputs)
      if (!llvm::is_contained(carried, &output))
        write(output, lookupTile(tiles, output.yielded));
  }

  void finish() override {
    for (auto [output, tile] : llvm::zip_equal(carried, state))
      write(*output, tile);
  }

private:
  SmallVector<const Output *> carried;
};

/// Keeps a total for each element of the tile, so that threads meet only once.
class CombiningAccumulator : public AccumulatorBase {
public:
  using AccumulatorBase::AccumulatorBase;

  void start() override {
    for (const Output &output : nest.outputs) {
      if (!output.isReduced)
        continue;
      reduced.push_back(&output);
      state.push_back(spread(getNeutral(output), member.dims));
    }
  }

  void step() override {
    TileMap tiles = readInputs();
    for (const Output &output : nest.outputs)
      if (!output.isReduced && !output.argument.use_empty())
        tiles[output.argument] = read(output);
    build.evaluate(member, tiles);
    for (auto [output, totals] : llvm::zip_equal(reduced, state)) {
      Tile term = build.convert(lookupTile(tiles, output->term),
                                totals.getElementType());
      term =
          build.select(build.getMask(reductionDims), term, getNeutral(*output));
      totals = build.combine(*output->kind, totals, term);
    }
    for (const Output &output : nest.outputs)
      if (!output.isReduced)
        write(output, lookupTile(tiles, output.yielded));
  }

  void finish() override {
    for (auto [output, totals] : llvm::zip_equal(reduced, state)) {
      Tile total = build.reduce(*output->kind, totals, reductionDims);
      Tile initial = build.convert(read(*output), total.getElementType());
      write(*output, build.convert(build.combine(*output->kind, initial, total),
                                   output->term.getType()));
    }
  }

private:
  Tile getNeutral(const Output &output) const {
    return build.getConstant(
        getIdentity(*output.kind, getSumType(output.term.getType())));
  }

  SmallVector<const Output *> reduced;
};

/// Needs no mask: both factors are padded with zeros.
class ContractingAccumulator : public AccumulatorBase {
public:
  using AccumulatorBase::AccumulatorBase;

  void start() override {
    Tile sums = read(nest.outputs.front());
    sums = build.convert(sums, getSumType(sums.getElementType()));
    state.push_back({build.arrange(sums, {m, n}), {m, n}});
  }

  void step() override {
    auto isUnsigned = [](Contraction::Factor factor) {
      return isa_and_present<arith::ExtUIOp>(factor.cast);
    };
    const Contraction &product = nest.contraction;
    Value lhs = build.arrange(readFactor(product.lhs), {m, k});
    Value rhs = build.arrange(readFactor(product.rhs), {k, n});
    Value &sums = state.front().value;
    sums =
        DotOp::create(build.builder, build.loc, sums.getType(), lhs, rhs, sums,
                      isUnsigned(product.lhs), isUnsigned(product.rhs));
  }

  void finish() override {
    const Output &output = nest.outputs.front();
    write(output, build.convert(state.front(), output.term.getType()));
  }

private:
  /// The dot itself widens its operands.
  Tile readFactor(Contraction::Factor factor) {
    Tile tile = read(nest.inputs[factor.input]);
    if (!factor.cast ||
        isa<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(factor.cast))
      return tile;
    return build.applyLike(factor.cast, tile).front();
  }

  unsigned m = member.dims[nest.contraction.m];
  unsigned n = member.dims[nest.contraction.n];
  unsigned k = member.dims[nest.contraction.k];
};

/// Finds the iteration of each tile that would win if they ran in order, and
/// lets it meet the outputs.
class SelectingAccumulator : public AccumulatorBase {
public:
  using AccumulatorBase::AccumulatorBase;

  void start() override {
    for (const Output &output : nest.outputs)
      state.push_back(spreadLike(read(output), output));
  }

  void step() override {
    TileMap tiles = readInputs();
    build.evaluate(member, tiles);
    Tile isInside = build.getMask(reductionDims);
    Tile key = lookupTile(tiles, best.term);
    Round round;
    for (const Output &output : nest.outputs)
      round.push_back(lookupTile(tiles, output.term));
    if (best.kind)
      round.push_back(build.select(
          isInside, key,
          build.getConstant(getIdentity(*best.kind, key.getElementType()))));
    round.push_back(build.apply<arith::AndIOp>({isInside, isNumber(key)}));

    // The outputs take part even if they hold NaN, against which nothing wins.
    Round before = state;
    if (best.kind)
      before.push_back(state[nest.selection.best]);
    before.push_back(build.getConstant(build.builder.getBoolAttr(true)));
    Round after = join(before, findWinner(round));
    if (best.kind)
      after[nest.selection.best] = after[state.size()];
    for (auto [output, tile, next] : llvm::zip(nest.outputs, state, after))
      tile = spreadLike(next, output);
  }

  void finish() override {
    for (auto [output, tile] : llvm::zip_equal(nest.outputs, state))
      write(output, tile);
  }

private:
  /// The outcome of some neighbouring iterations: the terms of their winner;
  /// their running extreme, if the body keeps one; and whether any could win.
  using Round = SmallVector<Tile>;

  Tile isNumber(const Tile &key) const {
    if (!isa<FloatType>(key.getElementType()))
      return build.getConstant(build.builder.getBoolAttr(true));
    return build.map(key, [&](ValueRange values) {
      return arith::CmpFOp::create(build.builder, build.loc,
                                   arith::CmpFPredicate::ORD, values[0],
                                   values[0]);
    });
  }

  Round join(const Round &left, const Round &right) const {
    const Selection &selection = nest.selection;
    size_t terms = nest.outputs.size();
    SmallVector<Tile, 2> sides = {right[selection.best], left[selection.best]};
    if (selection.keyOperand == 1)
      std::swap(sides[0], sides[1]);
    Tile wins = build.select(
        left.back(), build.applyLike(selection.comparison, sides).front(),
        right.back());
    Tile mayWin = right.back();
    // Once a running extreme is NaN, nothing wins again.
    if (best.kind)
      mayWin = build.apply<arith::AndIOp>({mayWin, isNumber(left[terms])});
    wins = build.apply<arith::AndIOp>({wins, mayWin});

    Round joined;
    for (size_t term : llvm::seq(terms))
      joined.push_back(build.select(wins, right[term], left[term]));
    if (best.kind)
      joined.push_back(build.combine(*best.kind, left[terms], right[terms]));
    joined.push_back(build.apply<arith::OrIOp>({left.back(), mayWin}));
    return joined;
  }

  Round findWinner(const Round &round) const {
    SmallVector<unsigned, 4> axes = build.getAxes(member.dims);
    const auto *along = llvm::find(axes, reductionDims.back());
    if (along == axes.end())
      return round;
    SmallVector<unsigned, 4> kept = build.getAxes(member.getParallelDims());
    SmallVector<Value> sources;
    SmallVector<Type> results;
    for (const Tile &tile : round) {
      sources.push_back(build.arrange(tile, axes));
      results.push_back(build.getType(tile.getElementType(), kept));
    }
    OpBuilder &builder = build.builder;
    auto op = ReduceByOp::create(builder, build.loc, results, sources,
                                 along - axes.begin());

    OpBuilder::InsertionGuard guard(builder);
    Block *combiner = builder.createBlock(&op.getCombiner());
    Round left, right;
    for (Round *side : {&left, &right})
      for (const Tile &tile : round)
        side->push_back(
            {combiner->addArgument(tile.getElementType(), build.loc), {}});
    YieldOp::create(
        builder, build.loc,
        llvm::map_to_vector(join(left, right),
                            [](const Tile &tile) { return tile.value; }));
    return llvm::map_to_vector(op.getResults(),
                               [&](Value value) { return Tile{value, kept}; });
  }

  const Output &best = nest.outputs[nest.selection.best];
};

} // namespace

/// Whether the tiles have all three axes of a matrix product.
static bool spansProduct(const Member &member, const TileBuilder &build) {
  const Contraction &loops = member.nest->contraction;
  return llvm::all_of(
      std::array{loops.m, loops.n, loops.k},
      [&](unsigned loop) { return build.getTileSize(member.dims[loop]) > 1; });
}

std::unique_ptr<Accumulator> Accumulator::create(const Member &member,
                                                 const TileBuilder &build,
                                                 TileMemory &memory) {
  switch (member.nest->method) {
  case Method::Contract:
    if (spansProduct(member, build))
      return std::make_unique<ContractingAccumulator>(member, build, memory);
    [[fallthrough]];
  case Method::Combine:
    return std::make_unique<CombiningAccumulator>(member, build, memory);
  case Method::Select:
    return std::make_unique<SelectingAccumulator>(member, build, memory);
  case Method::Map:
  case Method::InOrder:
  case Method::InMemory:
    return std::make_unique<InOrderAccumulator>(member, build, memory);
  }
  llvm_unreachable("unknown method");
}
