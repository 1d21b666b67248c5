// The loader's files, for an engine that keeps the offsets and writes the rows itself, as Spark does. Link
// widen::loader.
#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "widen/adapters/loader.hpp"
#include "widen/adapters/read/cluster.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE {

/// Gives the columns of a stream's rows: those that are given, or stored, or else those of a sample, which are then
/// stored.
Result<Schema> stream_schema(const std::string& source, const ReadRequest& given, const Cluster& cluster);

/// Gives the loader's batches to an engine that keeps the offsets. Batches are numbered from 0, and a number is all
/// that the engine keeps. The checkpoint has the files of each until the next one is asked for, so the engine can
/// always run its last batch again.
class FileStream {
 public:
  /// It holds the checkpoint's lock for as long as it lives. `rows` is from `stream_schema`, with the same request.
  static Result<FileStream> open(const std::string& source, const std::string& checkpoint, LoadRequest request,
                                 Cluster cluster, Schema rows);

  /// From now on only the files that are there at the next look are taken.
  void end_at_next_look();

  /// The engine has finished batch `done`, which is -1 at first. Gives the number of the next, or `done` if no file
  /// waits. If that batch changes the schema, it is saved and the stream stops, before the engine knows of the batch.
  Result<std::int64_t> next_batch(std::int64_t done, bool takes_all = false);

  /// Gives the plan of the last batch, also after a restart.
  const Result<ReadPlan>& plan(std::int64_t number);

  FileStream(FileStream&& other) noexcept;
  FileStream& operator=(FileStream&& other) noexcept;
  ~FileStream();

 private:
  struct State;
  explicit FileStream(std::unique_ptr<State> state);

  std::unique_ptr<State> state_;
};

}}  // namespace widen
