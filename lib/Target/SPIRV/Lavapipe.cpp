//===- Lavapipe.cpp - Passes for the faults of one driver -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Conversion/TileToGPU/Host.h"
#include "Target/KernelPipeline.h"
#include "Target/SPIRV/Passes.h"
#include "Target/SPIRV/ScalarBuilder.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace mlir::tile {
#define GEN_PASS_DEF_CHECKLOOPLIMITPASS
#define GEN_PASS_DEF_HIDEZEROSPASS
#include "Target/SPIRV/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;

/// An i32 that is zero, though the driver cannot tell.
static Value buildOpaqueZero(ScalarBuilder &b) {
  Value id = gpu::BlockIdOp::create(b, gpu::Dimension::z);
  return b.with<arith::ShRUIOp>(b.reinterpret(id, b.getI32Type()), 31);
}

/// Whether the SPIR-V of `kernel` may have a loop.
static bool mayLoop(gpu::GPUFuncOp kernel) {
  auto visit = [](Operation *op) {
    return isa<LoopLikeOpInterface, arith::RemFOp, memref::AtomicRMWOp,
               memref::GenericAtomicRMWOp>(op)
               ? WalkResult::interrupt()
               : WalkResult::advance();
  };
  return kernel.walk(visit).wasInterrupted();
}

static memref::GlobalOp getStatusRecord(ModuleOp module) {
  if (auto record = module.lookupSymbol<memref::GlobalOp>(kStatusRecordName))
    return record;
  auto b =
      ImplicitLocOpBuilder::atBlockBegin(module.getLoc(), module.getBody());
  return memref::GlobalOp::create(
      b, kStatusRecordName, b.getStringAttr("private"),
      MemRefType::get({1}, b.getI32Type()), /*initial_value=*/Attribute(),
      /*constant=*/false, /*alignment=*/IntegerAttr());
}

/// Returns the number of the new assertion.
static uint32_t addAssertion(gpu::GPUFuncOp kernel) {
  Operation *module = kernel->getParentOp();
  SmallVector<Attribute> messages;
  if (auto known = module->getAttrOfType<ArrayAttr>(kAssertionsAttrName))
    llvm::append_range(messages, known);
  Builder b(module);
  messages.push_back(b.getStringAttr(getLocatedMessage(
      kernel.getLoc(),
      "the driver cut this launch's loops short; lavapipe allows a thread "
      "65535 trips in all")));
  module->setAttr(kAssertionsAttrName, b.getArrayAttr(messages));
  return messages.size() - 1;
}

/// Past the limit every loop ends after one trip, and so does this one of two.
static void appendProbe(gpu::GPUFuncOp kernel, Value record) {
  ScalarBuilder b(kernel.front().getTerminator());
  Value opaque = buildOpaqueZero(b);
  auto loop = scf::ForOp::create(
      b, b.i32(0), b.with<arith::AddIOp>(opaque, 2), b.i32(1), b.i32(0),
      [](OpBuilder &body, Location loc, Value trip, ValueRange) {
        scf::YieldOp::create(body, loc, trip);
      });
  Value wasCut = b.make<arith::CmpIOp>(arith::CmpIPredicate::eq,
                                       loop.getResult(0), b.i32(0));
  b.setInsertionPointToStart(scf::IfOp::create(b, wasCut).thenBlock());
  memref::AtomicRMWOp::create(b, arith::AtomicRMWKind::maxu,
                              b.i32(encodeAssertion(addAssertion(kernel))),
                              record, b.integer(b.getIndexType(), 0));
}

namespace {
struct CheckLoopLimitPass
    : tile::impl::CheckLoopLimitPassBase<CheckLoopLimitPass> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    llvm::MapVector<Operation *, SmallVector<gpu::LaunchFuncOp>> launches;
    SymbolTableCollection symbols;
    for (gpu::LaunchFuncOp launch : getKernelLaunches(module)) {
      auto kernel =
          symbols.lookupSymbolIn<gpu::GPUFuncOp>(module, launch.getKernel());
      if (kernel && mayLoop(kernel))
        launches[kernel].push_back(launch);
    }

    for (auto &[op, callers] : launches) {
      memref::GlobalOp record = getStatusRecord(module);
      auto kernel = cast<gpu::GPUFuncOp>(op);
      unsigned last = kernel.getNumArguments();
      if (failed(kernel.insertArgument(last, record.getType(), {},
                                       kernel.getLoc())))
        return signalPassFailure();
      appendProbe(kernel, kernel.getArgument(last));
      for (gpu::LaunchFuncOp launch : callers) {
        ScalarBuilder b(launch);
        launch.getKernelOperandsMutable().append(
            memref::GetGlobalOp::create(b, record.getType(), record.getName())
                .getResult());
      }
    }
  }
};
} // namespace

static bool isFloatZero(Attribute value) {
  if (auto elements = dyn_cast<DenseFPElementsAttr>(value))
    return llvm::any_of(elements, std::mem_fn(&APFloat::isZero));
  auto scalar = dyn_cast<FloatAttr>(value);
  return scalar && scalar.getValue().isZero();
}

static void hideZeros(arith::ConstantOp constant) {
  SmallVector<OpOperand *> uses(llvm::make_pointer_range(constant->getUses()));
  ScalarBuilder b(constant);
  b.setInsertionPointAfter(constant);
  Type element = getElementTypeOrSelf(constant.getType());
  Type bits = b.getIntegerType(element.getIntOrFloatBitWidth());
  Value opaque = b.reinterpret(buildOpaqueZero(b), bits);
  SmallVector<Value> elements = b.split(constant);
  for (Value &value : elements)
    value = b.reinterpret(
        b.make<arith::XOrIOp>(b.reinterpret(value, bits), opaque), element);
  Value hidden = b.join(elements, constant.getType());
  for (OpOperand *use : uses)
    use->set(hidden);
}

namespace {
struct HideZerosPass : tile::impl::HideZerosPassBase<HideZerosPass> {
  void runOnOperation() override {
    SmallVector<arith::ConstantOp> zeros;
    getOperation().walk([&](arith::ConstantOp constant) {
      if (isFloatZero(constant.getValue()))
        zeros.push_back(constant);
    });
    llvm::for_each(zeros, hideZeros);
  }
};
} // namespace
