/* Arrays as labels: numbers, words or one-hot rows. */
#include "data/array.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

/* One character longer than any label, so that a longer word is seen to be so. */
enum { WORD_SIZE = MAX_LABEL_LENGTH + 8 };

struct labelling {
    const struct array *array;
    struct pile *pile;
    struct labels *labels;
    struct diag *diag;
    double first_label; /* of a list of names */
};

static size_t put_utf8(uint32_t code, char *out)
{
    size_t length = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t i = length - 1; i > 0; i--, code >>= 6)
        out[i] = (char)(0x80 | (code & 0x3F));
    out[0] = (char)(length == 1 ? code : 0xF00U >> length | (code & 0x1F));
    return length;
}

static const char *word_of(const struct npy *layout, const uint8_t *item, char word[WORD_SIZE])
{
    struct npy unit = {'u', layout->kind == 'U' ? 4 : 1, .big_endian = layout->big_endian};
    size_t length = 0;
    for (int at = 0; at < layout->item_size && length <= MAX_LABEL_LENGTH; at += unit.item_size) {
        if (layout->kind == 'U')
            length += put_utf8((uint32_t)npy_real(&unit, item + at), word + length);
        else
            word[length++] = (char)item[at];
    }
    word[length] = '\0';
    return text_trim(word);
}

static bool label_items(void *context, const uint8_t *items, size_t first, size_t count)
{
    const struct labelling *job = context;
    const struct npy *layout = &job->array->layout;
    struct place place = IN_FILE(job->array->packed.path);
    for (size_t i = first; i < first + count; i++, items += layout->item_size) {
        char word[WORD_SIZE];
        uint16_t *label = &job->pile->label[i];
        if (npy_is_real(layout)
                ? !labels_number(job->labels, npy_real(layout, items), label, place, job->diag)
                : !labels_word(job->labels, word_of(layout, items, word), label, place, job->diag))
            return false;
    }
    return true;
}

static bool not_one_hot(const struct labelling *job, size_t row)
{
    return array_error(job->array, job->diag, "give each picture one class",
                       "row %zu is not one-hot: exactly one value must be over a half", row);
}

/* Leaves in each label its hot column plus one. */
static bool mark_hot_items(void *context, const uint8_t *items, size_t first, size_t count)
{
    const struct labelling *job = context;
    const struct npy *layout = &job->array->layout;
    size_t rows = layout->shape[0], columns = layout->shape[1];
    for (size_t i = first; i < first + count; i++, items += layout->item_size) {
        if (!(npy_real(layout, items) > 0.5))
            continue;
        size_t row = layout->fortran ? i % rows : i / columns;
        if (job->pile->label[row])
            return not_one_hot(job, row);
        job->pile->label[row] = (uint16_t)(1 + (layout->fortran ? i / rows : i % columns));
    }
    return true;
}

static bool read_one_hot(struct labelling *job)
{
    if (!array_visit(job->array, mark_hot_items, job, job->diag))
        return false;
    for (size_t row = 0; row < job->pile->count; row++) {
        uint16_t *label = &job->pile->label[row];
        if (*label == 0)
            return not_one_hot(job, row);
        if (!labels_number(job->labels, *label - 1, label, IN_FILE(job->array->packed.path),
                           job->diag))
            return false;
    }
    return true;
}

bool array_read_labels(const struct array *array, struct pile *pile, struct labels *labels,
                       struct diag *diag)
{
    const struct npy *layout = &array->layout;
    struct labelling job = {array, pile, labels, diag, 0};
    if (!array_check(array, (size_t)MAX_PICTURES * MAX_CLASSES, diag))
        return false;
    if (layout->dimensions <= 2 && npy_count(layout) == pile->count)
        return array_visit(array, label_items, &job, diag);
    if (layout->dimensions == 2 && npy_is_real(layout) && layout->shape[0] == pile->count &&
        layout->shape[1] <= MAX_CLASSES)
        return read_one_hot(&job);
    return array_error(array, diag, "give one label, or one one-hot row, for each picture",
                       "labels of shape %s do not go with %zu pictures",
                       npy_show_shape(layout).text, pile->count);
}

static bool name_items(void *context, const uint8_t *items, size_t first, size_t count)
{
    const struct labelling *job = context;
    const struct npy *layout = &job->array->layout;
    for (size_t i = first; i < first + count; i++, items += layout->item_size) {
        char word[WORD_SIZE];
        if (!labels_rename(job->labels, job->first_label + (double)i, word_of(layout, items, word),
                           job->diag))
            return false;
    }
    return true;
}

static bool labels_within(const struct labels *labels, double first, size_t count)
{
    for (int i = 0; i < labels->count; i++)
        if (labels->number[i] < first || labels->number[i] >= first + (double)count)
            return false;
    return true;
}

bool array_read_class_names(const struct array *array, struct labels *labels, struct diag *diag)
{
    size_t count = npy_count(&array->layout);
    struct labelling job = {array, NULL, labels, diag, labels_within(labels, 0, count) ? 0 : 1};
    bool words = array->layout.kind == 'U' || array->layout.kind == 'S';
    if (words && labels_within(labels, job.first_label, count))
        return array_check(array, MAX_PICTURES, diag) && array_visit(array, name_items, &job, diag);
    diag_warning(diag, IN_FILE(array->packed.path), "save one name for each label, as plain text",
                 "%s does not name every label, and is not used", array->packed.member);
    return true;
}
