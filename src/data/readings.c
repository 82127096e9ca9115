/* Bench readings and their labels: arrays, the naming of classes, and finding the labels' column.
 */
#include "data/readings.h"

#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"
#include "data/matlab.h"
#include "data/recording.h"
#include "data/tree.h"

#include <stdio.h>
#include <string.h>

/* Beyond this a variance leaves the range of a float. */
#define LARGEST_READING 1e18

void recording_expect_labels(struct recording *recording, int column)
{
    int last = recording_columns(recording) - 1;
    recording->label_column_count = !recording->labelled ? 0 : column >= 0 || last == 0 ? 1 : 2;
    recording->label_columns[0].index = MIN(MAX(column, 0), last);
    recording->label_columns[1].index = last;
}

/* A number is a class's name if it can be. It counts classes only where no name says otherwise. */
static int numbered_class(const struct dataset *data, double number)
{
    bool counts = true;
    for (int i = 0; i < data->class_count; i++) {
        double named = 0;
        if (!text_number(data->class_names[i], false, &named))
            continue;
        if (named == number)
            return i;
        counts &= named == i;
    }
    bool whole = number >= 0 && number < data->class_count && number == floor(number);
    return counts && whole ? (int)number : -1;
}

int recording_class(const struct recording *recording, const char *text)
{
    const struct dataset *data = recording->data;
    int alike = -1, alike_count = 0;
    for (int i = 0; i < data->class_count; i++) {
        if (strcmp(text, data->class_names[i]) == 0)
            return i;
        if (text_same(text, data->class_names[i])) {
            alike = i;
            alike_count++;
        }
    }
    double number = 0;
    if (text_number(text, true, &number))
        return numbered_class(data, number);
    return alike_count == 1 ? alike : -1;
}

void recording_add_label(struct recording *recording, struct label_column *column, const char *text)
{
    if (column->first_row_astray)
        return;
    int found = recording_class(recording, text);
    if (found < 0) {
        column->first_row_astray = (int)recording->rows + 1;
        snprintf(column->astray, sizeof column->astray, "%s", text);
        return;
    }
    uint16_t label = (uint16_t)found;
    column->varied |=
        column->labels.length && memcmp(column->labels.data, &label, sizeof label) != 0;
    strbuf_append(&column->labels, &label, sizeof label);
}

bool recording_misfit(const struct recording *recording, int line, const char *found)
{
    struct place place = {recording->path, line};
    size_t cells = shape_area(recording->cells);
    if (!cells)
        return diag_error(recording->diag, place, "give one class name or number for each image",
                          "%s, but a file of labels has one for each image", found);
    return diag_error(recording->diag, place,
                      recording->labelled
                          ? "give each image a row of its label and readings, or name a file of "
                            "labels after this one; bin camera pixels to the sensor's cells"
                          : "give each image a row of readings alone; bin camera pixels to the "
                            "sensor's cells",
                      "%s, but each image needs %s%zu readings (%d row%s of %d)", found,
                      recording->labelled ? "a label and " : "", cells, recording->cells.rows,
                      recording->cells.rows == 1 ? "" : "s", recording->cells.columns);
}

static bool array_fits(const struct recording *recording, const struct npy *layout)
{
    size_t columns = recording_columns(recording);
    if (layout->dimensions == 3)
        return !recording->labelled && layout->shape[1] == (size_t)recording->cells.rows &&
               layout->shape[2] == (size_t)recording->cells.columns;
    return layout->dimensions == 2 ? layout->shape[1] == columns
                                   : layout->dimensions == 1 && columns == 1;
}

struct array_reader {
    const struct npy *layout;
    float *values;
};

static size_t index_in_rows(const struct npy *layout, size_t stored)
{
    if (!layout->fortran)
        return stored;
    size_t index = 0;
    for (int axis = 0; axis < layout->dimensions; axis++) {
        index = index * layout->shape[axis] + stored % layout->shape[axis];
        stored /= layout->shape[axis];
    }
    return index;
}

static bool take_items(void *context, const uint8_t *items, size_t first, size_t count)
{
    const struct array_reader *reader = context;
    for (size_t i = 0; i < count; i++)
        reader->values[index_in_rows(reader->layout, first + i)] =
            npy_single(npy_real(reader->layout, items + i * reader->layout->item_size));
    return true;
}

