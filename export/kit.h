/* What the kits of all processes share: their file names, the list of signals to expect from
 * their test objects, and the list of detector positions. */
#ifndef EXPORT_KIT_H
#define EXPORT_KIT_H

#include "export/emitter.h"

/* "kit/NAME", or "kit/channel_2/NAME". For use as an argument: kit_name(stack, "x.stl").text. */
struct kit_name {
    char text[96];
};
struct kit_name kit_name(const struct stack *stack, const char *format, ...) DIAG_FORMAT(2);

/* The name of a class; "" for pictures that have none. */
const char *kit_class_name(const struct stack *stack, const struct kit_objects *objects, int label);

/* The rules for a kit whose phase objects are relief. `key` is the attribute that asks for it. */
bool kit_check_relief(const struct design *design, int stack, const char *key, struct diag *diag);

/* The mean of the pixels of a picture that a cell of another grid over it touches. */
double kit_mean_grey(const uint8_t *grey, struct shape from, struct shape to, int cell);

/* expected_signals.csv while it is gathered: a row for each object and each detector or sensor
 * cell. Start it as {.stack = stack, .objects = objects}. */
struct kit_signals {
    const struct stack *stack;
    const struct kit_objects *objects;
    /* For phase objects that are relief in the stack's material: the delay that a grey of 255
     * stands for, above a base like the layers'. */
    bool relief;
    double relief_delay;
    struct strbuf rows;
    struct strbuf pictures; /* with a sensor: [object][cell], a byte each */
    int predicted;          /* the class given to the object that was added last */
};

/* Simulates the object in `file` as it is made, which is `grey` ([row][column]) over the design's
 * input size, and adds its rows. `label` is its true class. */
bool kit_signals_add(struct kit_signals *signals, const char *file, int label, const uint8_t *grey,
                     struct shape shape, struct diag *diag);
/* With a sensor it also writes each object's expected_NN.png, and any target as target_NN.png. */
bool kit_signals_write(const struct kit_signals *signals, struct folder *folder, struct diag *diag);
void kit_signals_free(struct kit_signals *signals);

/* The detector or sensor cell that gives a reading. Cells count row by row from the top left,
 * and have the class -1. */
struct detector kit_detector(const struct design *design, int reading);

/* Writes detectors.csv: the centre and size of each detector or sensor cell, in millimetres. */
bool kit_write_detectors(const struct stack *stack, const struct kit_objects *objects,
                         struct folder *folder, struct diag *diag);

/* Adds to a kit's guide what the two lists and the sensor's pictures are. */
void kit_describe_signals(const struct design *design, struct strbuf *text);

/* Writes `grey` ([row][column]) as an 8-bit PNG. */
bool kit_write_picture(struct kit_name name, const uint8_t *grey, struct shape shape,
                       struct folder *folder, struct diag *diag);
/* Writes `text` as the kit's file `name`, or reports that memory ran out while it was made. */
bool kit_write_text(const struct stack *stack, const char *name, const struct strbuf *text,
                    struct folder *folder, struct diag *diag);

#endif
