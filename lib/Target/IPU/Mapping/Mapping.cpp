//===- Mapping.cpp - From launches to placed vertices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Mapping/Mapping.h"

#include "Conversion/GPUForm.h"
#include "Dialect/IPU/IR/IPU.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"
#include "Target/IPU/Mapping/FindFootprint.h"
#include "Target/IPU/Mapping/MovableWindows.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

namespace mlir::tile {
#define GEN_PASS_DEF_ATTACHFOOTPRINTSPASS
#define GEN_PASS_DEF_FINDFOOTPRINTSPASS
#include "Target/IPU/Mapping/Passes.h.inc"
} // namespace mlir::tile

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

/// `[steps, accesses, windows]`. Each is an array with the members of each
/// element, in order, as a dense array.
static constexpr StringLiteral kFootprintAttrName = "ipu.footprint";

static Attribute encode(Builder builder, const Footprint &footprint) {
  SmallVector<Attribute> steps, accesses, windows;
  for (auto [kind, bits, a, b, c] : footprint.steps)
    steps.push_back(builder.getDenseI64ArrayAttr(
        {static_cast<int64_t>(kind), bits, a, b, c}));
  for (const Access &access : footprint.accesses) {
    SmallVector<int64_t> members{access.buffer,  access.elementBytes,
                                 access.isWrite, access.condition,
                                 access.offset,  access.window};
    for (auto [index, extent, size, stride] : access.dimensions)
      members.append({index, extent, size, stride});
    accesses.push_back(builder.getDenseI64ArrayAttr(members));
  }
  for (const MovableWindow &window : footprint.windows) {
    SmallVector<int64_t> members{window.buffer};
    llvm::append_range(members, window.strides);
    windows.push_back(builder.getDenseI64ArrayAttr(members));
  }
  return builder.getArrayAttr({builder.getArrayAttr(steps),
                               builder.getArrayAttr(accesses),
                               builder.getArrayAttr(windows)});
}

static Footprint decode(ArrayAttr attribute) {
  auto getRows = [&](unsigned part) {
    return cast<ArrayAttr>(attribute[part]).getAsRange<DenseI64ArrayAttr>();
  };
  Footprint footprint;
  for (ArrayRef<int64_t> row : getRows(0))
    footprint.steps.push_back({static_cast<Step::Kind>(row[0]),
                               static_cast<uint8_t>(row[1]), row[2], row[3],
                               row[4]});
  for (ArrayRef<int64_t> row : getRows(1)) {
    Access access{row[0], row[1], row[2] != 0, row[3], row[4], {}, row[5]};
    for (row = row.drop_front(6); !row.empty(); row = row.drop_front(4))
      access.dimensions.push_back({row[0], row[1], row[2], row[3]});
    footprint.accesses.push_back(std::move(access));
  }
  for (ArrayRef<int64_t> row : getRows(2))
    footprint.windows.push_back({row[0], row.drop_front()});
  return footprint;
}

