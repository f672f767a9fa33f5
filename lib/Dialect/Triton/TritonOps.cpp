//===- TritonOps.cpp - Syntax and constraints of Triton's ops -------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Dialect/Triton/Triton.h"

#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/FunctionImplementation.h"

using namespace mlir;
using namespace mlir::tile::tt;
using mlir::tile::getShape;

#define GET_OP_CLASSES
#include "Dialect/Triton/TritonOps.cpp.inc"

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &result) {
  return function_interface_impl::parseFunctionOp(
      parser, result, /*allowVariadic=*/false,
      getFunctionTypeAttrName(result.name),
      [](Builder &builder, ArrayRef<Type> inputs, ArrayRef<Type> results,
         function_interface_impl::VariadicFlag,
         std::string &) { return builder.getFunctionType(inputs, results); },
      getArgAttrsAttrName(result.name), getResAttrsAttrName(result.name));
}

void FuncOp::print(OpAsmPrinter &printer) {
  function_interface_impl::printFunctionOp(
      printer, *this, /*isVariadic=*/false, getFunctionTypeAttrName(),
      getArgAttrsAttrName(), getResAttrsAttrName());
}

static LogicalResult verifyResultShape(Operation *op, ArrayRef<int64_t> shape) {
  Type type = op->getResult(0).getType();
  if (getShape(type) != shape)
    return op->emitOpError("expects a result of shape [")
           << shape << "], got " << type;
  return success();
}

static LogicalResult verifyAxis(Operation *op, uint32_t axis, Type type) {
  size_t rank = getShape(type).size();
  if (axis >= rank)
    return op->emitOpError("expects an axis below ")
           << rank << ", got " << static_cast<int32_t>(axis);
  return success();
}

LogicalResult CallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(
      *this, getCalleeAttr());
  if (!callee)
    return emitOpError("calls ") << getCalleeAttr() << ", which is no function";
  auto type =
      FunctionType::get(getContext(), getOperandTypes(), getResultTypes());
  if (type != callee.getFunctionType())
    return emitOpError("expects the type of ")
           << getCalleeAttr() << ", " << callee.getFunctionType() << ", got "
           << type;
  return success();
}

LogicalResult ReturnOp::verify() {
  ArrayRef<Type> results = getParentOp().getResultTypes();
  if (!llvm::equal(getOperandTypes(), results))
    return emitOpError("expects its function's results, (")
           << results << "), got (" << getOperandTypes() << ')';
  return success();
}

LogicalResult MakeRangeOp::verify() {
  return verifyResultShape(*this,
                           getEndAttr().getInt() - getStartAttr().getInt());
}

LogicalResult UnsplatOp::verify() {
  if (getSource().getType().getNumElements() != 1)
    return emitOpError("expects one element, got ") << getSource().getType();
  return success();
}

LogicalResult ExpandDimsOp::verify() {
  SmallVector<int64_t> shape(getSource().getType().getShape());
  if (getAxis() > shape.size())
    return emitOpError("expects an axis of at most ")
           << shape.size() << ", got " << getAxisAttr().getInt();
  shape.insert(shape.begin() + getAxis(), 1);
  return verifyResultShape(*this, shape);
}

LogicalResult ReshapeOp::verify() {
  if (getSource().getType().getNumElements() != getType().getNumElements())
    return emitOpError("cannot change the number of elements, from ")
           << getSource().getType() << " to " << getType();
  return success();
}

LogicalResult CatOp::verify() {
  if (failed(verifyAxis(*this, 0, getLhs().getType())))
    return failure();
  SmallVector<int64_t> shape(getLhs().getType().getShape());
  shape.front() = 2 * std::min(shape.front(), INT64_MAX / 2);
  return verifyResultShape(*this, shape);
}

LogicalResult TransOp::verify() {
  ArrayRef<int64_t> shape = getSource().getType().getShape();
  auto order = llvm::to_vector_of<int64_t>(getOrder());
  if (order.size() != shape.size() || !isPermutationVector(order))
    return emitOpError("expects an order that names each axis once");
  return verifyResultShape(*this, applyPermutation(shape, order));
}

LogicalResult JoinOp::verify() {
  SmallVector<int64_t> pairs(getLhs().getType().getShape());
  pairs.push_back(2);
  return verifyResultShape(*this, pairs);
}

