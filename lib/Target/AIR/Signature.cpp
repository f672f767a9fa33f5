//===- Signature.cpp - The parameters of a Metal kernel -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Lowering.h"
#include "Target/AIR/Module/AIR.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::tile;

SmallVector<unsigned> tile::getAIRSlots(TypeRange parameters) {
  unsigned last = parameters.size();
  if (last > air::kBufferSlots)
    last = llvm::count_if(parameters, llvm::IsaPred<MemRefType>);
  return llvm::map_to_vector(llvm::seq<unsigned>(parameters.size()),
                             [&](unsigned i) { return std::min(i, last); });
}

void tile::addBuiltinParameters(gpu::GPUFuncOp kernel) {
  IRRewriter rewriter(kernel.getContext());
  Type i32 = rewriter.getI32Type();
  auto append = [&](Type type) {
    unsigned position = kernel.getNumArguments();
    std::ignore = kernel.insertArgument(position, type, {}, kernel.getLoc());
    return kernel.getArgument(position);
  };
  Value program = append(VectorType::get(3, i32));
  Value thread = append(i32);
  std::optional<ArrayRef<int32_t>> threads = kernel.getKnownBlockSize();

  kernel.walk([&](Operation *op) {
    Location loc = op->getLoc();
    rewriter.setInsertionPoint(op);
    Value id;
    if (auto block = dyn_cast<gpu::BlockIdOp>(op)) {
      id = vector::ExtractOp::create(
          rewriter, loc, program, static_cast<int64_t>(block.getDimension()));
    } else if (auto local = dyn_cast<gpu::ThreadIdOp>(op);
               local && threads && local.getDimension() == gpu::Dimension::x) {
      // The mask is the only way to tell Apple's optimiser the range.
      id = arith::AndIOp::create(
          rewriter, loc, thread,
          arith::ConstantIntOp::create(
              rewriter, loc, i32, llvm::PowerOf2Ceil(threads->front()) - 1));
    }
    if (id)
      rewriter.replaceOpWithNewOp<arith::IndexCastUIOp>(
          op, rewriter.getIndexType(), id);
  });
}

/// How memory holds a scalar, or an element of a buffer.
static Type getStorageType(Type type) {
  type = getElementTypeOrSelf(type);
  if (type.isIndex() || type.isInteger(1))
    return IntegerType::get(type.getContext(), type.isIndex() ? 64 : 8);
  return type;
}

void tile::bindParametersToSlots(LLVM::LLVMFuncOp kernel,
                                 TypeRange sourceTypes) {
  MLIRContext *context = kernel.getContext();
  Location loc = kernel.getLoc();
  Block &entry = kernel.front();
  auto builder = OpBuilder::atBlockBegin(&entry);
  SmallVector<BlockArgument> old(entry.getArguments());

  SmallVector<DictionaryAttr> attributes;
  auto append = [&](Type type, NamedAttrList facts = {}, Type pointee = {}) {
    if (pointee)
      facts.set(kPointeeAttrName, TypeAttr::get(pointee));
    attributes.push_back(facts.getDictionary(context));
    return entry.addArgument(type, loc);
  };

  SmallVector<Value> scalars;
  SmallVector<Type> members;
  for (auto [argument, type] : llvm::zip(old, sourceTypes)) {
    if (isa<MemRefType>(type)) {
      argument.replaceAllUsesWith(append(
          argument.getType(), kernel.getArgAttrDict(argument.getArgNumber()),
          getStorageType(type)));
      continue;
    }
    scalars.push_back(argument);
    members.push_back(getStorageType(type));
  }

  auto pointer = LLVM::LLVMPointerType::get(context, air::kConstantSpace);
  auto record = LLVM::LLVMStructType::getLiteral(context, members);
  Value shared;
  if (sourceTypes.size() > air::kBufferSlots)
    shared = append(pointer, {}, record);
  for (auto [index, scalar] : llvm::enumerate(scalars)) {
    Value address =
        shared ? LLVM::GEPOp::create(
                     builder, loc, pointer, record, shared,
                     ArrayRef<LLVM::GEPArg>{0, static_cast<int32_t>(index)})
               : Value(append(pointer, {}, members[index]));
    scalar.replaceAllUsesWith(
        LLVM::LoadOp::create(builder, loc, scalar.getType(), address,
                             members[index].getIntOrFloatBitWidth() / 8));
  }

  for (BlockArgument builtin : llvm::drop_begin(old, sourceTypes.size()))
    builtin.replaceAllUsesWith(append(builtin.getType()));
  entry.eraseArguments(0, old.size());
  kernel.setFunctionType(
      LLVM::LLVMFunctionType::get(LLVM::LLVMVoidType::get(context),
                                  llvm::to_vector(entry.getArgumentTypes())));
  kernel.setAllArgAttrs(attributes);
}
