//===- Congruence.cpp - Facts of the form x = r mod m ---------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#include "Analysis/Congruence.h"

#include <algorithm>
#include <utility>

using namespace mlir::tile;

using Wide = __int128;

static constexpr unsigned kMaxModulusBits = 62;
static constexpr int64_t kMaxModulus = int64_t{1} << kMaxModulusBits;

// std::gcd takes no 128-bit integers in standard C++.
static Wide gcd(Wide lhs, Wide rhs) {
  while (rhs != 0)
    lhs = std::exchange(rhs, lhs % rhs);
  return lhs < 0 ? -lhs : lhs;
}

Congruence Congruence::normalize(Wide modulus, Wide residue) {
  modulus = gcd(modulus, 0);
  // Any divisor of a modulus is a modulus too.
  if (modulus > kMaxModulus ||
      (modulus == 0 && residue != static_cast<int64_t>(residue)))
    modulus = gcd(modulus, kMaxModulus);
  Congruence result;
  result.modulus = modulus;
  result.residue = modulus ? (residue % modulus + modulus) % modulus : residue;
  return result;
}

bool Congruence::contains(int64_t value) const {
  return modulus ? (Wide{value} - residue) % modulus == 0 : value == residue;
}

bool Congruence::mayBeMultipleOf(int64_t factor) const {
  return residue % gcd(modulus, factor) == 0;
}

int64_t Congruence::getAlignment(int64_t limit) const {
  uint64_t bits = modulus | residue | limit;
  return bits & -bits;
}

Congruence Congruence::operator+(Congruence other) const {
  return normalize(gcd(modulus, other.modulus), Wide{residue} + other.residue);
}

Congruence Congruence::operator-(Congruence other) const {
  return normalize(gcd(modulus, other.modulus), Wide{residue} - other.residue);
}

Congruence Congruence::operator*(Congruence other) const {
  Wide cross =
      gcd(Wide{modulus} * other.residue, Wide{residue} * other.modulus);
  return normalize(gcd(Wide{modulus} * other.modulus, cross),
                   Wide{residue} * other.residue);
}

Congruence Congruence::divideBy(int64_t divisor) const {
  if (divisor <= 0 || !isMultipleOf(divisor))
    return {};
  return normalize(modulus / divisor, residue / divisor);
}

Congruence Congruence::wrap(unsigned bits) const {
  return normalize(gcd(modulus, int64_t{1} << std::min(bits, kMaxModulusBits)),
                   residue);
}

Congruence Congruence::join(Congruence other) const {
  return normalize(
      gcd(gcd(modulus, other.modulus), Wide{residue} - other.residue), residue);
}

Congruence Congruence::meet(Congruence other) const {
  if (modulus == 0 || other.modulus == 0)
    return modulus == 0 ? *this : other;
  if (residue == other.residue)
    return normalize(modulus / gcd(modulus, other.modulus) * other.modulus,
                     residue);
  return modulus >= other.modulus ? *this : other;
}