LogicalResult BroadcastOp::verify() {
  ArrayRef<int64_t> from = getSource().getType().getShape();
  if (!llvm::equal(from, getType().getShape(), [](int64_t size, int64_t to) {
        return size == 1 || size == to;
      }))
    return emitOpError("cannot stretch ")
           << getSource().getType() << " to " << getType();
  return success();
}

LogicalResult SplitOp::verify() {
  SmallVector<int64_t> pairs(getLhs().getType().getShape());
  pairs.push_back(2);
  if (getSource().getType().getShape() != ArrayRef(pairs))
    return emitOpError("cannot split ")
           << getSource().getType() << " into two of " << getLhs().getType();
  return success();
}

LogicalResult BitcastOp::verify() {
  if (isPointers(getSource().getType()) != isPointers(getType()))
    return emitOpError("cannot cast between pointers and numbers");
  Type from = getElementTypeOrSelf(getSource());
  Type to = getElementTypeOrSelf(getType());
  if (from.isIntOrFloat() &&
      from.getIntOrFloatBitWidth() != to.getIntOrFloatBitWidth())
    return emitOpError("cannot change the width, from ")
           << from << " to " << to;
  return success();
}

LogicalResult DotOp::verify() {
  ArrayRef<int64_t> lhs = getShape(getLhs().getType());
  ArrayRef<int64_t> rhs = getShape(getRhs().getType());
  if (lhs.size() < 2 || rhs.size() != lhs.size() ||
      lhs.drop_back(2) != rhs.drop_back(2) || lhs.back() != rhs[rhs.size() - 2])
    return emitOpError("expects shapes BxMxK and BxKxN, got ")
           << getLhs().getType() << " and " << getRhs().getType();
  Type left = getElementTypeOrSelf(getLhs());
  Type right = getElementTypeOrSelf(getRhs());
  Type sum = getElementTypeOrSelf(getType());
  if (!llvm::all_equal({left.isFloat(), right.isFloat(), sum.isFloat()}))
    return emitOpError("expects all floats or all integers, got ")
           << left << ", " << right << " and " << sum;
  if (left.getIntOrFloatBitWidth() != right.getIntOrFloatBitWidth())
    return emitOpError("expects factors of one width, got ")
           << left << " and " << right;
  SmallVector<int64_t> shape(lhs);
  shape.back() = rhs.back();
  return verifyResultShape(*this, shape);
}

LogicalResult GatherOp::verify() {
  if (failed(verifyAxis(*this, getAxis(), getOperand(0).getType())))
    return failure();
  for (auto [axis, from, to] :
       llvm::enumerate(getSource().getType().getShape(), getType().getShape()))
    if (axis != getAxis() && from != to)
      return emitOpError("expects the source's size on axis ") << axis;
  return success();
}

static SmallVector<Type> getElements(TypeRange types) {
  return llvm::map_to_vector(
      types, [](Type type) { return getElementTypeOrSelf(type); });
}

/// The body takes `copies` elements of each source, and gives one of each
/// result, whose shape is `shape`.
static LogicalResult verifyBody(Operation *op, unsigned copies,
                                ArrayRef<int64_t> shape) {
  SmallVector<Type> inputs, outputs = getElements(op->getResultTypes());
  for (unsigned copy = 0; copy < copies; ++copy)
    inputs.append(getElements(op->getOperandTypes()));
  Region &body = op->getRegion(0);
  auto returnsOutputs = [&](Block &block) {
    Operation *last = block.getTerminator();
    return last->getNumSuccessors() > 0 ||
           llvm::equal(last->getOperandTypes(), outputs);
  };
  if (!llvm::equal(body.getArgumentTypes(), inputs) ||
      !llvm::all_of(body, returnsOutputs))
    return op->emitOpError("expects a body from (")
           << inputs << ") to (" << outputs << ')';
  if (llvm::any_of(op->getResultTypes(),
                   [&](Type type) { return getShape(type) != shape; }))
    return op->emitOpError("expects results of shape [") << shape << ']';
  return success();
}

