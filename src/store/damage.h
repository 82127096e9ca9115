/* What can be wrong with a stored file, in any format. */
#ifndef STORE_DAMAGE_H
#define STORE_DAMAGE_H

enum reading { READ_WHOLE, READ_DAMAGED, READ_NEWER, READ_FAILED };

#define DAMAGE_START "it does not begin as one"
#define DAMAGE_CHECKSUM "its checksum is wrong or missing, so it was cut short or altered"
#define DAMAGE_CONTENTS "its contents make no sense"

#endif
