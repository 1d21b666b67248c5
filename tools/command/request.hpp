// From the arguments to a request of the library.
#pragma once

#include <string_view>

#include "commands.hpp"
#include "widen/adapters/read/request.hpp"
#include "widen/base/option_table.hpp"

namespace widen::tools {

using Setting = std::pair<std::string_view, std::string_view>;
Result<Setting> split_option(std::string_view option);

/// An option that the command would ignore is refused.
Result<ReadRequest> make_request(const Arguments& arguments, Options options, detail::OptionNames groups,
                                 Report& report);

inline Options preset(const Arguments& arguments) { return arguments.automatic ? Options::automatic() : Options(); }

}  // namespace widen::tools
