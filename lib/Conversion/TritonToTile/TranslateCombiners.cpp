//===- TranslateCombiners.cpp - Ops on whole tensors ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Translator.h"

#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;
using vector::CombiningKind;

/// Up to this many pairs, a gather or a histogram compares each index with each
/// place. A larger one goes through memory.
static constexpr int64_t kMaxComparedPairs = 16384;

/// The kind of a combiner that is one op on its two arguments.
static std::optional<CombiningKind> getKind(Block &body) {
  if (body.getNumArguments() != 2 || !llvm::hasNItems(body, 2))
    return std::nullopt;
  Operation *op = &body.front();
  if (!llvm::equal(op->getResults(), body.back().getOperands()) ||
      !std::is_permutation(op->operand_begin(), op->operand_end(),
                           body.args_begin(), body.args_end()))
    return std::nullopt;
  auto is = [](CombiningKind kind) {
    return [=](Operation *) { return kind; };
  };
  return TypeSwitch<Operation *, std::optional<CombiningKind>>(op)
      .Case<arith::AddFOp, arith::AddIOp>(is(CombiningKind::ADD))
      .Case<arith::MulFOp, arith::MulIOp>(is(CombiningKind::MUL))
      .Case<arith::AndIOp>(is(CombiningKind::AND))
      .Case<arith::OrIOp>(is(CombiningKind::OR))
      .Case<arith::XOrIOp>(is(CombiningKind::XOR))
      .Case<arith::MinSIOp>(is(CombiningKind::MINSI))
      .Case<arith::MinUIOp>(is(CombiningKind::MINUI))
      .Case<arith::MaxSIOp>(is(CombiningKind::MAXSI))
      .Case<arith::MaxUIOp>(is(CombiningKind::MAXUI))
      .Case<arith::MinNumFOp>(is(CombiningKind::MINNUMF))
      .Case<arith::MaxNumFOp>(is(CombiningKind::MAXNUMF))
      .Case<arith::MinimumFOp>(is(CombiningKind::MINIMUMF))
      .Case<arith::MaximumFOp>(is(CombiningKind::MAXIMUMF))
      .Default(std::nullopt);
}

FailureOr<Translator::Parts> Translator::translateScalarBody(Operation *op,
                                                             Block *block) {
  Block &body = op->getRegion(0).front();
  for (BlockArgument argument : body.getArguments())
    set(argument, block->addArgument(argument.getType(), op->getLoc()));
  OpBuilder::InsertionGuard guard(b);
  llvm::SaveAndRestore inBody(isInScalarBody, true);
  b.setInsertionPointToStart(block);
  if (failed(translateOps(body)))
    return failure();
  b.setLoc(op->getLoc());

  for (Operation &inner : *block)
    if (!(isa<arith::ConstantOp>(inner) ||
          inner.hasTrait<OpTrait::Elementwise>()) ||
        llvm::any_of(inner.getResultTypes(), isTileType))
      return op->emitOpError("may only do arithmetic on scalars in its body");
  return getParts(body.getTerminator()->getOperands());
}

template <typename OpT>
FailureOr<Translator::Parts>
Translator::combine(Operation *op, ValueRange sources, int64_t axis,
                    ArrayRef<int64_t> shape) {
  SmallVector<Type> types = llvm::map_to_vector(sources, [&](Value source) {
    return getTileOrScalar(shape, getElementTypeOrSelf(source));
  });
  auto combined = OpT::create(b, types, sources, axis);
  Block *combiner = &combined.getCombiner().emplaceBlock();
  FailureOr<Parts> yielded = translateScalarBody(op, combiner);
  if (failed(yielded))
    return failure();
  OpBuilder atEnd = OpBuilder::atBlockEnd(combiner);
  YieldOp::create(atEnd, op->getLoc(), *yielded);
  return Parts(combined.getResults());
}

Translator::Parts Translator::exposeAxis(Operation *op, int64_t &axis) {
  Parts sources = getParts(op->getOperands());
  ArrayRef<int64_t> shape = getShape(op->getOperand(0));
  if (getShape(sources.front()) == shape)
    return sources;
  for (Value &source : sources)
    source = b.reshape(source,
                       {llvm::product_of(shape.take_front(axis)), shape[axis],
                        llvm::product_of(shape.drop_front(axis + 1))});
  axis = 1;
  return sources;
}

