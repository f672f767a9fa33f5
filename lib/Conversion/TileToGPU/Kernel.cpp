//===- Kernel.cpp - A kernel's signature, memory and call -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/Kernel.h"

#include "Analysis/Accesses.h"
#include "Analysis/Hazards.h"
#include "Conversion/GPUForm.h"
#include "Conversion/OccupancyRange.h"
#include "Conversion/TileToGPU/Host.h"
#include "Conversion/TileToGPU/PrivateArrays.h"
#include "Dialect/Tile/IR/OccupancyGoal.h"
#include "Dialect/Tile/IR/TilePanels.h"
#include "Dialect/Tile/Transforms/Staging.h"
#include "Dialect/Tile/Transforms/Utils.h"

#include "mlir/Dialect/LLVMIR/NVVMDialect.h"

using namespace mlir;
using namespace mlir::tile;

static MemRefType getArrayType(Type element, int64_t count,
                               gpu::AddressSpace space) {
  return MemRefType::get(
      {count}, getStorageType(element), MemRefLayoutAttrInterface(),
      gpu::AddressSpaceAttr::get(element.getContext(), space));
}

static int64_t getSharedEnd(LaunchOp launch) {
  int64_t bytes = 0;
  launch.walk([&](SharedAllocOp buffer) {
    bytes =
        std::max<int64_t>(bytes, buffer.getOffset() + getSharedBytes(buffer));
  });
  return bytes;
}

Kernel::Kernel(LaunchOp launch, int64_t programThreads, KernelModule &module,
               BoundsAnalysis &analysis, const TargetInfo &target)
    : launch(launch), programThreads(programThreads), module(module),
      bounds(analysis.at(launch)), target(target),
      prologue(launch.getContext()) {
  Location loc = launch.getLoc();
  if (target.hasTensorCopies && !launch.getOps<ProducerOp>().empty())
    roles = Roles::plan(launch, getSharedEnd(launch), target);
  auto threads = static_cast<int32_t>(getWorkgroupThreads());
  function = gpu::GPUFuncOp::create(prologue, loc,
                                    launch.getKernel().value_or("kernel"),
                                    prologue.getFunctionType({}, {}));
  function->setAttr(gpu::GPUDialect::getKernelFuncAttrName(),
                    prologue.getUnitAttr());
  function.setKnownBlockSizeAttr(
      prologue.getDenseI32ArrayAttr({threads, 1, 1}));
  if (Attribute goal = launch->getAttr(kOccupancyAttrName))
    function->setAttr(kOccupancyAttrName, goal);
  module.insert(function);

  // The prologue grows before this marker, and the body after it.
  prologue.setInsertionPointToStart(&function.front());
  threadId = ownThreadId = gpu::ThreadIdOp::create(
      prologue, loc, gpu::Dimension::x, prologue.getIndexAttr(threads));
  if (programThreads < threads)
    threadId = IndexBuilder(prologue, loc).remU(threadId, programThreads);
  if (programThreads < threads && !roles)
    function->setAttr(
        kProgramThreadsAttrName,
        prologue.getI32IntegerAttr(static_cast<int32_t>(programThreads)));
  Operation *marker = arith::ConstantIndexOp::create(prologue, loc, 0);
  gpu::ReturnOp::create(prologue, loc);
  prologue.setInsertionPoint(marker);

  launch.walk([&](Operation *op) {
    if (Value memref = getAccessedMemRef(op); memref && isWrite(op))
      writtenRoots.insert(getRoot(memref));
  });
  reserveSharedMemory();
  reserveRegisters();
}

int64_t Kernel::getWorkgroupThreads() {
  return static_cast<int64_t>(*launch.getThreads()) +
         (roles ? roles->producerThreads : 0);
}

void Kernel::reserveSharedMemory() {
  int64_t bytes = getSharedEnd(launch), alignment = 0;
  if (bytes == 0)
    return;
  sharedMemory = function.addWorkgroupAttribution(
      getArrayType(prologue.getI8Type(), bytes, gpu::AddressSpace::Workgroup),
      launch.getLoc());
  launch.walk([&](SharedAllocOp buffer) {
    alignment = std::max(alignment, getSharedAlignment(buffer, target));
  });
  if (alignment > target.maxAccessBytes)
    function.setWorkgroupAttributionAttr(
        0, prologue.getStringAttr(LLVM::LLVMDialect::getAlignAttrName()),
        prologue.getI64IntegerAttr(alignment));
}