static LogicalResult verifyCombiner(Operation *op, ArrayRef<int64_t> shape) {
  SmallVector<Type> elements = getElements(op->getOperandTypes());
  if (getElements(op->getResultTypes()) != elements)
    return op->emitOpError("expects results with the elements of its "
                           "operands, (")
           << elements << ')';
  return verifyBody(op, 2, shape);
}

LogicalResult ReduceOp::verifyRegions() {
  if (failed(verifyAxis(*this, getAxis(), getOperand(0).getType())))
    return failure();
  SmallVector<int64_t> shape(getShape(getOperand(0).getType()));
  shape.erase(shape.begin() + getAxis());
  return verifyCombiner(*this, shape);
}

LogicalResult ScanOp::verifyRegions() {
  if (failed(verifyAxis(*this, getAxis(), getOperand(0).getType())))
    return failure();
  return verifyCombiner(*this, getShape(getOperand(0).getType()));
}

LogicalResult MapOp::verifyRegions() {
  if (getPack() != 1)
    return emitOpError("is supported only with pack = 1");
  return verifyBody(*this, 1, getShape(getOperand(0).getType()));
}

template <typename OpT>
static LogicalResult verifyCheckedAxes(OpT op) {
  Type block = getPointeeType(op.getPointer().getType());
  return success(llvm::all_of(op.getBoundaryCheck(), [&](int32_t axis) {
    return succeeded(verifyAxis(op, axis, block));
  }));
}

LogicalResult LoadOp::verify() { return verifyCheckedAxes(*this); }

LogicalResult StoreOp::verify() { return verifyCheckedAxes(*this); }

/// `values` has one for each axis of the block that `address` leads to.
static LogicalResult verifyPerAxis(Operation *op, Type address,
                                   ValueRange values) {
  size_t rank = getShape(getPointeeType(address)).size();
  if (values.size() != rank)
    return op->emitOpError("expects ")
           << rank << " operands in each list, got " << values.size();
  return success();
}

/// The parser shares the lists out evenly, whatever their lengths were.
static LogicalResult verifyLists(Operation *op, unsigned lists) {
  size_t rank = getShape(getPointeeType(op->getResult(0).getType())).size();
  if (op->getNumOperands() != 1 + lists * rank)
    return op->emitOpError("expects ") << rank << " operands in each list";
  return success();
}

LogicalResult MakeBlockPointerOp::verify() { return verifyLists(*this, 3); }

LogicalResult MakeDescriptorOp::verify() {
  if (getBase().getType() != getBaseType(getType()))
    return emitOpError("expects a base of type ") << getBaseType(getType());
  return verifyLists(*this, 2);
}

LogicalResult AdvanceOp::verify() {
  return verifyPerAxis(*this, getType(), getOffsets());
}

template <typename OpT>
static LogicalResult verifyBlockAccess(OpT op, RankedTensorType type) {
  Type descriptor = op.getDescriptor().getType();
  auto block = cast<RankedTensorType>(getPointeeType(descriptor));
  if (type.getElementType() != block.getElementType() ||
      type.getNumElements() != block.getNumElements())
    return op.emitOpError("expects the elements of ")
           << block << ", got " << type;
  return verifyPerAxis(op, descriptor, op.getOffsets());
}

LogicalResult DescriptorLoadOp::verify() {
  return verifyBlockAccess(*this, getType());
}

LogicalResult DescriptorStoreOp::verify() {
  return verifyBlockAccess(*this, getValue().getType());
}

LogicalResult DescriptorReduceOp::verify() {
  return verifyBlockAccess(*this, getValue().getType());
}

template <typename OpT>
static LogicalResult verifyRowAccess(OpT op, RankedTensorType type) {
  auto block =
      cast<RankedTensorType>(getPointeeType(op.getDescriptor().getType()));
  ArrayRef<int64_t> rows = op.getRows().getType().getShape();
  if (block.getRank() != 2 || rows.size() != 1 ||
      type != block.clone({rows[0], block.getDimSize(1)}))
    return op.emitOpError("expects one row of ")
           << block << " for each offset, got " << type;
  return success();
}

LogicalResult DescriptorGatherOp::verify() {
  return verifyRowAccess(*this, getType());
}

LogicalResult DescriptorScatterOp::verify() {
  return verifyRowAccess(*this, getValue().getType());
}
