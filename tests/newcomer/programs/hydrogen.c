#include <stdio.h>

#include "fast_hartree_fock.h"

int main(void) {
    int64_t protons[] = {1, 1};
    double places[] = {0, 0, 0, 0, 0, 0.74}, energy, correction;
    pycc_i64_1d charges = pycc_i64_1d_of(protons, 2);
    pycc_f64_2d angstroms = pycc_f64_2d_of(places, 2, 3);
    if (fast_hartree_fock_energies(&charges, &angstroms, &energy, &correction) != PYCC_OK)
        return 1;
    printf("%.12f %.12f\n", energy, correction);

    protons[0] = 2;
    if (fast_hartree_fock_energies(&charges, &angstroms, &energy, &correction) == PYCC_OK)
        return 1;
    fprintf(stderr, "%s\n", fast_hartree_fock_last_error());
}
