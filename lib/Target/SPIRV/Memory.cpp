//===- Memory.cpp - Loads and stores in SPIR-V ----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Lowering.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using spirv::MemoryAccess;
using spirv::StorageClass;

static constexpr int64_t kMaxVectorElements = 4;
/// An instruction has at most 65535 words, and three of them are no operands.
static constexpr int64_t kMaxTableElements = 65532;

static gpu::GPUFuncOp getKernel(BlockArgument argument) {
  return cast<gpu::GPUFuncOp>(argument.getOwner()->getParentOp());
}

bool tile::isBuffer(Value memref) {
  auto argument = dyn_cast<BlockArgument>(memref);
  return argument && argument.getArgNumber() <
                         getKernel(argument).getFunctionType().getNumInputs();
}

/// Whether nothing changes `buffer` while its kernel runs.
static bool isConstantBuffer(Value buffer) {
  auto argument = cast<BlockArgument>(buffer);
  auto has = [&](StringRef name) {
    return getKernel(argument).getArgAttr(argument.getArgNumber(), name);
  };
  return has(LLVM::LLVMDialect::getReadonlyAttrName()) &&
         has(LLVM::LLVMDialect::getNoAliasAttrName());
}

// Shared variables cannot overlap in SPIR-V. With the narrowest element as the
// unit, no store touches another thread's bytes.
Type tile::getSharedUnit(Value bytes) {
  Type unit;
  for (Operation *user : bytes.getUsers()) {
    Value view = isa<memref::ViewOp>(user) ? user->getResult(0) : bytes;
    Type element = getStoredType(getElementTypeOrSelf(view));
    if (!unit || getBits(element) < getBits(unit))
      unit = element;
    else if (element != unit && getBits(element) == getBits(unit))
      unit = IntegerType::get(bytes.getContext(), getBits(unit));
  }
  // Only integers are sure to keep the bits of a wider value.
  auto isWider = [&](Operation *user) {
    return isa<memref::ViewOp>(user) &&
           getStoredBytes(user->getResultTypes()[0]) > getStoredBytes(unit);
  };
  if (!unit || llvm::any_of(bytes.getUsers(), isWider))
    return IntegerType::get(bytes.getContext(), unit ? getBits(unit) : 32);
  return unit;
}

namespace {

/// A load or store of the source.
struct Access {
  Value memref;
  ValueRange indices;
  Type type;
  std::optional<uint64_t> alignment;
};

/// One instruction of an access.
struct Piece {
  Value pointer;
  spirv::MemoryAccessAttr flags;
  IntegerAttr alignment;

  Type getType() const {
    return cast<spirv::PointerType>(pointer.getType()).getPointeeType();
  }
};

class MemoryLowering {
public:
  MemoryLowering(Buffers &buffers, Value shared)
      : buffers(buffers), shared(shared) {}

  LogicalResult lower(Operation *op);

private:
  void declareArray(ScalarBuilder &b, Value memref, DenseElementsAttr values);
  LogicalResult declareTable(ScalarBuilder &b, memref::GetGlobalOp op);

  SmallVector<Piece> divideBufferAccess(ScalarBuilder &b, Access access) const;
  SmallVector<Piece> divideSharedAccess(ScalarBuilder &b, Access access) const;
  SmallVector<Piece> divide(ScalarBuilder &b, Access access) const;

  /// The type that the elements of `memref` have before they are packed.
  Type getElementForm(Value memref) const {
    Type element = getElementTypeOrSelf(memref);
    return arrays.contains(memref) ? getNativeType(element)
                                   : getStoredType(element);
  }

  Value load(ScalarBuilder &b, Access access) const;
  void store(ScalarBuilder &b, Access access, Value value) const;

  Buffers &buffers;
  Value shared;
  /// The variable of each private array and table.
  DenseMap<Value, Value> arrays;
};

} // namespace

