// The three sets of rules by which the text of a value is read.
#pragma once

#include <cstdint>

#include "widen/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Tells by whose rules the values of a format are read. A format of your own takes one of the three. Profiles store
/// these numbers.
enum class Syntax : std::uint8_t { csv, json, xml };

}}  // namespace widen
