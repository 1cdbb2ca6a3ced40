/* Valid C99 and C++. It uses two libraries at once, and prints only what fails. */

#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#ifdef __cplusplus
#define COMPLEX(type, real, imaginary) type(real, imaginary)
#else
#include <complex.h>
#define COMPLEX(type, real, imaginary) ((type)(real + imaginary * I))
#endif

#include "geo.h"
#include "other.h"

#define CHECK(claim) ((claim) ? 0 : printf("line %d: %s (%s)\n", __LINE__, #claim, geo_last_error()))
#define SAID(text) (strstr(geo_last_error(), text) != NULL)

static void scalars(void) {
    double x = -1;
    CHECK(strcmp(geo_last_error(), "") == 0);
    CHECK(geo_root(-4, &x) == PYCC_VALUE_ERROR && x == -1);
    CHECK(strcmp(geo_last_error(), "source.py:12: in root: ValueError: math domain error") == 0);
    CHECK(geo_root(4, &x) == PYCC_OK && x == 2);
    CHECK(geo_root(4, NULL) == PYCC_VALUE_ERROR && SAID("'result' is NULL"));
    CHECK(geo_check(0) == PYCC_ASSERTION_ERROR && SAID("not positive"));
    CHECK(geo_keywords(1, 2, 3, 4, true, 5, 0.5f, &x) == PYCC_OK && x == 13.5);
    CHECK(geo_greet(3) == PYCC_OK);
}

static void plain(void) {
    CHECK(other_root(9) == 3 && isnan(other_root(-1)));
    CHECK(other_quotient(7, 0) == 0 && strstr(other_last_error(), "ZeroDivisionError"));
    CHECK(other_quotient(-7, 2) == -4 && strstr(other_last_error(), "ZeroDivisionError"));
    CHECK(!SAID("ZeroDivisionError"));
    CHECK(other_negative(-1) && !other_negative(1));
    other_check(-1);
    CHECK(strstr(other_last_error(), "AssertionError"));
}

static void complex_numbers(void) {
    pycc_c64 w = COMPLEX(pycc_c64, 3.0f, 4.0f), narrow;
    pycc_c128 z = COMPLEX(pycc_c128, 1.0, 2.0), wide;
    CHECK(other_turn_c64(w) == COMPLEX(pycc_c64, -4.0f, 3.0f));
    CHECK(other_turn_c128(z) == COMPLEX(pycc_c128, -2.0, 1.0));
    CHECK(geo_turn(w, &narrow) == PYCC_OK && narrow == other_turn_c64(w));
    /* Seven floats leave one register, which is too few for z and goes to the next. */
    CHECK(geo_crowded(1, 1, 1, 1, 1, 1, 1, z, 5, z, &wide) == PYCC_OK);
    CHECK(wide == COMPLEX(pycc_c128, 1517.0, 2020.0));
}

static void arrays(void) {
    static const double values[] = {2, 4, 6, 8};
    pycc_f64_1d x = pycc_f64_1d_of(values, 4), made, view;
    CHECK(geo_weighted(&x, 4, &made) == PYCC_OK && made.shape[0] == 4 && made.data[1] == 6);
    CHECK(geo_tail(&made, &view) == PYCC_OK && view.data == made.data + 1);
    geo_release(made.owner);
    CHECK(view.data[1] == 12 && view.strides[0] == 8);
    geo_release(view.owner);

    CHECK(geo_tail(&x, &x) == PYCC_OK && x.data == values + 1 && x.owner == NULL);
    geo_release(x.owner);
    CHECK(geo_weighted(&x, 100000, &made) == PYCC_INDEX_ERROR && SAID("index 3 is out of bounds"));
    CHECK(geo_weighted(&x, (int64_t)1 << 50, &made) == PYCC_MEMORY_ERROR);

    float singles[] = {1, 2, 3};
    pycc_f32_1d backwards = {singles + 2, {2}, {-8}, NULL};
    CHECK(geo_scale_f32_1d_f32(&backwards, 2) == PYCC_OK);
    CHECK(singles[0] == 2 && singles[1] == 2 && singles[2] == 6);
    backwards.strides[0] = 0;
    CHECK(geo_scale_f32_1d_f32(&backwards, 2) == PYCC_VALUE_ERROR && SAID("overlap"));

    int16_t cells[] = {1, 2, 3, 4, 5, 6}, last;
    int64_t rows;
    bool flag;
    pycc_i16_2d grid = pycc_i16_2d_of(cells, 2, 3), turned;
    CHECK(geo_corner(&grid, &last, &rows, &flag, &turned) == PYCC_OK);
    CHECK(last == 3 && rows == 2 && flag && turned.shape[0] == 3 && turned.strides[1] == 6);
    CHECK(geo_corner(&turned, &last, &rows, &flag, &grid) == PYCC_VALUE_ERROR);
    CHECK(SAID("geo_corner() argument 'grid' is not C-contiguous"));
}

