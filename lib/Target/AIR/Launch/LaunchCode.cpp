//===- LaunchCode.cpp - Host code for Metal, as C -------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Launch/LaunchCode.h"

#include "Conversion/GPUForm.h"
#include "Conversion/HostToLLVM/EntryABI.h"
#include "Conversion/HostToLLVM/RuntimeCalls.h"
#include "Target/AIR/Launch/Scalars.h"
#include "Target/CSpelling.h"
#include "Target/HostCodePrinter.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace mlir::tile;
using llvm::formatv;

static constexpr StringLiteral kPrologue =
    R"(// How to launch these kernels: a C header, to be compiled with -fwrapv.
// A buffer is the GPU address of its first element. The host defines tile_*.
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
typedef struct TileEncoder TileEncoder;
void tile_set_kernel(TileEncoder *, const char *name, int threadgroup_size);
void tile_set_buffer(TileEncoder *, int slot, int64_t address);
void tile_set_bytes(TileEncoder *, int slot, const void *bytes, int count);
void tile_dispatch(TileEncoder *, int64_t grid_x, int64_t grid_y, int64_t grid_z);
int64_t tile_allocate(TileEncoder *, int64_t bytes);
void tile_deallocate(TileEncoder *, int64_t address);
int64_t tile_get_global(TileEncoder *, const char *name, int64_t bytes);
)";

namespace {

/// A memref has an address, an offset in elements from there, its sizes and its
/// strides.
using Parts = HostCodePrinter::Parts;
constexpr size_t kAddress = 0, kOffset = 1, kFirstSize = 2;

class EntryPrinter : public HostCodePrinter {
public:
  EntryPrinter(const CompiledProgram &program, SlotRule getSlots,
               raw_indented_ostream &os)
      : HostCodePrinter(os), program(program), getSlots(getSlots) {}

  void print(func::FuncOp entry);

private:
  StringRef getVariableType(Type type) const override {
    return isa<MemRefType>(type) ? "int64_t" : getCType(type);
  }
  void declare(ValueRange values, ValueRange initial) override;
  void assign(ValueRange variables, ValueRange values) override;
  LogicalResult printOp(Operation *op) override;

  std::string define(StringRef type, const std::string &value);
  using HostCodePrinter::get;
  std::string get(OpFoldResult number);
  std::string getFirstElement(Value memref);
  void defineMemRef(Value memref, std::string address,
                    ArrayRef<std::string> dynamicSizes,
                    ArrayRef<std::string> dynamicStrides = {});

  void printScalarOp(Operation *op);
  void print(arith::SelectOp op);
  void print(memref::DimOp op);
  void print(memref::ExtractStridedMetadataOp op);
  void print(memref::ReinterpretCastOp op);
  void print(memref::GetGlobalOp op);
  void print(gpu::AllocOp op);
  void print(gpu::LaunchFuncOp op);

  const CompiledProgram &program;
  SlotRule getSlots;
};

} // namespace

//===----------------------------------------------------------------------===//
// Values
//===----------------------------------------------------------------------===//

std::string EntryPrinter::define(StringRef type, const std::string &value) {
  std::string name = makeName();
  line("{0} {1} = {2};", type, name, value);
  return name;
}

void EntryPrinter::declare(ValueRange values, ValueRange initial) {
  for (auto [index, value] : llvm::enumerate(values)) {
    auto memref = dyn_cast<MemRefType>(value.getType());
    Parts names =
        initial.empty()
            ? Parts(memref ? kFirstSize + 2 * memref.getRank() : 1, "0")
            : parts.at(initial[index]);
    for (std::string &name : names)
      name = define(getVariableType(value.getType()), name);
    parts[value] = std::move(names);
  }
}

void EntryPrinter::assign(ValueRange variables, ValueRange values) {
  // A value may be one of the variables, and so is read before any is set.
  SmallVector<std::pair<std::string, std::string>> moves;
  for (auto [variable, value] : llvm::zip(variables, values))
    for (auto [to, from] : llvm::zip(parts.at(variable), parts.at(value)))
      if (to != from)
        moves.emplace_back(
            to, llvm::is_contained(llvm::make_first_range(moves), from)
                    ? define(getVariableType(value.getType()), from)
                    : from);
  for (const auto &[to, from] : moves)
    line("{0} = {1};", to, from);
}

std::string EntryPrinter::get(OpFoldResult number) {
  if (auto value = dyn_cast<Value>(number))
    return get(value);
  return spellConstantInC(cast<IntegerAttr>(cast<Attribute>(number)));
}

std::string EntryPrinter::getFirstElement(Value memref) {
  const Parts &view = parts.at(memref);
  if (view[kOffset] == "0")
    return view[kAddress];
  return formatv("{0} + (int64_t){1} * {2}", view[kAddress], view[kOffset],
                 getHostElementBytes(cast<MemRefType>(memref.getType())));
}

