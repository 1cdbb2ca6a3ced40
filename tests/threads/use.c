/* Several threads run parallel loops at once, and one of them fails. */
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "threaded.h"

static void *work(void *result) {
    for (int round = 0; round < 5; round++) {
        assert(threaded_shared_objects(3000, result) == PYCC_OK);
        assert(threaded_late_failure(8, 100000) == PYCC_VALUE_ERROR);
        assert(strstr(threaded_last_error(), "iteration 0"));
    }
    return NULL;
}

int main(void) {
    pthread_t threads[3];
    double results[3];
    for (int k = 0; k < 3; k++) pthread_create(&threads[k], NULL, work, &results[k]);
    for (int k = 0; k < 3; k++) pthread_join(threads[k], NULL);
    printf("%.1f %.1f %.1f\n", results[0], results[1], results[2]);
    return 0;
}
