// Runs the core's schema step for a set of files: loads the stored state, saves the next, and tells the caller.
#pragma once

#include "read/file_evidence.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Sets the defaults that go with a given schema, or with a feed that exists. Call it before any file is opened.
Status take_defaults(ReadRequest& request);

/// Gives the schema of the set's rows, and leaves the options that they are read with in its request. `table` has the
/// columns that the rows will go to, if there are any.
Result<Schema> settle_schema(FileSet& set, const Schema& table, const FileSurvey& survey = {});

/// Takes over a schema that was settled with the same request. Which columns are declared is not stored with it.
Result<Schema> resume_schema(FileSet& set, const Schema& settled);

}}}  // namespace widen