/// Puts `dynamic` in the places that `numbers` leave open.
static Parts merge(ArrayRef<int64_t> numbers, ArrayRef<std::string> dynamic) {
  return llvm::map_to_vector(numbers, [&](int64_t number) {
    return ShapedType::isDynamic(number)
               ? dynamic.consume_front()
               : formatv(number < 0 ? "({0})" : "{0}", number).str();
  });
}

void EntryPrinter::defineMemRef(Value memref, std::string address,
                                ArrayRef<std::string> dynamicSizes,
                                ArrayRef<std::string> dynamicStrides) {
  auto type = cast<MemRefType>(memref.getType());
  Parts sizes = merge(type.getShape(), dynamicSizes);
  SmallVector<int64_t> known = type.getStridesAndOffset().first;
  Parts strides(known.size());
  if (!type.getLayout().isIdentity())
    strides = merge(known, dynamicStrides);
  else
    for (size_t dim = known.size(); dim-- > 0;)
      strides[dim] =
          ShapedType::isDynamic(known[dim])
              ? formatv("({0} * {1})", sizes[dim + 1], strides[dim + 1])
              : std::to_string(known[dim]);

  // The address is that of the first element, whatever offset the type names.
  int64_t offset = type.getStridesAndOffset().second;
  if (ShapedType::isDynamic(offset))
    offset = 0;
  if (offset != 0)
    address =
        formatv("({0} - {1})", address, offset * getHostElementBytes(type));
  Parts &view = parts[memref] = {address, std::to_string(offset)};
  view.append(sizes);
  view.append(strides);
}

void EntryPrinter::print(arith::SelectOp op) {
  Parts chosen;
  for (auto [first, second] :
       llvm::zip(parts.at(op.getTrueValue()), parts.at(op.getFalseValue())))
    chosen.push_back(first == second ? first
                                     : define(getVariableType(op.getType()),
                                              formatv("{0} ? {1} : {2}",
                                                      get(op.getCondition()),
                                                      first, second)));
  parts[op] = std::move(chosen);
}

//===----------------------------------------------------------------------===//
// Memrefs and launches
//===----------------------------------------------------------------------===//

void EntryPrinter::print(memref::DimOp op) {
  auto sizes = ArrayRef(parts.at(op.getSource()))
                   .slice(kFirstSize,
                          cast<MemRefType>(op.getSource().getType()).getRank());
  std::optional<int64_t> dim = op.getConstantIndex();
  std::string size = dim ? sizes[*dim]
                         : define("int64_t", formatv("(int64_t[]){{{0}}[{1}]",
                                                     llvm::join(sizes, ", "),
                                                     get(op.getIndex())));
  parts[op] = {size};
}

void EntryPrinter::print(memref::ExtractStridedMetadataOp op) {
  Parts view = parts.at(op.getSource());
  for (auto [result, part] : llvm::zip(op.getResults(), view))
    parts[result] = {part};
  parts[op.getBaseBuffer()].push_back("0");
}

void EntryPrinter::print(memref::ReinterpretCastOp op) {
  Parts view = {parts.at(op.getSource())[kAddress]};
  for (const SmallVector<OpFoldResult> &numbers :
       {op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides()})
    for (OpFoldResult number : numbers)
      view.push_back(get(number));
  parts[op] = std::move(view);
}

void EntryPrinter::print(memref::GetGlobalOp op) {
  int64_t bytes =
      op.getType().getNumElements() * getHostElementBytes(op.getType());
  defineMemRef(op,
               define("int64_t", formatv("tile_get_global(encoder, {0}, {1})",
                                         quoteInC(op.getName()), bytes)),
               {});
}

void EntryPrinter::print(gpu::AllocOp op) {
  MemRefType type = op.getType();
  Parts sizes = llvm::map_to_vector(op.getDynamicSizes(),
                                    [&](Value size) { return get(size); });
  std::string bytes = formatv("(int64_t){0}", getHostElementBytes(type));
  for (const std::string &size : merge(type.getShape(), sizes))
    bytes += " * " + size;
  defineMemRef(op.getMemref(),
               define("int64_t", formatv("tile_allocate(encoder, {0})", bytes)),
               sizes);
}

void EntryPrinter::print(gpu::LaunchFuncOp op) {
  auto kernel = llvm::find_if(program.kernels, [&](const auto &known) {
    return known.name == op.getKernelName();
  });
  line("tile_set_kernel(encoder, {0}, {1});", quoteInC(kernel->name),
       kernel->threads);

  ValueRange operands = op.getKernelOperands();
  SmallVector<unsigned> slots = getSlots(operands.getTypes());
  for (size_t i = 0; i < operands.size();) {
    unsigned slot = slots[i];
    if (isa<MemRefType>(operands[i].getType())) {
      line("tile_set_buffer(encoder, {0}, {1});", slot,
           getFirstElement(operands[i++]));
      continue;
    }
    ValueRange scalars = operands.slice(i, llvm::count(slots, slot));
    i += scalars.size();
    std::string members, values;
    for (auto [index, scalar] : llvm::enumerate(scalars)) {
      members += formatv("{0} m{1}; ", getCType(scalar.getType()), index);
      values += (index ? ", " : "") + get(scalar);
    }
    std::string type = scalars.size() == 1
                           ? getCType(scalars.front().getType()).str()
                           : "struct { " + members + "}";
    line("tile_set_bytes(encoder, {0}, &({1}){{{2}}, sizeof({1}));", slot, type,
         values);
  }
  line("tile_dispatch(encoder, {0}, {1}, {2});", get(op.getGridSizeX()),
       get(op.getGridSizeY()), get(op.getGridSizeZ()));
}

