/* Dials and recognises telephone tones, as raw 16-bit samples at 8 kHz, with no Python at run time:
 *
 *     make
 *     build/dtmf dial 555-0123 > call.raw
 *     build/dtmf hear < call.raw
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tones.h"

enum { RATE = 8000 };
static const char KEYPAD[] = "123A456B789C*0#D";

static int fail(const char *message) {
    fprintf(stderr, "dtmf: %s\n", message);
    return EXIT_FAILURE;
}

/* Overwrites the number with its keys. */
static int dial(char *number) {
    uint8_t *codes = (uint8_t *)number;
    int64_t count = 0;
    for (const char *symbol = number; *symbol; symbol++) {
        if (*symbol != '-') {
            const char key[] = {*symbol, '\0'};
            codes[count++] = (uint8_t)strcspn(KEYPAD, key);
        }
    }

    pycc_u8_1d keys = pycc_u8_1d_of(codes, count);
    pycc_i16_1d samples;
    if (tones_synthesize(&keys, RATE, &samples) != PYCC_OK) {
        return fail(tones_last_error());
    }
    fwrite(samples.data, sizeof *samples.data, (size_t)samples.shape[0], stdout);
    tones_release(samples.owner);
    return fflush(stdout) || ferror(stdout) ? fail("cannot write the samples") : EXIT_SUCCESS;
}

static int hear(void) {
    int16_t *recording = NULL;
    size_t length = 0;
    while (!feof(stdin)) {
        int16_t *longer = realloc(recording, (length + RATE) * sizeof *recording);
        if (!longer || ferror(stdin)) {
            free(longer ? longer : recording);
            return fail("cannot read the samples");
        }
        recording = longer;
        length += fread(recording + length, sizeof *recording, RATE, stdin);
    }

    pycc_i16_1d samples = pycc_i16_1d_of(recording, (int64_t)length);
    pycc_u8_1d keys;
    pycc_status status = tones_detect(&samples, RATE, &keys);
    free(recording);
    if (status != PYCC_OK) {
        return fail(tones_last_error());
    }
    for (int64_t i = 0; i < keys.shape[0]; i++) {
        putchar(KEYPAD[keys.data[i]]);
    }
    putchar('\n');
    tones_release(keys.owner);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "dial") == 0) {
        return dial(argv[2]);
    }
    if (argc == 2 && strcmp(argv[1], "hear") == 0) {
        return hear();
    }
    return fail("usage: dtmf dial NUMBER > FILE, or dtmf hear < FILE");
}
