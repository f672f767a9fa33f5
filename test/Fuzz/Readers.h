//===- Readers.h - Harnesses for the readers of input ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_TEST_FUZZ_READERS_H
#define TILE_TEST_FUZZ_READERS_H

#include "llvm/ADT/Twine.h"
#include "llvm/Support/ErrorHandling.h"

#include <string>

// Each harness gives any bytes to one reader, and returns whether they are well
// formed. It ends the process if the reader breaks a promise, such as to
// explain each refusal.

namespace mlir::tile::fuzz {

// DataReaders.cpp
bool readBundle(llvm::StringRef input);
bool readLiteral(llvm::StringRef input);
bool readNpy(llvm::StringRef input);
/// The input is a format, a null byte, and the words of the log.
bool readPrintLog(llvm::StringRef input);

// AssemblyReaders.cpp
bool readIPUAssembly(llvm::StringRef input);
bool readIPUInstruction(llvm::StringRef input);
/// The first line holds the constraints of the `asm` call.
bool readInlinePTX(llvm::StringRef input);

// ProgramReaders.cpp
bool readTileIR(llvm::StringRef input);
bool readTritonIR(llvm::StringRef input);
bool readTuningFile(llvm::StringRef input);

/// Changes whole words, numbers and lines, so that `text` may still parse.
std::string mutateTokens(llvm::StringRef text, unsigned seed);

inline void require(bool holds, const llvm::Twine &promise) {
  if (!holds)
    llvm::reportFatalInternalError("broken promise: " + promise);
}

} // namespace mlir::tile::fuzz

#endif // TILE_TEST_FUZZ_READERS_H
