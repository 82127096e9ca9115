/* Numbers and physical units, read the same in every locale. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include <stdbool.h>

enum dimension { UNIT_LENGTH, UNIT_FREQUENCY, UNIT_ANGLE, UNIT_POWER };

/* The SI value of the unit `name` ("µm", "thz", "pi"). False if `dimension` has no such unit.
 * "lambda" is not known here, since it depends on the design. */
bool units_scale(enum dimension dimension, const char *name, double *scale);

/* A quantity in the unit that a person would pick, to four figures: "33.6 mm", "173.1 nm". For use
 * as an argument: printf("%s", units_show(UNIT_LENGTH, depth).text). */
struct shown {
    char text[40];
};
struct shown units_show(enum dimension dimension, double value);

#endif
