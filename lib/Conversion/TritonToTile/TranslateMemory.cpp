//===- TranslateMemory.cpp - Addresses and accesses -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TritonToTile/Translator.h"

#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using arith::CmpIPredicate;

static Type getPointedElement(Type address) {
  return getElementTypeOrSelf(tt::getPointeeType(address));
}

Value Translator::getIndex(Value pointers) {
  const Parts &address = parts.at(pointers);
  if (getShape(pointers).empty())
    return address[Start];
  return b.add(address[Offsets],
               b.splat(address[Start], getShape(address[Offsets])));
}

/// An offset has wrapped in its own type before it is extended.
void Translator::translate(tt::AddPtrOp op) {
  Parts address = parts.at(op.getPointer());
  Value offset = get(op.getOffset());
  if (Value scalar = b.findScalar(offset))
    address[Start] = b.add(address[Start], b.toI64(scalar));
  else
    address[Offsets] = b.add(address[Offsets], b.toI64(offset));
  set(op, address);
}

void Translator::translate(tt::BitcastOp op) {
  if (!tt::isPointers(op.getType()))
    return set(op, b.make<arith::BitcastOp>(getTileType(op.getType()),
                                            get(op.getSource())));
  int64_t from = getElementBytes(getPointedElement(op.getSource().getType()));
  int64_t to = getElementBytes(getPointedElement(op.getType()));
  Parts address = parts.at(op.getSource());
  if (to <= from) {
    for (Value &offset : llvm::drop_begin(address))
      offset = b.with<arith::MulIOp>(offset, from / to);
    return set(op, address);
  }

  // A pointer must be aligned to its type. If the buffer is too, the offset
  // between them is a whole number of the wider elements.
  TileBuilder host(op.getLoc(), launch);
  for (unsigned number : buffers.lookup(op))
    cf::AssertOp::create(
        host,
        host.make<AlignedOp>(b.getI1Type(), entry.getArgument(number), to),
        llvm::formatv("argument {0} must be aligned to {1} bytes for this cast",
                      number, to)
            .str());
  Value index = getIndex(op.getSource());
  address[Start] = b.zero(b.getI64Type());
  address.back() = b.with<arith::ShRSIOp>(index, llvm::Log2_64(to / from));
  set(op, address);
}

void Translator::translate(tt::MakeBlockPointerOp op) {
  Parts address = parts.at(op.getBase());
  for (Value number : op.getOperands().drop_front())
    address.push_back(b.toI64(get(number)));
  set(op, address);
}

void Translator::translate(tt::AdvanceOp op) {
  Parts address = parts.at(op.getPointer());
  for (auto [position, offset] :
       llvm::zip(MutableArrayRef(address).take_back(op.getOffsets().size()),
                 op.getOffsets()))
    position = b.add(position, b.toI64(get(offset)));
  set(op, address);
}

void Translator::translate(tt::MakeDescriptorOp op) {
  Parts address = parts.at(op.getBase());
  for (Value number : op.getOperands().drop_front())
    address.push_back(b.toI64(get(number)));
  address.push_back(
      b.integer(b.getI1Type(), op.getPadding() == tt::Padding::Nan));
  set(op, address);
}

PointerAccess Translator::startAccess(Value address) {
  PointerAccess access;
  for (unsigned number : buffers.lookup(address))
    access.buffers.push_back(entry.getArgument(number));
  access.buffer = parts.at(address)[Buffer];
  access.element = getPointedElement(address.getType());
  return access;
}

PointerAccess Translator::getAccess(Value pointers, Value mask) {
  PointerAccess access = startAccess(pointers);
  access.index = getIndex(pointers);
  access.mask = get(mask);
  return access;
}

