// Log checkpoints: the same actions as in a commit, as the rows of a Parquet file.
#pragma once

#include <string>

#include "delta/actions.hpp"
#include "widen/adapters/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Status write_log_checkpoint(const Actions& actions, const Libraries& libraries, ByteSink sink);

Status read_log_checkpoint(const std::string& path, const Libraries& libraries, ActionParser& parser);

Status read_json_checkpoint(const std::string& path, ActionParser& parser);

}}}  // namespace widen
