//===- Arguments.cpp - From ARGs to memory, and back ----------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Runner/Arguments.h"

#include "Launch/Strides.h"
#include "Runner/Strides.h"
#include "Support/Literal.h"
#include "tile/Dialect/Tile/IR/Tile.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <cstdlib>
#include <functional>

using namespace mlir;
using namespace mlir::tile;
using Kind = NpyElementType::Kind;

/// That of every allocation on a device.
static constexpr uint64_t kAlignment = 256;

namespace {
/// A memref argument that names a file.
struct Mention {
  BlockArgument argument;
  /// The N of "FILE@N".
  uint64_t shift = 0;

  MemRefType getType() const { return cast<MemRefType>(argument.getType()); }
};

struct InputFile {
  StringRef path;
  SmallVector<Mention> mentions;
};
} // namespace

static InFlightDiagnostic emitArgumentError(BlockArgument argument) {
  auto entry = cast<func::FuncOp>(argument.getOwner()->getParentOp());
  return emitError(argument.getLoc()) << "argument " << argument.getArgNumber()
                                      << " of '" << entry.getName() << "': ";
}

/// The types of the files that hold elements of `type`.
static SmallVector<NpyElementType, 2> getFileTypes(Type type) {
  int64_t bytes = getElementBytes(type);
  if (type.isInteger(1))
    return {{Kind::Bool, bytes}};
  if (type.isBF16())
    return {{Kind::Unsigned, bytes}, {Kind::Void, bytes}};
  if (type.isFloat())
    return {{Kind::Float, bytes}};
  return {{Kind::Signed, bytes}, {Kind::Unsigned, bytes}};
}

static LogicalResult checkFits(const NpyArray &array, StringRef path,
                               const Mention &mention) {
  MemRefType type = mention.getType();
  auto accepted = getFileTypes(type.getElementType());
  if (!llvm::is_contained(accepted, array.element))
    return emitArgumentError(mention.argument)
           << type << " takes "
           << llvm::join(llvm::map_range(accepted,
                                         std::mem_fn(&NpyElementType::getName)),
                         " or ")
           << ", but '" << path << "' holds " << array.element.getName();
  if (failed(verifyCompatibleShape(type.getShape(), array.shape)))
    return emitArgumentError(mention.argument)
           << type << " does not match the shape "
           << formatNpyShape(array.shape) << " of '" << path << "'";
  return success();
}

/// One set of strides that suits every mention, so that all see the same array.
static FailureOr<SmallVector<int64_t>> chooseStrides(const NpyArray &array,
                                                     const InputFile &file) {
  SmallVector<int64_t> strides(array.shape.size(), ShapedType::kDynamic);
  for (const Mention &mention : file.mentions) {
    for (auto [stride, demanded] : llvm::zip_equal(
             strides, getDemandedStrides(mention.getType(), array.shape))) {
      if (ShapedType::isDynamic(stride))
        stride = demanded;
      else if (ShapedType::isStatic(demanded) && demanded != stride)
        return emitArgumentError(mention.argument)
               << "'" << file.path << "' is one buffer, but "
               << mention.getType()
               << " has other strides than an earlier argument that names it";
    }
  }
  completeStrides(strides, array.shape, array.fortranOrder);
  return strides;
}

/// Allocates the file's buffer, and returns the array of each mention.
static FailureOr<SmallVector<ArrayArgument, 1>>
allocate(const NpyArray &array, ArrayRef<int64_t> strides,
         const InputFile &file) {
  // A static offset shifts the array as "@N" does, but for all its mentions.
  uint64_t offset = 0, lowestShift = UINT64_MAX, highestShift = 0;
  for (const Mention &mention : file.mentions) {
    offset = std::max<int64_t>(offset,
                               mention.getType().getStridesAndOffset().second);
    lowestShift = std::min(lowestShift, mention.shift);
    highestShift = std::max(highestShift, mention.shift);
  }
  launch::Reach reach = launch::getReach(strides, array.shape);
  uint64_t origin = llvm::SaturatingAdd(
      llvm::SaturatingMultiply(llvm::divideCeil(reach.below, kAlignment),
                               kAlignment),
      offset);
  uint64_t elements = llvm::SaturatingAdd(origin, highestShift, reach.above);

  auto buffer = std::make_shared<Buffer>();
  uint64_t size = array.element.bytes;
  buffer->memory.reset(
      static_cast<char *>(std::calloc(std::max<uint64_t>(elements, 1), size)));
  if (!buffer->memory)
    return emitArgumentError(file.mentions.front().argument)
           << "out of memory: with its offset and strides, '" << file.path
           << "' spans " << elements << " elements";
  buffer->path = file.path;
  buffer->bytes = elements * size;
  buffer->leadingBytes = (origin + lowestShift - reach.below) * size;
  return llvm::map_to_vector<1>(file.mentions, [&](const Mention &mention) {
    return ArrayArgument{buffer, (origin + mention.shift) * size, array.element,
                         array.shape, llvm::to_vector(strides)};
  });
}

