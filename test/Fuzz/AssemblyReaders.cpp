//===- AssemblyReaders.cpp - Harnesses for assembly text ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Readers.h"

#include "Dialect/IPU/IR/Instruction.h"
#include "Emulator/IPU/Image.h"
#include "Emulator/SIMT/Translation/Translate.h"
#include "Target/TargetInfo.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

using namespace mlir::tile;
using llvm::StringRef;

bool fuzz::readIPUAssembly(StringRef input) {
  auto accepts = [](llvm::Error error) {
    std::string message = toString(std::move(error));
    require(message.empty() || message.starts_with("input:"),
            "an error names its file");
    return message.empty();
  };
  accepts(ipu::sim::assembleApart(input, "input").takeError());
  return accepts(ipu::sim::assemble(input, "input").takeError());
}

bool fuzz::readIPUInstruction(StringRef input) {
  auto parse = [](StringRef text) {
    return llvm::expectedToOptional(ipu::Issue::parse(text));
  };
  std::optional<ipu::Issue> issue = parse(input);
  if (issue)
    require(parse(issue->str()) == issue, "'" + issue->str() + "' reads back");
  return issue.has_value();
}

/// The type of the operand that `constraint` describes.
static llvm::Type *getOperandType(StringRef constraint, llvm::IRBuilder<> &b) {
  if (constraint.ends_with("b"))
    return b.getInt1Ty();
  if (constraint.ends_with("h"))
    return b.getInt16Ty();
  if (constraint.ends_with("l"))
    return b.getInt64Ty();
  return constraint.ends_with("f") ? b.getFloatTy() : b.getInt32Ty();
}

/// The type of an `asm` call, which takes what `constraints` say.
static llvm::FunctionType *getAsmType(StringRef constraints,
                                      llvm::IRBuilder<> &b) {
  llvm::SmallVector<llvm::Type *> inputs, outputs;
  for (StringRef constraint : llvm::split(constraints, ','))
    if (!constraint.empty() && !constraint.starts_with("~"))
      (constraint.starts_with("=") ? outputs : inputs)
          .push_back(getOperandType(constraint, b));
  llvm::Type *result = outputs.empty() ? b.getVoidTy() : outputs.front();
  if (outputs.size() > 1)
    result = llvm::StructType::get(b.getContext(), outputs);
  return llvm::FunctionType::get(result, inputs, /*isVarArg=*/false);
}

bool fuzz::readInlinePTX(StringRef input) {
  auto [constraints, text] = input.split('\n');
  llvm::LLVMContext context;
  llvm::IRBuilder<> b(context);
  llvm::FunctionType *type = getAsmType(constraints, b);
  // LLVM's own parser reads past the end of a constraint with `@` or `^`.
  if (constraints.find_first_of("@^") != StringRef::npos ||
      errorToBool(llvm::InlineAsm::verify(type, constraints)))
    return false;

  llvm::Module device("device", context), host("host", context);
  auto *kernel = llvm::Function::Create(
      llvm::FunctionType::get(b.getVoidTy(), type->params(),
                              /*isVarArg=*/false),
      llvm::Function::ExternalLinkage, "kernel", device);
  b.SetInsertPoint(llvm::BasicBlock::Create(context, "", kernel));
  b.CreateCall(
      llvm::InlineAsm::get(type, text, constraints, /*hasSideEffects=*/true),
      llvm::to_vector_of<llvm::Value *>(make_pointer_range(kernel->args())));
  b.CreateRetVoid();

  static const simt::TargetModel model =
      simt::getNVVMModel(*lookupTarget("sm_90"));
  simt::Program program;
  program.threads = program.programThreads = 128;
  return !errorToBool(simt::translate(*kernel, model, program, host, "thread"));
}
