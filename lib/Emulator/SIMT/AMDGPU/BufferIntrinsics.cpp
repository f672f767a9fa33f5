//===- BufferIntrinsics.cpp - Accesses through buffer resources -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/AMDGPU/AMDGPU.h"

using namespace llvm;
using namespace mlir::tile::simt;

/// The hardware checks each piece of this size against the extent.
static constexpr uint64_t kPieceBytes = 4;

/// Of a resource's flags: the lane's number joins the address.
static constexpr uint64_t kAddsLane = 1 << 23;
/// Of a resource's flags, on RDNA: the offset is checked against the extent.
static constexpr uint64_t kChecksOffset = 3 << 28;
/// Of an access's flags.
static constexpr uint64_t kSwizzled = 1 << 3;

/// The emulator's resource is an address and an extent, of 64 bits each, since
/// its addresses do not fit the 48 bits of the real one.
static Scalars lowerResource(Emitter &emitter, const Operation &call,
                             const amdgpu::Chip &chip) {
  auto *stride = dyn_cast<ConstantInt>(call.getScalar(1));
  auto *flags = dyn_cast<ConstantInt>(call.getScalar(3));
  uint64_t required = chip.isRDNA ? kChecksOffset : 0;
  if (!stride || !stride->isZero() || !flags ||
      (flags->getZExtValue() & (required | kAddsLane)) != required)
    return emitter.reject("unsupported buffer resource: it must be raw and "
                          "checked, with constant flags");
  Value *extent = emitter.CreateAnd(call.getScalar(2), UINT32_MAX);
  return emitter.repack(
      {emitter.CreateZExt(call.getScalar(0), emitter.getInt64Ty()), extent},
      Field{emitter.getInt128Ty(), 0});
}

namespace {
struct Pieces {
  IntegerType *type;
  SmallVector<Pointer> pointers;
};
} // namespace

/// Splits an access to `type`. The call's operands from `first` on are the
/// resource, the offset, an offset that is not checked, and flags.
static Pieces getPieces(Emitter &emitter, const Operation &call, unsigned first,
                        Type *type) {
  uint64_t bytes = emitter.getKernelLayout().getTypeStoreSize(type);
  uint64_t pieceBytes = MinAlign(bytes, kPieceBytes);
  if (amdgpu::getImmediate(call, first + 3) & kSwizzled)
    emitter.reject("unsupported swizzled buffer access");

  Field word = {emitter.getInt64Ty(), 0};
  auto widen = [&](unsigned operand) {
    return emitter.CreateZExt(call.getScalar(first + operand), word.type);
  };
  Scalars resource = emitter.repack(call.getScalar(first), {word, word});
  Value *base = emitter.CreateAdd(resource[0], widen(2));
  Pieces pieces = {emitter.getIntNTy(pieceBytes * 8)};
  for (uint64_t start = 0; start < bytes; start += pieceBytes) {
    Value *offset = emitter.CreateAdd(widen(1), emitter.getInt64(start));
    Value *end = emitter.CreateAdd(offset, emitter.getInt64(pieceBytes));
    pieces.pointers.push_back(
        {.source = call.source.getOperand(first),
         .address = emitter.CreateAdd(base, offset),
         .space = Space::Global,
         .alignment = pieceBytes,
         .guard = emitter.CreateICmpULE(end, resource[1])});
  }
  return pieces;
}

static Scalars lowerLoad(Emitter &emitter, const Operation &call) {
  Pieces pieces = getPieces(emitter, call, 0, call.source.getType());
  Scalars values;
  for (const Pointer &pointer : pieces.pointers)
    values.push_back(emitter.choose(pointer.guard,
                                    emitter.load(pointer, pieces.type)[0],
                                    ConstantInt::get(pieces.type, 0)));
  return emitter.repack(values, emitter.getFields(call.source.getType()));
}

static Scalars lowerStore(Emitter &emitter, const Operation &call) {
  Pieces pieces = getPieces(emitter, call, 1, call.getOperandType(0));
  SmallVector<Field> fields(pieces.pointers.size(), {pieces.type, 0});
  for (auto [pointer, value] :
       zip(pieces.pointers, emitter.repack(call.operands[0], fields)))
    emitter.store(pointer, pieces.type, value);
  return {};
}

void amdgpu::addBufferIntrinsics(IntrinsicTable &table, const Chip &chip) {
  table.add("llvm.amdgcn.make.buffer.rsrc",
            [chip](Emitter &emitter, const Operation &call) {
              return lowerResource(emitter, call, chip);
            });
  table.add("llvm.amdgcn.raw.ptr.buffer.load", lowerLoad);
  table.add("llvm.amdgcn.raw.ptr.buffer.store", lowerStore);
}
