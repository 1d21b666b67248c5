// Reads one of the XML documents that a workbook is a zip archive of.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "io/archives.hpp"
#include "widen/detail/formats/xml_events.hpp"
#include "widen/parse/tokenizer.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

Error damaged_workbook(const std::string& problem);

/// Gives the unpacked bytes of a part, and counts them against the limit, which must outlive the result.
Result<ByteStream> open_part(const InputFile& file, const std::string& path, UnpackLimit& limit,
                             std::atomic<std::uint64_t>* counter = nullptr);

/// Does that for the member at which an archive stands.
Result<ByteStream> limited_part(const std::shared_ptr<Archive>& archive, const ArchiveMember& member,
                                UnpackLimit& limit);

/// Tells a handler of XmlEvents what a part has, a window at a time.
template <class Handler>
class PartReader {
 public:
  PartReader(ByteStream bytes, std::string path, Handler& handler)
      : bytes_(std::move(bytes)), path_(std::move(path)), tokenizer_({}, no_rows_) {
    tokenizer_.format().handler = &handler;
  }

  bool has_ended() const { return tokenizer_.has_ended(); }

  Status step() {
    WIDEN_ASSIGN(const std::size_t size, bytes_(tokenizer_.prepare()));
    const Status parsed = size == 0 ? tokenizer_.finish() : tokenizer_.commit(size);
    return parsed ? parsed : damaged_workbook(parsed.error().message + ", in " + cited(path_));
  }

 private:
  struct NoRows {
    static Status consume(const Batch& /*batch*/) { return {}; }
  };

  ByteStream bytes_;
  std::string path_;
  NoRows no_rows_;
  Tokenizer<XmlEvents<Handler>, NoRows> tokenizer_;
};

}}}  // namespace widen
