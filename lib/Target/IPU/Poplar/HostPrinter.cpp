//===- HostPrinter.cpp - Host code as C++ ---------------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Poplar/HostPrinter.h"

#include "Conversion/GPUForm.h"
#include "Target/CSpelling.h"
#include "Target/Host/CHeader.h"
#include "Target/HostCodePrinter.h"
#include "Target/IPU/Poplar/ScalarOps.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;
using llvm::formatv;

static std::string braces(ArrayRef<std::string> items) {
  return "{" + llvm::join(items, ", ") + "}";
}

namespace {
class HostPrinter : public HostCodePrinter {
public:
  HostPrinter(ArrayRef<std::string> assertions, raw_indented_ostream &os)
      : HostCodePrinter(os), assertions(assertions) {}

  LogicalResult printEntry(func::FuncOp entry);

private:
  StringRef getVariableType(Type type) const override {
    return isa<MemRefType>(type)  ? "MemRef"
           : isa<FloatType>(type) ? "double"
                                  : "int64_t";
  }
  void declare(ValueRange values, ValueRange initial) override;
  void assign(ValueRange targets, ValueRange sources) override;
  LogicalResult printOp(Operation *op) override;

  std::string get(OpFoldResult number) {
    auto value = dyn_cast<Value>(number);
    return value ? HostCodePrinter::get(value)
                 : spellInteger(*getConstantIntValue(number));
  }
  template <typename Range>
  SmallVector<std::string> getAll(Range &&range) {
    return llvm::map_to_vector(range, [&](auto item) { return get(item); });
  }
  /// Declares a variable for `value`.
  void define(Value value, const Twine &expression);
  void require(const Twine &condition, const Twine &message) {
    os << "if (!(" << condition << "))\n  throw std::runtime_error("
       << quoteInC(message.str()) << ");\n";
  }

  void printArgument(func::FuncOp entry, BlockArgument argument);
  LogicalResult print(memref::GetGlobalOp op);
  void emit(cf::AssertOp op) { require(get(op.getArg()), op.getMsg()); }
  void emit(ParamOp op);
  void emit(memref::DimOp op);
  void emit(memref::CastOp op) { define(op, get(op.getSource())); }
  void emit(memref::ReinterpretCastOp op);
  void emit(memref::ExtractStridedMetadataOp op);
  void emit(memref::ExtractAlignedPointerAsIndexOp op) {
    define(op, get(op.getSource()) + ".base");
  }
  void emit(gpu::AllocOp op);
  void emit(gpu::DeallocOp op) {
    os << "builder.deallocate(" << get(op.getMemref()) << ".base);\n";
  }
  void emit(gpu::LaunchFuncOp op);

  ArrayRef<std::string> assertions;
};
} // namespace

void HostPrinter::define(Value value, const Twine &expression) {
  std::string name = makeName();
  // A launch does not read its number of threads.
  if (llvm::all_of(value.getUsers(), llvm::IsaPred<gpu::LaunchFuncOp>))
    os << "[[maybe_unused]] ";
  os << getVariableType(value.getType()) << ' ' << name << " = " << expression
     << ";\n";
  parts[value] = {name};
}

void HostPrinter::declare(ValueRange values, ValueRange initial) {
  for (auto [index, value] : llvm::enumerate(values))
    define(value, initial.empty() ? "{}" : get(initial[index]));
}

void HostPrinter::assign(ValueRange targets, ValueRange sources) {
  if (!targets.empty())
    os << "std::tie(" << llvm::join(getAll(targets), ", ")
       << ") = std::make_tuple(" << llvm::join(getAll(sources), ", ") << ");\n";
}

LogicalResult HostPrinter::print(memref::GetGlobalOp op) {
  if (op.getName() != kStatusRecordName)
    return emitError(op.getLoc(), "a Poplar graph cannot hold tile.print");
  os << "builder.setAssertions("
     << braces(llvm::map_to_vector(assertions, quoteInC)) << ");\n";
  define(op, "makeRowMajor(0, {1})");
  return success();
}

void HostPrinter::emit(ParamOp op) {
  define(op, spellConstant(op.getDefaultValue()));
}

void HostPrinter::emit(memref::DimOp op) {
  define(op,
         formatv("{0}.sizes.at({1})", get(op.getSource()), get(op.getIndex())));
}

void HostPrinter::emit(memref::ReinterpretCastOp op) {
  define(op, braces({get(op.getSource()) + ".base",
                     get(op.getMixedOffsets().front()),
                     braces(getAll(op.getMixedSizes())),
                     braces(getAll(op.getMixedStrides()))}));
}

void HostPrinter::emit(memref::ExtractStridedMetadataOp op) {
  std::string source = get(op.getSource());
  auto read = [&](Value result, const Twine &expression) {
    if (!result.use_empty())
      define(result, expression);
  };
  read(op.getBaseBuffer(), "makeRowMajor(" + source + ".base, {})");
  read(op.getOffset(), source + ".offset");
  for (auto [dim, size, stride] :
       llvm::enumerate(op.getSizes(), op.getStrides())) {
    read(size, formatv("{0}.sizes[{1}]", source, dim));
    read(stride, formatv("{0}.strides[{1}]", source, dim));
  }
}

