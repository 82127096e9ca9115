/* The steps of optimiser.c: the chain rule, Adam and decoding, in one pass over an array. */
#include "engine/card_terms.h"
#include "engine/terms.h"

FUNCTION float sigmoid(float x)
{
    return 1 / (1 + exp(-x));
}

FUNCTION float chained(struct array_terms terms, GLOBAL const float *raw, float slope)
{
    return terms.sigmoid ? slope * ((terms.high - terms.low) * sigmoid(*raw) * sigmoid(-*raw))
                         : slope;
}

FUNCTION float next_second(struct adam adam, float second, float slope)
{
    return adam.keep_second * second + (1 - adam.keep_second) * slope * slope;
}

/* Updates both moments, and gives the step at a rate of 1. */
FUNCTION float adam_step(struct adam adam, GLOBAL float *first, GLOBAL float *second, float slope,
                         float least)
{
    float mean = adam.keep_first * *first + (1 - adam.keep_first) * slope;
    float square = next_second(adam, *second, slope);
    *first = mean;
    *second = square;
    return adam.first_bias * mean / (sqrt(adam.second_bias * square) + (least + ADAM_EPSILON));
}

/* Each of the `groups` sums its part of what a sample of the second moments is about to be. */
KERNEL sum_moments(struct array_terms terms, struct adam adam, int groups, GLOBAL const float *raw,
                   GLOBAL const float *gradient, GLOBAL const float *second, GLOBAL float *sums)
{
    LOCAL_ARRAY float room[GROUP];
    float sum = 0;
    for (int i = DAMPING_STRIDE * ITEM; i < terms.count; i += DAMPING_STRIDE * groups * GROUP)
        sum += next_second(adam, second[terms.at + i],
                           chained(terms, raw + terms.raw_at + i, gradient[i]));
    sum = group_sum(sum, room);
    if (MEMBER == 0)
        sums[GROUP_INDEX] = sum;
}

/* As medium_nearest. */
FUNCTION int nearest_level(GLOBAL const struct listed_level *levels, int count, float phase)
{
    int low = 0, high = count;
    phase -= TWO_PI * floor((phase - levels[0].delay) / TWO_PI);
    while (low < high) {
        int middle = (low + high) / 2;
        if (phase > levels[middle].edge)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count ? low : 0;
}

FUNCTION float aim_of(GLOBAL const struct listed_level *level, float phase)
{
    float beyond = phase - level->delay - level->delay_rest;
    return beyond - TWO_PI * floor(beyond / TWO_PI) < PI ? level->aim_above : level->aim_below;
}

/* With no sums there is no damping. */
KERNEL descend(struct array_terms terms, struct adam adam, int steps, float rate, int sum_count,
               GLOBAL const float *sums, GLOBAL float *raw, GLOBAL float *gradient,
               GLOBAL float *first, GLOBAL float *second, GLOBAL float *values,
               GLOBAL const struct listed_level *levels, GLOBAL unsigned short *level,
               GLOBAL float *aim)
{
    LOCAL_ARRAY float room[GROUP];
    float sum = group_sum(MEMBER < sum_count ? sums[MEMBER] : 0, room);
    int i = ITEM;
    if (i >= terms.count)
        return;
    GLOBAL float *own = raw + terms.raw_at + i;
    float value = *own;
    if (steps) {
        float least = (float)DAMPING * sqrt(DAMPING_STRIDE * sum / terms.count * adam.second_bias);
        value -= rate * adam_step(adam, first + terms.at + i, second + terms.at + i,
                                  chained(terms, own, gradient[i]), least);
        gradient[i] = 0;
    }
    if (terms.held) /* not by fmin and fmax, which would hide a NaN */
        value = value < terms.low ? terms.low : value > terms.high ? terms.high : value;
    *own = value;
    if (terms.sigmoid)
        value = terms.low + (terms.high - terms.low) * sigmoid(value);
    if (terms.levels) {
        int nearest = nearest_level(levels, terms.levels, value);
        if (terms.aimed)
            aim[i] = aim_of(levels + nearest, value);
        level[i] = (unsigned short)nearest;
        value = levels[nearest].delay;
    }
    if (terms.decoded)
        values[i] = value;
}

/* The channels' few weights, through their softmax. */
KERNEL step_weights(int count, int at, struct adam adam, int steps, float rate, GLOBAL float *raw,
                    GLOBAL float *gradient, GLOBAL float *first, GLOBAL float *second,
                    GLOBAL float *weight)
{
    float mean = 0, sum = 0;
    if (ITEM)
        return;
    for (int i = 0; i < count; i++)
        mean += weight[i] * gradient[i];
    for (int i = 0; steps && i < count; i++) {
        raw[at + i] -= rate * adam_step(adam, first + at + i, second + at + i,
                                        weight[i] * (gradient[i] - mean), 0);
        gradient[i] = 0;
    }
    for (int i = 0; i < count; i++)
        sum += exp(raw[at + i]);
    for (int i = 0; i < count; i++)
        weight[i] = exp(raw[at + i]) / sum;
}
