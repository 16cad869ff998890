/** Lanner and PostgreSQL in one XA transaction, with Narayana and no application server. */
@NullMarked
package io.lanner.examples.narayana;

import org.jspecify.annotations.NullMarked;