PointerAccess Translator::getBlockAccess(Value address, ValueRange position,
                                         ArrayRef<int32_t> checkedAxes,
                                         Value rows) {
  SmallVector<int64_t> shape(getShape(tt::getPointeeType(address.getType())));
  if (rows)
    shape.front() = getShape(rows).front();
  const Parts &numbers = parts.at(address);
  PointerAccess access = startAccess(address);
  access.buffer = b.splat(access.buffer, shape);
  access.index = b.splat(numbers[Start], shape);

  for (auto [axis, extent, first] : llvm::enumerate(shape, position)) {
    Value at = rows && axis == 0 ? b.toI64(rows)
                                 : b.add(b.iota(extent, b.getI64Type()),
                                         b.splat(b.toI64(first), extent));
    Value size = b.splat(numbers[Sizes + axis], extent);
    Value stride = b.splat(numbers[Sizes + shape.size() + axis], extent);
    access.index = b.add(
        access.index, b.spread(b.make<arith::MulIOp>(at, stride), axis, shape));
    if (!llvm::is_contained(checkedAxes, axis))
      continue;
    Value isInside = b.compare(CmpIPredicate::sge, at, 0);
    isInside = b.both(isInside, b.compare(CmpIPredicate::slt, at, size));
    access.mask = b.both(access.mask, b.spread(isInside, axis, shape));
  }
  return access;
}

PointerAccess Translator::getDescriptorAccess(Value descriptor,
                                              ValueRange offsets, Value rows) {
  return getBlockAccess(descriptor, getParts(offsets),
                        llvm::to_vector(llvm::seq<int32_t>(offsets.size())),
                        get(rows));
}

/// The access of a `tt.load` or a `tt.store`.
template <typename OpT>
PointerAccess Translator::getPlainAccess(OpT op) {
  Value address = op.getPointer();
  if (tt::isPointers(address.getType()))
    return getAccess(address, op.getMask());
  size_t rank = getShape(tt::getPointeeType(address.getType())).size();
  PointerAccess access =
      getBlockAccess(address, ArrayRef(parts.at(address)).take_back(rank),
                     op.getBoundaryCheck(), /*rows=*/nullptr);
  access.mask = b.both(access.mask, get(op.getMask()));
  return access;
}

/// NaN where `isNaN` holds and the elements have one, else zero.
static Value getPadding(TileBuilder &b, const PointerAccess &access,
                        Value isNaN) {
  if (!isa<FloatType>(access.element))
    return nullptr;
  Value nan = b.real(access.element, std::numeric_limits<double>::quiet_NaN());
  return b.splat(b.select(isNaN, nan, b.zero(access.element)),
                 getShape(access.index));
}

/// Reads memory atomically, by replacing zero with zero.
static AtomicUpdate getAtomicRead(TileBuilder &b, const PointerAccess &access,
                                  MemoryOrder order) {
  Value zero = b.zero(withElementType(access.index.getType(), access.element));
  return {AtomicKind::Exchange, order, zero, zero};
}

void Translator::translate(tt::LoadOp op) {
  PointerAccess access = getPlainAccess(op);
  Value other = op.getPadding() == tt::Padding::Nan
                    ? getPadding(b, access, b.integer(b.getI1Type(), 1))
                    : get(op.getOther());
  if (!op.getIsVolatile() || !canBeAtomic(access))
    return set(op, buildLoad(b, access, other));
  Value value =
      buildAtomic(b, access, getAtomicRead(b, access, MemoryOrder::Relaxed));
  set(op, other && access.mask ? b.select(access.mask, value, other) : value);
}

void Translator::translate(tt::StoreOp op) {
  buildStore(b, getPlainAccess(op), get(op.getValue()));
}

static MemoryOrder getOrder(tt::Order order) {
  return *symbolizeMemoryOrder(stringifyOrder(order));
}

static AtomicKind getKind(tt::Update update, Type element, bool isUnsigned) {
  switch (update) {
  case tt::Update::And:
    return AtomicKind::And;
  case tt::Update::Or:
    return AtomicKind::Or;
  case tt::Update::Xor:
    return AtomicKind::Xor;
  case tt::Update::Add:
  case tt::Update::Fadd:
    return AtomicKind::Add;
  case tt::Update::Max:
    if (isa<FloatType>(element))
      return AtomicKind::MaxNumF;
    return isUnsigned ? AtomicKind::MaxUI : AtomicKind::MaxSI;
  case tt::Update::Min:
    if (isa<FloatType>(element))
      return AtomicKind::MinNumF;
    return isUnsigned ? AtomicKind::MinUI : AtomicKind::MinSI;
  case tt::Update::Umax:
    return AtomicKind::MaxUI;
  case tt::Update::Umin:
    return AtomicKind::MinUI;
  case tt::Update::Exch:
    return AtomicKind::Exchange;
  }
  llvm_unreachable("unknown update");
}

