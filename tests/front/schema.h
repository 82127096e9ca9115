/* The XML Schema that follows from the language's table. */
#ifndef TESTS_FRONT_SCHEMA_H
#define TESTS_FRONT_SCHEMA_H

#include "base/strbuf.h"

void schema_write(struct strbuf *xsd);

#endif
