// From the arguments to a request of the library.
#pragma once

#include <string_view>

#include "commands.hpp"
#include "widen/adapters/read/request.hpp"
#include "widen/base/option_table.hpp"

namespace widen::tools {

using Setting = std::pair<std::string_view, std::string_view>;
Result<Setting> split_option(std::string_view option);

/// Without the options of -o.
Result<ReadRequest> plain_request(const Arguments& arguments, Options options, Report& report);

/// An option outside the groups, which the command would ignore, is refused.
Result<ReadRequest> make_request(const Arguments& arguments, Options options,
                                 std::initializer_list<std::string_view> groups, Report& report);

inline Options preset(const Arguments& arguments) { return arguments.automatic ? Options::automatic() : Options(); }

}  // namespace widen::tools