/// One piece for each of `count` elements of `array`.
static SmallVector<Piece> getElements(ScalarBuilder &b, Value array,
                                      Value first, int64_t count,
                                      spirv::MemoryAccessAttr flags = {}) {
  return llvm::map_to_vector(llvm::seq(count), [&](int64_t i) {
    Value index = b.with<arith::AddIOp>(first, i);
    return Piece{spirv::AccessChainOp::create(b, array, index), flags};
  });
}

SmallVector<Piece> MemoryLowering::divideBufferAccess(ScalarBuilder &b,
                                                      Access access) const {
  Type unit = getElementForm(access.memref);
  int64_t elementBytes = getStoredBytes(unit);
  int64_t bytes = getNumElements(access.type) * elementBytes;
  auto step = static_cast<int64_t>(
      llvm::MinAlign(access.alignment.value_or(elementBytes), bytes));
  // Vectors are too short for a wide access of narrow elements.
  if (elementBytes < 4 && step >= 4)
    unit = b.getI32Type();
  int64_t count =
      std::clamp<int64_t>(step / getStoredBytes(unit), 1, kMaxVectorElements);
  int64_t pieceBytes = count * getStoredBytes(unit);
  MemoryAccess flags = MemoryAccess::Aligned;
  if (!isConstantBuffer(access.memref))
    flags = flags | MemoryAccess::NonPrivatePointer;

  Value first = b.getIndex(access.indices, b.getI64Type());
  return llvm::map_to_vector(llvm::seq(bytes / pieceBytes), [&](int64_t i) {
    Value pointer = buffers.getPointer(
        b, access.memref,
        b.with<arith::AddIOp>(first, i * pieceBytes / elementBytes),
        count == 1 ? unit : VectorType::get({count}, unit));
    return Piece{pointer, b.getAttr<spirv::MemoryAccessAttr>(flags),
                 b.getIntegerAttr(b.getI32Type(), pieceBytes)};
  });
}

SmallVector<Piece> MemoryLowering::divideSharedAccess(ScalarBuilder &b,
                                                      Access access) const {
  auto array = cast<spirv::ArrayType>(Piece{shared}.getType());
  int64_t unitBytes = getStoredBytes(array.getElementType());
  int64_t unitsPerElement = getStoredBytes(access.type) / unitBytes;
  Value first = b.with<arith::MulIOp>(
      b.getIndex(access.indices, b.getI32Type()), unitsPerElement);
  if (auto view = access.memref.getDefiningOp<memref::ViewOp>())
    first = b.make<arith::AddIOp>(
        first,
        b.with<arith::DivUIOp>(
            b.reinterpret(view.getByteShift(), b.getI32Type()), unitBytes));
  return getElements(
      b, shared, first, getNumElements(access.type) * unitsPerElement,
      b.getAttr<spirv::MemoryAccessAttr>(MemoryAccess::NonPrivatePointer));
}

SmallVector<Piece> MemoryLowering::divide(ScalarBuilder &b,
                                          Access access) const {
  if (Value array = arrays.lookup(access.memref))
    return getElements(b, array, b.getIndex(access.indices, b.getI32Type()),
                       getNumElements(access.type));
  return isBuffer(access.memref) ? divideBufferAccess(b, access)
                                 : divideSharedAccess(b, access);
}

Value MemoryLowering::load(ScalarBuilder &b, Access access) const {
  SmallVector<Value> units;
  for (const Piece &piece : divide(b, access)) {
    Value loaded =
        spirv::LoadOp::create(b, piece.pointer, piece.flags, piece.alignment);
    if (!isa<VectorType>(loaded.getType()))
      units.push_back(loaded);
    else
      for (int32_t i : llvm::seq<int32_t>(getNumElements(loaded.getType())))
        units.push_back(spirv::CompositeExtractOp::create(b, loaded, i));
  }
  SmallVector<Value> elements = b.repack(units, getElementForm(access.memref));
  for (Value &element : elements)
    element = b.reinterpret(element, getElementTypeOrSelf(access.type));
  return b.join(elements, access.type);
}

