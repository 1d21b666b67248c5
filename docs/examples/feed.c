// Follows a feed from C: feed FILE...
#include <stdio.h>

#include "widen/widen.h"

static int print_batches(struct ArrowArrayStream* rows) {
  struct ArrowArray batch;
  int code = 0;
  while ((code = rows->get_next(rows, &batch)) == 0 && batch.release != NULL) {
    printf("%lld rows in %lld columns\n", (long long)batch.length, (long long)batch.n_children);
    batch.release(&batch);
  }
  if (code != 0) fprintf(stderr, "%s\n", rows->get_last_error(rows));
  rows->release(rows);
  return code;
}

int main(int count, const char** paths) {
  widen_feed* feed = NULL;
  widen_error* error = widen_feed_open(NULL, 0, NULL, &feed);  // No options, and no saved state.
  int failed = 0;
  for (int i = 1; i < count && error == NULL && !failed; ++i) {
    struct ArrowArrayStream rows;
    error = widen_feed_read_paths(feed, &paths[i], 1, &rows);
    if (error != NULL) break;
    for (size_t k = 0; widen_feed_change(feed, k) != NULL; ++k) puts(widen_feed_change(feed, k)->text);
    failed = print_batches(&rows);
  }
  if (error != NULL) fprintf(stderr, "%s\n", error->text);
  failed = failed || error != NULL;
  if (!failed) fputs(widen_feed_state(feed), stdout);  // Give this to widen_feed_open next time.
  widen_error_free(error);
  widen_feed_free(feed);
  return failed;
}
