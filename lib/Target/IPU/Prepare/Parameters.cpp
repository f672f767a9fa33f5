//===- Parameters.cpp - What the host knows of parameters -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Bounds.h"
#include "Conversion/GPUForm.h"
#include "Target/IPU/Stages.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::tile;

static bool isStatusRecord(Value buffer) {
  Operation *source = buffer.getDefiningOp();
  while (isa_and_present<memref::CastOp, memref::ExtractStridedMetadataOp,
                         memref::ReinterpretCastOp>(source))
    source = source->getOperand(0).getDefiningOp();
  auto global = dyn_cast_if_present<memref::GetGlobalOp>(source);
  return global && global.getName() == kStatusRecordName;
}

void ipu::describeParameters(gpu::LaunchFuncOp launch, gpu::GPUFuncOp kernel) {
  BoundsAnalysis analysis;
  Bounds &bounds = analysis.at(launch);
  SmallVector<std::pair<Value, BlockArgument>> distinct;
  for (auto [value, parameter] :
       llvm::zip(launch.getKernelOperands(), kernel.getArguments())) {
    if (isStatusRecord(value))
      kernel.setArgAttr(parameter.getArgNumber(), kStatusAttrName,
                        UnitAttr::get(kernel.getContext()));
    if (!value.getType().isIndex() || parameter.use_empty())
      continue;
    auto *twin = llvm::find_if(distinct, [&](const auto &other) {
      return bounds.compare(arith::CmpIPredicate::eq, other.first, value) ==
             true;
    });
    if (twin == distinct.end())
      distinct.emplace_back(value, parameter);
    else
      parameter.replaceAllUsesWith(twin->second);
  }
}
