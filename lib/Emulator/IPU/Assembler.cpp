//===- Assembler.cpp - Lays out and checks assembly text ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/IPU/Image.h"
#include "Emulator/IPU/Syntax.h"
#include "Runtime/IPU/Vertex.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;
using namespace mlir::tile::ipu;
using namespace mlir::tile::ipu::sim;

/// Sections start at multiples of this, and nothing may ask for more.
static constexpr uint32_t kSectionAlignment = 16;
static constexpr StringLiteral kStackSizes = ".stack_sizes";

namespace {
/// Contents that depend on symbols wait here until the layout is known.
struct Section {
  struct Group {
    uint32_t offset;
    SmallVector<Statement, 2> statements;
  };
  struct Datum {
    uint32_t offset, bytes;
    StringRef expression;
    unsigned line;
  };

  bool isCode = false;
  uint32_t address = 0;
  std::string bytes;
  SmallVector<std::pair<StringRef, uint32_t>, 0> labels;
  SmallVector<Group, 0> groups;
  SmallVector<Datum, 0> data;
};

class Assembler {
public:
  explicit Assembler(StringRef name) {
    image.name = name.str();
    switchSection(".text");
  }

  Expected<Image> run(ArrayRef<Statement> statements);

private:
  Error read(ArrayRef<Statement> &statements);
  Error readBundle(ArrayRef<Statement> &statements);
  Error readDirective(const Statement &directive);
  Error readSizedDirective(const Statement &directive);
  Error addGroup(SmallVector<Statement, 2> statements);
  void switchSection(StringRef name);

  Error layOut();
  Error readStackSizes(StringRef records);
  Error emit(Section &emitted);
  Expected<IssueGroup> decodeGroup(ArrayRef<Statement> statements);
  Error checkRepeat(uint32_t address, const IssueGroup &repeat);

  Image image;
  MapVector<StringRef, Section> sections;
  Section *section = nullptr;
  uint64_t reservedBytes = 0;
  bool allowsOptimizations = false;
  /// Where the next error is.
  unsigned line = 0;
  BumpPtrAllocator allocator;
  StringSaver saver{allocator};
};
} // namespace

void Assembler::switchSection(StringRef name) {
  section = &sections[name];
  section->isCode = name.starts_with(".text");
}

Error Assembler::addGroup(SmallVector<Statement, 2> statements) {
  if (!section->isCode || section->bytes.size() % 4)
    return createStringError(
        "an instruction must lie at a word of a .text section");
  uint32_t offset = section->bytes.size();
  if (allowsOptimizations && offset % 8 && statements.size() == 2 &&
      statements[0].head == "rpt" && statements[1].head == "fnop")
    statements.pop_back();
  section->bytes.append(4 * statements.size(), 0);
  section->groups.push_back({offset, std::move(statements)});
  return Error::success();
}

Error Assembler::readBundle(ArrayRef<Statement> &statements) {
  SmallVector<Statement, 2> bundle;
  while (!statements.empty() && statements.front().head != "}" &&
         bundle.size() <= 2)
    bundle.append(
        expandAlias(statements.consume_front(), image.symbols, saver));
  if (statements.empty() || bundle.size() != 2)
    return createStringError("a bundle holds exactly two instructions");
  statements.consume_front();
  return addGroup(std::move(bundle));
}

/// Reads a directive that adds a number of bytes that its operand gives.
Error Assembler::readSizedDirective(const Statement &directive) {
  Expected<int64_t> value = evaluate(
      directive.operands.empty() ? "" : directive.operands[0], image.symbols);
  if (!value)
    return value.takeError();
  if (!isUInt<20>(*value))
    return createStringError(formatv("{0} is out of range", *value));
  if (directive.head == ".uleb128") {
    raw_string_ostream os(section->bytes);
    encodeULEB128(*value, os);
    return Error::success();
  }
  if (directive.head == ".zero" || directive.head == ".space") {
    // The layout would notice too, but only after the memory has been taken.
    reservedBytes += *value;
    if (reservedBytes > kTileBytes)
      return createStringError(
          formatv("{0} bytes are reserved, but a tile has room for {1}",
                  reservedBytes, kTileBytes));
    section->bytes.append(*value, 0);
    return Error::success();
  }
  int64_t alignment = directive.head == ".p2align"
                          ? int64_t{1} << std::min<int64_t>(*value, 32)
                          : *value;
  if (!isPowerOf2_64(alignment) || alignment > kSectionAlignment)
    return createStringError(formatv(
        "an alignment must be a power of two up to {0}", kSectionAlignment));
  while (section->bytes.size() % alignment) {
    if (section->isCode && section->bytes.size() % 4 == 0)
      cantFail(addGroup({Statement{"nop", {}, line}}));
    else
      section->bytes += '\0';
  }
  return Error::success();
}

