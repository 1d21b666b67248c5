// Which release this is, for the preprocessor of C and C++. The build takes its version from here too.
#pragma once

#define WIDEN_VERSION_MAJOR 0
#define WIDEN_VERSION_MINOR 2
#define WIDEN_VERSION_PATCH 0

/// This number grows with each release, so that `#if WIDEN_VERSION >= 200` asks for 0.2.0 or later.
#define WIDEN_VERSION (WIDEN_VERSION_MAJOR * 10000 + WIDEN_VERSION_MINOR * 100 + WIDEN_VERSION_PATCH)

#define WIDEN_TEXT_OF(name) #name
#define WIDEN_NAME_OF(macro) WIDEN_TEXT_OF(macro)

/// This is the version as a string literal, such as "0.2.0".
#define WIDEN_VERSION_STRING \
  WIDEN_NAME_OF(WIDEN_VERSION_MAJOR) "." WIDEN_NAME_OF(WIDEN_VERSION_MINOR) "." WIDEN_NAME_OF(WIDEN_VERSION_PATCH)
