//===- Passes.td - Passes on tile IR --------------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_DIALECT_TILE_TRANSFORMS_PASSES_TD
#define TILE_DIALECT_TILE_TRANSFORMS_PASSES_TD

include "tile/Dialect/Tile/Transforms/PassBase.td"

def TileInsertChecks : Tile_Pass<"tile-insert-checks"> {
  let summary = "Inline, and make the language's guarantees explicit";
  let description = [{
    Brings each entry into the form that the other passes expect, before any
    upstream pass can drop a check or exploit undefined behaviour:

    - inlines calls, and refuses what the language does not have;
    - turns the checks of `subview`, `cast`, `expand_shape`, `collapse_shape`
      and `alloc` into assertions, and each chain of views into one `tile.view`;
    - guards divisions and shifts, and drops flags that would make poison;
    - widens reductions to 32 bits or more;
    - moves params to the start, and turns prints into stores to a log;
    - names the kernels.

    It marks each entry `tile.entry`. A pass that finds one unmarked does this
    work first.
  }];
}

def TileReuseBuffers : Tile_Pass<"tile-reuse-buffers"> {
  let summary = "Allocate temporaries less often";
  let description = [{
    Frees each temporary after its last use, unless a `select` or an `scf` op
    carries it. An allocation then takes over a buffer of its element type that
    has just been freed, if that is proven large enough.

    An allocation that each trip of a loop frees again moves out of the loop,
    unless its sizes or the branches round it vary. It is empty if the loop
    would not have reached it, so no run takes memory that it did not ask for.
    But such buffers all live for the whole loop.
  }];
}

def TileOrderPrograms : Tile_Pass<"tile-order-programs"> {
  let summary = "Start the programs of matrix products in a better order";
  let description = [{
    Renumbers the programs of launches that multiply on a matrix unit. Where the
    rows of one factor follow the first id and the columns of the other the
    second, programs that run at the same time come to cover a square of the
    result, so that they share their factors in the cache. Where later programs
    loop for longer, they start first.
  }];
  let options = [Tile_ChipOption];
}

def TileVersion : Tile_Pass<"tile-version"> {
  let summary = "Split launches into a fast and a general version";
  let description = [{
    Collects what would make a launch faster and cannot be proven: aligned
    buffers and offsets, unit strides, strides that allow 32-bit offsets, a grid
    that fits the hardware, and written buffers that overlap no other. One host
    `scf.if` tests it all, and later passes read the facts from that test. A
    launch that needs nothing stays single. One that uses a matrix unit is marked
    `tile.one_path`, and gets no edge path later.

    With `versions=fast` the test becomes an assertion; with `versions=general`
    there is none.
  }];
  let options = [
    Tile_ChipOption,
    Option<"versions", "versions", "std::string", [{"both"}],
           "Which versions to keep: both, fast or general">
  ];
}

def TilePropagateBounds : Tile_Pass<"tile-propagate-bounds"> {
  let summary = "Remove the checks that ranges and relations make needless";
  let description = [{
    Folds comparisons, minima, maxima and remainders whose outcome is known, and
    marks the dimensions of accesses `in_bounds`. Where checks remain outside a
    general version, one test of the whole tile picks between a path without
    them and an edge path, and innermost loops leave the trips whose tiles pass
    the end to a residual loop.

    After distribution it does the same folding with the ranges of thread ids,
    and computes in 32 bits whatever is proven to fit.
  }];
}

def TileCoalesce : Tile_Pass<"tile-coalesce"> {
  let summary = "Choose the layout of every tile, and the width of every access";
  let description = [{
    Tiles that elementwise ops or control flow tie together get one layout, the
    cheapest by a count of instructions, memory sectors and conversions. Cheap
    values are recomputed in each layout that needs them. An access that
    disagrees with its neighbours gets a `tile.convert_layout`, if that costs
    less than its scattered sectors.

    Without this pass, tiles are row-major and move one element at a time.
  }];
  let options = [Tile_ChipOption];
}

def TileAllocateShared : Tile_Pass<"tile-allocate-shared"> {
  let summary = "Stage what crosses subgroups through shared memory";
  let description = [{
    Splits each reduction that crosses subgroups into two that do not, and turns
    each layout conversion into a shared store and load, swizzled or padded
    against bank conflicts. Buffers reuse memory by liveness, but not at the
    price of a barrier while memory suffices.

    Dots go to the [matrix unit](matrices.md) where one suits them, and the
    loads that feed them in a loop then run some trips ahead.
  }];
  let options = [
    Tile_ChipOption,
    Option<"remarks", "remarks", "bool", "false",
           "Say how each factor of a matrix unit gets there">
  ];
}

def TileInsertBarriers : Tile_Pass<"tile-insert-barriers"> {
  let summary = "Keep program order between the threads of a program";
  let description = [{
    Puts a `tile.barrier` between any two accesses, to shared or global memory,
    in which different threads may touch one element and one of them writes, in
    line or round a loop.
  }];
}

def TileExplainAccesses : Tile_Pass<"tile-explain-accesses"> {
  let summary = "Emit a remark on each access: its width, its checks, and why";
  let description = [{
    Each dot gets a remark too, and each assertion that has not been proven and
    so remains.
  }];
  let options = [Tile_ChipOption];
}

def TileChooseOccupancy : Tile_Pass<"tile-choose-occupancy"> {
  let summary = "Turn occupancy goals into a register budget for each kernel";
  let description = [{
    Runs after distribution. Gives each kernel that has a
    [goal](targets.md#occupancy) the attribute `tile.occupancy_range`, which
    `tile-unroll` and the back end follow. A launch's own goal comes before the
    option.
  }];
  let options = [
    Tile_ChipOption,
    Option<"occupancy", "occupancy", "std::string", "",
           "The goal: max, relaxed, auto, or subgroups for each scheduler">,
    Option<"remarks", "remarks", "bool", "false",
           "Say what each kernel aims at, and why">
  ];
}

def TileUnroll : Tile_Pass<"tile-unroll"> {
  let summary = "Unroll the loops of kernels and issue their loads early";
  let description = [{
    Runs after distribution. A loop over the registers of a tile is unrolled
    fully if the tile then fits in registers. Other innermost loops that load
    are unrolled as far as the loaded values fit in their share of the budget.
    Loads then move up in groups of that size, never across a barrier or a store
    that may alias. Unrolled size is bounded, so very large tiles stay loops.
  }];
  let options = [
    Tile_ChipOption,
    Option<"registers", "registers", "int64_t", "0",
           "The register budget of a thread; 0 takes that of the kernel's "
           "occupancy goal, or else leaves room for a quarter of the chip's "
           "threads">
  ];
}

#endif // TILE_DIALECT_TILE_TRANSFORMS_PASSES_TD