Error Assembler::readDirective(const Statement &directive) {
  StringRef name = directive.head;
  ArrayRef<StringRef> operands = directive.operands;
  auto isAnyOf = [&](std::initializer_list<StringRef> names) {
    return is_contained(names, name);
  };
  uint32_t datumBytes = StringSwitch<uint32_t>(name)
                            .Case(".byte", 1)
                            .Case(".short", 2)
                            .Case(".long", 4)
                            .Case(".quad", 8)
                            .Default(0);
  if (datumBytes) {
    for (StringRef expression : operands) {
      uint32_t offset = section->bytes.size();
      section->data.push_back({offset, datumBytes, expression, line});
      section->bytes.append(datumBytes, 0);
    }
  } else if (name == ".ascii" && operands.size() == 1) {
    Expected<std::string> bytes = parseString(operands[0]);
    if (!bytes)
      return bytes.takeError();
    section->bytes += *bytes;
  } else if (isAnyOf({".zero", ".space", ".uleb128", ".p2align", ".align"})) {
    return readSizedDirective(directive);
  } else if (isAnyOf({".set", ".equ"}) && operands.size() == 2) {
    int64_t value = 0;
    if (Error error = evaluate(operands[1], image.symbols).moveInto(value))
      return error;
    image.symbols[operands[0]] = value;
  } else if (name == ".section" && !operands.empty()) {
    switchSection(operands[0].trim('"'));
  } else if (name == ".text") {
    switchSection(name);
  } else if (name == ".allow_optimizations") {
    allowsOptimizations = true;
  } else if (!isAnyOf({".addrsig", ".file", ".global", ".globl", ".ident",
                       ".size", ".type", ".worker"})) {
    return createStringError("unknown or malformed directive '" + name + "'");
  }
  return Error::success();
}

Error Assembler::read(ArrayRef<Statement> &statements) {
  const Statement &statement = statements.consume_front();
  line = statement.line;
  if (StringRef label = statement.head; label.consume_back(":")) {
    section->labels.emplace_back(label, section->bytes.size());
    return Error::success();
  }
  if (statement.head == "{")
    return readBundle(statements);
  if (statement.head.starts_with("."))
    return readDirective(statement);
  for (const Statement &part : expandAlias(statement, image.symbols, saver))
    if (Error error = addGroup({part}))
      return error;
  return Error::success();
}

/// A record is a function's address, and its frame's size in LEB128.
Error Assembler::readStackSizes(StringRef records) {
  while (!records.empty()) {
    records = records.substr(4);
    unsigned length = 0;
    const char *problem = nullptr;
    uint64_t bytes = decodeULEB128(records.bytes_begin(), &length,
                                   records.bytes_end(), &problem);
    if (problem || bytes > kTileBytes / kWorkers)
      return createStringError("a record of .stack_sizes is malformed, or its "
                               "frames do not fit a tile");
    image.stackBytes = std::max<uint32_t>(image.stackBytes, alignTo(bytes, 8));
    records = records.substr(length);
  }
  return Error::success();
}

Error Assembler::layOut() {
  uint64_t end = kMemoryBase;
  for (bool isCode : {true, false}) {
    for (auto &[name, placed] : sections) {
      if (placed.isCode != isCode || name == kStackSizes)
        continue;
      placed.address = end;
      end += alignTo(placed.bytes.size(), kSectionAlignment);
      for (auto [label, offset] : placed.labels)
        if (!image.symbols.try_emplace(label, placed.address + offset).second)
          return createStringError("'" + label + "' is defined twice");
    }
    uint64_t limit = isCode ? kInterleavedBase - kMemoryBase : kTileBytes;
    if (end - kMemoryBase > limit)
      return createStringError(
          formatv("{0} {1} bytes, but a tile has room for {2}",
                  isCode ? "the code takes" : "the code and its constants take",
                  end - kMemoryBase, limit));
    if (isCode)
      image.code.resize((end - kMemoryBase) / 4);
  }
  image.bytes.resize(end - kMemoryBase);
  if (Error error = readStackSizes(sections.lookup(kStackSizes).bytes))
    return error;
  // The runtime's part of a prologue's check. No instruction lies at zero.
  image.symbols.try_emplace("__worker_stack_max_growth_plus_one",
                            image.stackBytes + 1);
  image.symbols.try_emplace("_stackoverflow", 0);
  return Error::success();
}