/// Copies the file's elements to `target`. Fails if its strides put different
/// ones in the same place.
static LogicalResult fill(const ArrayArgument &target, const NpyArray &array) {
  SmallVector<int64_t> strides = target.strides, shape = target.shape;
  if (array.fortranOrder) {
    std::reverse(strides.begin(), strides.end());
    std::reverse(shape.begin(), shape.end());
  }
  int64_t size = array.element.bytes;
  auto forEachPart = [&](function_ref<void(char *, StringRef)> visit) {
    StringRef rest = array.data;
    launch::forEachRun(strides, shape, [&](int64_t offset, int64_t count) {
      visit(target.getData() + offset * size, rest.take_front(count * size));
      rest = rest.drop_front(count * size);
    });
  };
  forEachPart([](char *place, StringRef part) { llvm::copy(part, place); });
  bool intact = true;
  forEachPart([&](char *place, StringRef part) {
    intact &= part == StringRef(place, part.size());
  });
  return success(intact);
}

/// Makes numbers little-endian, and booleans 0 or 1.
static void normalise(Buffer &buffer, const NpyArray &array) {
  char *begin = buffer.memory.get() + buffer.leadingBytes;
  char *end = buffer.memory.get() + buffer.bytes;
  if (array.bigEndian)
    for (char *element = begin; element != end; element += array.element.bytes)
      std::reverse(element, element + array.element.bytes);
  if (array.element.kind == Kind::Bool)
    std::transform(begin, end, begin, [](char byte) { return byte != 0; });
}

static LogicalResult readFile(const InputFile &file,
                              MutableArrayRef<Argument> arguments) {
  BlockArgument first = file.mentions.front().argument;
  auto cannotRead = [&](const Twine &cause) -> LogicalResult {
    return emitArgumentError(first)
           << "cannot read '" << file.path << "': " << cause;
  };
  auto contents =
      llvm::MemoryBuffer::getFileOrSTDIN(file.path, /*IsText=*/false,
                                         /*RequiresNullTerminator=*/false);
  if (!contents)
    return cannotRead(contents.getError().message());
  llvm::Expected<NpyArray> array = parseNpy((*contents)->getBuffer());
  if (!array)
    return cannotRead(llvm::toString(array.takeError()));
  for (const Mention &mention : file.mentions)
    if (failed(checkFits(*array, file.path, mention)))
      return failure();

  FailureOr<SmallVector<int64_t>> strides = chooseStrides(*array, file);
  if (failed(strides))
    return failure();
  FailureOr<SmallVector<ArrayArgument, 1>> arrays =
      allocate(*array, *strides, file);
  if (failed(arrays))
    return failure();
  if (failed(fill(arrays->front(), *array)))
    return emitArgumentError(first)
           << "the strides of " << first.getType()
           << " put different elements of '" << file.path << "' in one place";
  normalise(*arrays->front().buffer, *array);
  for (auto [mention, placed] : llvm::zip_equal(file.mentions, *arrays))
    arguments[mention.argument.getArgNumber()] = std::move(placed);
  return success();
}

/// Records that `text`, which is "FILE" or "FILE@N", stands for `argument`.
static LogicalResult addMention(StringRef text, BlockArgument argument,
                                SmallVectorImpl<InputFile> &files) {
  Mention mention{argument};
  auto [path, suffix] = text.rsplit('@');
  if (path == text || suffix.contains('/') || suffix.ends_with(".npy"))
    path = text;
  else if (suffix.getAsInteger(10, mention.shift))
    return emitArgumentError(argument)
           << "expected a count of elements after the '@' of '" << text << "'";
  auto *file = llvm::find_if(files, [&](const InputFile &known) {
    return known.path == path || llvm::sys::fs::equivalent(known.path, path);
  });
  if (file == files.end())
    file = &files.emplace_back(InputFile{path});
  file->mentions.push_back(mention);
  return success();
}

FailureOr<std::vector<Argument>>
tile::readArguments(func::FuncOp entry, ArrayRef<std::string> texts) {
  if (texts.size() != entry.getNumArguments())
    return emitError(entry.getLoc())
           << "'" << entry.getName() << "' takes " << entry.getNumArguments()
           << (entry.getNumArguments() == 1 ? " argument" : " arguments")
           << ", got " << texts.size();

  std::vector<Argument> arguments(texts.size());
  SmallVector<InputFile> files;
  for (auto [text, argument] : llvm::zip_equal(texts, entry.getArguments())) {
    Type type = argument.getType();
    if (isBufferType(type)) {
      if (failed(addMention(text, argument, files)))
        return failure();
      continue;
    }
    if (!isScalarType(type))
      return emitArgumentError(argument)
             << "expected a scalar or a strided memref, got " << type;
    llvm::Expected<uint64_t> bits = parseLiteral(text, type);
    if (!bits)
      return emitArgumentError(argument) << llvm::toString(bits.takeError());
    arguments[argument.getArgNumber()] = *bits;
  }
  for (const InputFile &file : files)
    if (failed(readFile(file, arguments)))
      return failure();
  return arguments;
}

void ArrayArgument::write(raw_ostream &os) const {
  writeNpyHeader(os, element, shape);
  launch::forEachRun(strides, shape, [&](int64_t offset, int64_t count) {
    os.write(getData() + offset * element.bytes, count * element.bytes);
  });
}