void HostPrinter::emit(gpu::AllocOp op) {
  auto type = cast<MemRefType>(op.getMemref().getType());
  SmallVector<std::string> sizes = getAll(
      getMixedValues(type.getShape(), op.getDynamicSizes(), op.getContext()));
  std::string bytes = formatv("Wide({0})", getElementBytes(type));
  for (const std::string &size : sizes)
    bytes += " * " + size;
  define(op.getMemref(), formatv("makeRowMajor(builder.allocate({0}), {1})",
                                 bytes, braces(sizes)));
}

void HostPrinter::emit(gpu::LaunchFuncOp op) {
  SmallVector<std::string> grid, words;
  for (Value extent : {op.getGridSizeX(), op.getGridSizeY(), op.getGridSizeZ()})
    grid.push_back("uint32_t(" + get(extent) + ")");
  for (Value operand : op.getKernelOperands())
    words.push_back(
        "\n    " +
        (isa<MemRefType>(operand.getType())
             ? formatv("{0}.base + uint64_t({0}.offset) * {1}", get(operand),
                       getElementBytes(operand.getType()))
                   .str()
             : spellToBits(operand.getType(), get(operand))));
  os << "builder.launch(kernel_" << op.getKernelName().getValue() << ", "
     << braces(grid) << ", {" << llvm::join(words, ",") << "});\n";
}

LogicalResult HostPrinter::printOp(Operation *op) {
  return TypeSwitch<Operation *, LogicalResult>(op)
      .Case([&](memref::GetGlobalOp global) { return print(global); })
      .Case<
          cf::AssertOp, gpu::AllocOp, gpu::DeallocOp, gpu::LaunchFuncOp,
          memref::CastOp, memref::DimOp, memref::ExtractAlignedPointerAsIndexOp,
          memref::ExtractStridedMetadataOp, memref::ReinterpretCastOp, ParamOp>(
          [&](auto typed) {
            emit(typed);
            return success();
          })
      .Default([&](Operation *) -> LogicalResult {
        SmallVector<std::string> results =
            spellScalarOp(op, getAll(op->getOperands()));
        if (results.empty())
          return op->emitOpError("cannot be host code of a Poplar graph");
        for (auto [result, expression] : llvm::zip(op->getResults(), results))
          if (!result.use_empty())
            define(result, expression);
        return success();
      });
}

void HostPrinter::printArgument(func::FuncOp entry, BlockArgument argument) {
  std::string name = formatv("arg{0}", argument.getArgNumber());
  auto type = dyn_cast<MemRefType>(argument.getType());
  if (!type) {
    bool isPlain = argument.getType().isF32() || argument.getType().isF64();
    return define(argument,
                  isPlain ? name : spellFromBits(argument.getType(), name));
  }
  auto [staticStrides, staticOffset] = type.getStridesAndOffset();
  SmallVector<std::string> sizes, strides;
  for (auto [dim, size, stride] :
       llvm::enumerate(type.getShape(), staticStrides)) {
    auto spell = [&](int64_t number, StringRef part) {
      return ShapedType::isStatic(number)
                 ? spellInteger(number)
                 : formatv("{0}_{1}{2}", name, part, dim).str();
    };
    sizes.push_back(spell(size, "size"));
    strides.push_back(spell(stride, "stride"));
    if (ShapedType::isDynamic(size))
      require(formatv("uint64_t({0}) <= {1}", sizes.back(), kMaxMemRefSize),
              formatv("size {0} of argument {1} of @{2} must be between 0 and "
                      "{3}",
                      dim, argument.getArgNumber(), entry.getName(),
                      kMaxMemRefSize));
  }
  int64_t bytes = getElementBytes(type);
  require(
      formatv("{0} % {1} == 0", name, bytes),
      formatv("the address of argument {0} of @{1} must be a multiple of {2}",
              argument.getArgNumber(), entry.getName(), bytes));
  if (type.getLayout().isIdentity())
    return define(argument,
                  formatv("makeRowMajor({0}, {1})", name, braces(sizes)));
  // The caller passes the first element, which lies at the static offset.
  std::string offset =
      spellInteger(ShapedType::isStatic(staticOffset) ? staticOffset : 0);
  define(argument,
         braces({formatv("{0} - uint64_t({1}) * {2}", name, offset, bytes),
                 offset, braces(sizes), braces(strides)}));
}

LogicalResult HostPrinter::printEntry(func::FuncOp entry) {
  // MLIR escapes the strings in a type, so none of them can end the line.
  for (auto [index, type] : llvm::enumerate(entry.getArgumentTypes()))
    os << "// arg" << index << ": " << type << '\n';
  os << "inline void add_" << entry.getName() << "(GraphBuilder &builder";
  for (EntryParameter parameter : getEntryParameters(entry.getFunctionType())) {
    using Kind = EntryParameter::Kind;
    os << ",\n    "
       << (parameter.kind == Kind::Pointer
               ? "uint64_t"
               : CType::get(entry.getFunctionType(), parameter).spelling)
       << " arg" << parameter.argument;
    if (parameter.kind == Kind::Size || parameter.kind == Kind::Stride)
      os << (parameter.kind == Kind::Size ? "_size" : "_stride")
         << parameter.dimension;
  }
  os << ") {\n";
  os.indent();
  for (BlockArgument argument : entry.getArguments())
    printArgument(entry, argument);
  os.unindent();
  LogicalResult result = printBlock(entry.front());
  os << "}\n";
  return result;
}

LogicalResult ipu::printEntry(func::FuncOp entry,
                              ArrayRef<std::string> assertions,
                              raw_indented_ostream &os) {
  return HostPrinter(assertions, os).printEntry(entry);
}
