//===- Serialization.h - Plain structures as bytes ------------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#ifndef TILE_LIB_LAUNCH_SERIALIZATION_H
#define TILE_LIB_LAUNCH_SERIALIZATION_H

#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// Handles numbers, enumerations, strings, vectors, optionals and structures of
// them, in the machine's byte order. A structure is its fields in order, so a
// new field needs no code here.

namespace mlir::tile::launch {
namespace detail {

template <typename T, template <typename...> typename Template>
constexpr bool kIsA = false;
template <template <typename...> typename Template, typename... Arguments>
constexpr bool kIsA<Template<Arguments...>, Template> = true;

template <typename Structure, typename Visit>
void forEachField(Structure &structure, Visit visit) {
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wc++26-extensions"
  auto &[... fields] = structure;
#pragma clang diagnostic pop
  (visit(fields), ...);
}

template <typename T>
void write(const T &value, std::string &bytes) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    write<uint64_t>(value.size(), bytes);
    bytes += value;
  } else if constexpr (kIsA<T, std::vector>) {
    write<uint64_t>(value.size(), bytes);
    for (const auto &element : value)
      write(element, bytes);
  } else if constexpr (kIsA<T, std::optional>) {
    write(value.has_value(), bytes);
    if (value)
      write(*value, bytes);
  } else {
    forEachField(value, [&](const auto &field) { write(field, bytes); });
  }
}

struct Reader {
  /// Returns nothing once the bytes have run out.
  std::string_view take(uint64_t count) {
    isBroken |= count > rest.size();
    std::string_view taken = rest.substr(0, isBroken ? 0 : count);
    rest.remove_prefix(taken.size());
    return taken;
  }

  template <typename T>
  T get() {
    T value{};
    read(value);
    return value;
  }

  template <typename T>
  void read(T &value) {
    if constexpr (std::is_same_v<T, bool>) {
      auto byte = get<uint8_t>();
      isBroken |= byte > 1;
      value = byte != 0;
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
      take(sizeof(value)).copy(reinterpret_cast<char *>(&value), sizeof(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = take(get<uint64_t>());
    } else if constexpr (kIsA<T, std::vector>) {
      for (auto count = get<uint64_t>(); count && !isBroken; --count)
        read(value.emplace_back());
    } else if constexpr (kIsA<T, std::optional>) {
      if (get<bool>())
        read(value.emplace());
    } else {
      forEachField(value, [&](auto &field) { read(field); });
    }
  }

  std::string_view rest;
  bool isBroken = false;
};

} // namespace detail

template <typename T>
std::string serialize(const T &value) {
  std::string bytes;
  detail::write(value, bytes);
  return bytes;
}

/// Returns nothing if `bytes` are not exactly those of a `T`.
template <typename T>
std::optional<T> deserialize(std::string_view bytes) {
  detail::Reader reader{bytes};
  auto value = reader.get<T>();
  if (reader.isBroken || !reader.rest.empty())
    return std::nullopt;
  return value;
}

} // namespace mlir::tile::launch

#endif // TILE_LIB_LAUNCH_SERIALIZATION_H
