/* Normalisation over the batch: y = gain (x - mean) / sqrt(variance + floor) + bias, with the
 * constants of normalize.c. The input is a matrix [row][feature]. A group takes a block of `width`
 * features over one part of the rows, and the items that share a feature are its lanes. */
#define INNER_FLOOR 1e-5F
#define READING_FLOOR_SHARE 1e-3F
#define BATCHES_AVERAGED 10.0F
#define LEAST_FLOOR 1e-30F /* of magnified readings: below it they have no spread */

typedef struct {
    int rows, features, offset, stride;
    int width, blocks, parts, part_rows;
    int takes_readings, gains, biases, statistics; /* the last three are places in the values */
    float magnification;
} sweep;

/* An item's share. One beyond the last feature has that feature, and no rows or parts. */
typedef struct {
    int feature, lane, lanes, part;
    int first_row, end_row, end_part;
    bool leads_part, leads_all; /* it writes its feature's results */
} share;

typedef struct {
    float count, mean, squares; /* about the mean */
} tally;

FUNCTION int rows_in(sweep s, int part)
{
    return max(min(s.part_rows, s.rows - part * s.part_rows), 0);
}

FUNCTION share share_of(sweep s)
{
    share own;
    int feature = GROUP_INDEX % s.blocks * s.width + MEMBER % s.width;
    bool idle = feature >= s.features;
    own.feature = min(feature, s.features - 1);
    own.lane = MEMBER / s.width;
    own.lanes = GROUP / s.width;
    own.part = GROUP_INDEX / s.blocks;
    own.first_row = own.part * s.part_rows + own.lane;
    own.end_row = idle ? 0 : own.part * s.part_rows + rows_in(s, own.part);
    own.end_part = idle ? 0 : s.parts;
    own.leads_part = !idle && own.lane == 0;
    own.leads_all = own.leads_part && own.part == 0;
    return own;
}

/* The sum over the items that are `width` apart, which all must ask for. */
FUNCTION pair lane_sum(pair own, int width, LOCAL pair *shared)
{
    shared[MEMBER] = own;
    BARRIER();
    for (int step = GROUP / 2; step >= width; step /= 2) {
        if (MEMBER < step)
            shared[MEMBER] = plus(shared[MEMBER], shared[MEMBER + step]);
        BARRIER();
    }
    pair sum = shared[MEMBER % width];
    BARRIER();
    return sum;
}

/* Chan's update, in which nothing cancels. */
FUNCTION tally joined(tally a, float count, float mean, float squares)
{
    float weight = count / fmax(a.count + count, 1.0F), gap = mean - a.mean;
    a.squares += squares + gap * gap * (a.count * weight);
    a.mean += gap * weight;
    a.count += count;
    return a;
}

/* The lanes' mean, and their squares about it. */
FUNCTION pair pooled(tally own, int count, int width, LOCAL pair *shared)
{
    float mean = lane_sum(pair_of(own.count * own.mean, 0), width, shared).re / max(count, 1);
    float squares = own.squares + own.count * (own.mean - mean) * (own.mean - mean);
    return pair_of(mean, lane_sum(pair_of(squares, 0), width, shared).re);
}

/* The floor's share of the mean of what the blocks left for the readings. */
FUNCTION float floor_share(sweep s, GLOBAL const float *totals, bool wanted, LOCAL pair *shared)
{
    float sum = 0;
    for (int block = MEMBER; wanted && block < s.blocks; block += GROUP)
        sum += totals[block];
    return lane_sum(pair_of(sum, 0), 1, shared).re * (READING_FLOOR_SHARE / s.features);
}

FUNCTION void leave_total(sweep s, share own, float value, GLOBAL float *totals, LOCAL pair *shared)
{
    float total = lane_sum(pair_of(own.leads_all ? value : 0, 0), 1, shared).re;
    if (MEMBER == 0 && own.part == 0)
        totals[GROUP_INDEX] = total;
}

/* Sums about the first row lose nothing to a large mean. */
KERNEL measure(sweep s, GLOBAL const float *input, GLOBAL const float *values, GLOBAL pair *sums,
               GLOBAL float *totals)
{
    LOCAL_ARRAY pair shared[GROUP];
    share own = share_of(s);
    GLOBAL const float *x = input + s.offset + own.feature;
    float origin = x[0];
    tally seen = {0, 0, 0};
    for (int row = own.first_row; row < own.end_row; row += own.lanes)
        seen = joined(seen, 1, (x[row * s.stride] - origin) * s.magnification, 0);
    pair part = pooled(seen, rows_in(s, own.part), s.width, shared);
    if (own.leads_part)
        sums[own.part * s.features + own.feature] = part;
    leave_total(s, own, part.im / s.rows, totals, shared);
    /* Every group of the next launch reads this count, while one writes the new one. */
    if (ITEM == 0)
        totals[s.blocks] = values[s.statistics + 2 * s.features];
}

