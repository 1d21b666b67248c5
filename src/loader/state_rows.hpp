// The file state as the rows of `cloud_files_state`.
#pragma once

#include <memory>

#include "widen/adapters/file_state.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Rows state_rows_of(std::shared_ptr<FileState> state, bool has_reasons, bool has_passed_texts = false);

/// Gives a row for each file, in the order of their paths. They have the columns `reason` and `passed_over` where some
/// file has a value there.
Result<Rows> state_rows_with_reasons(std::shared_ptr<FileState> state);

}}}  // namespace widen
