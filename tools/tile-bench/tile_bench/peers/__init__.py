"""The benchmark's operations, as users of other compilers write them."""
