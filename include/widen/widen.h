// widen for C, and for any language that can call it. Link the shared library: widen::c in CMake, widen-c in
// pkg-config. A feed takes bytes or paths, and gives their rows as an Arrow C stream.
//
// A function that can fail returns null, or else an error that the caller frees. No exception leaves the library. All
// strings end with a NUL. One thread at a time may use a feed, and one a stream.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "widen/detail/columns/arrow_abi.h"
#include "widen/version.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using): this is C.

/// Keeps the schema and the recipe of a feed from one read to the next.
typedef struct widen_feed widen_feed;

/// Holds an option by its name in docs/options.md. There is one more, `threads`, which is all cores by default.
typedef struct widen_option {
  const char* name;
  const char* value;
} widen_option;

/// Tells what the caller can do about an error.
typedef enum widen_error_kind {
  WIDEN_BAD_INPUT = 1,   ///< Mend the input, or give the option that the remedy names.
  WIDEN_BAD_USAGE = 2,   ///< Mend the call or its options.
  WIDEN_NEW_COLUMNS = 4  ///< A new column has come under failOnNewColumns.
} widen_error_kind;

/// Tells what has failed. A string that does not apply is empty, and never null. Later releases may add members.
typedef struct widen_error {
  widen_error_kind kind;
  const char* text;         ///< This has all the rest in one line, for people.
  const char* error_class;  ///< This is a constant such as "MALFORMED_RECORD", for programs.
  const char* message;
  const char* remedy;
  const char* file;
  uint64_t line;  ///< Lines and columns count from 1. They are 0 if the error has no place.
  uint64_t column;
} widen_error;

/// Describes one change of the schema. Later releases may add members.
typedef struct widen_change {
  const char* kind;  ///< It is "added" or "widened". A hint may also make it "replaced" or "removed".
  const char* path;  ///< This and the two types are spelled as in DDL.
  const char* from;  ///< It is "VOID" for a field that was added.
  const char* to;
  const char* text;  ///< It reads like `id: INT -> BIGINT, "2147483648" at 2.csv:2`.
} widen_change;

// NOLINTEND(modernize-use-using)

/// Gives the version of the library that is loaded, which may be later than WIDEN_VERSION_STRING.
const char* widen_version(void);

/// Makes a feed. With a null `state` it is new, and otherwise it goes on from what `widen_feed_state` gave. After an
/// error `*feed` is null.
widen_error* widen_feed_open(const widen_option* options, size_t option_count, const char* state, widen_feed** feed);

/// Reads one whole input. The name tells the format, as `day1.csv.gz` does, unless the option `format` is set. The
/// bytes are not needed once the call returns. After an error the feed is as it was, and `rows` is released.
widen_error* widen_feed_read_bytes(widen_feed* feed, const char* name, const void* bytes, size_t size,
                                   struct ArrowArrayStream* rows);

/// Does the same for local files, folders and globs. Their rows are made as the stream is read, so that can still fail.
/// A stream may outlive its feed.
widen_error* widen_feed_read_paths(widen_feed* feed, const char* const* paths, size_t path_count,
                                   struct ArrowArrayStream* rows);

/// Gives the state as ASCII text. Save it together with the rows of each read. This and what the next two functions
/// give holds until the next read that succeeds, or until the feed is freed.
const char* widen_feed_state(const widen_feed* feed);

/// Gives a change that the last read has made, or null past the last. In the first read every column is added.
const widen_change* widen_feed_change(const widen_feed* feed, size_t index);

/// Gives a line about the last read, or null past the last: what sniffing took or advises, a warning, or what is in no
/// row. The list is whole once the stream has ended.
const char* widen_feed_note(const widen_feed* feed, size_t index);

/// These two take null too.
void widen_feed_free(widen_feed* feed);
void widen_error_free(widen_error* error);

#ifdef __cplusplus
}
#endif
