//===- Parameters.cpp - What the host knows of parameters -----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Bounds.h"
#include "Target/IPU/Stages.h"

using namespace mlir;
using namespace mlir::tile;

void ipu::mergeParameters(gpu::LaunchFuncOp launch, gpu::GPUFuncOp kernel) {
  BoundsAnalysis analysis;
  Bounds &bounds = analysis.at(launch);
  SmallVector<std::pair<Value, BlockArgument>> distinct;
  for (auto [value, parameter] :
       llvm::zip(launch.getKernelOperands(), kernel.getArguments())) {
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
