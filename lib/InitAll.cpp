//===- InitAll.cpp - Registration of dialects and passes ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "tile/InitAll.h"

#include "Conversion/ExpandMath/ExpandMath.h"
#include "Conversion/HostToLLVM/Passes.h"
#include "Conversion/LinalgToTile/LinalgToTile.h"
#include "Dialect/IPU/IR/IPU.h"
#include "Target/AIR/Passes.h"
#include "Target/CommonPipeline.h"
#include "Target/IPU/Passes.h"
#include "Target/KernelPipeline.h"
#include "Target/NVVM/Passes.h"
#include "Target/ROCDL/Passes.h"
#include "Target/SPIRV/Passes.h"
#include "tile/Conversion/Passes.h"
#include "tile/Dialect/Tile/IR/Tile.h"
#include "tile/Dialect/Tile/Transforms/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/Extensions/InlinerExtension.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/LLVMIR/NVVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/NVGPU/IR/NVGPUDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;

void tile::registerTileDialects(DialectRegistry &registry) {
  registry.insert<TileDialect, arith::ArithDialect, cf::ControlFlowDialect,
                  func::FuncDialect, gpu::GPUDialect, ipu::IPUDialect,
                  LLVM::LLVMDialect, math::MathDialect, memref::MemRefDialect,
                  nvgpu::NVGPUDialect, NVVM::NVVMDialect, scf::SCFDialect,
                  spirv::SPIRVDialect, vector::VectorDialect>();
  func::registerInlinerExtension(registry);
  registerLinalgInput(registry);
}

void tile::registerTilePassesAndPipelines() {
  registerTileTransformsPasses();
  registerTileConversionPasses();
  registerTileToGPUPipeline();
  registerKernelPipelinePass();
  registerHostToLLVMPasses();
  registerExpandMathPasses();
  registerTileToIPUPipeline();
  registerTileToAIRPipeline();
  registerTileToNVVMPipeline();
  registerTileToROCDLPipeline();
  registerTileToSPIRVPipeline();
}
