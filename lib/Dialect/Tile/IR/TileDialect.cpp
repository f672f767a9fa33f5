//===- TileDialect.cpp - The dialect and its generated ops ----------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Tile/IR/Bytecode.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/IR/DialectImplementation.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace mlir;
using namespace mlir::tile;

bool tile::isScalarType(Type type) {
  if (type.isSignlessInteger())
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                              type.getIntOrFloatBitWidth());
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
      type);
}

bool tile::isTileType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getRank() > 0 &&
         isScalarType(tensor.getElementType()) &&
         llvm::all_of(tensor.getShape(), [](int64_t size) { return size > 0; });
}

bool tile::isBufferType(Type type) {
  auto memref = dyn_cast<MemRefType>(type);
  return memref && isScalarType(memref.getElementType()) && memref.isStrided();
}

ArrayRef<int64_t> tile::getShape(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.getShape() : ArrayRef<int64_t>();
}

Type tile::getMaskType(Type type) {
  Type flag = IntegerType::get(type.getContext(), 1);
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.clone(flag) : flag;
}

int64_t tile::getElementBytes(Type type) {
  Type element = getElementTypeOrSelf(type);
  return element.isIndex() ? 8 : (element.getIntOrFloatBitWidth() + 7) / 8;
}

namespace {

struct TileInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

/// Keeps the constants of a kernel inside it.
struct TileFolder : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;

  bool shouldMaterializeInto(Region *region) const final {
    return isa<LaunchOp>(region->getParentOp());
  }
};

struct TileAliases : OpAsmDialectInterface {
  using OpAsmDialectInterface::OpAsmDialectInterface;

  AliasResult getAlias(Attribute attr, raw_ostream &os) const final {
    if (!isa<LayoutAttr>(attr))
      return AliasResult::NoAlias;
    os << "layout";
    return AliasResult::FinalAlias;
  }
};

} // namespace

void TileDialect::initialize() {
  registerAttributes();
  addOperations<
#define GET_OP_LIST
#include "tile/Dialect/Tile/IR/TileOps.cpp.inc"
      >();
  addInterfaces<TileAliases, TileFolder, TileInliner, VersionedBytecode>();
  // The kinds of reductions are attributes of the vector dialect.
  getContext()->loadDialect<vector::VectorDialect>();
}

Operation *TileDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                            Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

static ParseResult parseKind(OpAsmParser &parser,
                             vector::CombiningKindAttr &kind) {
  SMLoc loc = parser.getCurrentLocation();
  StringRef name;
  if (parser.parseKeyword(&name))
    return failure();
  std::optional<vector::CombiningKind> parsed =
      vector::symbolizeCombiningKind(name);
  if (!parsed)
    return parser.emitError(loc)
           << "unknown kind '" << name
           << "'; expected add, mul, minsi, minui, maxsi, maxui, and, or, xor, "
              "minnumf, maxnumf, minimumf or maximumf";
  kind = vector::CombiningKindAttr::get(parser.getContext(), *parsed);
  return success();
}

static void printKind(OpAsmPrinter &printer, Operation *,
                      vector::CombiningKindAttr kind) {
  printer << ' ' << vector::stringifyCombiningKind(kind.getValue());
}

static ParseResult parseIndexTypes(OpAsmParser &parser,
                                   SmallVectorImpl<Type> &types) {
  return parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, [&] {
    return parser.parseType(types.emplace_back());
  });
}

static void printIndexTypes(OpAsmPrinter &printer, Operation *,
                            TypeRange types) {
  printer << '[' << types << ']';
}

static ParseResult parseSharedTypes(OpAsmParser &parser,
                                    SmallVectorImpl<Type> &operands,
                                    SmallVectorImpl<Type> &results) {
  if (parser.parseTypeList(operands))
    return failure();
  results = operands;
  return success();
}

static void printSharedTypes(OpAsmPrinter &printer, Operation *,
                             TypeRange operands, TypeRange) {
  printer << operands;
}

static ParseResult parseSignedness(OpAsmParser &parser, UnitAttr &isUnsigned) {
  if (failed(parser.parseOptionalKeyword("signed")) &&
      succeeded(parser.parseOptionalKeyword("unsigned")))
    isUnsigned = parser.getBuilder().getUnitAttr();
  return success();
}

static void printSignedness(OpAsmPrinter &printer, Operation *,
                            UnitAttr isUnsigned) {
  if (isUnsigned)
    printer << " unsigned";
}

#include "tile/Dialect/Tile/IR/TileDialect.cpp.inc"
#include "tile/Dialect/Tile/IR/TileEnums.cpp.inc"
#include "tile/Dialect/Tile/IR/TileInterfaces.cpp.inc"

#define GET_OP_CLASSES
#include "tile/Dialect/Tile/IR/TileOps.cpp.inc"
