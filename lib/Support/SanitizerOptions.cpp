//===- SanitizerOptions.cpp - For sanitized executables -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include <sanitizer/lsan_interface.h>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

/// Our copies of LLVM's inline allocators would poison slabs that the stock
/// libraries hand out without unpoisoning them. A report must not end with
/// status 1, which means bad input.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:abort_on_error=1:allocator_may_return_null=1";
}

extern "C" const char *__ubsan_default_options() {
  return "print_stacktrace=1";
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

/// Libraries stay loaded, so that a leak in one can be told by its name.
extern "C" int dlclose(void *) noexcept { return 0; }

/// The tests turn the runtime's own check off, for other people's programs.
[[gnu::destructor]] static void checkForLeaks() { __lsan_do_leak_check(); }
