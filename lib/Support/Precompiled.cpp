//===- Precompiled.cpp - Owner of the precompiled header ------------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

// CMake builds a precompiled header only for a target that has a source.
