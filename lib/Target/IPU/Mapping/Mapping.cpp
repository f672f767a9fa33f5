//===- Mapping.cpp - From launches to placed vertices ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Mapping/Mapping.h"

#include "Conversion/GPUForm.h"
#include "Dialect/Tile/Transforms/Transforms.h"
#include "Dialect/Tile/Transforms/Utils.h"
#include "Target/IPU/Mapping/FindFootprint.h"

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

/// `[steps, accesses]`. Each is an array with the members of each element, in
/// order, as a dense array.
static constexpr StringLiteral kFootprintAttrName = "ipu.footprint";
/// On a kernel, the number of the parameter that is the status record.
static constexpr StringLiteral kStatusAttrName = "ipu.status_parameter";

static Attribute encode(Builder builder, const Footprint &footprint) {
  SmallVector<Attribute> steps, accesses;
  for (auto [kind, bits, a, b, c] : footprint.steps)
    steps.push_back(builder.getDenseI64ArrayAttr(
        {static_cast<int64_t>(kind), bits, a, b, c}));
  for (const Access &access : footprint.accesses) {
    SmallVector<int64_t> members{access.buffer, access.elementBytes,
                                 access.isWrite, access.condition,
                                 access.offset};
    for (auto [index, extent, size, stride] : access.dimensions)
      members.append({index, extent, size, stride});
    accesses.push_back(builder.getDenseI64ArrayAttr(members));
  }
  return builder.getArrayAttr(
      {builder.getArrayAttr(steps), builder.getArrayAttr(accesses)});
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
    Access access{row[0], row[1], row[2] != 0, row[3], row[4], {}};
    for (row = row.drop_front(5); !row.empty(); row = row.drop_front(4))
      access.dimensions.push_back({row[0], row[1], row[2], row[3]});
    footprint.accesses.push_back(std::move(access));
  }
  return footprint;
}

/// The global that a buffer is a view of; null if there is none.
static memref::GetGlobalOp findGlobal(Value buffer) {
  Operation *source = buffer.getDefiningOp();
  while (isa_and_present<memref::CastOp, memref::ExtractStridedMetadataOp,
                         memref::ReinterpretCastOp>(source))
    source = source->getOperand(0).getDefiningOp();
  return dyn_cast_if_present<memref::GetGlobalOp>(source);
}

/// Adds the parameters of `footprint` to `kernel`, which `launch` calls.
static void attach(Footprint footprint, TypeRange parameters,
                   gpu::LaunchFuncOp launch, gpu::GPUFuncOp kernel) {
  Builder builder(kernel);
  unsigned first = kernel.getNumArguments();
  for (Step &step : footprint.steps)
    if (step.kind == Step::Kind::Parameter)
      step.a += first;
  for (Access &access : footprint.accesses)
    access.buffer += first;
  for (auto [number, operand] : llvm::enumerate(launch.getKernelOperands())) {
    memref::GetGlobalOp global = findGlobal(operand);
    if (global && global.getName() == kStatusRecordName)
      kernel->setAttr(kStatusAttrName, builder.getI32IntegerAttr(number));
  }
  kernel->setAttr(kFootprintAttrName, encode(builder, footprint));
  // This fails only for function types that cannot be cloned.
  for (Type type : parameters)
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
      SmallVector<Value> hostValues;
      Footprint footprint = findFootprint(launch, hostValues);
      OpBuilder builder(launch);
      auto carrier = func::FuncOp::create(
          launch.getLoc(), (*launch.getKernel() + "__footprint").str(),
          builder.getFunctionType(ValueRange(hostValues).getTypes(), {}));
      carrier.setPrivate();
      carrier->setAttr(kFootprintAttrName, encode(builder, footprint));
      symbols.insert(carrier);
      func::CallOp::create(builder, launch.getLoc(), carrier, hostValues);
    }
  }
};

struct AttachFootprints
    : tile::impl::AttachFootprintsPassBase<AttachFootprints> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SymbolTableCollection symbols;
    auto getFootprint = [&](func::CallOp call) {
      return symbols.lookupSymbolIn(module, call.getCalleeAttr())
          ->getAttrOfType<ArrayAttr>(kFootprintAttrName);
    };
    // All versions of a launch come between its call and the next.
    SmallVector<func::CallOp> calls;
    module.walk([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op); call && getFootprint(call))
        calls.push_back(call);
      auto launch = dyn_cast<gpu::LaunchFuncOp>(op);
      if (!launch || calls.empty())
        return;
      auto kernel =
          symbols.lookupSymbolIn<gpu::GPUFuncOp>(module, launch.getKernel());
      func::CallOp call = calls.back();
      if (!kernel->hasAttr(kFootprintAttrName))
        attach(decode(getFootprint(call)), call.getOperandTypes(), launch,
               kernel);
      launch.getKernelOperandsMutable().append(call.getOperands());
    });
    for (func::CallOp call : calls)
      call.erase();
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
