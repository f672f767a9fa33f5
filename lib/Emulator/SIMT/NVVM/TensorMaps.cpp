//===- TensorMaps.cpp - Checks and encodes tensor maps --------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Emulator/SIMT/NVVM/TensorMaps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <bit>
#include <cstring>

using namespace llvm;
using namespace mlir::tile;
using namespace mlir::tile::simt;
using runtime::TensorMapInfo;

namespace {
struct Encoding {
  static constexpr uint64_t kSignature = 0x7E45'0123'AB5C'71ED;

  uint64_t signature, address;
  TensorMapInfo::Dimensions sizes, byteStrides;
  std::array<uint32_t, TensorMapInfo::kMaxRank> box;
  uint32_t elementBytes, rank, swizzleBytes;
};
} // namespace

std::optional<std::string> nvvm::checkTensorMap(const TensorMapInfo &info) {
  constexpr uint64_t alignment = 16, maxBox = 256;
  if (info.rank == 0 || info.rank > TensorMapInfo::kMaxRank)
    return formatv("its rank is {0}, but must be 1 to {1}", info.rank,
                   TensorMapInfo::kMaxRank);
  if (!is_contained<uint64_t>({1, 2, 4, 8}, info.elementBytes))
    return formatv("its elements have {0} bytes", info.elementBytes);
  if (!is_contained<uint64_t>({0, 32, 64, 128}, info.swizzleBytes))
    return formatv("there is no swizzle of {0} bytes", info.swizzleBytes);
  if (!is_contained<uint64_t>({0, 64, 128, 256}, info.promotionBytes))
    return formatv("there is no promotion to {0} bytes", info.promotionBytes);
  if (info.address % alignment != 0)
    return formatv("its address {0:x} is not aligned to {1} bytes",
                   info.address, alignment);
  if (info.byteStrides[0] != info.elementBytes)
    return "its rows are not contiguous";
  for (unsigned axis = 0; axis < info.rank; ++axis) {
    if (info.sizes[axis] == 0 || info.sizes[axis] > uint64_t{1} << 32)
      return formatv("it has a size of {0}, but each must be 1 to 2^32",
                     static_cast<int64_t>(info.sizes[axis]));
    if (uint64_t stride = info.byteStrides[axis];
        axis > 0 && (stride % alignment != 0 || stride >= uint64_t{1} << 40))
      return formatv("it has a stride of {0} bytes, but each must be a "
                     "multiple of {1} from 0 to below 2^40",
                     static_cast<int64_t>(stride), alignment);
    if (info.box[axis] == 0 || info.box[axis] > maxBox)
      return formatv("its box has a size of {0}, but each must be 1 to {1}",
                     info.box[axis], maxBox);
  }
  uint64_t rowBytes = info.box[0] * info.elementBytes;
  if (rowBytes % alignment != 0)
    return formatv(
        "a row of its box has {0} bytes, which is no multiple of {1}", rowBytes,
        alignment);
  if (info.swizzleBytes != 0 && rowBytes > info.swizzleBytes)
    return formatv("a row of its box has {0} bytes, but its swizzle spans {1}",
                   rowBytes, info.swizzleBytes);
  return std::nullopt;
}

runtime::TensorMap nvvm::encodeTensorMap(const TensorMapInfo &info) {
  Encoding encoding = {Encoding::kSignature, info.address, info.sizes,
                       info.byteStrides};
  copy(info.box, encoding.box.begin());
  encoding.elementBytes = info.elementBytes;
  encoding.rank = info.rank;
  encoding.swizzleBytes = info.swizzleBytes;
  return std::bit_cast<runtime::TensorMap>(encoding);
}

std::optional<TensorMapInfo> nvvm::decodeTensorMap(const char *bytes) {
  Encoding encoding;
  std::memcpy(&encoding, bytes, sizeof(encoding));
  TensorMapInfo info = {.address = encoding.address,
                        .elementBytes = encoding.elementBytes,
                        .rank = encoding.rank,
                        .swizzleBytes = encoding.swizzleBytes,
                        .sizes = encoding.sizes,
                        .byteStrides = encoding.byteStrides};
  copy(encoding.box, info.box.begin());
  if (encoding.signature != Encoding::kSignature || checkTensorMap(info))
    return std::nullopt;
  return info;
}
