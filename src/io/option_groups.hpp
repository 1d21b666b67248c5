// The whole table of options, and which of its rows a task has a use for.
#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "widen/options.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Gives the rows of the core and of the adapters, with each group together.
std::vector<OptionInfo> all_options();

/// Gives the table for `set_option`, with every row marked `not_taken` but those with one of these names, or in one of
/// these groups. "Reading" stands for every group that tells how a file's bytes become rows, which are all but Files,
/// Loader, Table, Retype, SQL and the "Stores": S3, Azure and GCS.
std::vector<OptionInfo> options_in(std::initializer_list<std::string_view> names,
                                   std::initializer_list<std::string_view> except = {});

}}}  // namespace widen
