//===- CommonPipeline.h - The stages that all targets share ---------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_COMMONPIPELINE_H
#define TILE_LIB_TARGET_COMMONPIPELINE_H

#include "mlir/Pass/PassManager.h"
#include "mlir/Pass/PassOptions.h"

namespace mlir::tile {

struct CommonPipelineOptions : PassPipelineOptions<CommonPipelineOptions> {
  Option<std::string> chip{*this, "chip", llvm::cl::desc("The target chip"),
                           llvm::cl::init("sm_90")};
  Option<unsigned> subgroupSize{
      *this, "subgroup-size",
      llvm::cl::desc("For a chip that has several; its usual one by default")};
  Option<std::string> versions{
      *this, "versions",
      llvm::cl::desc("Which versions of a launch to keep: both, fast, general"),
      llvm::cl::init("both")};
  ListOption<int64_t> tileSizes{
      *this, "tile-sizes",
      llvm::cl::desc("For linalg input: a size for each loop of an op")};
  Option<bool> propagateBounds{*this, "propagate-bounds",
                               llvm::cl::desc("Run tile-propagate-bounds"),
                               llvm::cl::init(true)};
  Option<bool> coalesce{*this, "coalesce", llvm::cl::desc("Run tile-coalesce"),
                        llvm::cl::init(true)};
  Option<bool> unroll{*this, "unroll", llvm::cl::desc("Run tile-unroll"),
                      llvm::cl::init(true)};
  Option<std::string> occupancy{
      *this, "occupancy",
      llvm::cl::desc("The goal of launches that have none: max, relaxed, auto, "
                     "or subgroups for each scheduler")};
  Option<bool> fuseMultiplyAdd{
      *this, "fuse-multiply-add",
      llvm::cl::desc("Let a multiply and an add round once"),
      llvm::cl::init(true)};
  Option<bool> lavapipe{
      *this, "lavapipe",
      llvm::cl::desc("For vulkan: make up for the faults of that driver"),
      llvm::cl::init(false)};
  Option<bool> tritonChecks{
      *this, "triton-check-bounds",
      llvm::cl::desc(
          "Keep the accesses of Triton kernels inside their memrefs"),
      llvm::cl::init(true)};
  Option<unsigned> tritonThreads{
      *this, "triton-threads",
      llvm::cl::desc("The threads of each program of a Triton kernel")};
  Option<bool> remarks{*this, "remarks",
                       llvm::cl::desc("Say what became of each access"),
                       llvm::cl::init(false)};

  /// The chip and its subgroup size, as `lookupTarget` and passes take them.
  std::string getTarget() const;
};

/// Takes tile IR to the GPU-dialect form of docs/gpu-form.md.
void buildTileToGPUPipeline(OpPassManager &pm,
                            const CommonPipelineOptions &options);

/// Registers that pipeline as `tile-to-gpu`.
void registerTileToGPUPipeline();

} // namespace mlir::tile

#endif // TILE_LIB_TARGET_COMMONPIPELINE_H