//===----------------------------------------------------------------------===//
// Entries
//===----------------------------------------------------------------------===//

void EntryPrinter::printScalarOp(Operation *op) {
  SmallVector<std::string> values = spellResultsInC(
      op, llvm::map_to_vector(op->getOperands(),
                              [&](Value operand) { return get(operand); }));
  if (values.empty()) {
    line("#error \"no C is written for {0}\"", op->getName());
    declare(op->getResults(), {});
  }
  for (auto [result, value] : llvm::zip(op->getResults(), values))
    parts[result] = {define(getCType(result.getType()), value)};
}

LogicalResult EntryPrinter::printOp(Operation *op) {
  auto alias = [&](Parts value) { parts[op->getResult(0)] = std::move(value); };
  TypeSwitch<Operation *>(op)
      .Case<arith::SelectOp, gpu::AllocOp, gpu::LaunchFuncOp, memref::DimOp,
            memref::ExtractStridedMetadataOp, memref::GetGlobalOp,
            memref::ReinterpretCastOp>([&](auto typed) { print(typed); })
      .Case([&](arith::ConstantOp op) {
        alias({spellConstantInC(op.getValue())});
      })
      .Case([&](ParamOp op) {
        line("// tile.param {0}", quoteInC(op.getName()));
        alias({define(getCType(op.getType()),
                      spellConstantInC(op.getDefaultValue()))});
      })
      .Case([&](memref::CastOp op) { alias(parts.at(op.getSource())); })
      .Case([&](memref::ExtractAlignedPointerAsIndexOp op) {
        alias({parts.at(op.getSource())[kAddress]});
      })
      .Case([&](cf::AssertOp op) {
        line("if (!{0}) return {1};", get(op.getArg()), quoteInC(op.getMsg()));
      })
      .Case([&](gpu::DeallocOp op) {
        line("tile_deallocate(encoder, {0});", getFirstElement(op.getMemref()));
      })
      .Default([&](Operation *op) { printScalarOp(op); });
  return success();
}

void EntryPrinter::print(func::FuncOp entry) {
  using Kind = EntryParameter::Kind;
  struct Names {
    Parts sizes, strides;
  };
  SmallVector<Names> extents(entry.getNumArguments());
  os << "\n// Returns the message of a failed assertion, or null.\n"
     << "static inline const char *launch_" << entry.getName()
     << "(TileEncoder *encoder";
  for (auto [kind, argument, dim] :
       getEntryParameters(entry.getFunctionType())) {
    std::string name = formatv("arg{0}", argument);
    if (kind == Kind::Size)
      extents[argument].sizes.push_back(name += formatv("_size{0}", dim));
    else if (kind == Kind::Stride)
      extents[argument].strides.push_back(name += formatv("_stride{0}", dim));
    os << (kind == Kind::Size || kind == Kind::Stride ? ", " : ",\n    ")
       << getVariableType(entry.getArgument(argument).getType()) << ' ' << name;
  }
  os << ") {\n";
  for (auto [argument, names] : llvm::zip(entry.getArguments(), extents)) {
    std::string name = formatv("arg{0}", argument.getArgNumber());
    if (isa<MemRefType>(argument.getType()))
      defineMemRef(argument, name, names.sizes, names.strides);
    else
      parts[argument] = {name};
  }
  (void)printBlock(entry.front()); // An unknown op becomes an #error.
  os << "  return 0;\n}\n";
}

void tile::printLaunchCode(const CompiledProgram &program, SlotRule getSlots,
                           StringRef prefix, raw_ostream &os) {
  std::string text = kPrologue.str();
  llvm::raw_string_ostream stream(text);
  raw_indented_ostream code(stream);
  for (auto [index, message] : llvm::enumerate(program.deviceAssertions))
    code << formatv("// {0} is {1:x} after {2}\n", kStatusRecordName,
                    encodeAssertion(index), quoteInC(message));
  for (auto entry : program.host.get().getOps<func::FuncOp>())
    if (entry->hasAttr(kEntryAttrName))
      EntryPrinter(program, getSlots, code).print(entry);
  for (StringRef line : llvm::split(StringRef(text).rtrim(), '\n'))
    os << (line.empty() ? prefix.rtrim() : prefix) << line << '\n';
}
