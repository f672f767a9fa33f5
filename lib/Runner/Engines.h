//===- Engines.h - The ways to run an entry -------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNNER_ENGINES_H
#define TILE_LIB_RUNNER_ENGINES_H

#include "Runner/Arguments.h"
#include "Runner/Runner.h"
#include "Target/Host/Executable.h"

#include "llvm/Support/JSON.h"

namespace mlir::tile {

namespace runtime::vulkan {
struct Adapter;
} // namespace runtime::vulkan

constexpr StringLiteral kReferenceTarget = "reference";

/// Runs the compiler's first stage on a copy, only so that every target refuses
/// the same programs in the same words.
LogicalResult checkForInterpreter(func::FuncOp entry);

/// The drivers to try, best first; with `emulate`, those that run on the CPU.
runtime::Status
findVulkanAdapters(bool emulate,
                   std::vector<runtime::vulkan::Adapter> &adapters);

/// What `adapter` needs, to be put before the user's options, which prevail.
std::string getPipelineOptions(const runtime::vulkan::Adapter &adapter);

CompileOptions getCompileOptions(func::FuncOp entry, const RunOptions &options);

/// Copies the arguments to `device`, on which `executable` is loaded, calls the
/// entry, and copies them back.
runtime::Status execute(Executable &executable, runtime::Device &device,
                        func::FuncOp entry, ArrayRef<Argument> arguments);

// Each updates the buffers of the arguments and returns its statistics. Errors
// go to the context's diagnostics.

FailureOr<llvm::json::Value> runOnReference(func::FuncOp entry,
                                            ArrayRef<Argument> arguments);

/// Uses the hardware if it can; its statistics are null.
FailureOr<llvm::json::Value> runOnDevice(func::FuncOp entry,
                                         ArrayRef<Argument> arguments,
                                         const RunOptions &options);

/// Uses the best driver that can run the program; counts only launches.
FailureOr<llvm::json::Value> runOnVulkan(func::FuncOp entry,
                                         ArrayRef<Argument> arguments,
                                         const RunOptions &options);

/// Uses the simulator.
FailureOr<llvm::json::Value> runOnIPU(func::FuncOp entry,
                                      ArrayRef<Argument> arguments,
                                      const RunOptions &options);

} // namespace mlir::tile

#endif // TILE_LIB_RUNNER_ENGINES_H
