/* Writing and reading the values of a message. */
#include "engine/message.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

bool message_check(struct message *message, bool holds)
{
    message->garbled |= message_reads(message) && !holds;
    return !message->garbled;
}

static bool has_room(const struct message *message, size_t count, size_t size)
{
    return message->at <= message->size && (!size || count <= (message->size - message->at) / size);
}

static void *take(struct message *message, size_t count, size_t size)
{
    bool fits = has_room(message, count, size);
    if (!message_check(message, fits))
        return NULL;
    char *place = fits && message->bytes ? message->bytes + message->at : NULL;
    message->at += count * size;
    return place;
}

void message_bytes(struct message *message, void *value, size_t size)
{
    void *place = take(message, 1, size);
    if (message_reads(message) && place)
        memcpy(value, place, size);
    else if (message_reads(message))
        memset(value, 0, size);
    else if (place)
        memcpy(place, value, size);
}

static bool truth(struct message *message, bool written)
{
    uint8_t byte = written;
    MESSAGE_NUMBER(message, byte);
    return message_check(message, byte <= 1) && byte;
}

void message_flag(struct message *message, bool *flag)
{
    if (message_reads(message))
        *flag = truth(message, false);
    else
        truth(message, *flag);
}

void message_index(struct message *message, int *index, int least, int most)
{
    MESSAGE_NUMBER(message, *index);
    if (!message_check(message, least <= *index && *index <= most))
        *index = 0;
}

void *message_block(struct message *message, size_t count, size_t size)
{
    message->at += -message->at % alignof(max_align_t);
    return take(message, count, size);
}

static void *target_of(const struct message *message, const void *pointer)
{
    void *target = NULL;
    if (!message_reads(message))
        memcpy(&target, pointer, sizeof target);
    return target;
}

void message_array(struct message *message, const void *pointer, size_t count, size_t size)
{
    const void *items = target_of(message, pointer);
    void *block = truth(message, items) ? message_block(message, count, size) : NULL;
    if (message_reads(message))
        memcpy((void *)pointer, &block, sizeof block);
    else if (block && items)
        memcpy(block, items, count * size);
}

void message_text(struct message *message, const char **pointer)
{
    const char *text = target_of(message, pointer);
    size_t size = text ? strlen(text) + 1 : 0;
    MESSAGE_NUMBER(message, size);
    message_array(message, pointer, size, 1);
    if (*pointer && !message_check(message, size && !(*pointer)[size - 1]))
        *pointer = NULL;
}

void *message_structs(struct message *message, const void *pointer, size_t count, size_t size)
{
    void *structs = target_of(message, pointer);
    bool present = truth(message, structs);
    if (!message_reads(message))
        return structs;
    /* Each takes a byte at least, so a wrong count cannot ask for much. */
    if (present && message_check(message, has_room(message, count, 1)))
        structs = arena_alloc(message->arena, count, size);
    message_check(message, structs || !present);
    memcpy((void *)pointer, &structs, sizeof structs);
    return structs;
}

void message_end(struct message *message)
{
    size_t length = message->at, stated = length;
    MESSAGE_NUMBER(message, stated);
    message_check(message, stated == length);
    message_block(message, 0, 1); /* so that another may follow it */
}
