// From the arguments to a request of the library.
#pragma once

#include <string_view>

#include "commands.hpp"
#include "widen/adapters/request.hpp"

namespace widen::tools {

using namespace detail;

/// DDL, or schema JSON.
Result<Schema> read_schema_file(const std::string& path);

/// Gives the settings of --config, and then those of -o.
Result<Recipe> settings_of(const Arguments& arguments);

/// Makes a request without the options of -o.
Result<ReadRequest> plain_request(const Arguments& arguments, Options options, Report& report);

/// An option outside the groups, which the command would ignore, is refused.
/// `options` are the defaults, before a preset.
Result<ReadRequest> make_request(const Arguments& arguments, Options options,
                                 std::initializer_list<std::string_view> groups, Report& report);

}  // namespace widen::tools
