/* The files that hold a frame. In memory a frame is a grey image whose samples are panel codes. */
#ifndef EXPORT_SLM_FORMATS_H
#define EXPORT_SLM_FORMATS_H

#include "base/image.h"
#include "ir/design.h"

/* The largest panel: four times the pixels of an 8K display. */
enum { MAX_PANEL_SIDE = 16384, MAX_PANEL_PIXELS = 1 << 27 };

/* A file's name in the output folder, with or without its extension. */
struct frame_name {
    char text[96];
};
/* "channel_2/frame_01", for frame 0. */
struct frame_name frame_stem(const char *prefix, int frame);
/* The file that the manifest and the build sheet name: the first of BMP, PNG and CSV. */
struct frame_name frame_file(const struct design *design, const char *stem);

/* "santec" or "meadowlark", where the BMP packs 10 bits into a colour; otherwise NULL. */
const char *frame_packing(const struct design *design);
bool frame_check_formats(const struct design *design, struct diag *diag);

/* A frame of code 0, at the panel's size and depth. */
bool frame_new(const struct slm_spec *slm, struct image *frame, struct diag *diag);
/* Writes it in each of the design's formats. */
bool frame_write(const struct design *design, const struct image *frame, struct folder *folder,
                 const char *stem, struct diag *diag);
/* Reads every format that is there, and fails if two differ. `name` gets the first file's
 * name. */
bool frame_read(const struct design *design, const char *directory, const char *stem,
                struct image *frame, struct frame_name *name, struct diag *diag);

#endif
