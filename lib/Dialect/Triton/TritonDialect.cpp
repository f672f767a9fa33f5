//===- TritonDialect.cpp - The dialects and their types -------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/Bytecode.h"
#include "Dialect/Triton/Reader.h"
#include "Dialect/Triton/Triton.h"

#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::tt;

#include "Dialect/Triton/TritonDialect.cpp.inc"
#include "Dialect/Triton/TritonEnums.cpp.inc"
#include "Dialect/Triton/TritonGPUDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "Dialect/Triton/TritonTypes.cpp.inc"

void tile::registerTritonReader(DialectRegistry &registry) {
  registry.insert<TritonDialect, TritonGPUDialect, ub::UBDialect>();
}

void TritonDialect::initialize() {
  addTypes<DescriptorType, PointerType>();
  addOperations<
#define GET_OP_LIST
#include "Dialect/Triton/TritonOps.cpp.inc"
      >();
  addInterfaces<VersionedBytecode>();
}

void TritonGPUDialect::initialize() {
  getContext()->loadDialect<gpu::GPUDialect>();
}

/// Triton's own attributes are hints, which are kept as text.
Attribute TritonDialect::parseAttribute(DialectAsmParser &parser, Type) const {
  return StringAttr::get(getContext(), parser.getFullSymbolSpec());
}

Attribute TritonGPUDialect::parseAttribute(DialectAsmParser &parser,
                                           Type) const {
  parser.emitError(parser.getNameLoc())
      << "this is Triton's GPU IR; give the kernel's .ttir instead";
  return nullptr;
}

/// The parser puts the op's name before the message.
static ParseResult refuseOp(OpAsmParser &parser, OperationState &) {
  return parser.emitError(parser.getNameLoc(),
                          "is not supported in an imported Triton kernel");
}

/// Reads the barrier of later releases as the `gpu.barrier` of Triton 3.6.
static ParseResult parseBarrier(OpAsmParser &parser, OperationState &result) {
  result.name =
      OperationName(gpu::BarrierOp::getOperationName(), parser.getContext());
  StringRef space;
  do {
    if (parser.parseKeyword(&space))
      return failure();
  } while (succeeded(parser.parseOptionalVerticalBar()));
  return parser.parseOptionalAttrDict(result.attributes);
}

std::optional<Dialect::ParseOpHook>
TritonDialect::getParseOperationHook(StringRef) const {
  return ParseOpHook(refuseOp);
}

std::optional<Dialect::ParseOpHook>
TritonGPUDialect::getParseOperationHook(StringRef name) const {
  return ParseOpHook(name == "ttg.barrier" ? *parseBarrier : *refuseOp);
}

static bool isStaticBlock(Type type) {
  auto block = dyn_cast<RankedTensorType>(type);
  return block && block.hasStaticShape() && block.getRank() > 0 &&
         block.getElementType().isIntOrFloat();
}

Type PointerType::parse(AsmParser &parser) {
  Type pointee;
  if (parser.parseLess() || parser.parseType(pointee))
    return nullptr;
  // Every address space that a kernel's arguments can have is global memory.
  std::string spaceName;
  int spaceNumber = 0;
  if (succeeded(parser.parseOptionalComma()) &&
      failed(parser.parseOptionalKeywordOrString(&spaceName)) &&
      parser.parseInteger(spaceNumber))
    return nullptr;
  if (parser.parseGreater())
    return nullptr;
  if (!pointee.isSignlessIntOrFloat() && !isStaticBlock(pointee)) {
    parser.emitError(parser.getNameLoc())
        << "a pointer must point to numbers, got " << pointee;
    return nullptr;
  }
  return get(parser.getContext(), pointee);
}

void PointerType::print(AsmPrinter &printer) const {
  printer << '<' << getPointee() << '>';
}

/// Up to Triton 3.6 the block is a tensor type; later, only its contents.
Type DescriptorType::parse(AsmParser &parser) {
  SmallVector<int64_t> shape;
  Type block;
  if (parser.parseLess() ||
      parser.parseDimensionList(shape, /*allowDynamic=*/false) ||
      parser.parseType(block) || parser.parseGreater())
    return nullptr;
  if (!shape.empty() && block.isIntOrFloat())
    block = RankedTensorType::get(shape, block);
  if (!isStaticBlock(block)) {
    parser.emitError(parser.getNameLoc())
        << "a descriptor must have a block of numbers, got " << block;
    return nullptr;
  }
  return get(parser.getContext(), cast<RankedTensorType>(block));
}

void DescriptorType::print(AsmPrinter &printer) const {
  printer << '<' << getBlock() << '>';
}

bool tt::isPointers(Type type) {
  auto pointer = dyn_cast<PointerType>(getElementTypeOrSelf(type));
  return pointer && !isa<ShapedType>(pointer.getPointee()) &&
         isa<PointerType, RankedTensorType>(type);
}

bool tt::isAddress(Type type) {
  return isPointers(type) || isa<PointerType, DescriptorType>(type);
}

Type tt::getPointeeType(Type type) {
  if (auto descriptor = dyn_cast<DescriptorType>(type)) {
    RankedTensorType block = descriptor.getBlock();
    return block.getElementType().isInteger()
               ? block.clone(IntegerType::get(type.getContext(),
                                              block.getElementTypeBitWidth()))
               : block;
  }
  if (!isAddress(type))
    return type;
  Type pointee = cast<PointerType>(getElementTypeOrSelf(type)).getPointee();
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.clone(pointee) : pointee;
}

Type tt::getBaseType(Type type) {
  return PointerType::get(type.getContext(),
                          getElementTypeOrSelf(getPointeeType(type)));
}
