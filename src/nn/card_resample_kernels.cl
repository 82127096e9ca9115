/* Pooling and resizing, forward and back: each number of one picture is gathered from a rectangle
 * of another. Several items, its lanes, share a large rectangle. The types are card_resample.c's.
 */
#define METHOD_WEIGH 0
#define METHOD_FIND_LARGEST 1
#define METHOD_RETURN_TO_LARGEST 2

typedef struct {
    int rows, columns, features;
} volume;

typedef struct {
    int first, count;
} span;

typedef struct {
    volume to, from;
    int high, wide;
    int size, lanes, method;
    int keep_choice, rectify, gated, added;
} gathering;

/* A sum; or the largest value and its address, which is -1 before there is one. */
typedef struct {
    float value;
    int at;
} finding;

/* Of equal values the first wins, as on the processor. */
FUNCTION finding merged(int method, finding own, float value, int at)
{
    if (method != METHOD_FIND_LARGEST) {
        own.value += value;
    } else if (at >= 0 &&
               (own.at < 0 || value > own.value || (value == own.value && at < own.at))) {
        own.value = value;
        own.at = at;
    }
    return own;
}

KERNEL gather(gathering g, GLOBAL const span *rows, GLOBAL const float *row_weights,
              GLOBAL const span *columns, GLOBAL const float *column_weights,
              GLOBAL const float *from, GLOBAL float *to, GLOBAL int *choices,
              GLOBAL const float *gate)
{
    LOCAL_ARRAY finding findings[GROUP];
    int results = GROUP / g.lanes, lane = MEMBER / results;
    int result = GROUP_INDEX * results + MEMBER % results;
    int features = g.to.features, pixel = result / features, feature = result % features;
    int x = pixel % g.to.columns, y = pixel / g.to.columns % g.to.rows;
    int image = pixel / g.to.columns / g.to.rows;
    span down = rows[y], across = columns[x];
    int area = result < g.size ? down.count * across.count : 0;
    finding own = {0, -1};
    for (int i = lane; i < area; i += g.lanes) {
        int row = i / across.count, column = i - row * across.count;
        int line = image * g.from.rows + down.first + row;
        int at = (line * g.from.columns + across.first + column) * features + feature;
        float value = from[at];
        if (g.method == METHOD_WEIGH)
            value *= row_weights[y * g.high + row] * column_weights[x * g.wide + column];
        if (g.method != METHOD_RETURN_TO_LARGEST || choices[at] == result)
            own = merged(g.method, own, value, at);
    }
    findings[MEMBER] = own;
    BARRIER();
    if (lane > 0 || result >= g.size)
        return;
    for (int other = MEMBER + results; other < GROUP; other += results)
        own = merged(g.method, own, findings[other].value, findings[other].at);
    if (g.keep_choice)
        choices[result] = own.at;
    if ((g.rectify && own.value <= 0) || (g.gated && gate[result] <= 0))
        own.value = 0;
    to[result] = g.added ? to[result] + own.value : own.value;
}
