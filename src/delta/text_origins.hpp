// Which data files have texts that `retype` printed, and which have texts of the input. A file's tags say it for each
// column with a `printed_type`. Of a file without such a tag, as after an UPDATE or another engine's OPTIMIZE, it is
// not known.
#pragma once

#include "delta/actions.hpp"
#include "widen/detail/base/text_origin.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

TextOrigin text_origin(const DataFile& file, const Field& column, const Metadata& table);

void tag_text_origin(Properties& tags, const Field& column, const Metadata& table, TextOrigin origin);

Properties text_origin_tags(const DataFile& file);

/// Gives the tags for a file whose rows come straight from the input.
Properties tags_for_input(const Metadata& table);

}}}  // namespace widen
