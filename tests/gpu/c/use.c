#include <assert.h>
#include <stdio.h>

#include "classics.h"

int main(void) {
    float xs[] = {1, 2, 3}, ys[] = {10, 20, 30};
    pycc_f32_1d x = pycc_f32_1d_of(xs, 3), y = pycc_f32_1d_of(ys, 3), cut = pycc_f32_1d_of(ys, 2);
    assert(classics_saxpy(8, 1, 1, 64, 1, 1, 2, &x, &y) == PYCC_OK);
    printf("%g %g %g\n", ys[0], ys[1], ys[2]);
    assert(classics_saxpy(8, 1, 1, 64, 1, 1, 2, &x, &cut) == PYCC_INDEX_ERROR);
    puts(classics_last_error());
    assert(classics_saxpy(8, 0, 1, 64, 1, 1, 2, &x, &y) == PYCC_VALUE_ERROR);
    puts(classics_last_error());
    return 0;
}
