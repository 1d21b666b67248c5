// A part of widen::compiled. The tokenizer, CSV and XML.
#include "widen/detail/formats-inl.hpp"
#include "widen/detail/tokenizer-inl.hpp"
