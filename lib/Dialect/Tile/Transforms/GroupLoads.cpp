//===- GroupLoads.cpp - Issuing loads early -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/GroupLoads.h"

#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace mlir;
using namespace mlir::tile;

int64_t tile::countRegisters(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return llvm::divideCeil(
      (shaped ? shaped.getNumElements() : 1) * getElementBytes(type), 4);
}

/// The memref that `op` loads from or changes, or null.
static Value getAccessed(Operation *op) {
  if (isa<memref::LoadOp, vector::LoadOp>(op))
    return op->getOperand(0);
  if (isa<memref::StoreOp, vector::StoreOp, memref::AtomicRMWOp>(op))
    return op->getOperand(1);
  return nullptr;
}

static bool isGlobal(Value memref) {
  auto space = dyn_cast_if_present<gpu::AddressSpaceAttr>(
      cast<MemRefType>(memref.getType()).getMemorySpace());
  return !space || space.getValue() == gpu::AddressSpace::Global;
}

static bool isGlobalLoad(Operation *op) {
  return isa<memref::LoadOp, vector::LoadOp>(op) && isGlobal(getAccessed(op));
}

int64_t tile::countLoadedRegisters(Operation *op) {
  if (isGlobalLoad(op))
    return countRegisters(op->getResult(0).getType());
  int64_t most = 0;
  for (Region &region : op->getRegions()) {
    int64_t count = 0;
    for (Operation &inner : region.getOps())
      count += countLoadedRegisters(&inner);
    most = std::max(most, count);
  }
  return most;
}

int64_t tile::countStoredRegisters(Operation *op) {
  if (!isa<memref::StoreOp, vector::StoreOp>(op) || !isGlobal(getAccessed(op)))
    return 0;
  return countRegisters(op->getOperand(0).getType());
}

/// Whether the kernel never changes what `memref` holds.
static bool isInvariant(Value memref) {
  auto argument = dyn_cast<BlockArgument>(memref);
  if (!argument)
    return false;
  auto kernel = dyn_cast<gpu::GPUFuncOp>(argument.getOwner()->getParentOp());
  return kernel && argument.getArgNumber() < kernel.getNumArguments() &&
         kernel.getArgAttr(argument.getArgNumber(), "llvm.noalias") &&
         kernel.getArgAttr(argument.getArgNumber(), "llvm.readonly");
}

namespace {

/// What an op does, with all that is inside it.
struct Effects {
  explicit Effects(Operation *root) {
    root->walk([&](Operation *op) {
      Value memref = getAccessed(op);
      if (isGlobalLoad(op))
        (isInvariant(memref) ? loadsInvariant : loadsMutable) = true;
      else if (memref)
        (isGlobal(memref) ? stores : touchesOtherMemory) = true;
      else if (!isa<scf::IfOp, memref::AllocaOp, gpu::ShuffleOp,
                    gpu::SubgroupReduceOp>(op))
        isFence |= op->getNumRegions() != 0 || !isMemoryEffectFree(op);
      crossesLanes |= isa<gpu::ShuffleOp, gpu::SubgroupReduceOp>(op);
    });
  }

  /// A load, perhaps under guards, and nothing else.
  bool isLoad() const {
    return (loadsInvariant || loadsMutable) && !stores && !touchesOtherMemory &&
           !crossesLanes && !isFence;
  }

  bool loadsInvariant = false, loadsMutable = false, stores = false;
  bool touchesOtherMemory = false, crossesLanes = false, isFence = false;
};

} // namespace

void tile::groupLoads(
    ArrayRef<Operation *> ops, int64_t budget,
    function_ref<bool(Operation *, Operation *)> areIndependent) {
  // The ops that follow the loads of the current group, and the stores in them.
  Hoister later;
  SmallVector<Operation *> stores;
  int64_t inFlight = 0;
  auto endGroup = [&] {
    later = Hoister();
    stores.clear();
    inFlight = 0;
  };

  for (Operation *op : ops) {
    Effects effects(op);
    if (effects.isFence) {
      endGroup();
      continue;
    }
    if (!effects.isLoad()) {
      if (inFlight > 0)
        later.append(op);
      if (effects.stores)
        stores.push_back(op);
      continue;
    }

    int64_t registers = countLoadedRegisters(op);
    auto mayAlias = [&](Operation *store) {
      return effects.loadsMutable &&
             !(areIndependent && areIndependent(store, op));
    };
    auto canMove = [&](Operation *moved) {
      return moved == op ||
             (moved->getNumRegions() == 0 && isMemoryEffectFree(moved) &&
              !Effects(moved).crossesLanes);
    };
    if (!later.empty())
      later.append(op);
    if (inFlight + registers > budget || llvm::any_of(stores, mayAlias) ||
        failed(later.hoist(op, canMove)))
      endGroup();
    inFlight += registers;
  }
}
