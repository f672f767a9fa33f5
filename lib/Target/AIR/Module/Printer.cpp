//===- Printer.cpp - Text with typed pointers -----------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Target/AIR/Module/AIR.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include "llvm/IR/TypedPointerType.h"

using namespace llvm;
using namespace mlir::tile;

/// The group of kernels, then one for each `Intrinsic::Kind`.
static constexpr StringLiteral kAttributeGroups[] = {
    R"(convergent nounwind "frame-pointer"="all" "min-legal-vector-width"="96" )"
    R"("no-builtins" "no-trapping-math"="true" "stack-protector-buffer-size"="8")",
    "nofree nosync nounwind readnone willreturn", "nounwind willreturn",
    "convergent nounwind willreturn"};

namespace {
/// A pointer has the type of what made it, and is cast for a use that needs
/// another. Flags that LLVM 14 lacks are left out, and poison becomes undef.
class Printer {
public:
  Printer(const Module &module, raw_ostream &os)
      : module(module), os(os),
        intrinsics(air::getIntrinsics(module.getContext())), names(&module) {}

  void print();

private:
  Type *getType(const Value *value);
  std::string spell(Type *type);
  std::string spell(const Value *value);
  std::string spellTyped(const Value *value) {
    return spell(getType(value)) + " " + spell(value);
  }
  std::string spellTyped(ArrayRef<const Value *> values) {
    return join(map_range(values, [&](auto *x) { return spellTyped(x); }),
                ", ");
  }
  /// Prints a cast first, unless `pointer` already points to `pointee`.
  std::string spellPointer(const Value *pointer, Type *pointee);
  std::string spellCall(const CallInst &call);
  std::string spellOperands(const Instruction &instruction);

  void printGlobal(const GlobalVariable &global);
  void printParameter(const Argument &parameter);
  void printKernel(const Function &kernel);
  void printDeclaration(const Function &function);
  void printMetadata();

  const Module &module;
  raw_ostream &os;
  StringMap<air::Intrinsic> intrinsics;
  ModuleSlotTracker names;
  /// Of the current kernel.
  DenseMap<const Value *, unsigned> numbers;
  unsigned casts = 0;
};
} // namespace

//===----------------------------------------------------------------------===//
// Types and values
//===----------------------------------------------------------------------===//

Type *Printer::getType(const Value *value) {
  Type *pointee = nullptr;
  if (!value->getType()->isPointerTy())
    return value->getType();
  if (const auto *parameter = dyn_cast<Argument>(value)) {
    pointee = air::getPointee(*parameter);
  } else if (const auto *array = dyn_cast<AllocaInst>(value)) {
    pointee = array->getAllocatedType();
  } else if (const auto *step = dyn_cast<GetElementPtrInst>(value)) {
    pointee = step->getResultElementType();
  } else if (const auto *kernel = dyn_cast<Function>(value)) {
    SmallVector<Type *> parameters;
    for (const Argument &parameter : kernel->args())
      parameters.push_back(getType(&parameter));
    pointee = FunctionType::get(kernel->getReturnType(), parameters,
                                /*isVarArg=*/false);
  } else {
    pointee = cast<GlobalVariable>(value)->getValueType();
  }
  return TypedPointerType::get(pointee,
                               value->getType()->getPointerAddressSpace());
}

std::string Printer::spell(Type *type) {
  std::string text;
  raw_string_ostream stream(text);
  if (auto *pointer = dyn_cast<TypedPointerType>(type)) {
    stream << spell(pointer->getElementType());
    if (unsigned space = pointer->getAddressSpace())
      stream << " addrspace(" << space << ')';
    stream << '*';
  } else if (auto *function = dyn_cast<FunctionType>(type)) {
    stream << spell(function->getReturnType()) << " (";
    interleaveComma(function->params(), stream,
                    [&](Type *parameter) { stream << spell(parameter); });
    stream << ')';
  } else {
    stream << *type;
  }
  return text;
}

std::string Printer::spell(const Value *value) {
  if (!isa<Constant>(value))
    return "%" + std::to_string(numbers.at(value));
  if (isa<UndefValue>(value))
    return "undef";
  Type *type = value->getType();
  if ((type->isVectorTy() || type->isArrayTy()) &&
      !isa<ConstantAggregateZero>(value)) {
    SmallVector<const Value *> members;
    while (Constant *member =
               cast<Constant>(value)->getAggregateElement(members.size()))
      members.push_back(member);
    return type->isVectorTy() ? "<" + spellTyped(members) + ">"
                              : "[" + spellTyped(members) + "]";
  }
  std::string text;
  raw_string_ostream stream(text);
  value->printAsOperand(stream, /*PrintType=*/false, names);
  return text;
}

