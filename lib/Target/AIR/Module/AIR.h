//===- AIR.h - LLVM IR as Apple's compiler takes it -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_TARGET_AIR_MODULE_AIR_H
#define TILE_LIB_TARGET_AIR_MODULE_AIR_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace mlir::tile::air {

// In this namespace, MLIR's classes of these names would hide LLVM's.
using llvm::FunctionType;
using llvm::Type;
using llvm::Value;

constexpr unsigned kPrivateSpace = 0;
constexpr unsigned kDeviceSpace = 1;
constexpr unsigned kConstantSpace = 2;
constexpr unsigned kThreadgroupSpace = 3;

constexpr unsigned kBufferSlots = 31;
constexpr unsigned kMaxVectorLanes = 4;

//===--- Metadata ---------------------------------------------------------===//

/// Sets the triple, the data layout and the metadata of AIR 2.8.
void describeModule(llvm::Module &module);

/// Lists `kernel` in `air.kernel`. Its first parameters point to `pointees`;
/// the last two are the ids of the program and the thread.
void describeKernel(llvm::Function &kernel, llvm::ArrayRef<Type *> pointees);

/// What `air.kernel` says that `parameter` points to, or null.
Type *getPointee(const llvm::Argument &parameter);

//===--- Intrinsics -------------------------------------------------------===//

struct Intrinsic {
  enum class Kind { Pure, Memory, Convergent };

  /// Its pointers are `TypedPointerType`s.
  FunctionType *type;
  Kind kind;
};

/// Every function that a kernel may call.
llvm::StringMap<Intrinsic> getIntrinsics(llvm::LLVMContext &context);

/// Calls `air.NAME`, which it declares if need be.
Value *call(llvm::IRBuilderBase &builder, const llvm::Twine &name, Type *result,
            llvm::ArrayRef<Value *> arguments);

/// `i32`, `f16` and so on.
std::string getSuffix(Type *type);

/// What holds an 8x8 matrix of a SIMD group.
llvm::FixedVectorType *getMatrixType(Type *element);

/// The function that adds a product of matrices of `factor` to one of f32.
std::string getMatrixProductName(Type *factor);

//===--- Legalisation -----------------------------------------------------===//

/// Cleans up what the LLVM dialect gave, and leaves only what `verify` allows.
void legalize(llvm::Module &module);

/// Replaces atomic instructions and fences. With a fence, the accesses that it
/// must order, which have to be scalar, become coherent across the device.
void lowerAtomics(llvm::Function &kernel);

/// Whether `access` is a load or a store that only a fence makes visible to
/// other threadgroups.
bool needsCoherence(const llvm::Instruction &access);

/// Replaces LLVM's intrinsics, conversions between integers and floats, and
/// arithmetic on bf16, which all have to be scalar.
void lowerArithmetic(llvm::Function &kernel);

/// Until vectors have been split, a matrix product is a call of `air.STEM.TYPE`
/// on the thread's two elements of each matrix, which returns a vector of two.
constexpr llvm::StringLiteral kScalarProductStem = "tile_matrix_product";

/// Gives each such call the name and the types that AIR knows.
void lowerMatrixProducts(llvm::Function &kernel);

//===--- Output -----------------------------------------------------------===//

/// Holds `module` to a list of constructs that Apple's compiler is known to
/// emit or accept. A wrong one may only show as a crash of Metal.
llvm::Error verify(const llvm::Module &module);

/// Whether `address` is a `getelementptr` of bytes. Two in a row are forbidden.
bool countsBytes(const Value *address);

/// Prints a verified module in the syntax of LLVM 14, with typed pointers.
void print(const llvm::Module &module, llvm::raw_ostream &os);

} // namespace mlir::tile::air

#endif // TILE_LIB_TARGET_AIR_MODULE_AIR_H
