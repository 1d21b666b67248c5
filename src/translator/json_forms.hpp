// The path of `column:path`, which has no form, since it is no call.
#pragma once

#include "expressions/json_path.hpp"
#include "translator/translator.hpp"

namespace widen { inline namespace WIDEN_NAMESPACE { namespace detail { namespace spark {

/// Gives the text at a path of a JSON text. A number keeps its digits as they are written.
Term json_at(Translator& translator, const Term& text, const JsonPath& path);

}}}}  // namespace widen
