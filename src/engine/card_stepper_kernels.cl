/* What joins the parts of a step: the virtual layer's object, whitening, and the batch's sums. */
#include "engine/card_terms.h"
#include "engine/terms.h"

/* From a sensor's readings to a virtual layer's cells; or `back`, from their adjoint. */
KERNEL relay(struct readout_terms terms, struct chunk chunk, int back, GLOBAL const float *readings,
             GLOBAL pair *cells, GLOBAL float *by_readings)
{
    int sample = ITEM / terms.own, at = (chunk.row + sample) * terms.readings + ITEM % terms.own;
    if (sample >= chunk.count)
        return;
    float amplitude = sqrt(fmax(readings[at], 0.0F) + DARK_CELL);
    if (back)
        by_readings[at] = cells[ITEM].re / (2 * amplitude);
    else
        cells[ITEM] = pair_of(amplitude, 0);
}

/* A group for each sample and axis: the part of the sample's adjoint that goes back along it. */
KERNEL project(int area, int count, GLOBAL const pair *axes, GLOBAL const float *excess,
               GLOBAL const pair *cells, GLOBAL pair *held)
{
    LOCAL_ARRAY float room[GROUP];
    int sample = GROUP_INDEX / count, axis = GROUP_INDEX % count;
    pair sum = pair_of(0, 0);
    for (int i = MEMBER; i < area; i += GROUP)
        sum = plus(sum, times(axes[axis * area + i], conjugate(cells[sample * area + i])));
    float re = group_sum(sum.re, room), im = group_sum(sum.im, room);
    if (MEMBER == 0)
        held[GROUP_INDEX] = scaled(pair_of(re, im), -excess[axis]);
}

KERNEL add_adjoints(struct readout_terms terms, int samples, int axes, int add,
                    GLOBAL const pair *held, GLOBAL const float *values, GLOBAL float *adjoints)
{
    int points = terms.points, each = terms.channels * points, axis = ITEM / each;
    int at = ITEM % each / points * 2 * points + ITEM % points;
    if (axis >= axes)
        return;
    GLOBAL float *own = adjoints + axis * 2 * each + at;
    pair sum = add ? pair_of(own[0], own[points]) : pair_of(0, 0);
    for (int sample = 0; sample < samples; sample++, at += 2 * each)
        sum =
            plus(sum, times(held[sample * axes + axis], pair_of(values[at], values[at + points])));
    own[0] = sum.re;
    own[points] = sum.im;
}

/* A group for the loss, the right light and the total, and then for each channel's weight. */
KERNEL add_outcomes(struct readout_terms terms, struct chunk chunk, int add,
                    GLOBAL const struct ticket *tickets, GLOBAL const struct digest *digests,
                    GLOBAL const float *by_weight, int step, GLOBAL float *outcomes,
                    GLOBAL float *gradient)
{
    LOCAL_ARRAY float room[GROUP];
    int which = GROUP_INDEX, channel = which - 3;
    float sum = 0;
    for (int i = MEMBER; channel < 0 && i < chunk.count; i += GROUP) {
        GLOBAL const struct digest *digest = digests + chunk.row + i;
        float figure = which == 0 ? digest->loss : which == 1 ? digest->right : digest->total;
        sum += tickets[chunk.ticket + i].weight * figure;
    }
    for (int i = MEMBER; channel >= 0 && i < chunk.count * terms.parts; i += GROUP)
        sum += by_weight[(chunk.row * terms.parts + i) * terms.channels + channel];
    sum = group_sum(sum, room);
    GLOBAL float *own = channel < 0 ? outcomes + 3 * step + which : gradient + channel;
    if (MEMBER == 0)
        *own = add ? *own + sum : sum;
}
