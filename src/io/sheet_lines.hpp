// A sheet of a workbook as the lines that SheetParser reads. The sheet is never whole in memory.
#pragma once

#include <atomic>
#include <cstdint>

#include "io/input_file.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail {

/// Each row has the line of its own number. The file must outlive the result. With `reads_ahead` the sheet is unpacked
/// on a thread of its own.
Result<ByteStream> open_sheet(const InputFile& file, const Options& options, std::atomic<std::uint64_t>* counter,
                              bool reads_ahead);

}}}  // namespace widen