/// Sums that are still running cannot be spilled, and the roles can only trade
/// the registers that they start with.
void Kernel::reserveRegisters() {
  if (int64_t sums = countSumRegisters(launch))
    function->setAttr(kSumRegistersAttrName,
                      prologue.getI32IntegerAttr(static_cast<int32_t>(sums)));
  if (!roles && !hasDirectProduct(*launch.getBody(), target))
    return;
  function->setAttr(kFixedRegistersAttrName, prologue.getUnitAttr());
  if (!roles)
    return;
  int64_t occupancy =
      target.getOccupancy(getWorkgroupThreads() * roles->programsPerCore);
  setOccupancyRange(function, {occupancy, occupancy});
  // Upstream's lowering passes this one on.
  function->setAttr(
      NVVM::NVVMDialect::getMaxnregAttrName(),
      prologue.getI32IntegerAttr(static_cast<int32_t>(roles->startRegisters)));
}

Value Kernel::addParameter(Type type, ArrayRef<NamedAttribute> attributes,
                           HostValue hostValue) {
  unsigned position = hostValues.size();
  hostValues.push_back(std::move(hostValue));
  // This fails only for function types that cannot be cloned.
  (void)function.insertArgument(
      position, type, prologue.getDictionaryAttr(attributes), launch.getLoc());
  return function.getArgument(position);
}

NamedAttribute Kernel::getRangeAttr(int64_t min, int64_t max) {
  return prologue.getNamedAttr(kRangeAttrName,
                               prologue.getDenseI64ArrayAttr({min, max}));
}

Value Kernel::capture(Quantity quantity) {
  Value &captured = scalars[quantity];
  if (captured)
    return captured;
  Location loc = launch.getLoc();
  Type type = quantity.getKind() == Quantity::Kind::Value
                  ? quantity.getValue().getType()
                  : prologue.getIndexType();
  SmallVector<NamedAttribute> attributes;
  if (type.isIntOrIndex()) {
    IntegerFacts facts = bounds.getFacts(quantity);
    if (std::optional<int64_t> constant = facts.getConstant())
      return captured = createIntConstant(prologue, loc, type, *constant);
    if (!facts.getRange().isFullSet())
      attributes.push_back(getRangeAttr(facts.getMin(), facts.getMax()));
  } else if (auto constant =
                 quantity.getValue().getDefiningOp<arith::ConstantOp>()) {
    return captured = prologue.clone(*constant)->getResult(0);
  }
  return captured =
             addParameter(type, attributes, [=](OpBuilder &host, ValueRange) {
               return quantity.materialize(host, loc);
             });
}

bool Kernel::isInvariant(Value root) {
  return llvm::all_of(writtenRoots, [&](Value written) {
    return bounds.getOverlap(root, written) == Overlap::None;
  });
}

Value Kernel::captureBuffer(Value root) {
  Value &captured = buffers[root];
  if (captured)
    return captured;
  // A written buffer is never `noalias`: LLVM would take that to mean that no
  // other thread touches it, and move its accesses across barriers.
  SmallVector<NamedAttribute> attributes;
  if (isInvariant(root))
    for (StringRef name : {"llvm.noalias", "llvm.readonly"})
      attributes.push_back(prologue.getNamedAttr(name, prologue.getUnitAttr()));
  return captured =
             addParameter(getFlatType(cast<MemRefType>(root.getType())),
                          attributes, [=](OpBuilder &host, ValueRange) {
                            return buildFlatView({host, root.getLoc()}, root);
                          });
}

Value Kernel::captureStatusRecord() {
  if (statusRecord)
    return statusRecord;
  memref::GlobalOp record = module.getStatusRecord();
  auto read = [=](OpBuilder &host, ValueRange) mutable {
    return buildFlatView({host, record.getLoc()},
                         memref::GetGlobalOp::create(host, record.getLoc(),
                                                     record.getType(),
                                                     record.getName()));
  };
  return statusRecord = addParameter(getFlatType(record.getType()), {}, read);
}

Value Kernel::captureDescriptor(Value memref, ArrayRef<unsigned> order,
                                int64_t rows, int64_t columns) {
  Location loc = launch.getLoc();
  SmallVector<int64_t> box(order.size() - 2, 1);
  box.append({rows, columns});
  Type type = getDescriptorType(box, getElementTypeOrSelf(memref));
  auto describe = [=, order = SmallVector<unsigned>(order)](OpBuilder &host,
                                                            ValueRange) {
    return buildDescriptor({host, loc}, memref, order, type);
  };
  return UnrealizedConversionCastOp::create(
             prologue, loc, LLVM::LLVMPointerType::get(loc.getContext()),
             addParameter(type, {}, describe))
      .getResult(0);
}