static void errors_with_temporaries(void) {
    double values[] = {3, 1, 2};
    pycc_f64_1d x = pycc_f64_1d_of(values, 3), first, second;
    int64_t last;
    for (int stop = 0; stop < 4; stop++)
        CHECK(geo_stages(&x, stop, &first, &second, &last) == PYCC_VALUE_ERROR);
    CHECK(geo_stages(&x, 4, &first, &second, &last) == PYCC_INDEX_ERROR && SAID("in halves"));
    CHECK(geo_stages(&x, 5, &first, &second, &last) == PYCC_ZERO_DIVISION_ERROR);
    CHECK(geo_stages(&x, 6, &first, &second, &last) == PYCC_OK && second.shape[0] == 3);
    geo_release(first.owner);
    geo_release(second.owner);
}

static void bad_arrays(void) {
    double values[4] = {0};
    pycc_f64_1d result, x;
    CHECK(geo_tail(NULL, &result) == PYCC_VALUE_ERROR && SAID("'x' is NULL"));
    x = pycc_f64_1d_of(values, -1);
    CHECK(geo_tail(&x, &result) == PYCC_VALUE_ERROR && SAID("negative"));
    x = pycc_f64_1d_of(NULL, 1);
    CHECK(geo_tail(&x, &result) == PYCC_VALUE_ERROR && SAID("null data pointer"));
    x = pycc_f64_1d_of(NULL, 0);
    CHECK(geo_tail(&x, &result) == PYCC_OK && result.shape[0] == 0);
    x = pycc_f64_1d_of(values, 2);
    x.strides[0] = 12;
    CHECK(geo_tail(&x, &result) == PYCC_VALUE_ERROR && SAID("not aligned"));
}

static void *in_thread(void *unused) {
    double x, values[] = {1, 2, 3};
    pycc_f64_1d array = pycc_f64_1d_of(values, 3), made;
    CHECK(strcmp(geo_last_error(), "") == 0);
    for (int i = 0; i < 200; i++) {
        CHECK(geo_weighted(&array, 3, &made) == PYCC_OK && made.data[2] == 6);
        geo_release(made.owner);
        CHECK(geo_weighted(&array, 20000, &made) == PYCC_INDEX_ERROR);
    }
    CHECK(geo_endless(0, &x) == PYCC_RECURSION_ERROR && SAID("RecursionError"));
    return unused;
}

/* They also race to make the library's first call. */
static void threads(void) {
    pthread_t all[4];
    pthread_attr_t small;
    pthread_attr_init(&small);
    pthread_attr_setstacksize(&small, 1 << 17);
    for (int i = 0; i < 4; i++) CHECK(pthread_create(&all[i], &small, in_thread, NULL) == 0);
    for (int i = 0; i < 4; i++) pthread_join(all[i], NULL);
    pthread_attr_destroy(&small);
}

int main(void) {
    threads();
    scalars();
    plain();
    complex_numbers();
    arrays();
    errors_with_temporaries();
    bad_arrays();
    return 0;
}
