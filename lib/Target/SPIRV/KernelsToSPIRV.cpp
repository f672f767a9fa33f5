//===- KernelsToSPIRV.cpp - Kernels to entry points -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/Transforms/Utils.h"
#include "Target/SPIRV/Lowering.h"
#include "Target/SPIRV/Passes.h"

#include "Target/TargetInfo.h"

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
using spirv::BuiltIn;
using spirv::Capability;
using spirv::StorageClass;

//===----------------------------------------------------------------------===//
// Capabilities. Upstream's deduction misses those of buffer addresses.
//===----------------------------------------------------------------------===//

using Capabilities = std::set<Capability>;

static void addNeedsOfType(Type type, StorageClass storage,
                           Capabilities &needs) {
  if (auto pointer = dyn_cast<spirv::PointerType>(type))
    return addNeedsOfType(pointer.getPointeeType(), pointer.getStorageClass(),
                          needs);
  if (auto array = dyn_cast<spirv::ArrayType>(type))
    return addNeedsOfType(array.getElementType(), storage, needs);
  if (!type.isIntOrFloat())
    return;
  bool isUniform = storage == StorageClass::Uniform;
  bool isBuffer = storage == StorageClass::PhysicalStorageBuffer ||
                  storage == StorageClass::StorageBuffer;
  auto addNarrow = [&](Capability value, Capability buffer,
                       Capability uniform) {
    needs.insert({value, isUniform ? uniform : isBuffer ? buffer : value});
  };
  if (getBits(type) == 8)
    addNarrow(Capability::Int8, Capability::StorageBuffer8BitAccess,
              Capability::UniformAndStorageBuffer8BitAccess);
  else if (getBits(type) == 16)
    addNarrow(type.isF16() ? Capability::Float16 : Capability::Int16,
              Capability::StorageBuffer16BitAccess,
              Capability::StorageUniform16);
  else if (type.isF64())
    needs.insert(Capability::Float64);
}

static void addNeedsOfOp(Operation *op, Capabilities &needs) {
  for (Type type : op->getResultTypes())
    addNeedsOfType(type, StorageClass::Function, needs);
  // A variable may outlive all the ops that it was made for.
  if (auto variable = dyn_cast<spirv::GlobalVariableOp>(op)) {
    addNeedsOfType(variable.getType(), StorageClass::Function, needs);
    if (variable.getBuiltIn().value_or("").starts_with("Subgroup"))
      needs.insert(Capability::GroupNonUniform);
  }
  StringRef name = op->getName().stripDialect();
  if (name.starts_with("Atomic") && op->getResultTypes()[0].isInteger(64))
    needs.insert(Capability::Int64Atomics);
  if (auto mode = dyn_cast<spirv::ExecutionModeOp>(op))
    if (mode.getExecutionMode() != spirv::ExecutionMode::LocalSize)
      needs.insert(
          {Capability::RoundingModeRTE, Capability::SignedZeroInfNanPreserve});
  if (name.consume_front("GroupNonUniform"))
    needs.insert({Capability::GroupNonUniform,
                  name.starts_with("Shuffle")
                      ? Capability::GroupNonUniformShuffle
                      : Capability::GroupNonUniformArithmetic});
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
  LogicalResult lower(gpu::GPUFuncOp kernel, int64_t subgroupSize,
                      bool emulatesFusion);

  void declare(int32_t threads);

private:
  Value addVariable(const Twine &name, Type type, StorageClass storage,
                    std::optional<unsigned> binding = std::nullopt);
  Value addSharedMemory(gpu::GPUFuncOp kernel);
  Value readBuiltIn(BuiltIn builtIn, Type type);
  Subgroup bindIds(gpu::GPUFuncOp kernel, int64_t subgroupSize);

  ScalarBuilder b;
  spirv::FuncOp function;
  SmallVector<Attribute> variables;
};

} // namespace

Value EntryPoint::addVariable(const Twine &name, Type type,
                              StorageClass storage,
                              std::optional<unsigned> binding) {
  ImplicitLocOpBuilder global(b.getLoc(), function);
  auto variable = spirv::GlobalVariableOp::create(
      global, spirv::PointerType::get(type, storage),
      (function.getName() + "__" + name).str(), FlatSymbolRefAttr());
  if (binding) {
    variable.setDescriptorSet(0);
    variable.setBinding(binding);
  }
  variables.push_back(SymbolRefAttr::get(variable));
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(&function.front());
  return spirv::AddressOfOp::create(b, variable);
}

/// Returns null if the kernel uses none.
Value EntryPoint::addSharedMemory(gpu::GPUFuncOp kernel) {
  int64_t bytes = countSharedBytes(kernel);
  if (bytes == 0)
    return nullptr;
  Type unit = getSharedUnit(kernel.getWorkgroupAttributions().front());
  return addVariable("shared",
                     spirv::ArrayType::get(
                         unit, llvm::divideCeil(bytes, getStoredBytes(unit))),
                     StorageClass::Workgroup);
}

