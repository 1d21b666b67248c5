// Gets options ready for use.
#pragma once

#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Loads the time zone, and refuses whatever is wrong before any file is opened.
Status complete_options(Options& options);

}}}  // namespace widen