std::string Printer::spellPointer(const Value *pointer, Type *pointee) {
  Type *type = TypedPointerType::get(
      pointee, pointer->getType()->getPointerAddressSpace());
  if (getType(pointer) == type)
    return spellTyped(pointer);
  std::string name = "%cast" + std::to_string(casts++);
  os << "  " << name << " = bitcast " << spellTyped(pointer) << " to "
     << spell(type) << '\n';
  return spell(type) + " " + name;
}

//===----------------------------------------------------------------------===//
// Instructions
//===----------------------------------------------------------------------===//

static std::string spellFlags(const Instruction &instruction) {
  std::string text;
  raw_string_ostream os(text);
  if (instruction.isVolatile())
    os << " volatile";
  if (!isa<BinaryOperator, FCmpInst>(instruction))
    return text;
  if (isa<FPMathOperator>(instruction))
    instruction.getFastMathFlags().print(os);
  else if (isa<OverflowingBinaryOperator>(instruction))
    os << (instruction.hasNoUnsignedWrap() ? " nuw" : "")
       << (instruction.hasNoSignedWrap() ? " nsw" : "");
  return text;
}

static std::string spellAlignment(Align alignment) {
  return ", align " + std::to_string(alignment.value());
}

static unsigned getAttributeGroup(const air::Intrinsic &intrinsic) {
  return 1 + static_cast<unsigned>(intrinsic.kind);
}

std::string Printer::spellCall(const CallInst &call) {
  const Function *callee = call.getCalledFunction();
  const air::Intrinsic &intrinsic = intrinsics.at(callee->getName());
  SmallVector<std::string> arguments;
  for (auto [argument, type] : zip(call.args(), intrinsic.type->params())) {
    auto *pointer = dyn_cast<TypedPointerType>(type);
    arguments.push_back(pointer
                            ? spellPointer(argument, pointer->getElementType())
                            : spellTyped(argument));
  }
  return spell(call.getType()) + " " + spell(callee) + "(" +
         join(arguments, ", ") + ") #" +
         std::to_string(getAttributeGroup(intrinsic));
}

std::string Printer::spellOperands(const Instruction &instruction) {
  Type *type = instruction.getType();
  SmallVector<const Value *> operands(instruction.operand_values());
  if (const auto *call = dyn_cast<CallInst>(&instruction))
    return spellCall(*call);
  if (const auto *array = dyn_cast<AllocaInst>(&instruction))
    return spell(array->getAllocatedType()) + spellAlignment(array->getAlign());
  if (const auto *step = dyn_cast<GetElementPtrInst>(&instruction))
    return spell(step->getSourceElementType()) + ", " +
           spellPointer(operands[0], step->getSourceElementType()) + ", " +
           spellTyped(ArrayRef(operands).drop_front());
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return spell(type) + ", " + spellPointer(operands[0], type) +
           spellAlignment(load->getAlign());
  if (const auto *store = dyn_cast<StoreInst>(&instruction))
    return spellTyped(operands[0]) + ", " +
           spellPointer(operands[1], operands[0]->getType()) +
           spellAlignment(store->getAlign());
  if (const auto *phi = dyn_cast<PHINode>(&instruction)) {
    SmallVector<std::string> edges;
    for (auto [value, block] : zip(operands, phi->blocks()))
      edges.push_back("[ " + spell(value) + ", " + spell(block) + " ]");
    return spell(type) + " " + join(edges, ", ");
  }
  if (instruction.isCast())
    return spellTyped(operands[0]) + " to " + spell(type);
  if (isa<BinaryOperator, CmpInst>(instruction)) {
    std::string pair = spellTyped(operands[0]) + ", " + spell(operands[1]);
    const auto *comparison = dyn_cast<CmpInst>(&instruction);
    if (!comparison)
      return pair;
    return CmpInst::getPredicateName(comparison->getPredicate()).str() + " " +
           pair;
  }
  if (const auto *branch = dyn_cast<BranchInst>(&instruction);
      branch && branch->isConditional())
    operands = {branch->getCondition(), branch->getSuccessor(0),
                branch->getSuccessor(1)};
  return operands.empty() ? "void" : spellTyped(operands);
}

//===----------------------------------------------------------------------===//
// The module
//===----------------------------------------------------------------------===//

void Printer::printGlobal(const GlobalVariable &global) {
  os << spell(&global) << " = internal unnamed_addr addrspace("
     << global.getAddressSpace()
     << (global.isConstant() ? ") constant " : ") global ")
     << spellTyped(global.getInitializer())
     << spellAlignment(module.getDataLayout().getPreferredAlign(&global))
     << '\n';
}