/* The first batch replaces the starting values outright, since they may be off by any factor. */
FUNCTION void update_running(sweep s, int feature, float mean, float deviation, float batches,
                             GLOBAL float *running)
{
    batches = fmin(batches + 1, BATCHES_AVERAGED);
    float weight = 1 / batches, correction = (float)s.rows / (s.rows - 1);
    running[feature] = (1 - weight) * running[feature] + weight * mean;
    running[s.features + feature] = hypot(sqrt(1 - weight) * running[s.features + feature],
                                          sqrt(weight * correction) * deviation);
    if (feature == 0)
        running[2 * s.features] = batches;
}

KERNEL normalize_forward(sweep s, GLOBAL const float *input, GLOBAL float *values,
                         GLOBAL const pair *sums, GLOBAL const float *totals, GLOBAL float *moments,
                         GLOBAL float *output, int training, int measured, int rectify)
{
    LOCAL_ARRAY pair shared[GROUP];
    share own = share_of(s);
    GLOBAL const float *x = input + s.offset + own.feature;
    GLOBAL float *running = values + s.statistics;
    tally seen = {0, 0, 0};
    for (int part = own.lane; measured && part < own.end_part; part += own.lanes) {
        pair sum = sums[part * s.features + own.feature];
        seen = joined(seen, rows_in(s, part), sum.re, sum.im);
    }
    pair whole = pooled(seen, s.rows, s.width, shared);
    float least = floor_share(s, totals, measured && s.takes_readings, shared);
    least = s.takes_readings ? least : INNER_FLOOR;
    bool frozen = !measured || !(least > LEAST_FLOOR);
    float mean = frozen ? running[own.feature] : x[0] + whole.re / s.magnification;
    float deviation = frozen ? fabs(running[s.features + own.feature])
                             : sqrt(whole.im / s.rows + least) / s.magnification;
    if (own.leads_all && !frozen)
        update_running(s, own.feature, mean, deviation, totals[s.blocks], running);
    if (own.leads_all && training) {
        moments[own.feature] = mean;
        moments[s.features + own.feature] = 1 / deviation;
        if (own.feature == 0)
            moments[2 * s.features] = frozen ? 1.0F : 0.0F;
    }

    float scale = (s.takes_readings ? 1 : values[s.gains + own.feature]) / deviation;
    float bias = s.takes_readings ? 0 : values[s.biases + own.feature];
    for (int row = own.first_row; row < own.end_row; row += own.lanes) {
        float y = (x[row * s.stride] - mean) * scale + bias;
        output[row * s.features + own.feature] = rectify && y <= 0 ? 0 : y;
    }
}

/* The gradient summed over the batch: plain, and times the normalised input. */
KERNEL sum_slopes(sweep s, GLOBAL const float *input, GLOBAL const float *by_output,
                  GLOBAL const float *moments, GLOBAL pair *sums, GLOBAL float *totals)
{
    LOCAL_ARRAY pair shared[GROUP];
    share own = share_of(s);
    GLOBAL const float *x = input + s.offset + own.feature;
    float mean = moments[own.feature], inverse = moments[s.features + own.feature];
    pair sum = pair_of(0, 0);
    for (int row = own.first_row; row < own.end_row; row += own.lanes) {
        float by_y = by_output[row * s.features + own.feature];
        sum = plus(sum, pair_of(by_y, by_y * ((x[row * s.stride] - mean) * inverse)));
    }
    sum = lane_sum(sum, s.width, shared);
    if (own.leads_part)
        sums[own.part * s.features + own.feature] = sum;
    float reduced = inverse / s.magnification;
    leave_total(s, own, sum.im * reduced * reduced, totals, shared);
}

KERNEL normalize_backward(sweep s, GLOBAL const float *input, GLOBAL const float *by_output,
                          GLOBAL const float *values, GLOBAL const float *moments,
                          GLOBAL const pair *sums, GLOBAL const float *totals,
                          GLOBAL float *gradient, GLOBAL float *by_input, int gated, int added)
{
    LOCAL_ARRAY pair shared[GROUP];
    share own = share_of(s);
    pair sum = pair_of(0, 0);
    for (int part = own.lane; part < own.end_part; part += own.lanes)
        sum = plus(sum, sums[part * s.features + own.feature]);
    sum = lane_sum(sum, s.width, shared);
    float through_floor = floor_share(s, totals, s.takes_readings, shared);
    if (own.leads_all && !s.takes_readings) {
        gradient[s.biases + own.feature] += sum.re;
        gradient[s.gains + own.feature] += sum.im;
    }

    /* What each input gives up through the batch's mean and variance. */
    bool frozen = moments[2 * s.features] != 0;
    float mean = moments[own.feature], inverse = moments[s.features + own.feature];
    float reduced = inverse / s.magnification;
    float by_mean = frozen ? 0 : sum.re / s.rows;
    float by_spread = frozen ? 0 : (sum.im + through_floor / reduced / reduced) / s.rows;
    float scale = (s.takes_readings ? 1 : values[s.gains + own.feature]) * inverse;
    for (int row = own.first_row; row < own.end_row; row += own.lanes) {
        int at = s.offset + row * s.stride + own.feature;
        float x = input[at], by_y = by_output[row * s.features + own.feature];
        float by_x = scale * (by_y - by_mean - by_spread * ((x - mean) * inverse));
        by_x = gated && x <= 0 ? 0 : by_x;
        by_input[at] = added ? by_input[at] + by_x : by_x;
    }
}
