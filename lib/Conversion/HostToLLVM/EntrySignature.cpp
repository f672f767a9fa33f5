//===- EntrySignature.cpp - From words to arguments -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Conversion/GPUForm.h"
#include "Conversion/HostToLLVM/EntryABI.h"
#include "Conversion/HostToLLVM/Lowering.h"

#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"

using namespace mlir;
using namespace mlir::tile;
using Predicate = LLVM::ICmpPredicate;

namespace {

/// The words that the caller passed for one argument.
struct ArgumentWords {
  /// The scalar, or the address.
  Value first;
  SmallVector<Value> dynamicSizes;
  SmallVector<Value> dynamicStrides;
};

class PrologueBuilder {
public:
  PrologueBuilder(func::FuncOp entry, const LLVMTypeConverter &converter,
                  RuntimeCalls &runtime)
      : entry(entry), loc(entry.getLoc()), rewriter(entry.getContext()),
        converter(converter), runtime(runtime) {}

  void build();

private:
  SmallVector<ArgumentWords> loadWords(Value parameters);
  Value buildScalar(Type type, Value word);
  Value buildMemRef(MemRefType type, const ArgumentWords &words,
                    unsigned argument);
  void checkMemRef(MemRefType type, Value address, ArrayRef<Value> sizes,
                   unsigned argument);
  SmallVector<Value> merge(ArrayRef<int64_t> statics, ArrayRef<Value> dynamics);
  SmallVector<Value> getRowMajorStrides(ArrayRef<Value> sizes);

  Value constant(int64_t value) { return createI64(rewriter, loc, value); }
  Value compare(Predicate predicate, Value value, int64_t bound) {
    return LLVM::ICmpOp::create(rewriter, loc, predicate, value,
                                constant(bound));
  }

  func::FuncOp entry;
  Location loc;
  IRRewriter rewriter;
  const LLVMTypeConverter &converter;
  RuntimeCalls &runtime;
};

} // namespace

SmallVector<ArgumentWords> PrologueBuilder::loadWords(Value parameters) {
  SmallVector<ArgumentWords> arguments(entry.getNumArguments());
  Type i64 = rewriter.getI64Type();
  for (auto [index, parameter] :
       llvm::enumerate(getEntryParameters(entry.getFunctionType()))) {
    Value address = LLVM::GEPOp::create(rewriter, loc, parameters.getType(),
                                        i64, parameters, LLVM::GEPArg(index));
    Value word = LLVM::LoadOp::create(rewriter, loc, i64, address);
    ArgumentWords &words = arguments[parameter.argument];
    if (parameter.kind == EntryParameter::Kind::Size)
      words.dynamicSizes.push_back(word);
    else if (parameter.kind == EntryParameter::Kind::Stride)
      words.dynamicStrides.push_back(word);
    else
      words.first = word;
  }
  return arguments;
}

Value PrologueBuilder::buildScalar(Type type, Value word) {
  Type lowered = converter.convertType(type);
  Type bits = rewriter.getIntegerType(lowered.getIntOrFloatBitWidth());
  if (bits != word.getType())
    word = LLVM::TruncOp::create(rewriter, loc, bits, word);
  if (lowered != bits)
    word = LLVM::BitcastOp::create(rewriter, loc, lowered, word);
  return word;
}

SmallVector<Value> PrologueBuilder::merge(ArrayRef<int64_t> statics,
                                          ArrayRef<Value> dynamics) {
  return llvm::map_to_vector(statics, [&](int64_t value) {
    return ShapedType::isDynamic(value) ? dynamics.consume_front()
                                        : constant(value);
  });
}

SmallVector<Value> PrologueBuilder::getRowMajorStrides(ArrayRef<Value> sizes) {
  SmallVector<Value> strides(sizes.size(), constant(1));
  for (size_t inner = sizes.size(); inner-- > 1;)
    strides[inner - 1] =
        LLVM::MulOp::create(rewriter, loc, strides[inner], sizes[inner]);
  return strides;
}

