//===- ExistingKernels.cpp - Kernels that the input already has -----------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/TileToGPU/ExistingKernels.h"

#include "Conversion/GPUForm.h"
#include "Conversion/OccupancyRange.h"

#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace mlir::tile;

static constexpr StringLiteral kAdvice = "; start from its tile.launch";

/// Only the pipelines of NVIDIA and AMD can take up their own LLVM dialect.
static bool isResumable(Operation *kernel, const TargetInfo &target) {
  return (target.architecture == Architecture::NVPTX &&
          kernel->hasAttr("nvvm.kernel")) ||
         (target.architecture == Architecture::AMDGCN &&
          kernel->hasAttr("rocdl.kernel"));
}

/// Whether `target` has all the instructions of the chip named `origin`.
static bool hasInstructionsOf(const TargetInfo &target, StringRef origin) {
  const TargetInfo *other = lookupTarget(origin);
  return origin == target.chip ||
         (other && other->architecture == target.architecture &&
          other->matrixUnit == MatrixUnit::Ampere);
}

/// The size of subgroup that `op` was made for, if it is not `size`.
static std::optional<int64_t> getOtherSubgroupSize(Operation *op,
                                                   int64_t size) {
  int64_t needed = size;
  if (auto shuffle = dyn_cast<gpu::ShuffleOp>(op))
    needed = getConstantIntValue(shuffle.getWidth()).value_or(size);
  if (auto reduce = dyn_cast<gpu::SubgroupReduceOp>(op))
    needed = std::max(size, int64_t{reduce.getClusterSize().value_or(1)} *
                                reduce.getClusterStride());
  return needed == size ? std::nullopt : std::optional(needed);
}

static LogicalResult checkKernel(Operation *kernel, const TargetInfo &target) {
  bool lowered = !isa<gpu::GPUFuncOp>(kernel);
  if (lowered && !isResumable(kernel, target))
    return emitError(kernel->getLoc())
           << "a back end has already lowered this kernel, and that of "
           << target.chip << " cannot go on from there" << kAdvice;

  auto origin = kernel->getParentOp()->getAttrOfType<StringAttr>(kChipAttrName);
  if (origin && (lowered || kernel->hasAttr(kSumRegistersAttrName)) &&
      !hasInstructionsOf(target, origin))
    return emitError(kernel->getLoc())
           << "this kernel was made of the instructions of "
           << origin.getValue() << ", not of " << target.chip << kAdvice;

  std::optional<int64_t> size;
  kernel->walk([&](Operation *op) {
    size = getOtherSubgroupSize(op, target.subgroupSize);
    return size ? WalkResult::interrupt() : WalkResult::advance();
  });
  if (size)
    return emitError(kernel->getLoc())
           << "this kernel was made for subgroups of " << *size
           << " lanes, but those of " << target.chip << " have "
           << target.subgroupSize << kAdvice;
  return success();
}

LogicalResult tile::checkExistingKernels(gpu::GPUModuleOp kernels,
                                         const TargetInfo &target) {
  for (Operation &op : *kernels.getBody())
    if ((gpu::GPUDialect::isKernel(&op) ||
         isa<gpu::GPUFuncOp, spirv::ModuleOp>(op)) &&
        failed(checkKernel(&op, target)))
      return failure();
  return success();
}
