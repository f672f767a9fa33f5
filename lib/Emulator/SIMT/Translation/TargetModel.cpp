//===- TargetModel.cpp - What differs between GPUs ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/Translation/TargetModel.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/Intrinsics.h"

using namespace llvm;
using namespace mlir::tile::simt;

Scalars Operation::mapElements(
    function_ref<Value *(ArrayRef<Value *>)> function) const {
  size_t count = 0;
  for (const Scalars &operand : operands)
    count = std::max(count, operand.size());
  Scalars results, elements;
  for (size_t index = 0; index < count; ++index) {
    elements.clear();
    for (const Scalars &operand : operands)
      elements.push_back(operand[operand.size() == 1 ? 0 : index]);
    results.push_back(function(elements));
  }
  return results;
}

std::optional<unsigned> Modifiers::takeAny(ArrayRef<StringRef> choices) {
  for (const StringRef &word : words) {
    const StringRef *choice = find(choices, word);
    if (choice != choices.end()) {
      words.erase(&word);
      return choice - choices.begin();
    }
  }
  return std::nullopt;
}

bool Modifiers::takeIf(function_ref<bool(StringRef)> matches) {
  auto *word = find_if(words, matches);
  if (word == words.end())
    return false;
  words.erase(word);
  return true;
}

Lowering IntrinsicTable::find(const Function &callee) const {
  Intrinsic::ID id = callee.getIntrinsicID();
  StringRef name = id ? Intrinsic::getBaseName(id) : callee.getName();
  if (Lowering lowering = functions.lookup(name); lowering || !id)
    return lowering;
  for (StringRef stem = name; stem.contains('.');
       stem = stem.rsplit('.').first) {
    if (Family family = families.lookup(stem)) {
      Modifiers modifiers(name.drop_front(stem.size()));
      Lowering lowering = family(modifiers);
      return modifiers.empty() ? lowering : nullptr;
    }
  }
  return nullptr;
}
