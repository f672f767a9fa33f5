//===- KernelsToSPIRV.cpp - Kernels to entry points -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/SPIRV/Lowering.h"
#include "Target/SPIRV/Passes.h"

#include "Runtime/SpirvABI.h"
#include "Target/TargetInfo.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Target/SPIRV/Serialization.h"

#include <set>

namespace mlir::tile {
#define GEN_PASS_DEF_CONVERTKERNELSTOSPIRVPASS
#include "Target/SPIRV/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::runtime;
using spirv::BuiltIn;
using spirv::Capability;
using spirv::StorageClass;

//===----------------------------------------------------------------------===//
// Capabilities. Upstream's deduction misses those of buffer addresses.
//===----------------------------------------------------------------------===//

using Capabilities = std::set<Capability>;

static void addNeedsOfType(Type type, Capabilities &needs) {
  if (auto pointer = dyn_cast<spirv::PointerType>(type)) {
    Type element = getElementTypeOrSelf(pointer.getPointeeType());
    if (pointer.getStorageClass() != StorageClass::PhysicalStorageBuffer)
      return addNeedsOfType(element, needs);
    if (getBits(element) == 8)
      needs.insert(Capability::StorageBuffer8BitAccess);
    if (getBits(element) == 16)
      needs.insert(Capability::StorageBuffer16BitAccess);
  } else if (auto array = dyn_cast<spirv::ArrayType>(type)) {
    addNeedsOfType(array.getElementType(), needs);
  } else if (type.isInteger(8) || type.isInteger(16)) {
    needs.insert(type.isInteger(8) ? Capability::Int8 : Capability::Int16);
  } else if (type.isF16() || type.isF64()) {
    needs.insert(type.isF16() ? Capability::Float16 : Capability::Float64);
  }
}

static void addNeedsOfOp(Operation *op, Capabilities &needs) {
  for (Type type : op->getResultTypes())
    addNeedsOfType(type, needs);
  StringRef name = op->getName().stripDialect();
  if (name.starts_with("Atomic") && op->getResultTypes()[0].isInteger(64))
    needs.insert(Capability::Int64Atomics);
  if (auto mode = dyn_cast<spirv::ExecutionModeOp>(op))
    if (mode.getExecutionMode() != spirv::ExecutionMode::LocalSize)
      needs.insert(
          {Capability::RoundingModeRTE, Capability::SignedZeroInfNanPreserve});
  if (!name.starts_with("GroupNonUniform"))
    return;
  needs.insert(Capability::GroupNonUniform);
  if (isa<spirv::GroupNonUniformShuffleOp, spirv::GroupNonUniformShuffleXorOp>(
          op))
    needs.insert(Capability::GroupNonUniformShuffle);
  else if (name.starts_with("GroupNonUniformShuffle"))
    needs.insert(Capability::GroupNonUniformShuffleRelative);
  else
    needs.insert(Capability::GroupNonUniformArithmetic);
}

static void declareNeeds(spirv::ModuleOp module) {
  Capabilities needs = {Capability::Shader, Capability::Int64,
                        Capability::PhysicalStorageBufferAddresses,
                        Capability::VulkanMemoryModel,
                        Capability::VulkanMemoryModelDeviceScope};
  module.walk([&](Operation *op) { addNeedsOfOp(op, needs); });
  module.setVceTripleAttr(spirv::VerCapExtAttr::get(
      spirv::Version::V_1_5, llvm::to_vector(needs),
      ArrayRef<spirv::Extension>(), module.getContext()));
}

//===----------------------------------------------------------------------===//
// Entry points
//===----------------------------------------------------------------------===//

static spirv::ModuleOp createModule(OpBuilder &builder, Location loc) {
  return spirv::ModuleOp::create(
      builder, loc, spirv::AddressingModel::PhysicalStorageBuffer64,
      spirv::MemoryModel::Vulkan);
}

static void eraseDeadOps(Operation *root) {
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (op->getNumRegions() == 0 && isOpTriviallyDead(op))
      op->erase();
  });
}

namespace {

/// Builds one entry point at the end of a module.
class EntryPoint {
public:
  EntryPoint(spirv::ModuleOp module, Location loc, StringRef name)
      : b(loc, module.getContext()) {
    b.setInsertionPointToEnd(module.getBody());
    function = spirv::FuncOp::create(b, name, b.getFunctionType({}, {}));
    b.setInsertionPointToStart(function.addEntryBlock());
    b.setInsertionPoint(spirv::ReturnOp::create(b));
  }

  /// Takes the body of `kernel`.
  LogicalResult lower(gpu::GPUFuncOp kernel, int64_t subgroupSize);

  void declare(int32_t threads);

private:
  Value addVariable(StringRef name, Type type, StorageClass storage);
  Value readBuiltIn(BuiltIn builtIn, Type type);
  SmallVector<Value> readSlots(uint32_t count);
  KernelMemory bindArguments(gpu::GPUFuncOp kernel);
  void bindIds(gpu::GPUFuncOp kernel, int64_t subgroupSize);

