/* The bytes that go from one rank to another. Each call here writes a value or reads it, as the
 * message is being written or read, so one function describes a struct for both. Numbers are in the
 * machine's own form: ranks run the same build. */
#ifndef ENGINE_MESSAGE_H
#define ENGINE_MESSAGE_H

#include "base/mem.h"

/* A zeroed message only measures: `at` ends as the size that writing needs. Writing changes nothing
 * but the message, so it may be given what is const. */
struct message {
    char *bytes; /* aligned as by malloc */
    size_t size, at;
    struct arena *arena; /* set to read; for the structs that pointers lead to */
    /* Reading has met what cannot be, or the arena has failed. From there on, all reads as 0. */
    bool garbled;
};

static inline bool message_reads(const struct message *message)
{
    return message->arena;
}

/* A message that is being read is garbled unless `holds`. Gives whether it is sound so far. */
bool message_check(struct message *message, bool holds);

void message_bytes(struct message *message, void *value, size_t size);
/* Neither a struct nor a pointer compiles. */
#define MESSAGE_NUMBER(message, field)                                                             \
    message_bytes((message), _Generic((field)*1, default : &(field)), sizeof(field))
void message_flag(struct message *message, bool *flag);
/* A number that sizes or indexes something. */
void message_index(struct message *message, int *index, int least, int most);

/* Room for `count` items in the message itself. NULL when measuring, or if it is garbled. */
void *message_block(struct message *message, size_t count, size_t size);

/* In these `pointer` is the address of a pointer, which may be NULL. */

/* Numbers. They are read in place, so the message's bytes must outlast the pointer. */
void message_array(struct message *message, const void *pointer, size_t count, size_t size);
#define MESSAGE_ARRAY(message, field, count)                                                       \
    message_array((message), _Generic(*(field)*1, default : &(field)), (count), sizeof *(field))
void message_text(struct message *message, const char **pointer);
/* Gives the structs, whose fields the caller then goes through; or NULL if there are none, or no
 * memory for them. */
void *message_structs(struct message *message, const void *pointer, size_t count, size_t size);
#define MESSAGE_STRUCTS(message, field, count)                                                     \
    message_structs((message), &(field), (count), sizeof *(field))

/* Ends a message with its length, so that a reader who is out of step finds out. */
void message_end(struct message *message);

#endif
