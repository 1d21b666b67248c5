// bzip2, xz and zip, through libarchive. Link widen::archive.
#pragma once

#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Lets `.bz2`, `.xz` and `.zip` files be read.
void add_archive(Libraries& libraries);

}}  // namespace widen