LogicalResult Translator::translate(tt::ReduceOp op) {
  int64_t axis = op.getAxis();
  Parts sources = exposeAxis(op, axis);
  SmallVector<int64_t> shape(getShape(sources.front()));
  shape.erase(shape.begin() + axis);
  std::optional<CombiningKind> kind = getKind(op.getBody().front());
  FailureOr<Parts> reduced =
      kind ? Parts{b.reduce(*kind, sources.front(), axis)}
           : combine<ReduceByOp>(op, sources, axis, shape);
  if (failed(reduced))
    return failure();
  for (auto [result, value] : llvm::zip_equal(op.getResults(), *reduced))
    set(result, b.reshape(value, getTileShape(result.getType())));
  return success();
}

static Value reverse(TileBuilder &b, Value tile, int64_t axis) {
  ArrayRef<int64_t> shape = getShape(tile);
  SmallVector<AffineExpr> coordinates(
      b.getMultiDimIdentityMap(shape.size()).getResults());
  coordinates[axis] = shape[axis] - 1 - coordinates[axis];
  return b.make<RemapOp>(
      tile.getType(), tile, /*symbols=*/ValueRange(),
      AffineMap::get(shape.size(), 0, coordinates, b.getContext()));
}

LogicalResult Translator::translate(tt::ScanOp op) {
  int64_t axis = op.getAxis();
  auto orient = [&](Value tile) {
    return op.getReverse() ? reverse(b, tile, axis) : tile;
  };
  Parts sources = llvm::map_to_vector<3>(exposeAxis(op, axis), orient);
  Value first = sources.front();
  std::optional<CombiningKind> kind = getKind(op.getBody().front());
  FailureOr<Parts> scanned =
      kind ? Parts{b.make<ScanOp>(first.getType(), *kind, first, axis)}
           : combine<ScanByOp>(op, sources, axis, getShape(first));
  if (failed(scanned))
    return failure();
  for (auto [result, value] : llvm::zip_equal(op.getResults(), *scanned))
    set(result, b.reshape(orient(value), getTileShape(result.getType())));
  return success();
}

/// Makes each op of the body again, on tiles.
LogicalResult Translator::translate(tt::MapOp op) {
  Block body;
  FailureOr<Parts> yielded = translateScalarBody(op, &body);
  if (failed(yielded))
    return failure();
  SmallVector<int64_t> shape = getTileShape(op.getOperand(0).getType());
  IRMapping tiles;
  tiles.map(body.getArguments(), getParts(op.getSources()));
  auto getTile = [&](Value scalar) {
    if (!tiles.contains(scalar)) {
      Value outside = scalar.getParentBlock() == &body
                          ? b.clone(*scalar.getDefiningOp())->getResult(0)
                          : scalar;
      tiles.map(scalar, b.splat(outside, shape));
    }
    return tiles.lookup(scalar);
  };
  for (Operation &scalarOp : body) {
    if (isa<arith::ConstantOp>(scalarOp))
      continue;
    llvm::for_each(scalarOp.getOperands(), getTile);
    for (Value result : b.clone(scalarOp, tiles)->getResults())
      result.setType(getTileOrScalar(shape, result.getType()));
  }
  setEach(op.getResults(), llvm::map_to_vector(*yielded, getTile));
  return success();
}

std::pair<Value, Translator::Parts> Translator::allocateScratch(Type tile) {
  TileBuilder host(b.getLoc(), launch);
  Value programs = host.integer(b.getIndexType(), 1);
  Value program = b.zero(b.getIndexType());
  for (auto [id, extent] : llvm::zip_equal(launch.getIds(), launch.getGrid())) {
    programs = host.make<arith::MulIOp>(programs,
                                        host.with<arith::MaxSIOp>(extent, 0));
    program = b.add(b.make<arith::MulIOp>(program, extent), id);
  }
  SmallVector<int64_t> shape = {ShapedType::kDynamic};
  llvm::append_range(shape, getShape(tile));
  Value scratch = host.make<memref::AllocOp>(
      MemRefType::get(shape, getElementTypeOrSelf(tile)), programs);
  host.setInsertionPointAfter(launch);
  memref::DeallocOp::create(host, scratch);

  Parts origin(shape.size(), b.zero(b.getIndexType()));
  origin.front() = program;
  return {scratch, origin};
}

