// An archive as a folder: which of its members are read, and how they become files.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "io/input_file.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

inline constexpr std::uint64_t most_files_in_archive = 100'000;

/// Gives an archive the format of its first member that is read. It gives false if there is none.
Result<bool> look_into_archive(InputFile& file, const Options& options, const Libraries& libraries);

/// The members of all the archives of a read lie one after the other in one temporary file, which has no name.
struct SharedCopy {
  std::shared_ptr<const Descriptor> file;
  std::uint64_t size = 0;
};

/// Gives the files that an archive stands for, in the order of their paths. The one text file of a zip archive is
/// not copied: it is unpacked as it is read, and has the archive's name.
Result<std::vector<InputFile>> members_of(const InputFile& file, FileFormat format, const Options& options,
                                          SharedCopy& shared, std::vector<std::string>& notices);

}}}  // namespace widen
