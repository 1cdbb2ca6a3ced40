#include <assert.h>
#include <stdio.h>
#include <string.h>

#include "stats.h"

static void use_a_class(void) {
    stats_Stats *stats, *same;
    pycc_str text;
    int64_t count;
    double mean;
    assert(stats_Stats_create(2, &stats) == PYCC_OK);
    assert(stats_Stats_mean(stats, &mean) == PYCC_ZERO_DIVISION_ERROR);
    assert(stats_Stats_push(NULL, 1) == PYCC_VALUE_ERROR);
    assert(stats_Stats_push(stats, 3) == PYCC_OK && stats_Stats_push(stats, 4) == PYCC_OK);
    assert(stats_Stats_label(stats, "\xff", false, 0, &text) == PYCC_VALUE_ERROR);
    assert(stats_Stats_label(stats, "\xc3\xa9", true, 1, &text) == PYCC_OK);
    assert(text.length == (int64_t)strlen(text.data));
    puts(text.data);
    stats_release(text.owner);
    assert(stats_larger(stats, false, NULL, &same) == PYCC_OK && same == stats);
    stats_Stats_free(stats);
    assert(stats_Stats_set_count(same, 9) == PYCC_OK);
    assert(stats_Stats_get_count(same, &count) == PYCC_OK && count == 9);
    stats_Stats_free(same);
    stats_Stats_free(NULL);
}

static void use_a_generator(int64_t taken) {
    double values[] = {5, 6, 7}, value;
    pycc_f64_1d array = pycc_f64_1d_of(values, 3);
    stats_pairs *pairs;
    int64_t position;
    assert(stats_pairs_create(&array, 3, &pairs) == PYCC_OK);
    for (int64_t i = 0; i < taken; i++) {
        pycc_status status = stats_pairs_next(pairs, &position, &value);
        assert(i < 3 ? status == PYCC_OK && value == values[position] : status == PYCC_STOP_ITERATION);
    }
    stats_pairs_free(pairs);
}

int main(void) {
    use_a_class();
    use_a_generator(1);
    use_a_generator(5);
    return 0;
}