Expected<IssueGroup> Assembler::decodeGroup(ArrayRef<Statement> statements) {
  IssueGroup group{.line = statements.front().line};
  for (auto [index, statement] : enumerate(statements)) {
    line = statement.line;
    Expected<DecodedInstruction> instruction = decode(statement, image.symbols);
    if (!instruction)
      return instruction.takeError();
    const InstructionForm &form = *instruction->form;
    bool isMain = form.slot == Slot::Main;
    if (statements.size() == 2 && isMain != (index == 0))
      return createStringError(
          formatv("'{0}' cannot take the {1} slot of a bundle", statement.head,
                  isMain ? "aux" : "main"));
    if (statements.size() == 2 && statement.head.starts_with("exit"))
      return createStringError("an exit cannot be bundled");
    (isMain ? group.main : group.aux) = *instruction;
    group.bytes += 4;
    group.turns = std::max(group.turns, form.turns);
  }
  if (uint32_t both = group.main.writes & group.aux.writes)
    return createStringError("both slots of a bundle write " +
                             getRegisterName(countr_zero(both)));
  return group;
}

Error Assembler::emit(Section &emitted) {
  uint32_t start = emitted.address - kMemoryBase;
  for (const Section::Group &group : emitted.groups)
    if (Error error = decodeGroup(group.statements)
                          .moveInto(image.code[(start + group.offset) / 4]))
      return error;
  for (const Section::Datum &datum : emitted.data) {
    line = datum.line;
    Expected<int64_t> value = evaluate(datum.expression, image.symbols);
    if (!value)
      return value.takeError();
    if (!isIntN(8 * datum.bytes, *value) && !isUIntN(8 * datum.bytes, *value))
      return createStringError(formatv("{0} is out of range", *value));
    for (uint32_t byte : seq(datum.bytes))
      emitted.bytes[datum.offset + byte] = *value >> 8 * byte;
  }
  llvm::copy(emitted.bytes, image.bytes.begin() + start);
  return Error::success();
}

Error Assembler::checkRepeat(uint32_t address, const IssueGroup &repeat) {
  line = repeat.line;
  uint32_t body = address + repeat.bytes;
  if (body % 8)
    return createStringError(
        "the body of an rpt must begin at a multiple of 8");
  for (uint32_t index : seq(repeat.main.operands[1].value + 1)) {
    const IssueGroup *group = image.findGroup(body + 8 * index);
    line = group ? group->line : repeat.line;
    if (!group || group->bytes != 8)
      return createStringError("the body of an rpt must be whole bundles");
    if (group->main.form->isControl())
      return createStringError(
          "the body of an rpt cannot hold a branch, rpt, get or put");
  }
  return Error::success();
}

Expected<Image> Assembler::run(ArrayRef<Statement> statements) {
  auto locate = [&](Error error) {
    return image.createError(line, toString(std::move(error)));
  };
  while (!statements.empty())
    if (Error error = read(statements))
      return locate(std::move(error));
  if (Error error = layOut())
    return createStringError(image.name + ": " + toString(std::move(error)));
  for (auto &[name, emitted] : sections)
    if (name != kStackSizes)
      if (Error error = emit(emitted))
        return locate(std::move(error));
  for (auto [word, group] : enumerate(image.code))
    if (group.main.form && group.main.form->opcode == Opcode::Repeat)
      if (Error error = checkRepeat(kMemoryBase + 4 * word, group))
        return locate(std::move(error));
  return std::move(image);
}

Expected<Image> sim::assemble(StringRef text, StringRef name) {
  return Assembler(name).run(splitStatements(text));
}

Expected<StringMap<Image>> sim::assembleApart(StringRef text, StringRef name) {
  std::vector<Statement> common;
  MapVector<StringRef, std::vector<Statement>> functions;
  std::vector<Statement> *current = &common;
  for (Statement &statement : splitStatements(text)) {
    if (statement.head == ".section" || statement.head == ".text") {
      StringRef section =
          statement.operands.empty() ? "" : statement.operands[0].trim('"');
      current = section.consume_front(".text.") ? &functions[section] : &common;
    }
    current->push_back(std::move(statement));
  }
  StringMap<Image> images;
  for (auto &[symbol, statements] : functions) {
    statements.insert(statements.begin(), common.begin(), common.end());
    if (Error error = Assembler(name).run(statements).moveInto(images[symbol]))
      return error;
  }
  return images;
}