Value EntryPoint::readBuiltIn(BuiltIn builtIn, Type type) {
  StringRef name = spirv::stringifyBuiltIn(builtIn);
  Value pointer = addVariable(name, type, StorageClass::Input);
  cast<spirv::GlobalVariableOp>(function->getPrevNode()).setBuiltIn(name);
  return spirv::LoadOp::create(b, pointer);
}

Subgroup EntryPoint::bindIds(gpu::GPUFuncOp kernel, int64_t subgroupSize) {
  Type i32 = b.getI32Type();
  bool usesLanes = false;
  kernel.walk([&](Operation *op) {
    if (isa<gpu::ShuffleOp, gpu::SubgroupMmaComputeOp, gpu::SubgroupReduceOp>(
            op))
      usesLanes = true;
  });
  // Vulkan does not say which lane an invocation's index is.
  Value thread, lane;
  if (usesLanes) {
    Value first = b.with<arith::MulIOp>(readBuiltIn(BuiltIn::SubgroupId, i32),
                                        subgroupSize);
    lane = readBuiltIn(BuiltIn::SubgroupLocalInvocationId, i32);
    thread = b.make<arith::AddIOp>(first, lane);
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
  return {subgroupSize, lane};
}

LogicalResult EntryPoint::lower(gpu::GPUFuncOp kernel, int64_t subgroupSize,
                                bool emulatesFusion) {
  std::unique_ptr<Buffers> buffers = lowerParameters(
      b, kernel, std::bind_front(&EntryPoint::addVariable, this));
  Value shared = addSharedMemory(kernel);
  Subgroup subgroup = bindIds(kernel, subgroupSize);
  Block &body = kernel.front();
  b.getBlock()->getOperations().splice(b.getInsertionPoint(),
                                       body.getOperations(), body.begin(),
                                       body.getTerminator()->getIterator());
  if (failed(lowerCooperation(function, *buffers, subgroup)))
    return failure();
  lowerControlFlow(function);
  if (failed(lowerMemory(function, *buffers, shared)))
    return failure();
  scalarize(function);
  eraseDeadOps(function);
  if (emulatesFusion)
    emulateFusion(function);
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

FailureOr<SmallVector<SmallVector<uint32_t, 0>>>
tile::serializeKernels(gpu::GPUModuleOp kernels, Location loc) {
  SmallVector<spirv::ModuleOp> modules;
  if (kernels)
    llvm::append_range(modules, kernels.getOps<spirv::ModuleOp>());
  OwningOpRef<spirv::ModuleOp> empty;
  if (modules.empty()) {
    OpBuilder builder(loc.getContext());
    empty = createModule(builder, loc);
    // A module must have an entry point.
    EntryPoint(*empty, loc, "tile__nothing").declare(/*threads=*/1);
    declareNeeds(*empty);
    modules.push_back(*empty);
  }
  SmallVector<SmallVector<uint32_t, 0>> binaries;
  for (spirv::ModuleOp module : modules)
    if (failed(spirv::serialize(module, binaries.emplace_back())))
      return failure();
  return binaries;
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
                                    const TargetInfo &target,
                                    bool emulatesFusion) {
  auto builder = OpBuilder::atBlockEnd(kernels.getBody());
  spirv::ModuleOp module;
  for (auto kernel : kernels.getOps<gpu::GPUFuncOp>()) {
    if (failed(checkForm(kernel)))
      return failure();
    // Bindings would clash with those of other kernels.
    if (!module || kernel->hasAttr(kBindingsAttrName))
      module = createModule(builder, kernels.getLoc());
    EntryPoint entry(module, kernel.getLoc(), kernel.getName());
    if (failed(entry.lower(kernel, target.subgroupSize, emulatesFusion)))
      return failure();
    entry.declare(kernel.getKnownBlockSize()->front());
  }
  for (auto table :
       llvm::make_early_inc_range(kernels.getOps<memref::GlobalOp>()))
    table.erase();
  llvm::for_each(kernels.getOps<spirv::ModuleOp>(), declareNeeds);
  return success();
}

namespace {
struct ConvertKernelsToSPIRVPass
    : tile::impl::ConvertKernelsToSPIRVPassBase<ConvertKernelsToSPIRVPass> {
  using Base::Base;

  void runOnOperation() override {
    const TargetInfo *target = lookupTarget(chip, getOperation().getLoc());
    if (!target || failed(convertKernels(getOperation(), *target, emulateFMA)))
      signalPassFailure();
  }
};
} // namespace