void Translator::translate(tt::GatherOp op) {
  int64_t axis = op.getAxis(), rank = op.getType().getRank();
  ArrayRef<int64_t> shape = op.getType().getShape();
  Value source = b.reshape(get(op.getSource()), getShape(op.getSource()));
  Value indices = b.resize(b.reshape(get(op.getIndices()), shape),
                           b.getI32Type(), /*isSigned=*/false);
  int64_t places = getShape(source)[axis];

  // The pairs would take one more axis.
  if (op.getType().getNumElements() * places > kMaxComparedPairs ||
      rank == kMaxTileRank) {
    auto [scratch, at] = allocateScratch(source.getType());
    StoreOp::create(b, source, scratch, at, /*in_bounds=*/nullptr);
    for (auto [dim, size] : llvm::enumerate(shape))
      at[dim + 1] = b.spread(b.iota(size, b.getI32Type()), dim, shape);
    at[axis + 1] = indices;
    Value result = b.make<GatherOp>(op.getType(), scratch, at,
                                    /*mask=*/nullptr, /*pad=*/nullptr);
    return set(op, b.reshape(result, getTileShape(op.getType())));
  }

  SmallVector<int64_t> pairs(shape), dims = llvm::to_vector(llvm::seq(rank));
  pairs.push_back(places);
  auto stretch = [&](Value tile) {
    return b.make<BroadcastOp>(
        getTileOrScalar(pairs, getElementTypeOrSelf(tile)), tile, dims);
  };
  Value wanted = stretch(indices);
  dims[axis] = rank;
  Value bits = stretch(b.toBits(source));
  Value isWanted =
      b.compare(CmpIPredicate::eq, wanted,
                b.spread(b.iota(places, b.getI32Type()), rank, pairs));
  Value found =
      b.reduce(CombiningKind::OR,
               b.select(isWanted, bits, b.zero(bits.getType())), rank);
  set(op, b.reshape(b.fromBits(found, op.getType().getElementType()),
                    getTileShape(op.getType())));
}

/// Samples that name no bin are not counted.
void Translator::translate(tt::HistogramOp op) {
  Value samples = get(op.getSource()), mask = get(op.getMask());
  if (getElementBytes(samples.getType()) < 4)
    samples = b.resize(samples, b.getI32Type(), /*isSigned=*/false);
  if (mask)
    samples = b.select(mask, samples, b.integer(samples.getType(), -1));
  int64_t count = getShape(samples).front(), bins = getShape(op).front();

  if (count * bins > kMaxComparedPairs) {
    auto [scratch, at] = allocateScratch(op.getType());
    StoreOp::create(b, b.zero(op.getType()), scratch, at,
                    /*in_bounds=*/nullptr);
    Value ones = b.integer(getTileOrScalar(count, b.getI32Type()), 1);
    AtomicOp::create(b, ones.getType(), AtomicKind::Add, MemoryOrder::Relaxed,
                     ones, scratch, ValueRange{at.front(), samples},
                     /*mask=*/nullptr);
    return set(op, b.make<LoadOp>(op.getType(), scratch, at, /*pad=*/nullptr,
                                  /*in_bounds=*/nullptr));
  }

  Value sampled = b.spread(samples, 1, {bins, count});
  Value bin =
      b.spread(b.iota(bins, getElementTypeOrSelf(samples)), 0, {bins, count});
  Value hits = b.resize(b.compare(CmpIPredicate::eq, sampled, bin),
                        b.getI32Type(), /*isSigned=*/false);
  set(op, b.reduce(CombiningKind::ADD, hits, 1));
}

/// Triton's other precisions stand in for IEEE products, which is what they
/// get.
void Translator::translate(tt::DotOp op) {
  auto dot = DotOp::create(b, getTileType(op.getType()), get(op.getLhs()),
                           get(op.getRhs()), get(op.getAcc()));
  if (op.getInputPrecision() == tt::Precision::Tf32 &&
      getElementTypeOrSelf(op.getLhs()).isF32())
    dot->setAttr("tile.tf32", b.getUnitAttr());
  set(op, dot->getResults());
}
