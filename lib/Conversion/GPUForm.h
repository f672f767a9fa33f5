//===- GPUForm.h - What the GPU-dialect form adds to upstream -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_CONVERSION_GPUFORM_H
#define TILE_LIB_CONVERSION_GPUFORM_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>

// `convert-tile-to-gpu` leaves upstream dialects only. These names carry what
// they cannot say. docs/gpu-form.md describes the whole form.

namespace mlir::tile {

/// The `gpu.module` that holds every kernel.
constexpr llvm::StringLiteral kKernelModuleName = "tile__kernels";

/// A string on the `gpu.module`: the chip that its kernels were made for.
constexpr llvm::StringLiteral kChipAttrName = "tile.chip";

/// A unit attribute on each host function that is an entry.
constexpr llvm::StringLiteral kEntryAttrName = "tile.entry";

/// An array of strings on the `gpu.module`: the message of each device
/// assertion, with its location.
constexpr llvm::StringLiteral kAssertionsAttrName = "tile.assertions";

/// A `memref.global` of one i32 that stands for the status record. It is zero
/// until assertion `n` fails and raises it to `encodeAssertion(n)`, so that the
/// earliest in the source wins.
constexpr llvm::StringLiteral kStatusRecordName = "tile__status";
constexpr uint32_t encodeAssertion(uint32_t index) { return ~index; }

/// A dictionary on the module: the default of each `tile.param`, by name.
constexpr llvm::StringLiteral kParamsAttrName = "tile.params";

/// A `memref.global` of i32 that stands for the log of `tile.print`, and an
/// array of strings on the module: the format of each line. Runtime/PrintLog.h
/// describes both.
constexpr llvm::StringLiteral kPrintLogName = "tile__log";
constexpr llvm::StringLiteral kPrintsAttrName = "tile.prints";

/// A unit attribute on a `memref.store` or `vector.store` whose elements other
/// threads may store at the same time. Each ends up as one of the values.
constexpr llvm::StringLiteral kUnorderedAttrName = "tile.unordered";

/// The scope of an `llvm.fence`, whatever the target calls it.
constexpr llvm::StringLiteral kDeviceScopeName = "device";

/// An i32 on a kernel whose workgroups run several programs: the threads of
/// each.
constexpr llvm::StringLiteral kProgramThreadsAttrName = "tile.program_threads";

/// A unit attribute on an `scf.for` whose iterations touch different elements
/// of global and shared memory.
constexpr llvm::StringLiteral kIndependentAttrName = "tile.independent";

/// A unit attribute on an `scf.for` that runs what a loop over full tiles left,
/// which is mostly one trip or none.
constexpr llvm::StringLiteral kResidualAttrName = "tile.residual";

/// No size of a memref exceeds this; entries and allocations check it.
constexpr int64_t kMaxMemRefSize = int64_t{1} << 48;

} // namespace mlir::tile

#endif // TILE_LIB_CONVERSION_GPUFORM_H