  ScalarBuilder b;
  spirv::FuncOp function;
  SmallVector<Attribute> variables;
};

} // namespace

Value EntryPoint::addVariable(StringRef name, Type type, StorageClass storage) {
  ImplicitLocOpBuilder global(b.getLoc(), function);
  auto variable = spirv::GlobalVariableOp::create(
      global, spirv::PointerType::get(type, storage),
      (function.getName() + "__" + name).str(), FlatSymbolRefAttr());
  variables.push_back(SymbolRefAttr::get(variable));
  return spirv::AddressOfOp::create(b, variable);
}

Value EntryPoint::readBuiltIn(BuiltIn builtIn, Type type) {
  StringRef name = spirv::stringifyBuiltIn(builtIn);
  Value pointer = addVariable(name, type, StorageClass::Input);
  cast<spirv::GlobalVariableOp>(function->getPrevNode()).setBuiltIn(name);
  return spirv::LoadOp::create(b, pointer);
}

/// Returns the slot of each parameter, as an i64.
SmallVector<Value> EntryPoint::readSlots(uint32_t count) {
  if (count == 0)
    return {};
  Type i64 = b.getI64Type();
  uint32_t numPushed = std::min(count, spirv_abi::kPushConstantSlots);
  auto offsets = llvm::map_to_vector(llvm::seq(numPushed), [](uint32_t slot) {
    return slot * spirv_abi::kSlotBytes;
  });
  Value pushed = addVariable(
      "parameters",
      spirv::StructType::get(SmallVector<Type>(numPushed, i64), offsets),
      StorageClass::PushConstant);
  SmallVector<Value> slots;
  for (uint32_t slot : llvm::seq(numPushed)) {
    Value member =
        spirv::ConstantOp::create(b, b.getI32Type(), b.getI32IntegerAttr(slot));
    slots.push_back(spirv::LoadOp::create(
        b, spirv::AccessChainOp::create(b, pushed, member)));
  }
  if (count == spirv_abi::getNumPushedParameters(count))
    return slots;

  Value rest = slots.pop_back_val();
  for (int64_t offset = 0; slots.size() < count;
       offset += spirv_abi::kSlotBytes) {
    Value pointer = spirv::ConvertUToPtrOp::create(
        b, spirv::PointerType::get(i64, StorageClass::PhysicalStorageBuffer),
        b.with<arith::AddIOp>(rest, offset));
    slots.push_back(spirv::LoadOp::create(
        b, pointer,
        b.getAttr<spirv::MemoryAccessAttr>(spirv::MemoryAccess::Aligned),
        b.getI32IntegerAttr(spirv_abi::kSlotBytes)));
  }
  return slots;
}

KernelMemory EntryPoint::bindArguments(gpu::GPUFuncOp kernel) {
  KernelMemory memory;
  for (auto [number, slot] :
       llvm::enumerate(readSlots(kernel.getFunctionType().getNumInputs()))) {
    BlockArgument argument = kernel.getArgument(number);
    if (!isa<MemRefType>(argument.getType())) {
      argument.replaceAllUsesWith(b.reinterpret(slot, argument.getType()));
      continue;
    }
    memory.addresses[argument] = slot;
    if (kernel.getArgAttr(number, LLVM::LLVMDialect::getReadonlyAttrName()) &&
        kernel.getArgAttr(number, LLVM::LLVMDialect::getNoAliasAttrName()))
      memory.constantBuffers.insert(argument);
  }
  if (int64_t bytes = getSharedBytes(kernel)) {
    Type unit = getSharedUnit(kernel.getWorkgroupAttributions().front());
    memory.shared = addVariable(
        "shared",
        spirv::ArrayType::get(unit, llvm::divideCeil(bytes, getBits(unit) / 8)),
        StorageClass::Workgroup);
  }
  return memory;
}

void EntryPoint::bindIds(gpu::GPUFuncOp kernel, int64_t subgroupSize) {
  Type i32 = b.getI32Type();
  bool usesLanes = false;
  kernel.walk([&](Operation *op) {
    usesLanes |= isa<gpu::ShuffleOp, gpu::SubgroupReduceOp>(op);
  });
  // Vulkan does not say which lane an invocation's index is.
  Value thread;
  if (usesLanes) {
    Value first = b.with<arith::MulIOp>(readBuiltIn(BuiltIn::SubgroupId, i32),
                                        subgroupSize);
    thread = b.make<arith::AddIOp>(
        first, readBuiltIn(BuiltIn::SubgroupLocalInvocationId, i32));
  } else {
    thread = readBuiltIn(BuiltIn::LocalInvocationIndex, i32);
  }
  Value program = readBuiltIn(BuiltIn::WorkgroupId, VectorType::get({3}, i32));
  kernel.walk([&](Operation *op) {
    Value id;
    if (auto threadId = dyn_cast<gpu::ThreadIdOp>(op))
      id = threadId.getDimension() == gpu::Dimension::x ? thread : b.i32(0);
    else if (auto blockId = dyn_cast<gpu::BlockIdOp>(op))
      id = spirv::CompositeExtractOp::create(
          b, program, static_cast<int32_t>(blockId.getDimension()));
    if (id)
      replaceOp(op, b.make<arith::IndexCastOp>(b.getIndexType(), id));
  });
}

