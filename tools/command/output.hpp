// What goes to standard output: rows and schemas.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "widen/columns/record_batch.hpp"

namespace widen::tools {

/// JSON escapes only the controls below the space. A terminal also acts on those from U+0080 to U+009F.
Status print_json(std::string_view text);

Status print(std::string_view bytes);
/// After the last `print`: a file system may report only now that it could not keep the bytes.
Status close_output();

/// Refuses a format that this build lacks or that a terminal cannot show.
Status check_row_format(const std::string& format);
Status print_rows(const Rows& rows, const std::string& format);

std::string schema_text(const Schema& schema, const std::string& format);

}  // namespace widen::tools
