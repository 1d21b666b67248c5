// What `retype` takes, in the command and in Python.
#pragma once

#include <initializer_list>
#include <string_view>

namespace widen::tools {

/// These name the options for `options_in`.
inline const std::initializer_list<std::string_view> retype_options{"Stores",
                                                                    "Values",
                                                                    "Retype",
                                                                    "rename",
                                                                    "format",
                                                                    "schemaLocation",
                                                                    "rescuedDataColumn",
                                                                    "columnNameOfCorruptRecord",
                                                                    "readerCaseSensitive",
                                                                    "cleanNames",
                                                                    "valueTag"};

}  // namespace widen::tools
