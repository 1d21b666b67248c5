// The stages that need the adapters. Each reads a file in a temporary folder, on one thread.
#pragma once

#include <isa-l/igzip_lib.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "widen/adapters/loader.hpp"
#include "widen/detail/testing/stages.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

class FileStages {
 public:
  /// `parser` is null for widen's own formats, which a reader finds by the option `format`.
  FileStages(FileParser parser, Libraries libraries) : parser_(parser), libraries_(std::move(libraries)) {}

  Result<StageWork> reader(const StageInput& input) const { return reading("input", input.text, input); }

  Result<StageWork> gzip_reader(const StageInput& input) const {
    WIDEN_ASSIGN(const std::string packed, gzipped(input.text));
    return reading("input.gz", packed, input);
  }

  Result<StageWork> parquet_reader(const StageInput& input) const {
    WIDEN_ASSIGN(RecordBatch rows, whole_batch(input));
    std::string bytes;
    const auto append = [&](std::string_view more) {
      bytes += more;
      return Status();
    };
    WIDEN_TRY(write_arrow(rows_of(std::move(rows)), ArrowFormat::parquet, append, libraries_));
    return reading("input.parquet", bytes, input);
  }

#ifdef WIDEN_WITH_LOADER
  /// Each iteration makes a new Delta table.
  Result<StageWork> loader(const StageInput& input) const {
    WIDEN_ASSIGN(const std::shared_ptr<const Folder> folder, folder_with("input", input.text));
    return StageWork([folder, read = request_for(input)]() -> Result<std::string> {
      std::uint64_t rows = 0;
      const auto count = [&rows](const LoadedBatch& batch) { rows += batch.summary.rows; };
      WIDEN_TRY(timed([&]() -> Status {
        WIDEN_ASSIGN(Loader opened, Loader::open(folder->path / "input", folder->path / "table", {read, count}));
        return opened.run_once();
      }));
      std::error_code failure;
      std::filesystem::remove_all(folder->path / "table", failure);
      if (failure) return cannot_write(folder->path);
      return counted(rows, "row");
    });
  }
#endif

 private:
  /// It is deleted with all that it has.
  struct Folder {
    explicit Folder(std::filesystem::path made) : path(std::move(made)) {}
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
      std::error_code ignored;
      std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path;
  };

  static Error cannot_write(const std::string& path) {
    return input_error(errors::io_error, "Cannot write a temporary file", "Set TMPDIR to a folder that has room", path);
  }

  static Result<std::shared_ptr<const Folder>> folder_with(const std::string& name, std::string_view bytes) {
    std::error_code failure;
    std::string path = std::filesystem::temp_directory_path(failure) / "widen-stages-XXXXXX";
    if (failure || ::mkdtemp(path.data()) == nullptr) return cannot_write(path);
    auto folder = std::make_shared<const Folder>(path);
    if (!(std::ofstream(folder->path / name, std::ios::binary) << bytes).flush()) return cannot_write(path);
    return folder;
  }

  static Result<std::string> gzipped(std::string_view text) {
    std::string packed(text.size() + text.size() / 8 + 1000, '\0');
    std::vector<std::uint8_t> work(ISAL_DEF_LVL1_DEFAULT);
    const auto stream = std::make_unique<isal_zstream>();
    isal_deflate_stateless_init(stream.get());
    stream->gzip_flag = IGZIP_GZIP;
    stream->level = 1;
    stream->level_buf = work.data();
    stream->level_buf_size = narrow(work.size());
    stream->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(text.data()));
    stream->avail_in = narrow(text.size());
    stream->next_out = reinterpret_cast<std::uint8_t*>(packed.data());
    stream->avail_out = narrow(packed.size());
    if (isal_deflate_stateless(stream.get()) != COMP_OK)
      return input_error(errors::write_failed, "The input cannot be packed", "");
    packed.resize(stream->total_out);
    return packed;
  }

  ReadRequest request_for(const StageInput& input) const {
    ReadRequest request{{}, input.sniffing, {}, 1, false};
    request.libraries = libraries_;
    request.parser = parser_;
    return request;
  }

  Result<StageWork> reading(const std::string& name, std::string_view bytes, const StageInput& input) const {
    WIDEN_ASSIGN(const std::shared_ptr<const Folder> folder, folder_with(name, bytes));
    ReadRequest request = request_for(input);
    // The folder's name would get into the rescued data, and differ from one check to the next.
    request.paths = {name};
    request.copies[name] = std::make_shared<const std::string>(folder->path / name);
    if (name.ends_with(".parquet")) {
      request.parser = nullptr;
      request.options = Options::usual();
    }
    return StageWork([folder, request, &input]() -> Result<std::string> {
      RowDigest digest(input);
      WIDEN_TRY(timed([&]() -> Status {
        WIDEN_ASSIGN(Reader opened, Reader::open(request));
        return for_each_batch([&] { return opened.next(); }, [&](const RecordBatch& rows) { return digest.add(rows); });
      }));
      return digest.text();
    });
  }

  FileParser parser_;
  Libraries libraries_;
};

}}}  // namespace widen
