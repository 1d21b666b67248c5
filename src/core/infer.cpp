// A part of widen::compiled. Inference, evolution, sniffing and feeds.
#include "widen/detail/feed-inl.hpp"
#include "widen/detail/infer-inl.hpp"
#include "widen/detail/rules/schema_step-inl.hpp"
#include "widen/detail/sniff-inl.hpp"
#include "widen/detail/sniff/guess-inl.hpp"