void PrologueBuilder::checkMemRef(MemRefType type, Value address,
                                  ArrayRef<Value> sizes, unsigned argument) {
  auto require = [&](Value condition, Value value, const Twine &subject,
                     const Twine &rule) {
    runtime.require(rewriter, loc, condition, "tile__refuse_argument",
                    subject + " of argument " + Twine(argument) + " of @" +
                        entry.getName() + " must be " + rule,
                    value);
  };

  Value isUsable = compare(Predicate::ne, address, 0);
  for (auto [dimension, size] : llvm::enumerate(sizes)) {
    if (type.isDynamicDim(dimension))
      require(compare(Predicate::ule, size, kMaxMemRefSize), size,
              "size " + Twine(dimension),
              "between 0 and " + Twine(kMaxMemRefSize));
    isUsable = LLVM::OrOp::create(rewriter, loc, isUsable,
                                  compare(Predicate::eq, size, 0));
  }
  require(isUsable, address, "the address", "non-null unless a size is 0");

  int64_t bytes = getHostElementBytes(type);
  if (bytes == 1)
    return;
  Value excess =
      LLVM::AndOp::create(rewriter, loc, address, constant(bytes - 1));
  require(compare(Predicate::eq, excess, 0), address, "the address",
          "a multiple of " + Twine(bytes));
}

Value PrologueBuilder::buildMemRef(MemRefType type, const ArgumentWords &words,
                                   unsigned argument) {
  SmallVector<Value> sizes = merge(type.getShape(), words.dynamicSizes);
  checkMemRef(type, words.first, sizes, argument);

  auto [staticStrides, offset] = type.getStridesAndOffset();
  SmallVector<Value> strides = type.getLayout().isIdentity()
                                   ? getRowMajorStrides(sizes)
                                   : merge(staticStrides, words.dynamicStrides);

  // Upstream adds a static offset without asking the descriptor, so the base
  // must lie that far before the first element.
  Value base = words.first;
  if (ShapedType::isDynamic(offset))
    offset = 0;
  if (offset) {
    Value bytes = LLVM::MulOp::create(rewriter, loc, constant(offset),
                                      constant(getHostElementBytes(type)));
    base = LLVM::SubOp::create(rewriter, loc, base, bytes);
  }
  Value pointer = LLVM::IntToPtrOp::create(
      rewriter, loc, rewriter.getType<LLVM::LLVMPointerType>(), base);

  SmallVector<Value> fields{pointer, pointer, constant(offset)};
  fields.append(sizes);
  fields.append(strides);
  return MemRefDescriptor::pack(rewriter, loc, converter, type, fields);
}

void PrologueBuilder::build() {
  Block *body = &entry.front();
  Type pointer = rewriter.getType<LLVM::LLVMPointerType>();
  SmallVector<Type> inputs{pointer, pointer};
  Block *prologue = rewriter.createBlock(body, inputs, {loc, loc});

  SmallVector<Value> arguments;
  for (auto [index, words] :
       llvm::enumerate(loadWords(prologue->getArgument(1)))) {
    Type type = entry.getArgumentTypes()[index];
    auto memref = dyn_cast<MemRefType>(type);
    Value value = memref ? buildMemRef(memref, words, index)
                         : buildScalar(type, words.first);
    if (value.getType() != type)
      value = UnrealizedConversionCastOp::create(rewriter, loc, type, value)
                  .getResult(0);
    arguments.push_back(value);
  }
  rewriter.mergeBlocks(body, rewriter.getInsertionBlock(), arguments);

  entry.setName(getHostFunctionName(entry.getName()));
  entry.removeArgAttrsAttr();
  // The user's attributes could change the linkage or the calling convention.
  entry->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  entry.setFunctionType(rewriter.getFunctionType(inputs, {}));
}

static bool fitsWord(Type type) {
  return type.isIndex() ||
         (type.isIntOrFloat() && type.getIntOrFloatBitWidth() <= 64);
}

LogicalResult tile::lowerEntrySignature(func::FuncOp entry,
                                        const LLVMTypeConverter &converter,
                                        RuntimeCalls &runtime) {
  if (entry.isExternal() || entry.getNumResults())
    return entry.emitError("an entry must have a body and no results");
  for (auto [index, type] : llvm::enumerate(entry.getArgumentTypes())) {
    auto memref = dyn_cast<MemRefType>(type);
    if (memref ? !memref.isStrided() || !fitsWord(memref.getElementType())
               : !fitsWord(type))
      return entry.emitError("argument ")
             << index << " must be a scalar of at most 64 bits or a strided "
             << "memref of them, but is " << type;
  }
  PrologueBuilder(entry, converter, runtime).build();
  return success();
}