LogicalResult EntryPoint::lower(gpu::GPUFuncOp kernel, int64_t subgroupSize) {
  KernelMemory memory = bindArguments(kernel);
  bindIds(kernel, subgroupSize);
  Block &body = kernel.front();
  b.getBlock()->getOperations().splice(b.getInsertionPoint(),
                                       body.getOperations(), body.begin(),
                                       body.getTerminator()->getIterator());
  if (failed(lowerCooperation(function, memory, subgroupSize)))
    return failure();
  lowerControlFlow(function);
  if (failed(lowerMemory(function, memory)))
    return failure();
  scalarize(function);
  eraseDeadOps(function);
  expandArithmetic(function);
  // An expansion may have a loop.
  lowerControlFlow(function);
  eraseDeadOps(function);
  return lowerValues(function);
}

void EntryPoint::declare(int32_t threads) {
  b.setInsertionPointAfter(function);
  spirv::EntryPointOp::create(b, spirv::ExecutionModel::GLCompute, function,
                              variables);
  spirv::ExecutionModeOp::create(b, function, spirv::ExecutionMode::LocalSize,
                                 ArrayRef{threads, 1, 1});
  std::set<int32_t> floatWidths;
  function.walk([&](Operation *op) {
    for (Type type : op->getResultTypes())
      if (isa<FloatType>(type))
        floatWidths.insert(getBits(type));
  });
  for (int32_t width : floatWidths)
    for (auto mode : {spirv::ExecutionMode::RoundingModeRTE,
                      spirv::ExecutionMode::SignedZeroInfNanPreserve})
      spirv::ExecutionModeOp::create(b, function, mode, width);
}

LogicalResult tile::serializeKernels(gpu::GPUModuleOp kernels, Location loc,
                                     SmallVectorImpl<uint32_t> &words) {
  if (kernels)
    return spirv::serialize(*kernels.getOps<spirv::ModuleOp>().begin(), words);
  // A module must have an entry point.
  OpBuilder builder(loc.getContext());
  OwningOpRef<spirv::ModuleOp> module = createModule(builder, loc);
  EntryPoint(*module, loc, "tile__nothing").declare(/*threads=*/1);
  declareNeeds(*module);
  return spirv::serialize(*module, words);
}

static LogicalResult checkForm(gpu::GPUFuncOp kernel) {
  for (Type type : kernel.getArgumentTypes()) {
    auto buffer = dyn_cast<MemRefType>(type);
    if (buffer ? buffer.getRank() > 1 || !buffer.isLastDimUnitStride()
               : !type.isIntOrIndexOrFloat())
      return kernel.emitError("expected scalars and flat buffers, but got ")
             << type;
  }
  if (kernel.isKernel() && kernel.getKnownBlockSize() &&
      kernel.getBody().hasOneBlock() &&
      kernel.getNumWorkgroupAttributions() <= 1 &&
      kernel.getNumPrivateAttributions() == 0)
    return success();
  return kernel.emitError("expected a kernel with a known block size, and no "
                          "attribution but one workgroup buffer of bytes");
}

static LogicalResult convertKernels(gpu::GPUModuleOp kernels,
                                    const TargetInfo &target) {
  auto builder = OpBuilder::atBlockEnd(kernels.getBody());
  spirv::ModuleOp module = createModule(builder, kernels.getLoc());
  for (auto kernel : kernels.getOps<gpu::GPUFuncOp>()) {
    if (failed(checkForm(kernel)))
      return failure();
    EntryPoint entry(module, kernel.getLoc(), kernel.getName());
    if (failed(entry.lower(kernel, target.subgroupSize)))
      return failure();
    entry.declare(kernel.getKnownBlockSize()->front());
  }
  for (auto table :
       llvm::make_early_inc_range(kernels.getOps<memref::GlobalOp>()))
    table.erase();
  declareNeeds(module);
  return success();
}

namespace {
struct ConvertKernelsToSPIRVPass
    : tile::impl::ConvertKernelsToSPIRVPassBase<ConvertKernelsToSPIRVPass> {
  using Base::Base;

  void runOnOperation() override {
    const TargetInfo *target = lookupTarget(chip, getOperation().getLoc());
    if (!target || failed(convertKernels(getOperation(), *target)))
      signalPassFailure();
  }
};
} // namespace
