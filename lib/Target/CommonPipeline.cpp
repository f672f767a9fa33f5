//===- CommonPipeline.cpp - The stages that all targets share -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/CommonPipeline.h"

using namespace mlir;

void tile::buildTileToGPUPipeline(OpPassManager &pm,
                                  const CommonPipelineOptions &options) {}