/// What a buffer is a view of; any other value itself.
static Value getOrigin(Value value) {
  while (isa<MemRefType>(value.getType()) &&
         isa_and_present<memref::CastOp, memref::ExtractStridedMetadataOp,
                         memref::ReinterpretCastOp>(value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  return value;
}

// A carrier is called with the footprint's parameters, and then with the hidden
// values of its windows. It returns their stand-ins.

static ValueRange getParameters(func::CallOp carrier) {
  return carrier.getOperands().drop_back(carrier.getNumResults());
}

/// Adds the parameters of `footprint` to `kernel`, which `launch` calls.
static void attach(Footprint footprint, func::CallOp carrier,
                   gpu::LaunchFuncOp launch, gpu::GPUFuncOp kernel) {
  Builder builder(kernel);
  unsigned first = kernel.getNumArguments();
  for (Step &step : footprint.steps)
    if (step.kind == Step::Kind::Parameter)
      step.a += first;
  for (Access &access : footprint.accesses)
    access.buffer += first;

  SmallVector<int64_t> standIns(carrier.getNumResults(), -1);
  for (auto [number, operand] : llvm::enumerate(launch.getKernelOperands())) {
    Value origin = getOrigin(operand);
    if (origin.getDefiningOp() == carrier)
      standIns[cast<OpResult>(origin).getResultNumber()] = number;
    if (auto global = origin.getDefiningOp<memref::GetGlobalOp>();
        global && global.getName() == kStatusRecordName)
      kernel->setAttr(kStatusAttrName, builder.getI32IntegerAttr(number));
  }
  for (MovableWindow &window : footprint.windows) {
    window.buffer = standIns[window.buffer];
    for (int64_t &stride : window.strides)
      stride = standIns[stride];
  }

  kernel->setAttr(kFootprintAttrName, encode(builder, footprint));
  // This fails only for function types that cannot be cloned.
  for (Type type : getParameters(carrier).getTypes())
    (void)kernel.insertArgument(kernel.getNumArguments(), type,
                                builder.getDictionaryAttr({}), kernel.getLoc());
}

namespace {
struct FindFootprints : tile::impl::FindFootprintsPassBase<FindFootprints> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(prepareEntries(module, kPrintLogWords)))
      return signalPassFailure();
    SymbolTable symbols(module);
    for (LaunchOp launch : getLaunches(module)) {
      // Conversion reports a launch that is not part of an entry.
      if (!launch.getKernel())
        continue;
      auto [footprint, hostValues, accesses] = findFootprint(launch);
      MovableWindows windows(launch, accesses, footprint);
      ValueRange hidden = windows.getHiddenValues();
      llvm::append_range(hostValues, hidden);
      OpBuilder builder(launch);
      auto carrier = func::FuncOp::create(
          launch.getLoc(), (*launch.getKernel() + "__footprint").str(),
          builder.getFunctionType(ValueRange(hostValues).getTypes(),
                                  hidden.getTypes()));
      carrier.setPrivate();
      carrier->setAttr(kFootprintAttrName, encode(builder, footprint));
      symbols.insert(carrier);
      windows.useStandIns(
          func::CallOp::create(builder, launch.getLoc(), carrier, hostValues)
              .getResults());
    }
  }
};

struct AttachFootprints
    : tile::impl::AttachFootprintsPassBase<AttachFootprints> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTableCollection symbols;
    auto getFootprint = [&](func::CallOp call) {
      Operation *callee =
          symbols.lookupNearestSymbolFrom(call, call.getCalleeAttr());
      return callee ? callee->getAttrOfType<ArrayAttr>(kFootprintAttrName)
                    : nullptr;
    };
    // All versions of a launch come between its call and the next.
    SmallVector<func::CallOp> calls;
    module.walk([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op); call && getFootprint(call))
        calls.push_back(call);
      auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
      if (!launch || calls.empty() ||
          launch.getKernelModuleName() != kKernelModuleName)
        return;
      auto kernel =
          symbols.lookupSymbolIn<gpu::GPUFuncOp>(module, launch.getKernel());
      func::CallOp call = calls.back();
      if (!kernel->hasAttr(kFootprintAttrName))
        attach(decode(getFootprint(call)), call, launch, kernel);
      launch.getKernelOperandsMutable().append(getParameters(call));
    });
    IRRewriter rewriter(&getContext());
    for (func::CallOp call : calls)
      rewriter.replaceOp(call,
                         call.getOperands().take_back(call.getNumResults()));
    for (auto carrier :
         llvm::make_early_inc_range(module.getOps<func::FuncOp>()))
      if (carrier->hasAttr(kFootprintAttrName))
        carrier.erase();
  }
};
} // namespace

FailureOr<std::vector<MappedKernel>>
ipu::mapKernels(gpu::GPUModuleOp module, ArrayRef<VertexInfo> vertices) {
  std::vector<MappedKernel> kernels;
  for (auto [function, vertex] :
       llvm::zip_equal(module.getOps<gpu::GPUFuncOp>(), vertices)) {
    gpu::GPUFuncOp kernel = function;
    auto footprint = kernel->getAttrOfType<ArrayAttr>(kFootprintAttrName);
    if (!footprint)
      return emitError(kernel.getLoc())
             << "what this kernel touches is unknown; the IPU needs it as a "
                "tile.launch";
    MappedKernel &mapped = kernels.emplace_back();
    mapped.vertex = vertex;
    mapped.footprint = decode(footprint);
    mapped.location = "kernel '" + vertex.name + "'";
    if (auto loc = kernel.getLoc()->findInstanceOf<FileLineColLoc>())
      mapped.location = llvm::formatv("{0}:{1}:{2}", loc.getFilename().strref(),
                                      loc.getLine(), loc.getColumn());
    for (Type type : kernel.getArgumentTypes())
      mapped.parameterBytes.push_back(
          isa<MemRefType>(type) ? sizeof(uint64_t) : getElementBytes(type));
    if (auto status = kernel->getAttrOfType<IntegerAttr>(kStatusAttrName))
      mapped.statusParameter = status.getInt();
  }
  return kernels;
}
