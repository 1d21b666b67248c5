// Reads files under one schema, or only infers theirs. Link widen::files.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "widen/adapters/check.hpp"
#include "widen/adapters/schema_store.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Gives the rows of some files, in their order and under one schema, as `widen read` does.
class Reader {
 public:
  /// Does all that comes before the first row. A stop is an error of the kind `schema_evolved` or `new_columns`.
  static Result<Reader> open(ReadRequest request);

  /// Gives the schema of the rows, in which the rescue column is last.
  const Schema& schema() const;
  std::uint64_t files() const;

  /// Gives the summary of the batches so far.
  const Summary& summary() const;

  /// Gives the recipe with what sniffing took. With it and the next three, `open_task` reads the same rows again.
  Recipe recipe() const;
  std::vector<Source> sources() const;
  const Schema& settled() const;
  FileFormat format() const;

  /// Gives the next batch, or none at the end.
  Result<std::optional<RecordBatch>> next();

  Reader(Reader&& other) noexcept;
  Reader& operator=(Reader&& other) noexcept;
  ~Reader();

  struct State;
  explicit Reader(std::unique_ptr<State> state);

 private:
  std::unique_ptr<State> state_;
};

/// Hands the rest of a reader's rows to any engine that takes an Arrow C stream.
void export_stream(Reader reader, ArrowArrayStream* out);

/// Gives the rows of `Statistics::describe` for all these rows, as `widen describe` does. Threads share the columns, so
/// their number changes no result. With 0 there is one for each core.
Result<RecordBatch> describe(const Rows& rows, unsigned threads = 0);

/// Holds the evidence in some files.
struct FileProfile {
  Profile profile;
  std::uint64_t files = 0;
  Recipe recipe{};  ///< The profile was made under this, which has what sniffing took.
};

/// Gathers the evidence in every record of the files, for `infer`, `explain` or `evolve`.
Result<FileProfile> profile_files(ReadRequest request, ProfileDepth depth = ProfileDepth::everything);

/// Holds the first schema of some files, and the evidence for it.
struct FileInference : Inference {
  std::uint64_t files = 0;
  std::optional<Profile> profile;  ///< Files that bring their own schema have none.
  Recipe recipe{};                 ///< This has what sniffing took.
};

/// Gives the schema of all the records, in any format, as `widen infer` does. It stores nothing.
Result<FileInference> infer_files(ReadRequest request, ProfileDepth depth = ProfileDepth::types);

}}  // namespace widen
