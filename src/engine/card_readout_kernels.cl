/* Detection, the merging of channels, noise and the reward for light; and their adjoints. */
#include "engine/card_terms.h"
#include "engine/terms.h"

/* Each channel of each sample has so many `groups`: one for each wide reading, and then an item for
 * each narrow one. */
KERNEL detect(struct readout_terms terms, struct chunk chunk, int groups, GLOBAL const int *order,
              GLOBAL const int *first, GLOBAL const struct listed_tap *taps,
              GLOBAL const float *throughput, GLOBAL const float *values, GLOBAL float *power)
{
    LOCAL_ARRAY float room[GROUP];
    int field = GROUP_INDEX / groups, group = GROUP_INDEX - field * groups;
    int wide = group < terms.wide;
    int place = wide ? group : terms.wide + (group - terms.wide) * GROUP + MEMBER;
    int reading = place < terms.readings ? order[place] : -1;
    GLOBAL const float *re = values + field * 2 * terms.points, *im = re + terms.points;
    float own = 0;
    if (reading >= 0)
        for (int i = first[reading] + (wide ? MEMBER : 0); i < first[reading + 1];
             i += wide ? GROUP : 1)
            own += taps[i].share * power_of(pair_of(re[taps[i].other], im[taps[i].other]));
    float all = group_sum(own, room);
    if (wide ? MEMBER == 0 : reading >= 0)
        power[(chunk.row * terms.channels + field) * terms.readings + reading] =
            throughput[field % terms.channels] * (wide ? all : own);
}

KERNEL undetect(struct readout_terms terms, struct chunk chunk, GLOBAL const int *first,
                GLOBAL const struct listed_tap *taps, GLOBAL const float *throughput,
                GLOBAL const float *by_power, GLOBAL float *values)
{
    int field = ITEM / terms.points, point = ITEM - field * terms.points;
    if (field >= chunk.count * terms.channels)
        return;
    by_power += (chunk.row * terms.channels + field) * terms.readings;
    float slope = 0;
    for (int i = first[point]; i < first[point + 1]; i++)
        slope += taps[i].share * by_power[taps[i].other];
    slope *= 2 * throughput[field % terms.channels];
    values[field * 2 * terms.points + point] *= slope;
    values[(field * 2 + 1) * terms.points + point] *= slope;
}

FUNCTION float weighted_sum(struct readout_terms terms, GLOBAL const float *weight,
                            GLOBAL const float *power)
{
    float sum = 0;
    for (int channel = 0; channel < terms.channels; channel++, power += terms.readings)
        sum += weight[channel] * (terms.modulus ? sqrt(*power) : *power);
    return sum;
}

/* As readout_is_right. */
FUNCTION int is_right(struct readout_terms terms, GLOBAL const struct listed_detector *detectors,
                      int reading, int label)
{
    return reading < terms.own && (!terms.detectors || (detectors[reading].class_index == label &&
                                                        detectors[reading].sign > 0));
}

/* A group for each sample, as in the next. */
KERNEL merge(struct readout_terms terms, struct chunk chunk, GLOBAL const struct ticket *tickets,
             GLOBAL const struct listed_detector *detectors, GLOBAL const float *weight,
             GLOBAL const float *cell_power, GLOBAL const pair *cells, GLOBAL const float *power,
             GLOBAL float *readings, GLOBAL struct digest *digests)
{
    LOCAL_ARRAY float room[GROUP];
    GLOBAL const struct ticket *ticket = tickets + chunk.ticket + GROUP_INDEX;
    int row = chunk.row + GROUP_INDEX;
    float leaving = 0, right = 0;
    for (int i = MEMBER; i < terms.cells; i += GROUP)
        for (int channel = 0; channel < terms.channels; channel++)
            leaving += weight[channel] * cell_power[channel * terms.cells + i] *
                       power_of(cells[GROUP_INDEX * terms.cells + i]);
    leaving = group_sum(leaving, room);
    float sigma = terms.noise + terms.noise_by_leaving * leaving;
    for (int i = MEMBER; i < terms.readings; i += GROUP) {
        float sum = weighted_sum(terms, weight, power + row * terms.channels * terms.readings + i);
        float reading = terms.modulus ? sum * sum : sum;
        if (sigma != 0 && i < terms.own)
            reading += sigma * random_normal((u64)ticket->noise[1] << 32 | ticket->noise[0], i);
        readings[row * terms.readings + i] = reading;
        right += is_right(terms, detectors, i, ticket->label) ? reading : 0;
        if (i == terms.own)
            digests[row].total = reading;
    }
    right = group_sum(right, room);
    if (MEMBER == 0) {
        digests[row].right = right;
        digests[row].leaving = leaving;
    }
}

/* Replaces the powers by their slopes. Only the first readings' slopes are `given`. */
KERNEL unmerge(struct readout_terms terms, struct chunk chunk, GLOBAL const struct ticket *tickets,
               GLOBAL const struct listed_detector *detectors, GLOBAL const float *weight,
               struct reward reward, int given, GLOBAL float *by_readings, GLOBAL float *power,
               GLOBAL float *by_weight, GLOBAL struct digest *digests)
{
    LOCAL_ARRAY float room[GROUP];
    GLOBAL const struct ticket *ticket = tickets + chunk.ticket + GROUP_INDEX;
    int row = chunk.row + GROUP_INDEX;
    float light = fmax(digests[row].right, 0.0F) + (float)DIM_SHARE * reward.usual;
    float total = digests[row].total + reward.usual, price = ticket->weight * reward.price;
    by_readings += row * terms.readings;
    power += row * terms.channels * terms.readings;
    if (MEMBER == 0 && reward.price > 0)
        digests[row].loss += reward.price * ((float)STRAY_SHARE * log(total / reward.usual) -
                                             log(light / reward.usual));
    for (int i = MEMBER; i < terms.readings; i += GROUP) {
        float slope = i < given ? by_readings[i] : 0;
        if (reward.price > 0 && is_right(terms, detectors, i, ticket->label))
            slope -= price / light;
        if (reward.price > 0 && i == terms.own)
            slope += price * (float)STRAY_SHARE / total;
        by_readings[i] = terms.modulus ? 2 * slope * weighted_sum(terms, weight, power + i) : slope;
    }
    for (int channel = 0; channel < terms.channels; channel++) {
        GLOBAL float *own = power + channel * terms.readings;
        float sum = 0;
        for (int i = MEMBER; i < terms.readings; i += GROUP) {
            float term = terms.modulus ? sqrt(own[i] + (float)DARK_POWER) : own[i];
            own[i] = by_readings[i] * weight[channel] / (terms.modulus ? 2 * term : 1);
            sum += by_readings[i] * term;
        }
        sum = group_sum(sum, room);
        if (MEMBER == 0)
            by_weight[row * terms.channels + channel] = sum;
    }
}
