// Exponentials, logarithms and powers as Java's StrictMath defines them, which Spark calls. They are a little less
// exact than the system's, so `exp(1)` ends in another digit. Only the same approximations, in the same order, give the
// same bits.
#pragma once

#include "widen/detail/base/config.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

double strict_exp(double x);
double strict_log(double x);
double strict_log10(double x);
double strict_pow(double base, double exponent);

}}}}  // namespace widen