void MemoryLowering::store(ScalarBuilder &b, Access access, Value value) const {
  SmallVector<Value> elements = b.split(value);
  for (Value &element : elements)
    element = b.reinterpret(element, getElementForm(access.memref));
  SmallVector<Piece> pieces = divide(b, access);
  SmallVector<Value> units =
      b.repack(elements, getElementTypeOrSelf(pieces.front().getType()));
  ArrayRef<Value> rest = units;
  for (const Piece &piece : pieces) {
    int64_t count = getNumElements(piece.getType());
    Value stored = count == 1 ? rest.front()
                              : spirv::CompositeConstructOp::create(
                                    b, piece.getType(), rest.take_front(count));
    spirv::StoreOp::create(b, piece.pointer, stored, piece.flags,
                           piece.alignment);
    rest = rest.drop_front(count);
  }
}

void MemoryLowering::declareArray(ScalarBuilder &b, Value memref,
                                  DenseElementsAttr values) {
  auto source = cast<MemRefType>(memref.getType());
  auto type = spirv::ArrayType::get(getNativeType(source.getElementType()),
                                    source.getNumElements());
  Value initializer;
  if (values)
    initializer = spirv::ConstantOp::create(
        b, type, values.bitcast(type.getElementType()));
  arrays[memref] = spirv::VariableOp::create(
      b, spirv::PointerType::get(type, StorageClass::Function),
      StorageClass::Function, initializer);
}

LogicalResult MemoryLowering::declareTable(ScalarBuilder &b,
                                           memref::GetGlobalOp op) {
  auto table =
      op->getParentOfType<gpu::GPUModuleOp>().lookupSymbol<memref::GlobalOp>(
          op.getNameAttr());
  auto values =
      dyn_cast_if_present<DenseElementsAttr>(table.getConstantInitValue());
  if (!values)
    return op.emitError("expected a constant table");
  if (values.size() > kMaxTableElements)
    return op.emitError("a constant tile has ")
           << values.size() << " elements; the limit is " << kMaxTableElements;
  declareArray(b, op, values);
  return success();
}

LogicalResult MemoryLowering::lower(Operation *op) {
  ScalarBuilder b(op);
  if (auto table = dyn_cast<memref::GetGlobalOp>(op))
    return declareTable(b, table);
  TypeSwitch<Operation *>(op)
      .Case([&](memref::AllocaOp op) { declareArray(b, op, {}); })
      .Case<memref::LoadOp, vector::LoadOp>([&](auto op) {
        replaceOp(op, load(b, {op->getOperand(0), op.getIndices(), op.getType(),
                               op.getAlignment()}));
      })
      .Case<memref::StoreOp, vector::StoreOp>([&](auto op) {
        Value value = op.getValueToStore();
        store(b,
              {op->getOperand(1), op.getIndices(), value.getType(),
               op.getAlignment()},
              value);
        op.erase();
      });
  return success();
}

/// Whether `op` only uses and defines the memrefs of the GPU-dialect form.
static bool isInForm(Operation *op) {
  if (auto array = dyn_cast<memref::AllocaOp>(op))
    return array.getType().hasStaticShape() && array.getType().getRank() <= 1;
  if (auto view = dyn_cast<memref::ViewOp>(op))
    return isa<BlockArgument>(view.getSource()) && !isBuffer(view.getSource());
  return isa<memref::GetGlobalOp>(op) ||
         llvm::none_of(op->getResultTypes(), llvm::IsaPred<MemRefType>);
}

LogicalResult tile::lowerMemory(Operation *function, Buffers &buffers,
                                Value shared) {
  MemoryLowering lowering(buffers, shared);
  WalkResult result = function->walk([&](Operation *op) -> WalkResult {
    if (!isInForm(op))
      return op->emitOpError("has no lowering to SPIR-V");
    return lowering.lower(op);
  });
  return failure(result.wasInterrupted());
}
