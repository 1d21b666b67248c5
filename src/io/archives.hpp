// Opens a file as an archive, and limits what comes out of it.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "io/input_file.hpp"
#include "io/libraries.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// The file must outlive the result, and be local or have its `read_at`.
Result<std::shared_ptr<Archive>> open_archive(const InputFile& file, std::atomic<std::uint64_t>* counter = nullptr);

/// Gives the bytes of the member at which the archive stands.
ByteStream member_bytes(const std::shared_ptr<Archive>& archive);

/// Gives a member's name as a relative path with slashes, without `.` and `..`.
std::string path_of_member(std::string_view name);

/// Tells whether it is one of the files that macOS adds to an archive.
bool is_made_by_macos(std::string_view path);

/// Gives the bytes of the one file that a zip archive has.
Result<ByteStream> open_only_member(const InputFile& file, std::atomic<std::uint64_t>* counter);

/// Counts the bytes that a file unpacks to, against maxUnpackRatio.
class UnpackLimit {
 public:
  UnpackLimit(const InputFile& file, const Options& options);

  std::uint64_t left() const { return left_; }
  Status take(std::uint64_t bytes);
  Error exceeded() const;

 private:
  std::uint64_t ratio_;
  std::uint64_t left_;
};

}}}  // namespace widen