LogicalResult Translator::translateAtomic(Operation *op,
                                          const PointerAccess &access,
                                          const AtomicUpdate &update) {
  if (!canBeAtomic(access))
    return op->emitOpError("cannot work on booleans, or on elements wider than "
                           "those of the kernel's argument");
  if (isa<FloatType>(access.element) &&
      !llvm::is_contained({AtomicKind::Add, AtomicKind::Exchange,
                           AtomicKind::MaxNumF, AtomicKind::MinNumF},
                          update.kind))
    return op->emitOpError("of this kind expects integers, got ")
           << access.element;
  setEach(op->getResults(), buildAtomic(b, access, update));
  return success();
}

LogicalResult Translator::translate(tt::AtomicRMWOp op) {
  PointerAccess access = getAccess(op.getPointer(), op.getMask());
  if (op.getAtomicRmwOp() == tt::Update::Fadd && !access.element.isFloat())
    return op.emitOpError("of this kind expects floats, got ")
           << access.element;
  return translateAtomic(
      op, access,
      {getKind(op.getAtomicRmwOp(), access.element, /*isUnsigned=*/false),
       getOrder(op.getSem()), get(op.getValue()), nullptr});
}

LogicalResult Translator::translate(tt::AtomicCASOp op) {
  return translateAtomic(op, getAccess(op.getPointer(), /*mask=*/nullptr),
                         {AtomicKind::Exchange, getOrder(op.getSem()),
                          get(op.getValue()), get(op.getExpected())});
}

LogicalResult Translator::translate(tt::AtomicLoadOp op) {
  PointerAccess access = getAccess(op.getPointer(), op.getMask());
  return translateAtomic(op, access,
                         getAtomicRead(b, access, getOrder(op.getSem())));
}

LogicalResult Translator::translate(tt::AtomicStoreOp op) {
  return translateAtomic(op, getAccess(op.getPointer(), op.getMask()),
                         {AtomicKind::Exchange, getOrder(op.getSem()),
                          get(op.getValue()), nullptr});
}

Value Translator::loadFromDescriptor(Value descriptor,
                                     const PointerAccess &access) {
  return buildLoad(b, access,
                   getPadding(b, access, parts.at(descriptor).back()));
}

/// The value may lack axes of size one that the block has.
void Translator::translate(tt::DescriptorLoadOp op) {
  Value descriptor = op.getDescriptor();
  Value block = loadFromDescriptor(
      descriptor, getDescriptorAccess(descriptor, op.getOffsets()));
  set(op, b.reshape(block, getTileShape(op.getType())));
}

void Translator::translate(tt::DescriptorStoreOp op) {
  PointerAccess access =
      getDescriptorAccess(op.getDescriptor(), op.getOffsets());
  buildStore(b, access, b.reshape(get(op.getValue()), getShape(access.index)));
}

LogicalResult Translator::translate(tt::DescriptorReduceOp op) {
  PointerAccess access =
      getDescriptorAccess(op.getDescriptor(), op.getOffsets());
  Type declared = op.getDescriptor().getType().getBlock().getElementType();
  return translateAtomic(
      op, access,
      {getKind(op.getUpdate(), access.element, declared.isUnsignedInteger()),
       MemoryOrder::Relaxed,
       b.reshape(get(op.getValue()), getShape(access.index)), nullptr});
}

void Translator::translate(tt::DescriptorGatherOp op) {
  Value descriptor = op.getDescriptor();
  set(op, loadFromDescriptor(descriptor,
                             getDescriptorAccess(descriptor,
                                                 {op.getRows(), op.getColumn()},
                                                 op.getRows())));
}

void Translator::translate(tt::DescriptorScatterOp op) {
  buildStore(b,
             getDescriptorAccess(op.getDescriptor(),
                                 {op.getRows(), op.getColumn()}, op.getRows()),
             get(op.getValue()));
}