static void add_array_rows(struct recording *recording, const float *values, size_t rows)
{
    size_t columns = recording_columns(recording);
    recording_expect_labels(recording, -1);
    strbuf_append(&recording->values, values, rows * columns * sizeof *values);
    for (; recording->rows < rows; recording->rows++)
        for (int i = 0; i < recording->label_column_count; i++) {
            struct label_column *column = &recording->label_columns[i];
            char text[32];
            snprintf(text, sizeof text, "%.9g", values[recording->rows * columns + column->index]);
            recording_add_label(recording, column, text);
        }
}

static bool read_array(struct recording *recording, const struct array *array)
{
    const struct npy *layout = &array->layout;
    if (!array_fits(recording, layout)) {
        char found[sizeof(struct npy_shape_text) + 32];
        snprintf(found, sizeof found, "the array has shape %s", npy_show_shape(layout).text);
        return recording_misfit(recording, 0, found);
    }
    if (!array_check(array, MAX_RECORDED_VALUES, recording->diag))
        return false;
    if (!npy_is_real(layout))
        return array_error(array, recording->diag, "save class numbers, or names as a text file",
                           "the array does not hold numbers");
    struct array_reader reader = {layout, MEM_NEW(float, npy_count(layout))};
    bool ok = (reader.values || diag_no_memory(recording->diag)) &&
              array_visit(array, take_items, &reader, recording->diag);
    if (ok)
        add_array_rows(recording, reader.values, layout->shape[0]);
    mem_free(reader.values);
    return ok;
}

/* The images may lie along the first axis or the last. */
static bool read_fitting_variable(struct recording *recording, const struct mat_file *file)
{
    struct array found = {0};
    for (size_t i = 0; i < 2 * file->count; i++) {
        struct array array = matlab_array(recording->path, &file->array[i / 2]);
        if (i % 2 && array.layout.dimensions > 1)
            matlab_bring_last_forward(&array);
        else if (i % 2)
            continue;
        if (!npy_is_real(&array.layout) || !array_fits(recording, &array.layout))
            continue;
        if (array_present(&found))
            return diag_error(
                recording->diag, IN_FILE(recording->path),
                "save only the array that is meant, with more images than cells",
                found.items == array.items
                    ? "the images could lie along the first axis of %s, or the last of %s"
                    : "either %s or %s could be meant",
                found.packed.member, array.packed.member);
        found = array;
    }
    return array_present(&found) ? read_array(recording, &found)
                                 : recording_misfit(recording, 0, "no array in this file fits");
}

static bool read_mat(struct recording *recording)
{
    struct mat_file file;
    bool ok = mat_read(recording->path, &file, recording->diag) &&
              read_fitting_variable(recording, &file);
    mat_free(&file);
    return ok;
}

static bool read_file(struct recording *recording)
{
    if (path_is_directory(recording->path) || tree_is_picture(recording->path))
        return recording_read_frames(recording);
    if (mat_is_name(recording->path))
        return read_mat(recording);
    struct array array = {0};
    uint8_t head[NPY_MAX_HEADER];
    size_t count = 0;
    if (!packed_file(recording->path, &array.packed, recording->diag) ||
        !array_head(&array, head, &count, recording->diag))
        return false;
    if (count >= 4 && memcmp(head, "PK\3\4", 4) == 0)
        return array_error(&array, recording->diag,
                           "save a spreadsheet as CSV, or each array with numpy.save",
                           "this is an archive, such as .xlsx or .npz");
    if (count < 6 || memcmp(head, "\x93NUMPY", 6) != 0)
        return recording_read_text(recording);
    const char *fault = npy_parse(head, count, &array.layout);
    return fault
               ? array_error(&array, recording->diag, "save it again with numpy.save", "%s", fault)
               : read_array(recording, &array);
}

static bool read_recording(struct recording *recording)
{
    if (!read_file(recording))
        return false;
    if (recording->values.failed || recording->lines.failed ||
        recording->label_columns[0].labels.failed || recording->label_columns[1].labels.failed)
        return diag_no_memory(recording->diag);
    return recording->rows || recording_misfit(recording, 0, "the file has no rows of data");
}

static struct place place_of_row(const struct recording *recording, size_t row)
{
    struct place place = IN_FILE(recording->path);
    if (recording->lines.length)
        memcpy(&place.line, recording->lines.data + row * sizeof place.line, sizeof place.line);
    return place;
}

