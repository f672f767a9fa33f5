//===- Assembly.cpp - The assembly text of codelets -----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/IPU/Assembly.h"

#include "Dialect/IPU/IR/IPU.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace mlir::tile;
using namespace mlir::tile::ipu;

/// Code must lie in the lowest part of a tile's memory.
static constexpr int64_t kMaxCodeBytes = 0x80000 - 0x4C000;
static constexpr int64_t kInstructionBytes = 4, kBundleBytes = 8;

static bool isDirectJump(const Instruction &instruction) {
  return instruction.getMnemonic() == "bri";
}

/// Whether `block` does nothing but go on with the next one.
static bool isIdle(Block &block) {
  auto branch = dyn_cast<BranchOp>(block.front());
  return branch && isDirectJump(branch.getIssue().instruction) &&
         !branch.getIssue().aux && block.getSuccessor(0) == block.getNextNode();
}

static bool fallsThrough(Block *from, Block *to) {
  Block *next = from->getNextNode();
  while (next && next != to && isIdle(*next))
    next = next->getNextNode();
  return next == to;
}

namespace {

class CodeletPrinter {
public:
  CodeletPrinter(gpu::GPUFuncOp kernel, raw_ostream &os)
      : kernel(kernel), os(os) {
    for (Block &block : kernel.getBody())
      numbers.try_emplace(&block, numbers.size());
  }

  LogicalResult print();

private:
  std::string getLabel(Block *block) {
    return llvm::formatv(".L{0}.{1}", kernel.getName(), numbers.at(block));
  }
  void print(const Issue &issue, Block *target);
  void printJump(Block *from, Block *to);
  void printBranch(BranchOp op);

  gpu::GPUFuncOp kernel;
  raw_ostream &os;
  DenseMap<Block *, unsigned> numbers;
  int64_t bytes = 0;
};

} // namespace

static Issue padToBundle(Issue issue) {
  if (issue.instruction.isAux())
    return {Instruction("nop", {}), issue.instruction};
  if (!issue.aux)
    issue.aux = Instruction("fnop", {});
  return issue;
}

void CodeletPrinter::print(const Issue &issue, Block *target) {
  os << (issue.aux ? "\t{ " : "\t");
  issue.instruction.print(os, target ? getLabel(target) : "");
  if (issue.aux)
    issue.aux->print(os << "; ");
  os << (issue.aux ? " }\n" : "\n");
  bytes += issue.aux ? kBundleBytes : kInstructionBytes;
}

void CodeletPrinter::printJump(Block *from, Block *to) {
  if (!fallsThrough(from, to))
    print({Instruction("bri", Operand::getSuccessor())}, to);
}

void CodeletPrinter::printBranch(BranchOp op) {
  Issue issue = op.getIssue();
  Block *block = op->getBlock();
  Block *target = op.getTargets().empty() ? nullptr : op.getTargets().front();
  if (issue.instruction.getOpcode() == Opcode::Repeat) {
    int64_t bundles =
        std::max<int64_t>(llvm::range_size(target->getOps<IssueOp>()), 1);
    issue = {Instruction(
        "rpt", {issue.instruction.getOperands().front(), bundles - 1})};
    // The body must start on a bundle's boundary.
    return print(bytes % kBundleBytes == 0 ? padToBundle(issue) : issue,
                 target);
  }
  if (!isDirectJump(issue.instruction) || !fallsThrough(block, target))
    print(issue, target);
  else if (issue.aux)
    print({*issue.aux}, nullptr);
  if (issue.instruction.getOpcode() != Opcode::Jump &&
      op.getTargets().size() == 2)
    printJump(block, op.getTargets().back());
}

LogicalResult CodeletPrinter::print() {
  std::string symbol = ("__runCodelet_" + kernel.getName()).str();
  os << llvm::formatv("\t.section .text.{0},\"ax\",@progbits\n"
                      "\t.globl {0}\n"
                      "\t.p2align 3\n"
                      "\t.type {0},@function\n"
                      "{0}:\n"
                      "\t.worker\n",
                      symbol);
  for (Block &block : kernel.getBody()) {
    if (!block.isEntryBlock())
      os << getLabel(&block) << ":\n";
    bool isRepeated = isa<RepeatEndOp>(block.getTerminator());
    Block *successor =
        block.hasNoSuccessors() ? nullptr : block.getSuccessor(0);
    if (isRepeated && llvm::hasSingleElement(block))
      print(padToBundle({}), nullptr);
    for (IssueOp op : block.getOps<IssueOp>())
      print(isRepeated ? padToBundle(op.getIssue()) : op.getIssue(), successor);
    if (isRepeated)
      printJump(&block, block.getSuccessor(1));
    else
      printBranch(cast<BranchOp>(block.getTerminator()));
  }
  os << llvm::formatv("\t.size {0}, .-{0}\n"
                      "\t.section .stack_sizes,\"o\",@progbits,.text.{0}\n"
                      "\t.long {0}\n"
                      "\t.byte 0\n\n",
                      symbol);
  if (bytes > kMaxCodeBytes)
    return emitError(kernel.getLoc()) << "this launch needs " << bytes
                                      << " bytes of code, but a tile holds "
                                      << kMaxCodeBytes << "; split it";
  return success();
}

VertexInfo ipu::describeVertex(gpu::GPUFuncOp kernel) {
  VertexInfo vertex;
  vertex.name = kernel.getName();
  vertex.scratchBytes = getByteCount(kernel, kScratchAttrName);
  for (ArrayAttr field : kernel->getAttrOfType<ArrayAttr>(kFieldsAttrName)
                             .getAsRange<ArrayAttr>())
    vertex.fields.push_back(
        {*symbolizeFieldKind(cast<StringAttr>(field[0]).getValue()),
         static_cast<uint32_t>(cast<IntegerAttr>(field[1]).getInt())});
  vertex.hasPhases = llvm::any_of(kernel.getOps<BranchOp>(), [](BranchOp op) {
    return op.getIssue().instruction.getOpcode() == Opcode::ExitIfNonZero;
  });
  return vertex;
}

static void printTable(memref::GlobalOp table, raw_ostream &os) {
  auto values = cast<DenseElementsAttr>(table.getConstantInitValue());
  int64_t size = getElementBytes(table.getType());
  os << "\t.section .rodata\n\t.p2align 3\n" << table.getName() << ":\n";
  for (Attribute value : values.getValues<Attribute>()) {
    auto real = dyn_cast<FloatAttr>(value);
    uint64_t bits = (real ? real.getValue().bitcastToAPInt()
                          : cast<IntegerAttr>(value).getValue())
                        .getZExtValue();
    os << (size == 1   ? "\t.byte "
           : size == 2 ? "\t.short "
                       : "\t.long ")
       << llvm::Lo_32(bits) << '\n';
    if (size > kWordBytes)
      os << "\t.long " << llvm::Hi_32(bits) << '\n';
  }
}

FailureOr<std::string> ipu::emitCodelets(gpu::GPUModuleOp module) {
  std::string assembly;
  llvm::raw_string_ostream os(assembly);
  for (gpu::GPUFuncOp kernel : module.getOps<gpu::GPUFuncOp>())
    if (failed(CodeletPrinter(kernel, os).print()))
      return failure();
  for (memref::GlobalOp table : module.getOps<memref::GlobalOp>())
    printTable(table, os);
  return assembly;
}
