# ruff: noqa: F821 (lit defines `config`)
# Python and C clients load our sanitized libraries, and ASan must be in a process from its start.
# So every process gets it. Our own tools look for leaks; see lib/Support/SanitizerOptions.cpp.
from pathlib import Path

if config.sanitizer_runtime:
    config.available_features.add("sanitizers")
    options = [
        "abort_on_error=1",
        "allocator_may_return_null=1",
        "allow_user_poisoning=0",
        "leak_check_at_exit=0",
        # The fork server comes first.
        "verify_asan_link_order=0",
    ]
    leaks = Path(__file__).with_name("known-leaks.txt")
    config.environment |= {
        "LD_PRELOAD": config.sanitizer_runtime,
        "ASAN_OPTIONS": ":".join(options),
        "LSAN_OPTIONS": f"suppressions='{leaks}':print_suppressions=0",
    }