static bool report_astray(const struct recording *recording, const struct label_column *column)
{
    const struct dataset *data = recording->data;
    char hint[256];
    const char *nearest = text_nearest(column->astray, data->class_names, data->class_count);
    if (nearest && strlen(nearest) > 2)
        snprintf(hint, sizeof hint, "did you mean \"%s\"?", nearest);
    else if (numbered_class(data, 0) == 0 && numbered_class(data, data->class_count - 1) > 0)
        snprintf(hint, sizeof hint, "use the class names of the manifest, or numbers from 0 to %d",
                 data->class_count - 1);
    else
        snprintf(hint, sizeof hint, "use the class names of the manifest, such as \"%s\"",
                 data->class_names[0]);
    return diag_error(recording->diag, place_of_row(recording, column->first_row_astray - 1), hint,
                      "the label \"%s\" of image %d is not one of the %d classes", column->astray,
                      column->first_row_astray, data->class_count);
}

/* A dark cell reads 0 throughout, which names a class; labels vary. */
static int likelihood(const struct recording *recording, const struct label_column *column)
{
    int good_rows = column->first_row_astray ? column->first_row_astray - 1 : (int)recording->rows;
    return column->varied ? good_rows + 1 : good_rows > 0;
}

/* NULL after an error. */
static const struct label_column *choose_labels(const struct recording *recording)
{
    const struct label_column *column = recording->label_columns, *last = column + 1;
    if (recording->label_column_count == 2) {
        if (column->varied && last->varied && !column->first_row_astray &&
            !last->first_row_astray) {
            (void)diag_error(recording->diag, IN_FILE(recording->path),
                             "head the column \"label\", or give the labels in a file of their own",
                             "either the first or the last column could be the labels");
            return NULL;
        }
        if (likelihood(recording, last) > likelihood(recording, column))
            column = last;
    }
    return !column->first_row_astray || report_astray(recording, column) ? column : NULL;
}

/* Copies every column but `skipped`. */
static bool copy_values(const struct recording *recording, int skipped, float *values)
{
    const char *next = recording->values.data;
    for (size_t row = 0; row < recording->rows; row++)
        for (int column = 0; column < recording_columns(recording);
             column++, next += sizeof(float)) {
            if (column == skipped)
                continue;
            memcpy(values, next, sizeof *values);
            if (!(fabsf(*values++) <= LARGEST_READING))
                return diag_error(recording->diag, place_of_row(recording, row),
                                  "correct the reading, or remove the image",
                                  "value %d of image %zu is not a number between -%g and %g",
                                  column + 1, row + 1, LARGEST_READING, LARGEST_READING);
        }
    return true;
}

/* `labels` may be `cells` itself. */
static bool gather(const struct recording *cells, const struct recording *labels,
                   struct arena *arena, struct readings *readings)
{
    const struct label_column *column = choose_labels(labels);
    if (!column)
        return false;
    if (labels->rows != cells->rows)
        return diag_error(cells->diag, IN_FILE(labels->path), "give one label for each image",
                          "there are %zu labels, but %s has %zu images", labels->rows, cells->path,
                          cells->rows);
    readings->count = cells->rows;
    readings->label = ARENA_NEW(arena, uint16_t, cells->rows);
    readings->value = ARENA_NEW(arena, float, (cells->rows * shape_area(cells->cells)));
    if (!readings->label || !readings->value)
        return diag_no_memory(cells->diag);
    memcpy(readings->label, strbuf_text(&column->labels), column->labels.length);
    return copy_values(cells, cells == labels ? column->index : -1, readings->value);
}

static void recording_free(struct recording *recording)
{
    strbuf_free(&recording->values);
    strbuf_free(&recording->lines);
    for (size_t i = 0; i < COUNT_OF(recording->label_columns); i++)
        strbuf_free(&recording->label_columns[i].labels);
}

bool readings_load(const struct design *design, const struct dataset *data, const char *path,
                   const char *labels_path, struct arena *arena, struct readings *readings,
                   struct diag *diag)
{
    struct shape shape = shape_area(design->sensor.pixels)
                             ? design->sensor.pixels
                             : (struct shape){design_readings(design), 1};
    struct recording cells = {
        .path = path, .data = data, .diag = diag, .cells = shape, .labelled = !labels_path};
    struct recording labels = {.path = labels_path, .data = data, .diag = diag, .labelled = true};
    bool ok = read_recording(&cells) && (!labels_path || read_recording(&labels)) &&
              gather(&cells, labels_path ? &labels : &cells, arena, readings);
    recording_free(&cells);
    recording_free(&labels);
    return ok;
}
