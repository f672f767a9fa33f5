//===- Call.h - What compiled host code calls -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_RUNTIME_CALL_H
#define TILE_LIB_RUNTIME_CALL_H

#include "Runtime/Program.h"

namespace mlir::tile::runtime {

/// The state of one call of an entry. Host code sees an opaque pointer.
struct Call;

/// An entry's host code. `parameters` follows `getEntryParameters`, one to a
/// word. A failure is left in the `Call`.
using HostFunction = void (*)(Call *, const uint64_t *parameters);

/// Runs host code, and frees what it leaves allocated.
Status callEntry(HostFunction function, const uint64_t *parameters,
                 const Program &program, Stream stream);

/// As above, for a program that failed to load. The entry still checks its
/// arguments and assertions, up to its first use of the device, so that a wrong
/// call is named as such on any machine. Otherwise returns `loadFailure`.
Status callUnloadedEntry(HostFunction function, const uint64_t *parameters,
                         Status loadFailure);

/// The result of a call that has been waited for, given those of its host code
/// and of the status call.
Status getFirstFailure(Status host, Status kernels);

// This ABI is internal: a library holds its own copy of the runtime. The names
// have two underscores, which the name of an entry cannot. After a result of
// zero or null, and after a failure, host code must return at once.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" {

/// `arguments` holds a pointer to the value of each parameter of the kernel.
uint64_t tile__launch(Call *call, uint64_t kernel, uint64_t gridX,
                      uint64_t gridY, uint64_t gridZ, void **arguments);

/// `bytes` is UINT64_MAX if the size overflowed.
void *tile__allocate(Call *call, uint64_t bytes);
uint64_t tile__deallocate(Call *call, void *address);

uint64_t tile__encode_tensor_map(Call *call, const TensorMapInfo *info,
                                 TensorMap *map);

/// These cannot fail.
void *tile__get_status_record(Call *call);
void *tile__get_print_log(Call *call);

void tile__fail_assertion(Call *call, const char *message, uint64_t length);

/// `value` is what the caller passed.
void tile__refuse_argument(Call *call, const char *message, uint64_t length,
                           int64_t value);

} // extern "C"
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

} // namespace mlir::tile::runtime

#endif // TILE_LIB_RUNTIME_CALL_H