Value Kernel::getSubgroupId() {
  if (subgroupId)
    return subgroupId;
  IndexBuilder build(prologue, launch.getLoc());
  Value own =
      arith::IndexCastOp::create(prologue, build.loc, prologue.getI32Type(),
                                 build.divU(ownThreadId, target.subgroupSize));
  Value ofFirstLane =
      gpu::ShuffleOp::create(prologue, build.loc, own, /*offset=*/0,
                             static_cast<int32_t>(target.subgroupSize),
                             gpu::ShuffleMode::IDX)
          .getShuffleResult();
  return subgroupId = build.toIndex(ofFirstLane);
}

int64_t Kernel::getMaxGrid(unsigned axis) {
  return target.getMaxGrid(axis, getWorkgroupThreads());
}

bool Kernel::splitsGrid(unsigned axis) {
  return bounds.getFacts(launch.getGrid()[axis]).getMax() > getMaxGrid(axis);
}

Value Kernel::getProgramId(unsigned axis) {
  IndexBuilder build(prologue, launch.getLoc());
  int64_t extent =
      std::max<int64_t>(bounds.getFacts(launch.getGrid()[axis]).getMax(), 1);
  Value id = gpu::BlockIdOp::create(
      prologue, build.loc, static_cast<gpu::Dimension>(axis),
      prologue.getIndexAttr(std::min(extent, getMaxGrid(axis))));
  if (!splitsGrid(axis))
    return id;
  return build.add(id, addParameter(prologue.getIndexType(),
                                    getRangeAttr(0, extent - 1),
                                    [=](OpBuilder &, ValueRange gridOffsets) {
                                      return gridOffsets[axis];
                                    }));
}

Value Kernel::allocatePrivate(Location loc, Type element, int64_t count) {
  return memref::AllocaOp::create(
      prologue, loc, getArrayType(element, count, gpu::AddressSpace::Private),
      prologue.getI64IntegerAttr(target.maxAccessBytes));
}

Value Kernel::getSharedView(SharedAllocOp buffer) {
  Type element = buffer.getType().getElementType();
  Value offset = arith::ConstantIndexOp::create(prologue, buffer.getLoc(),
                                                buffer.getOffset());
  return memref::ViewOp::create(
      prologue, buffer.getLoc(),
      getArrayType(element, getSharedBytes(buffer) / getElementBytes(element),
                   gpu::AddressSpace::Workgroup),
      sharedMemory, offset, /*sizes=*/ValueRange());
}

void Kernel::buildCall() {
  OpBuilder host(launch);
  IndexBuilder build(host, launch.getLoc());
  Value one = build.get(1);
  SmallVector<Value> offsets, extents(3, one);
  Value zero = build.get(0), hasPrograms = build.getTrue();
  for (Value extent : launch.getGrid())
    hasPrograms = build.both(hasPrograms, build.lt(zero, extent));
  host.setInsertionPointToStart(
      scf::IfOp::create(host, build.loc, hasPrograms, /*withElseRegion=*/false)
          .thenBlock());

  // An axis that may pass the hardware's limit adds a loop over its parts.
  for (auto [axis, extent] : llvm::enumerate(launch.getGrid())) {
    offsets.push_back(zero);
    extents[axis] = extent;
    if (!splitsGrid(axis))
      continue;
    Value limit = build.get(getMaxGrid(axis));
    auto parts = scf::ForOp::create(host, build.loc, zero, extent, limit);
    host.setInsertionPointToStart(parts.getBody());
    offsets[axis] = parts.getInductionVar();
    extents[axis] = build.min(build.sub(extent, offsets[axis]), limit);
  }
  SmallVector<Value> arguments = llvm::map_to_vector(
      hostValues, [&](const HostValue &value) { return value(host, offsets); });
  Value threads = build.get(getWorkgroupThreads());
  gpu::LaunchFuncOp::create(host, build.loc, function,
                            gpu::KernelDim3{extents[0], extents[1], extents[2]},
                            gpu::KernelDim3{threads, one, one},
                            /*dynamicSharedMemorySize=*/nullptr, arguments);
}

LogicalResult Kernel::finish() {
  if (countPrivateBytes(function) > target.maxPrivateBytes)
    sharePrivateArrays(function);
  if (int64_t privateBytes = countPrivateBytes(function);
      privateBytes > target.maxPrivateBytes)
    return launch.emitError()
           << "each thread would keep " << privateBytes
           << " bytes of tiles, but " << target.chip << " allows "
           << target.maxPrivateBytes << "; use smaller tiles"
           << (target.hasFixedThreads || programThreads == target.maxThreads
                   ? ""
                   : " or more threads");

  BitVector unused(hostValues.size());
  SmallVector<HostValue> used;
  for (auto [position, value] : llvm::enumerate(hostValues)) {
    unused[position] = function.getArgument(position).use_empty();
    if (!unused[position])
      used.push_back(std::move(value));
  }
  hostValues = std::move(used);
  if (failed(function.eraseArguments(unused)))
    return failure();
  buildCall();
  return success();
}
