//===- Packing.h - How values lie in words --------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_IPU_WORDS_PACKING_H
#define TILE_LIB_TARGET_IPU_WORDS_PACKING_H

#include "Target/IPU/Words/WordBuilder.h"

// In registers, each lane of a value has words of its own:
//
//   i1         an i1
//   i8, i16    the low bits of an i32, whose other bits are arbitrary
//   i32        an i32
//   i64, index two of them
//   f32        an f32
//   bf16       the f32 of the same value
//
// But two lanes of f16 share an f32, and a last odd one has its low half.

namespace mlir::tile::ipu {

int64_t getNumLanes(Type type);
/// The bits of one element; those of `index` are 64.
unsigned getElementBits(Type type);
SmallVector<Type> getWordTypes(Type type);

/// Takes a value of `type` apart into scalars, and puts one together.
SmallVector<Words> unpackLanes(WordBuilder &b, Type type, const Words &words);
Words packLanes(WordBuilder &b, Type type, ArrayRef<Words> lanes);

/// Converts to and from the words, of either file, that memory would hold. Bits
/// past the value's end are arbitrary.
Words encode(WordBuilder &b, Type type, const Words &words);
Words decode(WordBuilder &b, Type type, const Words &memory);

} // namespace mlir::tile::ipu

#endif // TILE_LIB_TARGET_IPU_WORDS_PACKING_H