void Printer::printParameter(const Argument &parameter) {
  Type *type = getType(&parameter);
  os << spell(type) << (parameter.hasNoAliasAttr() ? " noalias" : "")
     << " noundef"
     << (parameter.hasAttribute(Attribute::ReadOnly) ? " readonly" : "");
  auto *pointer = dyn_cast<TypedPointerType>(type);
  if (pointer && pointer->getAddressSpace() == air::kConstantSpace) {
    const DataLayout &layout = module.getDataLayout();
    os << " align " << layout.getABITypeAlign(pointer->getElementType()).value()
       << " dereferenceable("
       << layout.getTypeAllocSize(pointer->getElementType()) << ')';
  }
  if (parameter.hasNoAliasAttr())
    os << R"( "air-buffer-no-alias")";
  os << ' ' << spell(&parameter);
}

void Printer::printKernel(const Function &kernel) {
  numbers.clear();
  casts = 0;
  auto number = [&](const Value &value) {
    if (!value.getType()->isVoidTy())
      numbers.try_emplace(&value, numbers.size());
  };
  for_each(kernel.args(), number);
  for (const BasicBlock &block : kernel) {
    number(block);
    for_each(block, number);
  }

  os << "\ndefine void " << spell(&kernel) << '(';
  interleaveComma(kernel.args(), os, [&](const Argument &parameter) {
    printParameter(parameter);
  });
  os << ") local_unnamed_addr #0 {\n";
  for (const BasicBlock &block : kernel) {
    if (!block.isEntryBlock())
      os << '\n' << numbers.at(&block) << ":\n";
    for (const Instruction &instruction : block) {
      std::string operands = spellOperands(instruction);
      os << "  ";
      if (!instruction.getType()->isVoidTy())
        os << spell(&instruction) << " = ";
      os << instruction.getOpcodeName() << spellFlags(instruction) << ' '
         << operands << '\n';
    }
  }
  os << "}\n";
}

void Printer::printDeclaration(const Function &function) {
  const air::Intrinsic &intrinsic = intrinsics.at(function.getName());
  os << "\ndeclare " << spell(function.getReturnType()) << ' '
     << spell(&function) << '(';
  interleaveComma(intrinsic.type->params(), os,
                  [&](Type *parameter) { os << spell(parameter); });
  os << ") local_unnamed_addr #" << getAttributeGroup(intrinsic) << '\n';
}

void Printer::printMetadata() {
  // Nodes get their numbers in the order of their first mention.
  SmallVector<const MDNode *> nodes;
  DenseMap<const MDNode *, size_t> positions;
  auto printOperand = [&](const Metadata *operand) {
    if (const auto *node = dyn_cast<MDNode>(operand)) {
      if (positions.try_emplace(node, nodes.size()).second)
        nodes.push_back(node);
      os << '!' << positions.at(node);
    } else if (const auto *text = dyn_cast<MDString>(operand)) {
      os << "!\"";
      printEscapedString(text->getString(), os);
      os << '"';
    } else {
      os << spellTyped(cast<ConstantAsMetadata>(operand)->getValue());
    }
  };
  auto printOperands = [&](const auto &node) {
    os << " = !{";
    interleaveComma(node.operands(), os, printOperand);
    os << "}\n";
  };

  for (const NamedMDNode &named : module.named_metadata()) {
    os << '!' << named.getName();
    printOperands(named);
  }
  os << '\n';
  for (size_t i = 0; i < nodes.size(); ++i) {
    os << '!' << i;
    printOperands(*nodes[i]);
  }
}

void Printer::print() {
  os << "source_filename = \"";
  printEscapedString(module.getSourceFileName(), os);
  os << "\"\ntarget datalayout = \"" << module.getDataLayoutStr()
     << "\"\ntarget triple = \"" << module.getTargetTriple().str() << "\"\n";
  if (!module.global_empty())
    os << '\n';
  for (const GlobalVariable &global : module.globals())
    printGlobal(global);
  for (const Function &function : module)
    if (!function.isDeclaration())
      printKernel(function);
  for (const Function &function : module)
    if (function.isDeclaration())
      printDeclaration(function);
  os << '\n';
  for (auto [index, group] : enumerate(kAttributeGroups))
    os << "attributes #" << index << " = { " << group << " }\n";
  os << '\n';
  printMetadata();
}

void air::print(const Module &module, raw_ostream &os) {
  Printer(module, os).print();
}
